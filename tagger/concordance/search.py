"""Search files for a pattern.

Search.hits     a concordance: each match, with its place and context
Search.counts   a frequency list of the matches
"""

import logging
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..core.sentence import EMPTY
from ..corpus.format import Source
from ..errors import InputError
from ..files import PathLike
from .attributes import Origin, origin_of
from .context import WrittenSentence
from .matcher import Matcher
from .passages import Passage, read_passages
from .pattern import parse_pattern, pattern_error

if TYPE_CHECKING:
    from ..tagger import Tagger


class Hit(NamedTuple):
    file: str
    document: str  # the name of its row or record, if it has one
    line: int
    sentence: int  # in the file, from 1
    word: int  # the first, in its sentence, from 1
    start: int | None  # for raw text, in characters
    end: int | None
    left: str
    match: str
    right: str


class Search:
    """A pattern, how to read the files, and a tagger if they are to be tagged on the way.

    Of matches that overlap, the one that starts first is taken, and of those the longest.
    Raises InputError for a bad pattern, or an attribute that a file does not have.
    """

    def __init__(
        self, pattern: str, tagger: "Tagger | None" = None, source: Source | None = None
    ) -> None:
        self._pattern = parse_pattern(pattern)
        self._matcher = Matcher(self._pattern)
        self._tagger, self._source = tagger, source or Source()

    def hits(self, paths: Iterable[PathLike], width: int = 10) -> Iterator[Hit]:
        """The matches in the order of the text, each with `width` words on either side."""
        for path in paths:
            done = 0
            for passage, firsts, ends, _ in self._matches(path):
                name, bounds, after = passage.source.name, passage.bounds, 0
                for first, end in zip(firsts, ends, strict=True):
                    if first >= after:
                        number = bisect_right(bounds, first) - 1
                        before, after = bounds[number : number + 2]
                        written = WrittenSentence(passage.sentence(number), passage.source.format)
                        document = passage.document(number)
                    words = first - before, end - before
                    place = written.line(words[0]), done + number + 1, words[0] + 1
                    yield Hit(
                        name,
                        document,
                        *place,
                        *written.offsets(*words),
                        *written.context(*words, width),
                    )
                done += len(bounds) - 1

    def counts(self, paths: Iterable[PathLike], attributes: Sequence[str]) -> list[tuple[str, int]]:
        """How often the matches have each value, the commonest first.

        A match's words are joined by spaces, and a word's attributes by slashes.
        """
        counts = Counter[str]()
        for path in paths:
            for _, firsts, ends, values in self._matches(path, attributes):
                cells = values[0]
                if len(values) > 1:
                    cells = list(map("/".join, zip(*values, strict=True)))
                if sum(ends) - sum(firsts) == len(firsts):
                    counts.update(map(cells.__getitem__, firsts))
                else:
                    counts.update(map(" ".join, map(cells.__getitem__, map(slice, firsts, ends))))
        for value in [value for value in counts if not unicodedata.is_normalized("NFC", value)]:
            counts[unicodedata.normalize("NFC", value)] += counts.pop(value)
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))

    def _matches(
        self, path: PathLike, counted: Sequence[str] = ()
    ) -> Iterator[tuple[Passage, list[int], list[int], list[list[str]]]]:
        """Each passage, its matches, and its words' values for the attributes counted."""
        names = [*counted, *(comparison.attribute for comparison in self._pattern.comparisons)]
        origins: dict[str, Origin] = {}
        unseen, passage = set(names), None
        for passage in read_passages(path, self._source, self._tagger):
            origins = origins or {name: self._origin(passage, name) for name in names}
            values = {name: origin.values(passage.cells) for name, origin in origins.items()}
            firsts, ends = self._matcher.matches(values, passage.bounds)
            yield passage, firsts, ends, [values[name] for name in counted]
            unseen = {name for name in unseen if set(values[name]) <= {EMPTY}}
        if passage and unseen:
            logging.getLogger("tagchain").warning(
                f"No word of {passage.source.name} has a value for {', '.join(sorted(unseen))}."
            )

    def _origin(self, passage: Passage, attribute: str) -> Origin:
        if origin := origin_of(attribute, passage.columns()):
            return origin
        problem = (
            f"{passage.source.name} has no attribute {attribute}, only "
            + ", ".join(passage.columns())
            + "; to tag it on the way, add -m MODEL" * (self._tagger is None)
        )
        for comparison in self._pattern.comparisons:
            if comparison.attribute == attribute:
                raise pattern_error(self._pattern.text, comparison.place, problem)
        raise InputError(problem)
