"""The tags and lemmas that an input already has, and their return to the output."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from tagchain.corpus.sentence import EMPTY, Sentence
from tagchain.corpus.tagsets import tag_name
from tagchain.model.tagset import OPEN, Tag, Tagset
from tagchain.tagging.matching import Choice, is_atomic, nearest_tags, parse_tag

_COLUMNS = ("tag", *Tag._fields)


class Given(NamedTuple):
    """What the input says of one word. EMPTY says nothing."""

    name: str  # the column `tag`
    tag: Tag
    choice: Choice  # the model's tags that stand in for it; none if the model knows nothing of it
    lemma: str


def read_given(sentences: Sequence[Sentence], tagset: Tagset) -> list[list[Given | None]]:
    @cache
    def understood(name: str, *values: str) -> tuple[str, Tag, Choice]:
        spelled = Tag() if name == EMPTY else parse_tag(name, tagset)
        tag = Tag(*(new if new != EMPTY else old for old, new in zip(spelled, values, strict=True)))
        return name, tag, nearest_tags(tag, tagset)

    def of_sentence(sentence: Sentence) -> list[Given | None]:
        blank = [EMPTY] * len(sentence)
        rows = zip(
            *(sentence.columns.get(name, blank) for name in ("lemma", *_COLUMNS)), strict=True
        )
        return [
            Given(*understood(*row[1:]), row[0]) if row.count(EMPTY) < len(row) else None
            for row in rows
        ]

    return list(map(of_sentence, sentences))


def restore_given(
    sentences: Sequence[Sentence], given: Sequence[list[Given | None]], tagset: Tagset
) -> None:
    """Write what was given over what was predicted. Other tokens may have been split meanwhile."""

    @cache
    def values(name: str, tag: Tag, predicted: str) -> dict[str, str]:
        return _kept_values(name, tag, tagset.tags[tagset.numbers[predicted]], tagset)

    for sentence, words in zip(sentences, given, strict=True):
        places: Sequence[int] = range(len(words))
        if len(words) < len(sentence):
            places = [token.first for token in sentence.token_ranges()]
        columns = sentence.columns
        for place, word in zip(places, words, strict=True):
            if word:
                kept = values(word.name, word.tag, columns["tag"][place])
                for column, value in (*kept.items(), ("lemma", word.lemma)):
                    if value == EMPTY:
                        continue
                    if column not in columns:
                        columns[column] = [EMPTY] * len(sentence)
                    columns[column][place] = value


def _kept_values(name: str, given: Tag, predicted: Tag, tagset: Tagset) -> dict[str, str]:
    """The column `tag` is completed by the model, unless the model would say otherwise."""
    features = given.feats.split("|")
    if features[-1] == OPEN and not is_atomic(tagset):
        by_name = {f.partition("=")[0]: f for f in (*predicted.feats.split("|"), *features[:-1])}
        by_name.pop(EMPTY, None)
        feats = "|".join(sorted(by_name.values(), key=str.lower)) or EMPTY
        given = given._replace(feats=feats).stated()
        name = name if name == EMPTY else given.name
    pairs = list(zip(given, predicted, strict=True))
    merged = Tag(*(ours if theirs == EMPTY else theirs for theirs, ours in pairs))
    if name == EMPTY or merged == predicted:
        name = tag_name([value for c, value in merged._asdict().items() if c in tagset.columns])
    return given._asdict() | {"tag": name}
