"""Score a model from raw text: it must find the tokens, words and sentences too."""

from collections.abc import Sequence
from dataclasses import replace
from operator import add

from tagchain.core.chunks import token_forms
from tagchain.core.matches import Matches
from tagchain.core.sentence import Sentence
from tagchain.corpus.tagged import Corpus
from tagchain.errors import InputError
from tagchain.tagger import Tagger

from .scoring import score

_COLUMNS = {"upos": "upos", "xpos": "xpos", "ufeats": "feats", "lemmas": "lemma"}


def score_raw(tagger: Tagger, gold: Corpus) -> dict[str, Matches]:
    """The measures of `score`, less those of columns that gold or the model does not fill."""
    if not any("misc" in sentence.columns or sentence.spaces for sentence in gold.sentences):
        raise InputError(f"{gold.name} does not record its raw text; --raw needs CoNLL-U")
    sentences = tagger.annotate(raw_text(gold.sentences))
    if tagger.model.tagset.kind == "plain":
        for sentence in sentences:
            sentence.columns = {n: v for n, v in sentence.columns.items() if n in ("tag", "lemma")}
    system = replace(gold, name="the model's output", sentences=sentences)
    unscored = {
        name for name, column in _COLUMNS.items() if not (gold.has(column) and system.has(column))
    }
    if any(gold.has(column) != system.has(column) for column in ("upos", "xpos", "feats")):
        unscored.add("alltags")
    return {name: matches for name, matches in score(gold, system).items() if name not in unscored}


def raw_text(sentences: Sequence[Sentence]) -> str:
    """Sentences run on, with a blank line only where a paragraph or a document starts."""
    pieces = []
    for sentence in sentences:
        comments = sentence.comments or ()
        if sentence.starts_document or any(each.startswith("# newpar") for each in comments):
            pieces.append("\n\n")
        spaces = sentence.spaces or [" " if spaced else "" for spaced in sentence.spaced()]
        pieces += map(add, token_forms(sentence), spaces)
    return "".join(pieces)
