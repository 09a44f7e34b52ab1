"""A sentence, stored by column so that whole files move without an object for each word."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .span_labels import LABEL_IN_MISC, OUTSIDE, Span, chunks_in

EMPTY = "_"
NO_SPACE = "SpaceAfter=No"
FIELDS = ("lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
"""The fields of CoNLL-U, after ID and FORM."""
EXTRA_COLUMNS = ("confidence", "guessed", "alternatives", "chunk")
FIGURES = ("confidence", "sentence_confidence", "rank", "cost")
"""The columns and values that hold numbers."""


class Multiword(NamedTuple):
    """One written token that stands for the words `forms[first:end]`."""

    first: int
    end: int
    form: str


class Word(NamedTuple):
    """A syntactic word. A field that is neither given nor predicted is None."""

    form: str
    tag: str | None
    lemma: str | None
    upos: str | None
    xpos: str | None
    feats: str | None
    start: int | None
    end: int | None

    @property
    def features(self) -> dict[str, str]:
        """The value of each of its features by name, as in `word.features.get("Mood")`."""
        pairs = (feature.partition("=") for feature in (self.feats or "").split("|"))
        return {name: value for name, _, value in pairs if value}


class Token(NamedTuple):
    """A written token. For raw text, `text[start:end]` is its form, unless a line end broke it."""

    form: str
    start: int | None
    end: int | None
    words: list[Word]


@dataclass(slots=True)
class Sentence:
    """Words, and what is known of them.

    `columns` maps a name to one value for each word: the CoNLL-U fields in lower case (`lemma`,
    `upos`, `xpos`, `feats`, `head`, `deprel`, `deps`, `misc`), and `tag`, the whole tag as a
    model, or a vertical or slash file, writes it. Writers also show the `EXTRA_COLUMNS`, and
    `values`, which hold for the whole sentence.
    """

    forms: list[str]
    columns: dict[str, list[str]] = field(default_factory=dict)
    multiwords: list[Multiword] = field(default_factory=list)
    text: str | None = None
    # One value for each token (not word) of raw text: offsets in the whole input, and the white
    # space that follows.
    starts: list[int] | None = None
    ends: list[int] | None = None
    spaces: list[str] | None = None
    starts_document: bool = False
    document: str = ""  # the name of the document that it starts, if it is to be shown
    line: int = 0
    leading: str = ""  # white space before the first token that no earlier sentence holds
    values: dict[str, str] = field(default_factory=dict)
    # What passes through from CoNLL-U: comment lines (None for any other source), the fields after
    # FORM on each range line, by first word, and empty nodes, each with the word that it precedes.
    comments: list[str] | None = None
    range_fields: dict[int, list[str]] = field(default_factory=dict)
    empty_nodes: list[tuple[int, str]] = field(default_factory=list)
    # XML tags and structure lines, each with the token that it precedes.
    markup: list[tuple[int, str]] = field(default_factory=list)
    # How a vertical file wrote the cells that hold a character special to XML.
    spellings: dict[str, str] | None = None
    starts_paragraph: bool = False
    metadata: dict[str, Any] | None = None  # the other columns of the row that it starts
    record: dict[str, Any] | None = None  # the JSON object that it was read from

    def __len__(self) -> int:
        return len(self.forms)

    def token_ranges(self) -> list[Multiword]:
        """Every token, those of one word included, with the words that it covers."""
        ranges: list[Multiword] = []
        multiwords = {multiword.first: multiword for multiword in self.multiwords}
        first = 0
        while first < len(self.forms):
            ranges.append(multiwords.get(first) or Multiword(first, first + 1, self.forms[first]))
            first = ranges[-1].end
        return ranges

    def spaced(self) -> list[bool]:
        """For each token, whether white space follows it, as raw text or MISC says."""
        if self.spaces is not None:
            return list(map(bool, self.spaces))
        misc = self.columns.get("misc") or [EMPTY] * len(self.forms)
        firsts = (token.first for token in self.token_ranges())
        return [NO_SPACE not in self.range_fields.get(at, [misc[at]])[-1] for at in firsts]

    @property
    def tokens(self) -> list[Token]:
        absent = [None] * len(self.forms)
        columns = [self.columns.get(name, absent) for name in Word._fields[1:-2]]
        rows = list(zip(self.forms, *columns, strict=True))
        spans = zip(self.token_ranges(), self.starts or absent, self.ends or absent, strict=False)
        return [
            Token(form, start, end, [Word._make((*row, start, end)) for row in rows[first:stop]])
            for (first, stop, form), start, end in spans
        ]

    @property
    def words(self) -> list[Word]:
        return [word for token in self.tokens for word in token.words]

    def to_dicts(self) -> list[dict[str, Any]]:
        """Return a plain dict for each word, which `json.dumps` and pandas take as it is.

        It has the fields of `Word` that are known, the `features` by name, and any further
        columns, such as `confidence`.
        """
        further = {name: cells for name, cells in self.columns.items() if name not in Word._fields}
        rows = []
        for place, word in enumerate(self.words):
            row = {name: value for name, value in word._asdict().items() if value is not None}
            row |= {"features": word.features} if word.feats else {}
            for name, cells in further.items():
                if cells[place] != EMPTY:
                    row[name] = float(cells[place]) if name in FIGURES else cells[place]
            rows.append(row)
        return rows

    def word_labels(self) -> list[str]:
        """Return the span label of each word, from the column `chunk` or else from MISC."""
        if "chunk" in self.columns:
            return self.columns["chunk"]
        items = map(LABEL_IN_MISC.search, self.columns.get("misc") or [EMPTY] * len(self))
        return [item[1] if item else OUTSIDE for item in items]

    @property
    def spans(self) -> list[Span]:
        """The names or chunks that a span model or the chunker has marked. None cuts a token."""
        labels, tokens = self.word_labels(), self.token_ranges()
        spaces = self.spaces or [" "] * len(tokens)
        return [
            Span(
                name,
                "".join(tokens[at].form + spaces[at] for at in range(first, end - 1))
                + tokens[end - 1].form,
                self.starts[first] if self.starts else None,
                self.ends[end - 1] if self.ends else None,
                tokens[first].first,
                tokens[end - 1].end,
            )
            for name, first, end in chunks_in([labels[token.first] for token in tokens])
        ]
