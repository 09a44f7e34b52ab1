"""Tagged text as a table: a row for each word, after the other columns of the row it came from.

Words       the rows of one batch, with no Python object for a word
WordTable   numbers the sentences on from part to part, and writes the whole
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Ints, Longs

from ...core.columns import BLANK, Column
from ...core.sentence import EMPTY, EXTRA_COLUMNS, FIELDS, FIGURES
from ...errors import InputError
from ..passages import Excerpt
from .records import Records
from .table_writing import Cells, Part, TableWriter

WORD_COLUMNS = ("sentence", "word", "start", "end", "form", "lemma", "upos", "xpos", "feats")
MAX_KEYS = 1000


class Words(NamedTuple):
    given: Part  # the input's other columns
    own: Part  # WORD_COLUMNS, and any that options add; sentences count from 1
    sentences: int

    @classmethod
    def of_ranks(cls, ranks: Sequence[tuple[Excerpt, Flags]]) -> "Words":
        """From a finished excerpt for each of the n best, with the sentences that have that rank.

        A record with no word keeps a row.
        """
        (batch, _, records), parts = ranks[0][0], [_own(*rank) for rank in ranks]
        own = parts[0] if len(parts) == 1 else _merged(parts)
        sentence, has_words = own["sentence"], np.diff(batch.first_token) > 0
        assert not isinstance(sentence, Cells)
        own["sentence"] = np.cumsum(has_words.astype(np.int64))[sentence]
        if isinstance(records, Records) and batch.raw:
            fields, rows = records.other_fields(), records.text_of_sentence(batch.raw)[sentence]
            wordless = np.flatnonzero(np.bincount(rows, minlength=len(fields)) == 0)
            if len(places := np.searchsorted(rows, wordless)):
                own = {name: _with_blanks(column, places) for name, column in own.items()}
                rows = np.insert(rows, places, wordless)
        else:
            fields, rows = batch.placed.other_fields(), sentence
        given = _by_column(fields, rows.astype(np.int32))
        if isinstance(records, Records) and records.typed is not None:
            for name in given.keys() & set(records.typed.column_names):
                typed = records.typed[name].take(records.owners).combine_chunks()
                given[name] = given[name]._replace(typed=typed)
        # The further columns of a vertical file, and of a table of ours that is tagged again.
        further = {name: own.pop(name) for name in _further(batch.columns)}
        return cls({**given, **further}, own, int(has_words.sum()))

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
        self._sentences = self._widest = 0

    def add_words(self, words: Words) -> None:
        self._given |= dict.fromkeys(words.given)
        self._widest = max(self._widest, len(words.given))
        _check_width(len(self._given), self._widest)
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


def _own(excerpt: Excerpt, is_shown: Flags) -> Part:
    """Our columns for the flagged sentences, which count from 0."""
    batch, words_of_token = excerpt.batch, np.diff(excerpt.batch.first_word)
    sentence = np.repeat(np.arange(len(batch)), np.diff(batch.word_bounds))
    own: Part = {
        "sentence": sentence,
        "word": np.arange(len(sentence)) - batch.word_bounds[sentence] + 1,
        "start": np.repeat(batch.placed.starts, words_of_token),
        "end": np.repeat(batch.placed.ends, words_of_token),
        "form": Cells(batch.forms, batch.words),
    }
    own |= {
        name: _cells(name, batch.columns[name])
        for name in (*_shown(batch.columns), *_further(batch.columns))
    }
    for name in ("start", "end") if not batch.raw else ():
        if (given := batch.columns.get(name)) is not None:
            places = [int(v) if v.isdecimal() and len(v) < 19 else BLANK for v in given.values]
            own[name] = np.array(places, np.int64)[given.rows]
    for name, values in batch.values.items():
        own[name] = _cells(name, Column.of(values).take(sentence))
    return own if is_shown.all() else _taken(own, np.flatnonzero(is_shown[sentence]))


def _merged(parts: list[Part]) -> Part:
    """The rows of all the parts, with those of one sentence together."""
    merged: Part = {}
    for name in parts[0]:
        columns: list[Any] = [part[name] for part in parts]
        if isinstance(columns[0], Cells):
            shifts = np.cumsum([0, *(len(each.values) for each in columns)]).tolist()
            rows = np.concatenate([c.rows + by for c, by in zip(columns, shifts, strict=False)])
            merged[name] = Cells([value for each in columns for value in each.values], rows)
        else:
            merged[name] = np.concatenate(columns)
    return _taken(merged, np.argsort(np.asarray(merged["sentence"]), kind="stable"))


def _taken(part: Part, rows: Longs) -> Part:
    return {
        name: each._replace(rows=each.rows[rows]) if isinstance(each, Cells) else each[rows]
        for name, each in part.items()
    }


def _shown(columns: dict[str, Any]) -> list[str]:
    """The columns to write. The whole tag is one only where no other column holds it."""
    names = [name for name in (*WORD_COLUMNS[5:], *EXTRA_COLUMNS) if name in columns]
    is_held = "tag" not in columns or not {"upos", "xpos", "chunk"}.isdisjoint(names)
    return names if is_held else [*names, "tag"]


def _further(columns: dict[str, Any]) -> list[str]:
    known = (*WORD_COLUMNS, *FIELDS, *EXTRA_COLUMNS, *FIGURES, "tag", "sentence_id", "word_number")
    return [name for name in columns if name not in known]


def _cells(name: str, column: Column) -> Cells:
    blank = ("",) if name == "lemma" else ("", EMPTY)
    values: list[Any] = [None if value in blank else value for value in column.values]
    if name in FIGURES:
        with suppress(ValueError):
            values = [value and (int if name == "rank" else float)(value) for value in values]
    return Cells(values, column.rows)


def _by_column(fields: list[dict[str, Any]], rows: Ints) -> dict[str, Cells]:
    names = dict.fromkeys(chain.from_iterable(fields))
    _check_width(len(names), max(map(len, fields), default=0))
    return {name: Cells([each.get(name) for each in fields], rows) for name in names}


def _check_width(columns: int, widest_row: int) -> None:
    if columns > max(MAX_KEYS, 2 * widest_row):
        raise InputError(
            f"the records have {columns:,} or more different keys, and a table takes a column for "
            f"at most {MAX_KEYS:,}; write JSON instead, as with -o tagged.jsonl"
        )


def _with_blanks(column: Cells | Longs, places: Longs) -> Cells | Longs:
    if isinstance(column, Cells):
        return Cells([*column.values, None], np.insert(column.rows, places, len(column.values)))
    return np.insert(column, places, BLANK)
