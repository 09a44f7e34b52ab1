"""Which weighted rules fire on given sequences of tags."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints, offsets_of
from tagchain.fst.cascade import Composition
from tagchain.fst.composer import Composer
from tagchain.fst.lattice import Lattices

from ..core.batch import interned
from ..errors import InputError
from ..model.rule_book import Matches
from .decoder import Decoder

Sequences = Sequence[Sequence[str]]


class RuleUse(NamedTuple):
    """A rule's length counts the begin and end marks. Where a rule fires, so do its suffixes."""

    longest: list[list[int]]  # for each word, the length of the longest rule that ends there
    distinct: list[int]  # for each length from 1 to n, how many rules fired


def rules_used(
    decoder: Decoder, tag_sequences: Sequences, words: Sequences | None = None
) -> RuleUse:
    """The rules that fire on those tags. One that names a word fires only if `words` are given.

    Raises InputError for a tag that the model lacks.
    """
    book = decoder.rule_book
    matches, bounds = matches_in(decoder, tag_sequences, words)
    lengths = np.append(book.length, 0)[book.longest(matches, bounds[-1])].tolist()
    fired = np.bincount(
        book.length[np.unique(matches.rule)], minlength=decoder.model.settings.n + 1
    )
    return RuleUse(
        [lengths[start : end - 1] for start, end in pairwise(bounds.tolist())], fired[1:].tolist()
    )


def matches_in(
    decoder: Decoder, tag_sequences: Sequences, words: Sequences | None
) -> tuple[Matches, Ints]:
    """The rules at each tag and end mark in turn, and where each sequence starts among those."""
    numbers = decoder.model.tagset.numbers
    try:
        labels = np.array([numbers[tag] for tag in chain.from_iterable(tag_sequences)], np.int32)
    except KeyError as error:
        raise InputError(f"the model has no tag {error.args[0]!r}") from None
    lengths = list(map(len, tag_sequences))
    composition = Composition.of(Lattices.of_paths(labels, lengths), decoder.cascade())
    if words is not None:
        if list(map(len, words)) != lengths:
            raise InputError("each sequence needs as many words as it has tags")
        forms, of_words = interned(words)[0]
        composition = Composition.of(*composition[:2], of_words, decoder.classes(list(forms)))
    composer, bounds = Composer(composition, exact=True), offsets_of(np.add(lengths, 1))
    longest = np.zeros((bounds[-1], len(decoder.model.rules)), np.int32)
    for sequence, start in enumerate(bounds[:-1].tolist()):
        trellis, size = composer.trellis(sequence)
        longest[start : start + size] = trellis.rule[:size]
    return decoder.rule_book.matches(longest), bounds
