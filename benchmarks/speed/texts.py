"""The sentences and files that are trained on and tagged."""

import gzip
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, cycle
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple, TypeVar

from benchmarks.speed.systems import TaggedSentences

Words = TypeVar("Words", bound=Sequence[object])

PARAGRAPH_SENTENCES = 5
NEW_WORD_EVERY = 5

_SPELLING = (
    (re.compile(r"([;?!]) \1"), r"\1"),  # Brown doubles these
    (re.compile(r"`` ?| ?''"), '"'),
    (re.compile(r" (?=[,.;:?!)\]])|(?<=[(\[]) "), ""),
)
_DIGITS_AS_LETTERS = str.maketrans("0123456789", ascii_lowercase[:10])


class Data(NamedTuple):
    """Corpus files, cut at the first sentence that reaches `limit` words, or thinned."""

    paths: tuple[Path, ...]
    tagset: str | None = None
    limit: int | None = None
    every: int = 1

    def tagged(self) -> TaggedSentences:
        from tagchain.core.tag_columns import tags_of
        from tagchain.corpus.tagged import load_corpora

        corpora, kind = load_corpora(self.paths, self.tagset)
        sentences = (sentence for corpus in corpora for sentence in corpus.sentences)
        pairs = (list(zip(each.forms, tags_of(each, kind), strict=True)) for each in sentences)
        return list(_prefix(pairs, self.limit))[:: self.every]

    def words(self) -> list[list[str]]:
        from tagchain.corpus.reading import read

        forms = (sentence.forms for path in self.paths for sentence in read(path, needs_tags=True))
        return list(_prefix(forms, self.limit))[:: self.every]


def write_raw_text(data: Data, path: Path, copies: int = 1) -> int:
    """Write Brown's words as ordinary paragraphs, and return how many words the file has."""
    sentences = data.words()
    lines = list(map(_as_written, sentences))
    starts = range(0, len(lines), PARAGRAPH_SENTENCES)
    text = "".join(" ".join(lines[at : at + PARAGRAPH_SENTENCES]) + "\n\n" for at in starts)
    path.write_text(text * copies, encoding="utf-8")
    return sum(map(len, sentences)) * copies


def write_novels(folder: Path, path: Path, limit: int | None) -> int:
    """Write the novels of a folder of plain text, and return how many words lie between spaces."""
    size = 0
    lines = gzip.decompress((folder / "eltec.txt.gz").read_bytes()).decode().splitlines()
    with path.open("w", encoding="utf-8") as file:
        for words in _prefix(map(str.split, lines), limit):
            print(*words, end="\n\n", file=file)
            size += len(words)
    return size


def write_ever_new_text(data: Data, path: Path, size: int) -> None:
    """Write `size` words with no blank line. Every fifth, if it is of letters, is made unique."""
    serials = count()

    def renewed(word: str) -> str:
        serial = next(serials)
        if serial % NEW_WORD_EVERY or not word.isalpha():
            return word
        return str(serial).translate(_DIGITS_AS_LETTERS) + word

    with path.open("w", encoding="utf-8") as file:
        for words in _prefix(cycle(data.words()), size):
            print(_as_written(map(renewed, words)), file=file)


def _as_written(words: Iterable[str]) -> str:
    line = " ".join(words)
    for pattern, spelling in _SPELLING:
        line = pattern.sub(spelling, line)
    return line


def _prefix(sentences: Iterable[Words], limit: int | None) -> Iterator[Words]:
    size = 0
    for sentence in sentences:
        yield sentence
        size += len(sentence)
        if limit and size >= limit:
            return
