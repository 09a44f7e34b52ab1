"""The notation of Vilnat and others: a sentence a line, as in `<GN> le chat </GN> dort`."""

import re
from collections.abc import Iterable, Iterator

from ...core.chunks import NAME, OUTSIDE, chunks_in, continuation, token_forms, token_labels
from ...core.sentence import Sentence
from ..format import Format, Layout, Source

_MARK = re.compile(rf"<(/?)({NAME})>")
# Between two letters or digits, a no-break space stands for a space inside a form.
_FORM = re.compile(r"\S+(?:(?<=[\w'’])[\u00a0\u202f](?=\w)\S+)*")
_INNER_SPACE = re.compile(r"(?<=[\w'’]) (?=\w)")
_REFERENCE = re.compile(r"&#([0-9]{1,5});")
_MISREAD = re.compile(rf"<(?=/?{NAME}>)|&(?=#[0-9]+;)|(?!(?<=[\w'’])[\u00a0\u202f]\w)\s")


def _parse(pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
    for number, line in source.lines(pieces):
        if line := line.lstrip("\ufeff").strip():
            yield _sentence(line, number, source)


def _sentence(line: str, number: int, source: Source) -> Sentence:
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


def _render(sentence: Sentence, number: str, layout: Layout) -> str:
    items = [form if form.isalpha() else _escape(form) for form in token_forms(sentence)]
    for label, first, end in chunks_in(token_labels(sentence)):
        items[first] = f"<{label}> {items[first]}"
        items[end - 1] += f" </{label}>"
    return " ".join(items) + "\n" if items else ""


def _escape(form: str) -> str:
    joined = _INNER_SPACE.sub("\u00a0", form)
    return _MISREAD.sub(lambda character: f"&#{ord(character[0])};", joined)


INLINE = Format(_parse, _render, boundary=r"\n")
