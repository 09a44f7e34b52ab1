"""Search files for a pattern.

Search.hits     a concordance: each match, with its place and context
Search.counts   a frequency list of the matches
Search.rates    the same for each of several files, speakers or other groups
"""

import logging
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..batch.reading import read_excerpts
from ..batch.tasks import files_in
from ..core.batch import Batch
from ..core.columns import BLANK
from ..core.sentence import EMPTY
from ..corpus.passages import Excerpt
from ..corpus.source import Source
from ..errors import InputError
from ..files import PathLike
from .attributes import Origin, columns_of, origin_of
from .context import WrittenText
from .groups import Grouping
from .matcher import Matcher
from .pattern import parse_pattern, pattern_error

if TYPE_CHECKING:
    from ..tagger import Tagger
    from ..treetagger.conversion import Conversion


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


class Rate(NamedTuple):
    """How often the matches have one value in one group."""

    group: tuple[str, ...]  # its label for each name that the count is split by
    value: str
    count: int  # type: ignore[assignment]  # it hides a tuple's method
    words: int  # of the group, punctuation included

    @property
    def per_10000(self) -> float:
        """The count for each 10,000 words, to two decimals."""
        return round(10_000 * self.count / self.words, 2)


class Search:
    """A pattern, how to read the files, and a tagger if they are to be tagged on the way.

    Of matches that overlap, the one that starts first is taken, and of those the longest. A folder
    among the paths stands for all the files under it. A `conversion` gives other tags, as `pos`.
    Raises InputError for a bad pattern, or an attribute that a file does not have.
    """

    def __init__(
        self,
        pattern: str,
        tagger: "Tagger | None" = None,
        source: Source | None = None,
        conversion: "Conversion | None" = None,
    ) -> None:
        self._pattern = parse_pattern(pattern)
        self._matcher = Matcher(self._pattern)
        self._tagger, self._source, self._conversion = tagger, source or Source(), conversion
        if conversion and conversion.keeps_contractions:
            self._source = replace(self._source, expand=True)

    def hits(self, paths: Iterable[PathLike], width: int = 10) -> Iterator[Hit]:
        """The matches in the order of the text, each with `width` words on either side."""
        for path in files_in(paths):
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
        return [(rate.value, rate.count) for rate in self.rates(paths, (), attributes)]

    def rates(
        self, paths: Iterable[PathLike], by: Sequence[str], attributes: Sequence[str] = ()
    ) -> list[Rate]:
        """The counts of each group, in the order in which the groups appear.

        `by` names `file`, `document`, a column of a table, an attribute, or in TEI `speaker`,
        `division` or a type of division. Without attributes, each group has one count, of all its
        matches. Raises InputError for a name that gives no word a group.
        """
        counts, sizes = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
        for path in files_in(paths):
            groupings = list(map(Grouping, by))
            for excerpt, firsts, ends, values in self._matches(path, attributes):
                labels = [grouping.labels(excerpt) for grouping in groupings]
                sizes.update(zip(*labels, strict=True) if by else {(): len(excerpt.batch.words)})
                groups = (map(each.__getitem__, firsts) for each in labels)
                counts.update(zip(*groups, _joined(values, firsts, ends), strict=True))
        for number, name in enumerate(by):
            if sizes and all(group[number] == EMPTY for group in sizes):
                choices = "file, a table's column, or in TEI speaker, division or a division's type"
                raise InputError(
                    f"no word has a value for {name}; a count can be split by {choices}"
                )
        found = {group: Counter({} if attributes else {"": 0}) for group in sizes}
        for key, count in counts.items():
            found[key[:-1]][unicodedata.normalize("NFC", key[-1])] += count
        return [
            Rate(group, value, count, sizes[group])
            for group, own in found.items()
            for value, count in sorted(own.items(), key=lambda item: (-item[1], item[0]))
        ]

    def _matches(
        self, path: PathLike, counted: Sequence[str] = ()
    ) -> Iterator[tuple[Excerpt, list[int], list[int], list[list[str]]]]:
        """Each finished batch, its matches, and its words' values for the attributes counted."""
        names = [*counted, *(comparison.attribute for comparison in self._pattern.comparisons)]
        origins: dict[str, Origin] = {}
        unseen, name = set(names), ""
        for excerpt in map(self._finished, read_excerpts(path, self._source, self._tagger)):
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

    def _finished(self, excerpt: Excerpt) -> Excerpt:
        excerpt = excerpt.finished()
        if not self._conversion:
            return excerpt
        batch = self._conversion.apply(excerpt.batch)
        columns = batch.columns | {"pos": batch.columns["tag"]}
        return excerpt._replace(batch=replace(batch, columns=columns))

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


def _joined(values: list[list[str]], firsts: list[int], ends: list[int]) -> Iterable[str]:
    """The value of each match, given each attribute's value for each word."""
    if not values:
        return [""] * len(firsts)
    cells = values[0] if len(values) == 1 else list(map("/".join, zip(*values, strict=True)))
    if sum(ends) - sum(firsts) == len(firsts):
        return map(cells.__getitem__, firsts)
    return map(" ".join, map(cells.__getitem__, map(slice, firsts, ends)))
