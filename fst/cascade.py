"""Acceptors that each read a projection of a path, composed with a lattice in turn.

Projection    what one acceptor sees of each symbol
Cascade       a list of acceptors, in the arrays that compiled code reads
Composition   a batch of lattices with a cascade, not yet expanded
Pairs         the states of that composition, as a search or a sum meets them

The product of the acceptors is never built. A state of the composition holds a state of each.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .acceptor import Acceptor, disjoint_union, step
from .arrays import Flags, Ints, Longs, offsets_of
from .compiled.jit import inner_kernel, subroutine
from .compiled.lanes import trailing_zeros
from .lattice import Lattices

DROPPED = -1
MOST_ACCEPTORS = 15
"""Each has a bit in both halves of a 32-bit word."""

_OUTCOME, _TERM, _HELD, _TAKES = range(4)
_PLACES = (1 << 32) - 1
_BLANK, _START = 0, 1
_BUCKETS = 1 << 13
_HALF = 16
_LOWER_HALF = (1 << _HALF) - 1


class Projection(NamedTuple):
    """For each symbol, the labels that an acceptor reads in its place, or DROPPED.

    A word pays for its `outcome`, given the terms of the words before it, and then adds its own
    `term` to those. Its `held` term stands in for that one if a symbol that `takes` it comes before
    any other symbol with an outcome or a held term: so a conjunction can take the last verb before
    it. A term is forgotten once its word is `reach` words back.
    """

    outcome: Ints
    term: Ints
    held: Ints
    takes: Flags
    reach: int
    looks_ahead: bool = False  # later words pay for an earlier one's tag, so a beam must wait

    @classmethod
    def of(cls, outcome: Ints, term: Ints, reach: int) -> "Projection":
        """A projection that holds no term."""
        return cls(outcome, term, np.full_like(term, DROPPED), np.zeros(len(term), np.bool_), reach)

    @property
    def skips(self) -> bool:
        """Whether a rule may span more words than it has terms. If so, the end mark is free."""
        return bool((self.term == DROPPED).any() or (self.held != DROPPED).any())

    def columns(self) -> Ints:
        """A row for each symbol."""
        return np.column_stack((self.outcome, self.term, self.held, self.takes)).astype(np.int32)

    def picked(self, symbols: Ints | Longs) -> "Projection":
        """The projection of an alphabet whose symbols are read as these are."""
        outcome, term, held, takes, reach, ahead = self
        return Projection(
            outcome[symbols], term[symbols], held[symbols], takes[symbols], reach, ahead
        )


class Cascade(NamedTuple):
    """The first acceptor pays for every term and drops none. The others may read any projection.

    Each of those has two histories: as it stands, and as it would be if the held term were taken.
    A history is a state in the upper half of a word, and in the lower half a bit for each of the
    latest words, which is set if one of the state's terms comes from that word.
    """

    acceptor: Acceptor  # all of them side by side, starting as the first does
    depth: Ints  # for each state, its number of terms
    end_mark: Ints  # for each acceptor
    window: Ints  # for each acceptor: the bits of the words in reach, or 0 if it skips none
    histories: Longs  # two rows: the empty ones, and those at the start of a sentence
    first_row: Ints  # for each acceptor, where its rows start in `symbol`
    symbol: Ints  # for each class of words of each alphabet, and each tag
    first_reading: Ints  # for each acceptor, where its symbols start in `reading`
    paying: Ints  # for each tag, a bit for each further acceptor in which it may have an outcome
    deepest: Ints  # for each acceptor, the most terms that a state has
    reading: Ints  # the columns of every projection
    looking_ahead: int  # a bit for each such acceptor

    @classmethod
    def of(cls, parts: Sequence[tuple[Acceptor, Projection, Ints]]) -> "Cascade":
        """Each part ends with a table of the symbol for each class of words and each tag."""
        acceptors, projections, tables = zip(*parts, strict=True)
        roots = offsets_of([each.state_count for each in acceptors])[:-1].astype(np.int64)
        distinct = {id(table): table for table in tables}
        first_rows = dict(zip(distinct, offsets_of([*map(len, distinct.values())]), strict=False))
        symbol = np.vstack([*distinct.values()])
        reading = np.vstack([each.columns() for each in projections])
        window = np.array([(1 << p.reach - 1) - 1 if p.skips else 0 for p in projections], np.int32)
        starts = np.array([each.start for each in acceptors])
        marked = (starts + roots) << 32 | (window & (starts > 0))
        depths = [each.depths() for each in acceptors]
        paying = np.zeros(symbol.shape[1], np.int32)
        for number, (_, each, table) in enumerate(parts[1:], 1):
            paying[(each.outcome != DROPPED).take(table).any(axis=0)] |= 1 << number
        return cls(
            disjoint_union(acceptors),
            np.concatenate(depths),
            np.array([each.tag_count for each in acceptors], np.int32),
            window,
            np.repeat(np.array([roots << 32, marked])[:, 1:], 2, axis=1),
            np.array([first_rows[id(table)] for table in tables], np.int32),
            symbol,
            offsets_of([len(each.term) for each in projections]),
            paying,
            np.array([each.max() for each in depths], np.int32),
            reading,
            sum(each.looks_ahead << number for number, each in enumerate(projections)),
        )

    @classmethod
    def of_one(cls, acceptor: Acceptor) -> "Cascade":
        """One acceptor, which reads the lattice's own labels."""
        labels = np.arange(acceptor.tag_count, dtype=np.int32)
        return cls.of([(acceptor, Projection.of(labels, labels, 1), labels[None])])


