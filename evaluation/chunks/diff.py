"""What two long sequences have in common, in close to linear time."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

_LARGEST_EXACT_SEARCH = 250_000
_DEEPEST = 8

Pair = tuple[int, int]


def common_items(left: Sequence[str], right: Sequence[str], context: int = 1) -> list[Pair]:
    """The positions of equal items, rising on both sides.

    This is a patience diff: runs of `context` items that occur equally often on both sides fix
    the alignment, and the stretches between them are treated in the same way.
    """
    return list(_pairs(left, right, range(len(left)), range(len(right)), context, _DEEPEST))


def gaps(pairs: Sequence[Pair], lefts: range, rights: range) -> Iterator[tuple[range, range]]:
    """The stretches, perhaps empty, before each pair and after the last."""
    left, right = lefts.start, rights.start
    for next_left, next_right in (*pairs, (lefts.stop, rights.stop)):
        yield range(left, next_left), range(right, next_right)
        left, right = next_left + 1, next_right + 1


def _pairs(
    left: Sequence[str], right: Sequence[str], lefts: range, rights: range, context: int, depth: int
) -> Iterator[Pair]:
    if not lefts or not rights:
        return
    ours, theirs = left[lefts.start : lefts.stop], right[rights.start : rights.stop]
    if ours == theirs:
        yield from zip(lefts, rights, strict=True)
    elif len(ours) * len(theirs) <= _LARGEST_EXACT_SEARCH:
        for at, other, size in SequenceMatcher(None, ours, theirs, False).get_matching_blocks():
            yield from zip(lefts[at : at + size], rights[other : other + size], strict=True)
    elif depth:
        anchors = [(lefts[at], rights[other]) for at, other in _anchors(ours, theirs, context)]
        for stretch, anchor in zip(gaps(anchors, lefts, rights), [*anchors, None], strict=True):
            yield from _pairs(left, right, *stretch, context, depth - 1 if anchors else 0)
            if anchor:
                yield anchor


def _anchors(left: Sequence[str], right: Sequence[str], context: int) -> list[Pair]:
    ours, theirs = _places(left, context), _places(right, context)
    shared = [(places, theirs[run]) for run, places in ours.items() if run in theirs]
    balanced = [both for both in shared if len(both[0]) == len(both[1])]
    pairs = (pair for both in balanced or shared for pair in zip(*both, strict=False))
    return _longest_rising(sorted(pairs))


def _places(items: Sequence[str], context: int) -> dict[tuple[str, ...], list[int]]:
    """Where the middle of each run of `context` items stands."""
    places = defaultdict(list)
    runs = zip(*(items[shift:] for shift in range(context)), strict=False)
    for at, run in enumerate(runs, context // 2):
        places[run].append(at)
    return places


def _longest_rising(pairs: list[Pair]) -> list[Pair]:
    ends: list[int] = []
    lengths = []
    for _, right in pairs:
        lengths.append(length := bisect_left(ends, right))
        ends[length : length + 1] = [right]
    chosen: list[Pair] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(chosen) - 1:
            chosen.append(pair)
    return chosen[::-1]
