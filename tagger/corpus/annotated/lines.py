"""What the formats of lines share: reading a block of whole sentences at a time, and its cells."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from io import IncrementalNewlineDecoder
from itertools import chain

import numpy as np

from tagchain.fst.arrays import Flags, Ints, Longs

from ...core.batch import Batch
from ...core.columns import Column, Field, Slices, at, gather
from ...defaults import MAX_LINE_CHARACTERS, MAX_SENTENCE_WORDS, MAX_WORD_CHARACTERS
from ..limits import check_sentence, too_long
from ..passages import Excerpt
from ..source import Source
from ..tables.dialect import table_lines


class Lines:
    """Whole lines of text, each of which ends in LF."""

    def __init__(self, text: str) -> None:
        self.text, self.slices = text, Slices.split(text, "\n")

    def __len__(self) -> int:
        return len(self.slices.ends)

    def strings(self) -> list[str]:
        return self.text.split("\n")[:-1]

    def after(self, count: int) -> str:
        """The text without that many lines."""
        data, starts, ends = self.slices
        return str(data[starts[count] : ends[-1] + 1].data, "utf-8") if count < len(self) else ""


BlockReader = Callable[[Lines, Source], tuple[Batch, int]]
"""Takes lines, and gives the sentences that they finish and the number of lines that those take.

If `source.ends_input`, all the lines are taken.
"""

_MOST_LINES = 4 * MAX_SENTENCE_WORDS  # of one sentence, with its comments or its markup
_TAB, _NEWLINE, _SPACE = b"\t\n "
_BYTE_ORDER_MARK = "\ufeff".encode()[0]


def line_reader(
    read_block: BlockReader, bulk: int = 1
) -> Callable[[Iterable[str], Source], Iterator[Excerpt]]:
    """A format's `read`, from a function that reads a block of lines."""

    def read(pieces: Iterable[str], source: Source) -> Iterator[Excerpt]:
        newlines = IncrementalNewlineDecoder(None, translate=True)
        held: list[str] = []
        size = left = 0
        for piece in chain(pieces, [None]):
            # What is left of a long sentence is read again only once it has grown by half.
            if piece and size < max(bulk * source.portion, 1.5 * left):
                held.append(newlines.decode(piece))
                size += len(piece)
                continue
            text = "".join([*held, newlines.decode(piece or "", final=piece is None)])
            text += "\n" if piece is None and text and text[-1] != "\n" else ""
            lines = Lines(text[: (end := text.rfind("\n") + 1)])
            block = source if piece is None else replace(source, ends_input=False)
            batch, taken = _read_checked(read_block, lines, block, is_last=piece is None)
            if len(batch):
                yield Excerpt.of_input(batch, block)
            if len(text) - end > MAX_LINE_CHARACTERS:
                problem = f"is longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
                raise source.error(source.first_line + len(lines), problem)
            held = [lines.after(taken) + text[end:]]
            size = left = len(held[0])
            document = "" if len(batch.tokens) else source.document
            source = replace(source, first_line=source.first_line + taken, document=document)

    return read


def _read_checked(
    read_block: BlockReader, lines: Lines, source: Source, is_last: bool
) -> tuple[Batch, int]:
    """Raises InputError, with its line, for a sentence or word that passes a limit."""
    batch, taken = read_block(lines, replace(source, ends_input=is_last))
    if not taken and len(lines) > _MOST_LINES:
        batch, taken = read_block(lines, replace(source, ends_input=True))
        if len(batch.tokens):
            raise too_long(source, batch.lines()[0])
    longest = max(map(len, batch.forms), default=0)
    if (
        longest > MAX_WORD_CHARACTERS
        or np.diff(batch.first_token).max(initial=0) > MAX_SENTENCE_WORDS
    ):
        for sentence in batch.sentences():
            check_sentence(sentence, source)
    return batch, taken


