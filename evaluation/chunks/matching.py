"""When a system's chunk counts as right: the strict criterion, and two relaxed ones."""

from collections.abc import Callable, Sequence

from tagchain.core.chunks import Chunk

Order = Callable[[Chunk, Chunk], int]
"""0 if a system chunk matches a reference chunk; -1 if it is too early, and 1 if too late."""


def _ends_within(slack: int) -> Order:
    def order(system: Chunk, reference: Chunk) -> int:
        shifts = system.first - reference.first, system.end - reference.end
        return -1 if min(shifts) < -slack else int(max(shifts) > slack)

    return order


def _overlap(system: Chunk, reference: Chunk) -> int:
    return -1 if system.end <= reference.first else int(system.first >= reference.end)


CRITERIA: dict[str, Order] = {
    "strict": _ends_within(0),
    "within_one": _ends_within(1),
    "overlap": _overlap,
}


def count_matches(reference: Sequence[Chunk], system: Sequence[Chunk], order: Order) -> int:
    """The size of the largest one-to-one matching between chunks of one label, in text order.

    Chunks on one side never overlap, so pairing the earliest two that match loses nothing.
    """
    ours = theirs = matches = 0
    while ours < len(reference) and theirs < len(system):
        position = order(system[theirs], reference[ours])
        matches += position == 0
        ours += position >= 0
        theirs += position <= 0
    return matches
