"""Judge each label by a model that has not seen its sentence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log
from typing import NamedTuple

from tagchain.core.sentence import EMPTY, Sentence
from tagchain.core.spans import are_span_labels
from tagchain.corpus.tagged import Corpus
from tagchain.errors import InputError
from tagchain.fst.lattice import Pruning
from tagchain.model.settings import Settings
from tagchain.progress import Progress, silent
from tagchain.tagger import Tagger
from tagchain.tagging.confidence import Assessment
from tagchain.training.data.sources import Sources
from tagchain.training.learning.recipe import Recipe
from tagchain.training.trainer import train_model

FOLDS = 5
# Ten models are trained, so each is a quick one.
_RULE_LENGTH = 3
_RECIPE = Recipe(passes=6, averaged_passes=3, finite_state=False)
# Wider than for tagging, as the order of the doubts rests on very small probabilities.
_MARGIN = 10.0
_PRUNING = Pruning(8, _MARGIN, _MARGIN)
_LEAST_PROBABILITY = 1e-6
_SENTENCES_AT_ONCE = 1000
_LEFT_OUT_ABOVE = 2.5
"""A label with a higher score in the first round is not learned from in the second."""


class Disagreement(NamedTuple):
    """A word whose label is not the likeliest. The higher its score, the likelier an error."""

    score: float
    sentence: int
    word: int
    suggestion: str
    tag_probability: float
    suggestion_probability: float


def disagreements(
    forms: Sequence[list[str]], tags: Sequence[list[str]], seed: int, progress: Progress
) -> list[Disagreement]:
    """Cross-validate twice, the second time without the labels that were doubted most.

    The result is sorted, the highest score first. A tag of EMPTY is not known. Raises InputError
    unless two different sentences have tags.
    """
    validation = _CrossValidation(forms, tags, seed, progress)
    found = validation.run(tags, "Round 1")
    trusted = [list(each) for each in tags]
    for each in found:
        if each.score > _LEFT_OUT_ABOVE:
            trusted[each.sentence][each.word] = EMPTY
    folds_have_tags = (any(set(trusted[n]) != {EMPTY} for n in fold) for fold in validation.folds)
    if trusted != list(tags) and all(folds_have_tags):
        found = validation.run(trusted, "Round 2")
    return sorted(found, key=lambda each: (-each.score, each.sentence, each.word))


class _CrossValidation:
    def __init__(
        self, forms: Sequence[list[str]], tags: Sequence[list[str]], seed: int, progress: Progress
    ) -> None:
        self._forms, self._tags, self._progress = forms, tags, progress
        self._settings = Settings(_RULE_LENGTH, seed=seed)
        self._occurrences = Counter(form for sentence in forms for form in sentence)
        # With a prefix, span labels are judged as they are written, not learned as BIOES.
        self._prefix = ":" * are_span_labels(tag for each in tags for tag in each)
        # The copies of a sentence share a fold, or they would vouch for each other.
        copies: dict[tuple[str, ...], list[int]] = {}
        for number, sentence in enumerate(forms):
            if set(tags[number]) != {EMPTY}:
                copies.setdefault(tuple(sentence), []).append(number)
        if len(copies) < 2:
            raise InputError("an audit needs at least two different tagged sentences")
        groups = list(copies.values())
        self.folds = [
            [number for group in groups[fold::FOLDS] for number in group]
            for fold in range(min(FOLDS, len(groups)))
        ]

    def run(self, learned: Sequence[list[str]], stage: str) -> list[Disagreement]:
        found: list[Disagreement] = []
        for done, fold in enumerate(self.folds):
            self._progress(f"{stage}, fold {done + 1}", done, len(self.folds))
            others = [number for other in self.folds if other is not fold for number in other]
            tagger = self._tagger(others, learned)
            for start in range(0, len(fold), _SENTENCES_AT_ONCE):
                numbers = fold[start : start + _SENTENCES_AT_ONCE]
                assessments = tagger.assess_sents([self._forms[number] for number in numbers])
                for number, assessment in zip(numbers, assessments, strict=True):
                    found += self._judge(number, assessment)
        return found

    def _tagger(self, numbers: list[int], learned: Sequence[list[str]]) -> Tagger:
        sentences = [
            Sentence(
                self._forms[number],
                {"tag": [tag if tag == EMPTY else self._prefix + tag for tag in learned[number]]},
            )
            for number in numbers
        ]
        corpus = Corpus("the other folds", "", sentences)
        model = train_model([corpus], None, self._settings, Sources(), silent, _RECIPE)
        search = model.search._replace(pruning=_PRUNING, beam=_MARGIN)
        return Tagger.of(replace(model, search=search))

    def _judge(self, number: int, assessment: Assessment) -> Iterator[Disagreement]:
        for at, (tag, word) in enumerate(zip(self._tags[number], assessment.words, strict=True)):
            best, highest = next(iter(word.probabilities.items()))
            if tag != EMPTY and best != self._prefix + tag:
                own = word.probabilities.get(self._prefix + tag, 0.0)
                # A label that a full list of candidates crowded out may be as likely as its last.
                is_full = len(word.probabilities) >= _PRUNING.width
                floor = min(word.probabilities.values()) if is_full else 0.0
                odds = log(highest / max(own, floor, _LEAST_PROBABILITY))
                # A model is too sure of itself about words that it has seldom or never met.
                met = self._occurrences[word.form]
                suggestion = best.removeprefix(self._prefix)
                yield Disagreement(odds * met / (met + 1), number, at, suggestion, own, highest)
