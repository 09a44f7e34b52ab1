"""The dictionaries of the training forms: whole for the model, and less one fold for training.

Were a word looked up in a dictionary that counts it, no training word would ever be unknown.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

from ...core.normalisation import normalise
from ...core.sentence import EMPTY
from ...core.tagset import Tag
from ...lexicon.dictionary import TRAITS, Category, Dictionary, profile_of
from .gold import UNTAGGED, Gold, GoldSentence, Label, count_pairs

FOLDS = 10

_RAREST_SILVER_CATEGORY = 0.02
"""A smaller share of a form's occurrences in silver text is taken for the teacher's mistake."""

_Counts = dict[str, Counter[Category]]


def folds_of(corpora: Sequence[Sequence[GoldSentence]]) -> list[list[GoldSentence]]:
    """Each fold has a tenth of every corpus, in one piece, since a text repeats its words."""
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
        for form, counts in self._count(chain.from_iterable(gold.silver)).items():
            least, own = _RAREST_SILVER_CATEGORY * counts.total(), self._counts[form]
            own.update({kind: n for kind, n in counts.items() if n >= least or kind in own})
        self._profiles = {form: profile_of(counts) for form, counts in self._counts.items()}

    def usual_categories(self) -> dict[str, str]:
        return {form: profile[TRAITS.index("main")] for form, profile in self._profiles.items()}

    def without(self, sentences: Sequence[GoldSentence]) -> Dictionary:
        profiles = dict(self._profiles)
        for form, counts in self._count(sentences).items():
            if left := self._counts.get(form, Counter()) - counts:
                profiles[form] = profile_of(left)
            else:
                profiles.pop(form, None)
        return Dictionary.of(profiles)

    def _count(self, sentences: Iterable[GoldSentence]) -> _Counts:
        counts: _Counts = defaultdict(Counter)
        for (form, label), count in count_pairs(sentences).items():
            if category := self._categories[label]:
                counts[self._spelling(form)][category] += count
        return counts


def coarse_name(tag: Tag) -> str:
    return tag.upos if tag.upos != EMPTY else tag.xpos.split("|")[0]


def _category(label: Label) -> Category:
    return coarse_name(label.tag), label.tag.name if label.complete else ""
