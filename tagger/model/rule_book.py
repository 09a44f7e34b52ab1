"""A model's rules one by one: how each is written, and which ones match where."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints, Longs, offsets_of
from tagchain.fst.rules import ROOT

from ..core.tagset import Tagset
from .rules import Rules

END_MARK, BEGIN_MARK = "</s>", "<s>"


class Rule(NamedTuple):
    tags: list[str]  # or whatever else its projection reads, such as categories and words
    occurrences: int  # in training
    projection: str  # the name of its acceptor
    cost: float  # its own, without that of the shorter rules which match where it does
    skips: bool  # whether other words may come between those that it names
    words: Sequence[str] = ()  # in an explanation, those that it matched


class Matches(NamedTuple):
    """One item for each rule that matches at each label of some sequences."""

    place: Longs
    rule: Longs


class RuleBook:
    """The rules of all a model's acceptors, numbered as their cascade numbers its arcs.

    The arrays have an item for each rule. A length counts the begin and end marks. It is 0 for
    an arc that only leads to rules.
    """

    def __init__(self, rules: Sequence[Rules], tagset: Tagset) -> None:
        self._rules = rules
        self._names = [[*each.label_names(tagset.names), END_MARK, BEGIN_MARK] for each in rules]
        tries = [each.weighted.trie for each in rules]
        self._first = offsets_of([len(trie.label) for trie in tries])
        self.projections = [each.name for each in rules]
        self.projection = np.repeat(np.arange(len(rules)), np.diff(self._first))
        self.length = np.concatenate([r.weighted.trie.lengths() * r.paid() for r in rules])
        self.cost = np.concatenate([each.own_costs() for each in rules])
        self._suffix = joined_suffixes(rules)

    def __getitem__(self, rule: int) -> Rule:
        number = self.projection[rule]
        rules, node = self._rules[number], rule - self._first[number]
        names, trie = self._names[number], rules.weighted.trie
        return Rule(
            [names[label] for label in trie.labels_of(node)],
            int(trie.occurrences[node]),
            rules.name,
            float(self.cost[rule]),
            rules.projection.skips,
        )

    def matches(self, longest: Ints) -> Matches:
        """Every rule that matches, given each acceptor's longest in a row for each place."""
        places, acceptors = np.nonzero(longest)
        found = [Matches(places, longest[places, acceptors].astype(np.int64))]
        while len(found[-1].rule):
            shorter = self._suffix[found[-1].rule]
            found.append(Matches(found[-1].place[shorter != ROOT], shorter[shorter != ROOT]))
        return Matches(*map(np.concatenate, zip(*found, strict=True)))

    def longest(self, matches: Matches, size: int) -> Longs:
        """At each of `size` places, the longest rule; of equals, the strongest; -1 for none."""
        place, rule = matches
        order = np.lexsort((-np.abs(self.cost[rule]), -self.length[rule], place))
        places, firsts = np.unique(place[order], return_index=True)
        longest = np.full(size, -1)
        longest[places] = rule[order[firsts]]
        return longest


def joined_suffixes(rules: Sequence[Rules]) -> Ints:
    """For each arc of the rules' cascade, that of its rule's suffix; ROOT if that is empty."""
    suffixes = [each.weighted.trie.suffix for each in rules]
    firsts = offsets_of(list(map(len, suffixes)))
    parts = zip(suffixes, firsts, strict=False)
    return np.concatenate([np.where(each == ROOT, each, each + first) for each, first in parts])
