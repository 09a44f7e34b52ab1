"""From a sentence to an acceptor over an export's symbols. Exports carry this as `sentence.py`.

It makes the same choices as the model's lexicon does, from the export's files alone.
"""

import gzip
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..core.normalisation import normalise
from ..lexicon.entries import UNKNOWN, counted_classes, listed_class, other_cases, unknown_classes
from ..segmentation.conventions import Conventions
from ..segmentation.words.contractions import Contractions
from .symbols import symbol_of

WORDS, DICTIONARY = "words.syms", "dictionary.tsv.gz"


@dataclass
class Speller:
    folder: Path
    lexicon: str  # "table", "counted", or "words" for one that has no class of unknown words
    last_seen_label: int  # later symbols are words that training did not meet
    last_own_label: int  # and these are words that have no entry in the model
    conventions: Conventions
    contractions: Contractions
    reading_costs: dict[str, float]
    expand: bool  # unless the arguments say otherwise

    @cached_property
    def _labels(self) -> dict[str, str]:
        return self._table(WORDS)

    @cached_property
    def _groups(self) -> dict[str, str]:
        return self._table(DICTIONARY) if (self.folder / DICTIONARY).exists() else {}

    def _table(self, name: str) -> dict[str, str]:
        data = (self.folder / name).read_bytes()
        text = (gzip.decompress(data) if name == DICTIONARY else data).decode()
        cells = text.replace("\t", "\n").split("\n")
        return dict(zip(cells[::2], cells[1::2]))  # noqa: B905

    def symbol(self, word: str) -> str:
        """The symbol that stands for a word. Raises ValueError if none can."""
        if not word:
            raise ValueError("a word is empty")
        if symbol_of(word) in self._labels:
            return symbol_of(word)
        form = normalise(word)
        if not (word.isalnum() or self._has(symbol_of(form), self.last_seen_label)):
            form = normalise(self.conventions.respelled(word))
        for symbol in self._stand_ins(form):
            if self._has(symbol, self.last_own_label):
                return symbol
        raise ValueError(f"{WORDS} has no symbol for {word}; see README.md")

    def label(self, word: str) -> int:
        """Return the number of the word's symbol."""
        return int(self._labels[self.symbol(word)])

    def spellings(self, word: str) -> list[str]:
        """Return the forms under which the dictionary may list a word, the nearest first."""
        return [normalise(word), *other_cases(normalise(word))]

    def _has(self, symbol: str, last_label: int) -> bool:
        return symbol in self._labels and int(self._labels[symbol]) <= last_label

    def _stand_ins(self, form: str) -> Iterator[str]:
        yield symbol_of(form)
        if self.lexicon == "counted":
            yield symbol_of(form.lower())
            yield from counted_classes(form)
        elif self.lexicon == "table":
            yield from map(symbol_of, other_cases(form))
            groups = self._groups
            if group := groups.get(symbol_of(form)) or groups.get(symbol_of(form.lower())):
                yield listed_class(form, int(group))
            yield from unknown_classes(form)
        yield UNKNOWN.upper()  # as some recognisers spell it

    def arcs(self, tokens: Sequence[str], expand: bool) -> list[tuple[int, int, str, float]]:
        """Return the source, target, word and cost of each arc. The last one's target is final.

        With `expand`, each reading of a contraction has a path.
        """
        arcs, start = [], 0
        for token in tokens:
            readings = self.contractions.readings_of(token) if expand else []
            paths = [(words, self.reading_costs.get(name, 0)) for name, words in readings]
            if len(paths) < 2:
                paths = [(paths[0][0] if paths else (token,), 0)]
            inner, end = start, start + 1 + sum(len(words) - 1 for words, _ in paths)
            for words, cost in paths:
                states = [start, *range(inner + 1, inner + len(words)), end]
                inner += len(words) - 1
                for at, word in enumerate(words):
                    arcs.append((states[at], states[at + 1], word, 0 if at else cost))
            start = end
        return arcs

    def acceptor(self, tokens: Sequence[str], expand: bool) -> str:
        """Return the sentence in AT&T text."""
        lines, end = [], 0
        for source, end, word, cost in self.arcs(tokens, expand):
            weight = f"\t{cost}" if cost else ""
            lines.append(f"{source}\t{end}\t{self.symbol(word)}{weight}\n")
        return f"{''.join(lines)}{end}\n"

    def run(self, arguments: list[str]) -> None:
        """Print the acceptor. Any string may be a word, so only the first can be an option."""
        expand = self.expand
        if arguments[:1] in (["--expand"], ["--no-expand"]):
            expand, arguments = arguments[0] == "--expand", arguments[1:]
        sys.stdout.buffer.write(self.acceptor(arguments, expand).encode())
