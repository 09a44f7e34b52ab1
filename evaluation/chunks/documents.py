"""Reference and system files: reading them, naming their genre, and pairing them."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tagchain.chunking.labels import LABEL, has_chunks, token_labels
from tagchain.chunking.reading import read_chunked
from tagchain.corpus.sentence import Sentence
from tagchain.corpus.tagsets import has_column
from tagchain.errors import InputError
from tagchain.evaluation.chunks.projection import project
from tagchain.files import PathLike, display_name

_GENRE = re.compile(r"[^\W\d_]+")


class Document(NamedTuple):
    name: str
    sentences: list[Sentence]

    @property
    def genre(self) -> str:
        """The first word of the file's name, as the campaign has it: `oral` for oral_delic_1."""
        word = _GENRE.search(self.name)
        return word[0].lower() if word else self.name

    @property
    def stem(self) -> str:
        return Path(self.name.removesuffix(".gz")).stem


def read_documents(path: PathLike, **reading: Any) -> list[Document]:
    """A file, or the files directly inside a folder. A UD parse without chunks is projected."""
    paths: list[PathLike] = [path]
    if Path(path).is_dir():
        paths = sorted(
            file
            for file in Path(path).iterdir()
            if file.is_file() and not re.match(r"\.|readme|licen[cs]e|.*\.dtd$", file.name.lower())
        )
        if not paths:
            raise InputError(f"{path} holds no files")
    return [Document(Path(display_name(file)).name, _sentences(file, reading)) for file in paths]


def _sentences(path: PathLike, reading: dict[str, Any]) -> list[Sentence]:
    name, sentences = display_name(path), list(read_chunked(path, **reading))
    if any(map(has_chunks, sentences)):
        for sentence in sentences:
            if wrong := [
                label for label in set(token_labels(sentence)) if not LABEL.fullmatch(label)
            ]:
                problem = f"{min(wrong)!r} is no chunk label; write O, B-NAME or I-NAME"
                raise InputError.at(name, sentence.line, problem)
    elif any(has_column(sentence, "head") for sentence in sentences):
        logging.getLogger("tagchain").info(f"{name}: projecting its dependencies to constituents.")
        for sentence in sentences:
            _check_parse(sentence, name)
            sentence.columns["chunk"] = project(sentence)
    elif sentences:
        raise InputError(
            f"{name} has neither chunks nor a dependency parse; run `tagchain chunk` on it, or "
            "name its format with --input-format easy, inline or bio"
        )
    return sentences


def _check_parse(sentence: Sentence, name: str) -> None:
    if missing := {"upos", "feats", "deprel"} - sentence.columns.keys():
        raise InputError(f"{name} has no {min(missing)} column; give the parse as CoNLL-U")
    numbers = set(map(str, range(len(sentence) + 1)))
    for at, head in enumerate(sentence.columns["head"], 1):
        if head not in numbers:
            problem = f"word {at} of this sentence has HEAD {head[:20]!r}; give a word's ID, or 0"
            raise InputError.at(name, sentence.line, problem)


def in_order_of(reference: Sequence[Document], system: Sequence[Document]) -> list[Document]:
    """The system's files, in the order of the reference files whose names they share."""
    rank = {document.stem: at for at, document in enumerate(reference)}
    return sorted(system, key=lambda document: rank.get(document.stem, len(rank)))
