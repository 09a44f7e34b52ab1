"""Names for the array types that compiled code takes."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Flags = NDArray[np.bool_]


def offsets_of(lengths: object) -> Ints:
    """Where each of the consecutive runs starts, and then where the last one ends."""
    ends = np.asarray(lengths).cumsum(dtype=np.int64)
    if len(ends) and ends[-1] >= 1 << 31:
        raise MemoryError("too many items to index with 32 bits")
    offsets = np.zeros(len(ends) + 1, np.int32)
    offsets[1:] = ends
    return offsets


def ranges_of(offsets: Ints, runs: Ints | Longs) -> tuple[Longs, Longs]:
    """For each item of the chosen runs in turn: its place among `runs`, and its own index."""
    sizes = offsets[runs + 1] - offsets[runs]
    owners = np.repeat(np.arange(len(runs)), sizes)
    return owners, np.arange(len(owners)) + (offsets[runs] - offsets_of(sizes)[:-1])[owners]