class Composition(NamedTuple):
    """Lattices of tags, a cascade, and the class by which each acceptor knows each word."""

    lattices: Lattices
    cascade: Cascade
    word: Ints  # for each edge
    row: Ints  # for each word and acceptor, its row in the cascade's symbols
    # For each edge, a bit for each further acceptor that needs to read it. In the upper half, a
    # bit for each whose held term a later word may take.
    active: Ints

    @classmethod
    def of(
        cls,
        lattices: Lattices,
        cascade: Cascade,
        word: Ints | None = None,
        classes: Ints | None = None,
    ) -> "Composition":
        """`classes` has a row for each word. Without them, every word is of class 0."""
        active = np.zeros(len(lattices.source), np.int32)
        if word is None or classes is None:
            composition = cls(lattices, cascade, active.copy(), cascade.first_row[None], active)
        else:
            composition = cls(lattices, cascade, word, classes + cascade.first_row, active)
        if len(cascade.window) > 1:
            nodes = int(lattices.target.max(initial=0)) + 1
            needs = np.empty((nodes, len(cascade.window), 2), np.int32)
            _mark_active(composition, np.empty(nodes, np.int32), needs)
        return composition

    def sentence(self, index: int) -> "Composition":
        """One sentence as a batch of its own, its edges and arcs numbered from 0."""
        edges = slice(*self.lattices.first_edge[index : index + 2])
        lattice = self.lattices.sentence(index)
        return self._replace(lattices=lattice, word=self.word[edges], active=self.active[edges])

    def first_symbols(self) -> Ints:
        """For each arc, its symbol in the first acceptor's alphabet."""
        rows = self.row[self.word, 0][self.lattices.arc_edges()]
        symbols: Ints = self.cascade.symbol[rows, self.lattices.label]
        return symbols

    def first_labels(self) -> Ints:
        """For each arc, the label that the first acceptor reads."""
        labels: Ints = self.cascade.reading[self.first_symbols(), _TERM]
        return labels


@inner_kernel
def _mark_active(composition: Composition, needed: Ints, needs: Ints) -> None:
    """An acceptor that skips is needed only on the words that an outcome's rules can see.

    Going backwards, `needed` has the bits of `active` for the words before each node. `needs`
    says for how many more words, and for how many more terms.
    """
    lattices, cascade, always = composition.lattices, composition.cascade, 0
    for number in range(1, len(cascade.window)):
        always |= (cascade.window[number] == 0) << number
    for sentence in range(len(lattices.first_edge) - 1):
        first, end = lattices.first_edge[sentence], lattices.first_edge[sentence + 1]
        for node in range(lattices.target[end - 1] + 1 if end > first else 0):
            needed[node] = 0
        for edge in range(end - 1, first - 1, -1):
            source, target = lattices.source[edge], lattices.target[edge]
            unsettled, active = needed[target] & _LOWER_HALF, always | needed[target]
            for arc in range(lattices.first_arc[edge], lattices.first_arc[edge + 1]):
                unsettled |= cascade.paying[lattices.label[arc]] & ~always
            while unsettled:
                number = trailing_zeros(unsettled)
                unsettled &= unsettled - 1
                may_be_taken = needed[target] >> _HALF + number & 1 != 0
                pays, has_term, takes = _arcs_in(composition, edge, number, may_be_taken)
                words, terms = 0, 0
                if pays:
                    words, terms = cascade.window[number], cascade.deepest[number]
                    active |= 1 << number
                elif needed[target] >> number & 1:
                    words, terms = (
                        needs[target, number, 0] >> 1,
                        needs[target, number, 1] - has_term,
                    )
                if words and terms:
                    if needed[source] >> number & 1:
                        words = max(words, needs[source, number, 0])
                        terms = max(terms, needs[source, number, 1])
                    needed[source] |= (1 | takes << _HALF) << number
                    needs[source, number, 0], needs[source, number, 1] = words, terms
            composition.active[edge] = active


