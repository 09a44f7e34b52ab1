"""The character model, which cuts text that has no spaces and proposes rival cuts.

Each atom is labelled with its place in a word and that word's category. The best labels give the
tokens. Other spans that score nearly as well go into the lattice, where the tagger chooses.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Floats, Ints, Longs
from tagchain.fst.compiled.jit import inner_kernel, subroutine

from ...core.hashing import (
    SEED,
    Key,
    Keys,
    key_table,
    look_up,
    look_up_each,
    mix,
    restored,
    shortened,
)
from ...defaults import MAX_WORD_CHARACTERS
from ...storage.section import Fields, Section, component
from .. import characters as kinds
from ..spaced.atoms import TIGHT, Atoms, Bytes
from ..spaced.boundaries import INSIDE, SENTENCE, TOKEN
from ..spaced.roles import KEPT

CATEGORIES = 16
ALONE, FIRST, MIDDLE, LAST = range(0, 4 * CATEGORIES, CATEGORIES)
LABELS = 4 * CATEGORIES
"""A label is a place plus a category. Those below MIDDLE start a word."""
COLUMNS = LABELS + 4
"""A feature has a weight for each label, and one for each place whatever the category."""
FEATURES = 24
FREE, CUT, JOINED = range(3)
LONGEST_SPAN = 8
"""In atoms, of a rival and of a word that the features look up."""
WEIGHT_UNIT = 64
RIVAL_MARGIN, GRADES = 4 * WEIGHT_UNIT, 8
"""How far below the best path a rival may be, and in how many grades that is told."""
_MARGIN_IN_USE = RIVAL_MARGIN // 2
"""The tagger learns from the further rivals too, but does better on `dev` without them."""
FOLD_BITS = 4
NO_FOLD = (1 << FOLD_BITS) - 1
_FORBIDDEN = -1e9


class Units(NamedTuple):
    """What the model sees of some sentences' atoms."""

    bounds: Longs  # of the sentences
    symbol: Longs
    script: Longs
    forced: Bytes  # at the junction before each

    @classmethod
    def of(cls, text: str, atoms: Atoms, marks: Bytes) -> "Units":
        """`atoms` and `marks` end with a row that starts a further sentence."""
        rows, traits = atoms[:-1], kinds.traits_of(text[: atoms["start"][-1]])
        accents = np.append(0, np.cumsum(traits >> kinds.ACCENT_SHIFT & 255))
        symbol = rows["key"] + (accents[rows["end"]] - accents[rows["start"]] << 32)
        symbol = np.where(rows["kind"] == kinds.DIGIT, rows["size"].clip(max=5), symbol)
        script = rows["kind"] + (traits[rows["start"]] >> kinds.SCRIPT_SHIFT << 8)
        kept = atoms["roles"] & KEPT > 0
        apart = kept[1:] | ((rows["kind"] >= kinds.LINK) & (rows["kind"] <= kinds.FLAG))
        apart[1:] |= (apart & ~kept[1:] | kept[:-1])[:-1]
        # No treebank shows every kind of quotation mark or bracket.
        letter, mark = rows["kind"] == kinds.IDEOGRAPH, rows["kind"] >= kinds.PAUSE
        mark |= rows["kind"] == kinds.STOP
        apart[1:] |= letter[:-1] & mark[1:] | mark[:-1] & letter[1:]
        forced = np.where(apart, CUT, FREE).astype(np.int8)
        settled = (rows["gap"] != TIGHT) | (marks[:-1] == SENTENCE)
        forced[settled] = np.where(marks[:-1][settled] == INSIDE, JOINED, CUT)
        forced[kept[:-1] & (marks[:-1] == INSIDE)] = JOINED
        return cls(np.flatnonzero(marks == SENTENCE), symbol, script, forced)

    def keys(self, words: Keys, folds: Longs) -> Keys:
        """The features of each atom. A sentence does not see the words that only its fold has."""
        keys = np.empty((len(self.symbol), FEATURES), Key)
        _fill_keys(self, words, folds, np.zeros((len(self.symbol) + 2, 3), np.int64), keys)
        return keys


