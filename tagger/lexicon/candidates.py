"""The candidates of a form: the few tags that its neighbours choose among.

Training lists those of the commonest forms. Any other form's are the tags that its own features
put near the best, with the others in their runs of lanes, which cost nothing more to weigh.
"""

from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints, offsets_of
from tagchain.fst.compiled.jit import subroutine
from tagchain.fst.compiled.lanes import LANES, at_least, load, repeated, trailing_zeros
from tagchain.fst.lattice import Pruning

from ..core.hashing import ABSENT, Key, Keys, Strings, key_table, look_up
from ..core.tagset import Tagset
from ..storage.section import Fields, Section
from .attributes import NAMES
from .dictionary import COMMON, usual_keys
from .weight_table import LOWEST, Scores, WeightTable

_MARGIN, _COMMON_FORM_MARGIN = 5.5, 3.5
"""A candidate is within the first margin of the best tag. If training met the form often, a tag
that it did not have there must be within the second."""
USUAL_TAGS, _RARE_TAG_MARGIN = 64, 2.0
"""Where a model has an order, the tags after so many have this margin."""
_FORM, _USUAL = NAMES.index("form"), NAMES.index("seen.usual")
_ATTESTED = tuple(
    NAMES.index(f"{source}.{trait}")
    for source in ("seen", "folded")
    for trait in ("first", "fine#2", "fine#3", "fine#4")
)
_EXCLUDED = LOWEST // 2
"""The score of a tag that a form's list lacks. Its neighbours' scores cannot make it overflow."""


class CandidateTable(NamedTuple):
    """What compiled code needs to choose candidates."""

    list_of_form: Keys  # a table from keys to numbers
    first: Ints
    tag: Ints
    tag_of_name: Keys  # a table from keys to tags
    common: Keys  # a table of the values of _USUAL that mark a form which training met often
    is_ordered: bool


class Candidates(NamedTuple):
    """The lists that training has made."""

    keys: Keys  # of the normalised forms
    first: Ints  # for each form
    tag: Ints  # sorted within a list
    order: Ints  # every tag, from the one that is most often among several candidates; or none

    @classmethod
    def none(cls) -> "Candidates":
        return cls(np.empty(0, Key), offsets_of([]), *np.empty((2, 0), np.int32))

    def table(self, tagset: Tagset) -> CandidateTable:
        names = Strings.of(tagset.names).keys()
        common = usual_keys({tag.coarse for tag in tagset.tags}, COMMON)
        of_form, of_name, of_usual = (
            key_table(keys, np.arange(len(keys), dtype=np.int32))
            for keys in (self.keys, names, common)
        )
        return CandidateTable(of_form, self.first, self.tag, of_name, of_usual, len(self.order) > 0)

    def to_fields(self) -> Fields:
        keys, first, tag, order = self
        return {"keys": keys, "counts": np.diff(first), "tag": tag, "order": order}

    @classmethod
    def from_section(cls, section: Section, tag_count: int) -> "Candidates":
        """Raises ModelError for fields that `to_fields` cannot have given."""
        keys, tag = section.array("keys", np.uint64), section.indices("tag", np.int32, tag_count)
        first = section.offsets("counts", len(tag), len(keys))
        section.require(np.diff(first).all(), "counts")
        order = section.array("order", np.int32)
        section.require(sorted(order.tolist()) in ([], list(range(tag_count))), "order")
        return cls(keys, first, tag, order)


@subroutine
def has_candidates(pruning: Pruning) -> bool:
    """Whether only candidates are weighed. A wider pruning than the usual asks for every tag."""
    return pruning.margin < _MARGIN and pruning.sure_margin <= _COMMON_FORM_MARGIN


@subroutine
def choose_candidates(
    table: CandidateTable,
    weights: WeightTable,
    attributes: Keys,
    scores: Scores,
    best: int,
    runs: Scores,
) -> int:
    """Return a form's only candidate, or ABSENT if it has several.

    `scores` are those of its own features, by lane, and `best` is the highest. `runs` gets the
    number of the runs that have a candidate, and their first lanes.
    """
    least = least_attested = best - int(_MARGIN / weights.unit)
    listed = look_up(table.list_of_form, attributes[_FORM])
    is_common = (listed == ABSENT) & (look_up(table.common, attributes[_USUAL]) != ABSENT)
    if listed != ABSENT:
        least = _EXCLUDED + 1
        for lane in range(weights.tag_count):
            is_kept = False
            for place in range(table.first[listed], table.first[listed + 1]):
                is_kept |= table.tag[place] == weights.tag_of_lane[lane]
            scores[lane] = max(scores[lane], least) if is_kept else _EXCLUDED
    elif is_common:
        least = best - int(_COMMON_FORM_MARGIN / weights.unit)
    runs[0] = count = lane = 0
    for first in range(0, len(weights.padding), LANES):
        near = at_least(load(scores, first), repeated(max(LOWEST + 1, least)))
        for attribute in range(len(_ATTESTED) if is_common else 0):
            tag = look_up(table.tag_of_name, attributes[_ATTESTED[attribute]])
            own = weights.lane_of_tag[tag]
            if tag != ABSENT and own // LANES == first // LANES and scores[own] >= least_attested:
                near |= 1 << own - first
        if table.is_ordered and listed == ABSENT and first + LANES >= USUAL_TAGS:
            least = best - int(_RARE_TAG_MARGIN / weights.unit)
        if near:
            runs[0] += 1
            runs[runs[0]], lane = first, first + trailing_zeros(near)
            count += 1 + (near & (near - 1) != 0)
    return weights.tag_of_lane[lane] if count == 1 else ABSENT
