"""The finite lexicon: a row of weighted tags for each known form and each class of other words.

It sees one word, so it is a transducer of one state, and an export holds it exactly.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Doubles, Flags, Floats, Ints, offsets_of, ranges_of
from tagchain.fst.compiled.jit import inner_kernel
from tagchain.fst.lattice import Lattices, Pruning

from ..core.normalisation import normalise
from ..core.vocabulary import Vocabulary
from ..morphology.morphology import Morphology
from ..segmentation.words.word_graph import NO_FORM, READING, WordGraph
from ..storage.section import Fields, Section, component
from .entries import UNKNOWN, listed_class, other_cases, unknown_classes
from .restriction import ANY_TAG, Restriction

COST_UNIT = 1 / 16
_READING_UNIT = 1 / 128
_UNLISTED_TAG_COST = 6.0
"""The least cost of a tag that a user asks for and that the word's row lacks."""
SEPARATOR = "\n"
"""Between the forms in a model file. A word that holds it gets the row of its class."""


class Rows(NamedTuple):
    """Rows of weighted tags, each with the cheapest first."""

    first: Ints
    tag: Ints
    cost: Floats

    @classmethod
    def of(cls, rows: Sequence[tuple[Ints, Floats]]) -> "Rows":
        tags = np.concatenate([np.empty(0, np.int32), *(tags for tags, _ in rows)], dtype=np.int32)
        costs = np.concatenate([np.empty(0), *(costs for _, costs in rows)], dtype=np.float32)
        return cls(offsets_of([len(tags) for tags, _ in rows]), tags, costs)

    @classmethod
    def joined(cls, parts: Sequence["Rows"]) -> "Rows":
        first = offsets_of(np.concatenate([np.diff(part.first) for part in parts]))
        tags = np.concatenate([part.tag for part in parts])
        return cls(first, tags, np.concatenate([part.cost for part in parts]))

    def picked(self, rows: Ints) -> "Rows":
        arcs = ranges_of(self.first, rows)[1]
        return Rows(offsets_of(np.diff(self.first)[rows]), self.tag[arcs], self.cost[arcs])

    def probabilities(self) -> Doubles:
        """For each arc, its share of its row."""
        weights = np.exp(-self.cost.astype(np.float64))
        totals = np.add.reduceat(weights, self.first[:-1])
        shares: Doubles = weights / np.repeat(totals, np.diff(self.first))
        return shares

    def lattices(self, graph: WordGraph, row_of_edge: Ints) -> Lattices:
        first_arc = offsets_of(np.diff(self.first)[row_of_edge])
        labels, costs = np.empty(first_arc[-1], np.int32), np.empty(first_arc[-1], np.float32)
        _copy_rows(self, row_of_edge, labels, costs)
        return graph.empty_lattices(0)._replace(first_arc=first_arc, label=labels, cost=costs)


@inner_kernel
def _copy_rows(rows: Rows, chosen: Ints, labels: Ints, costs: Floats) -> None:
    arc = 0
    for row in chosen:
        for source in range(rows.first[row], rows.first[row + 1]):
            labels[arc], costs[arc] = rows.tag[source], rows.cost[source]
            arc += 1


