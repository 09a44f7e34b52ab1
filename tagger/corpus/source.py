"""The settings that a reader receives."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from ..errors import InputError
from ..files import PathLike, split_lines

if TYPE_CHECKING:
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
    encoding: str | None = None
    columns: tuple[str, ...] | None = None
    sentence_ends: str | None = None
    markup: bool | None = None
    segmenter: Splitter | None = None
    needs_tags: bool = False
    text_column: tuple[str, ...] = ()
    text_key: tuple[str, ...] = ()
    has_header: bool | None = None  # whether a table's first row holds titles
    sheet: tuple[str, ...] = ()  # those of a workbook to read
    skip: tuple[str, ...] = ()  # elements that hold no prose
    chunks: bool = False  # whether the formats of chunks are to be expected under any name
    expand: bool | None = None  # whether contractions are split; by default, in raw text alone
    portion: int = 1_200_000  # about how many characters of prose are tagged at once

    path: PathLike = ""
    name: str = "input"
    document: str = ""  # a name for the first sentence to show, where inputs share an output
    # A table's dialect. None stands for runs of spaces.
    separator: str | None = "\t"
    quoted: bool = False
    padded: bool = False
    header_line: int = 0
    header: str = ""  # with tabs; it comes again where files were joined end to end
    # Where the text given to the reader starts, when it is a block of a larger input.
    first_line: int = 1
    offset: int = 0
    starts_paragraph: bool = True
    ends_input: bool = True

    def lines(self, pieces: Iterable[str]) -> Iterator[tuple[int, str]]:
        """The lines of the text, each after its number."""
        return enumerate(split_lines(pieces, self.name, self.first_line), self.first_line)

    def error(self, line: int, problem: str) -> InputError:
        """An error, to be raised, that names the input and that line."""
        return InputError.at(self.name, line, problem)
