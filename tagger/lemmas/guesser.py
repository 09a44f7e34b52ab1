"""Guess a lemma from the ending of a form, for a word that neither treebank nor dictionary has."""

from collections.abc import Callable
from typing import NamedTuple

from ..core.normalisation import composed
from ..morphology.morphology import shared_length

LONGEST_SUFFIX = 6
CASINGS: dict[str, Callable[[str], str]] = {"keep": str, "lower": str.lower, "title": str.title}


class Guesser(NamedTuple):
    """What the words of one tag have taught. Keys are normalised."""

    suffixes: dict[str, str]  # the replacements of a suffix, best first, separated by spaces
    casings: dict[str, str]  # the casing of the lemma, for each shape of form

    def candidates(self, word: str) -> list[str]:
        """What the longest known suffix makes of a lower-case word, the likeliest first."""
        suffixes = self.suffixes
        suffix = word[1:][-LONGEST_SUFFIX:]
        while suffix and suffix not in suffixes:
            suffix = suffix[1:]
        if suffix not in suffixes:
            return [word]
        stem = word.removesuffix(suffix)
        return [stem + ending for ending in suffixes[suffix].split(" ")]

    def spelled(self, form: str, key: str, candidate: str) -> str:
        """A candidate in the spelling of its form, whose normalised spelling is `key`."""
        if not form.isascii():
            form = composed(form)
        if candidate != (lower := key.lower()):
            form = candidate if form == lower else transfer(lower, candidate, form, key)
        return CASINGS.get(self.casings.get(shape_of(key), "keep"), str)(form)


def shape_of(form: str) -> str:
    if form.islower():
        return "lower"
    return "upper" if form.isupper() else "title" if form[1:].islower() else "mixed"


def transfer(word: str, lemma: str, *spellings: str) -> str:
    """Change the end of the first spelling that allows it as `word` changes into `lemma`."""
    stem = shared_length(word, lemma)
    for spelling in spellings:
        if spelling.lower().endswith(word[stem:]):
            return spelling[: len(spelling) - len(word) + stem] + lemma[stem:]
    return lemma
