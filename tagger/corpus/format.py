"""What a file format provides, and the settings that its reader and writer receive."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from ..core.sentence import Sentence
from ..errors import InputError
from ..files import split_lines

if TYPE_CHECKING:
    from ..core.batch import Batch
    from ..core.raw_text import RawText


class Splitter(Protocol):
    """What cuts raw text into tokens and sentences: a model's `Segmenter`."""

    def scan(
        self, pieces: Iterable[str], *, lines: bool = False, offset: int = 0, line: int = 1
    ) -> Iterator["RawText"]: ...


@dataclass(frozen=True)
class Source:
    """How to read one input. What the user leaves as None is settled from its name and start."""

    format: str | None = None
    encoding: str = "utf-8"
    columns: tuple[str, ...] | None = None
    sentence_ends: str | None = None
    markup: bool | None = None
    segmenter: Splitter | None = None
    needs_tags: bool = False

    name: str = "input"
    document: str = ""  # a name for the first sentence to show, where inputs share an output
    # A table's dialect. None stands for runs of spaces.
    separator: str | None = "\t"
    quoted: bool = False
    padded: bool = False
    header_line: int = 0
    # Where the text given to the reader starts, when it is a block of a larger input.
    first_line: int = 1
    offset: int = 0

    def lines(self, pieces: Iterable[str]) -> Iterator[tuple[int, str]]:
        return enumerate(split_lines(pieces, self.name, self.first_line), self.first_line)

    def error(self, line: int, problem: str) -> InputError:
        return InputError.at(self.name, line, problem)


@dataclass(frozen=True)
class Layout:
    """Choices for writing. Only the vertical formats have any."""

    columns: tuple[str, ...] | None = None
    sentence_marks: bool = False
    escaped: bool | None = None  # as XML; by default, if there are sentence marks


@dataclass(frozen=True)
class Format:
    """A reader, a writer or both.

    `parse` takes consecutive slices of the text. It may yield a sentence with no words, to carry
    markup that follows the last one. `render` takes a sentence and its number, counted from 1,
    which it must treat as opaque text. `settle` completes a source from the start of its text.
    After any match of the regular expression `boundary`, parsing can start afresh.

    `render_text` is a faster `render`, for a batch of raw text that has only the model's columns.
    It takes the sentences' numbers, and gives the output of each.
    """

    parse: Callable[[Iterable[str], Source], Iterator[Sentence]] | None = None
    render: Callable[[Sentence, str, Layout], str] | None = None
    header: str = ""
    footer: str = ""
    settle: Callable[[str, Source], Source] | None = None
    boundary: str | None = None
    render_text: Callable[["Batch", Iterable[str]], list[bytes]] | None = None


def interleave(rows: list[str], others: list[tuple[int, str]]) -> list[str]:
    """The rows, with each other line before the row whose position it gives. These are in order."""
    lines: list[str] = []
    done = 0
    for before, line in others:
        lines += (*rows[done:before], line)
        done = before
    return lines + rows[done:]
