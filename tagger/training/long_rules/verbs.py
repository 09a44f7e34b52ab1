"""The choice among the readings of a verb form, such as its mood and its person."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import compress
from math import log

import numpy as np

from tagchain.fst.arrays import Flags, Ints

from .paradigms import VERBS, Paradigms
from .projections import AGREEMENT, OF_VERBS, Definition, Symbol, verb_outcome
from .regression import ABSENT
from .tagged_text import TaggedText

_LEAST_DOUBTFUL_SHARE = 0.01
"""Of a text's verbs: a feature that fewer leave in doubt is not worth rules."""
_LEAST_TIMES = 4
_RARITY = 0.2
"""The share of an outcome's rarity, as a cost, that is forgiven. Those who search a corpus for
subjunctives would rather discard a wrong one than miss a right one."""


def doubtful_features(text: TaggedText, paradigms: Paradigms) -> list[str]:
    """Return the features that the forms of a text's verbs often leave in doubt."""
    verbs = Counter[tuple[int, int]]()
    for word in text.words:
        if paradigms.readings(word.ambiguity, word.tag):
            verbs[word.ambiguity, word.tag] += word.times
    doubts = Counter[str]()
    for (ambiguity, tag), times in verbs.items():
        for feature in paradigms.features[tag]:
            if paradigms.rivals(ambiguity, tag, feature):
                doubts[feature] += times
    least = _LEAST_DOUBTFUL_SHARE * verbs.total()
    return sorted(feature for feature, times in doubts.items() if times > least)


class VerbChoice:
    """A verb's bundle is its values of the `predicted` features and of agreement.

    Its label is the set of bundles that the dictionary allows its form, with the one that the
    tagger chose. These compete only with the bundles that some form confuses with them: no
    singular, in French, with a plural.
    """

    most_histories = 9_000

    def __init__(self, text: TaggedText, paradigms: Paradigms, predicted: Sequence[str]) -> None:
        self._text, self._paradigms = text, paradigms
        shown, numbers = sorted({*predicted, *AGREEMENT}), dict[tuple[str, ...], int]()
        self.bundle = [
            numbers.setdefault(paradigms.values(tag, shown), len(numbers))
            if upos in VERBS and any(paradigms.values(tag, predicted))
            else ABSENT
            for tag, upos in enumerate(paradigms.upos)
        ]
        only_agreement = set(predicted) <= set(AGREEMENT)
        self.definitions: Sequence[Definition] = [
            each for each in OF_VERBS if each.decides_agreement or not only_agreement
        ]
        self.outcomes = [
            [verb_outcome(dict(zip(shown, values, strict=True)), each) for values in numbers]
            for each in self.definitions
        ]
        self._label_of_word, self.allowed, self.competing = self._find_labels(len(numbers))
        contested = self.competing[self.competing.sum(axis=1) > 1].any(axis=0)
        self._contested = [sorted(set(compress(each, contested))) for each in self.outcomes]
        self._times = Counter[str]()
        for word in text.words:
            if self.bundle[word.tag] != ABSENT:
                self._times[self.outcomes[0][self.bundle[word.tag]]] += word.times

    def labels(self, stream: Ints) -> Ints:
        return self._label_of_word[stream]

    def outcome_of(self, projection: int, symbol: Symbol) -> str:
        bundle = self.bundle[symbol.tag]
        return "" if bundle == ABSENT else self.outcomes[projection][bundle]

    def costs(self, projection: int, is_empty: bool, weights: dict[str, float]) -> dict[str, float]:
        costs = {outcome: -weights[outcome] for outcome in self._contested[projection]}
        if is_empty and projection == 0:
            for outcome in costs:
                rarity = log(max(self._times.values()) / max(self._times[outcome], 1))
                costs[outcome] -= _RARITY * rarity
        return costs

    def _find_labels(self, bundle_count: int) -> tuple[Ints, Flags, Flags]:
        """For each word its label, or ABSENT; for each label, the allowed and competing bundles."""
        numbers: dict[tuple[frozenset[int], int], int] = {}
        competing = self._confusable(bundle_count)

        @cache
        def label_of(ambiguity: int, tag: int) -> int:
            own = self.bundle[tag]
            bundles = {self.bundle[other] for other in self._paradigms.readings(ambiguity, tag)}
            if own == ABSENT or own not in bundles:
                return ABSENT
            return numbers.setdefault((frozenset(bundles & competing[own]), own), len(numbers))

        labels = [label_of(word.ambiguity, word.tag) for word in self._text.words]
        every = np.arange(bundle_count)
        return (
            np.array([*labels, ABSENT], np.int32),
            np.array([np.isin(every, list(allowed)) for allowed, _ in numbers]),
            np.array([np.isin(every, list(competing[own])) for _, own in numbers]),
        )

    def _confusable(self, bundle_count: int) -> list[set[int]]:
        """For each bundle, all those that a chain of the text's forms cannot tell from it."""
        found = [{bundle} for bundle in range(bundle_count)]
        for ambiguity in {
            word.ambiguity for word in self._text.words if word.times >= _LEAST_TIMES
        }:
            for group in self._paradigms.groups(ambiguity):
                bundles = {self.bundle[tag] for tag in group} - {ABSENT}
                joined = set[int]().union(*(found[bundle] for bundle in bundles))
                for bundle in joined:
                    found[bundle] = joined
        return found
