"""Reference and system files: reading them, naming their genre, and pairing them."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from tagchain.core.chunks import has_chunks, token_labels
from tagchain.core.sentence import Sentence
from tagchain.core.span_labels import LABEL
from tagchain.core.tag_columns import has_column
from tagchain.corpus.reading import open_source, read
from tagchain.corpus.source import Source
from tagchain.errors import InputError
from tagchain.files import PathLike, display_name

from .projection import project

_GENRE = re.compile(r"[^\W\d_]+")
_NOT_DATA = re.compile(r"\.|readme|licen[cs]e|.*\.(dtd|html)$", re.IGNORECASE)
_ONLY_CHUNKS = ("easy", "inline", "bio")
_SAMPLE_SENTENCES = 20


class Document(NamedTuple):
    """The chunked sentences of one file, under the file's name."""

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


def files_of(path: PathLike) -> list[PathLike]:
    """The file itself, or the data files directly inside a folder."""
    if not Path(path).is_dir():
        return [path]
    files = sorted(file for file in Path(path).iterdir() if file.is_file())
    return [file for file in files if not _NOT_DATA.match(file.name)]


def read_documents(path: PathLike, **reading: Any) -> list[Document]:
    """Read a chunked file, or those of a folder. A UD parse without chunks is projected.

    `reading` goes to `read`. Raises InputError for a file with neither chunks nor a parse.
    """
    if not (files := files_of(path)):
        raise InputError(f"{path} holds no files")
    return [Document(Path(display_name(file)).name, _sentences(file, reading)) for file in files]


def calls_for_chunks(gold: PathLike, systems: Sequence[PathLike], **reading: Any) -> bool:
    """Whether the reference has chunks, or any input can hold nothing else. Pipes are not read."""
    if reading.get("format") in _ONLY_CHUNKS or any(
        Path(path).is_dir() for path in (gold, *systems)
    ):
        return True
    with _unlogged(), suppress(InputError):  # the scorer will say it all when it reads
        files = (path for path in (gold, *systems) if Path(path).is_file())
        source = Source(**reading, chunks=True)
        if any(open_source(path, source)[1].format in _ONLY_CHUNKS for path in files):
            return True
        start = islice(read(gold, **reading, chunks=True), _SAMPLE_SENTENCES)
        return Path(gold).is_file() and any(map(has_chunks, start))
    return False


@contextmanager
def _unlogged() -> Iterator[None]:
    logger = logging.getLogger("tagchain")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled


def _sentences(path: PathLike, reading: dict[str, Any]) -> list[Sentence]:
    name, sentences = display_name(path), list(read(path, **reading, chunks=True))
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
