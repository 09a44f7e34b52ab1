"""The longest rules on a tagger's winning paths, with words to show them by."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagchain.fst.acceptor import walk
from tagchain.fst.arrays import offsets_of
from tagchain.tagger import Tagger

LISTED = 5


class FiredRule(NamedTuple):
    tags: list[str]  # a mark counts in the length, and is written (begin) or (end)
    times: int
    words: list[str]  # where it first fired


def longest_fired(tagger: Tagger, tagged: Sequence[Sequence[tuple[str, str]]]) -> list[FiredRule]:
    """Longest first, then most often fired."""
    rules, tagset = tagger.model.rules, tagger.model.tagset
    names = [*tagset.names, "(end)", "(begin)"]
    marked = [[*(tagset.numbers[tag] for _, tag in pairs), rules.end_mark] for pairs in tagged]
    bounds = offsets_of(list(map(len, marked)))
    matched = walk(tagger.decoder.acceptor(), np.concatenate(marked, dtype=np.int32), bounds)
    distinct, places, times = np.unique(matched, return_index=True, return_counts=True)
    fired = []
    for at in np.lexsort((-times, -rules.trie.lengths()[distinct]))[:LISTED]:
        tags = [names[label] for label in rules.trie.labels_of(distinct[at])]
        sentence = np.searchsorted(bounds, places[at], side="right") - 1
        end = places[at] - bounds[sentence] + 1
        words = [word for word, _ in tagged[sentence][max(0, end - len(tags)) : end]]
        fired.append(FiredRule(tags, int(times[at]), words))
    return fired
