"""The lemma of a word that the treebank does not have under its tag."""

import unicodedata
from collections.abc import Callable, Container
from typing import NamedTuple

from ..core.normalisation import normalise

LONGEST_SUFFIX = 6
CASINGS: dict[str, Callable[[str], str]] = {"keep": str, "lower": str.lower, "title": str.title}


class Guesser(NamedTuple):
    """What is known of one tag and of its category. Keys are normalised."""

    words: dict[str, str]
    category_words: dict[str, str]
    category_lemmas: Container[str]
    suffixes: dict[str, str]  # the replacements of a suffix, best first, separated by spaces
    casings: dict[str, str]  # the casing of the lemma, for each shape of form

    def lemma(self, form: str) -> str:
        key = normalise(form)
        lower = key.lower()
        for variant in (key, lower, key.capitalize()):
            if variant in self.category_words or variant in self.words:
                return self.words.get(variant) or self.category_words[variant]
        if not form.isascii():
            form = unicodedata.normalize("NFC", form)
        rewritten = self._rewrite(lower)
        if rewritten != lower:
            form = rewritten if form == lower else _transfer(lower, rewritten, form, key)
        return CASINGS.get(self.casings.get(shape_of(key), "keep"), str)(form)

    def _rewrite(self, word: str) -> str:
        """By the longest suffix, preferring a replacement that gives a known lemma."""
        suffixes = self.suffixes
        suffix = word[1:][-LONGEST_SUFFIX:]
        while suffix and suffix not in suffixes:
            suffix = suffix[1:]
        if suffix not in suffixes:
            return word
        stem = word.removesuffix(suffix)
        endings = suffixes[suffix].split(" ")
        for ending in endings:
            if stem + ending in self.category_lemmas:
                return stem + ending
        return stem + endings[0]


def shape_of(form: str) -> str:
    if form.islower():
        return "lower"
    return "upper" if form.isupper() else "title" if form[1:].islower() else "mixed"


def shared_length(form: str, lemma: str) -> int:
    length = min(len(form), len(lemma))
    while not form.startswith(lemma[:length]):
        length -= 1
    return length


def _transfer(word: str, lemma: str, *spellings: str) -> str:
    """Change the end of the first spelling that allows it as `word` changes into `lemma`."""
    stem = shared_length(word, lemma)
    for spelling in spellings:
        if spelling.lower().endswith(word[stem:]):
            return spelling[: len(spelling) - len(word) + stem] + lemma[stem:]
    return lemma
