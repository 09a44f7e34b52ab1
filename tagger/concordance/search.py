"""Search files for a pattern.

Search.hits     a concordance: each match, with its place and context
Search.counts   a frequency list of the matches
"""

import logging
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..batch.reading import read_excerpts
from ..core.batch import Batch
from ..core.columns import BLANK
from ..core.sentence import EMPTY
from ..corpus.format import Source
from ..corpus.passages import Excerpt
from ..errors import InputError
from ..files import PathLike
from .attributes import Origin, columns_of, origin_of
from .context import WrittenText
from .matcher import Matcher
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
            done, document = 0, ""
            for (batch, source, _), *spans, _ in self._matches(path):
                firsts, ends = np.array(spans, np.int64)
                text, placement = WrittenText(batch, source.format), batch.placed
                sentences, starts = text.sentences(firsts), sorted(placement.documents)
                names = [document, *(placement.documents[start].name for start in starts)]
                offsets = (
                    placement.starts[text.tokens(firsts)],
                    placement.ends[text.tokens(ends - 1)],
                )
                numbers = np.cumsum(np.append(done, np.diff(batch.first_token) > 0))
                yield from map(
                    Hit,
                    repeat(source.name),
                    map(names.__getitem__, np.searchsorted(starts, sentences, "right").tolist()),
                    text.lines(firsts).tolist(),
                    numbers[sentences + 1].tolist(),
                    (firsts - batch.word_bounds[sentences] + 1).tolist(),
                    *([None if at == BLANK else at for at in side.tolist()] for side in offsets),
                    *text.contexts(firsts, ends, width),
                )
                done, document = int(numbers[-1]), names[-1]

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
    ) -> Iterator[tuple[Excerpt, list[int], list[int], list[list[str]]]]:
        """Each finished batch, its matches, and its words' values for the attributes counted."""
        names = [*counted, *(comparison.attribute for comparison in self._pattern.comparisons)]
        origins: dict[str, Origin] = {}
        unseen, name = set(names), ""
        for excerpt in map(Excerpt.finished, read_excerpts(path, self._source, self._tagger)):
            batch, name = excerpt.batch, excerpt.source.name
            origins = origins or {each: self._origin(batch, name, each) for each in names}
            values = {each: origin.values(batch) for each, origin in origins.items()}
            firsts, ends = self._matcher.matches(values, batch.word_bounds.tolist())
            yield excerpt, firsts, ends, [values[each] for each in counted]
            unseen = {each for each in unseen if set(values[each]) <= {EMPTY}}
        if name and unseen:
            logging.getLogger("tagchain").warning(
                f"No word of {name} has a value for {', '.join(sorted(unseen))}."
            )

    def _origin(self, batch: Batch, file: str, attribute: str) -> Origin:
        if origin := origin_of(attribute, columns_of(batch)):
            return origin
        problem = f"{file} has no attribute {attribute}, only {', '.join(columns_of(batch))}"
        if self._tagger is None:
            problem += "; to tag it on the way, add -m MODEL"
        for comparison in self._pattern.comparisons:
            if comparison.attribute == attribute:
                raise pattern_error(self._pattern.text, comparison.place, problem)
        raise InputError(problem)
