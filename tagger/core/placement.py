"""Where the sentences of a batch stand in their input, and what else the input says there.

Tagging neither reads nor changes any of it. It passes from a reader to a writer.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints, Longs

from .columns import BLANK, Column
from .raw_text import RawText, ends_paragraph
from .sentence import EMPTY, FIELDS

NO_FIELDS = "\t".join([EMPTY] * len(FIELDS))
_NO_ROWS = np.empty(0, np.int64)
_NO_CELLS = Column.filled("", 0)
_OWN_KEYS = frozenset(("document", "text", "leading", "values", "words", "multiwords", "spans"))
_ID_KEYS = (
    re.compile(r"(?i)_?id|identifi(er|ant)"),
    re.compile(r"(?i:id[ _-].*|.*[ _-]id)|.*[a-z]I[dD]"),
)


class Document(NamedTuple):
    """A file, row or record. Its name is "" if none is to be shown."""

    name: str
    metadata: dict[str, Any] | None = None

    @classmethod
    def of_fields(cls, fields: dict[str, Any], unnamed: str) -> "Document":
        """A row or record is named by its id, if it has one."""
        key = id_key(tuple(fields))
        name = "" if key is None or fields[key] is None else " ".join(str(fields[key]).split())
        return cls(name or unnamed, {each: value for each, value in fields.items() if each != key})


@lru_cache(maxsize=64)
def id_key(keys: tuple[str, ...]) -> str | None:
    """The title that names an id, such as `id` or else `user_id`."""
    return next((key for pattern in _ID_KEYS for key in keys if pattern.fullmatch(key)), None)


class Insertions(NamedTuple):
    """Lines that stand between the words, in order.

    Each has its sentence, and the place in it of what it precedes. Lines that follow the last
    sentence have the number of sentences.
    """

    sentences: Longs = _NO_ROWS
    places: Longs = _NO_ROWS
    lines: Column = _NO_CELLS

    @classmethod
    def of(cls, lines: Iterable[tuple[int, int, str]]) -> "Insertions":
        """From a sentence, a place and a text for each line."""
        if not (fields := list(zip(*lines, strict=True))):
            return cls()
        return cls(np.array(fields[0]), np.array(fields[1]), Column.of(fields[2]))

    def take(self, rows: Any) -> "Insertions":
        """The lines of those rows."""
        return Insertions(self.sentences[rows], self.places[rows], self.lines.take(rows))

    def by_sentence(self) -> dict[int, list[tuple[int, str]]]:
        """The places and texts of each sentence that has any."""
        found: dict[int, list[tuple[int, str]]] = {}
        rows = zip(self.sentences.tolist(), self.places.tolist(), self.lines.cells(), strict=True)
        for sentence, place, line in rows:
            found.setdefault(sentence, []).append((place, line))
        return found


class Multiwords(NamedTuple):
    """The written tokens that stand for several words of a batch, in order."""

    firsts: Longs | Ints = _NO_ROWS
    ends: Longs | Ints = _NO_ROWS
    forms: Column = _NO_CELLS
    fields: Column = _NO_CELLS  # all that follows FORM on the range line of CoNLL-U, or ""


class Placement(NamedTuple):
    """The first three fields have a row for each written token, and the lists for each sentence."""

    starts: Longs  # in the input, or BLANK if it was not raw text
    ends: Longs
    spaces: Column  # what follows
    leading: list[str]  # white space that no earlier sentence holds
    starts_paragraph: list[bool]
    documents: dict[int, Document]  # by the sentence that starts each
    lines: list[int]  # on which each starts, or 0
    texts: Sequence[str | None]  # as the input gives them; see `Batch.texts`
    comments: Sequence[str | None]  # the comment lines of CoNLL-U; None for any other input
    records: Sequence[dict[str, Any] | None]  # the JSON objects that they were read from
    multiwords: Multiwords = Multiwords()
    empty_nodes: Insertions = Insertions()  # each before a word
    markup: Insertions = Insertions()  # XML tags, each before a token
    spellings: Mapping[int, dict[str, str]] = {}  # by sentence; see `Sentence.spellings`
    ends_document: bool = True  # whether nothing of its document follows the last sentence

    @classmethod
    def of_lines(cls, lines: list[int], tokens: int) -> "Placement":
        """For sentences of which only the lines are known."""
        count, unknown = len(lines), np.full(tokens, BLANK)
        places, nothing = (unknown, unknown, Column.filled(" ", tokens)), [None] * count
        return cls(*places, [""] * count, [False] * count, {}, lines, nothing, nothing, nothing)

    @classmethod
    def of_raw(cls, raw: RawText, document: str = "") -> "Placement":
        """For plain text. `document` is a name for its first sentence to show."""
        (gaps, leading), nothing = raw.gaps(), [None] * len(raw.stops)
        is_break = list(map(ends_paragraph, gaps.values))
        paragraphs = [raw.starts_paragraph, *map(is_break.__getitem__, gaps.rows[1:].tolist())]
        documents = {0: Document(document)} if document and nothing else {}
        places = raw.starts + raw.offset, raw.ends + raw.offset, raw.spaces(), leading.cells()
        return cls(
            *places, paragraphs[: len(nothing)], documents, raw.lines(), nothing, nothing, nothing
        )

    def other_fields(self) -> list[dict[str, Any]]:
        """For each sentence, what the JSON object that it was read from holds besides it."""
        return [
            {key: value for key, value in record.items() if key not in _OWN_KEYS} if record else {}
            for record in self.records
        ]

    def repeated(self, rank: int) -> "Placement":
        """For the same sentences written again, with their tags of that rank."""

        def renumbered(comments: str) -> str:
            kept = re.sub(r"(?m)^# new(doc|par).*\n", "", comments)
            return re.sub(r"(?m)^# sent_id.*", rf"\g<0>-{rank}", kept)

        return self._replace(
            starts_paragraph=[False] * len(self.lines),
            documents={},
            comments=[comments and renumbered(comments) for comments in self.comments],
            markup=Insertions(),
        )
