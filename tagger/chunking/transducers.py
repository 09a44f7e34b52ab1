"""Transducers that write one symbol for each that they read, applied by the search of `fst`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.acceptor import Acceptor, walk
from tagchain.fst.arrays import Floats, Ints, offsets_of, ranges_of
from tagchain.fst.cascade import Cascade, Composition
from tagchain.fst.lattice import Lattices
from tagchain.fst.search import Paths, find_shortest_paths

REJECTED = -1


class Transducer(NamedTuple):
    """A state's first arc for a symbol, its second and so on each have a label of their own.

    Over those labels it is a deterministic acceptor, and a sentence is a lattice of them.
    """

    first_label: Ints  # for each symbol
    table: NDArray[Any]  # of STEP, for each state and label
    final_cost: Floats
    start: int
    target: Ints  # for each arc
    output: Ints


def rewrite(cascade: Sequence[Transducer], symbols: Ints, offsets: Ints) -> Ints:
    """Pass each sentence through every transducer, keeping the cheapest output of each.

    If one of them has no path for some sentences, their symbols come back as REJECTED.
    """
    lengths = np.diff(offsets)
    nodes = np.arange(len(symbols), dtype=np.int32) - np.repeat(offsets[:-1], lengths)
    for first_label, table, final_cost, start, target, output in cascade:
        first_arc = offsets_of(np.diff(first_label)[symbols])
        labels = ranges_of(first_label, symbols)[1].astype(np.int32)
        costs = np.zeros(len(labels), np.float32)
        lattices = Lattices(offsets, nodes, nodes + np.int32(1), first_arc, labels, costs)
        acceptor = Acceptor.of_table(int(start), table, target, final_cost)
        paths = Paths.none_yet(lattices)
        find_shortest_paths(Composition.of(lattices, Cascade.of_one(acceptor)), np.inf, paths)
        if (rejected := np.repeat(paths.cost == np.inf, lengths)).any():
            return np.where(rejected, REJECTED, symbols)
        symbols = output[walk(acceptor, labels[paths.arc], offsets)]
    return symbols
