"""The tags that a lexicon may give each edge of a word graph."""

# Kernel source: compiled code reads what is defined here.

from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Ints

from ..segmentation.words.word_graph import WordGraph

ANY_TAG = 0


class Restriction(NamedTuple):
    """The tags that each edge may take: `allowed[of_edge[edge]]`.

    No row is empty, and the row ANY_TAG allows every tag.
    """

    of_edge: Ints
    allowed: Flags

    @classmethod
    def none(cls, graph: WordGraph, tag_count: int) -> "Restriction":
        return cls(np.zeros(len(graph.edges.source), np.int32), np.ones((1, tag_count), np.bool_))
