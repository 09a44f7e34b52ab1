"""The rules on a tagger's winning paths: how many of each kind fire, and the longest of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Longs
from tagchain.fst.projections import PROJECTIONS
from tagchain.model.rule_book import BEGIN_MARK, END_MARK
from tagchain.tagger import Tagger
from tagchain.tagging.decoder import Decoding
from tagchain.tagging.rule_use import matches_in

LISTED = 5
_MARKS = {BEGIN_MARK: "(begin)", END_MARK: "(end)"}


class FiredRule(NamedTuple):
    tags: list[str]  # a mark counts in the length, and is written (begin) or (end)
    times: int
    words: list[str]  # where it first fired; for a skeleton, the sentence up to there
    projection: str


def rules_fired(
    tagger: Tagger, sentences: Sequence[list[str]], decodings: Sequence[Decoding]
) -> tuple[Longs, list[FiredRule]]:
    """For each projection and length, the rules weighted and used; and the longest that fired.

    `decodings` are those of the sentences. The longest rules come first, then the most often fired.
    """
    names, book, tags = tagger.model.tagset.names, tagger.pipeline.decoder.rule_book, []
    for decoding in decodings:
        edges = decoding.path_edges()
        paths = np.split(decoding.path_labels(edges), decoding.path_bounds(edges)[1:-1])
        tags += [[names[label] for label in path.tolist()] for path in paths]
    matches, bounds = matches_in(tagger.pipeline.decoder, tags, sentences)
    counts = np.zeros((len(PROJECTIONS), tagger.model.settings.n + 1, 2), np.int64)
    for column, rules in enumerate((np.arange(len(book.length)), np.unique(matches.rule))):
        np.add.at(counts[..., column], (book.projection[rules], book.length[rules]), 1)

    longest = book.longest(matches, bounds[-1])
    distinct, places, times = np.unique(longest, return_index=True, return_counts=True)
    order = np.flatnonzero(distinct >= 0)
    fired = []
    for at in order[np.lexsort((-times[order], -book.length[distinct[order]]))][:LISTED]:
        rule = book[distinct[at]]
        sentence = np.searchsorted(bounds, places[at], side="right") - 1
        end = places[at] - bounds[sentence] + 1
        start = 0 if rule.projection == "skeleton" else max(0, end - len(rule.tags))
        written = [_MARKS.get(tag, tag) for tag in rule.tags]
        words = sentences[sentence][start:end]
        fired.append(FiredRule(written, int(times[at]), words, rule.projection))
    return counts[:, 1:], fired
