"""Other ways to cut a text without spaces, as further edges of its word graph.

with_rivals   adds an edge for each span that the character model found nearly as good
recut         gives a batch the tokens of the paths that the search chose
graph_with_gold   is the graph for training, in which the right spans are sure to be
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, islice

import numpy as np

from tagchain.fst.arrays import Flags, Ints, Longs, offsets_of

from ...core.batch import Batch
from ...core.columns import Column
from ...core.hashing import code_points
from ...core.raw_text import NO_RIVALS, RawText
from ..samples import Sample
from ..words.word_graph import (
    FIRST_RIVAL,
    NO_FORM,
    OWN,
    PLACES,
    READING,
    Edges,
    WordGraph,
    build_graph,
)
from .cutter import GRADES

MISSED = GRADES
"""In training, the grade of a right span that the character model did not propose."""
_PLACES_IN_TOKEN = 1 << 14


def with_rivals(graph: WordGraph, batch: Batch, fixed: Flags) -> WordGraph:
    """No rival touches a `fixed` token or a contraction.

    A rival's edge has the token in which it starts, how far in as its reading, counted from
    FIRST_RIVAL, and its length as its position. Each edge that is in doubt has a reading's name
    that tells how much, so the tagger learns what the character model's opinion is worth.
    """
    raw, base = batch.raw, graph.edges
    assert raw
    edge_counts = np.bincount(base.token, minlength=len(batch.tokens))
    fixed = fixed | (edge_counts > 1)
    # The word that a line break follows or parts has been mended, or not, for good.
    breaks = np.flatnonzero(np.isin(code_points(raw.text), (ord("\n"), ord("\r"))))
    fixed[np.searchsorted(raw.starts, breaks[breaks > raw.starts[0]]) - 1] = True
    usable = _usable(raw, fixed)
    if not usable.any():
        return graph
    starts, ends, grades = raw.rivals[usable].T
    first, last = _tokens_under(raw, starts, ends)
    spelt = raw.mended()
    places = spelt.rivals[usable, 0], spelt.rivals[usable, 1]
    spans, rows = Column.of_spans(spelt.text, *places)
    numbers = defaultdict(count(len(graph.forms)).__next__, zip(graph.forms, count()))
    known = len(numbers)
    window = np.full((len(starts), len(PLACES)), NO_FORM, np.int32)
    window[:, OWN] = np.array([numbers[span] for span in spans])[rows]
    names = [[numbers[f"span-{kind}{n}"] for n in range(MISSED + 1)] for kind in ("rival", "best")]
    window[:, READING] = np.array(names[0])[grades]
    window = np.concatenate((base.window, window))
    doubt, sizes = np.full(len(batch.tokens), MISSED), last - first + 1
    covered = np.arange(sizes.sum()) + np.repeat(first - offsets_of(sizes)[:-1], sizes)
    np.minimum.at(doubt, covered, np.repeat(grades, sizes))
    edge_of_token = offsets_of(edge_counts)[:-1]
    window[edge_of_token[doubt < MISSED], READING] = np.array(names[1])[doubt[doubt < MISSED]]

    # Nodes are numbered through the batch, with room between them for those inside tokens.
    sentence = np.repeat(np.arange(len(batch)), np.diff(base.first_edge))
    shift = base.first_edge[sentence].astype(np.int64) + sentence
    source, target = ((nodes + shift) * _PLACES_IN_TOKEN for nodes in (base.source, base.target))
    own, closing, into = edge_of_token[first], edge_of_token[last], starts - raw.starts[first]
    inside = source[closing] + ends - raw.starts[last]
    sources = np.concatenate((source, source[own] + into))
    targets = np.concatenate((target, np.where(ends == raw.ends[last], target[closing], inside)))
    nodes, numbered = np.unique(np.concatenate((sources, targets)), return_inverse=True)
    source, target = numbered.reshape(2, -1)
    _see_neighbours(window, source, target, len(base.token) + np.argsort(grades, kind="stable"))

    sentence = np.concatenate((sentence, sentence[own]))
    origin = np.searchsorted(nodes, np.concatenate((shift, shift[own])) * _PLACES_IN_TOKEN)
    columns = (
        source - origin,
        target - origin,
        window,
        np.concatenate((base.token, first)),
        np.concatenate((base.reading, FIRST_RIVAL + into)),
        np.concatenate((base.position, ends - starts)),
    )
    order = np.argsort(target, kind="stable")
    first_edge = offsets_of(np.bincount(sentence, minlength=len(batch)))
    edges = Edges(first_edge, *(column[order].astype(np.int32) for column in columns))
    return WordGraph([*graph.forms, *islice(numbers, known, None)], edges)


def _tokens_under(raw: RawText, starts: Longs, ends: Longs) -> tuple[Longs, Longs]:
    return np.searchsorted(raw.starts, starts, "right") - 1, np.searchsorted(raw.starts, ends) - 1


def _usable(raw: RawText, fixed: Flags) -> Flags:
    """Rivals that overlap stand or fall together, or some would lead nowhere."""
    first, last = _tokens_under(raw, raw.rivals[:, 0], raw.rivals[:, 1])
    opened, closed = (np.bincount(at + 1, minlength=len(fixed) + 1) for at in (first, last))
    crossed = np.cumsum(opened - closed)[:-1] > 0
    barred, sentence_starts = fixed.copy(), raw.first_token[:-1]
    barred[sentence_starts] |= crossed[sentence_starts]
    group = np.cumsum(~crossed)
    usable: Flags = np.bincount(group, barred)[group[first]] == 0
    return usable


def _see_neighbours(window: Ints, source: Longs, target: Longs, rivals: Longs) -> None:
    """A rival sees the best path's words where it meets that path, and else the cheapest rivals."""
    preferred = np.concatenate((np.arange(len(window) - len(rivals)), rivals))
    forms = np.append(window[:, OWN], NO_FORM)
    for near, far, step in ((source, target, -1), (target, source, 1)):
        meeting = np.full(target.max() + 2, -1)
        nodes, firsts = np.unique(far[preferred], return_index=True)
        meeting[nodes] = preferred[firsts]
        edges, near = rivals, np.append(near, -1)
        for distance in range(1, OWN + 1):
            edges = meeting[near[edges]]
            window[rivals, OWN + step * distance] = forms[edges]


