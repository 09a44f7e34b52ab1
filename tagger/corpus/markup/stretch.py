"""The prose of a stretch of markup, with all that is needed to put it back."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Longs, offsets_of

from ...core.batch import Batch, batched
from ...core.columns import Column
from ...core.hashing import code_points
from ...core.placement import Placement
from ...core.raw_text import Mend, RawText
from ...core.sentence import EMPTY
from ...core.tagset import UPOS_TAGS
from ...defaults import MAX_SENTENCE_WORDS
from ..limits import too_long
from ..passages import Passages, sentence_starts
from ..source import Source
from .elements import Role, Vocabulary
from .tree import SPACE, Smalls, Tree, is_among

_START_TAG = re.compile(r"""<[^\s<>!?/]+(?:[^<>"']|"[^"]*"|'[^']*')*+>""")
_COLUMNS = {"lemma": "lemma", "pos": "upos", "msd": "feats"}  # by attribute
_APART = {Role.SENTENCE: re.compile("\n\n"), Role.WORD: re.compile(r"\n\n|\S\s|\s\S")}
"""What shows, between two parts, that they are not to be read as one."""
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])


class Trace(NamedTuple):
    """Spans of a text, in order, and the spans of another text that they were made from.

    Two spans of one size match character by character. Others, as & and &amp;, match as wholes.
    """

    starts: Longs
    ends: Longs
    origin_starts: Longs
    origin_ends: Longs

    @classmethod
    def of_replacements(
        cls, text: str, replacements: list[tuple[int, int, str]], shift: int = 0
    ) -> tuple[str, "Trace"]:
        """A text with some spans replaced, and its trace. The old text starts at `shift`."""
        parts, bounds = list[str](), [0]
        for start, end, replacement in replacements:
            parts += text[bounds[-1] : start], replacement
            bounds += start, end
        parts.append(text[bounds[-1] :])
        new, old = np.cumsum([0, *map(len, parts)]), shift + np.array([*bounds, len(text)])
        return "".join(parts), cls(new[:-1], new[1:], old[:-1], old[1:])

    def spans_of(self, starts: Longs, ends: Longs) -> tuple[Longs, Longs]:
        """The first and the last of our spans that each of those spans overlaps."""
        if len(self.starts) == 1:
            return np.zeros_like(starts), np.zeros_like(ends)
        first = np.searchsorted(self.ends, starts, "right")
        last, longer = first.copy(), np.flatnonzero(ends > self.ends.take(first, mode="clip"))
        last[longer] = np.searchsorted(self.starts, ends[longer]) - 1
        return first, last

    def follow(self, starts: Longs, ends: Longs) -> tuple[Longs, Longs]:
        """Where spans of the text start and end in its origin."""
        first, last = self.spans_of(starts, ends)
        is_even = self.ends - self.starts == self.origin_ends - self.origin_starts
        return (
            self.origin_starts[first] + (starts - self.starts[first]) * is_even[first],
            self.origin_ends[last] - (self.ends[last] - ends) * is_even[last],
        )


@dataclass
class TracedPassages(Passages):
    """Prose that can be followed back to its file."""

    traces: list[Trace]  # from the prose, step by step
    first_line: int
    line_ends: Longs  # in the file, from that line on
    document: str

    def offsets(self, raw: RawText) -> tuple[Longs, Longs]:
        return self._in_file(raw.starts, raw.ends)

    def _in_file(self, starts: Longs, ends: Longs) -> tuple[Longs, Longs]:
        for trace in self.traces:
            starts, ends = trace.follow(starts, ends)
        return starts, ends

    def lines(self, raw: RawText) -> list[int]:
        starts = sentence_starts(raw)
        lines = np.searchsorted(self.line_ends, self._in_file(starts, starts + 1)[0])
        found: list[int] = (lines + self.first_line).tolist()
        return found

    def placement(self, batch: Batch) -> Placement:
        assert batch.raw
        starts, ends = self.offsets(batch.raw)
        return Placement.of_raw(batch.raw, self.document)._replace(starts=starts, ends=ends)


