"""Judge each label by a model that has not seen its sentence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from math import log
from typing import NamedTuple

from tagchain.core.batch import batched
from tagchain.core.sentence import EMPTY, Sentence
from tagchain.corpus.tagged import Corpus
from tagchain.errors import InputError
from tagchain.fst.lattice import Pruning
from tagchain.model.settings import Settings
from tagchain.progress import Progress, silent
from tagchain.tagger import Tagger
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
_WORDS_AT_ONCE = 20_000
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
    folds, occurrences = _folds(forms, tags), Counter(chain.from_iterable(forms))
    # With a prefix, span labels are judged as they are written, not learned as BIOES.
    prefix = ":" if any(tag.startswith(("B-", "I-", "S-", "U-")) for tag in chain(*tags)) else ""
    learned = [[tag if tag == EMPTY else prefix + tag for tag in each] for each in tags]

    def cross_validate(stage: str) -> Iterator[Disagreement]:
        for done, fold in enumerate(folds):
            progress(f"{stage}, fold {done + 1}", done, len(folds))
            others = [number for other in folds if other is not fold for number in other]
            tagger = _trained([Sentence(forms[n], {"tag": learned[n]}) for n in others], seed)
            groups = batched((forms[number] for number in fold), _WORDS_AT_ONCE)
            assessments = chain.from_iterable(map(tagger.assess_sents, groups))
            for number, assessment in zip(fold, assessments, strict=True):
                for at, (tag, word) in enumerate(zip(tags[number], assessment.words, strict=True)):
                    best, highest = next(iter(word.probabilities.items()))
                    if tag != EMPTY and best != prefix + tag:
                        own = word.probabilities.get(prefix + tag, 0.0)
                        score = _score(
                            own, list(word.probabilities.values()), occurrences[word.form]
                        )
                        yield Disagreement(score, number, at, best[len(prefix) :], own, highest)

    found = list(cross_validate("Round 1"))
    doubted = [each for each in found if each.score > _LEFT_OUT_ABOVE]
    for each in doubted:
        learned[each.sentence][each.word] = EMPTY
    if doubted and all(any(set(learned[n]) != {EMPTY} for n in fold) for fold in folds):
        found = list(cross_validate("Round 2"))
    return sorted(found, key=lambda each: (-each.score, each.sentence, each.word))


def _folds(forms: Sequence[list[str]], tags: Sequence[list[str]]) -> list[list[int]]:
    """The copies of a sentence share a fold, or they would vouch for each other."""
    copies: dict[tuple[str, ...], list[int]] = {}
    for number, sentence in enumerate(forms):
        if set(tags[number]) != {EMPTY}:
            copies.setdefault(tuple(sentence), []).append(number)
    if len(copies) < 2:
        raise InputError("an audit needs at least two different tagged sentences")
    groups = list(copies.values())
    return [list(chain(*groups[fold::FOLDS])) for fold in range(min(FOLDS, len(groups)))]


def _trained(sentences: list[Sentence], seed: int) -> Tagger:
    corpus, settings = Corpus("the other folds", "", sentences), Settings(_RULE_LENGTH, seed=seed)
    model = train_model([corpus], None, settings, Sources(), silent, _RECIPE)
    return Tagger.of(replace(model, search=model.search._replace(pruning=_PRUNING, beam=_MARGIN)))


def _score(own: float, candidates: list[float], occurrences: int) -> float:
    """The log odds against a label, given its probability and those of the word's candidates."""
    # A label that a full list of candidates crowded out may be as likely as its last.
    floor = min(candidates) if len(candidates) >= _PRUNING.width else 0.0
    odds = log(max(candidates) / max(own, floor, _LEAST_PROBABILITY))
    # A model is too sure of itself about words that it has seldom or never met.
    return odds * occurrences / (occurrences + 1)
