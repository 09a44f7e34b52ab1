"""A minimal acyclic transducer from the characters of a form to a number."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.acceptor import find_label
from tagchain.fst.arrays import Ints, offsets_of
from tagchain.fst.compiled.jit import inner_kernel

from ..core.hashing import code_points
from ..storage.section import Fields, Section

UNLISTED = -1


@dataclass(frozen=True, eq=False)
class Transducer:
    """Every arc leads to an earlier state, so the last state is the start."""

    alphabet: str  # sorted
    first_arc: Ints  # for each state, and then the number of arcs
    letter: Ints  # of each arc, as its place in the alphabet; a state's arcs are sorted by it
    target: Ints
    output: Ints  # of each state; UNLISTED if it is not final

    @classmethod
    def of(cls, numbers: Mapping[str, int]) -> "Transducer":
        """Build it from sorted forms, merging each state as soon as no later form can reach it.

        This is the incremental construction of Daciuk, Mihov, Watson and Watson.
        """
        # A state is its output, and then the letter and target of each arc.
        states: dict[tuple[int | str, ...], int] = {}
        path: list[list[int | str]] = [[UNLISTED]]
        previous = ""

        def close(depth: int) -> None:
            for letter in reversed(previous[depth:]):
                state = states.setdefault(tuple(path.pop()), len(states))
                path[-1] += letter, state

        for form in sorted(numbers):
            depth = len(previous)
            while not form.startswith(previous[:depth]):
                depth -= 1
            close(depth)
            path += [[UNLISTED] for _ in form[depth:]]
            path[-1][0], previous = numbers[form], form
        close(0)
        rows = [*states, tuple(path[0])]
        letters = "".join(str(letter) for row in rows for letter in row[1::2])
        alphabet = "".join(sorted(set(letters)))
        return cls(
            alphabet,
            offsets_of([len(row) // 2 for row in rows]),
            np.searchsorted(code_points(alphabet), code_points(letters)).astype(np.int32),
            np.array([target for row in rows for target in row[2::2]], np.int32),
            np.array([row[0] for row in rows], np.int32),
        )

    @property
    def start(self) -> int:
        return len(self.output) - 1

    @cached_property
    def _codes(self) -> Ints:
        return code_points(self.alphabet).astype(np.int32)[self.letter]

    def look_up(self, forms: Sequence[str]) -> Ints:
        """The number of each form, or UNLISTED."""
        numbers = np.fromiter(map(len, forms), np.int32, len(forms))
        text = code_points("".join(forms))
        _walk(self.first_arc, self._codes, self.target, self.output, text, numbers)
        return numbers

    def arcs(self, state: int) -> dict[str, int]:
        """The state to which each letter leads from this one."""
        span = slice(self.first_arc[state], self.first_arc[state + 1])
        letters = map(chr, self._codes[span].tolist())
        return dict(zip(letters, self.target[span].tolist(), strict=True))

    def __iter__(self) -> Iterator[tuple[str, int]]:
        """Every form with its number, in sorted order."""
        first, letter = self.first_arc.tolist(), self.letter.tolist()
        target, output = self.target.tolist(), self.output.tolist()
        waiting = [("", self.start)]
        while waiting:
            form, state = waiting.pop()
            if output[state] != UNLISTED:
                yield form, output[state]
            for arc in reversed(range(first[state], first[state + 1])):
                waiting.append((form + self.alphabet[letter[arc]], target[arc]))

    def to_fields(self) -> Fields:
        return {
            "alphabet": self.alphabet,
            "arcs": np.diff(self.first_arc),
            "letter": self.letter,
            "target": self.target,
            "output": self.output - UNLISTED,
        }

    @classmethod
    def from_section(cls, section: Section, outputs: int) -> "Transducer":
        """Raises ModelError unless it is acyclic, and gives only numbers below `outputs`."""
        alphabet = section.value("alphabet", str)
        output = section.indices("output", np.int32, outputs - UNLISTED) + UNLISTED
        section.require(len(output), "output")
        letter = section.indices("letter", np.int32, len(alphabet))
        target = section.indices("target", np.int32, len(output), len(letter))
        first_arc = section.offsets("arcs", len(letter), len(output))
        sources = np.repeat(np.arange(len(output), dtype=np.int32), np.diff(first_arc))
        section.require((target < sources).all(), "target")
        return cls(alphabet, first_arc, letter, target, output)


@inner_kernel
def _walk(
    first_arc: Ints,
    codes: Ints,
    target: Ints,
    output: Ints,
    text: NDArray[np.uint32],
    numbers: Ints,
) -> None:
    """Replace the length of each form of the text by its number, or UNLISTED."""
    end = 0
    for form in range(len(numbers)):
        position, state = end, len(first_arc) - 2
        end += numbers[form]
        while position < end and state >= 0:
            arc = find_label(codes, first_arc[state], first_arc[state + 1], text[position])
            position, state = position + 1, target[arc] if arc >= 0 else -1
        numbers[form] = output[state] if state >= 0 else UNLISTED
