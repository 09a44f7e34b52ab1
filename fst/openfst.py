"""Our flat arrays as pynini automata. Label i becomes i + 1, since OpenFst's 0 is epsilon."""

import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .acceptor import Acceptor, steps
from .arrays import Floats, Ints, Longs, offsets_of
from .cascade import Cascade, Composition
from .lattice import Lattices
from .search import Paths
from .trellis import END, composed

Fst = Any
"""A `pynini.Fst`; pynini is imported only where it is used."""

EPSILON = "<eps>"
FST_MAGIC = 2125659606  # the first four bytes of a binary file
WHOLE_EXPANSION_ARCS = 2_000_000


class Arcs(NamedTuple):
    """Arcs by column, with OpenFst's labels."""

    source: Ints
    input: Ints
    output: Ints
    cost: Floats
    target: Ints

    @classmethod
    def joined(cls, parts: Sequence["Arcs"]) -> "Arcs":
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))


class Automaton(NamedTuple):
    """The arguments of `build_fst`. A state that is not final has an infinite final cost."""

    start: int
    final_cost: Floats
    arcs: Arcs

    def raised(self, arc_cost: float, final_cost: float) -> "Automaton":
        """With a cost added to every arc, and another to every final state."""
        arcs = self.arcs._replace(cost=self.arcs.cost + np.float32(arc_cost))
        return Automaton(self.start, self.final_cost + np.float32(final_cost), arcs)


def build_fst(start: int, final_cost: Floats, arcs: Arcs) -> Fst:
    """A tropical FST sorted on input labels. Arcs of infinite cost are left out.

    pynini has no way to add many arcs in one call, so it is handed the bytes of a whole file.
    """
    import pynini

    order = np.argsort(arcs.source, kind="stable")
    order = order[np.isfinite(arcs.cost[order])]
    counts = np.bincount(arcs.source[order], minlength=len(final_cost))
    # A state is its final weight and a 64-bit count, then four 32-bit fields for each arc.
    heads = offsets_of(3 + 4 * counts)
    words = np.zeros(heads[-1], np.int32)
    words[heads[:-1]] = final_cost.astype(np.float32).view(np.int32)
    words[heads[:-1] + 1] = counts
    places = 4 * np.arange(len(order)) + 3 * (arcs.source[order] + 1)
    fields = (arcs.input, arcs.output, arcs.cost.astype(np.float32).view(np.int32), arcs.target)
    for offset, field in enumerate(fields):
        words[places + offset] = field[order]
    version, flags, expanded_and_mutable = 2, 0, 3
    header = struct.pack(
        "=ii6si8siiQqqq",
        *(FST_MAGIC, 6, b"vector", 8, b"standard", version, flags, expanded_and_mutable),
        *(start, len(final_cost), len(order)),
    )
    return pynini.Fst.read_from_string(header + words.tobytes()).arcsort("ilabel")


def expanded_arc_count(acceptor: Acceptor) -> int:
    return int(_tag_arc_counts(acceptor)[_last_resorts(acceptor)].sum())


def expanded_arcs(acceptor: Acceptor) -> Arcs:
    """An arc for each state and allowed tag. Epsilon back-off would let a path slip by a rule."""
    resorts = _last_resorts(acceptor)
    counts = _tag_arc_counts(acceptor)[resorts]
    states = np.repeat(np.arange(acceptor.state_count, dtype=np.int32), counts)
    shifts = acceptor.first_arc[resorts] - offsets_of(counts)[:-1]
    labels = acceptor.label[np.arange(len(states), dtype=np.int32) + shifts[states]]
    costs, arcs = steps(acceptor, states, labels)
    labels += 1
    return Arcs(states, labels, labels, costs, acceptor.target[arcs])


def _last_resorts(acceptor: Acceptor) -> Ints:
    """Where each state's failures end. The arcs there have every label that the state allows."""
    states = np.arange(acceptor.state_count, dtype=np.int32)
    resorts = np.where(np.isfinite(acceptor.failure_cost), acceptor.failure, states)
    while (resorts[resorts] != resorts).any():
        resorts = resorts[resorts]
    return resorts


def _tag_arc_counts(acceptor: Acceptor) -> Ints:
    """A state's arcs for tags come before the one for the end mark."""
    return np.diff(offsets_of(acceptor.label < acceptor.tag_count)[acceptor.first_arc])


