"""Read a pattern in the core of CQL, the query language of CWB, TXM and Sketch Engine.

pattern     sequence ("|" sequence)*
sequence    (item repetition?)+
item        "(" pattern ")"  |  "[" condition? "]"  |  value
condition   comparisons, with "!", "&", "|" and brackets
comparison  attribute ("=" | "!=" | "==" | "!==") value
value       a quoted regular expression, and any of the flags in %cdl
"""

import re
import unicodedata
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import regex

from ..core.normalisation import normalise
from ..errors import InputError

_ATTRIBUTE = re.compile(r"[^\W\d][\w.]*(\[\w+\])?")
_OPERATOR = re.compile(r"!?==?")
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'""", re.DOTALL)
_CLASS = re.compile(r"\\[pP]|\[:\^?\w+:\]")  # such as \p{Lu} and [:upper:]
_FLAGS = re.compile(r"%(\w*)")
_COUNTS = re.compile(r"\{\s*([0-9]{1,9})?\s*(,)?\s*([0-9]{1,9})?\s*\}")
_ENDING = re.compile(r"(within\s+(s\b|<s\s*/>))?\s*;?")
_ITEM_STARTS = ("(", "[", '"', "'")
_REPETITIONS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_DEEPEST_NESTING = 50
_SHOWN_AROUND = 40

Parsed = TypeVar("Parsed")


class Comparison(NamedTuple):
    """True of a word whose attribute matches the expression from end to end."""

    attribute: str
    expression: re.Pattern[str] | regex.Pattern[str]
    ignores_accents: bool
    place: int  # of the attribute in the pattern

    def accepts(self, value: str) -> bool:
        """The value's plain spelling is tried too: `l'` finds `l’`, and `coeur` finds `cœur`."""
        if value.isascii():
            return self.expression.fullmatch(value) is not None
        spellings = {value, unicodedata.normalize("NFC", value), normalise(value)}
        if self.ignores_accents:
            spellings = set(map(_without_accents, spellings))
        return any(map(self.expression.fullmatch, spellings))


@dataclass(frozen=True)
class Condition:
    """All of its parts hold, or any of them does; or, if negated, that is not so.

    A part that is a number is an index in `Pattern.comparisons`.
    """

    combine: Callable[..., bool]
    parts: tuple["Condition | int", ...]
    negated: bool = False

    def holds(self, accepted: int) -> bool:
        """`accepted` has a bit for each comparison that is true."""
        truths = (
            accepted >> p & 1 if isinstance(p, int) else p.holds(accepted) for p in self.parts
        )
        return self.combine(truths) != self.negated


class Concatenation(NamedTuple):
    items: list["Node"]


class Union(NamedTuple):
    choices: list["Node"]


class Repetition(NamedTuple):
    item: "Node"
    least: int
    most: int | None


Node = Condition | Concatenation | Union | Repetition
"""A Condition stands for one word."""


class Pattern(NamedTuple):
    text: str
    root: Node
    comparisons: list[Comparison]


def parse_pattern(text: str) -> Pattern:
    """Raises InputError, with the pattern and a mark under the place of the fault."""
    return _Parser(unicodedata.normalize("NFC", text)).pattern()


def pattern_error(text: str, place: int, problem: str) -> InputError:
    start = max(0, place - _SHOWN_AROUND)
    shown = re.sub(r"\s", " ", text[start : place + _SHOWN_AROUND])
    width = sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text[start:place])
    return InputError(
        f"in the pattern, at character {place + 1}: {problem}\n  {shown}\n  {' ' * width}^"
    )


def _without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


