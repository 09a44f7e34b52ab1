"""Which entry of a finite lexicon stands for a word. Exports carry a copy of this file.

A word is looked up as it is, then in its other cases, then by its class in the morphological
dictionary, and last by its shape and ending. Every form here is normalised.
"""

from collections.abc import Iterator
from itertools import groupby, islice
from urllib.parse import quote

UNKNOWN = "<unk>"

_LONGEST_ENDING = 5
_SHAPE_RUNS = 6


def other_cases(form: str) -> list[str]:
    """The spellings to try for a form that has no entry, the nearest first."""
    lower = form.lower()
    return [lower.capitalize(), lower] if form[:1].isupper() else [lower]


def case_of(form: str) -> str:
    return "XX" if form.isupper() and len(form) > 1 else "Xx" if form[:1].isupper() else "x"


def listed_class(form: str, group: int) -> str:
    """The class of the forms in this case to which the dictionary gives that group of tags."""
    return f"<unk:listed:{case_of(form)}:{group}>"


def unknown_classes(form: str) -> Iterator[str]:
    """The classes that may stand for a form that is nowhere listed, the most telling first."""
    shapes = [case_of(form)]
    if not form.isalpha():
        if any(map(str.isdigit, form)):
            shapes = ["0x" if any(map(str.isalpha, form)) else "0"]
        elif not any(map(str.isalpha, form)):
            shapes = ["-"]
        runs = islice(groupby(map(_kind_of, form)), _SHAPE_RUNS)
        shapes.insert(0, "=" + _escaped("".join(kind for kind, _ in runs)))
    for shape in shapes:
        ending = form[1:][-_LONGEST_ENDING:].lower()
        while ending:
            if ending.isalpha():
                yield f"<unk:{shape}:{ending}>"
            ending = ending[1:]
        yield f"<unk:{shape}>"
    yield UNKNOWN


def counted_classes(form: str) -> list[str]:
    """The same for the lexicon of counts, which guesses from the first letter and the ending."""
    case = "X" if form[:1].isupper() else "x"
    sizes = range(min(_LONGEST_ENDING, len(form)), -1, -1)
    return [*(f"<unk:{case}:{_escaped(form[len(form) - size :])}>" for size in sizes), UNKNOWN]


def _kind_of(character: str) -> str:
    if character.isalpha():
        return "X" if character.isupper() else "x"
    return "0" if character.isdigit() else character if character.isascii() else "§"


def _escaped(text: str) -> str:
    if text.isalnum():
        return text
    return "".join(c if c.isalnum() else quote(c, "@#'/§", errors="surrogatepass") for c in text)
