"""The tags and lemmas that an input already has, and their return to the output."""

from functools import cache
from typing import NamedTuple

from ..core.batch import Batch
from ..core.columns import Column
from ..core.sentence import EMPTY
from ..core.tag_columns import tag_name
from ..core.tagset import OPEN, Tag, Tagset
from .matching import Choice, is_atomic, nearest_tags, parse_tag

_COLUMNS = ("tag", *Tag._fields)


class Given(NamedTuple):
    """What the input says of one word. EMPTY says nothing."""

    name: str  # the column `tag`
    tag: Tag
    choice: Choice  # the model's tags that stand in for it; none if the model knows nothing of it
    lemma: str


def read_given(batch: Batch, tagset: Tagset) -> list[Given | None]:
    """What the input says of each token."""

    @cache
    def understood(name: str, *values: str) -> tuple[str, Tag, Choice]:
        spelled = Tag() if name == EMPTY else parse_tag(name, tagset)
        tag = Tag(*(new if new != EMPTY else old for old, new in zip(spelled, values, strict=True)))
        return name, tag, nearest_tags(tag, tagset)

    blank = Column.filled(EMPTY, len(batch.tokens))
    columns = (batch.given.get(name, blank) for name in ("lemma", *_COLUMNS))
    rows = zip(*(column.map(lambda cell: cell or EMPTY).cells() for column in columns), strict=True)
    return [
        Given(*understood(*row[1:]), row[0]) if row.count(EMPTY) < len(row) else None
        for row in rows
    ]


def with_given(columns: dict[str, Column], batch: Batch, tagset: Tagset) -> dict[str, Column]:
    """The predicted columns of a tagged batch, with what its input gave written over them."""

    @cache
    def values(name: str, tag: Tag, predicted: int) -> dict[str, str]:
        return _kept_values(name, tag, tagset.tags[predicted], tagset)

    cells = {name: column.cells() for name, column in columns.items()}
    tags = columns["tag"].rows.tolist()
    for place, word in zip(batch.first_word.tolist(), read_given(batch, tagset), strict=False):
        if word:
            kept = values(word.name, word.tag, tags[place])
            for name, value in (*kept.items(), ("lemma", word.lemma)):
                if value != EMPTY:
                    if name not in cells:
                        cells[name] = [""] * len(tags)
                    cells[name][place] = value
    return {name: Column.of(column) for name, column in cells.items()}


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