def _spans_of(raw: RawText, edges: Edges) -> tuple[Longs, Longs]:
    """Where the token of each edge starts and ends in the text."""
    is_rival = edges.reading >= FIRST_RIVAL
    starts = raw.starts[edges.token] + (edges.reading - FIRST_RIVAL) * is_rival
    return starts, np.where(is_rival, starts + edges.position, raw.ends[edges.token])


def graph_with_gold(raw: RawText, samples: Sequence[Sample]) -> tuple[WordGraph, Longs]:
    """`raw` is the samples' running text. Also returns each edge's gold word, or -1 for none."""

    def keys(starts: Longs, ends: Longs) -> Longs:
        return starts * _PLACES_IN_TOKEN + ends - starts

    offsets = offsets_of([len(sample.text) + 1 for sample in samples]).tolist()
    pairs = zip(offsets, samples, strict=False)
    starts = np.array([offset + start for offset, each in pairs for start in each.token_starts])
    ends = starts + [len(form) for sample in samples for form in sample.sentence.forms]
    gold = keys(starts, ends)
    proposed = np.append(keys(raw.starts, raw.ends), keys(raw.rivals[:, 0], raw.rivals[:, 1]))
    missed = np.column_stack((starts, ends, np.full(len(gold), MISSED)))[~np.isin(gold, proposed)]
    batch = Batch.of_text(raw._replace(rivals=np.concatenate((raw.rivals, missed))))
    graph = with_rivals(build_graph(batch), batch, np.zeros(len(batch.tokens), np.bool_))
    found = keys(*_spans_of(raw, graph.edges))
    words = np.searchsorted(gold, found).clip(max=len(gold) - 1)
    return graph, np.where(gold[words] == found, words, -1)


def recut(batch: Batch, graph: WordGraph, path_edges: Ints) -> Batch:
    """The batch with the tokens of these paths, and the number of words in each."""
    assert batch.raw
    edges = graph.edges
    is_rival = edges.reading[path_edges] >= FIRST_RIVAL
    first_word = np.flatnonzero(is_rival | (edges.position[path_edges] == 0))
    heads = path_edges[first_word]
    starts, ends = (places[heads] for places in _spans_of(batch.raw, edges))
    first_token = np.searchsorted(heads, edges.first_edge).astype(np.int32)
    tokens = batch.tokens[edges.token[heads]]
    return replace(
        batch,
        tokens=np.where(is_rival[first_word], graph.edge_forms()[heads], tokens),
        first_token=first_token,
        first_word=np.append(first_word, len(path_edges)).astype(np.int32),
        raw=batch.raw._replace(starts=starts, ends=ends, first_token=first_token, rivals=NO_RIVALS),
    )
