"""Score a model from raw text: it must find the tokens, words and sentences too."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tagchain.core.matches import Matches
from tagchain.core.sentence import EMPTY, Sentence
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
    return "".join(_pieces(sentences))


def _pieces(sentences: Sequence[Sentence]) -> Iterator[str]:
    for sentence in sentences:
        if sentence.starts_document or any(
            c.startswith("# newpar") for c in sentence.comments or ()
        ):
            yield "\n\n"
        misc = sentence.columns.get("misc") or [EMPTY] * len(sentence)
        for token, (first, _, form) in enumerate(sentence.token_ranges()):
            items = sentence.range_fields.get(first, misc[first : first + 1])[-1].split("|")
            yield form
            yield (
                sentence.spaces[token] if sentence.spaces else " " * ("SpaceAfter=No" not in items)
            )
