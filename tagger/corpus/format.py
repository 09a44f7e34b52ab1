"""What a file format provides, and the settings that its writer receives."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..core.sentence import Sentence
from ..files import PathLike
from .source import Source

if TYPE_CHECKING:
    from ..core.batch import Batch
    from ..core.columns import Slices
    from .passages import Excerpt, Passages


@dataclass(frozen=True)
class Layout:
    """Choices for writing. Only the vertical formats have any."""

    columns: tuple[str, ...] | None = None
    sentence_marks: bool = False
    escaped: bool | None = None  # as XML; by default, if there are sentence marks
    cwb: bool = False  # escaped and with <g/>, even without sentence marks


def is_cwb_name(path: PathLike) -> bool:
    """Whether it names a vertical file that is escaped as XML is, and marks glued tokens."""
    return str(path).lower().removesuffix(".gz").endswith((".vrt", ".vert"))


@dataclass(frozen=True)
class Format:
    """A reader, a writer or both.

    `read` takes consecutive slices of the text, of which an empty one says that the input has
    paused, and yields batches. `settle` completes a source from the start of its text. After any
    match of the regular expression `boundary`, reading can start afresh. `bulk` is about how many
    times more characters a word takes than in prose. `passages` takes the prose out of a document.

    `write` takes a finished batch and the id of each sentence, and gives the text of each sentence.
    A sentence may have no words, to carry what follows the last one. `opening` alters whatever is
    written first after the header.
    """

    read: Callable[[Iterable[str], Source], Iterator["Excerpt"]] | None = None
    write: Callable[["Batch", "Slices", Layout], "Slices"] | None = None
    header: str = ""
    footer: str = ""
    settle: Callable[[str, Source], Source] | None = None
    boundary: str | None = None
    bulk: int = 1
    opening: Callable[[bytes], bytes] | None = None
    passages: Callable[[Iterable[str], Source], Iterator["Passages"]] | None = None

    def parse(self, pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
        """What `read` gives, as sentences. Raises InputError for a text that cannot be read."""
        assert self.read
        return (each for excerpt in self.read(pieces, source) for each in excerpt.sentences())
