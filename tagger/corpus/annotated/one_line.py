"""A sentence a line, already split: bare words (`tokens`), or `word/TAG` (`slash`)."""

import re
from functools import partial

import numpy as np

from tagchain.fst.arrays import Ints

from ...core.batch import Batch, interned
from ...core.columns import Column, Field, Slices, gather
from ...core.placement import Placement
from ...defaults import MAX_SENTENCE_WORDS
from ..format import Format, Layout
from ..limits import too_long
from ..source import Source
from .lines import Lines, line_reader, separators

# A space inside a word (12 500) is written as a no-break space, which separates nothing.
_NO_BREAK = "\u00a0"
_ITEM = re.compile(r"\S+(?:[\u00a0\u202f]+\S+)*")
_SLASH_IN_TAG = "\u2215"


def _items(line: str) -> list[str]:
    line = line.lstrip("\ufeff")
    return _ITEM.findall(line) if _NO_BREAK in line or "\u202f" in line else line.split()


def _read(lines: Lines, source: Source, tagged: bool = False) -> tuple[Batch, int]:
    sentences = list(map(_items, lines.strings()))
    numbers = [number for number, items in enumerate(sentences, source.first_line) if items]
    if len(longest := max(sentences, key=len, default=[])) > MAX_SENTENCE_WORDS:
        raise too_long(source, source.first_line + sentences.index(longest))
    items, bounds = interned(list(filter(None, sentences)))
    given = {}
    if tagged:
        forms = items.map(lambda item: item.rpartition("/")[0])
        given["tag"] = items.map(lambda item: item.rpartition("/")[2].replace(_SLASH_IN_TAG, "/"))
        for row in np.flatnonzero(~(forms.test(bool) & given["tag"].test(bool)))[:1]:
            item = items.values[items.rows[row]]
            problem = f"{item[:40]!r} is not word/TAG; mend it, or see --input-format"
            raise source.error(numbers[np.searchsorted(bounds, row, "right") - 1], problem)
        items = forms.distinct()
    placement = Placement.of_lines(numbers, len(items.rows))
    return Batch.of_input(items, bounds, given, placement, bool(source.expand)), len(lines)


def sentence_lines(bounds: Ints, *fields: Field) -> Slices:
    """A line for each run of items that is not empty. Spaces part the items."""
    items = gather(separators(bounds, " "), *fields).grouped(bounds)
    return gather(items, Column.where(np.diff(bounds) > 0, "\n"))


def _unbroken(text: str) -> str:
    return text.replace(" ", _NO_BREAK)


def _write_tokens(batch: Batch, ids: Slices, layout: Layout) -> Slices:
    return sentence_lines(batch.word_bounds, Column(batch.forms, batch.words).map(_unbroken))


def _write_slash(batch: Batch, ids: Slices, layout: Layout) -> Slices:
    forms, tags = Column(batch.forms, batch.words), batch.column("tag", "upos", "xpos")
    tags = tags.map(lambda tag: _unbroken(tag).replace("/", _SLASH_IN_TAG))
    return sentence_lines(batch.word_bounds, forms.map(_unbroken), "/", tags)


TOKENS = Format(line_reader(_read), write=_write_tokens, boundary=r"\n")
SLASH = Format(line_reader(partial(_read, tagged=True)), write=_write_slash, boundary=r"\n")
