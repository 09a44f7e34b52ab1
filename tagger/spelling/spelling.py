"""The part of a model that knows the standard spellings for which a written form may stand.

A spelling costs what its word is rare, plus its rewrites, plus a price for each habit of writing
that it assumes. That price is low where the sentence shows the habit. The form as it is written
always competes, so a name or a foreign word stays unless a common word explains it far better.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import compress, count
from operator import ne
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints

from ..core.tagset import UPOS_TAGS
from ..errors import InputError
from ..morphology.transducer import UNLISTED, Transducer
from ..storage.section import Fields, Section, component
from .context import Weights
from .rewrites import ACCENTS, CASE, CHAT, LONGEST_FORM, OLD, RUN, Composition, Match, Rewrite

HABITS = {"accents": ACCENTS, "case": CASE, "old": OLD, "chat": CHAT, "any": 0}
LEVELS_A_NAT, LEVELS = 2, 64
"""A word's level is the logarithm of its count, in these steps."""
SUSPECT, DOUBTS, LEVEL_SHIFT = 4, 7, 3
"""A word may stand for another in any sentence, or only in one that shows ACCENTS or CASE."""
# What a sentence tells of itself, beside the habits that it shows.
FEW_ACCENTS, VERSE = 16, 32
EVERY_HABIT = ACCENTS | CASE | OLD | CHAT
_MARGIN, _MARGIN_WITHOUT_ACCENTS = 4.5, 7.0
"""A spelling that costs this much more than the best is dropped before the context is seen."""

_PRICES = {ACCENTS: 7.0, CASE: 6.0, OLD: 4.0, CHAT: 4.0}
_PRICES_IF_SHOWN = {ACCENTS: 0.0, CASE: 0.0, OLD: 1.0, CHAT: 2.0}
_PRICE_IF_FEW_ACCENTS = 3.0
_NAME_PRICE = 7.0  # to correct a form with a capital, beyond the accents of a common word
_SHOUT_PRICE = 7.0  # to take one word in capitals for a common word, and not for an acronym
_TOO_COMMON_TO_BE_OLD = -4.0  # as `mois` is, and the `the` of English quotations
_MOST_COST, _MOST_UNSHOWN_COST = 5.0, 3.3  # of a path's rewrites
_UNSHOWN_OLD_FACTOR = 4  # of the cost of rewrites, where nothing else in the sentence is old
# The costs of what the counted text lacks. A word that it has once costs nothing.
_LISTED, _UNLISTED, _UNLISTED_LETTER, _UNLISTED_NAME = 1.0, 8.0, 1.4, 0.0
_LISTED_IF_NO_COUNTS = -3.0


class Candidate(NamedTuple):
    cost: float
    spelling: str
    word: str  # as it is listed, which may lack the spelling's capital
    habits: int


