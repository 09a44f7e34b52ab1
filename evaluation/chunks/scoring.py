"""Counts for each reference sentence and label, and the scores and tests made from them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tagchain.chunking.labels import CONSTITUENTS
from tagchain.core.matches import Matches
from tagchain.core.span_labels import Chunk
from tagchain.errors import InputError
from tagchain.fst.arrays import Doubles, Longs

from ..statistics import Difference, paired_bootstrap
from .alignment import Alignment, Text, align
from .documents import Document, in_order_of

_MOST_BLOCKS = 200
Order = Callable[[Chunk, Chunk], int]
"""0 if a system chunk matches a reference chunk; -1 if it is too early, and 1 if too late."""


class Score(NamedTuple):
    """Numbers of chunks. As in conlleval, a ratio over nothing is 0."""

    reference: int
    system: int
    correct: int

    @property
    def matches(self) -> Matches:
        return Matches(self.correct, self.reference, self.system)

    @property
    def precision(self) -> float:
        return self.matches.precision

    @property
    def recall(self) -> float:
        return self.matches.recall

    @property
    def f1(self) -> float:
        return self.matches.f1

    def as_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1} | self._asdict()


class System(NamedTuple):
    """`counts` has a row for each sentence and label that has a chunk on either side.

    Its columns are the sentence, the label, the reference's and the system's chunks, and the
    matches under each of CRITERIA.
    """

    text: Text
    alignment: Alignment
    counts: Longs


class Evaluation:
    """Any number of named systems, each aligned on one reference."""

    def __init__(
        self, reference: Sequence[Document], systems: Mapping[str, Sequence[Document]]
    ) -> None:
        self.documents = [document for document in reference for _ in document.sentences]
        self.sentences = [sentence for document in reference for sentence in document.sentences]
        self.reference = Text(self.sentences)
        if not self.reference.chunks:
            raise InputError("the reference has no chunks, so there is nothing to score")
        self.genres = list(dict.fromkeys(document.genre for document in self.documents))
        self._genre_of = np.array([document.genre for document in self.documents])
        texts = {
            name: Text([s for file in in_order_of(reference, files) for s in file.sentences])
            for name, files in systems.items()
        }
        used = {chunk.label for text in (self.reference, *texts.values()) for chunk in text.chunks}
        self.labels = [name for name in CONSTITUENTS if name in used]
        self.labels += sorted(used - set(CONSTITUENTS))
        self.systems = {name: self._system(name, text) for name, text in texts.items()}

    def score(
        self,
        system: str,
        criterion: str = "strict",
        *,
        label: str | None = None,
        genre: str | None = None,
    ) -> Score:
        """A system's counts under one of CRITERIA: of all chunks, or of one label or genre."""
        counts = self.systems[system].counts
        if label is not None:
            counts = counts[counts[:, 1] == self.labels.index(label)]
        if genre is not None:
            counts = counts[self._genre_of[counts[:, 0]] == genre]
        return Score(*counts[:, [2, 3, 4 + list(CRITERIA).index(criterion)]].sum(0).tolist())

    def differences(self) -> dict[tuple[str, str], Difference]:
        """Strict F1, for each pair of systems, by a bootstrap over runs of sentences."""
        blocks = min(len(self.sentences), _MOST_BLOCKS)
        totals = {name: np.zeros((blocks, 3)) for name in self.systems}
        for name, (_, _, counts) in self.systems.items():
            np.add.at(totals[name], counts[:, 0] * blocks // len(self.sentences), counts[:, 2:5])
        return {
            (first, second): paired_bootstrap(totals[first], totals[second], _f1)
            for first, second in combinations(self.systems, 2)
        }

    def sentences_of(self, positions: Sequence[int]) -> list[int]:
        """The reference sentence of each of these forms."""
        found = np.searchsorted(self.reference.sentence_starts, positions, "right") - 1
        return list(found.tolist())

    def _system(self, name: str, text: Text) -> System:
        if not text.forms:
            raise InputError(f"{name} has no sentences, so there is nothing to score")
        alignment = align(self.reference, text)
        unaligned = len(alignment.reference_unaligned) + len(alignment.respelled)
        shared = len(self.reference.forms) - unaligned
        if 2 * shared < min(len(self.reference.forms), len(text.forms)):
            raise InputError(
                f"{name} is not the same text as the reference: only {shared:,} of the "
                f"reference's {len(self.reference.forms):,} forms align with it"
            )
        numbers = {label: number for number, label in enumerate(self.labels)}
        cells: dict[tuple[int, int], tuple[list[Chunk], list[Chunk]]] = defaultdict(
            lambda: ([], [])
        )
        for side, chunks in enumerate((self.reference.chunks, alignment.chunks)):
            sentences = self.sentences_of([chunk.first for chunk in chunks])
            for sentence, chunk in zip(sentences, chunks, strict=True):
                cells[sentence, numbers[chunk.label]][side].append(chunk)
        rows = [
            (*cell, *map(len, both), *(count_matches(*both, order) for order in CRITERIA.values()))
            for cell, both in cells.items()
        ]
        return System(text, alignment, np.array(rows, np.int64))


def _f1(counts: Doubles) -> float | None:
    return Score(*counts.tolist()).f1 if counts.any() else None


def _ends_within(slack: int) -> Order:
    def order(system: Chunk, reference: Chunk) -> int:
        shifts = system.first - reference.first, system.end - reference.end
        return -1 if min(shifts) < -slack else int(max(shifts) > slack)

    return order


def _overlap(system: Chunk, reference: Chunk) -> int:
    return -1 if system.end <= reference.first else int(system.first >= reference.end)


CRITERIA: dict[str, Order] = {
    "strict": _ends_within(0),
    "within_one": _ends_within(1),
    "overlap": _overlap,
}


def count_matches(reference: Sequence[Chunk], system: Sequence[Chunk], order: Order) -> int:
    """The size of the largest one-to-one matching between chunks of one label, in text order.

    Chunks on one side never overlap, so pairing the earliest two that match loses nothing.
    """
    ours = theirs = matches = 0
    while ours < len(reference) and theirs < len(system):
        position = order(system[theirs], reference[ours])
        matches += position == 0
        ours += position >= 0
        theirs += position <= 0
    return matches
