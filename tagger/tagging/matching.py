"""Which of a model's tags a user's tag stands for."""

from difflib import get_close_matches

import numpy as np

from ..core.sentence import EMPTY
from ..core.tagset import OPEN, Tag, Tagset
from ..errors import InputError

Choice = tuple[int, ...]
"""The numbers of the tags that one tag of the user's stands for."""
Entry = tuple[Choice, ...]
"""What a word may be. Each choice puts its best tags in the lattice; with none, it is free."""


def is_atomic(tagset: Tagset) -> bool:
    """Whether tags are bare names, of which no part can be given alone."""
    return tagset.kind in ("xpos", "plain")


def parse_tag(name: str, tagset: Tagset) -> Tag:
    if name in tagset.numbers:
        return tagset.tags[tagset.numbers[name]]
    return Tag(xpos=name) if is_atomic(tagset) else Tag.parse(name)


def tags_named(name: str, tagset: Tagset) -> Choice:
    """The tags that a whole or partial name stands for. Raises InputError if there is none.

    `*` is any tag, unless the model has a tag of that name.
    """
    if name == OPEN and name not in tagset.numbers:
        return tuple(range(len(tagset)))
    if name != EMPTY and (choice := matching_tags(parse_tag(name, tagset), tagset)):
        return choice
    near = get_close_matches(name[:200].upper(), tagset.names, 1)
    examples = " or ".join(near or tagset.names[:: len(tagset) // 2 + 1])
    raise InputError(f"the model has no tag {name[:80]!r}; it has tags such as {examples}")


def matching_tags(tag: Tag, tagset: Tagset) -> Choice:
    """The tags that agree with a partial one. Features that are all of some tag's mean only it."""
    if is_atomic(tagset):
        return (tagset.numbers[tag.xpos],) if tag.xpos in tagset.numbers else ()
    admitted = np.flatnonzero(tag.admits(tagset.tags)).tolist()
    features = set(tag.feats.split("|"))
    whole = [number for number in admitted if set(tagset.tags[number].feats.split("|")) == features]
    return tuple(whole if whole and tag.feats != EMPTY else admitted)


def nearest_tags(tag: Tag, tagset: Tagset) -> Choice:
    """The tags that say as much of this one as the model can, the coarsest first; maybe none."""
    tag = Tag(
        *(value if name in tagset.columns else EMPTY for name, value in tag._asdict().items())
    )
    if tag == Tag():
        return ()
    if (choice := matching_tags(tag, tagset)) or is_atomic(tagset):
        return choice
    fits = np.ones(len(tagset), np.bool_)
    features = (Tag(feats=feature) for feature in tag.feats.split("|"))
    for piece in (Tag(upos=tag.upos), Tag(xpos=tag.xpos), *features):
        if (narrower := fits & piece.admits(tagset.tags)).any():
            fits = narrower
    return () if fits.all() else tuple(np.flatnonzero(fits).tolist())
