"""Many short slices of a text at once, three times as fast as taking each in turn."""

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Longs
from tagchain.fst.jit import inner_kernel

Codes = NDArray[np.uint32]


def slices_of(codes: Codes, starts: Longs, ends: Longs, absent: str) -> list[str]:
    """The text from each start to its end. `absent` is a character that no slice holds."""
    joined = np.full((ends - starts).sum() + len(starts), ord(absent), np.uint32)
    _copy_slices(codes, starts, ends, joined)
    return str(joined.data, "utf-32-le", "surrogatepass").split(absent)[:-1]


@inner_kernel
def _copy_slices(codes: Codes, starts: Longs, ends: Longs, joined: Codes) -> None:
    size = 0
    for index in range(len(starts)):
        for position in range(starts[index], ends[index]):
            joined[size] = codes[position]
            size += 1
        size += 1