class Table:
    """Lines of cells, however the file parts and pads them. A header counts as a blank line."""

    def __init__(self, lines: Lines, source: Source) -> None:
        self.lines = lines.slices
        if self._needs_cleaning(source):
            clean = dict(table_lines([lines.text], source))
            numbers = range(source.first_line, source.first_line + len(lines))
            self.lines = Slices.split("".join([clean.get(n, "") + "\n" for n in numbers]), "\n")
        self.is_blank = self.lines.starts == self.lines.ends
        self.first_bytes = self.lines.data[self.lines.starts]

    def _needs_cleaning(self, source: Source) -> bool:
        data, starts, ends = self.lines
        return bool(
            source.separator != "\t"
            or source.quoted
            or source.header_line >= source.first_line
            or any(byte in data[starts] for byte in (_SPACE, _BYTE_ORDER_MARK))
            or any(byte in data[ends - 1] for byte in (_SPACE, _TAB))
        )

    @cached_property
    def _cell_ends(self) -> tuple[Longs, Longs]:
        """-1 and then where each cell ends, and which of these precedes each line."""
        data = self.lines.data
        ends = np.flatnonzero(data - np.uint8(_TAB) <= _NEWLINE - _TAB)
        return np.append(-1, ends), np.append(0, np.flatnonzero(data[ends] == _NEWLINE) + 1)

    def widths(self, rows: Longs) -> Longs:
        """The number of cells on each of those lines."""
        return np.diff(self._cell_ends[1])[rows]

    def has_empty_cell(self, rows: Longs) -> Flags:
        """Whether each of those lines has a cell that holds nothing."""
        ends, firsts = self._cell_ends
        return np.diff(np.searchsorted(np.flatnonzero(np.diff(ends) == 1), firsts))[rows] > 0

    def cells(self, rows: Longs, count: int) -> list[Slices]:
        """The first columns of those lines. A cell is empty where a line is too short."""
        all_ends, firsts = self._cell_ends
        places, lasts = firsts[rows], firsts[rows + 1]
        ends, columns = all_ends.take(places), []
        for _ in range(count):
            places = np.minimum(places + 1, lasts)
            starts, ends = ends + 1, all_ends.take(places)
            columns.append(Slices(self.lines.data, np.minimum(starts, ends, out=starts), ends))
        return columns

    def line(self, row: int) -> str:
        """The text of one line, for a message."""
        return self.lines.take(np.array([row])).cells()[0]

    def paragraphs(self, rows: Longs, is_last: bool) -> tuple[Ints, int]:
        """The bounds in `rows` of the runs that a blank line ends, and the lines that they take."""
        ends = np.flatnonzero(np.append(self.is_blank, is_last)[rows + 1]) + 1
        taken = int(rows[ends[-1] - 1]) + 2 if len(ends) else 0
        return np.append(0, ends).astype(np.int32), len(self.is_blank) if is_last else taken


def stripped(cells: Slices) -> Column:
    """The cells without the spaces round them."""
    column = cells.column()
    if " " not in "".join(column.values):
        return column
    return column.map(lambda cell: cell.strip(" ")).distinct()


def framed(bounds: Ints, opening: list[Field], items: list[Field], closing: list[Field]) -> Slices:
    """For each run of items: its opening, the fields of each item, and its closing."""
    size = int(bounds[-1])
    if not np.diff(bounds).all():
        return gather(*opening, gather(*items).grouped(bounds), *closing)
    # If each run has a first and a last item to carry the rest, no item is copied twice.
    first, last = at(bounds[:-1], size, *opening), at(bounds[1:] - 1, size, *closing)
    return gather(first, *items, last).grouped(bounds)


def positions(bounds: Ints) -> Longs:
    """For each item of consecutive runs, its place in its run, counted from 1."""
    return np.arange(1, bounds[-1] + 1) - np.repeat(bounds[:-1], np.diff(bounds))


def separators(bounds: Ints, text: str) -> Column:
    """A field that has the text before each item of consecutive runs, but for the first of each."""
    return Column.where(positions(bounds) > 1, text)
