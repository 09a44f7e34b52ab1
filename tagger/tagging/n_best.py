"""The cheapest distinct tag sequences of each sentence."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Ints
from tagchain.fst.composer import Composer
from tagchain.fst.ranking import ranked_paths
from tagchain.fst.search import Paths

from ..core.sentence import Sentence
from .confidence import composers
from .decoder import Decoder, Decoding

_PATHS_PER_SEQUENCE = 50
"""Rival readings may spell the same tags. The search gives up after this many repeats of each."""


class Ranked(NamedTuple):
    tagged: list[tuple[str, str]]
    cost: float


def ranked_decodings(
    decoder: Decoder, decoding: Decoding, n: int, exact: bool
) -> Iterator[tuple[Decoding, Flags]]:
    """For each rank, the batch's paths, and which sentences have one. Others repeat theirs."""
    by_length = composers(decoder, decoding, exact)
    lengths = enumerate(decoding.chained_length.tolist())
    lists = [_distinct_paths(by_length[length], sentence, n) for sentence, length in lengths]
    sizes, edge_of_arc = np.array(list(map(len, lists))), decoding.lattices.arc_edges()
    for rank in range(sizes.max()):
        chosen, costs = zip(*(found[min(rank, len(found) - 1)] for found in lists), strict=True)
        paths, arcs = Paths.none_yet(decoding.lattices), np.concatenate(chosen)
        paths.arc[edge_of_arc[arcs]], paths.cost[:] = arcs, costs
        yield decoding._replace(paths=paths), sizes > rank


def ranked_copy(sentence: Sentence, rank: int, cost: float) -> Sentence:
    """A copy to be tagged with the path of that rank. Only the first keeps the markup."""
    copy = replace(
        sentence,
        columns={name: list(values) for name, values in sentence.columns.items()},
        values=sentence.values | {"rank": str(rank), "cost": f"{cost:z.3f}"},
        range_fields=dict(sentence.range_fields),
    )
    if rank > 1:
        copy.markup, copy.document, copy.starts_document = [], "", False
        if sentence.comments:
            comments = (c for c in sentence.comments if not c.startswith(("# newdoc", "# newpar")))
            copy.comments = [f"{c}-{rank}" if c.startswith("# sent_id") else c for c in comments]
    return copy


def _distinct_paths(composer: Composer, sentence: int, n: int) -> list[tuple[Ints, float]]:
    found: dict[bytes, tuple[Ints, float]] = {}
    for arcs, cost in islice(ranked_paths(*composer.trellis(sentence)), n * _PATHS_PER_SEQUENCE):
        found.setdefault(composer.lattices.label[arcs].tobytes(), (arcs, cost))
        if len(found) == n:
            break
    return list(found.values())
