"""The input of a search, a few sentences at a time, tagged on the way or as it is."""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, chain
from typing import TYPE_CHECKING, Protocol

from ..core.sentence import EMPTY, Multiword, Sentence
from ..corpus.format import Source
from ..corpus.reading import open_source, parse
from ..files import PathLike

if TYPE_CHECKING:
    from tagchain.fst.arrays import Longs

    from ..corpus.passages import Excerpt
    from ..tagger import Tagger

_PASSAGE_WORDS = 120
"""Keeping thousands of words alive at once would double the time that it takes to read them."""


class Passage(Protocol):
    """Consecutive sentences. Beside their own, they have the columns `form` and `token`."""

    source: Source
    bounds: list[int]  # the first word of each sentence, and then the number of words

    def columns(self) -> list[str]: ...

    def cells(self, column: str) -> list[str]: ...

    def sentence(self, number: int) -> Sentence: ...

    def document(self, number: int) -> str:
        """The name of the row, record or document that a sentence is in, if it has one."""


def read_passages(path: PathLike, source: Source, tagger: "Tagger | None") -> Iterator[Passage]:
    if tagger:
        from ..batch.reading import read_excerpts

        for excerpt in read_excerpts(path, source, tagger):
            if excerpt.batch.raw:
                yield _TaggedText(excerpt)
            else:
                yield _Sentences(excerpt.source, excerpt.sentences(), excerpt.documents())
        return
    pieces, source = open_source(path, source)
    sentences, documents, size, document = [], [], 0, ""
    for sentence in filter(None, parse(pieces, source)):
        document = sentence.document if sentence.starts_document else document
        sentences.append(sentence)
        documents.append(document)
        size += len(sentence.forms)
        if size >= _PASSAGE_WORDS:
            yield _Sentences(source, sentences, documents)
            sentences, documents, size = [], [], 0
    if sentences:
        yield _Sentences(source, sentences, documents)


class _Sentences:
    def __init__(self, source: Source, sentences: list[Sentence], documents: list[str]) -> None:
        self.source, self._sentences, self._documents = source, sentences, documents
        self.bounds = list(accumulate((len(each.forms) for each in sentences), initial=0))

    def columns(self) -> list[str]:
        own = dict.fromkeys(chain.from_iterable(each.columns for each in self._sentences))
        return ["form", "token", *own]

    def cells(self, column: str) -> list[str]:
        cells: list[str] = []
        for sentence in self._sentences:
            if column not in ("form", "token"):
                cells += sentence.columns.get(column) or [EMPTY] * len(sentence)
                continue
            done = len(cells)
            cells += sentence.forms
            for first, end, form in sentence.multiwords if column == "token" else ():
                cells[done + first : done + end] = [form] * (end - first)
        return cells

    def sentence(self, number: int) -> Sentence:
        return self._sentences[number]

    def document(self, number: int) -> str:
        return self._documents[number]


class _TaggedText:
    """Making every sentence an object would take longer than tagging it, so few are made."""

    def __init__(self, excerpt: "Excerpt") -> None:
        self.source, self._excerpt, self._batch = excerpt.source, excerpt, excerpt.batch
        self.bounds: list[int] = self._batch.word_bounds.tolist()

    def columns(self) -> list[str]:
        return ["form", "token", *self._batch.columns]

    def cells(self, column: str) -> list[str]:
        from ..core.columns import Column

        batch = self._batch
        if column == "token":
            word_counts = batch.first_word[1:] - batch.first_word[:-1]
            return Column(batch.forms, batch.tokens.repeat(word_counts)).cells()
        return (
            Column(batch.forms, batch.words) if column == "form" else batch.columns[column]
        ).cells()

    def sentence(self, number: int) -> Sentence:
        batch, (forms, spaces, lines, _) = self._batch, self._tables
        first, end = batch.first_token[number : number + 2].tolist()
        sentence = Sentence(
            forms[slice(*self.bounds[number : number + 2])],
            spaces=spaces[first:end],
            line=lines[number],
        )
        if len(sentence) > end - first:
            words = (batch.first_word[first : end + 1] - self.bounds[number]).tolist()
            tokens = zip(words, words[1:], batch.tokens[first:end].tolist(), strict=False)
            sentence.multiwords = [
                Multiword(a, b, batch.forms[form]) for a, b, form in tokens if b - a > 1
            ]
        if self._offsets:
            sentence.starts, sentence.ends = (side[first:end].tolist() for side in self._offsets)
        return sentence

    def document(self, number: int) -> str:
        return self._tables[-1][number]

    @cached_property
    def _tables(self) -> tuple[list[str], list[str], list[int], list[str]]:
        excerpt = self._excerpt
        return (
            self.cells("form"),
            self._batch.spaces().cells(),
            excerpt.lines(),
            excerpt.documents(),
        )

    @cached_property
    def _offsets(self) -> "tuple[Longs, Longs] | None":
        return self._excerpt.offsets()
