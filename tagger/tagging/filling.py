"""Write the shortest paths into the sentences that they came from."""

from collections.abc import Sequence

import numpy as np

from tagchain.collector import collector_paused
from tagchain.corpus.conllu_writer import FIELDS
from tagchain.corpus.sentence import EMPTY, Multiword, Sentence
from tagchain.corpus.tagsets import has_column
from tagchain.fst.arrays import Ints, offsets_of
from tagchain.model.model import Model
from tagchain.tagging.decoder import Decoding


def holds_tokens(sentence: Sentence) -> bool:
    """Whether forms may still be split: not if they are words already, or numbered by a parse."""
    return not (sentence.multiwords or sentence.empty_nodes or has_column(sentence, "head"))


@collector_paused()
def fill_sentences(sentences: Sequence[Sentence], decoding: Decoding, model: Model) -> None:
    edges, graph = decoding.path_edges(), decoding.graph
    tags = decoding.path_labels(edges)
    forms = np.array(graph.forms, object)[graph.edge_forms()[edges]].tolist()
    bounds = decoding.path_bounds(edges)
    columns = {name: values[tags].tolist() for name, values in model.tagset.columns.items()}
    if model.lemmatiser:
        columns["lemma"] = model.lemmatiser.lemmatise(forms, columns["tag"])
    spans = list(map(slice, bounds.tolist(), bounds[1:].tolist()))
    for number, multiwords in _multiwords(sentences, graph.edges.token[edges], bounds).items():
        _split_tokens(sentences[number], forms[spans[number]], multiwords)
    for name, values in columns.items():
        for sentence, span in zip(sentences, spans, strict=True):
            sentence.columns[name] = values[span]


def _multiwords(
    sentences: Sequence[Sentence], tokens: Ints, bounds: Ints
) -> dict[int, list[Multiword]]:
    """By sentence, the tokens that became several words. `tokens` gives each word's token."""
    sizes = np.bincount(tokens)
    split = np.flatnonzero(sizes > 1)
    first_token = offsets_of(list(map(len, sentences)))
    numbers = np.searchsorted(first_token, split, side="right") - 1
    firsts = offsets_of(sizes)[split] - bounds[numbers]
    rows = np.transpose((numbers, split - first_token[numbers], firsts, firsts + sizes[split]))
    found: dict[int, list[Multiword]] = {}
    for number, token, first, end in rows.tolist():
        found.setdefault(number, []).append(Multiword(first, end, sentences[number].forms[token]))
    return found


def _split_tokens(sentence: Sentence, words: list[str], multiwords: list[Multiword]) -> None:
    """What a column said of a split token goes to its first word, and MISC to its range line."""
    sentence.forms, sentence.multiwords = words, multiwords
    for name, values in sentence.columns.items():
        values = sentence.columns[name] = list(values)
        for first, end, _ in multiwords:
            values[first + 1 : first + 1] = [EMPTY] * (end - first - 1)
            if name == "misc":
                sentence.range_fields[first] = [*[EMPTY] * (len(FIELDS) - 1), values[first]]
                values[first] = EMPTY
