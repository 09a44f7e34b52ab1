"""The learned lexicon: a linear model that scores each tag of each word in its window."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tagchain.fst.arrays import Ints
from tagchain.fst.lattice import Lattices, Pruning

from ..core.hashing import Keys, restored, shortened
from ..core.normalisation import normalise
from ..core.tagset import Tagset
from ..core.vocabulary import MOST_FORMS, Vocabulary
from ..morphology.morphology import Morphology
from ..segmentation.words.word_graph import WordGraph
from ..storage.section import Fields, Section, component
from .ambiguities import Ambiguities
from .attributes import Dictionaries, attributes_of
from .candidates import Candidates, CandidateTable
from .dictionary import Dictionary
from .parts import MAX_SHARED_PARTS, Parts
from .restriction import Restriction
from .scoring import Block, FormSums, score_edges
from .templates import Templates, compile_templates
from .weight_table import Weights, WeightTable, lay_out


@dataclass(frozen=True)
class LinearLexicon:
    tagset: Tagset
    templates: list[str]
    parts: Parts
    dictionaries: Dictionaries
    weights: Weights
    columns: list[str] = field(default_factory=list)  # the further ones that it reads
    candidates: Candidates = field(default_factory=Candidates.none)

    @cached_property
    def _compiled(self) -> tuple[Templates, WeightTable, CandidateTable]:
        table = lay_out(self.weights, self.parts, self.candidates.order)
        return compile_templates(self.templates), table, self.candidates.table(self.tagset)

    def vocabulary(self) -> list[str]:
        return self.dictionaries.seen.forms()

    def knows(self, forms: list[str]) -> list[bool]:
        return list(map(bool, self.dictionaries.seen.holds(list(map(normalise, forms)))))

    def attributes(self, forms: list[str]) -> Keys:
        return attributes_of(forms, self.dictionaries, joined=bool(self.columns))

    def stand_ins(self, forms: list[str]) -> list[str]:
        return forms

    def lattices(
        self, graph: WordGraph, pruning: Pruning, restriction: Restriction, vocabulary: Vocabulary
    ) -> Lattices:
        """Return each edge's allowed tags that survive the pruning, with their costs."""
        forms = vocabulary.kept(self._numbered_forms)
        numbers = forms.numbers_of(graph.looked_up, vocabulary)
        lattices = graph.empty_lattices(min(pruning.width, len(self.tagset)))
        edges = numbers, graph.edges.window, restriction
        score_edges(*self._compiled, forms.sums, forms.block, *edges, pruning, lattices)
        return lattices.trimmed()

    def _numbered_forms(self) -> "_NumberedForms":
        return _NumberedForms(self.attributes, self._compiled[1])

    def to_fields(self) -> Fields:
        return component(
            "linear",
            1,
            {name: each.to_fields() for name, each in self.dictionaries._asdict().items() if each}
            | {
                "templates": self.templates,
                "columns": self.columns,
                "units_in_one": round(1 / self.weights.unit),
                "part_counts": np.diff(self.parts.first),
                "parts": self.parts.part,
                "key_steps": np.diff(shortened(self.weights.keys), prepend=np.uint64(0)),
                "weight_counts": np.diff(self.weights.first),
                "part": self.weights.part,
                "weight": self.weights.weight,
                "candidates": self.candidates.to_fields(),
            },
        )

    @classmethod
    def from_section(
        cls, section: Section, tagset: Tagset, morphology: Morphology
    ) -> "LinearLexicon":
        section.kind(linear=1)
        tag_count, templates = len(tagset), section.strings("templates")
        try:
            compile_templates(templates)
        except ValueError:
            raise section.damaged("templates") from None
        part_of_tag = section.indices("parts", np.int32, 4 * tag_count + MAX_SHARED_PARTS)
        parts = Parts(section.offsets("part_counts", len(part_of_tag), tag_count), part_of_tag)
        section.require(len(part_of_tag) and parts.total >= tag_count, "parts")
        keys = restored(np.cumsum(section.array("key_steps", np.uint64)))
        part = section.indices("part", np.uint16, parts.total)
        first_weight = section.offsets("weight_counts", len(part), len(keys))
        section.require(np.diff(first_weight).max(initial=0) <= parts.total, "weight_counts")
        weight = section.array("weight", np.int16, len(part))
        units = section.value("units_in_one", int)
        section.require(0 < units <= 1 << 15, "units_in_one")
        weights = Weights(keys, first_weight, part, weight, 1 / units)
        columns = section.strings("columns") if "columns" in section else []
        dictionaries, candidates = _dictionaries_from(section, morphology), Candidates.none()
        if "candidates" in section:
            candidates = Candidates.from_section(section.section("candidates"), tag_count)
        return cls(tagset, templates, parts, dictionaries, weights, columns, candidates)


def _dictionaries_from(section: Section, morphology: Morphology) -> Dictionaries:
    def dictionary(name: str) -> Dictionary:
        return (
            Dictionary.from_section(section.section(name)) if name in section else Dictionary.of({})
        )

    outside = (
        Ambiguities.from_section(section.section("outside"), morphology)
        if morphology
        else dictionary("outside")
    )
    return Dictionaries(dictionary("seen"), dictionary("folded"), outside, dictionary("classes"))


class _NumberedForms:
    """The forms that one thread has met, with their attributes and summed weights.

    Number 0 stands for what lies beyond a sentence's ends.
    """

    def __init__(self, attributes: Callable[[list[str]], Keys], table: WeightTable) -> None:
        self._attributes_of, self._width, self.block = attributes, table.width, Block.empty(table)
        self._start(0)

    def numbers_of(self, forms: list[str], vocabulary: Vocabulary) -> Ints:
        """The number of each form, and then that of NO_FORM."""
        if self._count + len(forms) > len(self.sums.own):
            self._start(len(forms))
            vocabulary.forget(self._add)
        numbers = np.zeros(len(forms) + 1, np.int32)
        numbers[:-1] = vocabulary.numbers(self._add, forms)
        return numbers

    def _start(self, room: int) -> None:
        """Memory is only taken as the forms come."""
        self.sums, self._count = FormSums.empty(1 + room + MOST_FORMS, self._width), 1
        self.sums.attributes[:, :1] = self._attributes_of([])

    def _add(self, forms: list[str]) -> range:
        first, self._count = self._count, self._count + len(forms)
        self.sums.attributes[:, first : self._count] = self._attributes_of(forms)[:, :-1]
        return range(first, self._count)
