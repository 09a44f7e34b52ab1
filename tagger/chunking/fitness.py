"""Whether a model, or the tags already in a text, are what a grammar was written for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..core.sentence import EMPTY, Sentence
from ..errors import InputError, ModelError
from .categories import Categories

if TYPE_CHECKING:
    from ..tagger import Tagger

_SAMPLE_SENTENCES = 50
_FEWEST_FUNCTION_WORDS = 4


def check_model(tagger: "Tagger", categories: Categories) -> None:
    language, kind = categories.language, tagger.model.tagset.kind
    forms, expected = zip(*categories.probe, strict=True)
    probe = Sentence(list(forms))
    tagger.tag_batch([probe])
    found = probe.columns.get("upos")
    cure = f"use a {language} model trained with --tagset upos+feats"
    if found and sum(map(str.__eq__, found, expected)) < 2 * len(forms) / 3:
        raise ModelError(
            f"the chunk grammar is for {language}, but the model is for another language: it tags "
            f"{' '.join(forms)!r} as {' '.join(found)}; {cure}"
        )
    if not found or "feats" not in probe.columns:
        raise ModelError(
            f"the {language} chunk grammar needs UD's UPOS and FEATS, but the model's tags are "
            f"{kind}; {cure}"
        )


def check_language(sentences: Sequence[Sentence], categories: Categories) -> None:
    """Refuse sentences whose determiners and prepositions are mostly foreign to the grammar."""
    words = [
        form
        for sentence in sentences[:_SAMPLE_SENTENCES]
        for form, upos in zip(sentence.forms, sentence.columns.get("upos", ()), strict=False)
        if upos in ("ADP", "DET")
    ]
    foreign = [word for word in words if categories.key(word) not in categories.function_words]
    if len(foreign) >= max(_FEWEST_FUNCTION_WORDS, 0.8 * len(words)):
        raise InputError(
            f"the chunk grammar is for {categories.language}, but the text is tagged as another "
            f"language, with determiners and prepositions such as {', '.join(foreign[:3])}"
        )


def is_tagged(sentence: Sentence) -> bool:
    """Whether every word has its UPOS, and the verbs the FEATS that tell their forms apart."""
    upos, feats = sentence.columns.get("upos"), sentence.columns.get("feats")
    if upos is None or feats is None or EMPTY in upos:
        return not sentence.forms
    return "VerbForm" in "".join(feats) or not ("VERB" in upos or "AUX" in upos)
