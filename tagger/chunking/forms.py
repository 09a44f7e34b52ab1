"""Tagging forms that are not UD's tokens, such as `parce_que`, without ever cutting one."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, filterfalse, islice
from typing import TYPE_CHECKING

from ..core.chunks import token_forms
from ..core.sentence import Multiword, Sentence

if TYPE_CHECKING:
    from ..tagger import Tagger

_JOINT = re.compile(
    r"(?<=[^\W\d_]|['’])[_ \u00a0](?=[^\W\d_])"  # parce_que, but not 12 500
    r"|(?<=[^\W\d_]{2})(?<!chez)(?=-(?:moi|toi|lui|leur|les?)$)"  # dites-moi
)
_VOWELS = frozenset("aàâeéèêhiîoôœuy")


def tag_forms(
    sentences: Sequence[Sentence], tagger: "Tagger", elided: Iterable[str]
) -> list[Sentence]:
    """New sentences of tagged words, whose tokens are the written forms of the given ones.

    `elided` holds words such as `qu'`, which some corpora write without the apostrophe.
    """
    forms = [token_forms(sentence) for sentence in sentences]
    distinct = set(chain.from_iterable(forms))
    splits = {
        form: pieces
        for form in filterfalse(str.isalpha, distinct)
        if len(pieces := _JOINT.split(form)) > 1 and "/" not in form
    }
    stems = [word.removesuffix("'") for word in elided if word.endswith("'")]
    bare = distinct.intersection([*stems, *map(str.capitalize, stems)])
    unusual = bare.union(splits)
    tagged = [
        Sentence(list(written) if unusual.isdisjoint(written) else _tokens(written, splits, bare))
        for written in forms
    ]
    tagger.tag_batch(tagged, expand=True)
    for written, sentence in zip(forms, tagged, strict=True):
        if not splits.keys().isdisjoint(written):
            _regroup(sentence, written, splits)
    return tagged


def _tokens(forms: list[str], splits: dict[str, list[str]], bare: set[str]) -> list[str]:
    forms = [
        f"{form}'" if form in bare and _is_elided(form, following, not at) else form
        for at, (form, following) in enumerate(zip(forms, [*forms[1:], ""], strict=True))
    ]
    return [piece for form in forms for piece in splits.get(form, (form,))]


def _is_elided(form: str, following: str, opens_sentence: bool) -> bool:
    return (opens_sentence or form.islower()) and following[:1].lower() in _VOWELS


def _regroup(sentence: Sentence, forms: list[str], splits: dict[str, list[str]]) -> None:
    """Make each form one token again, over all the words of its pieces."""
    pieces, multiwords = iter(sentence.token_ranges()), []
    for form in forms:
        own = list(islice(pieces, len(splits.get(form, [form]))))
        if own[-1].end - own[0].first > 1:
            multiwords.append(Multiword(own[0].first, own[-1].end, form))
    sentence.multiwords = multiwords