def restricted_lattices(
    graph: WordGraph,
    restriction: Restriction,
    row_of: Callable[[int, Flags], tuple[Ints, Floats]],
) -> Lattices:
    """Calls `row_of` once for each form of the graph and set of tags that is allowed it."""
    sets = len(restriction.allowed)
    cases = graph.edge_forms().astype(np.int64) * sets + restriction.of_edge
    distinct, case_of_edge = np.unique(cases, return_inverse=True)
    rows = [row_of(case // sets, restriction.allowed[case % sets]) for case in distinct.tolist()]
    return Rows.of(rows).lattices(graph, case_of_edge.astype(np.int32))


@dataclass(frozen=True, eq=False)
class TableLexicon:
    """The entries are the forms, and then the classes. See `entries` for how a word finds one."""

    tag_count: int
    forms: list[str]
    classes: list[str]
    rows: Rows  # for each entry
    typical: list[str]  # for each class, a member that stands for it in the rules
    seen: Flags  # for each form: met in training, rather than another case of one that was
    reading_costs: dict[str, float]  # by the name of a reading
    morphology: Morphology | None
    group: Ints  # for each ambiguity class of the morphology: the number of its set of tags
    columns = ()

    def vocabulary(self) -> list[str]:
        return list(compress(self.forms, self.seen))

    def knows(self, forms: list[str]) -> list[bool]:
        entries = (self._form_entries.get(normalise(form)) for form in forms)
        return [entry is not None and bool(self.seen[entry]) for entry in entries]

    def entries_of(self, forms: list[str], vocabulary: Vocabulary) -> Ints:
        """Return the entry that stands for each form."""
        return vocabulary.numbers(self._look_up, forms)

    def stand_ins(self, forms: list[str]) -> list[str]:
        return [self._stand_ins[entry] for entry in self._look_up(forms)]

    def _look_up(self, forms: Sequence[str]) -> list[int]:
        plain = list(map(normalise, forms))
        entries = [self._form_entries.get(form, -1) for form in plain]
        others = iter(
            self.fallbacks([f for f, entry in zip(plain, entries, strict=True) if entry < 0])
        )
        return [entry if entry >= 0 else next(others) for entry in entries]

    def fallbacks(self, forms: list[str]) -> list[int]:
        """Return the entry that stands for each normalised form, or would if it had none itself."""
        known, classes, entries = self._form_entries, self._class_entries, []
        for form, group in zip(forms, self._groups(forms), strict=True):
            if spellings := [each for each in other_cases(form) if each in known and each != form]:
                entries.append(known[spellings[0]])
            elif group >= 0 and (name := listed_class(form, group)) in classes:
                entries.append(classes[name])
            else:
                entries.append(classes[next(filter(classes.__contains__, unknown_classes(form)))])
        return entries

    def _groups(self, forms: list[str]) -> list[int]:
        if not (self.morphology and forms):
            return [-1] * len(forms)
        look_up = self.morphology.transducer.look_up
        exact, lower = look_up(forms), look_up([form.lower() for form in forms])
        groups: list[int] = np.append(self.group, -1)[np.where(exact < 0, lower, exact)].tolist()
        return groups

    def lattices(
        self, graph: WordGraph, pruning: Pruning, restriction: Restriction, vocabulary: Vocabulary
    ) -> Lattices:
        """The rows were pruned in training. They gain tags if none is allowed, or all are asked."""
        entries = self.entries_of(graph.looked_up, vocabulary)
        unpruned = bool(np.isinf(pruning.margin))

        def row_of(form: int, allowed: Flags) -> tuple[Ints, Floats]:
            arcs = np.arange(*self.rows.first[entries[form] : entries[form] + 2])
            arcs = arcs[allowed[self.rows.tag[arcs]]]
            if len(arcs) and not unpruned:
                return self.rows.tag[arcs], self.rows.cost[arcs]
            costs = np.where(allowed, self._unlisted_costs, np.inf).astype(np.float32)
            costs[self.rows.tag[arcs]] = self.rows.cost[arcs]
            tags = np.argsort(costs, kind="stable")[: min(pruning.width, allowed.sum())]
            return tags.astype(np.int32), costs[tags]

        if unpruned or (restriction.of_edge != ANY_TAG).any():
            lattices = restricted_lattices(graph, restriction, row_of)
        else:
            lattices = self.rows.lattices(graph, entries[graph.edge_forms()])
        rivals = np.flatnonzero(graph.edges.window[:, READING] != NO_FORM)
        names, name_of_rival = np.unique(graph.edges.window[rivals, READING], return_inverse=True)
        costs = np.array([self.reading_costs.get(graph.forms[name], 0) for name in names.tolist()])
        places, arcs = ranges_of(lattices.first_arc, rivals)
        lattices.cost[arcs] += costs[name_of_rival[places]]
        return lattices

    @cached_property
    def _stand_ins(self) -> list[str]:
        return self.forms + self.typical

    @cached_property
    def _form_entries(self) -> dict[str, int]:
        return dict(zip(self.forms, count()))

    @cached_property
    def _class_entries(self) -> dict[str, int]:
        return dict(zip(self.classes, count(len(self.forms))))

    @cached_property
    def _unlisted_costs(self) -> Doubles:
        rows = np.bincount(self.rows.tag, minlength=self.tag_count) + 1
        costs: Doubles = _UNLISTED_TAG_COST + np.log(rows.max() / rows)
        return costs

    def to_fields(self) -> Fields:
        readings = np.array(list(self.reading_costs.values())) / _READING_UNIT
        fields = {
            "forms": SEPARATOR.join(self.forms),
            "classes": self.classes,
            "tag_counts": np.diff(self.rows.first),
            "tag": self.rows.tag,
            "cost": np.round(self.rows.cost / COST_UNIT).astype(np.uint8),
            "typical": self.typical,
            "seen": self.seen.astype(np.uint8),
            "readings": list(self.reading_costs),
            "reading_costs": np.round(readings).astype(np.int16),
            "group": self.group,
        }
        return component("table", 2, fields)

    @classmethod
    def from_section(
        cls, section: Section, tag_count: int, morphology: Morphology | None
    ) -> "TableLexicon":
        section.kind(table=2)
        forms, classes = section.value("forms", str).split(SEPARATOR), section.strings("classes")
        section.require(UNKNOWN in classes, "classes")
        size, tags = len(forms) + len(classes), section.indices("tag", np.int32, tag_count)
        first = section.offsets("tag_counts", len(tags), size)
        section.require(np.diff(first).all(), "tag_counts")
        costs = section.array("cost", np.uint8, len(tags)) * np.float32(COST_UNIT)
        readings = section.strings("readings")
        reading_costs = section.array("reading_costs", np.int16, len(readings)) * _READING_UNIT
        group = section.array("group", np.int32)
        if len(group):
            section.require(
                morphology and len(morphology.first_analysis) == len(group) + 1, "group"
            )
        return cls(
            tag_count,
            forms,
            classes,
            Rows(first, tags, costs),
            section.strings("typical", len(classes)),
            section.array("seen", np.uint8, len(forms)) > 0,
            dict(zip(readings, reading_costs.tolist(), strict=True)),
            morphology if len(group) else None,
            group,
        )
