"""The weighted transducer from written forms to standard ones, composed with a list of words.

The transducer copies letters in either case, may add an accent to one, and may apply a rewrite such
as `oi` to `ai`. The composition is never built: each form is searched for through both at once.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints, Longs, offsets_of
from tagchain.fst.compiled.jit import inner_kernel, subroutine

from ..core.hashing import code_points
from ..morphology.transducer import UNLISTED, Transducer

ACCENTS, CASE, OLD, CHAT = 1, 2, 4, 8
"""The habits of writing that explain a difference of spelling, as bits."""
LONGEST_FORM = 40
COST_UNIT = 10
"""Costs are in nats, and in whole tenths inside the search."""

_ACCENT_COST = 1
_START, _END = map(ord, "^$")
_MOST_PATHS, _MOST_STEPS, _STACK = 32, 4_000, 512
_ROW = 3 + LONGEST_FORM + 8  # of a path: its form, cost, habits and letters
RUN = re.compile(r"([^\W\d_])\1\1+")


class Rewrite(NamedTuple):
    """`written` may stand for `standard`. In `written`, `^` and `$` are the ends of the word."""

    written: str
    standard: str
    cost: float
    habit: int  # 0 for a spelling that any text may have

    @property
    def is_whole(self) -> bool:
        return self.written.startswith("^") and self.written.endswith("$")


# A letter that is written three times or more reaches the search as that letter and a tilde.
_REPEATS = [Rewrite("~", "", 1.6, CHAT)] + [
    Rewrite(f"{letter}~", letter * 2, 0, CHAT) for letter in "abcdefghijklmnopqrstuvwxyz"
]


class Match(NamedTuple):
    """One way from a written form to a listed one."""

    form: int  # the number of the written form
    spelling: str
    cost: float
    habits: int


def without_accents(text: str) -> str:
    """Return the text less the accents of Latin, Greek and Cyrillic letters."""
    if text.isascii():
        return text
    parts = unicodedata.normalize("NFD", text)
    return unicodedata.normalize("NFC", "".join(p for p in parts if not "\u0300" <= p <= "\u036f"))


class Composition:
    """The rewrites, composed with one list of words."""

    def __init__(self, rewrites: Sequence[Rewrite], words: Transducer) -> None:
        ordered = sorted([*rewrites, *_REPEATS], key=lambda each: ord(each.written[0]) & 255)
        sides = [f"{side}\0" for each in ordered for side in each[:2]]
        starts = offsets_of(list(map(len, sides)))[:-1:2] + 1
        weights = [(round(each.cost * COST_UNIT), each.habit) for each in ordered]
        initials = [ord(each.written[0]) & 255 for each in ordered]
        small = "".join(letter.lower()[0] for letter in words.alphabet)
        bare = "".join((without_accents(letter) or letter)[0] for letter in small)
        letters = np.stack([code_points(each) for each in (words.alphabet, small, bare)], axis=1)
        self._tables: tuple[Any, ...] = (
            np.column_stack((starts, weights)).astype(np.int64),
            np.searchsorted(initials, np.arange(257)).astype(np.int64),
            code_points("".join(["\0", *sides])).astype(np.int64),
            letters.astype(np.int64),
            # Numba would compile again for a read-only array.
            *(np.require(each, requirements="W") for each in _arrays(words)),
        )

    def paths(
        self, forms: Sequence[str], habits: Sequence[int], budgets: Sequence[float]
    ) -> list[Match]:
        """Return the listed words that each normalised form may stand for, under its habits.

        The rewrites of a path cost at most the form's budget. A form may have up to LONGEST_FORM
        characters. Differences of case cost nothing here.
        """
        lines = RUN.sub(r"\1~", "".join(f"^{form}$\0" for form in forms).lower())
        text = code_points(lines).astype(np.int64)
        starts = np.append(0, np.flatnonzero(text == 0) + 1)
        jobs = np.column_stack((starts[:-1], habits, np.multiply(budgets, COST_UNIT))).astype(
            np.int64
        )
        rows = np.empty((min(len(forms), 1_000) + _MOST_PATHS, _ROW), np.int32)
        stack, letters = np.empty((_STACK, 7), np.int64), np.empty(_ROW, np.int64)
        paths: list[Match] = []
        done = 0
        while done < len(jobs):
            done, count = _search(text, jobs, done, stack, letters, rows, *self._tables)
            spelt = rows[:count, 3:].view(f"U{_ROW - 3}")[:, 0].tolist()
            numbers, costs, used = rows[:count, :3].T
            paths += map(
                Match, numbers.tolist(), spelt, (costs / COST_UNIT).tolist(), used.tolist()
            )
        return paths


def _arrays(words: Transducer) -> tuple[Ints, ...]:
    return words.first_arc, words.letter, words.target, words.output


@inner_kernel
def _search(
    text: Longs,
    jobs: Longs,
    job: int,
    stack: Longs,
    letters: Longs,
    rows: Ints,
    rewrites: Longs,
    first_rewrite: Longs,
    sides: Longs,
    alphabet: Longs,
    first_arc: Ints,
    letter: Ints,
    target: Ints,
    output: Ints,
) -> tuple[int, int]:
    """Search depth first, from `job` on while `rows` has room. Returns the next job and row.

    A state of the search is a place in the text, the place in `sides` of the next letter that a
    rewrite has yet to give, a state of the word list, and the path's cost, habits and letters.
    """
    row = 0
    while job < len(jobs) and row + _MOST_PATHS <= len(rows):
        last_row, top, steps = row + _MOST_PATHS, 0, 0
        place, pending, state = jobs[job, 0], 0, len(output) - 1
        cost = habits = size = last = 0
        while row < last_row and steps < _MOST_STEPS:
            letters[size], steps = last, steps + 1
            code = sides[pending] if sides[pending] else text[place]
            after, rest = (place, pending + 1) if sides[pending] else (place + 1, 0)
            if code == 0 and output[state] != UNLISTED:
                rows[row, 0], rows[row, 1], rows[row, 2] = job, cost, habits
                for index in range(_ROW - 3):
                    rows[row, 3 + index] = letters[index + 1] if index < size else 0
                row += 1
            elif code in (_START, _END):
                top = _push(stack, top, after, rest, state, cost, habits, size, last)
            elif code and size < _ROW - 3:
                for arc in range(first_arc[state], first_arc[state + 1]):
                    own = letter[arc]
                    added = alphabet[own, 1] != code
                    if not added or (alphabet[own, 2] == code and jobs[job, 1] & ACCENTS):
                        more, used = cost + added * _ACCENT_COST, habits | added * ACCENTS
                        to, given = np.int64(target[arc]).item(), alphabet[own, 0]
                        top = _push(stack, top, after, rest, to, more, used, size + 1, given)
            for rule in range(first_rewrite[code & 255], first_rewrite[(code & 255) + 1]):
                if rewrites[rule, 2] & ~jobs[job, 1] or cost + rewrites[rule, 1] > jobs[job, 2]:
                    continue
                side, end = rewrites[rule, 0], place
                while sides[side] and sides[side] == text[end]:
                    side, end = side + 1, end + 1
                if not (sides[side] or sides[pending]):
                    more, used = cost + rewrites[rule, 1], habits | rewrites[rule, 2]
                    top = _push(stack, top, end, side + 1, state, more, used, size, last)
            if not top:
                break
            top -= 1
            place, pending, state = stack[top, 0], stack[top, 1], stack[top, 2]
            cost, habits, size, last = stack[top, 3], stack[top, 4], stack[top, 5], stack[top, 6]
        job += 1
    return job, row


@subroutine
def _push(
    stack: Longs,
    top: int,
    place: int,
    pending: int,
    state: int,
    cost: int,
    habits: int,
    size: int,
    last: int,
) -> int:
    stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3] = place, pending, state, cost
    stack[top, 4], stack[top, 5], stack[top, 6] = habits, size, last
    return top + (top + 1 < len(stack))
