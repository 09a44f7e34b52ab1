"""A model's rules: a list of weighted acceptors, each over a projection of the path.

Alphabet   the symbols that a projection is defined on: tags, and tags on classes of words
Rules      one acceptor of the list
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

import numpy as np

from tagchain.fst.acceptor import TABLE_CELLS, Acceptor, compile_acceptor
from tagchain.fst.arrays import Doubles, Flags, Ints
from tagchain.fst.cascade import DROPPED, MOST_ACCEPTORS, Cascade, Projection
from tagchain.fst.rules import GAP, ROOT, RuleTrie
from tagchain.fst.weighted_rules import WeightedRules

from ..core.normalisation import normalised
from ..defaults import MAX_RULE_LENGTH
from ..lexicon.entries import case_of
from ..storage.section import Fields, Section, component

CASES = {"x": "", "Xx": "<Capital>", "XX": "<CAPITALS>"}
"""The keys under which an alphabet may give a class to all other words of each case."""

_LARGEST_COST = 1e6
_MOST_CELLS = 1 << 27


def _nothing() -> Ints:
    return np.empty(0, np.int32)


@dataclass(frozen=True, eq=False)
class Alphabet:
    """The first symbols are the tags. Each later one is a tag on a class of words, as `the/DET` is.

    A word is read as its plain tag if its class has no symbol for that tag, as class 0 never has.
    """

    classes: list[str] = field(default_factory=lambda: [""])  # their names
    forms: dict[str, int] = field(default_factory=dict)  # the class of each word that has one
    tag: Ints = field(default_factory=_nothing)  # for each later symbol
    word_class: Ints = field(default_factory=_nothing)

    def classes_of(self, forms: Sequence[str]) -> list[int]:
        """Return each form's own class, or else that of its lower case, or that of its case."""
        known, plain = self.forms, normalised(forms)
        by_case: Iterable[int] = repeat(0)
        if any(map(known.get, CASES.values())):
            by_case = (known.get(CASES[case_of(form)], 0) for form in plain)
        return list(map(known.get, plain, map(known.get, map(str.lower, plain), by_case)))

    def symbols(self, tag_count: int) -> Ints:
        """Return the symbol for each class of words and each tag."""
        table = np.tile(np.arange(tag_count, dtype=np.int32), (len(self.classes), 1))
        table[self.word_class, self.tag] = tag_count + np.arange(len(self.tag))
        return table

    def names(self, tags: list[str]) -> list[str]:
        """Return the name of each symbol, given those of the tags."""
        pairs = zip(self.word_class.tolist(), self.tag.tolist(), strict=True)
        return tags + [f"{self.classes[word]}/{tags[tag]}" for word, tag in pairs]

    def to_fields(self) -> Fields:
        fields = {
            "classes": self.classes,
            "forms": list(self.forms),
            "form_class": np.array(list(self.forms.values()), np.int32),
            "symbol_tag": self.tag,
            "symbol_class": self.word_class,
        }
        return component("alphabet", 1, fields)

    @classmethod
    def from_section(cls, section: Section, tag_count: int) -> "Alphabet":
        section.kind(alphabet=1)
        classes, forms = section.strings("classes"), section.strings("forms")
        section.require(0 < len(classes) * tag_count <= _MOST_CELLS, "classes")
        of_forms = section.indices("form_class", np.int32, len(classes), len(forms)).tolist()
        tags = section.indices("symbol_tag", np.int32, tag_count)
        of_symbols = section.indices("symbol_class", np.int32, len(classes), len(tags))
        return cls(classes, dict(zip(forms, of_forms, strict=True)), tags, of_symbols)


class Rules(NamedTuple):
    """Weighted rules over one projection. In a model's list, the first pays for every word."""

    name: str
    weighted: WeightedRules
    alphabet: Alphabet
    projection: Projection
    terms: list[str]  # the labels' names; none if they are the tags, "" if named as their symbol is
    leads_to: Ints | None = None  # see `compile_acceptor`

    @classmethod
    def over_tags(cls, weighted: WeightedRules) -> "Rules":
        """Rules whose labels are the whole tags."""
        tags = np.arange(weighted.end_mark, dtype=np.int32)
        return cls(
            "tags", weighted, Alphabet(), Projection.of(tags, tags, weighted.trie.longest), []
        )

    @property
    def tag_count(self) -> int:
        return len(self.projection.term) - len(self.alphabet.tag)

    def acceptor(self) -> Acceptor:
        # One that skips seldom leaves its shortest states.
        cells = TABLE_CELLS // 8 if self.projection.skips else TABLE_CELLS
        return compile_acceptor(self.weighted, cells, self.leads_to)

    def label_names(self, tags: list[str]) -> list[str]:
        """Return the name of each label, given those of the tags."""
        symbols = self.alphabet.names(tags)
        return [name or symbols[at % len(symbols)] for at, name in enumerate(self.terms)] or tags

    def own_costs(self) -> Doubles:
        """Return each rule's cost, less that of the shorter rules which match wherever it does."""
        trie, cost = self.weighted.trie, self.weighted.cost.astype(np.float64)
        return cost - np.where(trie.suffix == ROOT, 0, cost[trie.suffix])

    def paid(self) -> Flags:
        """Return which of the trie's nodes are rules. The others only lead to rules."""
        ends = np.zeros(self.weighted.begin_mark + 2, np.bool_)
        ends[self.projection.outcome] = True
        ends[-3:] = not self.projection.skips, not self.terms, False  # the marks, and GAP
        return ends[self.weighted.trie.label]

    def with_new_tags(self, like: Ints) -> "Rules":
        """Return the rules for a larger tagset. Each new tag is read as its old tag in `like`."""
        symbols = np.insert(np.arange(len(self.projection.term)), self.tag_count, like)
        return self._replace(projection=self.projection.picked(symbols))

    def scaled(self, factor: float) -> "Rules":
        """Return the rules with every cost multiplied."""
        cost = (np.round(self.weighted.cost * factor * 1024) / 1024).astype(np.float32)
        return self._replace(weighted=self.weighted._replace(cost=cost))


