"""What scores a path: a lexicon, rules and search settings. A model with context has two sets.

scorers_to_fields, scorers_from_section   save and load one set
FiniteState                               the set without context, packed until it is needed
"""

from io import BytesIO
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.projected_rules import ProjectedRules
from tagchain.fst.weighted_rules import WeightedRules

from ..core.tagset import Tagset
from ..errors import ModelError
from ..lexicon.counted import CountedLexicon
from ..lexicon.linear import LinearLexicon
from ..lexicon.table import TableLexicon
from ..morphology.morphology import Morphology
from ..storage.container import pack_fields, unpack_fields
from ..storage.section import Fields, Section, component
from .rule_fields import (
    projected_from_section,
    projected_to_fields,
    rules_from_section,
    rules_to_fields,
)
from .search_settings import SearchSettings
from .settings import Settings

Lexicon = LinearLexicon | CountedLexicon | TableLexicon
Rules = WeightedRules | ProjectedRules
"""Rules over projections go with a table, which tells them the class of each word."""
Scorers = tuple[SearchSettings, Lexicon, Rules]


def scorers_to_fields(search: SearchSettings, lexicon: Lexicon, rules: Rules) -> Fields:
    return {
        "search": search.to_fields(),
        "lexicon": lexicon.to_fields(),
        "rules": (
            projected_to_fields(rules)
            if isinstance(rules, ProjectedRules)
            else rules_to_fields(rules)
        ),
    }


def scorers_from_section(
    section: Section, tagset: Tagset, settings: Settings, morphology: Morphology
) -> Scorers:
    search = SearchSettings.from_section(section.section("search"))
    words, rules = section.section("lexicon"), section.section("rules")
    kind = words.kind(linear=1, counted=1, table=1)
    if kind == "table":
        projected = projected_from_section(rules, tagset)
        longest = np.diff(projected.first_term).max(initial=0) + 1
        section.require(longest <= settings.n and settings.weights == "learned", "rules")
        classes = len(projected.class_names)
        return search, TableLexicon.from_section(words, len(tagset), classes, morphology), projected
    weighted = rules_from_section(rules, len(tagset))
    section.require(weighted.trie.longest == settings.n, "rules")
    if kind == "counted":
        return search, CountedLexicon.from_section(words, len(tagset)), weighted
    return search, LinearLexicon.from_section(words, tagset, morphology), weighted


class FiniteState(NamedTuple):
    """Packed as a model file is, so that tagging with context does not even inflate it."""

    packed: NDArray[np.uint8]

    @classmethod
    def of(cls, search: SearchSettings, lexicon: Lexicon, rules: Rules) -> "FiniteState":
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
