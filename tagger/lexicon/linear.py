"""The learned lexicon: a linear model that scores each tag of each word in its window."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tagchain.fst.arrays import Longs
from tagchain.fst.lattice import Lattices, Pruning

from ..core.hashing import Keys, restored, shortened
from ..core.normalisation import normalise
from ..morphology.morphology import Morphology
from ..segmentation.words.word_graph import NO_FORM, READING, WordGraph
from ..storage.section import Fields, Section, component
from .ambiguities import Ambiguities
from .attributes import Dictionaries, attributes_of
from .dictionary import Dictionary
from .parts import MAX_SHARED_PARTS, Parts
from .restriction import Restriction
from .scoring import Accumulator, CommonForms, score_edges, sum_common_forms
from .templates import Templates, compile_templates
from .weight_table import Weights, WeightTable, lay_out

_COMMON_FORM_BYTES = 24 << 20


@dataclass(frozen=True)
class LinearLexicon:
    templates: list[str]
    parts: Parts
    dictionaries: Dictionaries
    weights: Weights
    columns: list[str] = field(default_factory=list)  # the further ones that it reads

    @cached_property
    def _compiled(self) -> tuple[Templates, WeightTable]:
        return compile_templates(self.templates), lay_out(self.weights, self.parts)

    def vocabulary(self) -> list[str]:
        return self.dictionaries.seen.forms()

    def knows(self, forms: list[str]) -> list[bool]:
        return list(map(bool, self.dictionaries.seen.holds(list(map(normalise, forms)))))

    def attributes(self, forms: list[str]) -> Keys:
        return attributes_of(forms, self.dictionaries, joined=bool(self.columns))

    def lattices(self, graph: WordGraph, pruning: Pruning, restriction: Restriction) -> Lattices:
        """Each edge's allowed tags that survive the pruning, with their costs."""
        templates, table = self._compiled
        attributes, words = self.attributes(graph.forms), graph.edge_forms()
        accumulator = Accumulator.of(templates, table, attributes, len(words))
        common = _common_forms(np.bincount(words, minlength=len(graph.forms) + 1), table.width)
        sum_common_forms(accumulator, common)
        lattices = graph.empty_lattices(min(pruning.width, table.tag_count))
        score_edges(accumulator, common, graph.edges.window, restriction, pruning, lattices)
        return lattices.trimmed()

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
            },
        )

    @classmethod
    def from_section(
        cls, section: Section, tag_count: int, morphology: Morphology
    ) -> "LinearLexicon":
        section.kind(linear=1)
        templates = section.strings("templates")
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
        return cls(templates, parts, _dictionaries_from(section, morphology), weights, columns)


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


def _common_forms(counts: Longs, width: int) -> CommonForms:
    counts[NO_FORM] = counts.max() + 2
    repeated = np.flatnonzero(counts > 1).astype(np.int32)
    forms = repeated[np.argsort(-counts[repeated])[: _COMMON_FORM_BYTES // (2 * READING * width)]]
    slot = np.full(len(counts), len(forms), np.int32)
    slot[forms] = np.arange(len(forms))
    return CommonForms(forms, slot, np.zeros((len(forms) + 1, READING, width), np.int16))
