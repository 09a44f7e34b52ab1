"""Words of silver text that would teach nothing, since their form always has the same tag.

They are half of a text. Taking most of them as given spares the time of scoring them, and the
memory for features that only they have.
"""

import numpy as np

from tagchain.fst.arrays import Ints
from tagchain.fst.rules import GAP

_LEAST_COUNT = 10
_LEAST_SHARE = 0.99
_ONE_LEARNED_IN = 8


def settled_tags(words: Ints, tags: Ints) -> Ints:
    """For each word, the tag that it is given, or GAP if it is learned from.

    `words` are the numbers of their forms, and `tags` has a GAP where a label allows several.
    """
    certain, forms, width = tags != GAP, words.max(initial=0) + 1, tags.max(initial=0) + 1
    keys, counts = np.unique(
        words[certain].astype(np.int64) * width + tags[certain], return_counts=True
    )
    form, tag = np.divmod(keys, width)
    totals = np.bincount(words[certain], minlength=forms)
    settled = (counts >= _LEAST_COUNT) & (counts >= _LEAST_SHARE * totals[form])
    usual = np.full(forms, GAP, np.int32)
    usual[form[settled]] = tag[settled]
    given = usual[words]
    given[::_ONE_LEARNED_IN] = GAP
    return given
