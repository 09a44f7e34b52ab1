"""The part of a model that cuts raw text into tokens and sentences."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..core.batch import sentences_of
from ..core.raw_text import RawText
from ..core.sentence import Sentence
from ..storage.section import Fields, Section, component
from .atoms import START, find_atoms
from .boundaries import SENTENCE, Weights, mark_boundaries
from .scanner import Scanner


@dataclass(frozen=True, eq=False)
class Segmenter:
    weights: Weights

    @classmethod
    def default(cls) -> "Segmenter":
        """The splitter that follows the built-in conventions and knows no exception to them."""
        return cls(Weights(*np.zeros((len(Weights._fields), 1), np.int8)))

    def segment(
        self, pieces: Iterable[str], *, lines: bool = False, offset: int = 0, line: int = 1
    ) -> Iterator[Sentence]:
        """The sentences of the text that `pieces` make up, each as soon as it is certain.

        With `lines`, each line that is not blank is one sentence. `offset` and `line` say where
        the text starts in a longer one, cut where `scanner.last_cut` allows.

        The text is, for each sentence, its `leading` and then each form with its space. A
        sentence's `text` is the slice of the input, line breaks included. The last space of a
        paragraph stops after one blank line, so that the sentence need not wait; further white
        space leads the next sentence or, if none comes, is added to that space in the end.
        """
        return sentences_of(self.scan(pieces, lines=lines, offset=offset, line=line))

    def scan(
        self, pieces: Iterable[str], *, lines: bool = False, offset: int = 0, line: int = 1
    ) -> Iterator[RawText]:
        """As `segment`, but in stretches of many sentences, with no object for a token."""
        return Scanner(self.weights, lines, offset, line).stretches(pieces)

    def last_sentence_start(self, text: str) -> int:
        """Where the last certain sentence starts in a text that goes on; 0 for the first."""
        atoms = find_atoms(text)
        marks = np.zeros(len(atoms), np.int8)
        mark_boundaries(atoms, self.weights, False, marks)
        last = np.flatnonzero(marks[:-1] == SENTENCE)[-1]
        return int(atoms[last, START]) if last else 0

    def to_fields(self) -> Fields:
        return component("junctions", 1, self.weights._asdict())

    @classmethod
    def from_section(cls, section: Section) -> "Segmenter":
        section.kind(junctions=1)
        tables = {name: section.array(name, np.int8) for name in Weights._fields}
        for name, table in tables.items():
            section.require(len(table).bit_count() == 1, name)
        # Numba would compile again for a read-only array.
        return cls(Weights(*(table.copy() for table in tables.values())))
