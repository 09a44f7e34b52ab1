"""Number the distinct tokens of a batch. A dict would take longer over it than the search does."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Ints, Longs, offsets_of
from tagchain.fst.compiled.jit import inner_kernel, subroutine

from .checks import check_forms, check_sentences
from .hashing import ABSENT, Key, home_slot, mix

Bytes = NDArray[np.uint8]

_END_BYTE = 0xFF  # never part of UTF-8
_END = bytes([_END_BYTE])
_FIRST_SLOTS = 1 << 18
_FULL = -1
_SEED = Key(hash(__name__) % (1 << 63))  # differs between runs, so no text can aim at one slot


class _Forms(NamedTuple):
    """The tokens met so far, each once."""

    text: Bytes
    first: Longs
    slots: Ints  # open addressing: the number of a form, or ABSENT


def number_tokens(sentences: Sequence[Sequence[str]]) -> tuple[list[str], Ints, Ints]:
    """The distinct tokens in order of appearance, each token's index there, and sentence bounds."""
    check_sentences(sentences)
    bounds = offsets_of(list(map(len, sentences)))
    count = int(bounds[-1])
    distinct, numbers = _numbered(_joined(sentences, count), count)
    check_forms(distinct)
    return distinct, numbers, bounds


def number_spans(
    codes: NDArray[np.uint32], starts: Longs, ends: Longs, absent: str
) -> tuple[list[str], Ints]:
    """The same for slices of a text. `absent` is an ASCII character that no slice holds."""
    joined = np.full((ends - starts).sum() + len(starts), ord(absent), np.uint32)
    _copy_slices(codes, starts, ends, joined)
    data = str(joined.data, "utf-32-le", "surrogatepass").encode("utf-8", "surrogatepass")
    return _numbered(data.translate(bytes.maketrans(absent.encode(), _END)), len(starts))


@inner_kernel
def _copy_slices(
    codes: NDArray[np.uint32], starts: Longs, ends: Longs, joined: NDArray[np.uint32]
) -> None:
    size = 0
    for index in range(len(starts)):
        for position in range(starts[index], ends[index]):
            joined[np.uint64(size)] = codes[np.uint64(position)]
            size += 1
        size += 1


def _numbered(data: bytes, count: int) -> tuple[list[str], Ints]:
    text = np.frombuffer(data, np.uint8)
    numbers, slots, size = np.empty(count, np.int32), min(_FIRST_SLOTS, 4 * count), _FULL
    while size == _FULL:
        forms = _Forms(
            np.empty(len(text), np.uint8),
            np.zeros(slots, np.int64),
            np.full(slots, ABSENT, np.int32),
        )
        size, slots = _number(text, _SEED, forms, numbers), 8 * slots
    spellings = forms.text[:size].tobytes().split(_END)[:-1]
    return [spelling.decode("utf-8", "surrogatepass") for spelling in spellings], numbers


def _joined(sentences: Sequence[Sequence[str]], count: int) -> bytes:
    """Each token in UTF-8, and then the end mark."""
    try:
        text = "\0".join([*map("\0".join, filter(len, sentences)), ""])
    except TypeError:
        check_forms(list(chain.from_iterable(sentences)))
        raise
    data = text.encode("utf-8", "surrogatepass")
    if len(data) - np.count_nonzero(np.frombuffer(data, np.uint8)) == count:
        return data.translate(bytes.maketrans(b"\0", _END))
    tokens = chain.from_iterable(sentences)  # some hold a null themselves
    return b"".join(token.encode("utf-8", "surrogatepass") + _END for token in tokens)


@inner_kernel
def _number(text: Bytes, seed: Key, forms: _Forms, numbers: Ints) -> int:
    """Returns the size of the forms' text, or _FULL."""
    start = size = count = 0
    for token in range(len(numbers)):
        key, end = seed, start
        while text[np.uint64(end)] != _END_BYTE:
            key, end = mix(key, text[np.uint64(end)]), end + 1
        spelling, start = text[start : end + 1], end + 1
        slot = _find(forms, home_slot(forms.slots, key), spelling)
        if forms.slots[slot] == ABSENT:
            if 2 * count > len(forms.slots):
                return _FULL
            forms.slots[slot], forms.first[count], count = count, size, count + 1
            for byte in spelling:
                forms.text[size], size = byte, size + 1
        numbers[token] = forms.slots[slot]
    return size


@subroutine
def _find(forms: _Forms, slot: int, spelling: Bytes) -> int:
    """The slot that has this spelling, or else the free one where it belongs."""
    while forms.slots[slot] != ABSENT:
        # Both texts have an end mark, so no form passes for the start of another.
        known, same = forms.text[forms.first[forms.slots[slot]] :], 0
        while same < len(spelling) and known[same] == spelling[same]:
            same += 1
        if same == len(spelling):
            break
        slot = (slot + 1) % len(forms.slots)
    return slot
