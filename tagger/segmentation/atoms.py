"""Text as atoms: runs of letters, runs of digits, marks, emoji and links.

A token is one atom or several, so splitting is a decision at each junction of two atoms.
"""

from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Longs
from tagchain.fst.compiled.jit import inner_kernel, subroutine

from ..defaults import MAX_WORD_CHARACTERS
from . import characters as kinds
from .characters import KEY_BASE, KEY_MASK, traits_of
from .links import find_links

# What stands before an atom. A WIDE gap, a line break included, is never inside a token.
TIGHT, ONE_SPACE, WIDE, PARAGRAPH = range(4)
START, END, KEY, KIND, SIZE, GAP = range(6)
"""The columns of the table of atoms."""


class Atom(NamedTuple):
    key: int
    kind: int
    size: int
    gap: int


def find_atoms(text: str, lines: bool = False) -> Longs:
    """A row for each atom, and a last one that holds only the gap at the end of the text."""
    atoms = np.empty((len(text) + 1, GAP + 1), np.int64)
    count = _fill_atoms(traits_of(text), find_links(text), 1 if lines else 2, atoms)
    return atoms[: count + 1]


@subroutine
def atom_at(atoms: Longs, index: int, first: int, stop: int) -> Atom:
    """The atom at `index`, or a blank one outside the range from `first` to `stop`."""
    if index < first or index >= stop:
        return Atom(0, 0, 0, ONE_SPACE)
    gap = ONE_SPACE if index == first else atoms[index, GAP]
    return Atom(atoms[index, KEY], atoms[index, KIND], atoms[index, SIZE], gap)


@subroutine
def is_letters(atom: Atom) -> bool:
    return kinds.LOWER <= atom.kind <= kinds.UNCASED


@subroutine
def is_word(atom: Atom) -> bool:
    return kinds.LOWER <= atom.kind <= kinds.DIGIT


@inner_kernel
def _fill_atoms(traits: Longs, links: Longs, paragraph_breaks: int, atoms: Longs) -> int:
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
            return count
        if position == links[link]:
            position, key, kind, size = links[link + 1], 0, kinds.LINK, 1
            link += 2
        else:
            limit = min(len(traits), links[link], position + MAX_WORD_CHARACTERS)
            position, key, kind, size = _read_atom(traits, position, limit)
        atoms[count, END] = position
        atoms[count, KEY] = key
        atoms[count, KIND] = kind
        atoms[count, SIZE] = size
        count += 1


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
