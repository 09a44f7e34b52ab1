"""From spaCy's tokens to sentences, and from the tagged words back to the tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

import numpy as np
from spacy.attrs import SENT_START
from spacy.parts_of_speech import IDS as PARTS_OF_SPEECH
from spacy.tokens import Doc, Span, Token

from ..core.chunks import chunks_in, token_labels
from ..core.sentence import EMPTY, Sentence

if TYPE_CHECKING:
    from ..tagger import Tagger


def tag_docs(docs: Sequence[Doc], tagger: "Tagger") -> None:
    """Annotate in one batch. Tokens, and sentences that are already set, stay as they are."""
    by_doc = list(map(_cut, docs, _sentence_starts(docs, tagger)))
    groups = [tokens for of_doc in by_doc for tokens in of_doc]
    sentences = [Sentence([token.text for token in tokens]) for tokens in groups]
    tagger.tag_batch(sentences, expand=True)
    for doc, of_doc in zip(docs, by_doc, strict=True):
        if not doc.has_annotation("SENT_START"):
            _set_sentence_starts(doc, of_doc)
    if any("chunk" in sentence.columns for sentence in sentences):
        _set_entities(docs, groups, sentences)
        return
    for tokens, sentence in zip(groups, sentences, strict=True):
        for token, (first, end, _) in zip(tokens, sentence.token_ranges(), strict=True):
            _annotate(token, sentence.columns, slice(first, end))
    for doc in docs:
        for token in doc:
            if token.is_space:
                _annotate_space(token, has_lemma=tagger.model.lemmatiser is not None)


def _sentence_starts(docs: Sequence[Doc], tagger: "Tagger") -> list[list[int]]:
    """For each Doc, the offsets of its own sentences or else of those that the model finds."""
    starts = [
        [sentence.start_char for sentence in doc.sents] if doc.has_annotation("SENT_START") else []
        for doc in docs
    ]
    # As paragraphs of one text, since a call of the segmenter costs more than a short Doc does.
    texts = ["" if given else doc.text + "\n\n" for doc, given in zip(docs, starts, strict=True)]
    offsets = [0, *accumulate(map(len, texts))]
    for sentence in tagger.pipeline.segmenter.segment(["".join(texts)]):
        assert sentence.starts
        number = bisect_right(offsets, sentence.starts[0]) - 1
        starts[number].append(sentence.starts[0] - offsets[number])
    return starts


def _cut(doc: Doc, starts: list[int]) -> list[list[Token]]:
    """The tokens other than white space, sentence by sentence."""
    tokens = [token for token in doc if not token.is_space]
    offsets = [token.idx for token in tokens]
    cuts = sorted({0, *(bisect_left(offsets, start) for start in starts), len(tokens)})
    return [tokens[first:end] for first, end in pairwise(cuts)]


def _set_sentence_starts(doc: Doc, sentences: list[list[Token]]) -> None:
    # In one call: setting `is_sent_start` looks at every token of the Doc each time.
    flags = np.full(len(doc), -1, np.int64)
    flags[[0, *(tokens[0].i for tokens in sentences[1:])]] = 1
    doc.from_array([SENT_START], flags.astype(np.uint64))


def _set_entities(
    docs: Sequence[Doc], groups: list[list[Token]], sentences: list[Sentence]
) -> None:
    entities: dict[int, list[Span]] = {id(doc): [] for doc in docs}
    for tokens, sentence in zip(groups, sentences, strict=True):
        doc = tokens[0].doc
        for label, first, end in chunks_in(token_labels(sentence)):
            entities[id(doc)].append(Span(doc, tokens[first].i, tokens[end - 1].i + 1, label))
    for doc in docs:
        doc.set_ents(entities[id(doc)])


def _annotate(token: Token, columns: dict[str, list[str]], words: slice) -> None:
    """A token of several words, such as `du`, is merged as by `spacy convert --merge-subtokens`."""
    token.tag_ = "_".join((columns.get("xpos") or columns["upos"])[words])
    if "upos" in columns and (upos := columns["upos"][words.start]) in PARTS_OF_SPEECH:
        token.pos_ = upos
    if "feats" in columns:
        token.set_morph(_merged_features(columns["feats"][words]))
    if "lemma" in columns:
        token.lemma_ = " ".join(columns["lemma"][words])


def _annotate_space(token: Token, has_lemma: bool) -> None:
    """As spaCy's own pipelines do."""
    token.pos_, token.tag_ = "SPACE", "_SP"
    token.set_morph("")
    if has_lemma:
        token.lemma_ = token.text


def _merged_features(bundles: list[str]) -> str:
    if len(bundles) == 1:
        return bundles[0]
    values: dict[str, set[str]] = {}
    for feature in "|".join(bundles).split("|"):
        if feature != EMPTY:
            name, _, value = feature.partition("=")
            values.setdefault(name, set()).update(value.split(","))
    return "|".join(f"{name}={','.join(sorted(each))}" for name, each in values.items())