class _Parser:
    """Recursive descent. White space after whatever is taken is passed over."""

    def __init__(self, text: str) -> None:
        self._text, self._at, self._depth = text, 0, 0
        self._comparisons: list[Comparison] = []
        self._advance(0)

    def pattern(self) -> Pattern:
        root = self._union()
        self._match(_ENDING)
        if self._at < len(self._text):
            raise self._error('expected another word, as in [upos="NOUN"], or the end')
        return Pattern(self._text, root, self._comparisons)

    def _union(self) -> Node:
        return Union(self._separated("|", self._concatenation))

    def _concatenation(self) -> Node:
        items = [self._repetition()]
        while self._text.startswith(_ITEM_STARTS, self._at):
            items.append(self._repetition())
        return Concatenation(items)

    def _repetition(self) -> Node:
        item, place = self._item(), self._at
        for mark, counts in _REPETITIONS.items():
            if self._take(mark):
                return Repetition(item, *counts)
        if not self._text.startswith("{", place):
            return item
        written = self._match(_COUNTS)
        if not written or not (written[1] or written[3]) or (written[3] and not written[2]):
            raise self._error("write a repetition as {2}, {2,}, {,4} or {2,4}", place)
        least = int(written[1] or 0)
        most = int(written[3]) if written[3] else None if written[2] else least
        if most is not None and most < max(least, 1):
            raise self._error(
                "the most repetitions must be 1 or more, and not below the least", place
            )
        return Repetition(item, least, most)

    def _item(self) -> Node:
        place = self._at
        if self._take("("):
            return self._enclosed(self._union, ")", "expected ) to close the group")
        if self._take("["):
            if self._take("]"):
                return Condition(all, ())
            return self._enclosed(self._disjunction, "]", "expected ], & or |")
        if self._text.startswith(_ITEM_STARTS, place):
            return Condition(all, (self._value("word", place, literal=False),))
        raise self._error('expected a word in quotes or brackets, as in "chat" or [lemma="chat"]')

    def _disjunction(self) -> Condition:
        return Condition(any, tuple(self._separated("|", self._conjunction)))

    def _conjunction(self) -> Condition:
        return Condition(all, tuple(self._separated("&", self._comparison)))

    def _comparison(self) -> Condition:
        negated = False
        while self._take("!"):
            negated = not negated
        if self._take("("):
            return Condition(
                all, (self._enclosed(self._disjunction, ")", "expected ), & or |"),), negated
            )
        place = self._at
        if not (attribute := self._match(_ATTRIBUTE)):
            raise self._error("expected an attribute, such as word, lemma, upos or Number")
        if not (operator := self._match(_OPERATOR)):
            raise self._error("expected = or !=")
        number = self._value(attribute[0], place, literal=operator[0].endswith("=="))
        return Condition(all, (number,), negated != operator[0].startswith("!"))

    def _value(self, attribute: str, place: int, literal: bool) -> int:
        """Read a value, and return the number of its comparison."""
        start = self._at
        if not (quoted := self._match(_QUOTED)):
            is_open = self._text.startswith(('"', "'"), start)
            raise self._error(
                "this quote is never closed" if is_open else "expected a value in quotes"
            )
        flags = self._match(_FLAGS)
        letters = flags[1] if flags else ""
        if flags and not (letters and set(letters) <= set("cdl")):
            raise self._error(
                "the flags are %c (case), %d (accents) and %l (literal)", flags.start()
            )
        source = quoted[0][1:-1]
        if literal or "l" in letters:
            source = re.escape(re.sub(r"""\\(["'\\])""", r"\1", source))
        if "d" in letters:
            source = _without_accents(source)
        try:
            # Only `regex` knows the classes of CQP, but it reads some other things differently.
            engine = regex if _CLASS.search(source) else re
            with warnings.catch_warnings(action="error"):  # as re warns of [[a]]
                expression = engine.compile(source, re.IGNORECASE if "c" in letters else 0)
        except (re.error, regex.error, Warning, OverflowError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            problem = f"not a regular expression ({cause}); to take it literally, add %l"
            raise self._error(problem, start + 1 + (getattr(error, "pos", 0) or 0)) from None
        self._comparisons.append(Comparison(attribute, expression, "d" in letters, place))
        return len(self._comparisons) - 1

    def _separated(self, mark: str, read: Callable[[], Parsed]) -> list[Parsed]:
        parts = [read()]
        while self._take(mark):
            parts.append(read())
        return parts

    def _enclosed(self, read: Callable[[], Parsed], closing: str, problem: str) -> Parsed:
        self._depth += 1
        if self._depth > _DEEPEST_NESTING:
            raise self._error(f"brackets nest more than {_DEEPEST_NESTING} deep")
        inside = read()
        if not self._take(closing):
            raise self._error(problem)
        self._depth -= 1
        return inside

    def _take(self, mark: str) -> bool:
        if found := self._text.startswith(mark, self._at):
            self._advance(self._at + len(mark))
        return found

    def _match(self, expression: re.Pattern[str]) -> re.Match[str] | None:
        if found := expression.match(self._text, self._at):
            self._advance(found.end())
        return found

    def _advance(self, to: int) -> None:
        self._at = to
        while self._text[self._at : self._at + 1].isspace():
            self._at += 1

    def _error(self, problem: str, place: int | None = None) -> InputError:
        return pattern_error(self._text, self._at if place is None else place, problem)
