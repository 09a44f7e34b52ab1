"""Pair the words of two analyses of one text, as the CoNLL 2018 shared task does.

Spaces aside, both must spell the same characters. Words pair when they cover the same ones;
around contractions, whose words cover none of their own, they pair by their forms.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tagchain.core.sentence import Sentence
from tagchain.errors import InputError

Span = tuple[int, int]

_SPACES = re.compile("[ \u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")  # the category Zs
_LARGEST_TABLE = 4_000_000


class Placed(NamedTuple):
    """A word, with the span of its token."""

    start: int
    end: int
    contracted: bool
    form: str


@dataclass
class Analysis:
    """A text without its spaces, and the characters that each sentence, token and word covers."""

    text: str = ""
    sentences: list[Span] = field(default_factory=list)
    tokens: list[Span] = field(default_factory=list)
    words: list[Placed] = field(default_factory=list)

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Analysis":
        analysis = cls()
        parts: list[str] = []
        end = 0
        for sentence in sentences:
            sentence_start = end
            contractions = set(sentence.multiwords)
            for token in sentence.token_ranges():
                parts.append(_SPACES.sub("", token.form))
                start, end = end, end + len(parts[-1])
                analysis.tokens.append((start, end))
                contracted = token in contractions
                forms = sentence.forms[token.first : token.end] if contracted else parts[-1:]
                analysis.words += [Placed(start, end, contracted, form.lower()) for form in forms]
            analysis.sentences.append((sentence_start, end))
        analysis.text = "".join(parts)
        return analysis


def align(gold: list[Placed], system: list[Placed]) -> Iterator[tuple[int, int]]:
    """The positions of the words that pair, in order."""
    left = right = 0
    while left < len(gold) and right < len(system):
        ours, theirs = gold[left], system[right]
        if ours.contracted or theirs.contracted:
            # A plain word that starts before the contraction is no part of its region.
            left += not ours.contracted and ours.start < theirs.start
            right += not theirs.contracted and theirs.start < ours.start
            limit = ours.end if ours.contracted else theirs.end
            left_end, right_end = _region_ends(gold, system, left, right, limit)
            for one, other in _common_forms(gold[left:left_end], system[right:right_end]):
                yield left + one, right + other
            left, right = left_end, right_end
        elif ours[:2] == theirs[:2]:
            yield left, right
            left, right = left + 1, right + 1
        elif ours.start <= theirs.start:
            left += 1
        else:
            right += 1


def _region_ends(
    gold: list[Placed], system: list[Placed], left: int, right: int, limit: int
) -> tuple[int, int]:
    """Take words in the order of the text, until no contraction reaches out of the region."""

    def inside(words: list[Placed], at: int) -> bool:
        if at >= len(words):
            return False
        return words[at].start < limit if words[at].contracted else words[at].end <= limit

    while inside(gold, left) or inside(system, right):
        if right == len(system) or (left < len(gold) and gold[left].start <= system[right].start):
            taken, left = gold[left], left + 1
        else:
            taken, right = system[right], right + 1
        if taken.contracted:
            limit = max(limit, taken.end)
    return left, right


def _common_forms(gold: list[Placed], system: list[Placed]) -> Iterator[tuple[int, int]]:
    """A longest common subsequence. On a tie, the gold word is the one passed over."""
    if len(gold) * len(system) > _LARGEST_TABLE:
        raise InputError(f"contractions overlap for {len(gold):,} words on end, too many to align")
    longest = [[0] * (len(system) + 1) for _ in range(len(gold) + 1)]
    for left in reversed(range(len(gold))):
        row, below = longest[left : left + 2]
        for right in reversed(range(len(system))):
            same = gold[left].form == system[right].form
            row[right] = below[right + 1] + 1 if same else max(below[right], row[right + 1])
    left = right = 0
    while left < len(gold) and right < len(system):
        if gold[left].form == system[right].form:
            yield left, right
            left, right = left + 1, right + 1
        elif longest[left][right] == longest[left + 1][right]:
            left += 1
        else:
            right += 1
