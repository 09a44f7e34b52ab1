"""The batch: many sentences as interned forms and integer columns. Every stage takes one.

Batch.of_words, of_text, of_input, of_sentences   make one
Batch.finished                                    gives a tagged one the shape that writers take
Batch.sentences, pairs, update                    give its contents to callers who want objects
sentences_of                                      gives the sentences of raw text as it is scanned
batched                                           cuts a stream of sentences into groups
"""

import gc
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise, repeat
from typing import Any, TypeVar

import numpy as np

from tagchain.fst.arrays import Flags, Ints, offsets_of

from ..errors import InputError
from .checks import check_forms, check_sentences
from .columns import BLANK, FEW_ROWS, Column, Slices, gather, pairs_of
from .placement import NO_FIELDS, Document, Insertions, Multiwords, Placement
from .raw_text import RawText
from .sentence import EMPTY, NO_SPACE, Multiword, Sentence

BATCH_WORDS = 100_000

Item = TypeVar("Item", bound=Sized)


@contextmanager
def _without_collection() -> Iterator[None]:
    """While many lists are made, the garbage collector would search them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@dataclass(frozen=True, eq=False)
class Batch:
    """Sentences of tokens. Tagging turns each token into one word or several, and adds columns.

    Where the input gives the words of a contraction, as CoNLL-U does, they are the tokens until
    the batch is `finished`.
    """

    forms: list[str]  # those of the tokens and of the words
    tokens: Ints  # the form of each token
    first_token: Ints  # for each sentence, and then the number of tokens
    splittable: Flags  # for each sentence: whether a token may turn out to be several words
    words: Ints  # the form of each word
    first_word: Ints  # for each token, and then the number of words
    columns: dict[str, Column] = field(default_factory=dict)  # by word
    values: dict[str, list[str]] = field(default_factory=dict)  # by sentence; "" for none
    raw: RawText | None = None
    given: dict[str, Column] = field(default_factory=dict)  # the input's own columns, by token
    placement: Placement | None = None  # raw text has none until it is finished
    name: str = ""  # of the input, for messages
    by_line: bool = False  # whether the raw text has a sentence a line, and so no paragraphs
    is_finished: bool = False

    @classmethod
    def of_words(cls, sentences: Sequence[Sequence[str]], expand: bool = False) -> "Batch":
        """With `expand`, the strings are tokens. Raises InputError for an impossible word."""
        tokens, first_token = interned(sentences)
        check_forms(tokens.values)
        return cls(*_untagged(tokens, first_token, np.full(len(sentences), expand)))

    @classmethod
    def of_text(
        cls, raw: RawText, expand: bool = True, name: str = "", lines: bool = False
    ) -> "Batch":
        """The sentences of raw text. Raises InputError for an endless word.

        With `expand`, contractions may be split. With `lines`, the text has no paragraphs.
        """
        spelt = raw.mended()
        tokens = Column.of_spans(spelt.text, spelt.starts, spelt.ends)
        check_forms(tokens.values)
        untagged = _untagged(tokens, raw.first_token, np.full(len(raw.stops), expand))
        return cls(*untagged, raw=raw, name=name, by_line=lines)

    @classmethod
    def of_input(
        cls,
        words: Column,
        bounds: Ints,
        given: dict[str, Column],
        placement: Placement,
        expand: bool = False,
    ) -> "Batch":
        """Input that is already split. `bounds` has each sentence's first word, and then the end.

        With `expand`, contractions may be split, unless their sentence shows that it has words:
        by a multiword token, an empty node or a head.
        """
        splittable = np.full(len(bounds) - 1, expand)
        if expand:
            heads = given.get("head", Column.filled("", 0)).has_values()
            fixed = np.append(np.flatnonzero(heads), placement.multiwords.firsts)
            splittable[np.searchsorted(bounds, fixed, "right") - 1] = False
            splittable[placement.empty_nodes.sentences] = False
        return cls(*_untagged(words, bounds, splittable), given=given, placement=placement)

    @classmethod
    def of_sentences(
        cls, sentences: Sequence[Sentence], expand: bool = False, name: str = ""
    ) -> "Batch":
        """All that the sentences hold. Raises InputError for an impossible word or column."""
        words, bounds = interned([sentence.forms for sentence in sentences])
        check_forms(words.values)
        names = dict.fromkeys(name for each in sentences for name in each.columns)
        given = {name: _given_column(sentences, name) for name in names}
        names = dict.fromkeys(name for each in sentences for name in each.values)
        values = {name: [each.values.get(name, "") for each in sentences] for name in names}
        batch = cls.of_input(words, bounds, given, _placement_of(sentences, bounds), expand)
        return replace(batch, values=values, name=name)

    def __len__(self) -> int:
        return len(self.splittable)

    @property
    def word_bounds(self) -> Ints:
        """The first word of each sentence, and then the number of words."""
        return self.first_word[self.first_token]

    @property
    def placed(self) -> Placement:
        """The placement of a batch that is finished, and so has one."""
        assert self.placement
        return self.placement

    def lines(self) -> list[int]:
        """The line of the input on which each sentence starts, or 0."""
        if self.placement:
            return self.placement.lines
        return self.raw.lines() if self.raw else [0] * len(self)

    def texts(self) -> Sequence[str | None]:
        """The text of each sentence, where it is known."""
        return self.raw.sentence_texts() if self.raw else self.placed.texts

    def column(self, *names: str) -> Column:
        """For each word, its value in the first of those columns that has one, or else EMPTY."""
        columns = [self.columns[name] for name in names if name in self.columns]
        found = columns.pop() if columns else Column.filled(EMPTY, len(self.words))
        for column in reversed(columns):
            found = _over(column, found, column.has_values())
        return found.map(lambda cell: cell or EMPTY) if "" in found.values else found

    def by_token(self, column: Column) -> Column:
        """A column of words as one of tokens. The values of a contraction are joined by `+`."""
        if len(self.tokens) == len(self.words):
            return column
        sizes = np.diff(self.first_word)
        parts, bounds = column.take(np.repeat(sizes > 1, sizes)), offsets_of(sizes[sizes > 1])
        pluses = Column.filled("+", len(parts.rows)).put(bounds[:-1], Column.filled("", 1))
        joined = gather(pluses, parts).grouped(bounds).column()
        return column.take(self.first_word[:-1]).put(sizes > 1, joined)

    def in_sentences(self, words: Flags) -> Flags:
        """For each sentence, whether any of its words is flagged."""
        return np.diff(np.searchsorted(np.flatnonzero(words), self.word_bounds)) > 0

    def finished(self, placement: Placement | None = None) -> "Batch":
        """The batch as writers take it, whatever its input was.

        Its tokens are those that are written, its columns include the given ones that tagging has
        not replaced, and it has a placement: that which is passed, or else its own.
        """
        if self.is_finished:
            return self
        placement = placement or self.placement or self._own_placement()
        columns = {name: self._on_words(column) for name, column in self.given.items()}
        for name, column in self.columns.items():
            has_gaps = name in columns and "" in column.values
            columns[name] = _over(column, columns[name], column.test(bool)) if has_gaps else column
        batch = self._with_given_tokens(placement.multiwords)
        if len(self.tokens) < len(self.words):
            placement = placement._replace(multiwords=self._multiwords(batch, placement.multiwords))
        if "misc" in columns:
            columns["misc"] = self._on_words(self.given["misc"], of_contractions=False)
            placement = batch._with_spacing(placement, columns["misc"])
        if self.by_line:
            placement = placement._replace(starts_paragraph=[False] * len(self))
        return replace(batch, columns=columns, given={}, placement=placement, is_finished=True)

    def _own_placement(self) -> Placement:
        if self.raw:
            return Placement.of_raw(self.raw)
        return Placement.of_lines(self.lines(), len(self.tokens))

    def _on_words(self, column: Column, of_contractions: bool = True) -> Column:
        """What the input says of a token that has been split goes to its first word, or to none."""
        if len(self.tokens) == len(self.words):
            return column
        kept = of_contractions | (np.diff(self.first_word) == 1)
        rest = Column.where(np.repeat(column.test(bool), np.diff(self.first_word)), EMPTY)
        return rest.put(self.first_word[:-1][kept], column.take(kept))

    def _with_given_tokens(self, given: Multiwords) -> "Batch":
        """With one token for each multiword token of the input."""
        if not len(given.firsts):
            return self
        changes = np.zeros(len(self.tokens) + 2, np.int32)
        changes[given.firsts + 1] += 1
        changes[given.ends] -= 1
        kept = np.flatnonzero(np.cumsum(changes[:-1]) == 0)
        forms, tokens = Column(self.forms, self.tokens).put(given.firsts, given.forms)
        return replace(
            self,
            forms=list(forms),
            tokens=tokens[kept[:-1]],
            first_token=np.searchsorted(kept, self.first_token).astype(np.int32),
            first_word=self.first_word[kept],
        )

    def _multiwords(self, written: "Batch", given: Multiwords) -> Multiwords:
        """Those of the input, and the tokens that tagging has split, which keep their MISC."""
        bounds = written.first_word
        is_range = bounds[1:] - bounds[:-1] > 1
        ranges = bounds.searchsorted(self.first_word[given.firsts])
        is_range[ranges] = True
        tokens = is_range.nonzero()[0]
        firsts, fields = bounds[tokens], Column.filled("", len(tokens))
        if "misc" in self.given:
            misc = self.given["misc"].take(np.searchsorted(self.first_word, firsts))
            fields = misc.map(lambda cell: cell and NO_FIELDS.removesuffix(EMPTY) + cell)
        if len(given.firsts):
            fields = fields.put(tokens.searchsorted(ranges), given.fields)
        forms = Column(written.forms, written.tokens[tokens])
        return Multiwords(firsts, bounds[tokens + 1], forms, fields)

    def _with_spacing(self, placement: Placement, misc: Column) -> Placement:
        """With no space after the tokens of which MISC says so, unless their places are known."""
        multiwords, joined = placement.multiwords, misc.contains(NO_SPACE)
        joined[multiwords.firsts] = multiwords.fields.contains(NO_SPACE)
        tokens = joined[self.first_word[:-1]] & (placement.starts == BLANK)
        return placement._replace(spaces=placement.spaces.put(tokens, Column.filled("", 1)))

    @_without_collection()
    def pairs(self, name: str = "tag") -> list[list[tuple[str, str]]]:
        """For each sentence, its words, each paired with its value in that column."""
        column, bounds = self.columns[name], pairwise(self.word_bounds.tolist())
        if len(self.words) < FEW_ROWS:
            pairs = list(zip(Column(self.forms, self.words).cells(), column.cells(), strict=True))
            return [pairs[start:end] for start, end in bounds]
        # Making a pair for each word would take as long as the search, so equal pairs are shared.
        forms, values, of_word = pairs_of(self.words, column.rows)
        cells = Column(self.forms, forms).cells(), Column(column.values, values).cells()
        shared = np.fromiter(zip(*cells, strict=True), object, len(forms))[of_word]
        return [shared[start:end].tolist() for start, end in bounds]

    @_without_collection()
    def sentences(self) -> list[Sentence]:
        """The sentences as new objects. One with no words may follow, to carry the last markup."""
        batch = self.finished()
        placement, bounds = batch.placed, batch.word_bounds.tolist()
        spans = [slice(*pair) for pair in pairwise(bounds)]
        words = Column(batch.forms, batch.words).cells()
        sentences = [Sentence(words[span]) for span in spans]
        for name, column in batch.columns.items():
            cells = column.cells()
            has_gaps = "" in cells
            for sentence, span in zip(sentences, spans, strict=True):
                if not has_gaps:
                    sentence.columns[name] = cells[span]
                elif any(cells[span]):
                    sentence.columns[name] = [cell or EMPTY for cell in cells[span]]
        for name, values in batch.values.items():
            for sentence, value in zip(sentences, values, strict=True):
                if value:
                    sentence.values[name] = value
        _add_multiwords(sentences, placement.multiwords, bounds)
        _add_placement(
            sentences, placement._replace(texts=batch.texts()), batch.first_token.tolist()
        )
        return sentences

    def update(self, sentences: Sequence[Sentence]) -> None:
        """Give the words and columns of this tagged batch to the sentences that it was made of."""
        for old, new in zip(sentences, self.sentences(), strict=True):
            old.forms, old.multiwords, old.range_fields = (
                new.forms,
                new.multiwords,
                new.range_fields,
            )
            old.columns, old.values = new.columns, new.values


def interned(sentences: Sequence[Sequence[str]]) -> tuple[Column, Ints]:
    """The strings of all the lists as one column, and the bounds of the lists in it.

    Raises InputError if they are not lists of strings, or one is too long for a sentence.
    """
    check_sentences(sentences)
    bounds = offsets_of(np.fromiter(map(len, sentences), np.int64, len(sentences)))
    if bounds[-1] >= FEW_ROWS:
        with suppress(TypeError):
            text = "\0".join([*map("\0".join, filter(len, sentences)), ""])
            if len((cells := Slices.split(text, "\0")).ends) == bounds[-1]:  # none holds a null
                return cells.column(), bounds
    strings = list(chain.from_iterable(sentences))
    if strangers := [each for each in strings if not isinstance(each, str)]:
        check_forms(strangers)
    return Column.of(strings), bounds


def _untagged(
    tokens: Column, first_token: Ints, splittable: Flags
) -> tuple[list[str], Ints, Ints, Flags, Ints, Ints]:
    first_word = np.arange(len(tokens.rows) + 1, dtype=np.int32)
    return list(tokens.values), tokens.rows, first_token, splittable, tokens.rows, first_word


def _over(column: Column, other: Column, rows: Flags) -> Column:
    return column if rows.all() else other.put(rows, column.take(rows))


def _given_column(sentences: Sequence[Sentence], name: str) -> Column:
    cells = [each.columns.get(name) or [""] * len(each) for each in sentences]
    if list(map(len, cells)) != list(map(len, sentences)):
        raise InputError(f"the column {name!r} of a sentence must have a value for each word")
    return interned(cells)[0]


def _placement_of(sentences: Sequence[Sentence], bounds: Ints) -> Placement:
    """The inverse of `_add_multiwords` and `_add_placement`."""
    numbered = list(enumerate(sentences))
    multiwords = [
        (start + first, start + end, form, "\t".join(each.range_fields.get(first, ())))
        for start, each in zip(bounds.tolist(), sentences, strict=False)
        for first, end, form in each.multiwords
    ]
    firsts, ends, forms, fields = zip(*multiwords, strict=True) if multiwords else [()] * 4
    sizes = [len(each) - sum(m.end - m.first - 1 for m in each.multiwords) for each in sentences]

    def by_token(name: str, unknown: object) -> list[Any]:
        lists = zip((getattr(each, name) or () for each in sentences), sizes, strict=True)
        return list(chain.from_iterable(c if len(c) == n else repeat(unknown, n) for c, n in lists))

    return Placement(
        np.array(by_token("starts", BLANK), np.int64),
        np.array(by_token("ends", BLANK), np.int64),
        Column.of(by_token("spaces", " ")),
        [each.leading for each in sentences],
        [each.starts_paragraph for each in sentences],
        {
            n: Document(s.document, s.metadata)
            for n, s in numbered
            if s.starts_document or s.document
        },
        [each.line for each in sentences],
        [each.text for each in sentences],
        [None if s.comments is None else "\n".join([*s.comments, ""]) for s in sentences],
        [each.record for each in sentences],
        Multiwords(
            np.array(firsts, np.int64),
            np.array(ends, np.int64),
            Column.of(forms),
            Column.of(fields),
        ),
        Insertions.of((n, *node) for n, each in numbered for node in each.empty_nodes),
        Insertions.of((n, *tag) for n, each in numbered for tag in each.markup),
        {n: each.spellings for n, each in numbered if each.spellings},
    )


def _add_multiwords(sentences: list[Sentence], multiwords: Multiwords, bounds: list[int]) -> None:
    firsts, ends, forms, all_fields = multiwords
    number = 0
    for first, end, form, fields in zip(
        firsts.tolist(), ends.tolist(), forms.cells(), all_fields.cells(), strict=True
    ):
        while bounds[number + 1] <= first:
            number += 1
        sentence, start = sentences[number], bounds[number]
        sentence.multiwords.append(Multiword(first - start, end - start, form))
        if fields:
            sentence.range_fields[first - start] = fields.split("\t")


def _add_placement(sentences: list[Sentence], placement: Placement, bounds: list[int]) -> None:
    starts, ends, spaces = (
        placement.starts.tolist(),
        placement.ends.tolist(),
        placement.spaces.cells(),
    )
    for number, (sentence, (first, end)) in enumerate(
        zip(sentences, pairwise(bounds), strict=True)
    ):
        if first < end and starts[first] != BLANK:
            sentence.starts, sentence.ends = starts[first:end], ends[first:end]
            sentence.spaces = spaces[first:end]
        sentence.leading, sentence.text = placement.leading[number], placement.texts[number]
        sentence.line, sentence.record = placement.lines[number], placement.records[number]
        sentence.starts_paragraph = placement.starts_paragraph[number]
        if (comments := placement.comments[number]) is not None:
            sentence.comments = comments.split("\n")[:-1]
    for number, document in placement.documents.items():
        sentences[number].starts_document = True
        sentences[number].document, sentences[number].metadata = document
    for number, spellings in placement.spellings.items():
        sentences[number].spellings = spellings
    for number, nodes in placement.empty_nodes.by_sentence().items():
        sentences[number].empty_nodes = nodes
    for number, tags in placement.markup.by_sentence().items():
        if number == len(sentences):
            sentences.append(Sentence([]))
        sentences[number].markup = tags


def sentences_of(stretches: Iterable[RawText]) -> Iterator[Sentence]:
    """The untagged sentences of a text. White space at its end is added to the last one."""
    last = None
    for stretch in stretches:
        if len(stretch.starts):
            for last in Batch.of_text(stretch, lines=True).sentences():
                yield last
        elif last and last.spaces:
            last.spaces[-1] += stretch.text


def batched(sentences: Iterable[Item], words: int = BATCH_WORDS) -> Iterator[list[Item]]:
    """Consecutive groups of about that many words."""
    batch: list[Item] = []
    size = 0
    for sentence in sentences:
        batch.append(sentence)
        size += len(sentence) + 1
        if size >= words:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
