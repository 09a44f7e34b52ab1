"""Audit corpora: list the doubtful labels, each with its place, a suggestion and the evidence."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tagchain import defaults
from tagchain.concordance.context import WrittenText
from tagchain.core.batch import Batch
from tagchain.core.sentence import EMPTY
from tagchain.core.spans import span_labels
from tagchain.core.tag_columns import tags_of
from tagchain.corpus.tagged import Corpus, announce, default_kind
from tagchain.fst.arrays import offsets_of
from tagchain.progress import Progress, silent
from tagchain.training.data.spans import with_labels

from .evidence import SameWords, lone_successions, same_words
from .marginals import disagreements

_CONTEXT_WORDS = 40
_LISTED_TAGS = 4


class Elsewhere(NamedTuple):
    """How the doubted word is tagged where the same words occur, and one place to look."""

    words: list[str]
    tags: dict[str, int]
    file: str
    line: int


class Doubt(NamedTuple):
    """A label that may be wrong, with its place, its context and the evidence against it."""

    file: str
    line: int
    form: str
    tag: str
    suggestion: str
    word: int  # in its sentence, from 1
    left: str
    token: str  # as it is written: `au` for the word `le`
    right: str
    score: float
    tag_probability: float
    suggestion_probability: float
    elsewhere: Elsewhere | None
    lone_succession: list[str] | None

    def evidence(self) -> list[str]:
        """The grounds for the doubt, as sentences."""
        own, suggested = map(_chance, (self.tag_probability, self.suggestion_probability))
        grounds = [f"The model gives {self.suggestion} {suggested} and {self.tag} {own}."]
        if self.elsewhere:
            words, tags, file, line = self.elsewhere
            listed = dict.fromkeys([*list(tags)[:_LISTED_TAGS], self.suggestion, self.tag])
            counts = ", ".join(f"{tag} {_times(tags.get(tag, 0))}" for tag in listed)
            where = f"In “{' '.join(words)}” elsewhere, it" if len(words) > 1 else "Elsewhere it"
            place = f"line {line}" if file == self.file else f"{file}, line {line}"
            grounds.append(f"{where} is {counts}; see {place}.")
        if self.lone_succession:
            grounds.append(f"The succession {' '.join(self.lone_succession)} occurs nowhere else.")
        return grounds

    def as_dict(self) -> dict[str, Any]:
        elsewhere = self.elsewhere._asdict() if self.elsewhere else None
        return self._asdict() | {"elsewhere": elsewhere, "evidence": self.evidence()}


class Audit(NamedTuple):
    files: list[str]
    words: int  # that have a label
    doubts: list[Doubt]  # the likeliest error first


def audit_corpora(
    corpora: Sequence[Corpus],
    tagset: str | None = None,
    seed: int = defaults.SEED,
    progress: Progress = silent,
) -> Audit:
    """Judge the corpora together: the columns of `tagset`, or else their UPOS, spans or plain tags.

    They are not changed. Raises InputError if they have fewer than two different tagged sentences.
    """
    kind = tagset or default_kind(corpora)
    if not tagset and all(span_labels(s) for corpus in corpora for s in corpus.sentences):
        corpora = [replace(c, sentences=list(with_labels(c.sentences, None))) for c in corpora]
        kind = "plain"
    for corpus in corpora:
        announce(corpus, kind)
    sentences = [sentence for corpus in corpora for sentence in corpus.sentences]
    forms = [sentence.forms for sentence in sentences]
    tags = [[tag or EMPTY for tag in tags_of(sentence, kind)] for sentence in sentences]
    found = disagreements(forms, tags, seed, progress)

    bounds = offsets_of(list(map(len, forms))).tolist()
    doubted = np.array([bounds[each.sentence] + each.word for each in found], np.int64)
    places: list[tuple[str, int]] = []  # of every word
    contexts: dict[int, tuple[str, str, str]] = {}
    for corpus in corpora:
        batch = Batch.of_sentences(corpus.sentences).finished()
        text, first = WrittenText(batch, corpus.source.format), len(places)
        places += ((corpus.name, line) for line in text.lines(np.arange(len(batch.words))).tolist())
        own = doubted[(first <= doubted) & (doubted < len(places))]
        lefts, tokens, rights = text.contexts(own - first, own - first + 1, _CONTEXT_WORDS)
        contexts.update(zip(own.tolist(), zip(lefts, tokens, rights, strict=True), strict=True))

    def elsewhere(same: SameWords) -> Elsewhere:
        return Elsewhere(same.words, same.tags, *places[bounds[same.example[0]] + same.example[1]])

    runs, successions = same_words(forms, tags, found), lone_successions(tags, found)
    doubts = [
        Doubt(
            *places[word],
            forms[each.sentence][each.word],
            tags[each.sentence][each.word],
            each.suggestion,
            each.word + 1,
            *contexts[word],
            each.score,
            each.tag_probability,
            each.suggestion_probability,
            elsewhere(same) if same else None,
            succession,
        )
        for word, each, same, succession in zip(
            map(int, doubted), found, runs, successions, strict=True
        )
    ]
    words = sum(len(each) - each.count(EMPTY) for each in tags)
    return Audit([corpus.name for corpus in corpora], words, doubts)


def _chance(probability: float) -> str:
    if probability < 0.001:
        return "under 0.1%"
    return "over 99.9%" if probability > 0.999 else f"{probability:.1%}"


def _times(count: int) -> str:
    return {0: "never", 1: "once", 2: "twice"}.get(count, f"{count:,} times")
