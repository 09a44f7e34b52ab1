"""Sentences from text that arrives in pieces."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints, Longs

from ...core.raw_text import Mend, RawText
from ...defaults import MAX_SENTENCE_WORDS
from ...errors import InputError
from .atoms import Atoms, Bytes
from .boundaries import SENTENCE

LONGEST_LINE = 20 * MAX_SENTENCE_WORDS
LONGEST_SPACE = 1_000_000
_WINDOW = 1 << 16
_SHORT_BACKLOG = 2_000
_REST_OF_LINE = r"[^\S\r\n]*+(?:\r\n?+|\n)"
_PARAGRAPH_END = {False: re.compile(_REST_OF_LINE * 2), True: re.compile(_REST_OF_LINE)}


class Marked(NamedTuple):
    """The atoms of a text, and the marks of those that begin tokens and sentences."""

    atoms: Atoms
    marks: Bytes
    mends: list[Mend]  # inside tokens
    rivals: Longs  # in the finished sentences, as `RawText` has them


def last_cut(text: str, *, lines: bool = False) -> int:
    """The last offset at which `text` can be cut into parts to segment apart, or 0 if none."""
    match = re.match(rf"(?s).*\S{_PARAGRAPH_END[lines].pattern}(?=\s*+\S)", text)
    return match.end() if match else 0


class Scanner:
    """Holds the text from the start of the first unfinished sentence.

    No decision looks back beyond the start of its sentence, so scanning that text again with
    more after it gives what one scan of the whole would. `mark` is `Segmenter.mark`.
    """

    def __init__(
        self, mark: Callable[[str, bool, bool], Marked], lines: bool, offset: int, line: int
    ) -> None:
        self._mark, self._lines = mark, lines
        self._offset, self._line = offset, line  # of the backlog
        self._leading: list[str] = []  # the white space before the backlog
        self._backlog = ""
        self._space = 0  # the length of the white space that ends what has arrived

    def stretches(self, pieces: Iterable[str]) -> Iterator[RawText]:
        """The sentences as soon as they are certain, and last any white space that is left.

        An empty piece, which tells that the input has paused, is passed on as an empty stretch.
        """
        stretch = None
        for text, final in self._texts(pieces):
            if not (text or final):
                yield self._white_space()._replace(text="")
            elif stretch := self._scan(self._skip_space(text), final):
                yield stretch
        if stretch is None or any(self._leading):
            yield self._white_space()

    def _white_space(self) -> RawText:
        nothing = np.empty(0, np.int64)
        return self._stretch("", nothing, nothing, np.zeros(1, np.int32), nothing)

    def _texts(self, pieces: Iterable[str]) -> Iterator[tuple[str, bool]]:
        """Each text to scan, and whether it is the last."""
        arrived: list[str] = []
        size = 0
        # Where no piece has to be waited for, the last part is scanned only once.
        to_come = sum(map(len, pieces)) if isinstance(pieces, Sequence) else -1
        for piece in pieces:
            if not piece:
                yield "", False
            for start in range(0, len(piece), _WINDOW):
                arrived.append(part := piece[start : start + _WINDOW])
                size, to_come = size + len(part), to_come - len(part)
                self._check_space(arrived)
                # A long backlog is scanned again only once it has grown by half or may have ended.
                if to_come and (len(self._backlog) < max(_SHORT_BACKLOG, 2 * size) or "\n" in part):
                    yield "".join([self._backlog, *arrived]), False
                    arrived, size = [], 0
        yield "".join([self._backlog, *arrived]), True

    def _scan(self, text: str, final: bool) -> RawText | None:
        """The finished sentences of a text, if it has any. The rest becomes the backlog."""
        if not text:
            self._backlog = ""
            return None
        atoms, marks, mends, rivals = self._mark(text, self._lines, final)
        heads = marks.nonzero()[0]
        bounds = (marks[heads] == SENTENCE).nonzero()[0].astype(np.int32)
        finished = heads[: bounds[-1] + 1]
        starts, ends = atoms["start"][finished], atoms["end"][finished[1:] - 1]
        done, stretch = int(starts[-1]), None
        if len(ends):
            stops = self._stops(text, starts, ends, bounds)
            stretch = self._stretch(text[: stops[-1]], starts[:-1], ends, bounds, stops)
            if mends or len(rivals):
                shift = self._offset - stretch.offset
                mends = [mend.moved(shift) for mend in mends if mend.end < ends[-1]]
                stretch = stretch._replace(mends=mends, rivals=np.add(rivals, (shift, shift, 0)))
            self._leading = [text[stops[-1] : done]]
            self._offset, self._line = self._offset + done, self._line + text.count("\n", 0, done)
        self._backlog = text[done:]
        if self._lines and len(atoms) > 1:
            _check_length(len(heads) - len(finished), atoms["end"][-2] - done, self._line)
        return stretch

    def _stops(self, text: str, starts: Longs, ends: Longs, bounds: Ints) -> Longs:
        """Where the white space of each sentence stops: after one blank line at the latest."""
        last_ends, stops = ends[bounds[1:] - 1], starts[bounds[1:]]
        paragraph_end = _PARAGRAPH_END[self._lines]
        for sentence in (stops - last_ends > (1 if self._lines else 2)).nonzero()[0].tolist():
            if match := paragraph_end.match(text, last_ends[sentence], stops[sentence]):
                stops[sentence] = match.end()
        if self._lines and len(text) > MAX_SENTENCE_WORDS:
            tokens, lengths = np.diff(bounds), last_ends - starts[bounds[:-1]]
            for sentence in np.flatnonzero(lengths > MAX_SENTENCE_WORDS).tolist():
                line = self._line + text.count("\n", 0, starts[bounds[sentence]])
                _check_length(tokens[sentence], lengths[sentence], line)
        return stops

    def _stretch(
        self, text: str, starts: Longs, ends: Longs, bounds: Ints, stops: Longs
    ) -> RawText:
        """A text that starts at the scanner's place, with the white space that was put by."""
        leading = "".join(self._leading)
        shift, line = len(leading), self._line - leading.count("\n")
        if shift:
            starts, ends, stops = starts + shift, ends + shift, stops + shift
        return RawText(leading + text, self._offset - shift, line, starts, ends, bounds, stops)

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


def _check_length(tokens: int, characters: int, line: int) -> None:
    if tokens > MAX_SENTENCE_WORDS or characters > LONGEST_LINE:
        raise InputError(
            f"line {line}: this sentence passes the limit of {MAX_SENTENCE_WORDS:,} "
            f"tokens or {LONGEST_LINE:,} characters; read the input as text, not lines"
        )
