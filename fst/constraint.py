"""A lattice composed with any acceptor over its labels, as a lattice again. Tropical."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, offsets_of
from .lattice import Lattices, Pruning
from .openfst import Arcs, Fst, lattice_fst

MOST_WIDENED_ARCS = 20_000_000
_SPARE_STATES = 10_000


class Product(NamedTuple):
    """Lattices whose nodes also hold a constraint's state, so a word may have several edges."""

    lattices: Lattices
    origin: Ints  # for each edge, the edge of the first lattices that it copies

    @classmethod
    def joined(cls, products: Sequence["Product"], first_origin: Ints) -> "Product":
        """One batch, from single sentences that were cut from another at `first_origin`."""
        singles = [product.lattices for product in products]
        _, source, target, _, label, cost = map(np.concatenate, zip(*singles, strict=True))
        sizes = [len(single.source) for single in singles]
        first_arc = offsets_of(np.concatenate([np.diff(single.first_arc) for single in singles]))
        origin = np.concatenate([product.origin for product in products])
        lattices = Lattices(offsets_of(sizes), source, target, first_arc, label, cost)
        return cls(lattices, origin + np.repeat(first_origin[:-1], sizes))


class Constraint:
    """A sequence of labels costs what its cheapest path through the acceptor does."""

    def __init__(self, acceptor: Fst, label_count: int) -> None:
        """The acceptor has no epsilons, and reads label i as i + 1."""
        self._acceptor = acceptor.arcsort("ilabel")
        arcs = arcs_of(acceptor)[1]
        self._deterministic = not ((np.diff(arcs.source) == 0) & (np.diff(arcs.input) == 0)).any()
        self._arcs_reading = np.bincount(arcs.input - 1, minlength=label_count)
        # Labels are of one kind if they lead from the same states to the same, at the same costs.
        moves = np.column_stack((arcs.source, arcs.target, arcs.cost.view(np.int32)))
        moves = moves[np.lexsort((*moves.T, arcs.input))]
        kinds: dict[bytes, int] = {}
        by_label = np.split(moves, offsets_of(self._arcs_reading)[1:-1])
        self._kind = np.array([kinds.setdefault(m.tobytes(), len(kinds)) for m in by_label])

    def product(self, lattice: Lattices, margin: float | None = None) -> Product | None:
        """Of a batch of one sentence, with one path for each that the acceptor takes, if any.

        With a `margin`, an arc stays only if it is on a path that near to the best.
        """
        import pynini

        numbered = lattice_fst(lattice, np.arange(1, len(lattice.label) + 1, dtype=np.int32))
        paths = pynini.compose(numbered, self._acceptor).project("input")
        if not paths.num_states():
            return None
        if margin is not None:
            paths = pynini.prune(paths, weight=margin).connect()
        if not self._deterministic:
            # Where subsets multiply past reason, OpenFst keeps those of the best paths.
            states = 8 * paths.num_states() + _SPARE_STATES
            single = pynini.determinize(paths, delta=1e-5, nstate=states).connect()
            paths = single if single.num_states() else pynini.shortestpath(paths)
        return _as_product(*arcs_of(paths.topsort()), lattice)

    def widened_product(self, wide: Lattices, pruning: Pruning) -> Product | None:
        """The product of an unpruned lattice, pruned by what the acceptor leaves of it.

        Of each kind of label, an edge needs only the best. Where the product could still pass
        MOST_WIDENED_ARCS, every edge gives up its dearest labels.
        """
        edges = wide.arc_edges()
        groups = edges.astype(np.int64) * len(self._kind) + self._kind[wide.label]
        order = np.argsort(groups, kind="stable")
        useful = _ranks(groups[order]) < pruning.width
        kept = np.sort(order[useful & (self._arcs_reading[wide.label[order]] > 0)])
        ranks = _ranks(edges[kept])
        sizes = np.cumsum(np.bincount(ranks, self._arcs_reading[wide.label[kept]]))
        kept = kept[ranks < max(1, int(np.searchsorted(sizes, MOST_WIDENED_ARCS)))]
        first_arc = offsets_of(np.bincount(edges[kept], minlength=len(wide.source)))
        narrow = wide._replace(first_arc=first_arc, label=wide.label[kept], cost=wide.cost[kept])
        return self.product(narrow, pruning.margin)


def arcs_of(fst: Fst) -> tuple[Floats, Arcs]:
    """The final costs and the arcs of a tropical FST: the reverse of `build_fst`."""
    states = range(fst.num_states())
    final_cost = np.array([float(fst.final(state)) for state in states], np.float32)
    rows = [
        (state, arc.ilabel, arc.olabel, float(arc.weight), arc.nextstate)
        for state in states
        for arc in fst.arcs(state)
    ]
    source, read, written, cost, target = np.array(rows).reshape(-1, len(Arcs._fields)).T
    source, read, written, target = np.array((source, read, written, target), np.int32)
    return final_cost, Arcs(source, read, written, cost.astype(np.float32), target)


def _ranks(groups: np.ndarray) -> np.ndarray:
    """The place of each item among its equals, in a sorted array."""
    places = np.arange(len(groups))
    return places - np.maximum.accumulate(places * (np.diff(groups, prepend=-1) != 0))


def _as_product(final_cost: Floats, paths: Arcs, lattice: Lattices) -> Product:
    """From a trim, sorted acceptor of the lattice's arc numbers. Its final states become one."""
    inner = np.isinf(final_cost)
    nodes = np.where(inner, np.cumsum(inner) - 1, inner.sum()).astype(np.int32)
    cost = paths.cost + np.where(inner, np.float32(0), final_cost)[paths.target]
    arcs = paths.input - 1
    edges = np.array((lattice.arc_edges()[arcs], nodes[paths.source], nodes[paths.target]))
    order = np.lexsort((cost, *edges))
    firsts = np.flatnonzero(np.diff(edges[:, order], prepend=-1).any(axis=0))
    origin, source, target = np.ascontiguousarray(edges[:, order[firsts]])
    first_edge, first_arc = offsets_of([len(firsts)]), np.append(firsts, len(arcs)).astype(np.int32)
    labels = lattice.label[arcs[order]]
    return Product(Lattices(first_edge, source, target, first_arc, labels, cost[order]), origin)
