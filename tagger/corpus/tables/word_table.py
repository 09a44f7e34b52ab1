"""Tagged text as a table: a row for each word, after the other columns of the row it came from.

Words.of_excerpt     the rows of a batch of raw text, with no Python object for a word
Words.of_sentences   the rows of any other sentences
WordTable            numbers the sentences on from part to part, and writes the whole
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import repeat
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from tagchain.fst.arrays import Longs

from ...core.columns import BLANK, Column
from ...core.sentence import EMPTY, EXTRA_COLUMNS, FIGURES, Sentence
from ..annotated.jsonl import other_keys
from ..passages import Excerpt
from .records import Records
from .table_writing import Cells, Part, TableWriter

WORD_COLUMNS = ("sentence", "word", "start", "end", "form", "lemma", "upos", "xpos", "feats")


class Words(NamedTuple):
    given: Part  # the input's other columns
    own: Part  # WORD_COLUMNS, and any that options add; sentences count from 1
    sentences: int

    @classmethod
    def of_excerpt(cls, excerpt: Excerpt) -> "Words":
        batch, offsets = excerpt.batch, excerpt.offsets()
        assert offsets
        sizes, words_of_token = np.diff(batch.word_bounds), np.diff(batch.first_word)
        sentence = np.repeat(np.arange(len(batch)), sizes)
        own: Part = {
            "sentence": sentence + 1,
            "word": np.arange(len(sentence)) - batch.word_bounds[sentence] + 1,
            "start": np.repeat(offsets[0], words_of_token),
            "end": np.repeat(offsets[1], words_of_token),
            "form": Cells(batch.forms, batch.words),
        }
        own |= {name: _cells(name, batch.columns[name]) for name in _shown(batch.columns)}
        for name, values in batch.values.items():
            own[name] = _cells(name, Column(values, sentence.astype(np.int32)))
        return cls({}, own, len(batch)).of_records(excerpt)

    @classmethod
    def of_sentences(cls, ranked: Sequence[Sequence[Sentence]]) -> "Words":
        """Each sentence comes as a list of its copies: one, or one for each of the n best."""
        ranked = [copies for copies in ranked if copies[0].forms]
        sentences = [sentence for copies in ranked for sentence in copies]
        sizes = np.array(list(map(len, sentences)), np.int64)
        of_word = np.repeat(np.arange(len(sentences)), sizes)
        numbers = np.repeat(np.arange(1, len(ranked) + 1), list(map(len, ranked)))
        spans = np.array([span for each in sentences for span in _spans(each)], np.int64)
        own: Part = {
            "sentence": numbers[of_word],
            "word": np.arange(len(of_word)) - (np.cumsum(sizes) - sizes)[of_word] + 1,
            "start": spans.reshape(-1, 2)[:, 0],
            "end": spans.reshape(-1, 2)[:, 1],
            "form": Cells(*Column.of(form for each in sentences for form in each.forms)),
        }
        for name in _shown(dict.fromkeys(name for each in sentences for name in each.columns)):
            cells = (c for s in sentences for c in s.columns.get(name) or repeat(EMPTY, len(s)))
            own[name] = _cells(name, Column.of(cells))
        for name in dict.fromkeys(name for each in sentences for name in each.values):
            values = [each.values.get(name, "") for each in sentences]
            own[name] = _cells(name, Column(values, of_word.astype(np.int32)))
        fields = [other_keys(each) for each in sentences]
        return cls(_by_column(fields, of_word), own, len(ranked))

    def of_records(self, excerpt: Excerpt) -> "Words":
        """These words with the other fields of their records. A record with no word keeps a row."""
        records, raw, sentence = excerpt.passages, excerpt.batch.raw, self.own["sentence"]
        if not (isinstance(records, Records) and raw):
            return self
        assert not isinstance(sentence, Cells)
        of_word = records.record_of_sentence(raw)[sentence - 1]
        wordless = np.setdiff1d(np.arange(len(records.records)), of_word)
        places = np.searchsorted(of_word, wordless)
        own = {name: _with_blanks(column, places) for name, column in self.own.items()}
        numbered = enumerate(records.records, records.first_number)
        fields = [record.others or {"row": number} for number, record in numbered]
        return Words(_by_column(fields, np.insert(of_word, places, wordless)), own, self.sentences)

    def of_file(self, name: str) -> "Words":
        sentence = self.own["sentence"]
        given = {f"input_{key}" if key == "file" else key: c for key, c in self.given.items()}
        return self._replace(
            given={"file": Cells([name], np.zeros(len(sentence), np.int32))} | given
        )

    def numbered_after(self, sentences: int) -> Part:
        sentence = self.own["sentence"]
        assert not isinstance(sentence, Cells)
        return self.own | {"sentence": np.where(sentence == BLANK, BLANK, sentence + sentences)}


class WordTable(TableWriter):
    def __init__(self, format: str) -> None:
        super().__init__(format)
        self._given: dict[str, None] = {}
        self._own = dict.fromkeys(WORD_COLUMNS)
        self._sentences = 0

    def add_words(self, words: Words) -> None:
        self._given |= dict.fromkeys(words.given)
        self._own |= dict.fromkeys(words.own)
        given = {f"given {name}": column for name, column in words.given.items()}
        self.add(words.numbered_after(self._sentences) | given)
        self._sentences += words.sentences

    def finish(self, file: BinaryIO) -> None:
        titles = free_titles(list(self._given), list(self._own))
        given = {f"given {name}": title for name, title in zip(self._given, titles, strict=True)}
        self.write(file, given | {name: name for name in self._own})


def free_titles(given: Sequence[Any], own: Sequence[str]) -> list[Any]:
    """The input's titles. One that is also ours, such as `start`, becomes `input_start`."""
    titles = []
    for name in given:
        title = name
        while title in own or (title != name and title in given):
            title = f"input_{title}"
        titles.append(title)
    return titles


def _shown(columns: dict[str, Any]) -> list[str]:
    """The columns to write. The whole tag is one only where no other column holds it."""
    names = [name for name in (*WORD_COLUMNS[5:], *EXTRA_COLUMNS) if name in columns]
    return names + ["tag"] * ("tag" in columns and {"upos", "xpos", "chunk"}.isdisjoint(names))


def _cells(name: str, column: Column) -> Cells:
    blank = ("",) if name == "lemma" else ("", EMPTY)
    values: list[Any] = [None if value in blank else value for value in column.values]
    if name in FIGURES:
        with suppress(ValueError):
            values = [value and (int if name == "rank" else float)(value) for value in values]
    return Cells(values, column.rows)


def _spans(sentence: Sentence) -> list[tuple[int, int]]:
    if not (sentence.starts and sentence.ends):
        return [(BLANK, BLANK)] * len(sentence)
    tokens = zip(sentence.token_ranges(), sentence.starts, sentence.ends, strict=True)
    return [(start, end) for (first, stop, _), start, end in tokens for _ in range(first, stop)]


def _by_column(fields: list[dict[str, Any]], rows: Longs) -> Part:
    names = dict.fromkeys(name for each in fields for name in each)
    return {name: Cells([each.get(name) for each in fields], rows) for name in names}


def _with_blanks(column: Cells | Longs, places: Longs) -> Cells | Longs:
    if isinstance(column, Cells):
        return Cells(
            [*column.values, None],
            np.insert(column.rows.astype(np.int64), places, len(column.values)),
        )
    return np.insert(column, places, BLANK)
