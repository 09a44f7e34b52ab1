"""Text as atoms: runs of letters, runs of digits, marks, emoji, and patterns such as URLs.

A token is one atom or several, so splitting is a decision at each junction of two atoms.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Longs
from tagchain.fst.compiled.jit import inner_kernel, subroutine

from ...defaults import MAX_WORD_CHARACTERS
from .. import characters as kinds
from ..characters import KEY_BASE, KEY_MASK, SUPERSCRIPTS, key_of, traits_of
from ..pictographs import EMOTICON, IN_EMOTICONS
from . import roles

# What stands before an atom. A WIDE gap, a line break included, is never inside a token.
TIGHT, ONE_SPACE, WIDE, PARAGRAPH = range(4)


class Atom(Protocol):
    """A record of a table of atoms, as compiled code sees it."""

    start: int
    end: int
    key: int
    kind: int
    size: int  # in plain letters
    gap: int
    roles: int


ATOM = np.dtype([(name, np.int64) for name in Atom.__annotations__])
Atoms = NDArray[Any]
Bytes = NDArray[np.int8]

# Every repeat is bounded, which keeps the search linear. Combining accents count as letters.
_NAME = r"[\w\u0300-\u036f-]{1,63}+"
_DOMAINS = "com|org|net|edu|gov|info|io|eu|fr|uk"
_IN_URL = r"[^\s<>\"«»“”…\[\]()\u2600-\u27bf\U0001f000-\U0001faff]"
_BRACKETS = rf"(?:\({_IN_URL}{{0,99}}+\)|\[{_IN_URL}{{0,99}}+\])"
_PATH = rf"{_IN_URL}{{0,5000}}(?:{_BRACKETS}{_IN_URL}{{0,400}}){{0,8}}(?<![.,;:!?'’*])"
_SPACED = r"[^\W_\u3040-\u30ff\u3400-\u9fff]"  # a letter or digit, but not of Chinese or Japanese
_HANDLE = rf"(?!\d){_SPACED}(?:_{{0,9}}+(?:{_SPACED}|[\u0300-\u036f])){{0,200}}+"
FOOTNOTE = (
    rf"(?:\[(?:\d{{1,3}}|[a-z]|[a-zé]{{1,9}}\.?\ (?:\d{{1,3}}|needed|nécessaire))\]"
    rf"|[{SUPERSCRIPTS}]{{1,3}}+(?:[,–-][{SUPERSCRIPTS}]{{1,3}}+){{0,9}})"
)
"""The marks that refer to a note: `[2]`, `[a]`, `[note 1]`, `¹,²`."""
_PATTERN = re.compile(
    rf"""
      (?P<link>
        (?:[a-z][a-z0-9+]{{1,15}}+://|www\.{_NAME}\.(?=\w)) {_PATH}
      | (?:mailto:)? \w[\w\u0300-\u036f.+%-]{{0,63}}+ @ {_NAME} (?:\.{_NAME}){{0,8}}
      | (?=\w) (?:{_NAME}\.){{1,4}} (?:{_DOMAINS}) (?:\.[a-z]{{2}})? (?:/{_PATH}|\b)
      | (?<![^\s"'(`]) (?: ~ | \.\.? | /[a-z]{{2,63}}+ )  # a path of files
        (?: /\.?{_NAME} (?:\.\w{{1,63}}+){{0,8}} ){{1,30}} /?
      )
    | (?P<emoticon> {EMOTICON} )
    | (?P<footnote> (?: (?<=[.,;:!?»”"’)\]]) | (?<=[^\W\d_]{{4}}) ) {FOOTNOTE}
                   | (?<=[.!?])\(\d\d?\) | (?<=[.!?»]\ )\[\d{{1,3}}\]
                   | (?-i:(?<=[a-zà-ÿ]{{5}}\.)) \d\d? (?:[,–]\d\d?){{0,9}} (?!\S) )
    | (?<![\w.]) (?P<name> [a-z]\+\+ | [a-g]\# | (?-i:[A-Z]{{0,9}}\.NET) | {_NAME}\.js ) (?![\w+\#])
    | (?<!{_SPACED}) (?: (?P<mention> @{_HANDLE} ) | (?P<hashtag> \#{_HANDLE} ) )
    """,
    re.VERBOSE | re.IGNORECASE,
)
MENTION = key_of("@") + KEY_BASE
"""The key of every `@name`."""
_PATTERN_ATOMS = {
    "link": (0, kinds.LINK, 0),
    "emoticon": (0, kinds.EMOJI, 0),
    "footnote": (0, kinds.LINK, roles.FOOTNOTE),
    "name": (KEY_BASE, kinds.TITLE, 0),
    "mention": (MENTION, kinds.TITLE, 0),
    "hashtag": (key_of("#") + KEY_BASE, kinds.LOWER, 0),
}
"""The key, the kind and the roles of the atom that each group of the pattern makes."""
_IN_PATTERNS = ["@", "#", "[", "/", "++", "js", "www", *_DOMAINS.split("|"), *IN_EMOTICONS]
"""Each match holds one of these atoms. Trying everywhere would cost more than all the splitting."""
_REACH = 256
_REST_OF_WORD = re.compile(r"\S*+(?: \w{1,10}\]\S*+)?+")


class AtomReader:
    """Reads text as atoms, given the words that have each role.

    `commonness` tells by key, from 0 to 3, how often a word is written in lower case. With
    `unspaced`, each letter of a script without case is an atom, as Thai needs.
    """

    def __init__(
        self, words: Mapping[int, Sequence[str]], commonness: Bytes, unspaced: bool = False
    ) -> None:
        table = roles.role_table({**words, **roles.TYPOGRAPHY, roles.IN_PATTERN: _IN_PATTERNS})
        self._arguments = table, commonness, unspaced

    def read(self, text: str, lines: bool = False) -> Atoms:
        """A record for each atom, and a last one that holds only the gap at the end of the text."""
        atoms = np.empty(len(text) + 1, ATOM)
        count = _fill_atoms(traits_of(text), *self._arguments, 1 if lines else 2, atoms)
        return _with_patterns(text, atoms[: count + 1])


def with_role(atoms: Atoms, any_of: int) -> Longs:
    """The indices of the atoms that have one of these roles."""
    indices: Longs = (atoms["roles"] & any_of != 0).nonzero()[0]
    return indices


def _with_patterns(text: str, atoms: Atoms) -> Atoms:
    """Make one atom of those that each match of the pattern covers."""
    clues = with_role(atoms, roles.IN_PATTERN)
    if len(clues):
        clues = clues[(atoms["kind"][clues] != kinds.PAUSE) | (atoms["gap"][clues + 1] == TIGHT)]
    matches = list(_matches_near(text, atoms["start"][clues].tolist()))
    if not matches:
        return atoms
    found = np.array([(*each.span(), *_PATTERN_ATOMS[each.lastgroup or ""]) for each in matches])
    first, last = (np.searchsorted(atoms["start"], found[:, :2] - (0, 1), "right") - 1).T
    sizes = atoms["end"][last] - atoms["start"][first]
    usable = (sizes <= MAX_WORD_CHARACTERS) & (first > np.append(-1, last[:-1]))
    first, last, (_, _, key, kind, bits) = first[usable], last[usable], found[usable].T
    atoms["end"][first], atoms["key"][first], atoms["kind"][first] = atoms["end"][last], key, kind
    atoms["size"][first] = np.where(kind >= kinds.LINK, 1, sizes[usable])
    atoms["roles"][first] = atoms["roles"][first] & roles.LINE_START | bits
    covered = np.zeros(len(atoms), np.int8)
    covered[first + 1] = 1
    covered[last + 1] -= 1
    return atoms.compress(covered.cumsum() == 0)


def _matches_near(text: str, places: list[int]) -> Iterator[re.Match[str]]:
    """The matches in the stretches without white space that hold these places."""
    searched = 0
    for place in places:
        if place >= searched and (rest := _REST_OF_WORD.match(text, place)):
            before = text[max(searched, place - _REACH) : place + 1].rsplit(maxsplit=1)[-1]
            searched = rest.end()
            yield from _PATTERN.finditer(text, place + 1 - len(before), searched)


@subroutine
def has(atom: Atom, any_of: int) -> bool:
    return atom.roles & any_of != 0


@subroutine
def is_letters(atom: Atom) -> bool:
    return kinds.LOWER <= atom.kind <= kinds.UNCASED


@subroutine
def is_word(atom: Atom) -> bool:
    return kinds.LOWER <= atom.kind <= kinds.DIGIT


@subroutine
def is_capitalised(atom: Atom) -> bool:
    return kinds.TITLE <= atom.kind <= kinds.UPPER


@subroutine
def is_stop(atom: Atom) -> bool:
    return kinds.PERIOD <= atom.kind <= kinds.STOP


@inner_kernel
def _fill_atoms(
    traits: Longs,
    table: Longs,
    commonness: Bytes,
    unspaced: bool,
    paragraph_breaks: int,
    atoms: Atoms,
) -> int:
    position = count = 0
    while True:
        atom, start, breaks, previous = atoms[count], position, 0, 0
        while position < len(traits) and traits[position] & 255 >= kinds.SPACE:
            kind = traits[position] & 255
            breaks += kind == kinds.RETURN or (kind == kinds.NEWLINE and previous != kinds.RETURN)
            previous = kind
            position += 1
        atom.gap = WIDE if previous > kinds.SPACE or position - start > 1 else position - start
        if breaks >= paragraph_breaks:
            atom.gap = PARAGRAPH
        atom.start = atom.end = position
        if position == len(traits):
            atom.key = atom.kind = atom.size = atom.roles = 0
            return count
        _read_atom(traits, unspaced, atom)
        slot = atom.key & len(table) - 1
        while table[slot] and table[slot] >> roles.ROLE_BITS != atom.key:
            slot = (slot + 1) & len(table) - 1
        bits = table[slot] & (1 << roles.ROLE_BITS) - 1
        if is_capitalised(atom) or bits & roles.ABBREVIATED:
            level = commonness[atom.key & len(commonness) - 1]
            bits |= roles.COMMON * (level > 0) | roles.FREQUENT * (level > 2)
        bits |= roles.FINAL_QUOTE * (traits[position] & kinds.IS_FINAL_QUOTE > 0)
        bits |= roles.IN_PATTERN * (traits[position] & kinds.IS_SUPERSCRIPT > 0)
        # A bracket or a number after a word and its stop may refer to a footnote.
        if atom.gap == TIGHT and count > 1 and is_stop(atoms[count - 1]):
            is_numbered = atom.kind == kinds.DIGIT and atoms[count - 2].kind != kinds.DIGIT
            bits |= roles.IN_PATTERN * (atom.kind == kinds.OPENING or is_numbered)
        atom.roles = bits | roles.LINE_START * (breaks > 0)
        position, count = atom.end, count + 1


@subroutine
def _read_atom(traits: Longs, unspaced: bool, atom: Atom) -> None:
    """Set the end, key, kind and size of an atom that has its start."""
    key = kind = size = first = previous = 0
    position = atom.start
    while position < len(traits) and position - atom.start < MAX_WORD_CHARACTERS:
        trait = traits[position]
        new = trait & 255
        if unspaced and new == kinds.UNCASED:
            new = kinds.IDEOGRAPH
        if new <= kinds.UNCASED and kinds.LOWER <= kind <= kinds.UNCASED:
            if kind == kinds.UPPER and new == kinds.LOWER:
                kind = kinds.TITLE
        elif new >= kinds.SPACE:
            break
        elif new >= kinds.MARK:
            if new == kinds.EMOJI_MARK and kind >= kinds.DIGIT and kind != kinds.IDEOGRAPH:
                kind = kinds.EMOJI
        elif kind == 0:
            kind, first = new, trait
        elif not (
            (new == kind and (kind == kinds.DIGIT or kind == kinds.PERIOD))
            or (kinds.STOP <= kind <= kinds.RULER and trait == first)
            or (new == kind == kinds.FLAG and size == 1)
            or (previous == kinds.JOINER and (new == kinds.EMOJI or new == kinds.SYMBOL))
        ):
            break
        letters = trait >> 8 & 127
        size += letters
        while letters:
            key, letters = key * KEY_BASE, letters - 1
        key += trait >> 16
        previous = new
        position += 1
    atom.end, atom.key, atom.kind, atom.size = position, key & KEY_MASK, kind or kinds.SYMBOL, size
