"""Sentences as lists of (word, tag) pairs."""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from tagchain.collector import collector_paused
from tagchain.fst.arrays import Ints
from tagchain.lexicon.numbering import number_tokens
from tagchain.lexicon.word_graph import Restriction, chain_graph
from tagchain.model.model import Model
from tagchain.tagging.decoder import PRUNING, Decoder, Decoding

Pairs = list[list[tuple[str, str]]]

_PART_WORDS = 50_000


def tag_words(
    decoder: Decoder, sentences: Sequence[Sequence[str]], engine: str, exact: bool
) -> Pairs:
    """Each form is described once, but lattices are made a part at a time, in the same memory."""
    model = decoder.model
    forms, words, bounds = number_tokens(sentences)
    scorer, tags = model.lexicon.scorer(forms, words), np.empty_like(words)
    firsts = np.unique(bounds[:-1] // _PART_WORDS, return_index=True)[1].tolist()
    for first, end in pairwise([*firsts, len(sentences)]):
        part = slice(bounds[first], bounds[end])
        graph = chain_graph(forms, words[part], bounds[first : end + 1] - bounds[first])
        lattices = scorer(graph, PRUNING, Restriction.none(graph, len(model.tagset)))
        tags[part] = lattices.label[decoder.search(graph, lattices, engine, exact).paths.arc]
    return _paired(forms, words, tags, bounds, model)


def tagged_words(decoding: Decoding, model: Model) -> Pairs:
    """The words of each path, each paired with its tag."""
    graph, edges = decoding.graph, decoding.path_edges()
    tags = decoding.path_labels(edges)
    return _paired(graph.forms, graph.edge_forms()[edges], tags, decoding.path_bounds(edges), model)


@collector_paused()
def _paired(forms: list[str], words: Ints, tags: Ints, bounds: Ints, model: Model) -> Pairs:
    """Making a pair for each word would take as long as the search, so equal pairs are shared."""
    spellings, names = np.array(forms, object), model.tagset.columns["tag"]
    usual = np.zeros(len(forms), np.int32)
    usual[words] = tags
    unusual = np.flatnonzero(tags != usual[words])
    keys = words[unusual].astype(np.int64) * len(names) + tags[unusual]
    others, other_of_word = np.unique(keys, return_inverse=True)
    other_forms, other_tags = np.divmod(others, len(names))
    made = chain(
        zip(forms, names[usual].tolist(), strict=True),
        zip(spellings[other_forms].tolist(), names[other_tags].tolist(), strict=True),
    )
    numbers = words.copy()
    numbers[unusual] = len(forms) + other_of_word
    pairs = np.fromiter(made, object, len(forms) + len(others))[numbers]
    return [pairs[start:end].tolist() for start, end in pairwise(bounds.tolist())]