def cascade_of(rules: Sequence[Rules], first: Acceptor | None = None) -> Cascade:
    """Compile a list of rules. `first` is an acceptor to use in place of the first one's own."""
    alphabets = {each.alphabet for each in rules}
    symbols = {alphabet: alphabet.symbols(rules[0].tag_count) for alphabet in alphabets}
    acceptors = [first or rules[0].acceptor(), *(each.acceptor() for each in rules[1:])]
    return Cascade.of(
        [
            (acceptor, each.projection, symbols[each.alphabet])
            for acceptor, each in zip(acceptors, rules, strict=True)
        ]
    )


def rules_to_fields(rules: Sequence[Rules]) -> Fields:
    """An alphabet that several acceptors share is stored once."""
    alphabets = list(dict.fromkeys(each.alphabet for each in rules))
    acceptors = [
        {
            "name": each.name,
            "alphabet": alphabets.index(each.alphabet),
            "terms": each.terms,
            "projection": each.projection.columns(),
            "reach": each.projection.reach,
            "looks_ahead": each.projection.looks_ahead,
            "weighted": _weighted_to_fields(each.weighted),
            "leads_to": each.leads_to,
        }
        for each in rules
    ]
    fields = {"alphabets": [each.to_fields() for each in alphabets], "acceptors": acceptors}
    return component("cascade", 1, fields)


def rules_from_section(section: Section, tag_count: int, n: int) -> list[Rules]:
    """Raises ModelError if the rules are damaged, or reach further than `n`."""
    section.kind(cascade=1)
    alphabets = [Alphabet.from_section(each, tag_count) for each in section.sections("alphabets")]
    rules = [_rules_from(each, alphabets, tag_count) for each in section.sections("acceptors")]
    section.require(0 < len(rules) <= MOST_ACCEPTORS, "acceptors")
    section.require(all(each.projection.reach <= n for each in rules), "reach")
    first = rules[0].projection
    section.require(not first.skips and (first.outcome == first.term).all(), "projection")
    return rules


def _rules_from(section: Section, alphabets: list[Alphabet], tag_count: int) -> Rules:
    number, terms = section.value("alphabet", int), section.strings("terms")
    section.require(0 <= number < len(alphabets), "alphabet")
    label_count, alphabet = len(terms) or tag_count, alphabets[number]
    columns = section.array("projection", np.int32, tag_count + len(alphabet.tag), 4)
    section.require(columns.min() >= DROPPED and columns[:, :3].max() < label_count, "projection")
    outcome, term, held, takes = np.ascontiguousarray(columns.T)
    ahead = "looks_ahead" in section and section.value("looks_ahead", bool)
    projection = Projection(outcome, term, held, takes > 0, section.value("reach", int), ahead)
    section.require(projection.reach >= 1, "reach")
    weighted = _weighted_from(section.section("weighted"), label_count)
    size, leads_to = len(weighted.cost), None
    if "leads_to" in section:
        leads_to = section.indices("leads_to", np.int32, size, size)
    else:
        section.require(weighted.trie.longest <= projection.reach, "reach")
    return Rules(section.value("name", str), weighted, alphabet, projection, terms, leads_to)


def _weighted_to_fields(rules: WeightedRules) -> Fields:
    trie = rules.trie
    return component(
        "rules",
        1,
        {
            "level_sizes": np.diff(trie.first_of_length),
            "child_counts": np.diff(trie.first_children()),
            "label": trie.label[1:],
            "suffix": trie.suffix,
            "occurrences": trie.occurrences,
            "cost": rules.cost,
            "failure_cost": rules.failure_cost,
        },
    )


def _weighted_from(section: Section, tag_count: int) -> WeightedRules:
    section.kind(rules=1)
    label_count = tag_count + 2
    label = np.insert(section.indices("label", np.int32, label_count), ROOT, GAP)
    size = len(label)
    child_counts = np.diff(section.offsets("child_counts", size - 1, size))
    trie = RuleTrie(
        np.insert(np.repeat(np.arange(size, dtype=np.int32), child_counts), ROOT, ROOT),
        label,
        section.indices("suffix", np.int32, size, size),
        section.array("occurrences", np.int32, size),
        section.offsets("level_sizes", size),
    )
    section.require(1 <= trie.longest <= MAX_RULE_LENGTH, "level_sizes")
    section.require(trie.first_of_length[1:3].tolist() == [1, 1 + label_count], "level_sizes")
    section.require((label[1 : 1 + label_count] == np.arange(label_count)).all(), "label")
    # So failure links lead down to the root, which reads every label.
    lengths = trie.lengths()
    for name, shorter in (("child_counts", trie.parent), ("suffix", trie.suffix)):
        section.require((lengths[shorter] == np.maximum(lengths - 1, 0)).all(), name)
    costs = [section.array(name, np.float32, size) for name in ("cost", "failure_cost")]
    section.require(all(np.abs(cost).max() < _LARGEST_COST for cost in costs), "cost")
    return WeightedRules(trie, *costs)
