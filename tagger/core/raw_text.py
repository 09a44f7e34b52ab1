"""A stretch of raw text, and where its tokens and sentences are."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints, Longs, offsets_of

from .columns import Column
from .hashing import code_points

_BLANK_LINE = re.compile(r"(?:\r\n?+|\n)[^\S\r\n]*+[\r\n]")
NO_RIVALS = np.empty((0, 3), np.int64)


class Mend(NamedTuple):
    """A part of a token that its form spells otherwise, such as a hyphen and a line break."""

    start: int
    end: int
    replacement: str

    def moved(self, shift: int) -> "Mend":
        return Mend(self.start + shift, self.end + shift, self.replacement)


def mended_text(text: str, mends: Sequence[Mend]) -> str:
    parts: list[str] = []
    done = 0
    for start, end, replacement in mends:
        parts += text[done:start], replacement
        done = end
    return "".join([*parts, text[done:]]) if mends else text


def mend_shifts(mends: Sequence[Mend]) -> Longs:
    """How many characters are gone before the first mend, and after each."""
    return np.cumsum([0, *(end - start - len(replacement) for start, end, replacement in mends)])


class RawText(NamedTuple):
    """Whole sentences, with the white space before and after them. Places count from `text`.

    The white space between two sentences is the first one's up to its stop, and then leads the
    second. A stretch with no sentence is the white space that ends an input.
    """

    text: str
    offset: int  # of `text` in the whole input
    line: int  # on which `text` starts
    starts: Longs  # for each token
    ends: Longs
    first_token: Ints  # for each sentence, and then the number of tokens
    stops: Longs  # for each sentence
    mends: Sequence[Mend] = ()  # each inside one token
    fixed: bool = False  # whether the input gave the tokens, so that the search may not cut anew
    rivals: Longs = NO_RIVALS  # other spans that may be tokens: a start, an end and a cost's grade
    starts_paragraph: bool = True

    @classmethod
    def joined(cls, parts: Sequence["RawText"]) -> "RawText":
        """One stretch from consecutive ones."""
        first, text = parts[0], "".join(part.text for part in parts)
        if not any(len(part.starts) for part in parts[1:]):
            stops = first.stops.copy()
            stops[-1:] = len(text)
            return first._replace(text=text, stops=stops)
        shifted = [
            [
                places + (part.offset - first.offset)
                for places in (part.starts, part.ends, part.stops)
            ]
            for part in parts
        ]
        starts, ends, stops = map(np.concatenate, zip(*shifted, strict=True))
        stops[-1:] = len(text)
        first_token = offsets_of(np.concatenate([np.diff(part.first_token) for part in parts]))
        mends = [mend.moved(part.offset - first.offset) for part in parts for mend in part.mends]
        fixed = any(part.fixed for part in parts)
        rivals = np.concatenate(
            [part.rivals + np.multiply((1, 1, 0), part.offset - first.offset) for part in parts]
        )
        places = starts, ends, first_token, stops
        return cls(
            text, first.offset, first.line, *places, mends, fixed, rivals, first.starts_paragraph
        )

    def before(self, offset: int) -> "RawText":
        """The sentences that start before that offset in the whole input."""
        count = int(np.searchsorted(self.starts[self.first_token[:-1]], offset - self.offset))
        tokens = self.first_token[count]
        text = self.text[: self.stops[count - 1] if count else 0]
        return self._replace(
            text=text,
            starts=self.starts[:tokens],
            ends=self.ends[:tokens],
            first_token=self.first_token[: count + 1],
            stops=self.stops[:count],
            mends=[mend for mend in self.mends if mend.end < len(text)],
            rivals=self.rivals[self.rivals[:, 0] < len(text)],
        )

    def mended(self) -> "RawText":
        """With a text in which each token is spelt as its form. Its places are not the input's."""
        if not self.mends:
            return self
        shifts, places = mend_shifts(self.mends), [mend.end for mend in self.mends]
        starts, ends, stops, spans = (
            each - shifts[np.searchsorted(places, each, "right")]
            for each in (self.starts, self.ends, self.stops, self.rivals[:, :2])
        )
        text = mended_text(self.text, self.mends)
        rivals = np.column_stack((spans, self.rivals[:, 2]))
        return self._replace(
            text=text, starts=starts, ends=ends, stops=stops, mends=(), rivals=rivals
        )

    def spaces(self) -> Column:
        """The white space after each token."""
        ends = np.empty_like(self.ends)
        ends[:-1], ends[self.first_token[1:] - 1] = self.starts[1:], self.stops
        return Column.of_spans(self.text, self.ends, ends)

    def gaps(self) -> tuple[Column, Column]:
        """The white space before each sentence: all of it, and what no earlier sentence holds."""
        starts = self.starts[self.first_token[:-1]]
        after = np.zeros((2, len(starts)), np.int64)
        after[0, 1:], after[1, 1:] = self.ends[self.first_token[1:-1] - 1], self.stops[:-1]
        return Column.of_spans(self.text, after[0], starts), Column.of_spans(
            self.text, after[1], starts
        )

    def sentence_texts(self) -> list[str]:
        """Each sentence from its first token to its last, with the line breaks between tokens."""
        raw = self.mended()
        starts, ends = raw.starts[raw.first_token[:-1]], raw.ends[raw.first_token[1:] - 1]
        return [raw.text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]

    def lines(self) -> list[int]:
        """The line of the input on which each sentence starts."""
        line_ends = (code_points(self.text) == ord("\n")).nonzero()[0]
        before = line_ends.searchsorted(self.starts[self.first_token[:-1]])
        lines: list[int] = (before + self.line).tolist()
        return lines


def ends_paragraph(text: str) -> bool:
    """Whether the white space that ends the text holds a blank line."""
    return _BLANK_LINE.search(text, len(text.rstrip())) is not None


def gathered(stretches: Iterable[RawText], tokens: int) -> Iterator[list[RawText]]:
    """Consecutive groups of about that many tokens. Final white space stays with the last one.

    A stretch with no text says that the input has paused, and ends a group.
    """
    group: list[RawText] = []
    size, before = 0, None
    for stretch in stretches:
        if size and (not stretch.text or (size >= tokens and len(stretch.starts))):
            yield group
            group, size, before = [], 0, group[-1].text
        if before is not None and not group:
            stretch = stretch._replace(starts_paragraph=ends_paragraph(before))
        if stretch.text:
            group.append(stretch)
        if len(stretch.starts):
            size += len(stretch.starts) + len(stretch.text) // 100
    if size:
        yield group
