"""The EASy campaign's XML: sentences `E` of forms `F`, some of them inside a `Groupe`."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import NoReturn
from xml.parsers import expat

import numpy as np

from ...core.batch import Batch
from ...core.columns import Column, Slices, at, gather
from ...core.sentence import Sentence
from ...core.span_labels import NAME, OUTSIDE, continuation
from ...defaults import MAX_SENTENCE_WORDS
from ..format import Format, Layout
from ..limits import check_for_xml, too_long
from ..passages import reader_of
from ..source import Source
from .bio import chunks_of
from .lines import positions

_PARENTS = {
    "DOCUMENT": ("",),
    "E": ("DOCUMENT",),
    "constituants": ("E",),
    "Groupe": ("E", "constituants"),
    "F": ("E", "constituants", "Groupe"),
}
_SENTENCE_ID = re.compile(r"# sent_id = (E[0-9]+)")
_LINE_BREAK = re.compile(r"[\t\r\n\x85\u2028\u2029]+ *")


class _Reader:
    """Expat's handlers. Expat opens nothing by itself, and entities are refused here."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.sentences: list[Sentence] = []
        self.sentence = Sentence([])
        self.open_elements = [""]
        self.label = OUTSIDE
        self.text: list[str] = []
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end
        self.parser.CharacterDataHandler = self.characters
        self.parser.EntityDeclHandler = self.parser.SkippedEntityHandler = self.entity

    def feed(self, text: str, last: bool = False) -> list[Sentence]:
        """The sentences that this text completes."""
        try:
            self.parser.Parse(text, last)
        except expat.ExpatError as error:
            problem = f"is not well-formed XML ({expat.ErrorString(error.code)}); mend it"
            raise self.source.error(error.lineno, problem) from None
        finished, self.sentences = self.sentences, []
        return finished

    def start(self, element: str, attributes: dict[str, str]) -> None:
        parent = self.open_elements[-1]
        is_foreign = element not in _PARENTS and parent not in ("", "F")  # relations, above all
        if not is_foreign and parent not in _PARENTS.get(element, ()):
            place = f"inside <{parent}>" if parent else "as its root"
            self.fail(f"has <{element}> {place}; EASy XML nests DOCUMENT, E, Groupe and F")
        self.open_elements.append(element)
        if element == "E":
            self.sentence = Sentence([], {"chunk": []}, line=self.parser.CurrentLineNumber)
            if _SENTENCE_ID.fullmatch(comment := f"# sent_id = {attributes.get('id')}"):
                self.sentence.comments = [comment]
        elif element == "Groupe":
            name = attributes.get("type", "").strip()
            if not re.fullmatch(NAME, name):
                self.fail('has a Groupe with no usable type; give it one, as in type="GN"')
            self.label = f"B-{name}"

    def characters(self, text: str) -> None:
        element = self.open_elements[-1]
        if element == "F":
            self.text.append(text)
        elif element in _PARENTS and text.strip():
            self.fail(f"has the text {text.strip()[:20]!r} outside any form; put it in an <F>")

    def end(self, element: str) -> None:
        self.open_elements.pop()
        sentence = self.sentence
        if element == "F":
            form, self.text = _LINE_BREAK.sub(" ", "".join(self.text)), []
            if not form:
                self.fail("has an empty form; remove it")
            sentence.forms.append(form.strip() or form)
            sentence.columns["chunk"].append(self.label)
            self.label = continuation(self.label)
            if len(sentence) > MAX_SENTENCE_WORDS:
                raise too_long(self.source, sentence.line)
        elif element == "Groupe":
            self.label = OUTSIDE
        elif element == "E" and sentence.forms:
            if sentence.comments:
                sentence.comments.append(f"# text = {' '.join(sentence.forms)}")
            self.sentences.append(sentence)

    def entity(self, name: str, *declaration: object) -> NoReturn:
        self.fail(f"has the entity &{name};, and none is expanded; write its characters instead")

    def fail(self, problem: str) -> NoReturn:
        raise self.source.error(self.parser.CurrentLineNumber, problem)


def _parse(pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
    reader, started = _Reader(source), False
    for piece in pieces:
        started = started or bool(piece.strip())
        yield from reader.feed(piece)
    if started:
        yield from reader.feed("", last=True)


def _write(batch: Batch, ids: Slices, layout: Layout) -> Slices:
    bounds, forms = batch.first_token, Column(batch.forms, batch.tokens)
    of_token = np.repeat(np.arange(len(batch)), np.diff(bounds))
    for token in np.flatnonzero(~forms.test(str.isprintable)).tolist():
        check_for_xml(batch.forms[batch.tokens[token]], batch.placed.lines[of_token[token]])
    given = (
        _SENTENCE_ID.fullmatch((block or "").partition("\n")[0]) for block in batch.placed.comments
    )
    pairs = zip(given, ids.cells(), strict=True)
    names = Slices.of([found[1] if found else f"E{number}" for found, number in pairs])
    types, firsts, lasts = chunks_of(batch)
    numbers = positions(np.searchsorted(firsts, bounds).astype(np.int32))
    group = (
        '<Groupe type="',
        types.map(escape),
        '" id="',
        names.take(of_token[firsts]),
        "G",
        numbers,
    )
    lines = gather(
        at(firsts, len(of_token), *group, '">\n'),
        *('<F id="', names.take(of_token), "F", positions(bounds), '">'),
        forms.map(lambda form: escape(form, quote=False)),
        "</F>\n",
        at(lasts, len(of_token), "</Groupe>\n"),
    ).grouped(bounds)
    rows = np.flatnonzero(np.diff(bounds))
    return gather(
        at(rows, len(batch), '<E id="', names.take(rows), '">\n', lines.take(rows), "</E>\n")
    )


_HEADER = '<?xml version="1.0" encoding="UTF-8"?>\n<DOCUMENT>\n'
EASY = Format(reader_of(_parse), write=_write, header=_HEADER, footer="</DOCUMENT>\n")
