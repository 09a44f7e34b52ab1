"""What a file format provides, and the settings that its reader and writer receive."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from ..core.sentence import Sentence
from ..errors import InputError
from ..files import PathLike, split_lines

if TYPE_CHECKING:
    from ..core.raw_text import RawText
    from .passages import Excerpt, Passages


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
    portion: int = 600_000  # about how many characters of a document are tagged at once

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
    cwb: bool = False  # escaped and with <g/>, even without sentence marks


@dataclass(frozen=True)
class Format:
    """A reader, a writer or both.

    `parse` takes consecutive slices of the text. It may yield a sentence with no words, to carry
    markup that follows the last one. `render` takes a sentence and its number, counted from 1,
    which it must treat as opaque text. `settle` completes a source from the start of its text.
    After any match of the regular expression `boundary`, parsing can start afresh.

    `render_text` is a faster `render`, for raw text that has only the model's columns. It takes
    the sentences' numbers, and gives the output of each. `opening` alters whatever is written
    first after the header. `passages` takes the prose out of a document.
    """

    parse: Callable[[Iterable[str], Source], Iterator[Sentence]] | None = None
    render: Callable[[Sentence, str, Layout], str] | None = None
    header: str = ""
    footer: str = ""
    settle: Callable[[str, Source], Source] | None = None
    boundary: str | None = None
    render_text: Callable[["Excerpt", Iterable[str]], list[bytes]] | None = None
    opening: Callable[[bytes], bytes] | None = None
    passages: Callable[[Iterable[str], Source], Iterator["Passages"]] | None = None


def interleave(rows: list[str], others: list[tuple[int, str]]) -> list[str]:
    """The rows, with each other line before the row whose position it gives. These are in order."""
    lines: list[str] = []
    done = 0
    for before, line in others:
        lines += (*rows[done:before], line)
        done = before
    return lines + rows[done:]
