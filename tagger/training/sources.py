"""What a model is trained from, with the names and hashes that it records."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..core.sentence import EMPTY, Sentence
from ..corpus.tagged import Corpus
from ..errors import InputError
from ..files import PathLike
from ..lexicon.dictionary import Dictionary
from ..model.model import Origin
from .outside_lexicon import read_outside_lexicon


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
