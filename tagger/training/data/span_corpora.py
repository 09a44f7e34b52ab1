"""Corpora whose labels mark spans, made ready to be learned as BIOES tags."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tagchain.fst.arrays import Ints

from ...core.sentence import EMPTY, Sentence
from ...core.spans import (
    Scheme,
    given_span_labels,
    impossible_pairs,
    move_labels_to_tag,
    recognise_scheme,
    relabel,
    span_labels,
)
from ...core.tagset import Tagset
from ...corpus.tagged import Corpus


def scheme_of(corpora: Sequence[Corpus]) -> Scheme | None:
    """None unless all the labels mark spans."""
    sentences = (sentence for corpus in corpora for sentence in corpus.sentences)
    return recognise_scheme(span_labels(s) or s.columns.get("tag", ()) for s in sentences)


def as_bioes(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Copies with their labels in `tag`. Other columns stay, to be features and nothing else."""
    for original in sentences:
        sentence = replace(original, columns=dict(original.columns))
        move_labels_to_tag(sentence)
        sentence.columns["tag"] = relabel(sentence.columns.get("tag") or [EMPTY] * len(sentence))
        yield sentence


def forbidden_pairs(tagset: Tagset) -> Ints:
    """A row for each two labels that never meet. The end and begin marks follow the tags."""
    pairs = np.argwhere(impossible_pairs(tagset.names)).astype(np.int32)
    pairs[:, 0] += pairs[:, 0] == len(tagset)
    return pairs


def bioes_labels(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Copies with their BIOES labels alone. CoNLL-U may give these in XPOS or in MISC."""
    for sentence in sentences:
        tags = relabel(given_span_labels(sentence) or [EMPTY] * len(sentence))
        yield Sentence(sentence.forms, {"tag": tags}, sentence.multiwords)


def labels_only(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    for sentence in sentences:
        yield Sentence(sentence.forms, {"tag": sentence.columns["tag"]}, sentence.multiwords)
