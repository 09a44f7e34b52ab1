"""The prose of a stretch of XML, HTML or Markdown, with all that is needed to put it back."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Longs

from ...core.batch import Batch
from ...core.hashing import code_points
from ...core.raw_text import Mend, RawText
from ...core.sentence import Sentence
from ...defaults import MAX_SENTENCE_WORDS
from ..format import Source
from ..limits import too_long
from ..passages import Passages, Placement, sentence_starts

_START_TAG = re.compile(r"""<[^\s<>!?/]+(?:[^<>"']|"[^"]*"|'[^']*')*+>""")


# A `place` counts characters in the prose, an `at` in the written markup, an `offset` in the file.
# The last two differ where an entity or a CDATA section had to be spelt out.
class Run(NamedTuple):
    """Prose that is written in one piece. If its sizes differ, it is a reference such as &amp;."""

    place: int
    size: int
    at: int
    written_size: int
    offset: int
    file_size: int


class Element(NamedTuple):
    """An element of the input that a sentence or a word may run into or out of."""

    place: int
    end_place: int
    at: int
    end_at: int  # after its end tag
    is_wall: bool  # whether no added element may hold it


class GivenWord(NamedTuple):
    """A <w> or <pc> of the input. The parts of one word share their `place`."""

    place: int
    end_place: int
    at: int
    end_at: int
    attributes_at: int
    has_lemma: bool
    has_pos: bool
    has_msd: bool


class Mark(NamedTuple):
    """A tag, a comment or a skipped element, to be shown between tokens."""

    place: int
    at: int
    end_at: int


@dataclass
class MarkedPassages(Passages):
    """The rows of each array are tuples of a class above, in the order of the prose."""

    written: str
    first_line: int
    document: str
    prefix: str  # of the TEI elements, with its colon
    runs: Longs
    elements: Longs
    words: Longs
    sentences: Longs  # the place and end place of each <s> of the input
    marks: Longs

    def adjusted(self, raw: RawText, source: Source) -> RawText:
        if not (len(raw.starts) and len(self.words) + len(self.sentences)):
            return raw
        starts, ends = self._tokens_round_words(raw) if len(self.words) else (raw.starts, raw.ends)
        is_first = np.zeros(len(starts) + 1, np.bool_)
        is_first[np.searchsorted(starts, sentence_starts(raw))] = True
        firsts, stops = np.searchsorted(starts, self.sentences.T)
        is_first &= ~covered(firsts, stops, len(is_first))
        is_first[firsts] = is_first[stops] = is_first[0] = is_first[-1] = True
        first_token = np.flatnonzero(is_first).astype(np.int32)
        stops = np.append(starts[first_token[1:-1]], len(raw.text))
        raw = raw._replace(starts=starts, ends=ends, first_token=first_token, stops=stops)
        # The search may cut the tokens anew, but not across the end of a sentence.
        firsts, lasts = np.searchsorted(stops, (raw.rivals[:, 0], raw.rivals[:, 1] - 1), "right")
        raw = raw._replace(rivals=raw.rivals[firsts == lasts])
        if len(self.words):
            raw = raw._replace(mends=_mends_inside_tokens(raw), fixed=True)
        if (sizes := np.diff(first_token)).max() > MAX_SENTENCE_WORDS:
            raise too_long(source, self.lines(raw)[sizes.argmax()])
        return raw

    def _tokens_round_words(self, raw: RawText) -> tuple[Longs, Longs]:
        """The given words, and what they leave of the splitter's tokens."""
        is_last_part = np.append(np.diff(self.words[:, 0]) > 0, True)
        word_starts, word_ends = self.words[is_last_part, :2].T
        cuts = np.unique(np.concatenate((raw.starts, raw.ends, word_starts, word_ends)))
        size = len(self.text) + 1
        is_free = covered(raw.starts, raw.ends, size) & ~covered(word_starts, word_ends, size)
        left = np.transpose((cuts[:-1], cuts[1:]))[is_free[cuts[:-1]]]
        for span in np.flatnonzero(np.isin(left, self.words[:, :2]).any(axis=1)).tolist():
            left[span] = trimmed(self.text[slice(*left[span])], left[span, 0])
        spans = np.concatenate((left[left[:, 0] < left[:, 1]], self.words[is_last_part, :2]))
        starts, ends = spans[np.argsort(spans[:, 0])].T
        return starts.copy(), ends.copy()

    def offsets(self, raw: RawText) -> tuple[Longs, Longs]:
        return self._mapped(raw.starts, raw.ends, Run._fields.index("offset"))

    def written_spans(self, starts: Longs, ends: Longs) -> tuple[Longs, Longs]:
        """Where spans of the prose start and end in `written`."""
        return self._mapped(starts, ends, Run._fields.index("at"))

    def _mapped(self, starts: Longs, ends: Longs, column: int) -> tuple[Longs, Longs]:
        places, sizes = self.runs[:, 0], self.runs[:, 1]
        targets, target_sizes = self.runs[:, column], self.runs[:, column + 1]
        is_even = sizes == target_sizes
        first = np.searchsorted(places, starts, "right") - 1
        last = np.searchsorted(places, ends, "left") - 1
        return (
            targets[first] + np.where(is_even[first], starts - places[first], 0),
            targets[last] + np.where(is_even[last], ends - places[last], target_sizes[last]),
        )

    def lines(self, raw: RawText) -> list[int]:
        starts = sentence_starts(raw)
        line_ends = np.flatnonzero(code_points(self.written) == ord("\n"))
        lines = np.searchsorted(line_ends, self.written_spans(starts, starts + 1)[0])
        found: list[int] = (lines + self.first_line).tolist()
        return found

    def placement(self, batch: Batch) -> Placement:
        assert batch.raw
        starts, ends = self.offsets(batch.raw)
        return Placement.of_text(batch, True, self.document)._replace(starts=starts, ends=ends)

    def with_markup(self, sentences: list[Sentence], raw: RawText) -> list[Sentence]:
        """End tags that directly follow a sentence stay with it. Other marks lead the next."""
        sentences = [*sentences, Sentence([])]
        bounds = list(pairwise([*raw.first_token.tolist(), len(raw.starts) + 1]))
        tokens = np.searchsorted(raw.starts, self.marks[:, 0]).tolist()
        number = 0
        for token, (at, end_at) in zip(tokens, self.marks[:, 1:].tolist(), strict=True):
            if not (mark := _on_one_line(self.written[at:end_at])):
                continue
            while token >= bounds[number][1] + mark.startswith("</"):
                number += 1
            sentences[number].markup.append((token - bounds[number][0], mark))
        return sentences if sentences[-1].markup else sentences[:-1]


def _mends_inside_tokens(raw: RawText) -> list[Mend]:
    """The splitter's mends that still apply, and one for each other line break in a given word."""
    in_token = covered(raw.starts, raw.ends, len(raw.text) + 1)
    holders = np.searchsorted(raw.starts, [mend.start for mend in raw.mends], "right") - 1
    pairs = zip(raw.mends, raw.ends[holders].tolist(), strict=True)
    mends = [mend for mend, token_end in pairs if mend.end < token_end and in_token[mend.start]]
    for start, end, _ in mends:
        in_token[start:end] = False
    breaks = np.flatnonzero(in_token[:-1] & (code_points(raw.text) == ord("\n")))
    return sorted(mends + [Mend(place, place + 1, "") for place in breaks.tolist()])


def covered(starts: Longs, ends: Longs, size: int) -> Flags:
    """Which positions below `size` lie in one of the spans."""
    changes = np.bincount(starts, minlength=size) - np.bincount(ends, minlength=size)
    return np.cumsum(changes) > 0


def trimmed(text: str, place: int) -> tuple[int, int]:
    """The span of a text that stands at that place, without the white space round it."""
    return place + len(text) - len(text.lstrip()), place + len(text.rstrip())


def _on_one_line(mark: str) -> str:
    """The mark as a structure line of a vertical file, where a tag ends at its first `>`."""
    if mark.count(">") > 1 and _START_TAG.fullmatch(mark):
        mark = mark[:-1].replace(">", "&gt;") + ">"
    return " ".join(mark.split())