@subroutine
def _arcs_in(
    composition: Composition, edge: int, number: int, taken_later: bool
) -> tuple[bool, bool, bool]:
    """For an edge in one acceptor: whether an arc has an outcome, whether all have a term, and
    whether a term that is held before the edge may be taken.
    """
    lattices, reading = composition.lattices, composition.cascade.reading
    pays, has_term, takes = False, True, False
    for arc in range(lattices.first_arc[edge], lattices.first_arc[edge + 1]):
        symbol = _symbol_in(composition, edge, number, lattices.label[arc])
        has_outcome = reading[symbol, _OUTCOME] != DROPPED
        pays |= has_outcome
        has_term &= reading[symbol, _TERM] != DROPPED
        passes = taken_later & (reading[symbol, _HELD] == DROPPED) & (not has_outcome)
        takes |= (reading[symbol, _TAKES] != 0) | passes
    return pays, has_term, takes


@subroutine
def _symbol_in(composition: Composition, edge: int, number: int, tag: int) -> np.uint32:
    """The row of the cascade's `reading` for a tag of an edge, in one acceptor."""
    cascade, row = composition.cascade, composition.row[np.uint32(composition.word[edge]), number]
    return np.uint32(cascade.first_reading[number] + cascade.symbol[np.uint32(row), np.uint32(tag)])


class Pairs(NamedTuple):
    """Each pair joins a lattice node and a state of every acceptor. A node's are consecutive."""

    state: Ints  # of the first acceptor
    row: Ints  # of `histories`; where no other acceptor is active, the row of empty ones
    histories: Longs
    latest: Ints  # a hint for each state of the first acceptor alone, and then for each bucket
    bucket: Ints  # where other acceptors are active, a hash of all the states
    previous: Ints  # the pair before this one in its bucket

    @classmethod
    def with_capacity(cls, capacity: int, cascade: Cascade) -> "Pairs":
        state, row, bucket, previous = np.empty((4, capacity + 1), np.int32)
        histories = np.empty((capacity + 2, cascade.histories.shape[1]), np.int64)
        histories[:2], state[0], row[0] = cascade.histories, cascade.acceptor.start, _START
        latest = np.empty(cascade.acceptor.state_count + _BUCKETS, np.int32)
        return cls(state, row, histories, latest, bucket, previous)


def words_remembered(
    composition: Composition, pairs: Pairs, pair: int, arc: int, number: int
) -> list[int]:
    """How far back the words are that a skipping acceptor remembers at an arc, nearest first."""
    lattices, cascade = composition.lattices, composition.cascade
    edge = np.searchsorted(lattices.first_arc, arc, side="right") - 1
    row = composition.row[composition.word[edge], number]
    symbol = cascade.first_reading[number] + cascade.symbol[row, lattices.label[arc]]
    history = int(
        pairs.histories[pairs.row[pair], 2 * number - 2 + cascade.reading[symbol, _TAKES]]
    )
    return [bit + 1 for bit in range(32) if history >> bit & 1]


@subroutine
def read_first(cascade: Cascade, state: int, row: int, tag: int) -> tuple[float, int]:
    """The cost of a tag in the first acceptor, and the arc that reads it."""
    symbol = cascade.symbol[np.uint32(row), np.uint32(tag)]
    return step(cascade.acceptor, state, cascade.reading[np.uint32(symbol), _TERM])


@subroutine
def read_others(
    composition: Composition, pairs: Pairs, pair: int, edge: int, tag: int, rules: Ints
) -> float:
    """The cost of a tag in the other active acceptors. `rules` gets each arc that is paid for."""
    cascade, total = composition.cascade, 0.0
    waiting = composition.active[edge] & cascade.paying[tag]
    while waiting:
        number = trailing_zeros(waiting)
        waiting &= waiting - 1
        symbol = _symbol_in(composition, edge, number, tag)
        outcome = cascade.reading[symbol, _OUTCOME]
        if outcome != DROPPED:
            column = 2 * number - 2 + cascade.reading[symbol, _TAKES]
            state = pairs.histories[pairs.row[pair], column] >> 32
            cost, rules[number] = step(cascade.acceptor, state, outcome)
            total += cost
    return total


