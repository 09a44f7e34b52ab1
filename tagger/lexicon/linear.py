"""The learned lexicon: a linear model that scores each tag of each word in its window."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Ints
from tagchain.fst.lattice import Lattices, Pruning
from tagchain.lexicon.attributes import Dictionaries, attributes_of
from tagchain.lexicon.dictionary import Dictionary
from tagchain.lexicon.hashing import ABSENT, Keys, key_table, restored, shortened
from tagchain.lexicon.parts import MAX_PARTS, Parts
from tagchain.lexicon.scoring import FormCache, Scorer, WeightTable, score_edges
from tagchain.lexicon.templates import READING, compile_templates
from tagchain.lexicon.word_graph import Restriction, WordGraph
from tagchain.model.section import Fields, Section
from tagchain.normalisation import normalise

_CACHE_BYTES = 12 << 20
_DICTIONARIES = Dictionaries._fields


@dataclass(frozen=True)
class LinearLexicon:
    templates: list[str]
    parts: Parts
    seen: Dictionary
    folded: Dictionary
    outside: Dictionary
    keys: Keys  # of the features, sorted
    first_weight: Ints  # for each feature
    part: NDArray[np.uint16]
    weight: NDArray[np.int16]  # in units of scoring.UNIT

    @cached_property
    def _scorer(self) -> Scorer:
        heads = self.first_weight[:-1] + np.arange(len(self.keys), dtype=np.int32)
        is_weight = np.ones(len(heads) + len(self.part), np.bool_)
        is_weight[heads] = False
        pairs = np.column_stack((self.part.view(np.int16), self.weight))
        entries = np.zeros((len(is_weight), 2), np.int16)
        entries.view(np.int32).ravel()[is_weight] = pairs.view(np.int32).ravel()
        entries[heads, 0] = np.diff(self.first_weight)
        weights = WeightTable(key_table(self.keys, heads), entries)
        return Scorer(compile_templates(self.templates), weights, self.parts)

    def vocabulary(self) -> list[str]:
        return self.seen.forms()

    def knows(self, forms: list[str]) -> list[bool]:
        return list(map(bool, self.seen.holds(list(map(normalise, forms)))))

    def lattices(self, graph: WordGraph, pruning: Pruning, restriction: Restriction) -> Lattices:
        dictionaries = Dictionaries(self.seen.table, self.folded.table, self.outside.table)
        attributes = attributes_of(graph.forms, dictionaries)
        lattices = graph.empty_lattices(min(pruning.width, restriction.allowed.shape[1]))
        windows, cache = graph.edges.window, self._cache_for(graph)
        score_edges(self._scorer, attributes, windows, cache, restriction, pruning, lattices)
        return lattices.trimmed()

    def _cache_for(self, graph: WordGraph) -> FormCache:
        counts = np.bincount(graph.edge_forms(), minlength=len(graph.forms) + 1)
        counts[-1] = 2 * len(graph.edges.first_edge)
        room = _CACHE_BYTES // (4 * READING * self.parts.total)
        repeated = np.flatnonzero(counts > 1)
        commonest = repeated[np.argsort(-counts[repeated])[:room]]
        slot = np.full(len(counts), ABSENT, np.int32)
        slot[commonest] = np.arange(len(commonest))
        return FormCache(slot, np.zeros((len(commonest), READING, self.parts.total), np.float32))

    def to_fields(self) -> Fields:
        return {name: getattr(self, name).to_fields() for name in _DICTIONARIES} | {
            "templates": self.templates,
            "part_counts": np.diff(self.parts.first),
            "parts": self.parts.part,
            "key_steps": np.diff(shortened(self.keys), prepend=np.uint64(0)),
            "weight_counts": np.diff(self.first_weight),
            "part": self.part,
            "weight": self.weight,
        }

    @classmethod
    def from_section(cls, section: Section, tag_count: int) -> "LinearLexicon":
        templates = section.strings("templates")
        try:
            compile_templates(templates)
        except ValueError:
            raise section.damaged("templates") from None
        part_of_tag = section.indices("parts", np.int32, MAX_PARTS)
        parts = Parts(section.offsets("part_counts", len(part_of_tag), tag_count), part_of_tag)
        section.require(len(part_of_tag) and parts.total >= tag_count, "parts")
        keys = restored(np.cumsum(section.array("key_steps", np.uint64)))
        part = section.indices("part", np.uint16, parts.total)
        first_weight = section.offsets("weight_counts", len(part), len(keys))
        section.require(np.diff(first_weight).max(initial=0) <= parts.total, "weight_counts")
        weight = section.array("weight", np.int16, len(part))
        seen, folded, outside = (Dictionary.from_section(section.section(n)) for n in _DICTIONARIES)
        return cls(templates, parts, seen, folded, outside, keys, first_weight, part, weight)