@dataclass(frozen=True, eq=False)
class Spelling:
    """The default has no data, and finds a dictionary's words by case, accents and repeats."""

    rewrites: Sequence[Rewrite] = ()
    categories: Mapping[str, str] = field(default_factory=dict)  # the UPOS of words such as `lol`
    # From a word to its level, shifted above its DOUBTS.
    words: Transducer = field(default_factory=lambda: Transducer.of({}))
    context: Weights = field(default_factory=lambda: np.zeros(1, np.int8))

    @classmethod
    def read(cls, path: Path | str) -> "Spelling":
        """Return the rewrites and categories of a TOML file. Raises InputError for a bad one.

        Each `[[rewrites]]` has a `habit`, a `cost`, and pairs `written>standard` in `letters` or,
        for whole words, in `words`. `[categories]` has a string of words for each UPOS. They also
        stand for their drawn-out forms.
        """
        import tomllib

        try:
            data = tomllib.loads(Path(path).read_text("utf-8"))
            rewrites = [
                Rewrite(pattern.format(written), standard, group["cost"], HABITS[group["habit"]])
                for group in data.get("rewrites", ())
                for key, pattern in (("letters", "{}"), ("words", "^{}$"))
                for written, standard in (pair.split(">") for pair in group.get(key, "").split())
            ]
        except (KeyError, ValueError) as error:
            raise InputError(f"{path}: this is no file of spellings ({error})") from None
        lists = data.get("categories", {}).items()
        return cls(rewrites, {word: upos for upos, words in lists for word in words.split()})

    def to_fields(self) -> Fields:
        fields = {
            "written": [each.written for each in self.rewrites],
            "standard": [each.standard for each in self.rewrites],
            "costs": np.array([each.cost for each in self.rewrites], np.float32),
            "habits": np.array([each.habit for each in self.rewrites], np.int32),
            "categorised": list(self.categories),
            "categories": list(self.categories.values()),
            "words": self.words.to_fields(),
            "context": self.context,
        }
        return component("spelling", 1, fields)

    @classmethod
    def from_section(cls, section: Section) -> "Spelling":
        """Raises ModelError for fields that `to_fields` cannot have given."""
        section.kind(spelling=1)
        written = section.strings("written")
        standard = section.strings("standard", len(written))
        section.require(all(written) and "\0" not in "".join(written + standard), "written")
        costs = section.array("costs", np.float32, len(written))
        section.require(((costs >= 0) & (costs < 100)).all(), "costs")
        habits = section.indices("habits", np.int32, EVERY_HABIT + 1, len(written))
        words = section.strings("categorised")
        categories = section.strings("categories", len(words))
        section.require(set(categories) <= set(UPOS_TAGS), "categories")
        context = section.array("context", np.int8)
        section.require(len(context).bit_count() == 1, "context")
        return cls(
            list(map(Rewrite, written, standard, costs.tolist(), habits.tolist())),
            dict(zip(words, categories, strict=True)),
            Transducer.from_section(section.section("words"), LEVELS << LEVEL_SHIFT),
            context,
        )


class Speller:
    """Finds the candidates of forms, among the words of a `Spelling` and of a dictionary."""

    def __init__(self, spelling: Spelling, dictionary: Transducer) -> None:
        self.spelling, self._dictionary = spelling, dictionary
        # Without a dictionary, most unlisted forms are just rare words.
        self._unlisted = _UNLISTED if len(dictionary.letter) else _LISTED
        self.has_counts = len(spelling.words.letter) > 0
        self._listed = _LISTED if self.has_counts else _LISTED_IF_NO_COUNTS

    @cached_property
    def has_accents(self) -> bool:
        """Whether the language writes so many accents that their absence tells something."""
        words = self.spelling.words if self.has_counts else self._dictionary
        accented = np.array([not letter.isascii() for letter in words.alphabet], np.bool_)
        return 100 * int(accented[words.letter].sum()) > len(words.letter)

    @cached_property
    def _compositions(self) -> list[Composition]:
        lists = (self.spelling.words, self._dictionary)
        return [Composition(self.spelling.rewrites, each) for each in lists if len(each.letter)]

    def doubts(self, forms: list[str], small: list[str]) -> Ints:
        """Return the DOUBTS of each normalised form.

        `small` has the forms in lower case. A first capital, and no other, may open a sentence.
        """
        differing = compress(count(), map(ne, forms, small))
        cased = [place for place in differing if forms[place][1:] == small[place][1:]]
        keys = forms + [small[place] for place in cased]
        counted = self.spelling.words.look_up(keys)
        doubts, rare = counted & DOUBTS, (counted == UNLISTED).nonzero()[0]
        listed = self._dictionary.look_up([keys[place] for place in rare.tolist()]) != UNLISTED
        doubts[rare[listed]] = ACCENTS | CASE
        doubts[cased] &= doubts[len(forms) :]
        # What no list has, and has a capital, is a name unless its sentence says otherwise.
        uncounted = (counted[cased] == UNLISTED) & (counted[len(forms) :] == UNLISTED)
        names = compress(cased, (uncounted & (doubts[cased] == DOUBTS)).tolist())
        doubts[[place for place in names if not RUN.search(small[place])]] = ACCENTS | CASE
        return doubts[: len(forms)]

    def candidates(
        self, forms: list[str], shown: Sequence[int], allowed: Sequence[int]
    ) -> list[list[Candidate]]:
        """Return the spellings of each normalised form, the cheapest first.

        For each form, `shown` has the habits that its sentence shows, with FEW_ACCENTS and VERSE,
        and `allowed` those that may be assumed. A form that can only be itself has no spellings.
        """
        budgets = [_MOST_COST if each & OLD else _MOST_UNSHOWN_COST for each in shown]
        paths = [
            path for each in self._compositions for path in each.paths(forms, allowed, budgets)
        ]
        # Most forms are found only as they are written.
        varied = {each.form for each in paths if each.spelling != forms[each.form]}
        paths = [each for each in dict.fromkeys(paths) if each.form in varied]
        levels = self.spelling.words.look_up([path.spelling for path in paths]).tolist()
        found: dict[int, dict[str, Candidate]] = {}
        for path, level in zip(paths, levels, strict=True):
            rarity = self._listed if level == UNLISTED else -(level >> LEVEL_SHIFT) / LEVELS_A_NAT
            candidate = _candidate(forms[path.form], path, rarity, shown[path.form])
            if not candidate.habits & ~allowed[path.form]:
                of_form = found.setdefault(path.form, {})
                of_form[candidate.spelling] = min(
                    candidate, of_form.get(candidate.spelling, candidate)
                )
        results: list[list[Candidate]] = [[] for _ in forms]
        for number, of_form in found.items():
            form = forms[number]
            if form not in of_form:
                is_name = form[0].isupper() and not shown[number] & (CASE | VERSE)
                # A short string is likelier than a long one to be a word that no list has.
                cost = min(_UNLISTED_LETTER * (len(form) - 2), self._unlisted)
                of_form[form] = Candidate(_UNLISTED_NAME if is_name else cost, form, form, 0)
            ranked = sorted(of_form.values())
            if of_form[form].cost < _TOO_COMMON_TO_BE_OLD:
                ranked = [each for each in ranked if not each.habits & OLD]
            margin = _MARGIN_WITHOUT_ACCENTS if shown[number] & ACCENTS else _MARGIN
            ranked = [each for each in ranked if each.cost <= ranked[0].cost + margin]
            if len(ranked) > 1 or ranked[0].spelling != form:
                results[number] = ranked
        return results


