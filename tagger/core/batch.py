"""The batch: many sentences as interned forms and integer columns. Every stage takes one.

Batch.of_words, of_sentences, of_text   make one from lists of strings, from objects or from text
Batch.sentences, pairs                  give its contents to callers who want objects
sentences_of                            gives the sentences of raw text as it is scanned
batched                                 cuts a stream of sentences into groups of a batch's size
"""

from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TypeVar

import numpy as np

from tagchain.fst.arrays import Flags, Ints

from .checks import check_forms
from .columns import Column, pairs_of
from .hashing import code_points
from .numbering import number_spans, number_tokens
from .raw_text import RawText
from .sentence import EMPTY, Multiword, Sentence

BATCH_WORDS = 200_000
LARGE_BATCH_WORDS = 2_000_000
"""For where a word takes few bytes. Each distinct form is described once in a batch."""

Item = TypeVar("Item", bound=Sized)


@dataclass(frozen=True, eq=False)
class Batch:
    """Tokens are what is written. Tagging turns each into one word or several, and adds columns."""

    forms: list[str]  # those of the tokens and of the words, each once
    tokens: Ints  # the form of each token
    first_token: Ints  # for each sentence, and then the number of tokens
    splittable: Flags  # for each sentence: whether a token may turn out to be several words
    words: Ints  # the form of each word
    first_word: Ints  # for each token, and then the number of words
    columns: dict[str, Column] = field(default_factory=dict)  # by word
    values: dict[str, list[str]] = field(default_factory=dict)  # by sentence; "" for none
    raw: RawText | None = None
    origins: Sequence[Sentence] | None = None  # what it was made from, with all that passes through
    name: str = ""  # of the input, for messages
    document: str = ""  # a name for the first sentence of raw text to show

    @classmethod
    def of_words(cls, sentences: Sequence[Sequence[str]], expand: bool = False) -> "Batch":
        """With `expand`, the strings are tokens. Raises InputError for an impossible word."""
        return cls._of_tokens(*number_tokens(sentences), expand)

    @classmethod
    def of_sentences(
        cls, sentences: Sequence[Sentence], expand: bool = False, name: str = ""
    ) -> "Batch":
        """With `expand`, the forms are tokens, except where a sentence shows them to be words."""
        batch = cls.of_words([sentence.forms for sentence in sentences])
        splittable = np.array([expand and each.holds_tokens() for each in sentences], np.bool_)
        return replace(batch, splittable=splittable, origins=sentences, name=name)

    @classmethod
    def of_text(
        cls, raw: RawText, expand: bool = True, name: str = "", document: str = ""
    ) -> "Batch":
        spelt = raw.mended()
        forms, tokens = number_spans(code_points(spelt.text), spelt.starts, spelt.ends, absent="\n")
        check_forms(forms)
        batch = cls._of_tokens(forms, tokens, raw.first_token, expand)
        return replace(batch, raw=raw, name=name, document=document)

    @classmethod
    def _of_tokens(cls, forms: list[str], tokens: Ints, first_token: Ints, expand: bool) -> "Batch":
        splittable = np.full(len(first_token) - 1, expand)
        first_word = np.arange(len(tokens) + 1, dtype=np.int32)
        return cls(forms, tokens, first_token, splittable, tokens, first_word)

    def __len__(self) -> int:
        return len(self.splittable)

    @property
    def word_bounds(self) -> Ints:
        """The first word of each sentence, and then the number of words."""
        return self.first_word[self.first_token]

    def spaces(self) -> Column:
        """The white space after each token of raw text."""
        assert self.raw
        codes = code_points(self.raw.text)
        return Column(*number_spans(codes, self.raw.ends, self.raw.space_ends(), absent="x"))

    def pairs(self, name: str = "tag") -> list[list[tuple[str, str]]]:
        """For each sentence, its words, each paired with its value in that column."""
        # Making a pair for each word would take as long as the search, so equal pairs are shared.
        column = self.columns[name]
        forms, values, of_word = pairs_of(self.words, column.rows)
        cells = Column(self.forms, forms).cells(), Column(column.values, values).cells()
        pairs = np.fromiter(zip(*cells, strict=True), object, len(forms))[of_word]
        return [pairs[start:end].tolist() for start, end in pairwise(self.word_bounds.tolist())]

    def sentences(self) -> list[Sentence]:
        """The sentences as objects. Those that the batch was made from are changed in place."""
        sentences = self.untagged_sentences()
        spans = [slice(*bounds) for bounds in pairwise(self.word_bounds.tolist())]
        if multiwords := self._multiwords():
            words = Column(self.forms, self.words).cells()
            for number, tokens in multiwords.items():
                sentences[number].split_tokens(words[spans[number]], tokens)
        for name, column in self.columns.items():
            cells, has_gaps = column.cells(), "" in column.values
            for sentence, span in zip(sentences, spans, strict=True):
                if not has_gaps:
                    sentence.columns[name] = cells[span]
                elif any(cells[span]):
                    sentence.columns[name] = [cell or EMPTY for cell in cells[span]]
        for name, values in self.values.items():
            for sentence, value in zip(sentences, values, strict=True):
                if value:
                    sentence.values[name] = value
        return sentences

    def lines(self) -> list[int]:
        """The line of the input on which each sentence starts, or 0."""
        if self.raw:
            return self.raw.lines()
        return [each.line for each in self.origins] if self.origins else [0] * len(self)

    def untagged_sentences(self) -> list[Sentence]:
        """Those that the batch was made from, or else new ones that hold only its tokens."""
        if self.origins is not None:
            return list(self.origins)
        spans = [slice(*bounds) for bounds in pairwise(self.first_token.tolist())]
        tokens, raw = Column(self.forms, self.tokens).cells(), self.raw
        if not raw:
            return [Sentence(tokens[span]) for span in spans]
        starts, ends = (raw.starts + raw.offset).tolist(), (raw.ends + raw.offset).tolist()
        spaces = self.spaces().cells()
        rows = zip(spans, raw.sentence_texts(), raw.leading_spaces(), raw.lines(), strict=True)
        sentences = [
            Sentence(
                tokens[span],
                text=text,
                starts=starts[span],
                ends=ends[span],
                spaces=spaces[span],
                leading=leading,
                line=line,
            )
            for span, text, leading, line in rows
        ]
        if sentences and self.document:
            sentences[0].starts_document, sentences[0].document = True, self.document
        return sentences

    def _multiwords(self) -> dict[int, list[Multiword]]:
        """By sentence, the tokens that became several words."""
        split = np.flatnonzero(np.diff(self.first_word) > 1)
        numbers = np.searchsorted(self.first_token, split, side="right") - 1
        firsts, ends = (
            self.first_word[at] - self.word_bounds[numbers] for at in (split, split + 1)
        )
        found: dict[int, list[Multiword]] = {}
        rows = np.transpose((numbers, firsts, ends, self.tokens[split])).tolist()
        for number, first, end, form in rows:
            found.setdefault(number, []).append(Multiword(first, end, self.forms[form]))
        return found


def sentences_of(stretches: Iterable[RawText]) -> Iterator[Sentence]:
    """The untagged sentences of a text. White space at its end is added to the last one."""
    last = None
    for stretch in stretches:
        if len(stretch.starts):
            for last in Batch.of_text(stretch).sentences():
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
