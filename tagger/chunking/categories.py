"""From tagged words to the symbols that a cascade reads, by a grammar's `categories.toml`."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, reduce
from itertools import accumulate, chain
from operator import or_
from pathlib import Path
from typing import Any

import numpy as np

from tagchain.fst.arrays import Ints

from ..core.normalisation import normalise
from ..core.sentence import EMPTY, Sentence
from ..errors import InputError

FILE_NAME = "categories.toml"
_TESTS = ("form", "lemma", "upos", "feats", "case", "words")
_PIECES = re.compile(r"[^\s_']+'?|'")
CONTINUES = 0
"""The symbol of a word that belongs to the same form or expression as the word before it."""

_MAY_OPEN, _MAY_FOLLOW = 1 << 16, 1 << 17
_REMEMBERED = 1 << 19


class Categories:
    """The table's rows, of which the first whose tests all pass names a form's category.

    A category's symbol is its position in `names`. Symbol 0, pynini's epsilon, has no name.
    """

    def __init__(self, folder: Path) -> None:
        path = folder / FILE_NAME
        try:
            self._load(tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except KeyError as error:
            raise InputError(f"{path}: the key {error} is missing") from error
        except (ValueError, TypeError, AttributeError) as error:
            raise InputError(f"{path}: {error}") from error

    def _load(self, table: dict[str, Any]) -> None:
        rows = table["categories"]
        for row in rows:
            if unknown := row.keys() - {"name", "join", *_TESTS}:
                raise ValueError(f"{min(unknown)!r} is not a test; use {', '.join(_TESTS)}")
        if not rows or rows[-1].keys() != {"name"}:
            raise ValueError("the last category must have a name and no test, to take the rest")
        self.language: str = table["language"]
        self.probe: list[tuple[str, str]] = [
            (form, upos) for form, upos in (item.split("/") for item in table["probe"].split())
        ]
        self.function_words: set[str] = set(table["function_words"].split())
        self.spellings: dict[str, str] = dict(table.get("spellings", {}))
        self.names: list[str] = ["", *dict.fromkeys(row["name"] for row in rows)]
        self.names += [name for name in table.get("derived", {}) if name not in self.names]
        self._symbols = [self.names.index(row["name"]) for row in rows]
        lists = {f"@{name}": items.split() for name, items in table.get("lists", {}).items()}
        values = {test: [_items(row.get(test, ""), lists) for row in rows] for test in _TESTS}
        for test in ("form", "lemma"):
            values[test] = [[self.key(item) for item in items] for items in values[test]]
        self._tests = {test: _Test(values[test]) for test in _TESTS}
        self._by_shape = {
            (case, words == "several"): self._tests["case"].passed(case)
            & self._tests["words"].passed(words)
            for case in ("lower", "title", "upper")
            for words in ("one", "several")
        }
        self.expressions: set[str] = {
            form
            for row, forms in zip(rows, values["form"], strict=True)
            for form in forms
            if row.get("join") and "_" in form
        }

    def key(self, form: str) -> str:
        """A form as the tests see it: `Parce qu’` is `parce_que`."""
        lower = normalise(form).lower()
        if lower.isalnum():
            return self.spellings.get(lower, lower)
        return "_".join(self.spellings.get(piece, piece) for piece in _PIECES.findall(lower)) or "_"

    def rows_for_form(self, form: str, key: str) -> int:
        """The rows whose `form`, `case` and `words` tests pass, as bits."""
        case = "lower" if not form[:1].isupper() else "upper" if form.isupper() else "title"
        return self._tests["form"].passed(key) & self._by_shape[case, "_" in key[1:]]

    def rows_for_lemma(self, lemma: str) -> int:
        return self._tests["lemma"].passed(lemma.lower())

    def rows_for_tag(self, upos: str, feats: str) -> int:
        by_feats = reduce(or_, map(self._tests["feats"].passed, feats.split("|")))
        return self._tests["upos"].passed(upos) & by_feats

    def symbol(self, rows: int) -> int:
        """The category of the first of these rows."""
        return self._symbols[(rows & -rows).bit_length() - 1]


def _items(test: str, lists: dict[str, list[str]]) -> list[str]:
    named = (lists[item] if re.fullmatch(r"@\w+", item) else [item] for item in test.split())
    return [item for items in named for item in items]


class _Test:
    """One test of every row at once: bit i of the answer is set if row i lets the value pass."""

    def __init__(self, accepted: list[list[str]]) -> None:
        self._always = sum(1 << row for row, items in enumerate(accepted) if not items)
        self._literals: dict[str, int] = {}
        self._starts: dict[str, int] = {}
        self._ends: dict[str, int] = {}
        for row, items in enumerate(accepted):
            for item in items:
                text = item.strip("*") or item
                affixes = self._ends if item[0] == "*" else self._starts
                table = self._literals if text == item else affixes
                table[text] = table.get(text, 0) | 1 << row
        self._any_start, self._any_end = tuple(self._starts), tuple(self._ends)

    def passed(self, value: str) -> int:
        rows = self._always | self._literals.get(value, 0)
        if value.startswith(self._any_start):
            for length in range(1, len(value) + 1):
                rows |= self._starts.get(value[:length], 0)
        if value.endswith(self._any_end):
            for start in range(len(value)):
                rows |= self._ends.get(value[start:], 0)
        return rows


class Symbols:
    """Looks words up in the table of categories, once for each distinct word and tag."""

    def __init__(self, categories: Categories) -> None:
        self._categories = categories
        expressions = [expression.split("_") for expression in categories.expressions]
        self._openings = {
            opening for words in expressions for opening in accumulate(words[:-1], "{}_{}".format)
        }
        self._followers = {word for words in expressions for word in words[1:]}
        self._key = lru_cache(_REMEMBERED)(categories.key)
        self._code = lru_cache(_REMEMBERED)(self._look_up)
        self._rows_for_tag = cache(categories.rows_for_tag)

    def of(self, sentences: Sequence[Sentence], offsets: Ints) -> Ints:
        """One symbol for each word of the sentences, which start at `offsets`."""
        forms = list(chain.from_iterable(sentence.forms for sentence in sentences))
        analyses = [list(_column(sentences, name)) for name in ("lemma", "upos", "feats")]
        inner: list[int] = []
        for sentence, offset in zip(sentences, offsets.tolist(), strict=False):
            for first, end, form in sentence.multiwords:
                forms[offset + first] = form
                inner += range(offset + first + 1, offset + end)
        codes = np.fromiter(map(self._code, forms, *analyses), np.int32, len(forms))
        codes[inner] = CONTINUES
        symbols = codes & (_MAY_OPEN - 1)
        tokens = np.flatnonzero(codes)
        may_join = (codes[tokens[:-1]] & _MAY_OPEN > 0) & (codes[tokens[1:]] & _MAY_FOLLOW > 0)
        openings = tokens[:-1][may_join]
        limits = offsets[np.searchsorted(offsets, openings, "right")]
        done = 0
        for first, limit in zip(openings.tolist(), limits.tolist(), strict=True):
            if first >= done and (found := self._expression(forms, codes, first, limit)):
                form, done = found
                code = self._code(form, *(column[first] for column in analyses))
                symbols[first], symbols[first + 1 : done] = code & (_MAY_OPEN - 1), CONTINUES
        return symbols

    def _look_up(self, form: str, lemma: str, upos: str, feats: str) -> int:
        table, key = self._categories, self._key(form)
        rows = table.rows_for_form(form, key) & table.rows_for_lemma(lemma)
        code = table.symbol(rows & self._rows_for_tag(upos, feats))
        follows = key.partition("_")[0] in self._followers
        return code + _MAY_OPEN * (key in self._openings) + _MAY_FOLLOW * follows

    def _expression(
        self, forms: list[str], codes: Ints, first: int, limit: int
    ) -> tuple[str, int] | None:
        """The longest listed expression that starts at a word, and where it ends."""
        found, key = None, self._key(forms[first])
        for position in range(first + 1, limit):
            if codes[position] != CONTINUES:
                key += "_" + self._key(forms[position])
                if key in self._categories.expressions:
                    found = key, position + 1
                if key not in self._openings:
                    break
        return found


def _column(sentences: Sequence[Sentence], name: str) -> Iterator[str]:
    return chain.from_iterable(
        sentence.columns.get(name) or [EMPTY] * len(sentence) for sentence in sentences
    )
