"""The parts through which tags share weights: a tag's score is the sum of its parts' scores."""

# Kernel source: compiled code reads what is defined here.

from collections import Counter
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints, offsets_of

from ..core.sentence import EMPTY
from ..core.tagset import Tag, Tagset

MAX_SHARED_PARTS = 1000


class Parts(NamedTuple):
    first: Ints  # for each tag
    part: Ints

    @property
    def total(self) -> int:
        return int(self.part.max()) + 1


def parts_of(tagset: Tagset) -> Parts:
    """Each tag has a part of its own, numbered as the tag is, and those it shares with others."""
    shared = [_shareable(tag) for tag in tagset.tags]
    uses = Counter(part for parts in shared for part in parts)
    common = [part for part, count in uses.most_common(MAX_SHARED_PARTS) if count > 1]
    numbers = {part: number for number, part in enumerate(common, len(tagset))}
    rows = [
        [own, *(numbers[part] for part in parts if part in numbers)]
        for own, parts in enumerate(shared)
    ]
    return Parts(offsets_of(list(map(len, rows))), np.concatenate(rows, dtype=np.int32))


def _shareable(tag: Tag) -> list[str]:
    atoms = tag.atoms()
    if len(atoms) > 1 or tag.xpos == EMPTY:
        return atoms
    # Most tagsets spell the category first, and its refinements after it.
    first, *rest = tag.xpos.split("|")
    return list(dict.fromkeys([f"start {first[:2]}", f"first {first.split('-')[0]}", *rest]))