class Workspace(NamedTuple):
    """A row for each atom of one sentence."""

    scores: Floats
    forward: Floats
    backward: Floats
    labels: Longs

    @classmethod
    def of(cls, units: Units) -> "Workspace":
        size = np.diff(units.bounds).max(initial=0) + 1
        scores, forward, backward = np.empty((3, size, COLUMNS), np.float32)
        return cls(scores, forward, backward, np.empty(size, np.int64))


class Cuts(NamedTuple):
    starts_word: NDArray[np.bool_]  # for each atom
    rivals: Longs  # for each: its first atom, its last, and the grade of its cost


@dataclass(frozen=True, eq=False)
class Cutter:
    keys: Keys  # of the features, sorted
    weights: Bytes  # for each feature and column
    transitions: Floats  # from each label to each that starts a word
    words: Keys  # sorted
    categories: Ints  # the usual one of each word

    @cached_property
    def _tables(self) -> tuple[Keys, Keys]:
        features = key_table(self.keys, np.arange(len(self.keys), dtype=np.int32))
        return features, key_table(self.words, self.categories << FOLD_BITS | NO_FOLD)

    def cut(self, text: str, atoms: Atoms, marks: Bytes) -> Longs:
        """Mark anew the tokens of the finished sentences. Returns their rivals, as `Cuts` does."""
        end = np.flatnonzero(marks == SENTENCE).max(initial=0)
        if not end:
            return np.empty((0, 3), np.int64)
        units, (features, words) = Units.of(text, atoms[: end + 1], marks[: end + 1]), self._tables
        # A token must stay within its limit however the model leans.
        ends = atoms["end"][:end] - np.repeat(
            atoms["start"][units.bounds[:-1]], np.diff(units.bounds)
        )
        units.forced[1:][np.diff(ends // (MAX_WORD_CHARACTERS // 2)) > 0] = CUT
        keys = units.keys(words, np.full(len(units.bounds), -1))
        rows = look_up_each(features, keys.ravel()).reshape(keys.shape)
        starts_word, rivals = decode(units, rows, self.weights, self.transitions, _MARGIN_IN_USE)
        marks[:end] = np.where(starts_word, marks[:end].clip(TOKEN), INSIDE)
        return rivals

    def to_fields(self) -> Fields:
        fields = {"weights": self.weights, "transitions": self.transitions}
        for name, keys in (("keys", self.keys), ("words", self.words)):
            fields[name] = np.diff(shortened(keys), prepend=np.uint64(0))
        return component("characters", 1, fields | {"categories": self.categories})

    @classmethod
    def from_section(cls, section: Section) -> "Cutter":
        section.kind(characters=1)
        keys, words = (restored(np.cumsum(section.array(n, np.uint64))) for n in ("keys", "words"))
        transitions = section.array("transitions", np.float32, LABELS, MIDDLE)
        section.require(np.abs(transitions).max() < 1 << 12, "transitions")
        # Numba would compile again for a read-only array.
        weights = section.array("weights", np.int8, len(keys), COLUMNS).copy()
        categories = section.indices("categories", np.int32, CATEGORIES, len(words))
        return cls(keys, weights, transitions.copy(), words, categories)


def decode(
    units: Units, rows: Ints, weights: Bytes, transitions: Floats, margin: int = RIVAL_MARGIN
) -> Cuts:
    """`rows` are those of each atom's features in `weights`, and negative for unknown ones."""
    starts_word = np.ones(len(rows) + 1, np.bool_)
    costs = np.full((len(rows), LONGEST_SPAN), margin, np.int16)
    _decode(units, rows, weights, transitions, margin, Workspace.of(units), starts_word, costs)
    first, more = np.nonzero(costs < margin)
    grades = costs[first, more].astype(np.int64) * GRADES // RIVAL_MARGIN
    return Cuts(starts_word[:-1], np.column_stack((first, first + more, grades)))


@inner_kernel
def _fill_keys(units: Units, words: Keys, folds: Longs, found: Longs, keys: Keys) -> None:
    """`found` gets the longest known word that starts at each atom, ends there, and covers it."""
    for sentence in range(len(units.bounds) - 1):
        first, end = units.bounds[sentence], units.bounds[sentence + 1]
        for start in range(first, end):
            key = SEED
            for last in range(start, min(end, start + LONGEST_SPAN)):
                key = mix(key, units.symbol[last])
                entry = look_up(words, key)
                if entry >= 0 and entry & NO_FOLD != folds[sentence]:
                    word = min(last - start + 1, 5) * CATEGORIES + (entry >> FOLD_BITS)
                    found[start, 0], found[last, 1] = word, max(found[last, 1], word)
                    for inner in range(start + 1, last):
                        found[inner, 2] = max(found[inner, 2], word)
        for at in range(first, end):
            a, b, c, d, e = _around(units.symbol, at, first, end)
            s, t, u, v, w = _around(units.script, at, first, end)
            opens, closes, covers = found[at, 0], found[at, 1], found[at, 2]
            before = found[at - 1, 1] if at > first else 0
            after = found[at + 1, 0] if at + 1 < end else 0
            sizes = opens // CATEGORIES + 8 * (closes // CATEGORIES) + 64 * (covers // CATEGORIES)
            outer = before // CATEGORIES + 8 * (after // CATEGORIES)
            repeats = (c == b) + 2 * (c == d) + 4 * (c == a) + 8 * (c == e)
            features = (
                (a, 0, 0), (b, 0, 0), (c, 0, 0), (d, 0, 0), (e, 0, 0),
                (a, b, 0), (b, c, 0), (c, d, 0), (d, e, 0), (b, d, 0),
                (a, b, c), (b, c, d), (c, d, e),
                (t, u, v), (s + (t << 20), u, v + (w << 20)), (c, t, v), (repeats, u, 0),
                (opens, u, 0), (closes, u, 0), (covers, u, 0), (sizes, outer, 0), (c, sizes, 0),
                (before, opens, 0), (closes, after, 0),
            )  # fmt: skip
            for column in range(FEATURES):
                one, two, three = features[column]
                keys[at, column] = mix(mix(mix(SEED + Key(column), one), two), three)


@subroutine
def _around(values: Longs, at: int, first: int, end: int) -> tuple[int, int, int, int, int]:
    return (
        values[at - 2] if at - 2 >= first else 0,
        values[at - 1] if at - 1 >= first else 0,
        values[at],
        values[at + 1] if at + 1 < end else 0,
        values[at + 2] if at + 2 < end else 0,
    )


@subroutine
def score_atom(rows: Ints, weights: np.ndarray, forced: int, scores: Floats) -> None:
    for column in range(COLUMNS):
        scores[column] = 0
    for row in rows:
        if row >= 0:
            own = weights[row]
            for column in range(COLUMNS):
                scores[column] += np.float32(own[column])
    for label in range(LABELS):
        scores[label] += scores[LABELS + label // CATEGORIES]
        if forced == (JOINED if label < MIDDLE else CUT):
            scores[label] = _FORBIDDEN


@subroutine
def _ending(number: int) -> int:
    """One of the MIDDLE labels that end a word."""
    return number if number < CATEGORIES else number - CATEGORIES + LAST


@inner_kernel
def find_best(size: int, transitions: Floats, workspace: Workspace) -> float:
    """Fill in the forward scores and the best labels of a scored sentence. Returns their score."""
    scores, forward, _, labels = workspace
    for label in range(LABELS):
        forward[0, label] = scores[0, label] if label < MIDDLE else _FORBIDDEN
    for at in range(1, size):
        before, here = forward[at - 1], forward[at]
        for label in range(MIDDLE):
            here[label] = _FORBIDDEN
        for number in range(MIDDLE):
            score, steps = before[_ending(number)], transitions[_ending(number)]
            for label in range(MIDDLE):
                here[label] = _higher(here[label], score + steps[label])
        for category in range(CATEGORIES):
            inside = _higher(before[FIRST + category], before[MIDDLE + category])
            here[MIDDLE + category] = here[LAST + category] = inside
        for label in range(LABELS):
            here[label] += scores[at, label]
    label = -1
    for at in range(size - 1, -1, -1):
        here = forward[at]
        if label >= MIDDLE:
            category = label % CATEGORIES
            is_first = here[FIRST + category] >= here[MIDDLE + category]
            label = category + (FIRST if is_first else MIDDLE)
        else:
            following, best = label, -np.inf
            for number in range(MIDDLE):
                ending = _ending(number)
                total = here[ending] + (transitions[ending, following] if following >= 0 else 0)
                if total > best:
                    best, label = total, ending
        labels[at] = label
    return float(forward[size - 1, labels[size - 1]])


@subroutine
def _higher(one: float, other: float) -> float:
    return one if one > other else other


@inner_kernel
def _decode(
    units: Units,
    rows: Ints,
    weights: Bytes,
    transitions: Floats,
    margin: int,
    workspace: Workspace,
    starts_word: NDArray[np.bool_],
    costs: NDArray[np.int16],
) -> None:
    for sentence in range(len(units.bounds) - 1):
        first, end = units.bounds[sentence], units.bounds[sentence + 1]
        for at in range(first, end):
            score_atom(rows[at], weights, units.forced[at], workspace.scores[at - first])
        best = find_best(end - first, transitions, workspace)
        for at in range(first, end):
            starts_word[at] = workspace.labels[at - first] < MIDDLE
        _fill_backward(end - first, best - margin, transitions, workspace)
        _cost_spans(best, margin, workspace, costs[first:end])
        _keep_rivals(margin, starts_word[first : end + 1], workspace.labels, costs[first:end])


@subroutine
def _fill_backward(size: int, floor: float, transitions: Floats, workspace: Workspace) -> None:
    """The best score of what follows each label, on the paths that score above `floor`."""
    scores, forward, backward, _ = workspace
    for label in range(LABELS):
        backward[size - 1, label] = _FORBIDDEN if FIRST <= label < LAST else 0
    for at in range(size - 1, 0, -1):
        here, before = backward[at], backward[at - 1]
        for category in range(CATEGORIES):
            middle, last = MIDDLE + category, LAST + category
            rest = _higher(scores[at, middle] + here[middle], scores[at, last] + here[last])
            before[FIRST + category] = before[middle] = rest
            before[ALONE + category] = before[last] = _FORBIDDEN
        for label in range(MIDDLE):
            if forward[at, label] + here[label] > floor:
                rest = scores[at, label] + here[label]
                for number in range(MIDDLE):
                    ending = _ending(number)
                    before[ending] = _higher(before[ending], rest + transitions[ending, label])


@subroutine
def _cost_spans(best: float, margin: int, workspace: Workspace, costs: NDArray[np.int16]) -> None:
    """For each start and length, how far the best path through that span is below the best."""
    scores, forward, backward, _ = workspace
    for start in range(len(costs)):
        for category in range(CATEGORIES):
            alone, first = ALONE + category, FIRST + category
            middle, last = MIDDLE + category, LAST + category
            cost = best - forward[start, alone] - backward[start, alone]
            costs[start, 0] = min(costs[start, 0], max(cost, 0))
            score, rest = forward[start, first], backward[start, first]
            for at in range(start + 1, min(len(costs), start + LONGEST_SPAN)):
                if best - score - rest >= margin:
                    break
                cost = best - score - scores[at, last] - backward[at, last]
                costs[start, at - start] = min(costs[start, at - start], max(cost, 0))
                score, rest = score + scores[at, middle], backward[at, middle]


@subroutine
def _keep_rivals(
    margin: int, starts_word: NDArray[np.bool_], reached: Longs, costs: NDArray[np.int16]
) -> None:
    """Drop the best path's own spans, and those that only too long a span would join to it."""
    size = len(costs)
    for at in range(size + 1):
        reached[at] = starts_word[at]
    for start in range(size):
        is_best = starts_word[start]
        for more in range(min(LONGEST_SPAN, size - start)):
            closes = starts_word[start + more + 1]
            if not reached[start] or (is_best and closes):
                costs[start, more] = margin
            is_best &= not closes
            reached[start + more + 1] |= costs[start, more] < margin
    for start in range(size - 1, -1, -1):
        reached[start] = starts_word[start]
        for more in range(min(LONGEST_SPAN, size - start)):
            if not (starts_word[start + more + 1] or reached[start + more + 1]):
                costs[start, more] = margin
            reached[start] |= costs[start, more] < margin
