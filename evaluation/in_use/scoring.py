"""Score any tagger's output against gold, with the measures of the official `udeval`."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from os.path import commonprefix

from tagchain.core.matches import Matches
from tagchain.core.sentence import EMPTY, Sentence
from tagchain.core.span_labels import chunks_in
from tagchain.core.spans import given_span_labels
from tagchain.corpus.tagged import Corpus
from tagchain.errors import InputError

from .alignment import Analysis, align
from .views import Columns, common_view, filled_columns, joined

_UNIVERSAL_FEATURES = frozenset(
    "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person "  # noqa: SIM905
    "Polarity Polite Poss PronType Reflex Tense VerbForm Voice".split()
)


def score(gold: Corpus, system: Corpus) -> dict[str, Matches]:
    """Return the matches of each measure, by name: `tokens`, `words`, `upos`, `lemmas` and so on.

    Raises InputError if the two corpora do not spell the same text.
    """
    ours, theirs = _analyses(gold, system)
    pairs = list(align(ours.words, theirs.words))
    sizes = len(ours.words), len(theirs.words)
    scores = {
        "tokens": Matches.between(ours.tokens, theirs.tokens),
        "sentences": Matches.between(ours.sentences, theirs.sentences),
        "words": Matches(len(pairs), *sizes),
    }
    if (marked := _marked_spans(gold, ours)) and (
        predicted := _marked_spans(system, theirs)
    ) is not None:
        scores = {"spans": Matches.between(marked, predicted)} | scores

    def add(name: str, expected: Sequence[object], found: Sequence[object]) -> None:
        correct = sum(expected[left] in (None, found[right]) for left, right in pairs)
        scores[name] = Matches(correct, *sizes, len(pairs))

    if any(c.has("tag") and filled_columns(c.sentences) == ("tag",) for c in (gold, system)):
        view = common_view(gold.sentences, system.sentences, gold.name)
        add("tags", _column(gold, view.gold), _column(system, view.system))
    else:
        expected, found = _conllu_tags(gold), _conllu_tags(system)
        for name in expected:
            add(name, expected[name], found[name])
    if "lemma" in gold.sentences[0].columns and (system.has("lemma") or "tags" not in scores):
        # Any lemma is right where gold has none.
        lemmas = [None if lemma == EMPTY else lemma for lemma in _column(gold, ("lemma",))]
        add("lemmas", lemmas, _column(system, ("lemma",)))
    return scores


def _column(corpus: Corpus, columns: Columns) -> list[str]:
    return [value for sentence in corpus.sentences for value in joined(sentence, columns)]


def _conllu_tags(corpus: Corpus) -> dict[str, Sequence[object]]:
    upos, xpos = _column(corpus, ("upos",)), _column(corpus, ("xpos",))
    feats = list(map(_universal, _column(corpus, ("feats",))))
    together = list(zip(upos, xpos, feats, strict=True))
    return {"upos": upos, "xpos": xpos, "ufeats": feats, "alltags": together}


@lru_cache(maxsize=4096)
def _universal(feats: str) -> str:
    return "|".join(sorted(f for f in feats.split("|") if f.split("=")[0] in _UNIVERSAL_FEATURES))


def _marked_spans(corpus: Corpus, analysis: Analysis) -> list[tuple[str, int, int]] | None:
    """Each span's name and characters, or None if a sentence has no span labels."""
    spans, done = [], 0
    for sentence in corpus.sentences:
        if not (labels := given_span_labels(sentence)):
            return None
        words, done = analysis.words[done : done + len(sentence)], done + len(sentence)
        spans += [(name, words[a].start, words[b - 1].end) for name, a, b in chunks_in(labels)]
    return spans


def _analyses(gold: Corpus, system: Corpus) -> tuple[Analysis, Analysis]:
    ours, theirs = Analysis.of(gold.sentences), Analysis.of(system.sentences)
    if ours.text == theirs.text:
        return ours, theirs
    if any(not any(s.multiwords for s in corpus.sentences) for corpus in (gold, system)):
        # A format without range lines may hold the words of contractions in place of the tokens.
        one, other = (Analysis.of(_as_words(corpus.sentences)) for corpus in (gold, system))
        if one.text == other.text:
            return one, other
    at = len(commonprefix([ours.text, theirs.text]))  # noqa: RUF071 (these are not paths)
    raise InputError(
        f"the two do not spell the same text: {_place(gold, ours, at)}, where "
        f"{_place(system, theirs, at)}; score output made from the gold file's own text"
    )


def _as_words(sentences: list[Sentence]) -> list[Sentence]:
    return [replace(sentence, multiwords=[]) for sentence in sentences]


def _place(corpus: Corpus, analysis: Analysis, at: int) -> str:
    if at == len(analysis.text):
        return f"{corpus.name} has ended"
    sentence = corpus.sentences[bisect_right(analysis.sentences, at, key=lambda span: span[1])]
    return (
        f"{corpus.name} has {analysis.text[at : at + 20]!r} in the sentence at line {sentence.line}"
    )
