"""Errors on one feature, such as Mood: against a corpus's labels, and on hidden forms."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagchain.core.tagset import Tag
from tagchain.errors import InputError
from tagchain.files import PathLike
from tagchain.fst.arrays import Longs
from tagchain.tagging.pipeline import Pipeline
from tagchain.training.data.sources import PlainText
from tagchain.training.long_rules.hidden_forms import Case, hidden_form_cases, tags_chosen
from tagchain.training.long_rules.paradigms import Paradigms, features_of
from tagchain.training.long_rules.tagged_text import tag_text
from tagchain.training.long_rules.verbs import doubtful_features

from ..in_definition.stream import TaggedSentence

CORPUS, HIDDEN_FORMS = "held-out corpus", "hidden forms"
_FEWEST_UNITS, _LARGEST_UNIT = 20, 50


class Question(NamedTuple):
    feature: str
    on: str  # CORPUS or HIDDEN_FORMS


Errors = dict[Question, Longs]
"""For each sentence of the corpus, or each block of hidden forms: (wrong, in all)."""


def require_features(sentences: Sequence[TaggedSentence], features: Sequence[str]) -> None:
    """Raise InputError if no word of the held-out sentences has one of the features."""
    tags = {tag for sentence in sentences for _, tag in sentence if tag}
    known = sorted({name for tag in tags for name in features_of(Tag.parse(tag))})
    for feature in features:
        if not known:
            raise InputError(f"--by {feature} needs tags with FEATS; add --tagset upos+feats")
        if feature not in known:
            raise InputError(f"no held-out word has {feature!r}; --by takes {', '.join(known)}")


def corpus_errors(
    gold: Sequence[TaggedSentence], tags: Sequence[Sequence[str]], features: Sequence[str]
) -> Errors:
    """Count the words whose right tag has each feature, and those given another value or none."""
    names = {tag for sentence in gold for _, tag in sentence}.union(*tags)
    values = {name: features_of(Tag.parse(name or "")) for name in names}

    def count(feature: str, sentence: TaggedSentence, found: Sequence[str]) -> tuple[int, int]:
        pairs = [(values[a], values[b]) for (_, a), b in zip(sentence, found, strict=True)]
        wrong = [a[feature] != b.get(feature) for a, b in pairs if feature in a]
        return sum(wrong), len(wrong)

    return {
        Question(feature, CORPUS): np.array(
            [count(feature, *s) for s in zip(gold, tags, strict=True)]
        )
        for feature in features
    }


class HiddenForms:
    """Cases from the plain text that training holds out. The first model scored makes them."""

    def __init__(self, texts: Sequence[PathLike], features: Sequence[str], seed: int) -> None:
        """With no `features`, it asks about all those that verb forms leave in doubt."""
        self._texts, self._features, self._seed = texts, features, seed
        self._cases: dict[str, tuple[list[Case], list[str]]] | None = None

    def errors(self, pipeline: Pipeline) -> Errors:
        """Count the cases in which a model gives the swapped word another value, or none."""
        if self._cases is None:
            self._cases = self._made_with(pipeline)
        values, errors = list(map(features_of, pipeline.model.tagset.tags)), {}
        for feature, (cases, expected) in self._cases.items():
            found = [values[tag].get(feature) for tag in tags_chosen(pipeline, cases).tolist()]
            counts = np.column_stack((np.not_equal(found, expected), np.ones(len(cases), np.int64)))
            size = min(_LARGEST_UNIT, max(1, len(cases) // _FEWEST_UNITS))
            errors[Question(feature, HIDDEN_FORMS)] = np.add.reduceat(
                counts, range(0, len(cases), size)
            )
        return errors

    def _made_with(self, pipeline: Pipeline) -> dict[str, tuple[list[Case], list[str]]]:
        paradigms = Paradigms(pipeline.model.morphology, pipeline.model.tagset)
        if not (paradigms and self._texts):
            return {}
        text = tag_text(pipeline, PlainText(self._texts, pipeline.segmenter))
        return {
            feature: (cases, [paradigms.features[case.tag][feature] for case in cases])
            for feature in self._features or doubtful_features(text, paradigms)
            if (cases := hidden_form_cases(text, paradigms, feature, self._seed))
        }
