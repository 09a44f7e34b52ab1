"""The part of a model that cuts raw text into tokens and sentences."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..core.batch import sentences_of
from ..core.raw_text import RawText
from ..core.sentence import Sentence
from ..storage.section import Fields, Section, component
from .conventions import Conventions
from .spaced.atoms import START, Knowledge
from .spaced.boundaries import SENTENCE, Weights
from .spaced.marking import Marker
from .spaced.roles import TYPOGRAPHY, role_table
from .spaced.scanner import Scanner
from .spaced.vocabulary import Vocabulary

if TYPE_CHECKING:
    from .unspaced.cutter import Cutter


@dataclass(frozen=True, eq=False)
class Segmenter:
    weights: Weights
    conventions: Conventions
    vocabulary: Vocabulary = field(default_factory=lambda: Vocabulary.of([]))
    certain: bool = True  # whether writing settles some junctions, or the weights decide them all
    cutter: "Cutter | None" = None  # for a language that is written without spaces
    entries: tuple[str, ...] = ()  # a user's, which are never saved

    @classmethod
    def default(cls) -> "Segmenter":
        """The splitter that has the default conventions and knows no exception to them."""
        return cls(Weights(*np.zeros((len(Weights._fields), 1), np.int8)), Conventions.default())

    def keeping(self, entries: Iterable[str]) -> "Segmenter":
        """The same splitter, except that it never cuts inside one of these forms."""
        return replace(self, entries=tuple(entries))

    @cached_property
    def knowledge(self) -> Knowledge:
        words = self.conventions.words_by_role() | (TYPOGRAPHY if self.certain else {})
        return Knowledge(
            role_table(words), self.weights.commonness, self.certain, bool(self.cutter)
        )

    @cached_property
    def _marker(self) -> Marker:
        marker = Marker(
            self.weights, self.knowledge, self.conventions, self.vocabulary, self.cutter
        )
        return marker.keeping(self.entries) if self.entries else marker

    def segment(
        self, pieces: Iterable[str], *, lines: bool = False, offset: int = 0, line: int = 1
    ) -> Iterator[Sentence]:
        """The sentences of the text that `pieces` make up, each as soon as it is certain.

        With `lines`, each line that is not blank is one sentence. `offset` and `line` say where
        the text starts in a longer one, cut where `scanner.last_cut` allows.

        The text is, for each sentence, its `leading` and then each form with its space. A
        sentence's `text` is the slice of the input, line breaks included. In both, a token that
        a line end breaks is mended, as `RawText.mends` says. The last space of a
        paragraph stops after one blank line, so that the sentence need not wait; further white
        space leads the next sentence or, if none comes, is added to that space in the end.
        """
        return sentences_of(self.scan(pieces, lines=lines, offset=offset, line=line))

    def scan(
        self, pieces: Iterable[str], *, lines: bool = False, offset: int = 0, line: int = 1
    ) -> Iterator[RawText]:
        """As `segment`, but in stretches of many sentences, with no object for a token."""
        return Scanner(self._marker, lines, offset, line).stretches(pieces)

    def last_sentence_start(self, text: str) -> int:
        """Where the last certain sentence starts in a text that goes on; 0 for the first."""
        atoms, marks, *_ = self._marker.mark(text, lines=False, final=False)
        last = np.flatnonzero(marks[:-1] == SENTENCE).max(initial=0)
        return int(atoms[last, START]) if last else 0

    def to_fields(self) -> Fields:
        fields = {
            "conventions": self.conventions.to_fields(),
            "vocabulary": self.vocabulary.bits,
            "certain": self.certain,
            "cutter": self.cutter.to_fields() if self.cutter else None,
        }
        return component("junctions", 1, self.weights._asdict() | fields)

    @classmethod
    def from_section(cls, section: Section) -> "Segmenter":
        section.kind(junctions=1)
        tables = {name: section.array(name, np.int8) for name in Weights._fields}
        for name, table in tables.items():
            section.require(len(table).bit_count() == 1, name)
        vocabulary = section.array("vocabulary", np.uint8)
        section.require(len(vocabulary) < 1 << 29, "vocabulary")
        cutter = None
        if "cutter" in section:
            from .unspaced.cutter import Cutter

            cutter = Cutter.from_section(section.section("cutter"))
        return cls(
            # Numba would compile again for a read-only array.
            Weights(*(table.copy() for table in tables.values())),
            Conventions.from_section(section.section("conventions")),
            Vocabulary(vocabulary),
            section.value("certain", bool),
            cutter,
        )
