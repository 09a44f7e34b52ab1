"""A model's tags, and the CoNLL-U columns that each one fills."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags

from ..defaults import MAX_TAGS
from ..storage.section import Fields, Section, component
from .sentence import EMPTY
from .tag_columns import TAGSET_COLUMNS, tag_name

UPOS_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)
OPEN = "*"
"""As a tag's last feature: it may have others too, except those given as `Name=_`."""


class Tag(NamedTuple):
    """EMPTY in a column that the tag does not fill. A tag of a foreign tagset is an XPOS."""

    upos: str = EMPTY
    xpos: str = EMPTY
    feats: str = EMPTY

    @classmethod
    def parse(cls, name: str) -> "Tag":
        """The reverse of `name`, for a name that starts with a universal tag."""
        upos, *rest = name.split("|")
        if upos not in UPOS_TAGS:
            return cls(xpos=name)
        feats = [piece for piece in rest if "=" in piece[1:] or piece == OPEN]
        xpos = [piece for piece in rest if piece not in feats]
        return cls(upos, "|".join(xpos) or EMPTY, "|".join(feats) or EMPTY)

    @property
    def name(self) -> str:
        return tag_name(self) or EMPTY

    @property
    def coarse(self) -> str:
        """The universal tag, or else the first part of the tagset's own."""
        return self.upos if self.upos != EMPTY else self.xpos.split("|")[0]

    def stated(self) -> "Tag":
        """Without the features that it denies."""
        features = [feature for feature in self.feats.split("|") if not feature.endswith("=_")]
        return self._replace(feats="|".join(features) or EMPTY)

    def admits(self, tags: Sequence["Tag"]) -> Flags:
        """Which tags say all that this partial tag says, and nothing that it denies."""
        said = set(self.atoms())
        denied = tuple(f"feats {f[:-1]}" for f in self.feats.split("|") if f.endswith("=_"))
        atom_sets = map(_atom_set, tags)
        fits = (said <= s and not any(atom.startswith(denied) for atom in s) for s in atom_sets)
        return np.fromiter(fits, np.bool_, len(tags))

    def atoms(self) -> list[str]:
        """What the tag says, piece by piece, the coarsest first."""
        pieces = [("upos", self.upos), ("xpos", self.xpos)]
        pieces += [("feats", feature) for feature in self.stated().feats.split("|")]
        return [f"{column} {value}" for column, value in pieces if value not in (EMPTY, OPEN)]


@lru_cache(MAX_TAGS)
def _atom_set(tag: Tag) -> frozenset[str]:
    return frozenset(tag.atoms())


@dataclass(frozen=True)
class Tagset:
    kind: str  # a key of TAGSET_COLUMNS
    tags: list[Tag]

    def __len__(self) -> int:
        return len(self.tags)

    @cached_property
    def names(self) -> list[str]:
        return [tag.name for tag in self.tags]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        """For each column that the model fills, its value for each tag."""
        filled = ("xpos",) if self.kind == "plain" else TAGSET_COLUMNS[self.kind]
        values = {column: [getattr(tag, column) for tag in self.tags] for column in filled}
        return {"tag": self.names} | values

    def to_fields(self) -> Fields:
        columns = zip(Tag._fields, zip(*self.tags, strict=True), strict=True)
        return component(
            "tagset", 1, {"kind": self.kind} | {name: list(values) for name, values in columns}
        )

    @classmethod
    def from_section(cls, section: Section) -> "Tagset":
        section.kind(tagset=1)
        kind, size = section.value("kind", str), len(section.strings("upos"))
        section.require(kind in TAGSET_COLUMNS and 0 < size <= MAX_TAGS, "kind")
        return cls(kind, list(map(Tag, *(section.strings(name, size) for name in Tag._fields))))
