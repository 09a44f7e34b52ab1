"""What TreeTagger's programs do: tag a token on each line, and split and tag raw text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..core.batch import BATCH_WORDS, Batch
from ..core.columns import Column, Field, Slices, at, gather
from ..core.raw_text import RawText, gathered
from ..corpus.annotated.vertical import BREAK, CLOSING, FINAL
from ..defaults import MAX_WORD_CHARACTERS
from ..errors import InputError
from ..files import line_groups
from ..tagging.pipeline import Pipeline
from .conversion import Conversion

_SGML = re.compile(r"<[/!?]?[^\W\d][^<>]*>|<!--.*?-->", re.DOTALL)
_FOLDED = re.compile(r"^V[VHD]")
_LONGEST_SENTENCE = 5_000  # TreeTagger takes any input, so one with no punctuation is cut


class Options(NamedTuple):
    """TreeTagger's options of the same names."""

    token: bool = False
    lemma: bool = False
    sgml: bool = False
    eos_tag: str | None = None
    pt_with_lemma: bool = False
    pt_with_prob: bool = False


@dataclass
class _Held:
    """Lines that are read and not yet answered. Tokens are numbered from the first of them."""

    sentences: list[list[str]] = field(default_factory=lambda: [[]])
    size: int = 0
    sgml: list[tuple[int, str]] = field(default_factory=list)  # each with the token that follows
    given: dict[int, list[str]] = field(default_factory=dict)  # the cells after a token


@dataclass(frozen=True)
class StandIn:
    """A model, and the table that turns its tags into TreeTagger's."""

    pipeline: Pipeline
    conversion: Conversion

    def tag_tokens(self, pieces: Iterable[str], name: str, options: Options) -> Iterator[bytes]:
        """Answer as `tree-tagger` does, with one line for each token and each SGML line.

        When the input pauses after final punctuation, an SGML line or a blank line, all is
        answered. Raises InputError for an endless token, or a tag that the table lacks.
        """
        held, follows_final, may_end, number = _Held(), False, False, 0
        for lines in line_groups(pieces, name):
            if lines is None and may_end:
                yield self._answer(held, options)
                held, follows_final = _Held(), False
            for line in map(str.strip, lines or ()):
                number += 1
                is_sgml = options.sgml and line.startswith("<") and line.endswith(">")
                token, *given = line.split("\t")
                if is_sgml or not line:
                    ends = line in ("", options.eos_tag) or bool(BREAK.match(line))
                else:
                    ends = follows_final and token not in CLOSING
                    follows_final = token in FINAL or (follows_final and not ends)
                if ends or len(held.sentences[-1]) == _LONGEST_SENTENCE:
                    if held.size + len(held.sgml) > BATCH_WORDS:
                        yield self._answer(held, options)
                        held = _Held()
                    held.sentences.append([])
                may_end = is_sgml or not line or follows_final
                if is_sgml:
                    held.sgml.append((held.size, line))
                elif len(token) > MAX_WORD_CHARACTERS:
                    problem = f"passes the limit of {MAX_WORD_CHARACTERS:,} characters in a token"
                    raise InputError.at(name, number, f"{problem}; give one token on each line")
                elif line:
                    if given:
                        held.given[held.size] = given
                    held.sentences[-1].append(token)
                    held.size += 1
        yield self._answer(held, options)

    def _answer(self, held: _Held, options: Options) -> bytes:
        if not held.size:
            return _lines([Column.of([])], held.sgml)
        batch = self._tagged(Batch.of_words(list(filter(None, held.sentences)), expand=True))
        # A token that the table leaves in two words, such as "don't", is known by the first.
        tags, lemmas = (batch.column(n).take(batch.first_word[:-1]) for n in ("tag", "lemma"))
        if held.given:
            rows = np.array(list(held.given))
            ours = zip(tags.take(rows).cells(), lemmas.take(rows).cells(), strict=True)
            pairs = zip(ours, held.given.values(), strict=True)
            new_tags, new_lemmas = zip(*(_allowed(*pair, options) for pair in pairs), strict=True)
            tags, lemmas = (
                tags.put(rows, Column.of(new_tags)),
                lemmas.put(rows, Column.of(new_lemmas)),
            )
        columns = (
            (Column(batch.forms, batch.tokens), options.token),
            (tags, True),
            (lemmas, options.lemma),
        )
        return _lines([column for column, is_shown in columns if is_shown], held.sgml)

    def tag_text(self, text: str, tokens_only: bool = False) -> Iterator[bytes]:
        """Answer as the scripts in `cmd/` do: token, tag and lemma, with SGML tags on their lines.

        As there, English verbs all have Penn's tags, and IN/that is IN. Raises InputError for a
        text that cannot be split, or a tag that the table lacks.
        """
        marks = [(found.start(), " ".join(found[0].split())) for found in _SGML.finditer(text)]
        places, done = np.array([place for place, _ in marks], np.int64), 0
        blanked = _SGML.sub(lambda tag: ("\n" if BREAK.match(tag[0]) else " ") * len(tag[0]), text)
        for group in gathered(self.pipeline.segmenter.scan([blanked]), BATCH_WORDS):
            batch = self._tagged(Batch.of_text(RawText.joined(group)))
            starts = batch.placed.starts
            end = int(places.searchsorted(starts[-1]))
            rows = batch.first_word[starts.searchsorted(places[done:end])].tolist()
            sgml = [(row, mark) for row, (_, mark) in zip(rows, marks[done:end], strict=True)]
            tags = batch.column("tag").map(lambda t: _FOLDED.sub("VB", t).removesuffix("/that"))
            columns = [Column(batch.forms, batch.words), tags, batch.column("lemma")]
            yield _lines(columns[:1] if tokens_only else columns, sgml)
            done = end
        yield "".join(f"{mark}\n" for _, mark in marks[done:]).encode()

    def _tagged(self, batch: Batch) -> Batch:
        return self.conversion.apply(self.pipeline.run(batch).finished())


def _allowed(ours: tuple[str, str], cells: list[str], options: Options) -> tuple[str, str]:
    """Our tag if it is among those that the input gives a token, or else the first of these."""
    choices = {}
    for cell in filter(str.strip, cells):
        tag, *rest = cell.split()
        lemma = " ".join(rest[1:] if options.pt_with_prob else rest)
        choices[tag] = lemma if lemma and options.pt_with_lemma else ours[1]
    tag = ours[0] if ours[0] in choices else next(iter(choices))
    return tag, choices[tag]


def _lines(columns: list[Column], sgml: list[tuple[int, str]]) -> bytes:
    """The rows, with each SGML line before the row that it names, or after them all."""
    size = len(columns[0].rows)
    rows = np.array([row for row, _ in sgml if row < size], np.int64)
    marks = at(rows, size, Slices.of([mark for row, mark in sgml if row < size]), "\n")
    cells: list[Field] = [part for column in columns for part in ("\t", column)]
    last = "".join(f"{mark}\n" for row, mark in sgml if row == size)
    return b"".join((gather(marks, *cells[1:], "\n").joined(), last.encode()))
