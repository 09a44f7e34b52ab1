"""How a model's lattices are pruned and searched. A model keeps those that it was made with."""

from typing import NamedTuple

from tagchain.fst.lattice import Pruning

from ..defaults import MAX_TAGS
from ..storage.section import Fields, Section, component
from .settings import Settings

_PRUNING = Pruning(width=8, margin=4.0, sure_margin=3.0)
_BEAM, _BEAM_WITHOUT_CONTEXT, _BEAM_OF_COUNTS = 2.5, 5.0, 12.0
"""The more a model leaves to its rules, the further behind a winning path may have been."""
_WIDEST_MARGIN = 100.0


class SearchSettings(NamedTuple):
    pruning: Pruning  # defines a sentence's lattice, for every engine and every use
    beam: float

    @classmethod
    def default(cls, settings: Settings) -> "SearchSettings":
        if settings.weights != "learned":
            return cls(_PRUNING, _BEAM_OF_COUNTS)
        return cls(_PRUNING, _BEAM if settings.context else _BEAM_WITHOUT_CONTEXT)

    def to_fields(self) -> Fields:
        return component("search", 1, self.pruning._asdict() | {"beam": self.beam})

    @classmethod
    def from_section(cls, section: Section) -> "SearchSettings":
        section.kind(search=1)
        width = section.value("width", int)
        section.require(0 < width <= MAX_TAGS, "width")
        margins = {name: section.value(name, float) for name in ("margin", "sure_margin", "beam")}
        for name, margin in margins.items():
            section.require(0 < margin <= _WIDEST_MARGIN, name)
        return cls(Pruning(width, margins["margin"], margins["sure_margin"]), margins["beam"])
