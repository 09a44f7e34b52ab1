"""Learn from well-spelt text how common each word is, and what its neighbours say of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from tagchain.fst.arrays import Floats, Longs, offsets_of, ranges_of

from ..core.batch import Batch
from ..core.hashing import Keys
from ..core.normalisation import normalised
from ..core.vocabulary import Vocabulary
from ..morphology.transducer import UNLISTED, Transducer
from .choice import neighbours_of
from .context import WEIGHT_UNIT, Weights, bare, feature_slots, spelling_keys
from .rewrites import ACCENTS, CASE, CHAT
from .spelling import (
    DOUBTS,
    EVERY_HABIT,
    LEVEL_SHIFT,
    LEVELS,
    LEVELS_A_NAT,
    Speller,
    Spelling,
    is_spelt,
)

_MOST_WORDS = 60_000
_SUSPECT_MARGIN = 2.0
"""A word is a suspect if another spelling of it costs at most this much more, in any sentence."""
_LARGEST_TABLE = 1 << 19
_MOST_EXAMPLES_OF_A_FORM = 150_000
_PASSES, _STEP_EXAMPLES, _RATE = 2, 4_000, 0.25


def learn_spelling(
    rules: Spelling, texts: Sequence[Batch], dictionary: Transducer, seed: int
) -> Spelling:
    """Return `rules` with the counts and context weights of these sentences of tokens."""
    counts = _counts(texts, dictionary)
    levels = np.rint(LEVELS_A_NAT * np.log(list(counts.values()))).clip(max=LEVELS - 1)
    words = dict(zip(counts, (levels.astype(int) << LEVEL_SHIFT).tolist(), strict=True))
    speller = Speller(replace(rules, words=Transducer.of(words)), dictionary)
    for habit in (ACCENTS, CASE):
        habits = [habit] * len(counts)
        for form in compress(counts, speller.candidates(list(counts), habits, habits)):
            words[form] |= habit
    listed = {form for form, _ in dictionary}
    for form in _suspects(speller, sorted(filter(is_spelt, listed.union(words))), listed):
        words[form] = words.get(form, 0) | DOUBTS
    speller = Speller(replace(rules, words=Transducer.of(words)), dictionary)
    return replace(speller.spelling, context=_context_weights(speller, texts, seed))


def _telling(batch: Batch) -> Longs:
    """The tokens whose case is their own: not the first word of a sentence or of a quotation."""
    forms = batch.forms
    is_word = np.array([form[0].isalnum() or form == "," for form in forms], np.bool_)[batch.tokens]
    follows_word = np.roll(is_word, 1)
    follows_word[batch.first_token[:-1]] = False
    is_small = np.array([form.islower() for form in forms], np.bool_)[batch.tokens]
    # A heading, with more capitals than small letters, tells nothing either.
    small, words = (np.diff(offsets_of(each)[batch.first_token]) for each in (is_small, is_word))
    is_prose = np.repeat(2 * small > words, np.diff(batch.first_token))
    return np.flatnonzero(is_prose & (follows_word | is_small))


def _counts(texts: Sequence[Batch], dictionary: Transducer) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for batch in texts:
        tallies = np.bincount(batch.tokens[_telling(batch)], minlength=len(batch.forms)).tolist()
        for form, tally in zip(normalised(batch.forms), tallies, strict=True):
            counts[form] += tally
    common = [(form, count) for form, count in counts.most_common() if count and is_spelt(form)]
    common = common[:_MOST_WORDS]
    # What a large text has only once or twice, and a dictionary lacks, may be a slip.
    listed = (dictionary.look_up([form for form, _ in common]) != UNLISTED).tolist()
    fewest = 3 if any(listed) else 1
    return {
        form: count
        for (form, count), is_listed in zip(common, listed, strict=True)
        if is_listed or count >= fewest
    }


def _suspects(speller: Speller, forms: list[str], listed: set[str]) -> list[str]:
    """The words that may stand for others. One that a dictionary lists may only lack an accent."""
    named = {each.written.strip("^$") for each in speller.spelling.rewrites if each.is_whole}
    allowed = [ACCENTS if form in listed and form not in named else EVERY_HABIT for form in forms]
    suspects = []
    for form, ranked in zip(
        forms, speller.candidates(forms, [0] * len(forms), allowed), strict=True
    ):
        others = [each.cost for each in ranked if each.spelling != form]
        own = [each.cost for each in ranked if each.spelling == form]
        if others and (not own or others[0] <= own[0] + _SUSPECT_MARGIN):
            suspects.append(form)
    return suspects


def _context_weights(speller: Speller, texts: Sequence[Batch], seed: int) -> Weights:
    """Hide the case, accents and last apostrophe of each word, and learn to restore them."""
    forms = sorted({form for batch in texts for form in normalised(batch.forms) if is_spelt(form)})
    hidden = sorted({bare(form) for form in forms})
    habits = [ACCENTS | CASE | CHAT] * len(hidden)
    options: list[str] = []
    answers: dict[str, int] = {}
    costs, first_option = [], [0]
    for form, ranked in zip(hidden, speller.candidates(hidden, habits, habits), strict=True):
        ranked = [each for each in ranked if bare(each.spelling) == form]
        if len(ranked) > 1:
            answers |= {each.spelling: len(options) + n for n, each in enumerate(ranked)}
            options += (each.spelling for each in ranked)
            costs += [each.cost - ranked[0].cost for each in ranked]
            first_option.append(len(options))
    if not options:
        return np.zeros(1, np.int8)
    vocabulary = Vocabulary()
    examples = [_examples(batch, answers, vocabulary) for batch in texts]
    right, around = map(np.concatenate, zip(*examples, strict=True))
    if not len(right):
        return np.zeros(1, np.int8)
    random, bounds = np.random.default_rng(seed), np.array(first_option, np.int32)
    keys = spelling_keys(options)
    group = (np.searchsorted(bounds, right, "right") - 1).astype(np.int32)
    kept = np.flatnonzero(
        random.random(len(right)) * np.bincount(group)[group] < _MOST_EXAMPLES_OF_A_FORM
    )
    weights = np.zeros(min(_LARGEST_TABLE, 8 << len(kept).bit_length()), np.float32)
    squares, prior = np.ones_like(weights), np.array(costs, np.float32)
    for _ in range(_PASSES):
        for step in np.array_split(random.permutation(kept), -(-len(kept) // _STEP_EXAMPLES)):
            sizes, rows = np.diff(bounds)[group[step]], ranges_of(bounds, group[step])[1]
            example = np.repeat(step, sizes)
            slots = feature_slots(keys[rows], around[example], len(weights))
            errors = _softmax(-prior[rows] - weights[slots].sum(axis=1), sizes)
            errors -= rows == right[example]
            _adagrad_step(weights, squares, slots, errors)
    whole: Weights = np.rint(weights * WEIGHT_UNIT).clip(-127, 127).astype(np.int8)
    return whole


def _examples(batch: Batch, answers: dict[str, int], vocabulary: Vocabulary) -> tuple[Longs, Keys]:
    """For each token that is one of the options, its number among them, and its neighbours."""
    telling, starts = _telling(batch), batch.first_token[:-1][np.diff(batch.first_token) > 0]
    plain, starts = normalised(batch.forms), np.setdiff1d(starts, telling)
    as_written = np.array([answers.get(form, -1) for form in plain], np.int64)
    # The first word is taken in its commoner case. A lone capital may hide an accent.
    cases = ([answers.get(each, -1) for each in (form, form.lower())] for form in plain)
    at_start = np.array(
        [
            min((n for n in both if n >= 0 and form[1:].islower()), default=-1)
            for form, both in zip(plain, cases, strict=True)
        ],
        np.int64,
    )
    tokens = np.concatenate((telling, starts), dtype=np.int64)
    right = np.append(as_written[batch.tokens[telling]], at_start[batch.tokens[starts]])
    return right[right >= 0], neighbours_of(batch, tokens[right >= 0], vocabulary)


def _softmax(scores: Floats, sizes: Longs) -> Floats:
    starts = offsets_of(sizes)[:-1]
    odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
    probabilities: Floats = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
    return probabilities


def _adagrad_step(weights: Floats, squares: Floats, slots: Longs, errors: Floats) -> None:
    """Raise the cost of each option by how much too likely it was found."""
    wrong = np.abs(errors) > 0.01
    slots, errors = slots[wrong], np.repeat(errors[wrong], slots.shape[1])
    touched, places = np.unique(slots.ravel(), return_inverse=True)
    gradient = np.bincount(places, errors)
    squares[touched] += gradient**2
    weights[touched] += _RATE * gradient / np.sqrt(squares[touched])
