"""Uniform samples of the successions that chained rules simulate and the corpus does not attest.

A sample is drawn as a rank, then spelt out from the path counts. Drawing paths and rejecting the
attested ones would hardly ever end for long rules, nearly all of whose chains are attested.
"""

from itertools import islice
from random import Random

import numpy as np
from numpy.typing import NDArray

from .arrays import Longs
from .path_counts import PathCounts, paths_from_states
from .rules import RuleTrie


def sample_unattested(trie: RuleTrie, p: int, q: int, size: int, seed: int) -> list[list[int]]:
    """Up to `size` distinct successions of q labels. The trie must be counted to length q."""
    paths = list(islice(paths_from_states(trie, p), q - p + 2))
    states = trie.of_length(p - 1)
    attested = np.diff(_descend(trie, np.arange(states.start, states.stop + 1), q - p + 1))
    ends = np.cumsum(paths[-1].of(slice(None)) - attested)
    total = ends[-1] if len(ends) else 0

    random = Random(seed)
    ranks: dict[int, None] = {}  # a set that keeps its order; `sample` stops at 63 bits
    while len(ranks) < min(size, total):
        ranks[random.randrange(total)] = None
    starts = [_locate(ends, rank) for rank in ranks]
    return [_spell(trie, p, paths[:-1], states.start + state, rank) for state, rank in starts]


def _spell(trie: RuleTrie, p: int, paths: list[PathCounts], state: int, rank: int) -> list[int]:
    """The unattested path of that rank among those that leave `state`."""
    labels = trie.labels_of(state)
    first_state = np.int32(trie.of_length(p - 1).start)
    spelt = np.array([state, state + 1])  # the rule spelt so far, as a range: empty once unattested
    for arcs_left in reversed(range(len(paths))):
        arcs = slice(*_descend(trie, np.array([state, state + 1]), 1))
        weights = paths[arcs_left].of(trie.suffix[arcs] - first_state)
        first, end = _descend(trie, spelt, 1)
        attested_arcs = np.searchsorted(trie.label[arcs], trie.label[first:end])
        weights[attested_arcs] -= np.diff(_descend(trie, np.arange(first, end + 1), arcs_left))

        arc, rank = _locate(np.cumsum(weights), rank)
        labels.append(int(trie.label[arcs][arc]))
        state = int(trie.suffix[arcs][arc])
        spelt = first + np.searchsorted(attested_arcs, [arc, arc + 1])
    return labels


def _descend(trie: RuleTrie, bounds: Longs, levels: int) -> Longs:
    """From the bounds of ranges of rules to the bounds of their descendants."""
    for _ in range(levels):
        bounds = 1 + np.searchsorted(trie.parent[1:], bounds.astype(np.int32))
    return bounds


def _locate(ends: NDArray[np.object_], rank: int) -> tuple[int, int]:
    """Which of the consecutive runs holds `rank`, and its rank within that run."""
    run = int(np.searchsorted(ends, rank, side="right"))
    return run, rank - (ends[run - 1] if run else 0)
