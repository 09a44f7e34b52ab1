"""Tagging forms that are not UD's tokens, such as `parce_que`, without ever cutting one."""

import re
from collections.abc import Container, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from tagchain.chunking.labels import token_forms
from tagchain.corpus.sentence import Multiword, Sentence

if TYPE_CHECKING:
    from tagchain.tagging.tagger import Tagger

_JOINT = re.compile(
    r"(?<=[^\W\d_]|['’])[_ \u00a0](?=[^\W\d_])"  # parce_que, but not 12 500
    r"|(?<=[^\W\d_]{2})(?<!chez)(?=-(?:moi|toi|lui|leur|les?)$)"  # dites-moi
)
_VOWELS = frozenset("aàâeéèêhiîoôœuy")


def tag_forms(
    sentences: Sequence[Sentence], tagger: "Tagger", elided: Container[str]
) -> list[Sentence]:
    """New sentences of tagged words, whose tokens are the written forms of the given ones.

    `elided` holds words such as `qu'`, which some corpora write without the apostrophe.
    """
    forms = [token_forms(sentence) for sentence in sentences]
    splits = {
        form: pieces
        for form in {form for sentence in forms for form in sentence if not form.isalpha()}
        if len(pieces := _JOINT.split(form)) > 1 and "/" not in form
    }
    bare = {form for sentence in forms for form in sentence if len(form) < 7}
    bare = {form for form in bare if f"{form.lower()}'" in elided}
    tagged = [Sentence(_tokens(sentence, splits, bare)) for sentence in forms]
    tagger.tag_batch(tagged, expand=True)
    for written, sentence in zip(forms, tagged, strict=True):
        if not splits.keys().isdisjoint(written):
            _regroup(sentence, written, splits)
    return tagged


def _tokens(forms: list[str], splits: dict[str, list[str]], bare: set[str]) -> list[str]:
    if not bare.isdisjoint(forms):
        forms = [
            f"{form}'" if form in bare and _is_elided(form, following, not at) else form
            for at, (form, following) in enumerate(zip(forms, [*forms[1:], ""], strict=True))
        ]
    if splits.keys().isdisjoint(forms):
        return list(forms)
    return [piece for form in forms for piece in splits.get(form, (form,))]


def _is_elided(form: str, following: str, opens_sentence: bool) -> bool:
    return (opens_sentence or form.islower()) and following[:1].lower() in _VOWELS


def _regroup(sentence: Sentence, forms: list[str], splits: dict[str, list[str]]) -> None:
    """Make each form one token again, over all the words of its pieces."""
    starts = [token.first for token in sentence.token_ranges()] + [len(sentence)]
    sizes = (len(splits.get(form, (form,))) for form in forms)
    edges = [starts[piece] for piece in accumulate(sizes, initial=0)]
    spans = map(Multiword, edges, edges[1:], forms)
    sentence.multiwords = [span for span in spans if span.end - span.first > 1]