def untraced(texts: Iterable[str], line_end: str, source: Source) -> Iterator[TracedPassages]:
    """Portions of the prose of a binary file. Offsets count in that prose, and so do lines.

    Each text ends a paragraph, and each `line_end` what is to be numbered as a line.
    """
    offset, line, document = 0, 1, source.document
    for group in batched(filter(None, texts), source.portion):
        text = "".join(group)
        line_ends = offset + np.array(
            [end.start() for end in re.finditer(line_end, text)], np.int64
        )
        yield TracedPassages(
            text, [Trace.of_replacements(text, [], offset)[1]], line, line_ends, document
        )
        offset, line, document = offset + len(text), line + len(line_ends), ""


class Given(NamedTuple):
    """The words, or the sentences, that the input marks itself."""

    starts: Longs  # in the prose
    ends: Longs
    parts: Longs  # their elements
    is_first: Flags  # for each part


@dataclass
class MarkedPassages(TracedPassages):
    """Prose with its markup. A `place` counts characters in the prose, which is `text`."""

    tree: Tree
    vocabulary: Vocabulary
    roles: Smalls  # for each item of the tree: its `Role`, if it is an element
    is_read: Flags  # whether it is outside all that is left alone
    places: Longs  # how much prose comes before it
    start: int  # in the tree's text, after the start tags that are repeated from earlier portions
    prefix: str  # of the TEI elements, with its colon
    is_tagged_anew: bool  # whether a model will decide which tokens are contractions
    shows_tags: bool  # in vertical output

    @property
    def runs(self) -> Trace:
        """Where the prose is written in the tree's text."""
        return self.traces[0]

    @cached_property
    def words(self) -> Given:
        """Each <w> and <pc> that holds prose."""
        return self._given(Role.WORD)

    @cached_property
    def sentences(self) -> Given:
        """Each <s> that holds prose."""
        return self._given(Role.SENTENCE)

    @cached_property
    def run_parents(self) -> Longs:
        """The element that holds each run."""
        return self.tree.parents[np.searchsorted(self.tree.ends, self.runs.origin_starts, "right")]

    def _given(self, role: Role) -> Given:
        parts = np.flatnonzero((self.roles == int(role)) & self.is_read)
        starts, ends = self.places[parts], self.places[self.tree.lasts[parts]]
        order = np.argsort(starts, kind="stable")  # notes have moved
        starts, ends = self.trimmed(starts[order], ends[order])
        parts, starts, ends = (each[starts < ends] for each in (parts[order], starts, ends))
        if not len(parts):
            return Given(starts, ends, parts, starts < ends)
        labels = self.tree.values("part").take(parts)
        is_first = ~labels.test(("M", "F").__contains__)
        is_first[1:] |= ~labels.test(("I", "M").__contains__)[:-1]
        is_first[0] = True
        for part in np.flatnonzero(~is_first).tolist():
            between = self.text[ends[part - 1] : starts[part]]
            is_first[part] = bool(_APART[role].search(between))
        return Given(starts[is_first], ends[np.roll(is_first, -1)], parts, is_first)

    def trimmed(self, starts: Longs, ends: Longs) -> tuple[Longs, Longs]:
        """Spans of the prose, without the white space at their edges."""
        starts, ends, is_space = starts.copy(), ends.copy(), self._is_space
        for edges, inside, step in (starts, 0, 1), (ends, -1, -1):
            moving = np.flatnonzero(is_space[edges + inside]) if len(is_space) else edges[:0]
            while len(moving := moving[starts[moving] < ends[moving]]):
                edges[moving] += step
                moving = moving[is_space[edges[moving] + inside]]
        return starts, ends

    @cached_property
    def _is_space(self) -> Flags:
        return _IS_SPACE.take(code_points(self.text), mode="clip")

    def adjusted(self, raw: RawText, source: Source) -> RawText:
        has_words = len(self.words.starts) > 0
        if not (len(raw.starts) and (has_words or len(self.sentences.starts))):
            return raw
        starts, ends = self._tokens_round_words(raw) if has_words else (raw.starts, raw.ends)
        is_first = np.zeros(len(starts) + 1, np.bool_)
        is_first[np.searchsorted(starts, sentence_starts(raw))] = True
        firsts, stops = np.searchsorted(starts, self.sentences[:2])
        is_first &= ~covered(firsts, stops, len(is_first))
        is_first[firsts] = is_first[stops] = is_first[0] = is_first[-1] = True
        first_token = np.flatnonzero(is_first).astype(np.int32)
        stops = np.append(starts[first_token[1:-1]], len(raw.text))
        raw = raw._replace(starts=starts, ends=ends, first_token=first_token, stops=stops)
        # The search may cut the tokens anew, but not across the end of a sentence.
        firsts, lasts = np.searchsorted(stops, (raw.rivals[:, 0], raw.rivals[:, 1] - 1), "right")
        raw = raw._replace(rivals=raw.rivals[firsts == lasts])
        if has_words:
            raw = raw._replace(mends=self._mends_inside_tokens(raw), fixed=True)
        if (sizes := np.diff(first_token)).max() > MAX_SENTENCE_WORDS:
            raise too_long(source, self.lines(raw)[sizes.argmax()])
        return raw

    def _tokens_round_words(self, raw: RawText) -> tuple[Longs, Longs]:
        """The given words, and what they leave of the splitter's tokens."""
        word_starts, word_ends = self.words[:2]
        size = len(self.text) + 1
        is_free = ~covered(word_starts, word_ends, size)
        if not (is_free[:-1] & ~self._is_space).any():
            return word_starts, word_ends
        is_free &= covered(raw.starts, raw.ends, size)
        is_cut = np.zeros(size, np.bool_)
        is_cut[np.concatenate((raw.starts, raw.ends, word_starts, word_ends))] = True
        cuts = np.flatnonzero(is_cut)
        left = np.flatnonzero(is_free[cuts[:-1]])
        starts, ends = self.trimmed(cuts[left], cuts[left + 1])
        return (
            np.sort(np.append(word_starts, starts[starts < ends]), kind="stable"),
            np.sort(np.append(word_ends, ends[starts < ends]), kind="stable"),
        )

    def _mends_inside_tokens(self, raw: RawText) -> list[Mend]:
        """The splitter's mends that still apply, and one for other odd space in a given word.

        Where a line ends in a hyphen, the word's `norm` says whether the hyphen is its own.
        """
        codes, text = code_points(raw.text), raw.text
        odd = np.flatnonzero(self._is_space & ~is_among(codes, 0x20, 0xA0, 0x202F))
        holders = np.searchsorted(self.words.ends, odd, "right").clip(max=len(self.words.ends) - 1)
        is_inside = (self.words.starts[holders] < odd) & (odd < self.words.ends[holders])
        places, words = odd[is_inside].tolist(), holders[is_inside]
        norms = self.tree.values("norm").take(self.words.parts[self.words.is_first][words]).cells()
        mends = {mend.end: mend for mend in raw.mends}
        for place, word, norm in zip(places, words.tolist(), norms, strict=True):
            written = text[self.words.starts[word] : self.words.ends[word]]
            if text[place] != "\n":
                mends.setdefault(place + 1, Mend(place, place + 1, " "))
            elif norm or place + 1 not in mends:
                hyphen = text[place - 1]
                drops = hyphen in "\u00ad¬" or (norm and norm.count(hyphen) < written.count(hyphen))
                mends[place + 1] = Mend(place - 1 if drops else place, place + 1, "")
        found = sorted(mends.values())
        tokens = np.searchsorted(raw.starts, [mend.start for mend in found], "right") - 1
        pairs = zip(found, raw.ends[tokens].tolist(), strict=True)
        return [mend for mend, token_end in pairs if mend.end < token_end]

    def with_annotation(self, batch: Batch) -> Batch:
        """The batch with the `lemma`, `pos` and `msd` of the input's words, where it has any.

        A contraction has its words in `norm` and their values in the others, all joined by `+`.
        """
        if not (batch.raw and len(self.tree.attribute(*_COLUMNS)[0]) and len(self.words.starts)):
            return batch
        tokens, count = np.searchsorted(batch.raw.starts, self.words.starts), len(batch.tokens)
        elements = self.words.parts[self.words.is_first]
        cells = {
            name: self.tree.values(name).take(elements).spread(tokens, count, "")
            for name in ("norm", *_COLUMNS)
        }
        sizes, tag_counts = (_counted(cells[name], "+") + 1 for name in ("norm", "pos"))
        sizes[(sizes != tag_counts) | ~cells["norm"].test(lambda norm: all(norm.split("+")))] = 1
        is_upos = cells["pos"].test(lambda tags: set(tags.split("+")) <= {"", *UPOS_TAGS}).all()
        names = _COLUMNS | ({} if is_upos else {"pos": "tag"})
        present = {column: cells[n] for n, column in names.items() if n in self.tree.names.values}
        if self.is_tagged_anew:
            blank = Column.filled(EMPTY, 1)
            return replace(
                batch, given={n: each.put(sizes > 1, blank) for n, each in present.items()}
            )
        forms = Column(batch.forms, batch.tokens).put(sizes > 1, cells["norm"].take(sizes > 1))
        values, words = _of_words(forms, sizes)
        columns = {name: _of_words(column, sizes) for name, column in present.items()}
        return replace(
            batch, forms=list(values), words=words, first_word=offsets_of(sizes), columns=columns
        )

    def markup(self, raw: RawText) -> list[tuple[int, int, str]]:
        """End tags that directly follow a sentence stay with it. Other tags lead the next."""
        tree, is_read = self.tree, self.is_read
        if not self.shows_tags:
            return []
        # All that is left alone in one place makes one line.
        is_shown = ((tree.kinds < SPACE) | ~is_read) & (tree.ends > self.start)
        goes_on = np.append(~is_read[1:] & ~is_read[:-1] & is_shown[:-1], False)
        firsts, lasts = (np.flatnonzero(is_shown & ~np.roll(goes_on, by)) for by in (1, 0))
        order = np.argsort(self.places[firsts], kind="stable")
        tokens = np.searchsorted(raw.starts, self.places[firsts])
        rows = np.transpose((tokens, tree.starts[firsts], tree.ends[lasts]))[order].tolist()
        found, number, bounds = [], 0, [*raw.first_token.tolist(), len(raw.starts) + 1]
        for token, start, end in rows:
            if line := _on_one_line(tree.text[start:end]):
                while token >= bounds[number + 1] + line.startswith("</"):
                    number += 1
                found.append((number, token - bounds[number], line))
        return found


