"""Everything that training produces."""

from dataclasses import asdict, dataclass, field, fields, replace
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints
from tagchain.fst.rules import GAP

from ..core.normalisation import NORMALISER_VERSION
from ..core.spans import Scheme
from ..core.tagset import Tagset
from ..errors import InputError, ModelError
from ..lemmas.lemmatiser import Lemmatiser
from ..lexicon.siblings import Siblings
from ..morphology.morphology import Morphology
from ..segmentation.segmenter import Segmenter
from ..segmentation.words.contractions import Contractions
from ..spelling.spelling import Spelling
from ..storage.section import Fields, Section, component
from .finite_state import FiniteState, Lexicon, scorers_from_section, scorers_to_fields
from .rules import Rules
from .search_settings import SearchSettings
from .settings import Settings


class Origin(NamedTuple):
    """A file that a model was trained on. The name has no folder."""

    role: str
    name: str
    sha256: str
    size: int  # words, or a lexicon's forms


class RuleCount(NamedTuple):
    """Rules count the begin and end marks. Attested ones are over whole tags, in any model."""

    length: int
    attested: int
    weighted: int


@dataclass(frozen=True)
class Model:
    settings: Settings
    search: SearchSettings
    tagset: Tagset
    rules: list[Rules]  # composed with a lattice in turn
    attested: list[int]  # the number of rules of each length from 1 to n
    training_tags: Ints  # with a GAP after each sentence, and for each tag that is not certain
    lexicon: Lexicon
    contractions: Contractions
    segmenter: Segmenter
    lemmatiser: Lemmatiser | None
    origins: list[Origin]
    version: str  # of tagchain
    morphology: Morphology  # empty without a lexicon
    spans: Scheme | None  # how the labels were written, if they mark spans
    finite_state: FiniteState | None = None  # only where the lexicon above sees neighbours
    spelling: Spelling = field(default_factory=Spelling)
    siblings: Siblings | None = None  # with long rules; a table of words has them in its rows

    @property
    def has_finite_state(self) -> bool:
        return not self.settings.context or self.finite_state is not None

    def without_context(self) -> "Model":
        """The model whose lexicon sees one word. Raises ModelError if there is none."""
        if not self.settings.context:
            return self
        if not self.finite_state:
            raise ModelError(
                "this model has no tagger without context, as tagchain 0.1 made none; "
                "train it again to get one"
            )
        search, lexicon, rules = self.finite_state.unpacked(
            self.tagset, self.settings, self.morphology
        )
        settings = replace(self.settings, context=False)
        alone = replace(self, settings=settings, finite_state=None, siblings=None)
        return replace(alone, search=search, lexicon=lexicon, rules=rules)

    def rule_table(self) -> list[RuleCount]:
        lengths = np.concatenate([each.weighted.trie.lengths()[each.paid()] for each in self.rules])
        weighted = np.bincount(lengths, minlength=self.settings.n + 1)[1:].tolist()
        return list(map(RuleCount, range(1, self.settings.n + 1), self.attested, weighted))

    def to_fields(self) -> Fields:
        return {
            "version": self.version,
            "settings": asdict(self.settings),
            "origins": [origin._asdict() for origin in self.origins],
            "normaliser": component("normaliser", NORMALISER_VERSION, {}),
            **scorers_to_fields(self.search, self.lexicon, self.rules),
            "finite_state": self.finite_state.to_fields() if self.finite_state else None,
            "spelling": self.spelling.to_fields(),
            "siblings": self.siblings.to_fields() if self.siblings else None,
            "tagset": self.tagset.to_fields(),
            "attested": np.array(self.attested, np.int64),
            "training_tags": (self.training_tags - GAP).astype(np.uint16),
            "contractions": self.contractions.to_fields(),
            "segmenter": self.segmenter.to_fields(),
            "morphology": self.morphology.to_fields() if self.morphology else None,
            "spans": self.spans.to_fields() if self.spans else None,
            "lemmatiser": self.lemmatiser.to_fields() if self.lemmatiser else None,
        }

    @classmethod
    def from_section(cls, section: Section) -> "Model":
        settings = _settings_from(section.section("settings"))
        section.section("normaliser").kind(normaliser=NORMALISER_VERSION)
        tagset = Tagset.from_section(section.section("tagset"))
        morphology, spans = Morphology.of([]), None
        if "morphology" in section:
            morphology = Morphology.from_section(section.section("morphology"))
        if "spans" in section:
            spans = Scheme.from_section(section.section("spans"), tagset.names)
        search, lexicon, rules = scorers_from_section(section, tagset, settings, morphology)
        tags = section.indices("training_tags", np.uint16, len(tagset) - GAP).astype(np.int32) + GAP
        section.require(tags[-1:].tolist() == [GAP], "training_tags")
        has_lemmas = "lemmatiser" in section
        return cls(
            settings,
            search,
            tagset,
            rules,
            section.array("attested", np.int64, settings.n).tolist(),
            tags,
            lexicon,
            Contractions.from_section(section.section("contractions")),
            Segmenter.from_section(section.section("segmenter")),
            Lemmatiser.from_section(section.section("lemmatiser")) if has_lemmas else None,
            list(map(_origin_from, section.sections("origins"))),
            section.value("version", str),
            morphology,
            spans,
            FiniteState.from_section(section.section("finite_state"))
            if "finite_state" in section
            else None,
            Spelling.from_section(section.section("spelling"))
            if "spelling" in section
            else Spelling(),
            Siblings.from_section(section.section("siblings"), len(tagset), morphology)
            if "siblings" in section
            else None,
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
