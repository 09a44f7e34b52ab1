"""The cheapest distinct tag sequences of each sentence."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Ints
from tagchain.fst.composer import Composer
from tagchain.fst.ranking import ranked_paths
from tagchain.fst.search import Paths

from ..errors import InputError
from .confidence import composers
from .decoder import Decoder, Decoding

_PATHS_PER_SEQUENCE = 50
"""Rival readings may spell the same tags. The search gives up after this many repeats of each."""
MAX_RANKED_WORDS = 2_000_000
"""The most words in all the paths of one sentence, which are held at once."""


class Ranked(NamedTuple):
    tagged: list[tuple[str, str]]
    cost: float


def ranked_decodings(
    decoder: Decoder, decoding: Decoding, n: int, exact: bool
) -> Iterator[tuple[Decoding, Flags]]:
    """For each rank, the batch's paths, and which sentences have one. Others repeat theirs."""
    longest = int(np.diff(decoding.path_bounds(decoding.path_edges())).max(initial=0))
    if n * longest > MAX_RANKED_WORDS:
        raise InputError(
            f"{n:,} paths of a sentence of {longest:,} words pass the limit of "
            f"{MAX_RANKED_WORDS:,} words; ask for at most {MAX_RANKED_WORDS // longest:,}, "
            "or split the sentence"
        )
    by_length, labels = composers(decoder, decoding, exact), decoding.lattices.label
    lengths = enumerate(decoding.chained_length.tolist())
    lists = [_distinct_paths(by_length[length], labels, at, n) for at, length in lengths]
    sizes, edge_of_arc = np.array(list(map(len, lists))), decoding.lattices.arc_edges()
    for rank in range(sizes.max()):
        chosen, costs = zip(*(found[min(rank, len(found) - 1)] for found in lists), strict=True)
        paths, arcs = Paths.none_yet(decoding.lattices), np.concatenate(chosen)
        paths.arc[edge_of_arc[arcs]], paths.cost[:] = arcs, costs
        yield decoding._replace(paths=paths), sizes > rank


def _distinct_paths(
    composer: Composer, labels: Ints, sentence: int, n: int
) -> list[tuple[Ints, float]]:
    found: dict[bytes, tuple[Ints, float]] = {}
    for arcs, cost in islice(ranked_paths(*composer.trellis(sentence)), n * _PATHS_PER_SEQUENCE):
        found.setdefault(labels[arcs].tobytes(), (arcs, cost))
        if len(found) == n:
            break
    return list(found.values())
