"""A cascade of transducers in flat arrays, and the compiled search that applies it."""

from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Floats, Ints
from tagchain.fst.compiled.jit import inner_kernel, kernel

REJECTED = -1


class Cascade(NamedTuple):
    """Transducers that write one symbol for each that they read, in the tropical semiring.

    They share one numbering of states, and `starts` has the start of each, in order. The arcs
    that read `symbol` in `state` run from `first_arc[state, symbol]` to
    `first_arc[state, symbol + 1]`.
    """

    starts: Ints
    final_cost: Floats
    first_arc: Ints
    output: Ints
    target: Ints
    cost: Floats


class _Paths(NamedTuple):
    """The best partial path to each state at each position, as its last arc and what it extends."""

    arc: Ints
    previous: Ints
    cost: Floats
    latest_in_state: Ints


@kernel
def rewrite(cascade: Cascade, symbols: Ints, offsets: Ints) -> Ints:
    """Pass each sentence through every transducer, keeping the cheapest output of each.

    A sentence that one of them has no path for comes back as REJECTED throughout.
    """
    result = symbols.copy()
    paths = _workspace(1024, len(cascade.final_cost))
    for start in cascade.starts:
        for index in range(len(offsets) - 1):
            sentence = result[offsets[index] : offsets[index + 1]]
            if len(sentence) and sentence[0] != REJECTED:
                while not _apply(cascade, start, sentence, paths):
                    paths = _workspace(4 * len(paths.arc), len(cascade.final_cost))
    return result


@kernel
def _workspace(size: int, states: int) -> _Paths:
    arc, previous = np.empty(size, np.int32), np.empty(size, np.int32)
    return _Paths(arc, previous, np.zeros(size, np.float32), np.zeros(states, np.int32))


@inner_kernel
def _apply(cascade: Cascade, start: int, sentence: Ints, paths: _Paths) -> bool:
    """Rewrite the sentence in place by Viterbi's search. False if `paths` is too small."""
    first, end = 0, 1
    for symbol in sentence:
        size = end
        for path in range(first, end):
            state = cascade.target[paths.arc[path]] if path else start
            for arc in range(
                cascade.first_arc[state, symbol], cascade.first_arc[state, symbol + 1]
            ):
                target, cost = cascade.target[arc], paths.cost[path] + cascade.cost[arc]
                slot = paths.latest_in_state[target]
                if not end <= slot < size or cascade.target[paths.arc[slot]] != target:
                    if size == len(paths.arc):
                        return False
                    slot = paths.latest_in_state[target] = size
                    size += 1
                elif paths.cost[slot] <= cost:
                    continue
                paths.arc[slot], paths.previous[slot], paths.cost[slot] = arc, path, cost
        first, end = end, size
    best, best_cost = 0, np.inf
    for path in range(first, end):
        cost = paths.cost[path] + cascade.final_cost[cascade.target[paths.arc[path]]]
        if cost < best_cost:
            best, best_cost = path, cost
    for position in range(len(sentence) - 1, -1, -1):
        sentence[position] = cascade.output[paths.arc[best]] if best else REJECTED
        best = paths.previous[best] if best else 0
    return True
