"""What a model is trained from, with the names and hashes that it records."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..core.batch import BATCH_WORDS, Batch, batched
from ..core.raw_text import RawText, gathered
from ..core.sentence import EMPTY, Sentence
from ..corpus.format import Source
from ..corpus.raw import scan
from ..corpus.reading import open_source, parse
from ..corpus.registry import RAW_FORMATS
from ..corpus.tagged import Corpus
from ..errors import InputError
from ..files import PathLike, sha256
from ..lexicon.dictionary import Dictionary
from ..model.model import Origin
from ..segmentation.segmenter import Segmenter
from .outside_lexicon import read_outside_lexicon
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
    """An option that takes a file, or several."""
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths or ())


def silver_origin(silver: Silver, words: int) -> Origin:
    role = f"silver, model-labelled by {silver.teacher or 'an unnamed model'}"
    return Origin(role, Path(silver.name).name, silver.sha256, words)


class OutsideLexicon(NamedTuple):
    dictionary: Dictionary
    origins: list[Origin]


def corpus_of(sentences: Iterable[Sequence[tuple[str, str | None]] | Sentence]) -> Corpus:
    held = [s if isinstance(s, Sentence) else _sentence_of(s) for s in sentences]
    digest = hashlib.sha256(ascii([(s.forms, s.columns) for s in held]).encode())
    return Corpus("sentences from Python", digest.hexdigest(), held)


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


def outside_lexicon(path: PathLike | None, encoding: str = "utf-8") -> OutsideLexicon:
    if path is None:
        return OutsideLexicon(Dictionary.of({}), [])
    dictionary = read_outside_lexicon(path, encoding)
    # A pipe cannot be read again.
    data = Path(path).read_bytes() if Path(path).is_file() else dictionary.rows.tobytes()
    digest = hashlib.sha256(data)
    origin = Origin("lexicon", Path(path).name, digest.hexdigest(), len(dictionary))
    return OutsideLexicon(dictionary, [origin])


def origin_of(corpus: Corpus, role: str) -> Origin:
    """A model travels, so it records no folder."""
    name = Path(corpus.name).name
    return Origin(role, name, corpus.sha256, sum(map(len, corpus.sentences)))
