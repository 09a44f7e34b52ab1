"""Test cases that need no annotator.

`Il faut qu'il parte` shows its mood. Put `mange` in the place of `parte`, and only the context
does, while the author's own word still gives the answer.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints

from ...core.batch import Batch, batched
from ...tagging.pipeline import Pipeline
from .paradigms import Paradigms
from .tagged_text import TaggedText, Word

_MOST_CASES = 40_000
_LEAST_DOUBT = 0.05
"""A tag gives cases only if doubtful forms are this common beside the words that have it."""


class Case(NamedTuple):
    """A held-out sentence in which one telling form was swapped for a doubtful one."""

    sentence: int  # among those held out
    place: int
    forms: list[str]
    tag: int  # the right one, which is the telling form's
    rivals: list[int]  # the doubtful form's tags that have another value of the feature


def hidden_form_cases(
    text: TaggedText, paradigms: Paradigms, feature: str, seed: int
) -> list[Case]:
    """Return cases for one feature of verbs, from the text's held-out sentences, in their order.

    A form is telling if all its readings have one value of the feature. Its substitute is drawn
    from the doubtful forms that can have its tag, by their frequency in the text.
    """
    rivals_of, random = cache(paradigms.rivals), Random(seed)
    substitutes: defaultdict[tuple[int, str], list[Word]] = defaultdict(list)
    times = Counter[int]()
    for word in text.words:
        times[word.tag] += word.times
        if word.times and rivals_of(word.ambiguity, word.tag, feature):
            for tag in paradigms.readings(word.ambiguity, word.tag):
                if rivals_of(word.ambiguity, tag, feature):
                    substitutes[tag, ""].append(word)
                    substitutes[tag, word.form[0]].append(word)
    totals = {key: np.cumsum([w.times for w in each]).tolist() for key, each in substitutes.items()}

    @cache
    def is_telling(ambiguity: int, tag: int) -> bool:
        readings = paradigms.readings(ambiguity, tag)
        values = {paradigms.features[other].get(feature) for other in readings}
        is_doubted = totals.get((tag, ""), [0])[-1] > _LEAST_DOUBT * times[tag]
        return is_doubted and tag in readings and len(values) == 1

    def cases() -> Iterator[Case]:
        for number, (forms, words) in enumerate(text.held_out):
            for place, word in enumerate(map(text.words.__getitem__, words)):
                if is_telling(word.ambiguity, word.tag):
                    # The same initial keeps an elided word before it right.
                    key = word.tag, word.form[0] if (word.tag, word.form[0]) in totals else ""
                    [new] = random.choices(substitutes[key], cum_weights=totals[key])
                    form = new.form.capitalize() if forms[place][0].isupper() else new.form
                    swapped = [*forms[:place], form, *forms[place + 1 :]]
                    rivals = rivals_of(new.ambiguity, word.tag, feature)
                    yield Case(number, place, swapped, word.tag, rivals)

    found = list(cases())
    return found[:: 1 + len(found) // (_MOST_CASES + 1)]


def tags_chosen(pipeline: Pipeline, cases: Sequence[Case]) -> Ints:
    """Return the number of the tag that a pipeline gives the swapped word of each case."""
    numbers, chosen = pipeline.model.tagset.numbers, [np.empty(0, np.int32)]
    places = iter(case.place for case in cases)
    for sentences in batched(case.forms for case in cases):
        batch = pipeline.tags(Batch.of_words(sentences))
        column = batch.columns["tag"]
        rows = column.rows[[first + next(places) for first in batch.word_bounds[:-1].tolist()]]
        chosen.append(np.array([numbers[name] for name in column.values], np.int32)[rows])
    return np.concatenate(chosen)
