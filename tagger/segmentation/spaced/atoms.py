"""Text as atoms: runs of letters, runs of digits, marks, emoji and links.

A token is one atom or several, so splitting is a decision at each junction of two atoms.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Longs
from tagchain.fst.compiled.jit import inner_kernel, subroutine

from ...defaults import MAX_WORD_CHARACTERS
from .. import characters as kinds
from ..characters import IS_FINAL_QUOTE, KEY_BASE, KEY_MASK, keys_of, traits_of
from . import roles
from .links import find_links

# What stands before an atom. A WIDE gap, a line break included, is never inside a token.
TIGHT, ONE_SPACE, WIDE, PARAGRAPH = range(4)
START, END, KEY, KIND, SIZE, GAP, ROLES = range(7)
"""The columns of the table of atoms."""
(_MENTION, _HASHTAG, _UNDERSCORE) = keys_of("@ # _")


class Atom(NamedTuple):
    key: int
    kind: int
    size: int
    gap: int
    roles: int


class Knowledge(NamedTuple):
    """What a model knows of atoms."""

    role_table: Longs
    commonness: NDArray[np.int8]  # by key, from 0 to 3: how often a word is written in lower case
    certain: bool  # whether the rules of `certainties.py` hold, and those of mentions and hashtags
    unspaced: bool = False  # whether each letter of a script without case is an atom, as in Thai


def find_atoms(text: str, knowledge: Knowledge, lines: bool = False) -> Longs:
    """A row for each atom, and a last one that holds only the gap at the end of the text."""
    atoms = np.empty((len(text) + 1, ROLES + 1), np.int64)
    count = _fill_atoms(traits_of(text), find_links(text), knowledge, 1 if lines else 2, atoms)
    return atoms[: count + 1]


@subroutine
def atom_at(atoms: Longs, index: int, first: int, stop: int) -> Atom:
    """The atom at `index`, or a blank one outside the range from `first` to `stop`."""
    if index < first or index >= stop:
        return Atom(0, 0, 0, ONE_SPACE, 0)
    gap = ONE_SPACE if index == first else atoms[index, GAP]
    return Atom(atoms[index, KEY], atoms[index, KIND], atoms[index, SIZE], gap, atoms[index, ROLES])


@subroutine
def has(atom: Atom, any_of: int) -> bool:
    return atom.roles & any_of != 0


@subroutine
def is_letters(atom: Atom) -> bool:
    return kinds.LOWER <= atom.kind <= kinds.UNCASED


@subroutine
def is_word(atom: Atom) -> bool:
    return kinds.LOWER <= atom.kind <= kinds.DIGIT


@inner_kernel
def _fill_atoms(
    traits: Longs, links: Longs, knowledge: Knowledge, paragraph_breaks: int, atoms: Longs
) -> int:
    position = count = link = 0
    while True:
        start, breaks, previous = position, 0, 0
        while position < len(traits) and traits[position] & 255 >= kinds.SPACE:
            kind = traits[position] & 255
            breaks += kind == kinds.RETURN or (kind == kinds.NEWLINE and previous != kinds.RETURN)
            previous = kind
            position += 1
        gap = WIDE if previous > kinds.SPACE else min(position - start, WIDE)
        atoms[count, GAP] = PARAGRAPH if breaks >= paragraph_breaks else gap
        atoms[count, START] = position
        if position == len(traits):
            atoms[count, END] = position
            atoms[count, KEY] = atoms[count, KIND] = atoms[count, SIZE] = atoms[count, ROLES] = 0
            return count
        bits = roles.LINE_START * (breaks > 0)
        bits |= roles.FINAL_QUOTE * (traits[position] & IS_FINAL_QUOTE > 0)
        if position == links[link]:
            position, key, kind, size = links[link + 1], 0, kinds.LINK, 1
            link += 2
        else:
            limit = min(len(traits), links[link], position + MAX_WORD_CHARACTERS)
            alone = knowledge.unspaced and traits[position] & 255 == kinds.UNCASED
            if knowledge.unspaced:
                limit = _end_of_letter(traits, position, limit)
            position, key, kind, size = _read_atom(traits, position, limit)
            kind = kinds.IDEOGRAPH if alone else kind
            if key in (_MENTION, _HASHTAG) and knowledge.certain:
                after_word = count > 0 and gap == TIGHT and atoms[count - 1, KIND] <= kinds.DIGIT
                end = _end_of_handle(traits, position, position if after_word else limit)
                if end > position:
                    kind, size = kinds.TITLE if key == _MENTION else kinds.LOWER, end - position + 1
                    position, key = end, key + KEY_BASE
            bits |= _roles_of(key, kind, knowledge)
        atoms[count, END] = position
        atoms[count, KEY] = key
        atoms[count, KIND] = kind
        atoms[count, SIZE] = size
        atoms[count, ROLES] = bits
        count += 1


@subroutine
def _end_of_letter(traits: Longs, position: int, limit: int) -> int:
    """Where a run of letters must end for each one without case to stand alone."""
    if traits[position] & 255 > kinds.UNCASED:
        return limit
    alone = traits[position] & 255 == kinds.UNCASED
    for place in range(position + 1, limit):
        kind = traits[place] & 255
        if not (kinds.MARK <= kind <= kinds.JOINER or (kind < kinds.UNCASED and not alone)):
            return place
    return limit


@subroutine
def _roles_of(key: int, kind: int, knowledge: Knowledge) -> int:
    table, commonness = knowledge.role_table, knowledge.commonness
    slot = key & len(table) - 1
    while table[slot] and table[slot] >> roles.ROLE_BITS != key:
        slot = (slot + 1) & len(table) - 1
    bits: int = table[slot] & (1 << roles.ROLE_BITS) - 1
    if kinds.TITLE <= kind <= kinds.UPPER or bits & roles.ABBREVIATED:
        level = commonness[key & len(commonness) - 1]
        bits |= roles.COMMON * (level > 0) | roles.FREQUENT * (level > 2)
    return bits


@subroutine
def _end_of_handle(traits: Longs, position: int, limit: int) -> int:
    """The end of the name that follows `@` or `#`. It starts with a letter, and ends in no `_`."""
    end = position
    for place in range(position, limit):
        kind = traits[place] & 255
        if kind <= kinds.UNCASED or (end > position and kind in (kinds.DIGIT, kinds.MARK)):
            end = place + 1
        elif end == position or traits[place] >> 16 != _UNDERSCORE:
            break
    return end


@subroutine
def _read_atom(traits: Longs, position: int, limit: int) -> tuple[int, int, int, int]:
    """The end, key, kind and plain length of the atom that starts at `position`."""
    key = kind = size = first = previous = 0
    while position < limit:
        trait = traits[position]
        new = trait & 255
        if new <= kinds.UNCASED and kinds.LOWER <= kind <= kinds.UNCASED:
            if kind == kinds.UPPER and new == kinds.LOWER:
                kind = kinds.TITLE
        elif new >= kinds.SPACE:
            break
        elif new >= kinds.MARK:
            pass
        elif kind == 0:
            kind, first = new, trait
        elif not (
            (new == kind and (kind == kinds.DIGIT or kind == kinds.PERIOD))
            or (kinds.STOP <= kind <= kinds.RULER and trait == first)
            or (new == kind == kinds.FLAG and size == 1)
            or (previous == kinds.JOINER and (new == kinds.EMOJI or new == kinds.SYMBOL))
        ):
            break
        for _ in range(trait >> 8 & 255):
            key = key * KEY_BASE & KEY_MASK
            size += 1
        key = (key + (trait >> 16)) & KEY_MASK
        previous = new
        position += 1
    return position, key, kind or kinds.SYMBOL, size
