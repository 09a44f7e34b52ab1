"""From the fields of each released format to those of the next.

A migration spells out what its format left to the code, so it holds literal values that must
never follow a change of the defaults.
"""

from collections.abc import Callable

import numpy as np

from .projected_rules import as_cascade, cascade_fields, chain_fields
from .section import Fields, Section, component

_FORMAT_1_CONVENTIONS = {
    "leading": "mr mrs dr prof st ste mt messrs cf vs viz av approx capt lt sgt",
    "trailing": "etc inc ltd corp jr sr bros dept ave blvd ibid",
    "before_numbers": "p pp no nos art vol fig chap ch sec tel ext ca env ref jan janv feb fevr"
    " apr avr aug juil sep sept oct nov dec",
    "capitalised": "mm ms gen gov sen rev",
    "elided": "c d j l m n s t qu jusqu lorsqu puisqu quoiqu",
    "clitics": "je tu il elle on nous vous ils elles ce moi toi lui leur t y",
    "last_clitics": "le la les en",
    "no_clitic_after": "t rendez celui celle ceux celles",
    "capital_words": "i",
    "variants": "s e es x ne le",
    "plain_variants": "s e es x ne le",
}


def _from_format_1(fields: Fields) -> Fields:
    section = Section(fields)
    settings = section.section("settings")
    learned = settings.value("weights", str) == "learned"
    beam = 12.0 if not learned else 2.5 if settings.value("context", bool) else 6.0

    lists = {name: words.split() for name, words in _FORMAT_1_CONVENTIONS.items()}

    def described(name: str, kind: str, **more: object) -> Fields:
        return component(kind, 1, section.value(name, dict) | more)

    return fields | {
        "normaliser": component("normaliser", 1, {}),
        "search": component(
            "search", 1, {"width": 8, "margin": 4.0, "sure_margin": 3.0, "beam": beam}
        ),
        "tagset": described("tagset", "tagset"),
        "rules": described("rules", "rules"),
        "lexicon": (
            described("lexicon", "linear", units_in_one=128)
            if learned
            else described("lexicon", "counted")
        ),
        "contractions": described("contractions", "contractions", clipped=[]),
        "segmenter": described(
            "segmenter",
            "junctions",
            conventions=lists | {"ignored": ""},
            vocabulary=np.zeros(0, np.uint8),
            certain=False,
        ),
        "lemmatiser": described("lemmatiser", "suffixes") if "lemmatiser" in section else None,
    }


def _from_format_2(fields: Fields) -> Fields:
    """The rules become a list of acceptors. A packed tagger is migrated when it is unpacked."""
    section = Section(fields)
    rules = section.section("rules")
    if rules.kind(rules=1, projected=1) == "projected":
        cascade, typical = as_cascade(rules, section.section("lexicon"))
        table = component("table", 2, {}) | {"typical": typical}
        return fields | {"rules": cascade, "lexicon": fields["lexicon"] | table}
    sizes = rules.array("level_sizes", np.int32)
    rules.require(len(sizes) > 1 and 2 < sizes[1] < 1 << 16, "level_sizes")
    tags = np.arange(sizes[1] - 2, dtype=np.int32)
    acceptor = chain_fields("tags", [], tags, len(sizes) - 1, fields["rules"])
    return fields | {"rules": cascade_fields([acceptor])}


_MIGRATIONS: list[Callable[[Fields], Fields]] = [_from_format_1, _from_format_2]
FORMAT = 1 + len(_MIGRATIONS)


def migrated(fields: Fields, format: int) -> Fields:
    """The fields of a model of that format, as the present format has them."""
    for migration in _MIGRATIONS[format - 1 :]:
        fields = migration(fields)
    return fields
