"""Corpora whose labels mark spans, made ready to be learned as BIOES tags."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tagchain.fst.arrays import Ints

from ...core.sentence import EMPTY, Sentence
from ...core.span_labels import LABEL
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
from ...errors import InputError
from .gold import Gold, GoldSentence, read_gold

_STRAYS = 0.25
"""If a larger share of the words have other labels than those of spans, all are ordinary tags."""


def scheme_of(corpora: Sequence[Corpus]) -> Scheme | None:
    """None unless the labels mark spans. Raises InputError if nearly all of them do."""
    for corpus in corpora:
        check_labels(corpus)
    sentences = (sentence for corpus in corpora for sentence in corpus.sentences)
    return recognise_scheme(span_labels(s) or s.columns.get("tag", ()) for s in sentences)


def check_labels(corpus: Corpus) -> None:
    """Raise InputError for a stray label among span labels, such as I_PER, naming its line."""
    for name in ("tag", "chunk", "xpos"):
        counts = Counter(label for each in corpus.sentences for label in each.columns.get(name, ()))
        del counts[EMPTY]
        strays = {label for label in counts if not LABEL.fullmatch(label)}
        opens_spans = any(label.startswith(("B-", "I-")) for label in counts)
        if opens_spans and 0 < sum(counts[each] for each in strays) <= _STRAYS * counts.total():
            sentence, word, label = next(
                (each, word, label)
                for each in corpus.sentences
                for word, label in enumerate(each.columns.get(name, ()))
                if label in strays
            )
            has_word_lines = corpus.source.format in ("vertical", "bio") and not sentence.markup
            raise InputError.at(
                corpus.name,
                sentence.line + word if has_word_lines else sentence.line,
                f"{sentence.forms[word][:40]!r} has the label {label[:40]!r}, among labels of "
                "spans; write O, B-NAME or I-NAME",
            )


def with_labels(sentences: Iterable[Sentence], scheme: str | None = "BIOES") -> Iterator[Sentence]:
    """Copies with their span labels in `tag`, in that scheme or else as they are written.

    CoNLL-U may give the labels in XPOS or in MISC. Other columns stay, to be features.
    """
    for original in sentences:
        labels = given_span_labels(original) or [EMPTY] * len(original)
        sentence = replace(original, columns=dict(original.columns))
        move_labels_to_tag(sentence)
        sentence.columns["tag"] = relabel(labels, scheme) if scheme else labels
        yield sentence


def bioes_labels(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Copies with their BIOES labels, and no other column."""
    for each in with_labels(sentences):
        yield Sentence(each.forms, {"tag": each.columns["tag"]}, each.multiwords)


def span_gold(corpora: Sequence[Sequence[Sentence]]) -> Gold:
    """The labels are BIOES, and the sentences keep their further columns."""
    gold = read_gold([list(bioes_labels(corpus)) for corpus in corpora], "plain")
    for corpus, labelled in zip(corpora, gold.corpora, strict=True):
        pairs = zip(with_labels(filter(None, corpus)), labelled, strict=True)
        labelled[:] = [GoldSentence(sentence, each.labels) for sentence, each in pairs]
    return gold


def forbidden_pairs(tagset: Tagset) -> Ints:
    """A row for each two labels that never meet. The end and begin marks follow the tags."""
    pairs = np.argwhere(impossible_pairs(tagset.names)).astype(np.int32)
    pairs[:, 0] += pairs[:, 0] == len(tagset)
    return pairs
