"""Texts or a pandas DataFrame in, and a DataFrame with a row for each word out."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from tagchain.fst.arrays import Longs

from ...core.batch import Batch
from ...core.checks import check_text
from ...core.columns import BLANK
from ...errors import InputError
from ..binary import require
from ..raw import split_passages
from ..source import Source
from .columns import choose_texts
from .dialect import SAMPLE_ROWS
from .records import Record, gather_records
from .table_writing import Cells
from .word_table import WORD_COLUMNS, Words, free_titles

_NUMBERS = WORD_COLUMNS[:4]


def word_frame(
    texts: Any, column: str | None, source: Source, run: Callable[[Batch], Batch]
) -> Any:
    """See `Tagger.table`. `source` has the splitter, and `run` tags a batch."""
    pandas = require("pandas", "a table in Python")
    others, cells = _others_and_texts(pandas, texts, column)
    parts, rows, sentences = [], [np.empty(0, np.int64)], 0
    records = (Record({"text": cell}, number) for number, cell in enumerate(cells, 1))
    for passages in gather_records(records, ["text"], source):
        excerpt = split_passages(passages, source)
        batch = run(excerpt.batch) if len(excerpt.batch) else excerpt.batch
        words = Words.of_ranks(
            [(excerpt._replace(batch=batch).finished(), np.ones(len(batch), bool))]
        )
        own = words.numbered_after(sentences).items()
        parts.append(pandas.DataFrame({name: _array(each) for name, each in own}))
        rows.append(np.array(_array(words.given["row"])) - 1)
        sentences += words.sentences
    found = pandas.concat(parts, ignore_index=True) if parts else pandas.DataFrame()
    found = found.reindex(columns=list(dict.fromkeys((*WORD_COLUMNS, *found.columns))))
    for name in _NUMBERS:
        found[name] = found[name].astype("Int64").replace(BLANK, pandas.NA)
    table = others.iloc[np.concatenate(rows)]
    table = table.set_axis(free_titles(list(table.columns), list(found.columns)), axis=1)
    joined = pandas.concat([table.reset_index(drop=True), found], axis=1)
    keeps_index = isinstance(texts, pandas.DataFrame | pandas.Series)
    return joined.set_axis(table.index) if keeps_index else joined


def _others_and_texts(pandas: Any, texts: Any, column: str | None) -> tuple[Any, list[Any]]:
    if isinstance(texts, pandas.Series):
        texts, column = texts.to_frame("text"), "text"
    if isinstance(texts, pandas.DataFrame):
        names = [str(name) for name in texts.columns]
        samples = {name: _cells(texts.iloc[:SAMPLE_ROWS, at]) for at, name in enumerate(names)}
        chosen = () if column is None else (str(column),)
        at = names.index(choose_texts(samples, chosen, "text_column=", "the DataFrame")[0])
        return texts.iloc[:, np.arange(len(names)) != at], _cells(texts.iloc[:, at])
    if isinstance(texts, dict) or not isinstance(texts, Iterable):
        raise InputError(f"a table is made from texts or a DataFrame, not {type(texts).__name__}")
    cells = [texts] if isinstance(texts, str | bytes) else list(texts)
    cells = _cells(pandas.Series(cells, dtype=object))
    for cell in cells:
        check_text("" if cell is None else cell)
    return pandas.DataFrame({"document": range(len(cells))}), cells


def _array(column: Cells | Longs) -> Any:
    if not isinstance(column, Cells):
        return column
    return np.fromiter(column.values, object, len(column.values))[column.rows].tolist()


def _cells(series: Any) -> list[Any]:
    return [None if absent else cell for cell, absent in zip(series, series.isna(), strict=True)]
