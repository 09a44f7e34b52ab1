"""Sentences from text that arrives in pieces."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from tagchain.corpus.sentence import Sentence
from tagchain.defaults import MAX_SENTENCE_WORDS, MAX_WORD_CHARACTERS
from tagchain.errors import InputError
from tagchain.fst.arrays import Longs
from tagchain.lexicon.hashing import code_points
from tagchain.segmentation.atoms import END, GAP, PARAGRAPH, START, TIGHT, find_atoms
from tagchain.segmentation.boundaries import SENTENCE, Weights, mark_boundaries
from tagchain.segmentation.slices import slices_of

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

    def sentences(self, pieces: Iterable[str]) -> Iterator[Sentence]:
        last = None
        for text, final in self._texts(pieces):
            for last in self._scan(text, final):
                yield last
        if last and last.spaces:
            last.spaces[-1] += "".join(self._leading)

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

    def _scan(self, text: str, final: bool) -> Iterator[Sentence]:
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
        bounds = np.flatnonzero(marks[heads] == SENTENCE).tolist()
        finished = heads[: bounds[-1] + 1]
        starts, ends = atoms[finished, START], atoms[finished[1:] - 1, END]
        if len(ends):
            yield from self._spell(text, starts, ends, bounds)
        self._backlog = text[starts[-1] :]
        if len(atoms) > 1:
            self._check_length(len(heads) - len(finished), atoms[-2, END] - starts[-1])

    def _spell(
        self, text: str, starts: Longs, ends: Longs, bounds: list[int]
    ) -> Iterator[Sentence]:
        """Make the sentences between `bounds`. The last start is that of the unfinished one."""
        codes, offset = code_points(text), self._offset
        forms = slices_of(codes, starts[:-1], ends, absent="\n")
        spaces = slices_of(codes, ends, starts[1:], absent="x")
        far_starts, far_ends = (starts + offset).tolist(), (ends + offset).tolist()
        paragraph_end = _PARAGRAPH_END[self._lines]
        leading = "".join(self._leading)
        for first, stop in pairwise(bounds):
            start, end = far_starts[first] - offset, far_ends[stop - 1] - offset
            self._check_length(stop - first, end - start)
            space = spaces[stop - 1]
            if len(space) > 1 and (match := paragraph_end.match(space)):
                spaces[stop - 1] = match[0]
            yield Sentence(
                forms[first:stop],
                text=text[start:end],
                starts=far_starts[first:stop],
                ends=far_ends[first:stop],
                spaces=spaces[first:stop],
                leading=leading,
                line=self._line,
            )
            leading = space[len(spaces[stop - 1]) :]
            self._line += text.count("\n", start, end + len(space))
        self._leading = [leading]
        self._offset = far_starts[-1]

    def _skip_space(self, text: str) -> str:
        rest = text.lstrip()
        if space := text[: len(text) - len(rest)]:
            self._leading.append(space)
            self._offset += len(space)
            self._line += space.count("\n")
        return rest

    def _check_length(self, tokens: int, characters: int) -> None:
        if self._lines and (tokens > MAX_SENTENCE_WORDS or characters > LONGEST_LINE):
            raise InputError(
                f"line {self._line}: this sentence passes the limit of {MAX_SENTENCE_WORDS:,} "
                f"tokens or {LONGEST_LINE:,} characters; read the input as text, not lines"
            )


def _settled(atoms: Longs) -> Longs:
    """Drop the atoms of an unfinished last word, which could yet turn out to be a link."""
    spaced = np.flatnonzero(atoms[:, GAP])
    far = np.searchsorted(atoms[:, START], atoms[-1, START] - 2 * MAX_WORD_CHARACTERS)
    return atoms[: max(spaced[-1] if len(spaced) else 0, far - 1) + 1]
