"""Which weighted rules fire on given sequences of tags."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagchain.fst.acceptor import walk
from tagchain.fst.arrays import offsets_of
from tagchain.fst.rules import ROOT

from ..errors import InputError
from .decoder import Decoder


class RuleUse(NamedTuple):
    """A rule's length counts the begin and end marks. Where a rule fires, so do its suffixes."""

    longest: list[list[int]]  # for each word, the length of the longest rule that ends there
    distinct: list[int]  # for each length from 1 to n, how many rules fired


def rules_used(decoder: Decoder, tag_sequences: Sequence[Sequence[str]]) -> RuleUse:
    rules, numbers = decoder.model.rules, decoder.model.tagset.numbers
    try:
        marked = [[*map(numbers.__getitem__, tags), rules.end_mark] for tags in tag_sequences]
    except KeyError as error:
        raise InputError(f"the model has no tag {error.args[0]!r}") from None
    bounds = offsets_of(list(map(len, marked)))
    labels = np.array([label for sequence in marked for label in sequence], np.int32)
    matched = walk(decoder.acceptor(), labels, bounds)
    fired = np.zeros(len(rules.cost), np.bool_)
    fired[matched] = True
    for level in reversed(rules.trie.levels()):
        fired[rules.trie.suffix[level][fired[level]]] = True
    fired[ROOT] = False
    lengths = rules.trie.lengths()[matched].tolist()
    return RuleUse(
        [lengths[start : end - 1] for start, end in pairwise(bounds.tolist())],
        [int(fired[level].sum()) for level in rules.trie.levels()],
    )
