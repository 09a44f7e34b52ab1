"""From spaCy's Docs to text, and from the tagged words back to spaCy's own tokens.

The text is split as the model's treebank splits it, since that is what the model tags best. Its
words are then matched to spaCy's tokens by their offsets.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np
from spacy.attrs import LEMMA, MORPH, POS, SENT_START, TAG
from spacy.parts_of_speech import IDS as PARTS_OF_SPEECH
from spacy.tokens import Doc
from spacy.util import filter_spans

from ..core.sentence import EMPTY, Sentence, Word

if TYPE_CHECKING:
    from ..tagger import Tagger

_SPACE = re.compile(r"\s")
_Found = list[tuple[int, Sentence]]
"""A Doc's sentences, each with the offset in the Doc from which its own offsets count."""


def tag_docs(docs: Sequence[Doc], tagger: "Tagger") -> None:
    """Annotate the Docs in one batch. Tokens, and sentences that are set, stay as they are."""
    for doc, found in zip(docs, _sentences_of(docs, tagger), strict=True):
        if not doc.has_annotation("SENT_START"):
            _set_sentence_starts(doc, found)
        if tagger.model.spans:
            _set_entities(doc, found)
        elif len(doc):
            _set_attributes(doc, _words_in(found), tagger)


def _sentences_of(docs: Sequence[Doc], tagger: "Tagger") -> Iterator[_Found]:
    given = [list(doc.sents) if doc.has_annotation("SENT_START") else None for doc in docs]
    split = tagger.annotate_many(d.text for d, s in zip(docs, given, strict=True) if s is None)
    lines = (_SPACE.sub(" ", span.text) for spans in given for span in spans or ())
    whole = tagger.annotate_many(lines, lines=True)
    for spans in given:
        if spans is None:
            yield [(0, sentence) for sentence in next(split)]
        else:
            yield [(span.start_char, sentence) for span in spans for sentence in next(whole)]


def _words_in(found: _Found) -> list[tuple[int, int, Word]]:
    """Each word with its span. Those of a contraction share one, unless they spell it out."""
    words = []
    for offset, sentence in found:
        for form, start, end, parts in sentence.tokens:
            assert start is not None and end is not None
            starts, ends = [start] * len(parts), [end] * len(parts)
            if len(parts) > 1 and "".join(word.form for word in parts) == form:
                starts = list(accumulate((len(word.form) for word in parts[:-1]), initial=start))
                ends = [*starts[1:], end]
            spans = zip(starts, ends, parts, strict=True)
            words += [(offset + first, offset + last, word) for first, last, word in spans]
    return words


def _set_attributes(doc: Doc, words: list[tuple[int, int, Word]], tagger: "Tagger") -> None:
    columns, vocab = tagger.model.tagset.columns, doc.vocab
    number, morph_number = cache(vocab.strings.add), cache(vocab.morphology.add)
    rows, first = [], 0
    for token in doc:
        text, start = token.text, token.idx
        while first < len(words) and words[first][1] <= start:
            first += 1
        end = first
        while end < len(words) and words[end][0] < start + len(text):
            end += 1
        if end == first or token.is_space:
            upos, tag, feats, lemma = "SPACE", "_SP", EMPTY, text  # as spaCy's own pipelines do
        elif words[first][0] < start or words[end - 1][1] > start + len(text):
            upos, tag, feats, lemma = _of_piece(text, words[first][2], tagger)
        else:
            upos, tag, feats, lemma = _merged([word for _, _, word in words[first:end]])
        rows.append((PARTS_OF_SPEECH.get(upos, 0), number(tag), morph_number(feats), number(lemma)))
    predicted = ["upos" in columns, True, "feats" in columns, tagger.model.lemmatiser is not None]
    attributes = np.array([POS, TAG, MORPH, LEMMA])[predicted].tolist()
    doc.from_array(attributes, np.array(rows, np.uint64)[:, predicted])


def _of_piece(text: str, word: Word, tagger: "Tagger") -> tuple[str, str, str, str]:
    """The attributes of a token that is only a piece of a word, as `-il` is of `-t-il`."""
    if any(map(str.isalnum, word.form)) and not any(map(str.isalnum, text)):
        return _merged([each for sentence in tagger.annotate(text) for each in sentence.words])
    upos, tag, feats, lemma = _merged([word])
    # The lemma of `-t-il` suits its last piece, but that of `peut-être` suits neither.
    is_own = lemma.isalnum() and word.form.endswith(text)
    return upos, tag, feats, lemma if is_own else text


def _merged(words: list[Word]) -> tuple[str, str, str, str]:
    """The UPOS, tag, features and lemma of a token, as `spacy convert --merge-subtokens` gives."""
    if len(words) == 1:
        (word,) = words
        return word.upos or "", word.xpos or word.upos or "", word.feats or EMPTY, word.lemma or ""
    values: dict[str, set[str]] = {}
    for word in words:
        for name, value in word.features.items():
            values.setdefault(name, set()).update(value.split(","))
    return (
        next((word.upos or "" for word in words if word.upos != "PUNCT"), "PUNCT"),
        "_".join(word.xpos or word.upos or "" for word in words),
        "|".join(f"{name}={','.join(sorted(each))}" for name, each in values.items()) or EMPTY,
        " ".join(word.lemma or "" for word in words),
    )


def _set_sentence_starts(doc: Doc, found: _Found) -> None:
    # In one call: setting `is_sent_start` looks at every token of the Doc each time.
    starts = [sentence.starts[0] for _, sentence in found[1:] if sentence.starts]
    flags = np.full(len(doc) + 1, -1, np.int64)
    flags[[0, *np.searchsorted([token.idx for token in doc], starts)]] = 1
    doc.from_array([SENT_START], flags[:-1].astype(np.uint64))


def _set_entities(doc: Doc, found: _Found) -> None:
    spans = (
        doc.char_span(offset + span.start, offset + span.end, span.label, alignment_mode="expand")
        for offset, sentence in found
        for span in sentence.spans
        if span.start is not None and span.end is not None
    )
    doc.set_ents(filter_spans(filter(None, spans)))
