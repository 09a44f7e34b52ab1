"""A language's conventions of writing, as data that a model carries.

Conventions.read       from a TOML file, whose keys are those of `LISTS` and three tables
Conventions.default    those of the splitter that has no model
Conventions.respelled  a form as the lexicon is likelier to know it
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..errors import InputError
from ..storage.section import Fields, Section
from .characters import plain
from .spaced import roles

LISTS = {
    "leading": roles.LEADING,  # abbreviations that announce what follows: Dr.
    "trailing": roles.TRAILING,  # those that may end a sentence: etc.
    "before_numbers": roles.BEFORE_NUMBERS,  # those that may also be words: fig.
    "capitalised": roles.CAPITALISED,  # those that are words in lower case: Gen.
    "lower_case": roles.LOWER_CASE,  # single small letters: the z. of z. B.
    "elided": roles.ELIDED,  # words that end in an apostrophe: l'
    "clitics": roles.CLITIC,  # words that start with a hyphen: -il
    "last_clitics": roles.LAST_CLITIC,  # the same, unless a compound goes on: -la
    "no_clitic_after": roles.NO_CLITIC_AFTER,  # as in rendez-vous
    "capital_words": roles.CAPITAL_WORD,  # capital letters that are words, not initials: I
    "reporting": roles.REPORTING,  # verbs that report speech: asked
    "openers": roles.OPENER,  # words whose capital shows that a sentence starts: The
    "lettered": roles.LETTERED,  # words that a letter follows, which is no initial: vitamin
    "after_times": roles.AFTER_TIME,  # names that go on from a time: Monday
    "compounds": 0,  # words that stay whole though they hold a clitic: qu'en-dira-t-on
    "conjunctions": 0,  # words that follow an open hyphen: pre- and post-war
}
_TABLES = ("variants", "endings", "contractions")
_VARIANT_MARK = re.compile(r"[-.·•⋅‧()]+")
_LONGEST_RESPELLED = 60


@dataclass(frozen=True)
class Conventions:
    lists: Mapping[str, frozenset[str]] = field(default_factory=dict)  # spelt as `plain` does
    # The optional endings of inclusive writing, each with what it adds to the plain word.
    variants: Mapping[str, str] = field(default_factory=dict)
    endings: Mapping[str, str] = field(default_factory=dict)  # each with its full spelling
    contractions: Mapping[str, str] = field(default_factory=dict)  # each with its words, spaced
    ignored: str = ""  # invisible characters that make no difference to a word

    @classmethod
    def read(cls, path: Path | str) -> "Conventions":
        """A list is one string of words. Raises InputError for a key that means nothing."""
        import tomllib

        data = tomllib.loads(Path(path).read_text("utf-8"))
        if unknown := sorted(data.keys() - {*LISTS, *_TABLES}):
            raise InputError(f"{path}: {unknown[0]!r} is none of {', '.join((*LISTS, *_TABLES))}")
        lists = {name: frozenset(map(plain, data[name].split())) for name in LISTS if name in data}
        return cls(lists, *(data.get(name, {}) for name in _TABLES))

    @classmethod
    def default(cls) -> "Conventions":
        return cls.read(Path(__file__).with_name("default.toml"))

    def words(self, name: str) -> frozenset[str]:
        return self.lists.get(name, frozenset())

    def __or__(self, other: "Conventions") -> "Conventions":
        """Both together. Where their tables differ, the other's entry stands."""
        return Conventions(
            {name: self.words(name) | other.words(name) for name in LISTS},
            {**self.variants, **other.variants},
            {**self.endings, **other.endings},
            {**self.contractions, **other.contractions},
            "".join(sorted({*self.ignored, *other.ignored})),
        )

    def words_by_role(self) -> dict[int, list[str]]:
        """The words that have each of the splitter's roles."""
        listed = {role: list(self.words(name)) for name, role in LISTS.items() if role}
        return {**listed, roles.VARIANT: list(map(plain, self.variants))}

    def respelled(self, form: str) -> str:
        """Without invisible characters, clipped endings and optional ones."""
        if len(form) > _LONGEST_RESPELLED:
            return form
        if not form.isprintable():
            form = form.translate(self._deletions) or form
        if ending := self.ending_of(form):
            full = self.endings[ending]
            return form[: -len(ending)] + (full.upper() if form.isupper() else full)
        if self.variants:
            word, *parts = _VARIANT_MARK.split(form.removesuffix(")"))
            if parts and len(word) > 1 and word.isalpha():
                added = [self.variants.get(part.lower()) for part in parts]
                if None not in added:
                    closed = word.lower().endswith(tuple(filter(None, self.variants.values())))
                    last = "" if closed else added[-1] or ""
                    return word + (last.upper() if form.isupper() else last)
        return form

    def ending_of(self, form: str) -> str:
        """The listed ending that the form has, or an empty string."""
        lower = form.lower().replace("’", "'")
        return next(filter(lower.endswith, self.endings), "")

    @cached_property
    def _deletions(self) -> dict[int, None]:
        return dict.fromkeys(map(ord, self.ignored))

    def to_fields(self) -> Fields:
        fields: Fields = {name: sorted(self.words(name)) for name in LISTS}
        for name, table in (("variants", self.variants), ("endings", self.endings)):
            fields |= {name: list(table), f"plain_{name}": list(table.values())}
        return fields | {"ignored": self.ignored}

    @classmethod
    def from_section(cls, section: Section) -> "Conventions":
        """The contractions are not among the fields: a model keeps them with those it learned."""

        def table(name: str) -> dict[str, str]:
            keys = section.strings(name) if name in section else []
            values = section.strings(f"plain_{name}", len(keys)) if keys else []
            return dict(zip(keys, values, strict=True))

        lists = {name: frozenset(section.strings(name)) for name in LISTS if name in section}
        return cls(lists, table("variants"), table("endings"), {}, section.value("ignored", str))
