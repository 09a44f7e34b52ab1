"""Moving a system's chunks onto the reference's sentences and forms.

Both texts are reduced to their characters, less spaces, underscores and case. Sentences that are
then equal pair off first, and the stretches between them are aligned word by word.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from tagchain.chunking.labels import chunks_of
from tagchain.core.chunks import token_forms
from tagchain.core.normalisation import normalise
from tagchain.core.sentence import Sentence
from tagchain.core.span_labels import Chunk
from tagchain.fst.arrays import Flags, Ints, offsets_of

from .diff import common_items, gaps

_ATOM = re.compile(r"[^\W\d]+|.")
_CONTEXT_ATOMS = 5
# Stretches this short, at the same place in both texts, are taken for two spellings: du, de le.
_RESPELLED_ATOMS = 4
_NOWHERE = -1


class Text:
    """Sentences laid end to end. Positions count forms from the start of the first."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        by_sentence = list(map(token_forms, sentences))
        self.forms = [form for forms in by_sentence for form in forms]
        self.sentence_starts = offsets_of(list(map(len, by_sentence)))
        self.chunks = [
            Chunk(label, start + first, start + end)
            for sentence, start in zip(sentences, self.sentence_starts.tolist(), strict=False)
            for label, first, end in chunks_of(sentence)
        ]
        self.keys = list(map(_key, self.forms))
        self.first_character = offsets_of(list(map(len, self.keys)))

    def sentence_keys(self) -> list[str]:
        return ["".join(self.keys[first:end]) for first, end in pairwise(self.sentence_starts)]

    def atoms(self, sentences: range) -> tuple[list[str], list[int]]:
        """The words and other characters of some sentences, and the character where each starts."""
        first, end = self.sentence_starts[[sentences.start, sentences.stop]]
        forms = self.forms[first:end]
        atoms = [atom for form in forms for piece in _pieces(form) for atom in _ATOM.findall(piece)]
        return atoms, list(accumulate(map(len, atoms), initial=int(self.first_character[first])))

    def any_by_form(self, characters: Flags) -> Flags:
        return np.diff(offsets_of(characters)[self.first_character]) > 0


class Alignment(NamedTuple):
    """The system's chunks over the reference's forms, and what had no counterpart, by position."""

    chunks: list[Chunk]
    reference_unaligned: list[int]
    system_unaligned: list[int]
    respelled: list[int]
    chunks_dropped: int


def align(reference: Text, system: Text) -> Alignment:
    """A reference form goes to the first system chunk that covers any of it.

    A system chunk that is left with no form is dropped.
    """
    partner: Ints = np.full(reference.first_character[-1], _NOWHERE, np.int32)
    respelled = np.zeros(len(partner), bool)
    reached = np.zeros(system.first_character[-1], bool)
    for ours, theirs, same in _stretches(reference, system):
        steps = np.arange(len(ours)) * len(theirs) // len(ours)
        partner[ours.start : ours.stop] = theirs.start + steps
        respelled[ours.start : ours.stop] = not same
        reached[theirs.start : theirs.stop] = True
    none = len(system.chunks)
    chunk_at = np.full(len(reached) + 1, none)  # the extra one is for _NOWHERE
    for number, (_, first, end) in enumerate(system.chunks):
        chunk_at[system.first_character[first] : system.first_character[end]] = number
    owners = np.minimum.reduceat(chunk_at[partner], reference.first_character[:-1])
    moved: dict[int, Chunk] = {}
    for position, owner in enumerate(owners.tolist()):
        if owner != none:
            first = moved[owner].first if owner in moved else position
            moved[owner] = Chunk(system.chunks[owner].label, first, position + 1)
    return Alignment(
        list(moved.values()),
        np.flatnonzero(~reference.any_by_form(partner != _NOWHERE)).tolist(),
        np.flatnonzero(~system.any_by_form(reached)).tolist(),
        np.flatnonzero(reference.any_by_form(respelled)).tolist(),
        len(system.chunks) - len(moved),
    )


def _stretches(reference: Text, system: Text) -> Iterator[tuple[range, range, bool]]:
    """Ranges of characters that correspond, and whether they are the same characters."""
    ours, theirs = reference.sentence_keys(), system.sentence_keys()
    pairs = common_items(ours, theirs)
    edges = [text.first_character[text.sentence_starts].tolist() for text in (reference, system)]
    for left, right in pairs:
        if ours[left]:
            yield range(*edges[0][left : left + 2]), range(*edges[1][right : right + 2]), True
    for lefts, rights in gaps(pairs, range(len(ours)), range(len(theirs))):
        if lefts and rights:
            yield from _atom_stretches(*reference.atoms(lefts), *system.atoms(rights))


def _atom_stretches(
    ours: list[str], our_starts: list[int], theirs: list[str], their_starts: list[int]
) -> Iterator[tuple[range, range, bool]]:
    pairs = common_items(ours, theirs, _CONTEXT_ATOMS)
    for left, right in pairs:
        yield range(*our_starts[left : left + 2]), range(*their_starts[right : right + 2]), True
    for lefts, rights in gaps(pairs, range(len(ours)), range(len(theirs))):
        if lefts and rights:
            same = "".join(ours[at] for at in lefts) == "".join(theirs[at] for at in rights)
            if same or (pairs and max(len(lefts), len(rights)) <= _RESPELLED_ATOMS):
                here = range(our_starts[lefts.start], our_starts[lefts.stop])
                yield here, range(their_starts[rights.start], their_starts[rights.stop]), same


@lru_cache(1 << 17)
def _pieces(form: str) -> tuple[str, ...]:
    return tuple(normalise(form).lower().replace("_", " ").split()) or ("_",)


def _key(form: str) -> str:
    return "".join(_pieces(form))
