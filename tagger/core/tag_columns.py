"""Which columns make a tag, and how their values are joined into its name."""

from collections.abc import Sequence

from .sentence import EMPTY, Sentence

TAGSET_COLUMNS = {
    "upos": ("upos",),
    "xpos": ("xpos",),
    "upos+feats": ("upos", "feats"),
    "all": ("upos", "xpos", "feats"),
    "plain": ("tag",),
}


def tag_name(values: Sequence[str]) -> str:
    return "|".join([value for value in values if value != EMPTY])


def has_column(sentence: Sentence, name: str) -> bool:
    """Whether any word has a value in that column."""
    values = sentence.columns.get(name, ())
    return values.count(EMPTY) < len(values)


def tags_of(sentence: Sentence, kind: str) -> list[str | None]:
    """The tag of each word, or None where it has none.

    A sentence that has only a `tag` column gives it for any kind, and one that lacks that column
    gives its UPOS, or else its XPOS, as plain tags.
    """
    columns = sentence.columns
    names = TAGSET_COLUMNS[kind]
    if "upos" not in columns and "xpos" not in columns:
        names = ("tag",)
    elif kind == "plain" and "tag" not in columns:
        names = ("upos",) if has_column(sentence, "upos") else ("xpos",)
    blank = [EMPTY] * len(sentence)
    if len(names) == 1:
        return [None if tag == EMPTY else tag for tag in columns.get(names[0], blank)]
    rows = zip(*(columns.get(name, blank) for name in names), strict=True)
    return [None if row[0] == EMPTY else tag_name(row) for row in rows]
