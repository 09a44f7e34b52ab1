"""Sentences from text that arrives in pieces."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from tagchain.fst.arrays import Ints, Longs, offsets_of

from ...core.raw_text import RawText
from ...defaults import MAX_SENTENCE_WORDS
from ...errors import InputError
from .atoms import END, START
from .boundaries import SENTENCE
from .marking import Marked, Marker

LONGEST_LINE = 20 * MAX_SENTENCE_WORDS
LONGEST_SPACE = 1_000_000
_WINDOW = 1 << 16
_SHORT_BACKLOG = 2_000
_REST_OF_LINE = r"[^\S\r\n]*+(?:\r\n?+|\n)"
_PARAGRAPH_END = {False: re.compile(_REST_OF_LINE * 2), True: re.compile(_REST_OF_LINE)}


def last_cut(text: str, *, lines: bool = False) -> int:
    """The last offset at which `text` can be cut into parts to segment apart, or 0 if none."""
    match = re.match(rf"(?s).*\S{_PARAGRAPH_END[lines].pattern}(?=\s*+\S)", text)
    return match.end() if match else 0


class Scanner:
    """Holds the text from the start of the first unfinished sentence.

    No decision looks back beyond the start of its sentence, so scanning that text again with
    more after it gives what one scan of the whole would.
    """

    def __init__(self, marker: Marker, lines: bool, offset: int, line: int) -> None:
        self._marker = marker
        self._lines = lines
        self._offset = offset
        self._line = line
        self._leading: list[str] = []
        self._backlog = ""
        self._space = 0  # the length of the white space that ends what has arrived

    def stretches(self, pieces: Iterable[str]) -> Iterator[RawText]:
        """The sentences as soon as they are certain, and last any white space that is left."""
        for text, final in self._texts(pieces):
            yield from self._scan(text, final)
        nothing = np.empty(0, np.int64)
        yield self._stretch("", nothing, nothing, offsets_of([]), nothing)

    def _texts(self, pieces: Iterable[str]) -> Iterator[tuple[str, bool]]:
        arrived: list[str] = []
        size = 0
        for piece in pieces:
            for start in range(0, len(piece), _WINDOW):
                arrived.append(piece[start : start + _WINDOW])
                size += len(arrived[-1])
                self._check_space(arrived)
                # A long backlog is scanned again only once it has grown by half or may have ended.
                backlog = len(self._backlog)
                if backlog < max(_SHORT_BACKLOG, 2 * size) or "\n" in arrived[-1]:
                    yield "".join([self._backlog, *arrived]), False
                    arrived, size = [], 0
        yield "".join([self._backlog, *arrived]), True

    def _scan(self, text: str, final: bool) -> Iterator[RawText]:
        text = self._skip_space(text)
        if not text:
            self._backlog = ""
            return
        marked = self._marker.mark(text, self._lines, final)
        atoms, marks = marked.atoms, marked.marks
        heads = np.flatnonzero(marks)
        bounds = np.flatnonzero(marks[heads] == SENTENCE).astype(np.int32)
        finished = heads[: bounds[-1] + 1]
        starts, ends = atoms[finished, START], atoms[finished[1:] - 1, END]
        if len(ends):
            yield self._finish(text, starts, ends, bounds, marked)
        self._backlog = text[starts[-1] :]
        if len(atoms) > 1:
            self._check_length(len(heads) - len(finished), atoms[-2, END] - starts[-1], self._line)

    def _finish(
        self, text: str, starts: Longs, ends: Longs, bounds: Ints, marked: Marked
    ) -> RawText:
        """The sentences between `bounds`. The last start is that of the unfinished one."""
        last_ends, stops = ends[bounds[1:] - 1], starts[bounds[1:]]
        for sentence in np.flatnonzero(stops - last_ends > 1).tolist():
            if match := _PARAGRAPH_END[self._lines].match(
                text, last_ends[sentence], stops[sentence]
            ):
                stops[sentence] = match.end()
        tokens, lengths = np.diff(bounds), last_ends - starts[bounds[:-1]]
        too_long = (tokens > MAX_SENTENCE_WORDS) | (lengths > LONGEST_LINE)
        for sentence in too_long.nonzero()[0].tolist():
            line = self._line + text.count("\n", 0, starts[bounds[sentence]])
            self._check_length(tokens[sentence], lengths[sentence], line)
        stretch = self._stretch(text[: stops[-1]], starts[:-1], ends, bounds, stops)
        shift = self._offset - stretch.offset
        stretch = stretch._replace(
            mends=[mend.moved(shift) for mend in marked.mends if mend.end < ends[-1]],
            rivals=np.add(marked.rivals, (shift, shift, 0)),
        )
        self._leading = [text[stops[-1] : starts[-1]]]
        self._offset += int(starts[-1])
        self._line += text.count("\n", 0, starts[-1])
        return stretch

    def _stretch(
        self, text: str, starts: Longs, ends: Longs, bounds: Ints, stops: Longs
    ) -> RawText:
        """A text that starts at the scanner's place, with the white space that was put by."""
        leading = "".join(self._leading)
        shift, line = len(leading), self._line - leading.count("\n")
        places = starts + shift, ends + shift, bounds, stops + shift
        return RawText(leading + text, self._offset - shift, line, *places)

    def _skip_space(self, text: str) -> str:
        rest = text.lstrip()
        if space := text[: len(text) - len(rest)]:
            self._leading.append(space)
            self._offset += len(space)
            self._line += space.count("\n")
        return rest

    def _check_space(self, arrived: list[str]) -> None:
        last = arrived[-1]
        run = self._space + len(last) - len(last.lstrip())
        self._space = run if last.isspace() else len(last) - len(last.rstrip())
        if run > LONGEST_SPACE:
            read = "".join([self._backlog, *arrived])
            line = self._line + read.count("\n", 0, len(read) - len(last.lstrip()))
            raise InputError(
                f"line {line}: more than {LONGEST_SPACE:,} white-space characters stand in a row; "
                "remove them"
            )

    def _check_length(self, tokens: int, characters: int, line: int) -> None:
        if self._lines and (tokens > MAX_SENTENCE_WORDS or characters > LONGEST_LINE):
            raise InputError(
                f"line {line}: this sentence passes the limit of {MAX_SENTENCE_WORDS:,} "
                f"tokens or {LONGEST_LINE:,} characters; read the input as text, not lines"
            )
