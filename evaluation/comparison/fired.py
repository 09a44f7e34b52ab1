"""The rules on a tagger's winning paths: how many of each kind fire, and the longest of them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Longs
from tagchain.model.rule_book import BEGIN_MARK, END_MARK
from tagchain.tagging.decoder import Decoder, Decoding
from tagchain.tagging.rule_use import matches_in

LISTED = 5
_MARKS = {BEGIN_MARK: "(begin)", END_MARK: "(end)"}

RuleCounts = Counter[tuple[str, int]]
"""By projection and length."""


class FiredRule(NamedTuple):
    tags: list[str]  # a mark counts in the length, and is written (begin) or (end)
    times: int
    words: list[str]  # where it first fired; if it may skip words, all that it could reach
    projection: str


class Fired(NamedTuple):
    weighted: RuleCounts
    used: RuleCounts
    longest: list[FiredRule]  # the longest first, then the most often fired


def rules_fired(
    decoder: Decoder, sentences: Sequence[list[str]], decodings: Sequence[Decoding]
) -> Fired:
    """Count a model's rules, and those that match the paths which it chose for the sentences."""
    names, book, tags = decoder.model.tagset.names, decoder.rule_book, []
    for decoding in decodings:
        edges = decoding.path_edges()
        paths = np.split(decoding.path_labels(edges), decoding.path_bounds(edges)[1:-1])
        tags += [[names[label] for label in path.tolist()] for path in paths]
    matches, bounds = matches_in(decoder, tags, sentences)

    def counted(rules: Longs) -> RuleCounts:
        rules = rules[book.length[rules] > 0]
        kinds = np.column_stack((book.projection[rules], book.length[rules]))
        _, firsts, counts = np.unique(kinds, axis=0, return_index=True, return_counts=True)
        keys = ((book[rule].projection, int(book.length[rule])) for rule in rules[firsts])
        return Counter(dict(zip(keys, counts.tolist(), strict=True)))

    longest = book.longest(matches, bounds[-1])
    distinct, places, times = np.unique(longest, return_index=True, return_counts=True)
    order = np.flatnonzero(distinct >= 0)
    fired = []
    for at in order[np.lexsort((-times[order], -book.length[distinct[order]]))][:LISTED]:
        rule = book[distinct[at]]
        sentence = np.searchsorted(bounds, places[at], side="right") - 1
        end = places[at] - bounds[sentence] + 1
        reach = len(rule.tags) if rule.projection == "tags" else decoder.model.settings.n
        written = [_MARKS.get(tag, tag) for tag in rule.tags]
        words = sentences[sentence][max(0, end - reach) : end]
        fired.append(FiredRule(written, int(times[at]), words, rule.projection))
    return Fired(counted(np.arange(len(book.length))), counted(np.unique(matches.rule)), fired)
