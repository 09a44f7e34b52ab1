"""What the pipeline asks of a lexicon, whether it is linear, tabulated or counted."""

from collections.abc import Sequence
from typing import Protocol

from tagchain.fst.lattice import Lattices, Pruning

from ..core.vocabulary import Vocabulary
from ..segmentation.words.word_graph import WordGraph
from ..storage.section import Fields
from .restriction import Restriction


class Lexicon(Protocol):
    @property
    def columns(self) -> Sequence[str]:
        """The further columns of the input that it reads, such as a part of speech."""

    def vocabulary(self) -> list[str]:
        """Return the normalised forms that training met."""

    def knows(self, forms: list[str]) -> list[bool]:
        """Return whether training met each form, typography aside."""

    def stand_ins(self, forms: list[str]) -> list[str]:
        """Return the word that rules see for each form. A finite table gives one of its entries."""

    def lattices(
        self, graph: WordGraph, pruning: Pruning, restriction: Restriction, vocabulary: Vocabulary
    ) -> Lattices:
        """Return the weighted tags of each edge. `vocabulary` keeps what later calls can reuse."""

    def to_fields(self) -> Fields:
        """Return what a model file stores of it."""
