"""The words of an export and their labels: the model's own, or those of a user's table."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from ..core.normalisation import normalise
from ..errors import InputError
from ..lexicon.entries import UNKNOWN
from .symbols import EPSILON, symbol_of

_TYPOGRAPHY = (
    *(("'", "’"), ("oe", "œ"), ("Oe", "Œ"), ("ae", "æ"), ("...", "…"), ("μ", "µ")),
    *((" ", space) for space in "\u00a0\u202f_"),
    *(('"', mark) for mark in "«»“”„"),
)


@dataclass
class WordTable:
    labels: dict[str, int]  # by symbol
    forms: dict[int, str]  # by label, for the symbols that are words
    classes: dict[int, str]  # by label, for those that stand for unknown words
    users_file: str | None = None
    # In our own table, the last word that training met, and the last that has an entry of its own.
    last_seen_label: int = 2**31
    last_own_label: int = 2**31

    def __post_init__(self) -> None:
        self.symbols = {label: symbol for symbol, label in self.labels.items()}

    @classmethod
    def of_model(
        cls, forms: Sequence[str], vocabulary: Sequence[str], classes: Sequence[str]
    ) -> "WordTable":
        """`forms` are all that have an entry. Those of the `vocabulary` get other spellings too."""
        by_label = dict(enumerate(classes, 1))
        table = cls({EPSILON: 0} | {name: label for label, name in by_label.items()}, {}, by_label)
        for form in vocabulary:
            table.label_of(form)
        table.last_seen_label = len(table.labels) - 1
        for form in forms:
            table.label_of(form)
        table.last_own_label = len(table.labels) - 1
        for form in vocabulary:
            for spelling in _usual_spellings(form):
                table.label_of(spelling)
        return table

    @classmethod
    def of_user(cls, labels: dict[str, int], classes: Sequence[str], file: str) -> "WordTable":
        """Every symbol is a word, but for epsilon, `<unk>` in any case, and our own classes."""
        table = cls(labels, {}, {}, file)
        named = set(classes)
        for symbol, label in labels.items():
            if label and (symbol in named or symbol.lower() == UNKNOWN):
                if named:
                    table.classes[label] = symbol if symbol in named else UNKNOWN
            elif label:
                is_escaped = symbol_of(unquote(symbol)) == symbol
                table.forms[label] = unquote(symbol) if is_escaped else symbol
        return table

    def label_of(self, form: str) -> int:
        """Our own table gains the words that it lacks. A user's must have them."""
        symbol = symbol_of(form)
        if self.users_file:
            for candidate in (symbol, form, symbol_of(normalise(form))):
                if self.labels.get(candidate) in self.forms:
                    return self.labels[candidate]
            raise InputError(f"{self.users_file} lacks the word {symbol}; add it, or drop --words")
        label = self.labels.setdefault(symbol, len(self.labels))
        self.symbols[label], self.forms[label] = symbol, form
        return label


def _usual_spellings(form: str) -> Iterator[str]:
    """The common ways of typing a normalised form that the model takes as the same."""
    respelt = [form.replace(plain, typeset) for plain, typeset in _TYPOGRAPHY if plain in form]
    for spelling in (*respelt, unicodedata.normalize("NFD", form)):
        if spelling != form and normalise(spelling) == form:
            yield spelling