@subroutine
def move_others(
    composition: Composition, pairs: Pairs, pair: int, edge: int, tag: int, spare: int
) -> None:
    """Give the `spare` pair the histories that the other acceptors have after a tag."""
    cascade, waiting = composition.cascade, composition.active[edge] & _LOWER_HALF
    before, after = pairs.histories[pairs.row[pair]], pairs.histories[spare + 1]
    for column in range(len(after)):
        after[column] = cascade.histories[_BLANK, column]
    while waiting:
        number = trailing_zeros(waiting)
        waiting &= waiting - 1
        at, window = np.uint32(2 * number - 2), cascade.window[number]
        symbol = _symbol_in(composition, edge, number, tag)
        outcome, term = cascade.reading[symbol, _OUTCOME], cascade.reading[symbol, _TERM]
        held, takes = cascade.reading[symbol, _HELD], cascade.reading[symbol, _TAKES]
        history = before[at + takes]
        after[at] = after[at + 1] = _extended(cascade, history, term, window)
        if not composition.active[edge] >> _HALF + number & 1:
            continue
        if held == DROPPED:
            if takes or outcome != DROPPED or before[at + 1] == history:
                continue
            history, held = before[at + 1], term
        after[at + 1] = _extended(cascade, history, held, window)


@subroutine
def _extended(cascade: Cascade, history: int, term: int, window: int) -> int:
    """A history one word later, without the terms that are then out of reach."""
    state, places = history >> 32, (history & _PLACES) << 1
    if term != DROPPED:
        arc = np.uint32(step(cascade.acceptor, state, term)[1])
        state, unused = cascade.acceptor.target[arc], places | 1
        for _ in range(cascade.depth[np.uint32(state)] if window else 0):
            unused &= unused - 1
        places = (places | 1) ^ unused
    if places > window:  # only the oldest term can have passed out of reach
        state, places = cascade.acceptor.failure[state], places & window
    return state << 32 | places


@subroutine
def final_cost(cascade: Cascade, pairs: Pairs, pair: int, rules: Ints) -> float:
    """What the end mark costs after a pair. Unless it is empty, `rules` gets each arc paid for."""
    total = 0.0
    for number in range(len(cascade.window)):
        state, pays = pairs.state[pair], not cascade.window[number]
        if number:
            state = pairs.histories[pairs.row[pair], 2 * number - 2] >> 32
        if pays:
            total += cascade.acceptor.final_cost[state]
        if len(rules):
            rules[number] = (
                step(cascade.acceptor, state, cascade.end_mark[number])[1] if pays else 0
            )
    return total


@subroutine
def find_pair(pairs: Pairs, first: int, spare: int, state: int, with_others: bool) -> int:
    """The pair from `first` on that has this state, and the histories that `move_others` wrote.

    If there is none, the `spare` pair becomes it.
    """
    if not with_others:
        pair = pairs.latest[np.uint32(state)]
        if first <= pair < spare and pairs.state[np.uint32(pair)] == state:
            return int(pair)
        pairs.latest[np.uint32(state)] = spare
        pairs.state[np.uint32(spare)], pairs.row[np.uint32(spare)] = state, _BLANK
        return spare
    bucket, histories = state, pairs.histories[spare + 1]
    for column in range(0, len(histories), 2):
        bucket = (bucket << 3) - bucket + histories[column] + (histories[column + 1] << 13)
    bucket = len(pairs.latest) - 1 - (bucket * 0x2545F4914F6CDD1D >> 51 & _BUCKETS - 1)
    pair = latest = pairs.latest[bucket]
    if not (first <= pair < spare and pairs.row[pair] != _BLANK and pairs.bucket[pair] == bucket):
        pair = latest = -1
    while pair >= 0:
        same = pairs.state[pair] == state
        for column in range(len(histories)):
            same &= pairs.histories[pair + 1, column] == histories[column]
        if same:
            return int(pair)
        pair = pairs.previous[pair]
    pairs.state[spare], pairs.row[spare] = state, spare + 1
    pairs.latest[bucket], pairs.bucket[spare], pairs.previous[spare] = spare, bucket, latest
    return spare
