"""Projections of a path, and the bounded memory of it that one acceptor keeps for them all.

Alphabet         the symbols of a path, and the terms by which rules speak of them
find_modifiers   the coarse tags that the skeleton skips
grow_memory      the states of the acceptor: the commonest recent pasts, up to a budget
histories_of     the pasts, in every projection, that a state remembers

The product of an acceptor for each projection would be too large to write out. So a state holds
the last two symbols, or only their coarse tags, and then as much of the skeleton as is common.
"""

# Kernel source: compiled code reads what is defined here.

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .arrays import Flags, Ints, Longs, offsets_of

NO_TERM = np.iinfo(np.int32).max
PROJECTIONS = ("coarse tags", "tags", "words", "skeleton")
RUN, SKELETON, ANCHORED = range(3)
"""A history is the last terms of the path, or of its skeleton, or a skeleton and the last word."""

_SECOND_SYMBOL_SHARE = 2
"""Telling the word before last from its coarse tag splits all the skeletons that follow, so it
must be this many times as common as other states."""


class Alphabet(NamedTuple):
    """The labels are the tags, the lexicalised symbols, the end mark and the begin mark.

    A lexicalised symbol is a tag on a class of words, such as one very common word. The terms are
    the coarse tags, the two marks, the tags and the lexicalised symbols, in that order.
    """

    coarse: Ints  # for each tag
    is_modifier: Flags  # for each coarse tag
    tag: Ints  # for each lexicalised symbol
    word_class: Ints  # for each lexicalised symbol; never 0, the class of all other words

    @property
    def size(self) -> int:
        """The number of symbols, which is also the label of the end mark."""
        return len(self.coarse) + len(self.tag)

    @property
    def first_tag_term(self) -> int:
        return len(self.is_modifier) + 2

    @property
    def first_word_term(self) -> int:
        return self.first_tag_term + len(self.coarse)

    @property
    def term_count(self) -> int:
        return self.first_tag_term + self.size

    def tags(self) -> Ints:
        """The tag of each symbol."""
        return np.append(np.arange(len(self.coarse), dtype=np.int32), self.tag)

    def symbols(self, class_count: int) -> Ints:
        """The symbol for each class of words and each tag."""
        table = np.tile(np.arange(len(self.coarse), dtype=np.int32), (class_count, 1))
        table[self.word_class, self.tag] = np.arange(len(self.coarse), self.size)
        return table

    def coarse_terms(self) -> Ints:
        """The coarse term of each term."""
        return np.append(np.arange(self.first_tag_term, dtype=np.int32), self.coarse[self.tags()])

    def skipped_terms(self) -> Flags:
        return np.append(self.is_modifier, [False, False])[self.coarse_terms()]

    def views(self) -> Ints:
        """For each label, its term as a coarse tag, as a tag and as a word, or NO_TERM."""
        tags, views = self.tags(), np.full((self.size + 2, 3), NO_TERM, np.int32)
        views[:, 0] = np.append(self.coarse[tags], len(self.is_modifier) + np.arange(2))
        refined = np.flatnonzero(np.bincount(self.coarse)[self.coarse[tags]] > 1)
        views[refined, 1] = self.first_tag_term + tags[refined]
        views[len(self.coarse) : -2, 2] = np.arange(self.first_word_term, self.term_count)
        return views


def find_modifiers(coarse: Ints, count: int) -> Flags:
    """The coarse tags across which a tag still foretells the next, as `the` does a noun.

    `coarse` is a stream of coarse tags, with `count` between sentences.
    """
    size = count + 1
    pairs = np.bincount(coarse[:-1] * size + coarse[1:], minlength=size * size).reshape(size, size)
    shares = (pairs.sum(axis=0) + 1) / (pairs.sum() + size)
    association = np.log((pairs + shares) / (pairs.sum(axis=1, keepdims=True) + 1) / shares)
    across: Flags = np.bincount(coarse[1:-1], association[coarse[:-2], coarse[2:]], size) > 0
    return across[:count]


class Memory(NamedTuple):
    """A tree of states, ordered by depth, then parent, then term. State 0 remembers nothing.

    A state adds one older term to its parent's: first the last symbol, then the one before it,
    then each coarse tag of the skeleton before that, in which no tag follows itself.
    """

    parent: Ints
    term: Ints

    def first_children(self) -> Ints:
        return offsets_of(np.bincount(self.parent[1:], minlength=len(self.parent))) + np.int32(1)

    def pasts(self) -> Ints:
        """For each state, its terms from the latest back, and then at least one NO_TERM."""
        first_child, levels = self.first_children(), [slice(0, 1)]
        while levels[-1].stop < len(self.parent):
            levels.append(slice(levels[-1].stop, first_child[levels[-1].stop]))
        pasts = np.full((len(self.parent), len(levels) + 1), NO_TERM, np.int32)
        for depth, level in enumerate(levels[1:]):
            pasts[level] = pasts[self.parent[level]]
            pasts[level, depth] = self.term[level]
        return pasts


