"""Find the lemma of a form under a tag: in the treebank, in the dictionary, or by a guess."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ..core.normalisation import normalised
from ..morphology.morphology import Match, Morphology, edited
from ..morphology.transducer import UNLISTED
from ..segmentation.pictographs import is_pictograph
from .guesser import Guesser
from .mapping import Mapping, Ranker
from .tables import Table, category_of

_VERBATIM = re.compile(r"[#@]\w|\w+://|www\.|[\w.+-]+@\w")  # hashtags, mentions and addresses
_NO_WORD = re.compile(r"^[b-df-hj-np-tv-xz]+$|[b-df-hj-np-tv-xz]{6}|([a-z])\1\1|^.{,3}$")
"""No vowel, a heap of consonants, a letter three times, or too short for an ending."""
_LONGEST_ACRONYM = 6


class Tables(NamedTuple):
    """What the treebank has taught, for each tag and for each category of tags."""

    words: Table  # a category has only the forms that `pool_categories` would get wrong
    suffixes: Table
    casings: Table


def speaks_for_category(tag: str) -> bool:
    """What a misspelling stood for says nothing of the same form where it is meant."""
    return "Typo=Yes" not in tag


def pool_categories(words: Table) -> Table:
    """The words of each category: those of its tags, and over them its own."""
    pooled: Table = {}
    for tag in sorted(filter(speaks_for_category, words), reverse=True):
        pooled.setdefault(category_of(tag), {}).update(words[tag])
    return pooled


class _TagTables(NamedTuple):
    """What the treebank says of one tag."""

    words: dict[str, str]
    category_words: dict[str, str]
    guesser: Guesser


class Finder:
    """Finds lemmas with no context."""

    def __init__(self, tables: Tables, mapping: Mapping, morphology: Morphology | None) -> None:
        pooled = pool_categories(tables.words)
        words = tables.words | pooled

        @cache
        def of_tag(tag: str) -> _TagTables:
            category = category_of(tag)
            suffixes = tables.suffixes.get(tag, tables.suffixes.get(category, {}))
            guesser = Guesser(suffixes, tables.casings.get(category, {}))
            return _TagTables(words.get(tag, {}), pooled.get(category, {}), guesser)

        @cache
        def form_counts(category: str) -> Counter[str]:
            return Counter(pooled.get(category, {}).values())

        self.morphology = morphology
        self._of_tag, self._form_counts = of_tag, form_counts
        self._ranker = Ranker(mapping, morphology, form_counts) if morphology else None

    def lemmas(self, forms: Sequence[str], tags: Sequence[str]) -> list[str]:
        """Return the lemma of each form under its tag. It is never empty."""
        tables = {tag: self._of_tag(tag) for tag in set(tags)}
        lemmas = [tables[tag].words.get(form, "") for form, tag in zip(forms, tags, strict=True)]
        missing = [place for place, lemma in enumerate(lemmas) if not lemma]
        if missing and (ranker := self._ranker):
            # Most are listed as they are written, with one lemma that suits the tag.
            numbers = ranker.morphology.transducer.look_up([forms[n] for n in missing]).tolist()
            for place, number in zip(missing, numbers, strict=True):
                form, tag = forms[place], tags[place]
                is_plain = number != UNLISTED and form.isalpha() and form.islower()
                if is_plain and form not in tables[tag].category_words:
                    lemmas[place] = ranker.only_lemma(form, tag, number)
            missing = [place for place in missing if not lemmas[place]]
        if missing:
            found = self._unseen([forms[n] for n in missing], [tags[n] for n in missing])
            for place, lemma in zip(missing, found, strict=True):
                lemmas[place] = lemma or forms[place]
                if "Number=Sing" in tags[place] and _is_cut_name(forms[place], tags[place], lemma):
                    lemmas[place] = forms[place]
        return lemmas

    def _unseen(self, forms: list[str], tags: list[str]) -> list[str]:
        """The lemmas of forms that the treebank does not have, so spelled, under these tags."""
        keys, ranker = normalised(forms), self._ranker
        found = ranker.morphology.matches_of_keys(keys) if ranker and keys else [[]] * len(keys)
        lemmas: list[str] = []
        guesses: dict[int, list[str]] = {}
        for form, key, tag, matches in zip(forms, keys, tags, found, strict=True):
            is_symbol = category_of(tag) == "SYM" or not key.isalpha()
            if is_symbol and (_VERBATIM.match(key) or is_pictograph(form)):
                lemmas.append(form)
                continue
            tables, lower = self._of_tag(tag), key.lower()
            listed = ranker.lemmas(key, tag, matches) if ranker and matches else []
            lemma = _attested(tables, key, matches, listed)
            if not lemma and listed:
                lemma = listed[0]
            elif not lemma:
                guesses[len(lemmas)] = tables.guesser.candidates(lower)
            elif lemma == lower != key and ranker and ranker.capitals(tag, key) == "keep":
                lemma = key
            lemmas.append(lemma)
        classes: dict[str, int] = {}
        if ranker and guesses:
            words = list({word for candidates in guesses.values() for word in candidates})
            numbers = ranker.morphology.transducer.look_up(words).tolist()
            classes = dict(zip(words, numbers, strict=True))
            # An unlisted compound is judged by its last part: `self-describe` by `describe`.
            compounds = [word for word in words if "-" in word and classes[word] == UNLISTED]
            heads = [word.rpartition("-")[2] for word in compounds]
            numbers = ranker.morphology.transducer.look_up(heads).tolist()
            classes.update(zip(compounds, numbers, strict=True))
        for place, candidates in guesses.items():
            key, tag = keys[place], tags[place]
            best = self._best(candidates, tag, classes) if len(candidates) > 1 else candidates[0]
            lemmas[place] = self._of_tag(tag).guesser.spelled(forms[place], key, best)
            if ranker and "-" in key and best != key.lower():
                lemmas[place] = self._with_first_part_inflected(lemmas[place], key, tag)
            if not ranker or classes[best] != UNLISTED:
                continue
            if not found[place]:
                is_attested = lemmas[place] in self._form_counts(category_of(tag))
                lemmas[place] = _unlisted_lemma(key, tag, is_attested) or lemmas[place]
            else:
                # The tag is probably wrong, and a real word is better than an invented one.
                spelling, number = found[place][0]
                if best == key.lower() and key in (spelling, lemmas[place]):
                    lemmas[place] = key  # a name
                elif listed_lemma := edited(spelling, ranker.morphology.members(number)[0][1]):
                    lemmas[place] = listed_lemma
        return lemmas

    def _with_first_part_inflected(self, lemma: str, key: str, tag: str) -> str:
        """Where both parts of a compound have the ending, as in `maîtres-nageurs`, both lose it."""
        first, _, rest = lemma.partition("-")
        if key.startswith(lemma) and first.endswith(key[len(lemma) :]) and self._ranker:
            (number,) = self._ranker.morphology.transducer.look_up([first]).tolist()
            edits = self._ranker.edits(tag, number) if number != UNLISTED else []
            if [edit for edit, _ in edits] == [(len(key) - len(lemma), "")]:
                return f"{edited(first, edits[0][0])}-{rest}"
        return lemma

    def _best(self, candidates: list[str], tag: str, classes: dict[str, int]) -> str:
        """The first candidate that is known as a lemma of this kind of word, or else the first."""
        attested = self._form_counts(category_of(tag))
        for word in candidates:
            if word in attested:
                return word
            if self._ranker and (number := classes[word]) != UNLISTED:
                edits = self._ranker.edits(tag, number)
                if any(edit == (0, "") for edit, _ in edits):
                    return word
        return candidates[0]


def _is_cut_name(form: str, tag: str, lemma: str) -> bool:
    """Whether a name has lost its end to a common word, as the surname `Rivers` might."""
    return category_of(tag) == "PROPN" and form.isalpha() and form[:-1].lower() == lemma.lower()


def _unlisted_lemma(key: str, tag: str, is_attested: bool) -> str:
    """The lemma of a form that no dictionary has, where a guess would invent one; else nothing."""
    if category_of(tag) == "PROPN" and key.isalpha():
        if key.isupper() and (len(key) > _LONGEST_ACRONYM or not key.isascii()):
            return key.capitalize()
        if key.istitle() and not is_attested:
            return key
    elif key.islower() and _NO_WORD.search(key):
        return key
    return ""


def _attested(tables: _TagTables, key: str, matches: list[Match], listed: list[str]) -> str:
    """The treebank's lemma for another spelling of the form, or another tag of its category.

    Another tag gives way if the dictionary lists its lemma, since it may list a more fitting one.
    """
    own, pooled, _ = tables
    others = [spelling for spelling, _ in matches] if listed else [key.capitalize()]
    for spelling in (key, key.lower(), *others):
        if spelling in own:
            return own[spelling]
        if spelling in pooled:
            return "" if pooled[spelling] in listed else pooled[spelling]
    return ""
