"""What a grammar's `cascade.py` is written with: pynini automata over word categories."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import pynini

from ..core.span_labels import NAME, OUTSIDE
from .categories import FILE_NAME, Categories

Fst: TypeAlias = Any


class Notation:
    """The categories beside a cascade, each an attribute: the acceptor of one such form.

    Combine them with pynini's own `+`, `|`, `-`, `.star`, `.plus` and `.ques`. `ANY` is any one
    form; `START` and `END` are the edges of the sentence, for contexts.
    """

    def __init__(self, cascade_file: str) -> None:
        self._names = Categories(Path(cascade_file).parent).names
        self.ANY = _one_of(*range(1, len(self._names)))
        self.START, self.END = pynini.accep("[BOS]"), pynini.accep("[EOS]")

    def __getattr__(self, name: str) -> Fst:
        if name not in self._names:
            raise AttributeError(f"{FILE_NAME} has no category {name}")
        return _one_of(self._names.index(name))

    def retag(
        self,
        old: Fst,
        new: Fst,
        *,
        after: Fst = "",
        before: Fst = "",
        unless_after: Fst = None,
        unless_before: Fst = None,
    ) -> Fst:
        """The rule that gives a form of any category in `old` the category `new`, in context.

        It works from left to right, so `after` sees what the rule has already changed.
        """
        forms, anything = self.ANY.star, (self.ANY | self.START | self.END).star
        if unless_after is not None:
            allowed = pynini.intersect(self.START + forms, _small(anything + after))
            after = allowed - _small(anything + unless_after)
        if unless_before is not None:
            allowed = pynini.intersect(forms + self.END, _small(before + anything))
            before = allowed - _small(unless_before + anything)
        change = pynini.cross(_small(old), new)
        return pynini.cdrewrite(change, _small(after), _small(before), _small(forms))

    def longest_matches(self, patterns: Mapping[str, Fst]) -> tuple[Fst, list[str]]:
        """The transducer from categories to BIO labels, and the labels that it numbers from 1.

        From left to right, each chunk is the longest that any pattern allows; on a tie the first
        pattern wins. This is Karttunen's construction: write a label before each form in every
        possible way, then take away the ways that miss a chunk or cut one short.
        """
        for name, pattern in patterns.items():
            if not re.fullmatch(NAME, name):
                raise ValueError(f"{name!r} cannot name a chunk; use letters, as in GN")
            if (pattern @ "").num_states():
                raise ValueError(f"{name} matches nothing at all too; make it need one form")
        labels = [OUTSIDE] + [f"{part}-{name}" for name in patterns for part in "BI"]
        shift = len(self._names)
        outside, *marks = (_one_of(shift + index) for index in range(len(labels)))
        mark = pynini.union(outside, *marks)
        opening = pynini.union(*marks[::2])
        rest = _small((mark + self.ANY).star)

        def labelled(pattern: Fst, first: Fst, others: Fst) -> Fst:
            first, others = (pynini.cross("", label) + self.ANY for label in (first, others))
            return _small(pynini.project(pattern @ (first + others.star), "output"))

        taken, pieces = pynini.Fst(), outside + self.ANY
        for pattern, first, others in zip(patterns.values(), marks[::2], marks[1::2], strict=True):
            pieces |= labelled(
                _small(pattern) - taken if taken.num_states() else pattern, first, others
            )
            taken = _small(taken | pattern)
        missed = labelled(taken, outside, mark)
        boundary = rest + (outside | opening) + self.ANY + rest
        cut_short = labelled(taken, opening, mark) @ _small(mark + self.ANY + boundary)
        ways = _small(pieces.star)
        for fault in (missed, cut_short):
            ways = _small(ways - _small(rest + fault + rest))
        read = (pynini.cross("", mark) + self.ANY).star
        numbered = pynini.union(
            *(pynini.cross(_one_of(shift + i), _one_of(i + 1)) for i in range(len(labels)))
        )
        return read @ ways @ (numbered + pynini.cross(self.ANY, "")).star, labels


def _one_of(*symbols: int) -> Fst:
    acceptor = pynini.Fst()
    acceptor.add_states(2)
    for symbol in symbols:
        acceptor.add_arc(0, pynini.Arc(symbol, symbol, 0, 1))
    return acceptor.set_start(0).set_final(1)


def _small(acceptor: Fst) -> Fst:
    return pynini.optimize(acceptor)
