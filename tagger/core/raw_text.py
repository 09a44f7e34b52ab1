"""A stretch of raw text, and where its tokens and sentences are."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints, Longs, offsets_of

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

    @classmethod
    def joined(cls, parts: Sequence["RawText"]) -> "RawText":
        """One stretch from consecutive ones."""
        first, text = parts[0], "".join(part.text for part in parts)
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
        return cls(text, first.offset, first.line, *places, mends, fixed, rivals)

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

    def space_ends(self) -> Longs:
        """Where the white space after each token ends."""
        ends = np.roll(self.starts, -1)
        ends[self.first_token[1:] - 1] = self.stops
        return ends

    def sentence_texts(self) -> list[str]:
        """Each sentence from its first token to its last, with the line breaks between tokens."""
        raw = self.mended()
        return raw._slices(raw.starts[raw.first_token[:-1]], raw.ends[raw.first_token[1:] - 1])

    def leading_spaces(self) -> list[str]:
        """For each sentence, the white space before it that no earlier sentence holds."""
        return self._slices(np.append(0, self.stops)[:-1], self.starts[self.first_token[:-1]])

    def lines(self) -> list[int]:
        """The line of the input on which each sentence starts."""
        lines, line, counted = [], self.line, 0
        for start in self.starts[self.first_token[:-1]].tolist():
            line, counted = line + self.text.count("\n", counted, start), start
            lines.append(line)
        return lines

    def _slices(self, starts: Longs, ends: Longs) -> list[str]:
        text = self.text
        return [text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]


def gathered(stretches: Iterable[RawText], tokens: int) -> Iterator[list[RawText]]:
    """Consecutive groups of about that many tokens. Final white space stays with the last one."""
    group: list[RawText] = []
    size = 0
    for stretch in stretches:
        if size >= tokens and len(stretch.starts):
            yield group
            group, size = [], 0
        group.append(stretch)
        size += len(stretch.starts)
    if size:
        yield group
