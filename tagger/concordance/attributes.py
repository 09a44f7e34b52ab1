"""What a pattern's attributes stand for, in whichever columns the input has."""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

import numpy as np

from ..core.batch import Batch
from ..core.columns import Column
from ..core.sentence import EMPTY, FIELDS
from ..core.tagset import Tag

# The columns that may give an attribute, the best first. `token` is a word's written token.
_SOURCES = {
    "word": ("form",),
    "pos": ("upos", "tag", "xpos"),
    "tag": ("tag", "upos", "xpos"),
}
_USUAL_NAMES = frozenset({*_SOURCES, *FIELDS, "form", "token", "chunk"})


class Origin(NamedTuple):
    """The column that gives an attribute, and how a cell becomes its value."""

    column: str
    convert: Callable[[str], str] | None = None

    def values(self, batch: Batch) -> list[str]:
        """The attribute of each word of a finished batch."""
        if self.column == "form":
            column = Column(batch.forms, batch.words)
        elif self.column == "token":
            column = Column(batch.forms, batch.tokens.repeat(np.diff(batch.first_word)))
        else:
            column = batch.column(self.column)
        return (column.map(self.convert) if self.convert else column).cells()


def columns_of(batch: Batch) -> list[str]:
    """The names of the columns that a finished batch can give."""
    return ["form", "token", *batch.columns]


def feature_name(attribute: str) -> str | None:
    """The feature that an attribute such as `Number` or `feats.Number` names, if it names one."""
    if attribute.startswith("feats."):
        return attribute.removeprefix("feats.")
    return attribute if attribute[0].isupper() and attribute.lower() not in _USUAL_NAMES else None


def origin_of(attribute: str, columns: Collection[str]) -> Origin | None:
    """None if these columns cannot give it. A whole tag gives its UPOS, XPOS and features."""
    if attribute in columns:
        return Origin(attribute)
    name, feature = attribute.lower(), feature_name(attribute)
    if feature and (column := next((c for c in ("feats", "tag") if c in columns), None)):
        return Origin(column, partial(_feature, feature))
    if column := next((c for c in _SOURCES.get(name, (name,)) if c in columns), None):
        return Origin(column)
    if name in Tag._fields and "tag" in columns:
        return Origin("tag", partial(_part_of_tag, name))
    return None


def _part_of_tag(part: str, tag: str) -> str:
    return str(getattr(Tag.parse(tag), part))


def _feature(feature: str, bundle: str) -> str:
    items = (item.partition("=") for item in bundle.split("|"))
    return next((value for name, _, value in items if name == feature), EMPTY)
