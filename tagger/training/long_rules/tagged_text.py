"""Plain text as a model tags it, with a share of its sentences held out."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Ints, Longs

from ...core.batch import Batch
from ...core.hashing import Strings
from ...core.normalisation import normalise
from ...morphology.morphology import Morphology, edited
from ...morphology.transducer import UNLISTED
from ...tagging.pipeline import Pipeline

BOUNDARY = -1
"""In a stream, what comes before each sentence. It indexes a last, spare item of a word table."""
HELD_OUT_ONE_IN = 10
_LONGEST_HELD_OUT = 200
_MOST_HELD_OUT_WORDS = 2_000_000


class Word(NamedTuple):
    """A form in lower case with one of its tags."""

    form: str
    tag: int
    lemma: str  # the dictionary's first for that part of speech, or else the form
    ambiguity: int  # the form's class in the dictionary
    times: int  # in the stream


class HeldOutSentence(NamedTuple):
    forms: list[str]  # as written
    words: list[int]


class TaggedText(NamedTuple):
    words: list[Word]
    stream: Ints  # the words to learn from, with a BOUNDARY round each sentence
    held_out: list[HeldOutSentence]


def tag_text(pipeline: Pipeline, batches: Iterable[Batch]) -> TaggedText:
    """Tag batches of plain text, and set aside a tenth of the sentences.

    A sentence counts once however often it is repeated. Its tokens alone say whether it is held
    out, so every model holds out the same ones.
    """
    tagset, met = pipeline.model.tagset, set[int]()
    numbers: dict[tuple[str, int], int] = {}
    streams, held_out, room = [np.array([BOUNDARY], np.int32)], [], _MOST_HELD_OUT_WORDS
    for batch in batches:
        keys = _sentence_keys(batch)
        is_new = _first_met(keys, met)
        batch = pipeline.tags(batch)
        column, bounds = batch.columns["tag"], batch.word_bounds
        tags = np.array([tagset.numbers[name] for name in column.values])[column.rows]
        pairs, pair_of_word = np.unique(
            batch.words.astype(np.int64) * len(tagset) + tags, return_inverse=True
        )
        lower = [normalise(form).lower() for form in batch.forms]
        found = [
            numbers.setdefault((lower[pair // len(tagset)], pair % len(tagset)), len(numbers))
            for pair in pairs.tolist()
        ]
        words, lengths = np.array(found, np.int32)[pair_of_word], np.diff(bounds)
        is_held_out = keys % HELD_OUT_ONE_IN == 0
        kept = is_new & ~is_held_out
        streams.append(np.insert(words[kept.repeat(lengths)], np.cumsum(lengths[kept]), BOUNDARY))
        for number in np.flatnonzero(is_new & is_held_out & (lengths <= _LONGEST_HELD_OUT)):
            span, room = slice(*bounds[number : number + 2]), room - lengths[number]
            if room >= 0:
                forms = [batch.forms[form] for form in batch.words[span].tolist()]
                held_out.append(HeldOutSentence(forms, words[span].tolist()))
    stream = np.concatenate(streams)
    times = np.bincount(stream[stream != BOUNDARY], minlength=len(numbers)).tolist()
    morphology, described = pipeline.model.morphology, []
    classes = morphology.classes_of([form for form, _ in numbers], "exact").tolist()
    for (form, tag), ambiguity, count in zip(numbers, classes, times, strict=True):
        lemma = _lemma(morphology, form, ambiguity, tagset.tags[tag].upos)
        described.append(Word(form, tag, lemma, ambiguity, count))
    return TaggedText(described, stream, held_out)


def _sentence_keys(batch: Batch) -> Longs:
    """A hash of each sentence's tokens, in their order."""
    lengths = np.diff(batch.first_token)
    places = np.arange(len(batch.tokens)) - batch.first_token[:-1].repeat(lengths)
    terms = Strings.of(batch.forms).keys()[batch.tokens] * (2 * places + 1).astype(np.uint64)
    sums = np.append(np.uint64(0), np.cumsum(terms))[batch.first_token]
    return (np.diff(sums) >> np.uint64(8)).astype(np.int64)


def _first_met(keys: Longs, met: set[int]) -> Flags:
    is_new = np.zeros(len(keys), np.bool_)
    for number, key in enumerate(keys.tolist()):
        is_new[number] = key not in met
        met.add(key)
    return is_new


def _lemma(morphology: Morphology, form: str, ambiguity: int, upos: str) -> str:
    for category, edit in morphology.members(ambiguity) if ambiguity != UNLISTED else ():
        if morphology.categories[category].coarse == upos:
            return edited(form, edit) or form
    return form
