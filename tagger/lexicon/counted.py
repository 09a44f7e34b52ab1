"""The classic lexicon: -log P(word | tag) from counts, and a suffix guesser for unknown words."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagchain.fst.arrays import Doubles, Flags, Floats, Ints, offsets_of
from tagchain.fst.lattice import Lattices, Pruning

from ..core.normalisation import normalise
from ..core.vocabulary import Vocabulary
from ..segmentation.words.word_graph import WordGraph
from ..storage.section import Fields, Section, component
from .entries import UNKNOWN, counted_classes
from .restriction import Restriction
from .table import Rows, restricted_lattices

_RARE = 10
"""Words seen at most this often teach the guesser: unknown words are like them."""
_LONGEST_SUFFIX = 5
_SUFFIX_SMOOTHING = 3.0
_GUESSES = 5


@dataclass(frozen=True)
class CountedLexicon:
    tag_count: int
    forms: list[str]
    first_tag: Ints  # for each form
    tag: Ints
    occurrences: Ints
    columns = ()

    @classmethod
    def of(cls, counts: Counter[tuple[str, int]], tag_count: int) -> "CountedLexicon":
        """From the count of each pair of a normalised form and a tag."""
        pairs = sorted(counts)
        tags_per_form = Counter(form for form, _ in pairs)
        first_tag = offsets_of(list(tags_per_form.values()))
        tags = np.array([tag for _, tag in pairs], np.int32)
        occurrences = np.array([counts[pair] for pair in pairs], np.int32)
        return cls(tag_count, list(tags_per_form), first_tag, tags, occurrences)

    def vocabulary(self) -> list[str]:
        return self.forms

    def knows(self, forms: list[str]) -> list[bool]:
        return [normalise(form) in self._entries for form in forms]

    def stand_ins(self, forms: list[str]) -> list[str]:
        return forms

    def lattices(
        self, graph: WordGraph, pruning: Pruning, restriction: Restriction, vocabulary: Vocabulary
    ) -> Lattices:
        """A known word has all its training tags and no others, whatever the pruning."""
        return restricted_lattices(
            graph,
            restriction,
            lambda form, allowed: self._arcs(graph.looked_up[form], allowed, pruning),
        )

    def class_rows(self) -> tuple[list[str], Rows]:
        """The names that `counted_classes` gives the suffixes of the guesser, and their rows."""
        rows = []
        classes: dict[str, list[str]] = {UNKNOWN: []}
        for suffix in sorted(self._suffix_counts):
            name = counted_classes(suffix)[-len(suffix) - 1]
            classes[name] = [suffix[0] + suffix[at:] for at in range(len(suffix), 0, -1)]
        for suffixes in classes.values():
            shares = self._guess(suffixes)
            tags = np.argsort(-shares, kind="stable")[:_GUESSES].astype(np.int32)
            rows.append(self._costed(tags, shares[tags]))
        return list(classes), Rows.of(rows)

    def _arcs(self, form: str, allowed: Flags, pruning: Pruning) -> tuple[Ints, Floats]:
        plain = normalise(form)
        entries = self._entries.get(plain) or self._entries.get(plain.lower(), slice(0))
        tags, counts = self.tag[entries], self.occurrences[entries].astype(np.float64)
        tags, counts = tags[allowed[tags]], counts[allowed[tags]]
        unpruned = np.isinf(pruning.margin)
        if not len(tags) or unpruned:
            # As if the word had been seen once, shared out among the guesses.
            shares = self._guess(_suffixes(plain)) * allowed
            shares[tags] = counts
            best = np.argsort(-shares, kind="stable")[: pruning.width if unpruned else _GUESSES]
            tags = best[allowed[best]].astype(np.int32)
            counts = shares[tags]
        return self._costed(tags, counts)

    def _costed(self, tags: Ints, counts: Doubles) -> tuple[Ints, Floats]:
        costs = np.log(self._tag_totals[tags] / counts).astype(np.float32)
        order = np.argsort(costs, kind="stable")
        return tags[order], costs[order]

    def _guess(self, suffixes: list[str]) -> Doubles:
        """P(tag | suffix), each suffix smoothed by the next shorter one."""
        shares: Doubles = self._tag_totals / self._tag_totals.sum()
        for suffix in suffixes:
            if counts := self._suffix_counts.get(suffix):
                shares *= _SUFFIX_SMOOTHING
                shares[list(counts)] += list(counts.values())
                shares /= shares.sum()
        return shares

    @cached_property
    def _entries(self) -> dict[str, slice]:
        bounds = self.first_tag.tolist()
        return dict(zip(self.forms, map(slice, bounds, bounds[1:]), strict=True))

    @cached_property
    def _tag_totals(self) -> Doubles:
        return np.maximum(np.bincount(self.tag, self.occurrences, self.tag_count), 1.0)

    @cached_property
    def _suffix_counts(self) -> dict[str, Counter[int]]:
        counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for form, entries in self._entries.items():
            if self.occurrences[entries].sum() <= _RARE:
                tags = self.tag[entries].tolist()
                for suffix in _suffixes(form):
                    counts[suffix].update(tags)
        return dict(counts)

    def to_fields(self) -> Fields:
        by_form = {"forms": self.forms, "tag_counts": np.diff(self.first_tag)}
        return component("counted", 1, by_form | {"tag": self.tag, "occurrences": self.occurrences})

    @classmethod
    def from_section(cls, section: Section, tag_count: int) -> "CountedLexicon":
        section.kind(counted=1)
        forms, tags = section.strings("forms"), section.indices("tag", np.int32, tag_count)
        occurrences = section.array("occurrences", np.int32, len(tags))
        section.require((occurrences > 0).all(), "occurrences")
        first_tag = section.offsets("tag_counts", len(tags), len(forms))
        return cls(tag_count, forms, first_tag, tags, occurrences)


def _suffixes(form: str) -> list[str]:
    """From the empty one up, kept apart for capitalised words."""
    case = "X" if form[:1].isupper() else "x"
    return [case + form[len(form) - size :] for size in range(min(_LONGEST_SUFFIX, len(form)) + 1)]
