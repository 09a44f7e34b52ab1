"""Choose between lemmas that a form has under one tag, such as `be` and `have` for `'s`.

Each choice is a naive Bayes classifier. It learns the surroundings of a lemma from all of its
forms, so `is` and `has` teach `'s`, and only its prior from the form itself.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..storage.section import Fields, Section
from .tables import category_of

Word = tuple[str, str, str]
"""A form, the name of its tag and its lemma. The last two are empty where they are not known."""

REACH = 3
"""How many following words are looked at."""

_MODIFIERS = ("ADV", "PART", "RB")
_FEWEST_OCCURRENCES = 3
_MOST_FEATURES = 300
_SMOOTHING_WORDS = 10
_UNSEEN_COUNT = 0.5
_CORRECTION_WEIGHT = 100.0


def features_of(before: str, following: Sequence[tuple[str, str]]) -> list[str]:
    """The features of a word, from the previous form and the next forms and tags.

    The forms are normalised and in lower case.
    """
    after = following[0][0] if following else ""
    heads = (word for word in following if category_of(word[1]) not in _MODIFIERS)
    form, tag = next(heads, ("", ""))
    return [f"before {before}", f"head {form}", f"tag {tag}", f"between {before} {after}"]


class Choice(NamedTuple):
    lemmas: list[str]
    weights: dict[str, list[float]]  # for each feature, of each lemma; the prior is under ""

    def lemma(self, features: Iterable[str]) -> str:
        rows = [self.weights[name] for name in ("", *features) if name in self.weights]
        scores = list(map(sum, zip(*rows, strict=True)))
        return self.lemmas[scores.index(max(scores))]

    def corrected(self, features: list[str], lemma: str) -> "Choice":
        """The choice that gives this lemma between these two words."""
        row = [_CORRECTION_WEIGHT * (rival == lemma) for rival in self.lemmas]
        return self._replace(weights=self.weights | {features[-1]: row})


Choices = dict[tuple[str, str], Choice]
"""By lower-case form and tag."""


def features_in(sentence: Sequence[Word], place: int) -> list[str]:
    following = [(form.lower(), tag) for form, tag, _ in sentence[place + 1 : place + 1 + REACH]]
    return features_of(sentence[place - 1][0].lower() if place else "", following)


def learn_choices(
    sentences: Sequence[Sequence[Word]], rivals: dict[tuple[str, str], Counter[str]]
) -> Choices:
    """A classifier for each form and tag where context helps.

    `rivals` counts the lemmas of each ambiguous form and tag. A count may be zero.
    """
    wanted = {(category_of(tag), lemma) for (_, tag), tally in rivals.items() for lemma in tally}
    lemmas = {lemma for _, lemma in wanted}
    seen: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    own: defaultdict[tuple[str, str], list[tuple[list[str], str]]] = defaultdict(list)
    for sentence in sentences:
        for place, (form, tag, lemma) in enumerate(sentence):
            if lemma in lemmas and (category_of(tag), lemma) in wanted:
                features = features_in(sentence, place)
                seen[category_of(tag), lemma].update(["", *features[:-1]])
                own[form.lower(), tag].append((features, lemma))
    choices = {}
    for pair, tally in sorted(rivals.items()):
        ranked = sorted(tally, key=lambda lemma: (-tally[lemma], lemma))
        counts = [seen[category_of(pair[1]), lemma] for lemma in ranked]
        prior = [math.log(tally[lemma] + _UNSEEN_COUNT) for lemma in ranked]
        choice = Choice(ranked, {"": prior} | _evidence(counts))
        # Where a treebank is merely inconsistent, context explains little.
        errors = sum(choice.lemma(features) != lemma for features, lemma in own[pair])
        if 2 * errors <= tally.total() - tally[ranked[0]]:
            choices[pair] = choice
    return choices


def _evidence(counts: list[Counter[str]]) -> dict[str, list[float]]:
    """How much likelier each common feature is with each lemma than with any of them."""
    pooled = sum(counts, Counter[str]())
    total = pooled.pop("")
    common = sorted(pooled, key=lambda name: (-pooled[name], name))[:_MOST_FEATURES]
    return {
        name: [
            math.log(
                (own[name] * total / pooled[name] + _SMOOTHING_WORDS) / (own[""] + _SMOOTHING_WORDS)
            )
            for own in counts
        ]
        for name in common
        if pooled[name] >= _FEWEST_OCCURRENCES
    }


def choices_to_fields(choices: Choices) -> list[Fields]:
    return [
        {
            "form": form,
            "tag": tag,
            "lemmas": choice.lemmas,
            "features": list(choice.weights),
            "weights": np.array(list(choice.weights.values())),
        }
        for (form, tag), choice in choices.items()
    ]


def read_choices(sections: list[Section]) -> Choices:
    choices = {}
    for section in sections:
        lemmas, features = section.strings("lemmas"), section.strings("features")
        section.require(lemmas and all(lemmas) and not {*"".join(lemmas)} & {*"\t\r\n"}, "lemmas")
        section.require("" in features, "features")
        rows = section.array("weights", np.float64, len(features), len(lemmas)).tolist()
        pair = section.value("form", str), section.value("tag", str)
        choices[pair] = Choice(lemmas, dict(zip(features, rows, strict=True)))
    return choices
