"""A stretch of markup as a tree in arrays, so that no Python runs for each tag or word.

The text is cut into items: tags, comments, references, runs of words and the white space between
runs. An element is known by the number of its start tag. Item 0 stands for the whole stretch.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from html import unescape

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Flags, Ints, Longs
from tagchain.fst.compiled.jit import inner_kernel, subroutine

from ...core.columns import Column
from ...core.hashing import code_points

Codes = NDArray[np.uint32]
Smalls = NDArray[np.int8]

# The kinds of item. A run has no white space but single spaces between its words.
START, EMPTY_TAG, END, COMMENT, UNCLOSED, SPACE, LINE_END, BLANK_LINE, RUN, REFERENCE, CDATA = (
    range(11)
)
_LESS, _GREATER, _SLASH, _AMPERSAND, _SEMICOLON, _EQUALS, _HASH = map(ord, "<>/&;=#")
_BANG, _QUESTION, _STOP, _DASH, _OPEN, _CLOSE, _QUOTE, _APOSTROPHE = map(ord, "!?.-[]\"'")
_LF, _CR, _BLANK, _IDEOGRAPHIC_STOP = map(ord, "\n\r 。")
_LONG_RUN = 200
"""A longer run ends with its sentence, so that a very long paragraph can be cut there."""


def local_name(name: str) -> str:
    """A name without its prefix, in lower case."""
    return name.rpartition(":")[2].lower()


def is_among(values: Longs | Smalls | Codes, *wanted: int) -> Flags:
    """As `np.isin`, which is several times slower for a few values."""
    found: Flags = np.logical_or.reduce([values == int(each) for each in wanted])
    return found


@dataclass(frozen=True)
class Tree:
    """Each array but `attributes` has a row for each item."""

    text: str
    kinds: Longs
    starts: Longs  # in `text`
    ends: Longs
    names: Column  # of tags, without their prefix and in lower case
    parents: Longs  # of an end tag, its own element
    lasts: Longs  # the last item of an element, and of any other item itself
    attributes: Longs  # rows of an item, and the span of a value
    attribute_names: Column

    @classmethod
    def of(
        cls, text: str, is_whole: bool = True, may_stay_open: Callable[[str], bool] | None = None
    ) -> "Tree":
        """Unless the text `is_whole`, a tag that it breaks off is an UNCLOSED item.

        Given `may_stay_open`, the markup is taken to be as loose as HTML. An element is then empty
        if no end tag has its name, unless that function is true of the name.
        """
        size, is_loose = len(text), may_stay_open is not None
        items, found = np.empty((4, size + 2), np.int64), np.empty((size // 2 + 1, 5), np.int64)
        count, attribute_count = _scan(
            code_points(text + "\0" * 4), is_whole, is_loose, items, found
        )
        kinds, bounds, name_starts, name_ends = items[:, : count + 1].copy()
        kinds, found = kinds[:-1], found[:attribute_count]
        tags = np.flatnonzero(kinds <= END)
        spelt = Column.of_spans(
            text,
            np.concatenate((name_starts[tags], found[:, 3])),
            np.concatenate((name_ends[tags], found[:, 4])),
        )
        values, numbers = Column.of(map(local_name, spelt.values))
        names = Column(values, np.zeros(count, np.int32))  # item 0 has the first name, ""
        names.rows[tags] = numbers[spelt.rows[: len(tags)]]
        if may_stay_open is not None:
            is_paired = np.array([not name or may_stay_open(name) for name in values])
            is_paired[names.rows[kinds == END]] = True
            kinds[(kinds == START) & ~is_paired[names.rows]] = EMPTY_TAG
        parents, lasts = np.zeros(count, np.int64), np.arange(count)
        _nest(kinds, names.rows, np.zeros(len(values), np.int64), parents, lasts)
        attributes = found[:, :3].copy(), Column(values, numbers[spelt.rows[len(tags) :]])
        return cls(text, kinds, bounds[:-1], bounds[1:].copy(), names, parents, lasts, *attributes)

    def before(self, item: int) -> "Tree":
        """The tree of the items before that one. Elements that are still open end there."""
        kept = slice(np.searchsorted(self.attributes[:, 0], item))
        return replace(
            self,
            text=self.text[: self.starts[item]],
            kinds=self.kinds[:item],
            starts=self.starts[:item],
            ends=self.ends[:item],
            names=Column(self.names.values, self.names.rows[:item]),
            parents=self.parents[:item],
            lasts=np.minimum(self.lasts[:item], item - 1),
            attributes=self.attributes[kept],
            attribute_names=Column(self.names.values, self.attribute_names.rows[kept]),
        )

    def written(self, items: Longs) -> Column:
        """The markup or text of those items."""
        return Column.of_spans(self.text, self.starts[items], self.ends[items])

    def named(self, *names: str) -> Longs:
        """The elements that have one of those names."""
        if not any(name in names for name in self.names.values):
            return np.empty(0, np.int64)
        return np.flatnonzero(self.names.test(names.__contains__) & (self.kinds < END))

    def attribute(self, *names: str) -> tuple[Longs, Longs, Longs]:
        """The elements that have an attribute of one of those names, and where its value is."""
        has_any = any(name in names for name in self.names.values)
        chosen = np.flatnonzero(self.attribute_names.test(names.__contains__) if has_any else [])
        items, starts, ends = self.attributes.take(chosen, axis=0).T
        return items, starts, ends

    def values(self, *names: str) -> Column:
        """For each item, the value of its attribute of one of those names, or ""."""
        items, starts, ends = self.attribute(*names)
        found = Column.of_spans(self.text, starts, ends).map(unescape)
        return found.spread(items, len(self.kinds), "")

    def innermost(self, elements: Longs | Flags) -> Longs:
        """For each item, the innermost of those elements that it belongs to, or 0."""
        found = np.zeros(len(self.kinds), np.int64)
        found[elements] = 1
        if found.any():
            _inherit(self.parents, found)
        return found

    def children(self, parents: Longs, *names: str) -> Longs:
        """The elements of those names that stand directly in one of `parents`."""
        found = self.named(*names)
        return found[np.isin(self.parents[found], parents)]

    def ancestors(self, item: int) -> list[int]:
        """The elements that are open where an item starts, from the outermost."""
        found = [item]
        while parent := int(self.parents[found[-1]]):
            found.append(parent)
        return found[:0:-1]


@inner_kernel
def _scan(
    codes: Codes, is_whole: bool, is_loose: bool, items: Longs, attributes: Longs
) -> tuple[int, int]:
    """Fill in the kind, start and name of each item, and count the items and the attributes."""
    size, at, count, found = len(codes) - 4, 0, 1, 0
    items[0, 0] = items[1, 0] = items[2, 0] = items[3, 0] = 0
    while at < size:
        code, after, kind, end = codes[at], codes[at + 1], RUN, at + 1
        if _is_white(code):
            kind, end = SPACE, at
            while _is_white(codes[end]):
                if codes[end] == _LF or (codes[end] == _CR and codes[end + 1] != _LF):
                    kind = min(kind + 1, BLANK_LINE)
                end += 1
        elif code == _AMPERSAND:
            while _is_in_name(codes[end], is_loose) or codes[end] == _HASH:
                end += 1
            kind, end = REFERENCE, end + (codes[end] == _SEMICOLON)
        elif code != _LESS:
            end = _run_end(codes, at)
        elif after in (_BANG, _QUESTION):
            kind, end = _comment(codes, at, size, is_loose)
        else:
            name = end = at + 1 + (after == _SLASH)
            if _is_letter(codes[name]) or not is_loose:
                end = _name_end(codes, name)
                items[2, count], items[3, count] = name, end
                end, more = _attributes(codes, end, count, attributes, found)
            if codes[end] == _GREATER and end > name:
                kind = END if after == _SLASH else EMPTY_TAG if codes[end - 1] == _SLASH else START
                end, found = end + 1, more
            elif end >= size and not is_whole:
                kind = UNCLOSED
            else:
                end = at + 1
        items[0, count], items[1, count] = kind, at
        at, count = end, count + 1
    items[1, count] = size
    return count, found


@subroutine
def _is_white(code: int) -> bool:
    return code == _BLANK or 9 <= code <= 13


@subroutine
def _is_letter(code: int) -> bool:
    return 97 <= code | 32 <= 122


@subroutine
def _is_in_name(code: int, is_loose: bool) -> bool:
    if is_loose:
        return _is_letter(code) or 48 <= code <= 57
    return code > _BLANK and code != _SEMICOLON


@subroutine
def _run_end(codes: Codes, start: int) -> int:
    end = start + 1
    while True:
        code = codes[np.uint64(end)]
        if code <= _BLANK:
            after, last = codes[np.uint64(end + 1)], codes[np.uint64(end - 1)]
            if code != _BLANK or after <= _BLANK or after in (_LESS, _AMPERSAND):
                return end
            if end - start > _LONG_RUN and last in (_STOP, _BANG, _QUESTION):
                return end
        elif code in (_LESS, _AMPERSAND):
            return end
        elif code == _IDEOGRAPHIC_STOP and end - start > _LONG_RUN:
            return end + 1
        end += 1


@subroutine
def _name_end(codes: Codes, end: int) -> int:
    while codes[end] > _BLANK and codes[end] != _SLASH and not _LESS <= codes[end] <= _GREATER:
        end += 1
    return end


@subroutine
def _attributes(codes: Codes, at: int, item: int, found: Longs, count: int) -> tuple[int, int]:
    """Go on to the > that ends a tag, or to a < or the end of the text if there is none."""
    while codes[at] != _GREATER and codes[at] != _LESS and codes[at]:
        name, name_end = at, _name_end(codes, at)
        if name_end == name:
            at += 1
            continue
        at = name_end
        while _is_white(codes[at]):
            at += 1
        start = end = at
        if codes[at] == _EQUALS:
            at += 1
            while _is_white(codes[at]):
                at += 1
            start, end, quote = at, _name_end(codes, at), codes[at]
            if quote in (_QUOTE, _APOSTROPHE):
                start = end = at + 1
                while codes[end] != quote and codes[end] != _LESS and codes[end]:
                    end += 1
            at = end + (start > at and codes[end] == quote)
        found[count, 0], found[count, 1], found[count, 2] = item, start, end
        found[count, 3], found[count, 4], count = name, name_end, count + 1
    return at, count


@subroutine
def _comment(codes: Codes, at: int, size: int, is_loose: bool) -> tuple[int, int]:
    """The kind and end of a comment, CDATA section, processing instruction or declaration."""
    kind, mark, needed, quote = COMMENT, 0, 0, 0  # so many marks come before the closing >
    if codes[at + 2] == _DASH and codes[at + 3] == _DASH:
        mark, needed, at = _DASH, 2, at + 2
    elif codes[at + 1] == _QUESTION and not is_loose:
        mark, needed = _QUESTION, 1
    elif codes[at + 2] == _OPEN and not is_loose:
        kind, mark, needed = CDATA, _CLOSE, 2
    seen = 0
    for end in range(at + 2, size):
        code = codes[end]
        is_declaration = not (needed or is_loose)  # which [ ends too, as it leads to others
        if is_declaration and (code == quote if quote else code in (_QUOTE, _APOSTROPHE)):
            quote = 0 if quote else code
        elif (
            not quote
            and seen >= needed
            and (code == _GREATER or (is_declaration and code == _OPEN))
        ):
            return kind, end + 1
        seen = seen + 1 if code == mark else 0
    return UNCLOSED, size


@inner_kernel
def _nest(kinds: Longs, names: Ints, open_counts: Longs, parents: Longs, lasts: Longs) -> None:
    """An end tag closes the innermost element of its name. If there is none, it is an empty tag."""
    current = 0
    for item in range(1, len(kinds)):
        name = names[item]
        if kinds[item] == END and not open_counts[name]:
            kinds[item] = EMPTY_TAG
        while kinds[item] == END and names[current] != name:
            lasts[current] = item - 1
            open_counts[names[current]] -= 1
            current = parents[current]
        parents[item] = current
        if kinds[item] == START:
            current = item
            open_counts[name] += 1
        elif kinds[item] == END:
            lasts[current], current = item, parents[current]
            open_counts[name] -= 1
    while current:
        lasts[current], current = len(kinds) - 1, parents[current]
    lasts[0] = len(kinds) - 1


@inner_kernel
def _inherit(parents: Longs, found: Longs) -> None:
    found[0] = 0
    for item in range(1, len(found)):
        found[item] = item if found[item] else found[parents[item]]