def grow_memory(
    alphabet: Alphabet, labels: Ints, longest: int, least: int, most_states: int, every: bool
) -> tuple[Memory, Longs]:
    """The states that rules of up to `longest` terms need, and how often training stops at each.

    In `labels`, each sentence opens with the begin mark. A state is met at least `least` times,
    and more if there would be over `most_states`. With `every`, each symbol has a state.
    """
    count = float(least)
    while True:
        memory, visits = _grow(alphabet, labels, longest, count, every)
        if len(visits) <= most_states or count > len(labels):
            return memory, visits
        count = max(count + 1, count * 1.02 * len(visits) / max(most_states, 1))


def _grow(
    alphabet: Alphabet, labels: Ints, longest: int, least: float, every: bool
) -> tuple[Memory, Longs]:
    terms, begin = alphabet.term_count, alphabet.first_tag_term - 1
    is_begin = labels > alphabet.size
    fine = np.where(is_begin, begin, labels + alphabet.first_tag_term)
    coarse = alphabet.coarse_terms()[fine]
    has_state = every | (np.bincount(fine, minlength=terms) >= least)
    has_state[: alphabet.first_tag_term] = True
    last = np.where(has_state[fine], fine, coarse)
    levels = [np.flatnonzero(has_state)]  # each state as its parent * terms + its term
    state = np.cumsum(has_state)[last]

    def add_level(places: Longs, older: Ints | Longs) -> Flags:
        keys, which, counts = np.unique(
            state[places] * terms + older, return_inverse=True, return_counts=True
        )
        common = counts >= least
        moved: Flags = common[which]
        state[places[moved]] = (sum(map(len, levels)) + np.cumsum(common))[which[moved]]
        levels.append(keys[common])
        return moved

    places = np.flatnonzero(~is_begin & (longest > 2))
    pairs = last[places].astype(np.int64) * terms + last[places - 1]
    _, which, counts = np.unique(pairs, return_inverse=True, return_counts=True)
    keeps_symbol = counts[which] >= _SECOND_SYMBOL_SHARE * least
    places = places[add_level(places, np.where(keeps_symbol, last[places - 1], coarse[places - 1]))]

    kept = np.flatnonzero(~alphabet.skipped_terms()[coarse])
    starts = kept[is_begin[kept] | (np.diff(coarse[kept], prepend=-1) != 0)]
    latest = np.cumsum(np.bincount(starts, minlength=len(labels))) - 1
    places = places[~is_begin[places - 1]]
    older = latest[places - 1] - ~alphabet.skipped_terms()[coarse[places - 1]]
    while (wanted := latest[places] - older < longest - 1).any():
        places, older = places[wanted], older[wanted]
        going = add_level(places, coarse[starts[older]]) & ~is_begin[starts[older]]
        places, older = places[going], older[going] - 1
    parent, term = np.divmod(np.concatenate([[0], *levels]), terms)
    memory = Memory(parent.astype(np.int32), term.astype(np.int32))
    return memory, np.bincount(state, minlength=len(parent))


History = tuple[int, ...]
"""RUN, SKELETON or ANCHORED, and then terms in the order of the path."""


def histories_of(memory: Memory, alphabet: Alphabet, longest: int) -> Iterator[list[History]]:
    """For each state, the histories of the rules of up to `longest` terms that apply after it."""
    known = [[term] for term in range(alphabet.first_tag_term)]
    known += [[term for term in row if term != NO_TERM] for row in alphabet.views()[:-2].tolist()]
    skipped = alphabet.skipped_terms().tolist()
    for row in memory.pasts().tolist():
        past = [known[term] for term in row if term != NO_TERM]
        found: list[History] = [(RUN,)]
        if past:
            found += [(RUN, term) for term in past[0]]
        if len(past) > 1:
            last, before = past[:2]
            pairs = [(b, a) for b in (before[0], before[-1]) for a in (last[0], last[-1])]
            if min(len(before), len(last)) > 1:
                pairs.append((before[1], last[1]))
            found += [(RUN, *pair) for pair in pairs]
            earlier = [views[0] for views in past[:0:-1] if not skipped[views[0]]]
            absorbed = skipped[last[0]] or earlier[-1:] == last[:1]
            skeleton = earlier if absorbed else [*earlier, last[0]]
            found += [(SKELETON, *skeleton[at:]) for at in range(len(skeleton))]
            found += [(ANCHORED, *earlier[at:], last[-1]) for at in range(len(earlier))]
        yield [history for history in dict.fromkeys(found) if len(history) <= longest]
