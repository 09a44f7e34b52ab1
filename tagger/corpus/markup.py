"""Raw text with XML or HTML in it: the tags are set aside, then put back between the tokens."""

import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import unescape
from typing import NamedTuple

from ..core.sentence import Sentence
from .format import Source

_MARKUP = re.compile(
    r"(?P<entity>&#?\w{1,32};)"
    r"|<!--.*?-->|<!\[CDATA\[.*?\]\]>|<(?P<code>script|style)\b[^<>]*(?<!/)>.*?</(?P=code)\s*>"
    r"|(?P<endless><!--|<!\[CDATA\[|<(?:script|style)\b[^<>]*(?<!/)>).*"
    r"|<[!?][^<>]*+>|</?(?P<name>[^\W\d][\w:.-]*+)(?:[\s/][^<>]*+)?>"
    r"|(?P<cut>&#?\w{0,32}|<(?!\s)[^<>]{0,9999}+)\Z",
    re.DOTALL | re.IGNORECASE,
)
_BLOCKS = re.compile(
    r"p|s|u|div\d?|h[1-6r]|head|title|doc|text|body|article|section|blockquote|pre|li|item|d[td]"
    r"|t[rdh]|row|cell|caption|sp|speaker|stage|lg|note|ab|author",
    re.IGNORECASE,
)
_LONGEST_COMMENT = 5_000_000
# Past this many tokens, an <s> is taken to have lost its end tag.
_LONGEST_S = 1_000


class _Edit(NamedTuple):
    """`original` was replaced by what lies from `start` to `end` in the plain text."""

    start: int
    end: int
    original: str


class MarkedText:
    """Tags separate tokens, and those of block elements end sentences. Entities are decoded.

    Offsets refer to the text as given, and a token's space holds any markup that follows it.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._edits: deque[_Edit] = deque()
        self._tags: deque[_Edit] = deque()
        self._shift = 0
        self._arrived: list[str] = []
        self._original = ""
        self._start = self._done = 0

    def strip(self, pieces: Iterable[str]) -> Iterator[str]:
        held, place, line = "", 0, 1
        for piece in pieces:
            self._arrived.append(piece)
            text = held + piece
            parts, done, held = [], 0, ""
            for match in _MARKUP.finditer(text):
                parts.append(text[done : match.start()])
                place += len(parts[-1])
                done = match.end()
                if match["endless"] or match["cut"]:
                    held = match[0]
                else:
                    parts.append(self._replacement(match, place))
                    place += len(parts[-1])
            place += len(text) - done
            line += text.count("\n", 0, len(text) - len(held))
            yield "".join(parts) + text[done:]
            if len(held) > _LONGEST_COMMENT:
                break
        if (last := _MARKUP.match(held)) and last["endless"]:
            problem = f"{held[:20]!r} is not closed; close it, or use --no-markup"
            raise self._source.error(line, problem)
        yield held

    def _replacement(self, match: re.Match[str], place: int) -> str:
        if match["entity"]:
            plain = unescape(match[0]) or " "
        else:
            ends_sentence = _BLOCKS.fullmatch(match["name"] or "") and self._source.format == "text"
            plain = "\n\n" if ends_sentence else " "
            self._tags.append(_Edit(place, place + len(plain), match[0]))
        self._edits.append(_Edit(place, place + len(plain), match[0]))
        return plain

    def restore(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """The stripped text's sentences, as those of the original. An `<s>` is never split."""
        last = unfinished = None
        for plain in sentences:
            last = self._restored(plain)
            if unfinished:
                last = _join(unfinished, last)
            marks = [tag for _, tag in last.markup if tag.startswith(("<s>", "<s ", "</s>"))]
            unfinished = last if marks and marks[-1] != "</s>" and len(last) < _LONGEST_S else None
            if not unfinished:
                yield last
        if last and last.spaces:
            last.spaces[-1] += self._take(sys.maxsize)
        if unfinished:
            yield unfinished
        yield Sentence([], markup=[(0, self._next_tag()) for _ in range(len(self._tags))])

    def _restored(self, plain: Sentence) -> Sentence:
        assert plain.starts and plain.ends and plain.spaces
        stop = plain.ends[-1] + len(plain.spaces[-1])
        markup, starts, ends, gaps = [], [], [], []
        for token, (start, end) in enumerate(zip(plain.starts, plain.ends, strict=True)):
            while self._tags and self._tags[0].start < start:
                markup.append((token, self._next_tag()))
            starts.append(self._offset(start))
            gaps.append(self._take(starts[-1]))
            ends.append(self._offset(end))
            self._take(ends[-1])
        while self._tags and self._tags[0].start < stop and self._tags[0].original[1] == "/":
            markup.append((len(starts), self._next_tag()))
        leading, *spaces = *gaps, self._take(self._offset(stop))
        pairs = zip(plain.forms, spaces, strict=True)
        text = "".join(form + " " * bool(_MARKUP.sub(_entity_only, gap)) for form, gap in pairs)
        placed = replace(plain, starts=starts, ends=ends, spaces=spaces, leading=leading)
        return replace(placed, text=text.strip(), markup=markup)

    def _next_tag(self) -> str:
        return " ".join(self._tags.popleft().original.split())

    def _offset(self, place: int) -> int:
        """Where a place in the plain text is in the original. Places must come in order."""
        while self._edits and self._edits[0].start < place:
            start, end, original = self._edits.popleft()
            self._shift += len(original) - (end - start)
            place = max(place, end)
        return max(place + self._shift, self._done)

    def _take(self, stop: int) -> str:
        """The original text from where the last call stopped."""
        if stop > self._start + len(self._original):
            self._original = "".join([self._original[self._done - self._start :], *self._arrived])
            self._start, self._arrived = self._done, []
        taken = self._original[self._done - self._start : stop - self._start]
        self._done = stop
        return taken


def _entity_only(match: re.Match[str]) -> str:
    return match["entity"] or ""


def _join(first: Sentence, second: Sentence) -> Sentence:
    assert first.starts and first.ends and first.spaces
    first.markup += [(len(first) + token, tag) for token, tag in second.markup]
    first.forms += second.forms
    first.starts += second.starts or ()
    first.ends += second.ends or ()
    first.spaces[-1] += second.leading
    first.spaces += second.spaces or ()
    first.text = f"{first.text} {second.text}"
    return first
