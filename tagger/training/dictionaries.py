"""The dictionaries of the training forms: whole for the model, and less one fold for training.

Were a word looked up in a dictionary that counts it, no training word would ever be unknown.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from ..core.normalisation import normalise
from ..core.sentence import EMPTY
from ..lexicon.dictionary import Category, Dictionary, profile_of
from .gold import UNTAGGED, Gold, GoldSentence, Label

FOLDS = 10

_Counts = dict[str, Counter[Category]]


def folds_of(corpora: Sequence[Sequence[GoldSentence]]) -> list[list[GoldSentence]]:
    """Contiguous, since a text repeats its words; and each with its tenth of every corpus."""
    return [
        [
            sentence
            for corpus in corpora
            for sentence in corpus[len(corpus) * fold // FOLDS : len(corpus) * (fold + 1) // FOLDS]
        ]
        for fold in range(FOLDS)
    ]


class TrainingDictionary:
    def __init__(self, gold: Gold, *, lower_case: bool) -> None:
        self._categories = [
            None if label == UNTAGGED else _category(label) for label in gold.labels
        ]
        self._spelling = cache(
            lambda form: normalise(form).lower() if lower_case else normalise(form)
        )
        self._counts = self._count(gold.sentences)
        self._profiles = {form: profile_of(counts) for form, counts in self._counts.items()}

    def without(self, sentences: Sequence[GoldSentence]) -> Dictionary:
        profiles = dict(self._profiles)
        for form, counts in self._count(sentences).items():
            if left := self._counts[form] - counts:
                profiles[form] = profile_of(left)
            else:
                del profiles[form]
        return Dictionary.of(profiles)

    def _count(self, sentences: Iterable[GoldSentence]) -> _Counts:
        pairs: Counter[tuple[str, int]] = Counter()
        for sentence, labels in sentences:
            pairs.update(zip(sentence.forms, labels, strict=True))
        counts: _Counts = defaultdict(Counter)
        for (form, label), count in pairs.items():
            if category := self._categories[label]:
                counts[self._spelling(form)][category] += count
        return counts


def _category(label: Label) -> Category:
    coarse = label.tag.upos if label.tag.upos != EMPTY else label.tag.xpos.split("|")[0]
    return coarse, label.tag.name if label.complete else ""
