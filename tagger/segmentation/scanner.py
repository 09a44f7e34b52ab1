"""Sentences from text that arrives in pieces."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from tagchain.fst.arrays import Ints, Longs, offsets_of

from ..core.raw_text import RawText
from ..defaults import MAX_SENTENCE_WORDS, MAX_WORD_CHARACTERS
from ..errors import InputError
from .atoms import END, GAP, PARAGRAPH, START, TIGHT, find_atoms
from .boundaries import SENTENCE, Weights, mark_boundaries

LONGEST_LINE = 20 * MAX_SENTENCE_WORDS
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

    def __init__(self, weights: Weights, lines: bool, offset: int, line: int) -> None:
        self._weights = weights
        self._lines = lines
        self._offset = offset
        self._line = line
        self._leading: list[str] = []
        self._backlog = ""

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
        # A last carriage return may be half of a line break.
        atoms = find_atoms(text if final else text.removesuffix("\r"), self._lines)
        if final:
            atoms[-1, GAP] = PARAGRAPH
        elif atoms[-1, GAP] == TIGHT:
            atoms = _settled(atoms)
        marks = np.zeros(len(atoms), np.int8)
        mark_boundaries(atoms, self._weights, self._lines, marks)

        heads = np.flatnonzero(marks)
        bounds = np.flatnonzero(marks[heads] == SENTENCE).astype(np.int32)
        finished = heads[: bounds[-1] + 1]
        starts, ends = atoms[finished, START], atoms[finished[1:] - 1, END]
        if len(ends):
            yield self._finish(text, starts, ends, bounds)
        self._backlog = text[starts[-1] :]
        if len(atoms) > 1:
            self._check_length(len(heads) - len(finished), atoms[-2, END] - starts[-1], self._line)

    def _finish(self, text: str, starts: Longs, ends: Longs, bounds: Ints) -> RawText:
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

    def _check_length(self, tokens: int, characters: int, line: int) -> None:
        if self._lines and (tokens > MAX_SENTENCE_WORDS or characters > LONGEST_LINE):
            raise InputError(
                f"line {line}: this sentence passes the limit of {MAX_SENTENCE_WORDS:,} "
                f"tokens or {LONGEST_LINE:,} characters; read the input as text, not lines"
            )


def _settled(atoms: Longs) -> Longs:
    """Drop the atoms of an unfinished last word, which could yet turn out to be a link."""
    spaced = np.flatnonzero(atoms[:, GAP])
    far = np.searchsorted(atoms[:, START], atoms[-1, START] - 2 * MAX_WORD_CHARACTERS)
    return atoms[: max(spaced[-1] if len(spaced) else 0, far - 1) + 1]
