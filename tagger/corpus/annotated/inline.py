"""The notation of Vilnat and others: a sentence a line, as in `<GN> le chat </GN> dort`."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from ...core.batch import Batch
from ...core.columns import Column, Slices, at
from ...core.sentence import Sentence
from ...core.span_labels import NAME, OUTSIDE, continuation
from ...files import line_groups
from ..format import Format, Layout
from ..passages import reader_of
from ..source import Source
from .bio import chunks_of
from .one_line import sentence_lines

_MARK = re.compile(rf"<(/?)({NAME})>")
# Between two letters or digits, a no-break space stands for a space inside a form.
_FORM = re.compile(r"\S+(?:(?<=[\w'’])[\u00a0\u202f](?=\w)\S+)*")
_INNER_SPACE = re.compile(r"(?<=[\w'’]) (?=\w)")
_REFERENCE = re.compile(r"&#([0-9]{1,5});")
_MISREAD = re.compile(rf"<(?=/?{NAME}>)|&(?=#[0-9]+;)|(?!(?<=[\w'’])[\u00a0\u202f]\w)\s")


def _parse(pieces: Iterable[str], source: Source) -> Iterator[Sentence | None]:
    numbers = count(source.first_line)
    for lines in line_groups(pieces, source.name, source.first_line):
        if lines is None:
            yield None
        for line, number in zip(lines or (), numbers, strict=False):
            if line := line.lstrip("\ufeff").strip():
                yield _sentence(number, line, source)


def _sentence(number: int, line: str, source: Source) -> Sentence:
    forms: list[str] = []
    labels: list[str] = []
    parts = _MARK.split(line)
    opened = ""
    for text, slash, name in zip(parts[::3], [*parts[1::3], ""], [*parts[2::3], ""], strict=True):
        label = f"B-{opened}" if opened else OUTSIDE
        for form in _FORM.findall(text):
            forms.append(_REFERENCE.sub(_character, form.replace("\u00a0", " ")))
            labels.append(label)
            label = continuation(label)
        if opened and (slash, name) != ("/", opened):
            problem = (
                f"<{opened}> is not closed; add </{opened}>: chunks do not nest or pass a line"
            )
            raise source.error(number, problem)
        if slash and not opened:
            raise source.error(number, f"</{name}> closes nothing; add <{name}> or remove it")
        opened = "" if slash else name
    return Sentence(forms, {"chunk": labels}, line=number)


def _character(reference: re.Match[str]) -> str:
    code = int(reference[1])
    return chr(code) if ord(" ") <= code < 0xD800 else " "


def _write(batch: Batch, ids: Slices, layout: Layout) -> Slices:
    (names, firsts, lasts), size = chunks_of(batch), len(batch.tokens)
    forms = Column(batch.forms, batch.tokens).map(
        lambda form: form if form.isalpha() else _escape(form)
    )
    opening, closing = at(firsts, size, "<", names, "> "), at(lasts, size, " </", names, ">")
    return sentence_lines(batch.first_token, opening, forms, closing)


def _escape(form: str) -> str:
    joined = _INNER_SPACE.sub("\u00a0", form)
    return _MISREAD.sub(lambda character: f"&#{ord(character[0])};", joined)


INLINE = Format(reader_of(_parse), write=_write, boundary=r"\n")
