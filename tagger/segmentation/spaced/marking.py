"""From a stretch of text to its atoms, and to the marks of those that begin tokens and sentences.

The kernel in `boundaries.py` decides nearly all. The rare things that need a look-up by spelling
are settled here: hyphens at line ends, clipped endings, a user's entries and marks of italics.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tagchain.fst.arrays import Longs

from ...core.normalisation import normalise
from ...core.raw_text import NO_RIVALS, Mend, mend_shifts, mended_text
from ...defaults import MAX_WORD_CHARACTERS
from .. import characters as kinds
from ..conventions import Conventions
from . import roles
from .atoms import END, GAP, KEY, KIND, PARAGRAPH, ROLES, START, TIGHT, WIDE, Knowledge, find_atoms
from .boundaries import INSIDE, SENTENCE, TOKEN, Weights, mark_boundaries
from .features import Bytes
from .junctions import SINGLE_QUOTE
from .vocabulary import Vocabulary

if TYPE_CHECKING:
    from ..unspaced.cutter import Cutter

_LETTERS = r"(?:[^\W\d_]|[\u0300-\u036f]){1,60}+"
_BREAK = rf"[ \t]{{0,8}}+(?:\r\n?+|\n)[ \t]{{0,32}}+(?=({_LETTERS}))"
_HYPHENS = "-\u00ad\u2010"
_UNFINISHED_BREAK = re.compile(r"(?<=[-\u00ad\u2010])[ \t]{0,8}+(?:\r\n?+|\n)?+[ \t]{0,32}+\Z")
_WORD = re.compile(_LETTERS)
_LONGEST_PART = 60


class Marked(NamedTuple):
    atoms: Longs
    marks: Bytes
    mends: list[Mend]  # inside tokens
    rivals: Longs  # in the finished sentences, as `RawText` has them


@dataclass(frozen=True, eq=False)
class Marker:
    weights: Weights
    knowledge: Knowledge
    conventions: Conventions
    vocabulary: Vocabulary
    cutter: "Cutter | None"
    entries: frozenset[str] = frozenset()  # a user's, to be kept whole
    entry_sizes: dict[int, list[int]] | None = None  # in atoms, longest first, by the first key

    def keeping(self, forms: Iterable[str]) -> "Marker":
        entries = [normalise(form) for form in forms if not form.isalpha() or not form.isascii()]
        entries = [" ".join(entry.split()) for entry in entries if entry.strip()]
        atoms = find_atoms("\n\n".join(["", *entries, ""]), self.knowledge)
        firsts = np.flatnonzero(atoms[:, GAP] == PARAGRAPH)
        sizes = defaultdict(set)
        for key, size in zip(atoms[firsts, KEY].tolist(), np.diff(firsts).tolist(), strict=False):
            if size > 1:
                sizes[key].add(size)
        ordered = {key: sorted(each, reverse=True) for key, each in sizes.items()}
        return replace(self, entries=frozenset(entries), entry_sizes=ordered)

    def mark(self, text: str, lines: bool, final: bool) -> Marked:
        """The text starts a sentence. Unless it is `final`, what may yet change has no mark."""
        # A last carriage return may be half of a line break.
        text = text if final else text.removesuffix("\r")
        mends = []
        if len(self.vocabulary.bits) and not (lines or self.cutter):
            if not final and (tail := _UNFINISHED_BREAK.search(text, max(0, len(text) - 50))):
                text = text[: tail.start()]
            mends = self._hyphen_mends(text)
        text = mended_text(text, mends)
        atoms = find_atoms(text, self.knowledge, lines)
        if final:
            atoms[-1, GAP] = PARAGRAPH
        elif atoms[-1, GAP] == TIGHT:
            atoms = _settled(atoms)
        if self.conventions.endings:
            self._find_clippings(text, atoms)
        if self.entry_sizes:
            atoms = self._keep_entries(text, atoms, self.entry_sizes)
        marks, rivals = self._marks(atoms, lines), NO_RIVALS
        if self.cutter:
            first, last, grades = self.cutter.cut(text, atoms, marks).T
            rivals = np.column_stack((atoms[first, START], atoms[last, END], grades))
        if mends:
            mends = _restore_places(atoms, marks, mends)
        if self.entry_sizes:
            broken = np.flatnonzero((atoms[:, GAP] == WIDE) & (atoms[:, ROLES] & roles.KEPT > 0))
            broken = broken[marks[broken] == INSIDE]
            gaps = zip(atoms[broken - 1, END].tolist(), atoms[broken, START].tolist(), strict=True)
            mends = sorted([*mends, *(Mend(start, end, " ") for start, end in gaps)])
        return Marked(atoms, marks, mends, rivals)

    def _hyphen_mends(self, text: str) -> list[Mend]:
        """What must go for the two parts of each word that a line end breaks to meet."""
        mends = []
        # A pattern that starts with one character is searched for many times faster.
        found = (re.finditer(hyphen + _BREAK, text) for hyphen in _HYPHENS if hyphen in text)
        for match in sorted(chain.from_iterable(found), key=re.Match.start):
            start, end = match.span()
            before = _WORD.match(text[max(0, start - _LONGEST_PART) : start][::-1])
            if not before:
                continue
            left, right = before[0][::-1], match[1]
            if text[start] == "\u00ad" or self._is_one_word(left, right):
                mends.append(Mend(start, end, ""))
            elif kinds.plain(right) not in self.conventions.words("conjunctions"):
                mends.append(Mend(start + 1, end, ""))
        return mends

    def _is_one_word(self, left: str, right: str) -> bool:
        knows, words = self.vocabulary.holds, self.conventions.words
        if right[0].isupper() and not (left + right).isupper():
            return False
        if knows(left + right):
            return True
        if min(len(left), len(right)) == 1 or knows(f"{left}-{right}"):
            return False
        if kinds.plain(right) in words("clitics") | words("conjunctions"):
            return False
        separate = len(right) > 3 or kinds.plain(right) in words("last_clitics")
        return not (separate and len(left) > 2 and knows(left) and knows(right))

    def _find_clippings(self, text: str, atoms: Longs) -> None:
        """Mark the apostrophes that stand for letters, as in `goin'`."""
        found = np.flatnonzero(atoms[1:-1, KEY] == SINGLE_QUOTE) + 1
        found = found[(atoms[found, GAP] == TIGHT) & (atoms[found - 1, KIND] <= kinds.UNCASED)]
        found = found[(atoms[found + 1, GAP] != TIGHT) | (atoms[found + 1, KIND] > kinds.DIGIT)]
        for index in found.tolist():
            form = text[atoms[index - 1, START] : atoms[index, END]]
            if len(form) > len(self.conventions.ending_of(form)) > 0:
                full = self.vocabulary.holds(self.conventions.respelled(form))
                bare = self.vocabulary.holds(form[:-1])
                if full or not bare:
                    atoms[index, ROLES] |= roles.KEPT if full and not bare else roles.CLIPPING

    def _keep_entries(self, text: str, atoms: Longs, sizes: dict[int, list[int]]) -> Longs:
        """Mark the longest entry that starts at each place, and drop what one may yet cover."""
        free = 0
        for first in np.flatnonzero(np.isin(atoms[:-1, KEY], list(sizes))).tolist():
            for size in sizes[atoms[first, KEY]] if first >= free else ():
                end = first + size
                if end >= len(atoms) or (atoms[first + 1 : end, GAP] == PARAGRAPH).any():
                    continue
                written = text[atoms[first, START] : atoms[end - 1, END]]
                form = " ".join(normalise(written).split())
                if form in self.entries or form[:1].lower() + form[1:] in self.entries:
                    atoms[first + 1 : end, ROLES] |= roles.KEPT
                    free = end
                    break
        paragraph = np.flatnonzero(atoms[:, GAP] == PARAGRAPH).max(initial=0)
        longest = max(each[0] for each in sizes.values())
        return atoms[: max(paragraph + 1, len(atoms) - longest)]

    def _marks(self, atoms: Longs, lines: bool) -> Bytes:
        """An aside is a token, and all the rest is cut as if it were not there."""
        marks, certain = np.zeros(len(atoms), np.int8), self.knowledge.certain
        asides, opening = _asides(atoms)
        if self.cutter or not len(asides):
            mark_boundaries(atoms, self.weights, certain, lines, marks)
            return marks
        rows = np.delete(np.arange(len(atoms)), asides)
        others, other_marks = atoms[rows], np.zeros(len(rows), np.int8)
        others[:, GAP] = np.maximum.reduceat(atoms[:, GAP], np.append(0, rows[:-1] + 1))
        mark_boundaries(others, self.weights, certain, lines, other_marks)
        marks[rows] = other_marks
        starts_sentence = asides[opening & (marks[asides + 1] == SENTENCE)]
        marks[asides + 1] = np.where(opening, TOKEN, marks[asides + 1].clip(TOKEN))
        marks[asides] = TOKEN
        marks[starts_sentence] = SENTENCE
        return marks


def _settled(atoms: Longs) -> Longs:
    """Drop the atoms of an unfinished last word, which could yet turn out to be a link."""
    spaced = np.flatnonzero(atoms[:, GAP])
    far = np.searchsorted(atoms[:, START], atoms[-1, START] - 2 * MAX_WORD_CHARACTERS)
    return atoms[: max(spaced[-1] if len(spaced) else 0, far - 1) + 1]


def _asides(atoms: Longs) -> tuple[Longs, np.ndarray]:
    """The asides that touch something else and are not inside a word, and which of them open."""
    found = np.flatnonzero(atoms[:-1, ROLES] & roles.ASIDE)
    if not len(found):
        return found, found
    previous, own, following = atoms[found - 1], atoms[found], atoms[found + 1]
    before = (found > 0) & (own[:, GAP] == TIGHT) & (previous[:, ROLES] & roles.ASIDE == 0)
    after = (following[:, GAP] == TIGHT) & (following[:, ROLES] & roles.ASIDE == 0)
    inside = before & after & (np.maximum(previous[:, KIND], following[:, KIND]) <= kinds.DIGIT)
    kept = (own[:, ROLES] | following[:, ROLES]) & roles.KEPT > 0
    chosen = (before | after) & ~inside & ~kept
    return found[chosen], ~before[chosen]


def _restore_places(atoms: Longs, marks: Bytes, mends: list[Mend]) -> list[Mend]:
    """Give the atoms their places in the text as written. Returns the mends inside tokens."""
    shifts = mend_shifts(mends)
    places = np.array([mend.end for mend in mends]) - shifts[1:]
    between = np.isin(places, atoms[marks != INSIDE, START])
    atoms[:, START] += shifts[np.searchsorted(places, atoms[:, START], "right")]
    atoms[:, END] += shifts[np.searchsorted(places, atoms[:, END], "left")]
    return [mend for mend, outside in zip(mends, between.tolist(), strict=True) if not outside]
