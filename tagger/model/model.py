"""Everything that training produces."""

from dataclasses import asdict, dataclass, fields
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints
from tagchain.fst.rules import GAP
from tagchain.fst.weighted_rules import WeightedRules

from ..core.normalisation import NORMALISER_VERSION
from ..core.tagset import Tagset
from ..errors import InputError
from ..lemmas.lemmatiser import Lemmatiser
from ..lexicon.counted import CountedLexicon
from ..lexicon.linear import LinearLexicon
from ..segmentation.contractions import Contractions
from ..segmentation.segmenter import Segmenter
from ..storage.section import Fields, Section, component
from .rule_fields import rules_from_section, rules_to_fields
from .search_settings import SearchSettings
from .settings import Settings


class Origin(NamedTuple):
    """A file that a model was trained on. The name has no folder."""

    role: str
    name: str
    sha256: str
    size: int  # words, or a lexicon's forms


class RuleCount(NamedTuple):
    """Rules count the begin and end marks among their labels."""

    length: int
    attested: int
    weighted: int


@dataclass(frozen=True)
class Model:
    settings: Settings
    search: SearchSettings
    tagset: Tagset
    rules: WeightedRules
    attested: list[int]  # the number of rules of each length from 1 to n
    training_tags: Ints  # with a GAP after each sentence, and for each tag that is not certain
    lexicon: LinearLexicon | CountedLexicon
    contractions: Contractions
    segmenter: Segmenter
    lemmatiser: Lemmatiser | None
    origins: list[Origin]
    version: str  # of tagchain

    def rule_table(self) -> list[RuleCount]:
        weighted = np.diff(self.rules.trie.first_of_length)[1:].tolist()
        return list(map(RuleCount, range(1, self.settings.n + 1), self.attested, weighted))

    def to_fields(self) -> Fields:
        return {
            "version": self.version,
            "settings": asdict(self.settings),
            "origins": [origin._asdict() for origin in self.origins],
            "normaliser": component("normaliser", NORMALISER_VERSION, {}),
            "search": self.search.to_fields(),
            "tagset": self.tagset.to_fields(),
            "rules": rules_to_fields(self.rules),
            "attested": np.array(self.attested, np.int64),
            "training_tags": (self.training_tags - GAP).astype(np.uint16),
            "lexicon": self.lexicon.to_fields(),
            "contractions": self.contractions.to_fields(),
            "segmenter": self.segmenter.to_fields(),
            "lemmatiser": self.lemmatiser.to_fields() if self.lemmatiser else None,
        }

    @classmethod
    def from_section(cls, section: Section) -> "Model":
        settings = _settings_from(section.section("settings"))
        section.section("normaliser").kind(normaliser=NORMALISER_VERSION)
        tagset = Tagset.from_section(section.section("tagset"))
        rules = rules_from_section(section.section("rules"), len(tagset))
        section.require(rules.trie.longest == settings.n, "rules")
        linear = section.section("lexicon").kind(linear=1, counted=1) == "linear"
        lexicon = LinearLexicon if linear else CountedLexicon
        tags = section.indices("training_tags", np.uint16, len(tagset) - GAP).astype(np.int32) + GAP
        section.require(tags[-1:].tolist() == [GAP], "training_tags")
        has_lemmas = "lemmatiser" in section
        return cls(
            settings,
            SearchSettings.from_section(section.section("search")),
            tagset,
            rules,
            section.array("attested", np.int64, settings.n).tolist(),
            tags,
            lexicon.from_section(section.section("lexicon"), len(tagset)),
            Contractions.from_section(section.section("contractions")),
            Segmenter.from_section(section.section("segmenter")),
            Lemmatiser.from_section(section.section("lemmatiser")) if has_lemmas else None,
            list(map(_origin_from, section.sections("origins"))),
            section.value("version", str),
        )


def _settings_from(section: Section) -> Settings:
    values = {
        field.name: section.value(field.name, type(field.default)) for field in fields(Settings)
    }
    try:
        return Settings(**values)  # type: ignore[arg-type]
    except InputError:
        raise section.damaged("range") from None


def _origin_from(section: Section) -> Origin:
    return Origin._make(section.value(name, kind) for name, kind in Origin.__annotations__.items())