def is_spelt(form: str) -> bool:
    """Return whether a form is a word of letters, and not a number, a mark or an address."""
    letters = form if form.isalpha() else form.replace("-", "").replace("'", "")
    return letters.isalpha() and len(form) <= LONGEST_FORM


def _candidate(form: str, path: Match, rarity: float, shown: int) -> Candidate:
    """What a path to a listed word is worth as the spelling of a form."""
    _, word, cost, habits = path
    spelling, has_capital = word, form[0].isupper()
    if len(word) == 1 < len(form):
        cost += _NAME_PRICE  # `www` is no stretched `w`
    if habits & OLD and not shown & OLD:
        cost *= _UNSHOWN_OLD_FACTOR
    if has_capital and (habits & OLD or (habits & CHAT and not word.endswith("'"))):
        cost += _NAME_PRICE
    if _case_of(form) == (True, False) and word[0].islower():
        if not shown & VERSE:
            # The capital stays, whether it opens a sentence or marks a name.
            spelling = word[0].upper() + word[1:]
        elif word[1:] == form[1:]:
            habits &= ~ACCENTS  # printers leave them off capitals
    elif _case_of(form) != _case_of(word):
        habits |= CASE
        if has_capital and word.islower() and not shown & CASE:
            cost += _SHOUT_PRICE
    elif has_capital and word != form and not shown & ACCENTS:
        cost += _NAME_PRICE
    return Candidate(cost + rarity + _price(habits, shown), spelling, word, habits)


def _case_of(form: str) -> tuple[bool, bool]:
    """Whether a form starts with a capital, and whether it has any other."""
    return form[0].isupper(), form[1:] != form[1:].lower()


@cache
def _price(habits: int, shown: int) -> float:
    """What it costs to assume these habits in a sentence that shows those."""
    price = sum(
        (_PRICES_IF_SHOWN if shown & each else _PRICES)[each] for each in _PRICES if habits & each
    )
    if habits & ACCENTS and not shown & ACCENTS:
        # Those who write an old spelling or that of chat are not careful of accents either.
        if habits & (OLD | CHAT):
            return price - _PRICES[ACCENTS]
        if shown & (FEW_ACCENTS | OLD | CHAT):
            return price - _PRICES[ACCENTS] + _PRICE_IF_FEW_ACCENTS
    return price
