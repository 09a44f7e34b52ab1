"""Corpus files as documents of (word, tag) sentences."""

import logging
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import Any

from tagchain.core.sentence import Sentence
from tagchain.core.tag_columns import tags_of
from tagchain.corpus.tagged import Corpus, load_corpora
from tagchain.errors import InputError
from tagchain.files import PathLike

from .stream import TaggedSentence

Document = Sequence[TaggedSentence]


class CorpusSentence(list[tuple[str, str | None]]):
    """A sentence's words and tags, with all else that training would read of it."""

    def __init__(self, sentence: Sentence, corpus: Corpus, kind: str) -> None:
        super().__init__(zip(sentence.forms, tags_of(sentence, kind), strict=True))
        self.sentence, self.corpus, self.kind = sentence, corpus, kind


def load_documents(
    paths: Iterable[PathLike],
    tagset: str | None = None,
    *,
    cut_at: Collection[str] = (),
    **reading: Any,
) -> tuple[list[Document], str]:
    """The documents, at least one for each file, and their kind of tagset.

    A sentence also ends after each tag of `cut_at`. `reading` goes to `load_corpora`.
    """
    if cut_at and not reading.get("sentence_ends"):
        reading["sentence_ends"] = "marks"  # the tags decide, not the reader's guess
    corpora, kind = load_corpora(paths, tagset, **reading)
    documents: list[list[TaggedSentence]] = []
    unmet = set(cut_at)
    for corpus in corpora:
        for number, sentence in enumerate(corpus.sentences):
            if sentence.starts_document or not number:
                documents.append([])
            tagged = CorpusSentence(sentence, corpus, kind)
            if cut_at:
                tags = tags_of(sentence, kind)
                unmet.difference_update(tags)
                cuts = [end for end, tag in enumerate(tags[:-1], 1) if tag in cut_at]
                documents[-1] += [tagged[a:b] for a, b in pairwise([0, *cuts, len(tags)])]
            else:
                documents[-1].append(tagged)
    if unmet:
        raise InputError(
            f"no word is tagged {min(unmet)!r}; give each --cut-at one tag of the corpus"
        )
    if cut_at:
        logging.getLogger("tagchain").info(f"Cut into {sum(map(len, documents)):,} sentences.")
    return list(documents), kind


def sentences_of(documents: Iterable[Document]) -> list[TaggedSentence]:
    return [sentence for document in documents for sentence in document]
