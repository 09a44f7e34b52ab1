"""What a model is trained from, with the names and hashes that it records."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...core.batch import BATCH_WORDS, Batch, batched
from ...core.raw_text import RawText, gathered
from ...core.sentence import EMPTY, Sentence
from ...corpus.format import Source
from ...corpus.raw import scan
from ...corpus.reading import open_source, parse
from ...corpus.registry import RAW_FORMATS
from ...corpus.tagged import Corpus
from ...errors import InputError
from ...files import PathLike, digest_of, sha256
from ...model.model import Origin
from ...morphology.lexicon import read_lexicon
from ...morphology.morphology import Morphology
from ...segmentation.segmenter import Segmenter
from .silver import Silver


class Sources(NamedTuple):
    """All that training reads beside its gold corpora."""

    dev: Corpus | None = None
    lexicons: Sequence[PathLike] = ()
    texts: Sequence[PathLike] = ()
    silver: Sequence[Silver] = ()


class PlainText:
    """Files of plain text, read as batches of tokens. After that, `origins` describes them."""

    def __init__(self, paths: Sequence[PathLike], segmenter: Segmenter) -> None:
        self._paths, self._segmenter = paths, segmenter
        self.origins: list[Origin] = []

    def __iter__(self) -> Iterator[Batch]:
        self.origins = []
        for path in self._paths:
            pieces, source = open_source(path, Source(segmenter=self._segmenter))
            if source.format in RAW_FORMATS and not source.markup:
                stretches = gathered(scan(pieces, source), BATCH_WORDS)
                batches = (Batch.of_text(RawText.joined(group)) for group in stretches)
            else:
                batches = (Batch.of_sentences(group) for group in batched(parse(pieces, source)))
            size = 0
            for batch in batches:
                size += len(batch.tokens)
                yield batch
            if not size:
                raise InputError(f"{source.name} holds no text")
            digest = sha256(path) if Path(path).is_file() else ""
            self.origins.append(Origin("text", Path(path).name, digest, size))


def as_paths(paths: PathLike | Iterable[PathLike] | None) -> list[PathLike]:
    """The files of an option that takes none, one or several."""
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths or ())


def silver_origin(silver: Silver, words: int) -> Origin:
    role = f"silver, model-labelled by {silver.teacher or 'an unnamed model'}"
    return Origin(role, Path(silver.name).name, silver.sha256, words)


def corpus_of(sentences: Iterable[Sequence[tuple[str, str | None]] | Sentence]) -> Corpus:
    held = [s if isinstance(s, Sentence) else _sentence_of(s) for s in sentences]
    return Corpus("sentences from Python", digest_of([(s.forms, s.columns) for s in held]), held)


def _sentence_of(pairs: Sequence[tuple[str, str | None]]) -> Sentence:
    forms, tags = [], []
    for pair in pairs:
        match pair:
            case (str(form), str() | None as tag):
                forms.append(form)
                tags.append(tag or EMPTY)
            case _:
                raise InputError(
                    f"a tagged sentence is a list of (word, tag) pairs; found {pair!r}"
                )
    return Sentence(forms, {"tag": tags})


def read_lexicons(paths: Sequence[PathLike]) -> tuple[Morphology, list[Origin]]:
    lexicons, origins = list(map(read_lexicon, paths)), []
    for path, lexicon in zip(paths, lexicons, strict=True):
        # A pipe cannot be read again.
        digest = sha256(path) if Path(path).is_file() else digest_of(lexicon.forms)
        origins.append(Origin("lexicon", Path(path).name, digest, len(set(lexicon.forms))))
    return Morphology.of(lexicons), origins


def origin_of(corpus: Corpus, role: str) -> Origin:
    """The corpus as a model records it: without its folder, as models are passed on."""
    name = Path(corpus.name).name
    return Origin(role, name, corpus.sha256, sum(map(len, corpus.sentences)))
