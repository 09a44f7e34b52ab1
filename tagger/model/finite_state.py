"""What scores a path: a lexicon, rules and search settings. A model with context has two sets.

scorers_to_fields, scorers_from_section   save and load one set
FiniteState                               the set without context, packed until it is needed
"""

from io import BytesIO
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.tagset import Tagset
from ..errors import ModelError
from ..lexicon.counted import CountedLexicon
from ..lexicon.linear import LinearLexicon
from ..lexicon.table import TableLexicon
from ..morphology.morphology import Morphology
from ..storage.container import pack_fields, unpack_fields
from ..storage.section import Fields, Section, component
from .rules import Rules, rules_from_section, rules_to_fields
from .search_settings import SearchSettings
from .settings import Settings

Lexicon = LinearLexicon | CountedLexicon | TableLexicon
Scorers = tuple[SearchSettings, Lexicon, list[Rules]]


def scorers_to_fields(search: SearchSettings, lexicon: Lexicon, rules: list[Rules]) -> Fields:
    return {
        "search": search.to_fields(),
        "lexicon": lexicon.to_fields(),
        "rules": rules_to_fields(rules),
    }


def scorers_from_section(
    section: Section, tagset: Tagset, settings: Settings, morphology: Morphology
) -> Scorers:
    search = SearchSettings.from_section(section.section("search"))
    rules = rules_from_section(section.section("rules"), len(tagset), settings.n)
    words = section.section("lexicon")
    kind = words.kind(linear=1, counted=1, table=2)
    if kind == "table":
        return search, TableLexicon.from_section(words, len(tagset), morphology), rules
    if kind == "counted":
        return search, CountedLexicon.from_section(words, len(tagset)), rules
    return search, LinearLexicon.from_section(words, tagset, morphology), rules


class FiniteState(NamedTuple):
    """Packed as a model file is, so that tagging with context does not even inflate it."""

    packed: NDArray[np.uint8]

    @classmethod
    def of(cls, search: SearchSettings, lexicon: Lexicon, rules: list[Rules]) -> "FiniteState":
        return cls(np.frombuffer(pack_fields(scorers_to_fields(search, lexicon, rules)), np.uint8))

    def unpacked(self, tagset: Tagset, settings: Settings, morphology: Morphology) -> Scorers:
        """Its search settings, lexicon and rules. Raises ModelError if it is damaged."""
        try:
            section = Section(unpack_fields(BytesIO(self.packed.tobytes())), "finite_state.")
            return scorers_from_section(section, tagset, settings, morphology)
        except ModelError as error:
            raise ModelError(f"the model {error}") from None

    def to_fields(self) -> Fields:
        return component("packed", 1, {"packed": self.packed})

    @classmethod
    def from_section(cls, section: Section) -> "FiniteState":
        section.kind(packed=1)
        return cls(section.array("packed", np.uint8))
