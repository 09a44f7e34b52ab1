"""The paths of a trellis in order of cost, and the best path through each arc. Tropical."""

from collections import deque
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np

from .arrays import Doubles, Ints, Longs, offsets_of
from .compiled.jit import kernel
from .trellis import END, Trellis
from .weighted_rules import FORBIDDEN_COST

_NONE = -1


class _Ways(NamedTuple):
    """A trellis seen from its end."""

    first_exit: Ints  # for each pair
    exit: Ints  # the transitions, by origin
    destination: Ints
    best_exit: Ints  # for each pair
    loss: Doubles  # for each transition: what taking it costs over taking the best exit


class _Found(NamedTuple):
    transitions: Longs
    cost: float
    detours: Longs  # the ways off this path after its own last detour, the cheapest first
    places: Longs  # how many transitions come before each detour


def ranked_paths(trellis: Trellis, size: int) -> Iterator[tuple[Ints, float]]:
    """The lattice arcs and the cost of every path, the cheapest first. There must be a path.

    Each path is an earlier one up to a detour, and then the best way on; so each takes time in
    proportion to its length. Of equal paths, the first found comes first. None crosses more
    forbidden pairs than the best.
    """
    ways, cost = _ways(trellis, size)
    waiting: list[tuple[float, int, _Found, int]] = []
    serial, forbidden = count(), cost + FORBIDDEN_COST / 2
    start, pair = np.empty(0, np.int64), 0
    while True:
        rest, detours, places = _best_way_on(ways, pair)
        order = np.argsort(ways.loss[detours], kind="stable")
        path = _Found(np.append(start, rest), cost, detours[order], places[order] + len(start))
        yield trellis.arc[path.transitions[:-1]], cost
        if len(detours):
            heappush(waiting, (cost + ways.loss[path.detours[0]], next(serial), path, 0))
        if not waiting:
            return
        cost, _, path, rank = heappop(waiting)
        if cost > forbidden:
            return
        if rank + 1 < len(path.detours):
            following = path.cost + ways.loss[path.detours[rank + 1]]
            heappush(waiting, (following, next(serial), path, rank + 1))
        start = np.append(path.transitions[: path.places[rank]], path.detours[rank])
        pair = int(ways.destination[start[-1]])


def arc_margins(trellis: Trellis, size: int, arc_count: int) -> Doubles:
    """For each lattice arc, what the best path through it costs over the best of all."""
    through = _losses_through(trellis.origin[:size], _ways(trellis, size)[0])
    reading = trellis.arc[:size] != END
    margins = np.full(arc_count, np.inf)
    np.minimum.at(margins, trellis.arc[:size][reading], through[reading])
    return margins


def best_transitions(trellis: Trellis, size: int) -> Longs:
    """The transitions of the best path, that of the end mark included."""
    return _best_way_on(_ways(trellis, size)[0], 0)[0]


def rival_stretches(trellis: Trellis, size: int, arcs: Longs) -> Iterator[tuple[slice, Longs]]:
    """Where the best path through each of these arcs differs from the best of all.

    Yields that stretch of `best_transitions`, and the transitions that the rival takes instead.
    """
    ways = _ways(trellis, size)[0]
    through, best = _losses_through(trellis.origin[:size], ways), _best_way_on(ways, 0)[0]
    place_of = {0: 0} | {pair: at for at, pair in enumerate(ways.destination[best].tolist(), 1)}
    order = np.argsort(-through, kind="stable").tolist()
    entry = dict(zip(ways.destination[order].tolist(), order, strict=True))
    of_arc = dict(zip(trellis.arc[order].tolist(), order, strict=True))
    for arc in arcs.tolist():
        rival = deque([of_arc[arc]])
        while (start := int(trellis.origin[rival[0]])) not in place_of:
            rival.appendleft(entry[start])
        while (end := int(ways.destination[rival[-1]])) not in place_of:
            rival.append(ways.best_exit[end])
        yield slice(place_of[start], place_of[end]), np.array(rival, np.int64)


def _ways(trellis: Trellis, size: int) -> tuple[_Ways, float]:
    origin, destination = trellis.origin[:size], trellis.destination[:size]
    best_exit, loss, best_cost = _look_back(origin, destination, trellis.cost[:size])
    first_exit = offsets_of(np.bincount(origin, minlength=len(best_exit)))
    exits = np.argsort(origin, kind="stable").astype(np.int32)
    return _Ways(first_exit, exits, destination, best_exit, loss), best_cost


@kernel
def _look_back(origin: Ints, destination: Ints, cost: Doubles) -> tuple[Ints, Doubles, float]:
    to_go = np.full(destination[-1] + 1, np.inf)
    best_exit, loss = np.full(len(to_go), _NONE, np.int32), np.full(len(cost), np.inf)
    to_go[-1] = 0.0
    for transition in range(len(cost) - 1, -1, -1):
        onward = cost[transition] + to_go[destination[transition]]
        if onward <= to_go[origin[transition]]:
            to_go[origin[transition]], best_exit[origin[transition]] = onward, transition
    for transition in range(len(cost)):
        onward = cost[transition] + to_go[destination[transition]]
        if onward < np.inf:
            loss[transition] = onward - to_go[origin[transition]]
    return best_exit, loss, to_go[0]


@kernel
def _best_way_on(ways: _Ways, start: int) -> tuple[Longs, Longs, Longs]:
    """The best transitions from a pair to the end; those that leave them; and where they do."""
    length, exits, pair = 0, 0, start
    while ways.best_exit[pair] != _NONE:
        length, exits = length + 1, exits + ways.first_exit[pair + 1] - ways.first_exit[pair]
        pair = ways.destination[ways.best_exit[pair]]
    path = np.empty(length, np.int64)
    detours, places = np.empty(exits, np.int64), np.empty(exits, np.int64)
    found, pair = 0, start
    for place in range(length):
        path[place] = ways.best_exit[pair]
        for transition in ways.exit[ways.first_exit[pair] : ways.first_exit[pair + 1]]:
            if transition != path[place] and ways.loss[transition] < np.inf:
                detours[found], places[found] = transition, place
                found += 1
        pair = ways.destination[path[place]]
    return path, detours[:found], places[:found]


@kernel
def _losses_through(origin: Ints, ways: _Ways) -> Doubles:
    to_pair, through = np.full(len(ways.best_exit), np.inf), np.empty(len(origin))
    to_pair[0] = 0.0
    for transition in range(len(origin)):
        pair = ways.destination[transition]
        through[transition] = to_pair[origin[transition]] + ways.loss[transition]
        to_pair[pair] = min(to_pair[pair], through[transition])
    return through
