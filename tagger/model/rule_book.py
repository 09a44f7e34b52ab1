"""A model's rules one by one, whatever their kind: how each is written, and where it matches."""

from typing import NamedTuple

import numpy as np

from tagchain.fst.acceptor import Acceptor, steps, walk
from tagchain.fst.arrays import Ints, Longs
from tagchain.fst.projected_rules import COST_UNIT, ProjectedRules
from tagchain.fst.projections import PROJECTIONS
from tagchain.fst.rules import ROOT
from tagchain.fst.weighted_rules import WeightedRules

from ..core.sentence import EMPTY
from ..core.tagset import Tagset

END_MARK, BEGIN_MARK = "</s>", "<s>"
_FEW_TAGS = 20


def coarse_names(tagset: Tagset) -> list[str]:
    """Each tag's universal tag; or else, in a large tagset, its first two characters.

    Most tagsets spell the category first, and its refinements after it.
    """
    few = len(tagset) <= _FEW_TAGS
    return [t.upos if t.upos != EMPTY else t.xpos if few else t.xpos[:2] for t in tagset.tags]


def coarse_numbers(tagset: Tagset) -> Ints:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(n, len(numbers)) for n in coarse_names(tagset)], np.int32)


def symbol_names(rules: ProjectedRules, tagset: Tagset) -> list[str]:
    """The names of the lexicalised symbols, such as `the/DET`."""
    pairs = zip(rules.alphabet.word_class.tolist(), rules.alphabet.tag.tolist(), strict=True)
    return [f"{rules.class_names[word]}/{tagset.names[tag]}" for word, tag in pairs]


class Rule(NamedTuple):
    tags: list[str]  # or coarse tags, or words with their tags
    occurrences: int  # in training
    projection: str  # in that of the skeleton, modifiers may come between the tags
    cost: float  # its own, without that of the shorter rules which match where it does


class Matches(NamedTuple):
    """One item for each rule that matches at each label of some sequences."""

    place: Longs
    rule: Longs


class RuleBook:
    """The arrays have an item for each rule. A length counts the begin and end marks."""

    def __init__(
        self, rules: WeightedRules | ProjectedRules, tagset: Tagset, acceptor: Acceptor
    ) -> None:
        self._rules, self._acceptor = rules, acceptor
        self.end_mark, marks = acceptor.tag_count, [END_MARK, BEGIN_MARK]
        if isinstance(rules, ProjectedRules):
            firsts = np.unique(rules.alphabet.coarse, return_index=True)[1]
            coarse = np.array(coarse_names(tagset), object)[firsts]
            self._names = [*coarse, *marks, *tagset.names, *symbol_names(rules, tagset)]
            self.length, self.projection = rules.lengths(), rules.projections()
            self.cost, self.occurrences = rules.cost * COST_UNIT, rules.occurrences
        else:
            self._names = [*tagset.names, *marks]
            self.length, self.occurrences = rules.trie.lengths(), rules.trie.occurrences
            self.projection = np.full(len(self.length), PROJECTIONS.index("tags"))
            shorter = np.where(self.length > 1, rules.cost[rules.trie.suffix], 0)
            self.cost = rules.cost.astype(np.float64) - shorter

    def __getitem__(self, rule: int) -> Rule:
        rules = self._rules
        if isinstance(rules, ProjectedRules):
            history = np.searchsorted(rules.first_rule, rule, side="right") - 1
            terms = [
                *rules.term[slice(*rules.first_term[history : history + 2])],
                rules.outcome[rule],
            ]
        else:
            terms = rules.trie.labels_of(rule)
        return Rule(
            [self._names[term] for term in terms],
            int(self.occurrences[rule]),
            PROJECTIONS[self.projection[rule]],
            float(self.cost[rule]),
        )

    def matches(self, labels: Ints, bounds: Ints) -> Matches:
        """The rules that match in consecutive sequences of labels, each ending in the end mark."""
        states = np.roll(self._acceptor.target[walk(self._acceptor, labels, bounds)], 1)
        states[bounds[:-1]] = self._acceptor.start
        return self.matches_from(states, labels)

    def matches_from(self, states: Ints, labels: Ints) -> Matches:
        """The rules that match when each of these states reads its label."""
        if isinstance(self._rules, ProjectedRules):
            return Matches(*self._rules.matching(states, labels))
        longest = steps(self._acceptor, states, labels)[1]
        found = [Matches(np.arange(len(labels)), longest.astype(np.int64))]
        while len(found[-1].rule):
            shorter = self._rules.trie.suffix[found[-1].rule]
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