def reached_steps(cascade: Cascade, lattice: Lattices) -> Longs:
    """Each step of a lone acceptor that a sentence's labels reach, as state * labels + label."""
    trellis, size = composed(Composition.of(lattice, cascade))
    reading = trellis.arc[:size] != END
    origins = trellis.pairs.state[trellis.origin[:size][reading]].astype(np.int64)
    labels = lattice.label[trellis.arc[:size][reading]]
    return np.unique(origins * cascade.acceptor.tag_count + labels)


def part_of(acceptor: Acceptor, reached: Longs) -> Automaton:
    """The part of the expanded acceptor that has those steps of `reached_steps`."""
    states, labels = (each.astype(np.int32) for each in np.divmod(reached, acceptor.tag_count))
    costs, arcs = steps(acceptor, states, labels)
    used = np.concatenate(([acceptor.start], states, acceptor.target[arcs]))
    kept, numbers = np.unique(used, return_inverse=True)
    sources, targets = np.split(numbers[1:].astype(np.int32), 2)
    reached_arcs = Arcs(sources, labels + 1, labels + 1, costs, targets)
    return Automaton(int(numbers[0]), acceptor.final_cost[kept], reached_arcs)


def expanded_lattice(composition: Composition, inputs: Ints, outputs: Ints) -> Automaton:
    """A batch of one sentence as a transducer, with the costs of its lattice and every acceptor.

    `inputs` and `outputs` have one of OpenFst's labels for each arc of the lattice.
    """
    trellis, size = composed(composition)
    ending, pairs = trellis.arc[:size] == END, trellis.destination[size - 1]
    source, arc, target = (c[:size] for c in (trellis.origin, trellis.arc, trellis.destination))
    cost, final_cost = trellis.cost[:size].astype(np.float32), np.full(pairs, np.inf, np.float32)
    final_cost[source[ending]] = cost[ending]
    source, arc, cost, target = (column[~ending] for column in (source, arc, cost, target))
    arcs = Arcs(source, inputs[arc], outputs[arc], cost, target)
    return Automaton(0, final_cost, arcs)


def lattice_fst(lattice: Lattices, inputs: Ints) -> Fst:
    """A batch of one sentence as a transducer to tags from `inputs`, one label for each arc."""
    edges = lattice.arc_edges()
    final_cost = np.full(lattice.target.max(initial=0) + 1, np.inf, np.float32)
    final_cost[-1] = 0
    arcs = Arcs(
        lattice.source[edges], inputs, lattice.label + 1, lattice.cost, lattice.target[edges]
    )
    return build_fst(0, final_cost, arcs)


class OpenFstSearch:
    """The shortest paths of `search.py`, by OpenFst's composition with the first acceptor."""

    def __init__(self, first: Acceptor) -> None:
        self._first = Cascade.of_one(first)
        self._whole = None
        if first.state_count * first.tag_count <= WHOLE_EXPANSION_ARCS:
            self._whole = build_fst(first.start, first.final_cost, expanded_arcs(first))

    def find_shortest_paths(self, others: Composition, paths: Paths) -> None:
        """Fill in the sentences that have no path yet. OpenFst settles ties.

        In `others`, an acceptor of no cost stands in for the first.
        """
        import pynini

        lattices = others.lattices
        for sentence in np.flatnonzero(np.isinf(paths.cost)).tolist():
            single = others.sentence(sentence)
            lattice, labels, rules = single.lattices, single.first_labels(), self._whole
            if rules is None:
                reached = reached_steps(self._first, lattice._replace(label=labels))
                rules = build_fst(*part_of(self._first.acceptor, reached))
            numbers = np.arange(1, len(labels) + 1, dtype=np.int32)
            numbered = build_fst(*expanded_lattice(single, numbers, labels + 1))
            best = pynini.shortestpath(pynini.compose(numbered, rules))
            if best.start() == pynini.NO_STATE_ID:
                continue
            arcs, paths.cost[sentence] = _only_path(best)
            first_edge = lattices.first_edge[sentence]
            paths.arc[first_edge + lattice.arc_edges()[arcs]] = (
                lattices.first_arc[first_edge] + arcs
            )


def _only_path(path: Fst) -> tuple[Ints, float]:
    labels, cost, state = [], 0.0, path.start()
    while path.num_arcs(state):
        arc = path.arcs(state).value()
        labels.append(arc.ilabel - 1)
        cost += float(arc.weight)
        state = arc.nextstate
    return np.array(labels, np.int32), cost + float(path.final(state))