def _counted(column: Column, character: str) -> Longs:
    return np.array([value.count(character) for value in column.values], np.int64)[column.rows]


def _of_words(column: Column, sizes: Longs) -> Column:
    """A column of tokens as one of words, given how many words each token has."""
    parts: list[str] = []
    for cell, size in zip(column.take(sizes > 1).cells(), sizes[sizes > 1].tolist(), strict=True):
        parts += cell.split("+") if cell.count("+") + 1 == size else [EMPTY] * size
    values, rows = column.take(np.repeat(np.arange(len(sizes)), sizes)).put(
        np.repeat(sizes > 1, sizes), Column.of(parts)
    )
    return Column([value or EMPTY for value in values], rows)


def covered(starts: Longs, ends: Longs, size: int) -> Flags:
    """Which positions below `size` lie in one of the spans, which do not overlap."""
    changes = np.zeros(size, np.int8)
    changes[starts[starts < ends]] = 1
    changes[ends[starts < ends]] -= 1
    return np.cumsum(changes, dtype=np.int8) > 0


def _on_one_line(mark: str) -> str:
    """The mark as a structure line of a vertical file, where a tag ends at its first `>`."""
    if mark.count(">") > 1 and _START_TAG.fullmatch(mark):
        mark = mark[:-1].replace(">", "&gt;") + ">"
    return " ".join(mark.split())
