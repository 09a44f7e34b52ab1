"""A sentence a line, already split: bare words (`tokens`), or `word/TAG` (`slash`)."""

import re
from collections.abc import Iterable, Iterator

from ...core.sentence import Sentence
from ...core.tag_columns import shown_tags
from ..format import Format, Layout, Source

# A space inside a word (12 500) is written as a no-break space, which separates nothing.
_NO_BREAK = "\u00a0"
_ITEM = re.compile(r"\S+(?:[\u00a0\u202f]+\S+)*")
_SLASH_IN_TAG = "\u2215"


def _items(pieces: Iterable[str], source: Source) -> Iterator[tuple[int, list[str]]]:
    for number, line in source.lines(pieces):
        line = line.lstrip("\ufeff")
        if items := _ITEM.findall(line) if _NO_BREAK in line or "\u202f" in line else line.split():
            yield number, items


def _parse_tokens(pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
    return (Sentence(items, line=number) for number, items in _items(pieces, source))


def _parse_slash(pieces: Iterable[str], source: Source) -> Iterator[Sentence]:
    for number, items in _items(pieces, source):
        forms, _, tags = map(list, zip(*[item.rpartition("/") for item in items], strict=True))
        if not (all(forms) and all(tags)):
            item = next(i for i, *parts in zip(items, forms, tags, strict=True) if not all(parts))
            problem = f"{item[:40]!r} is not word/TAG; mend it, or see --input-format"
            raise source.error(number, problem)
        if _SLASH_IN_TAG in "".join(tags):
            tags = [tag.replace(_SLASH_IN_TAG, "/") for tag in tags]
        yield Sentence(forms, {"tag": tags}, line=number)


def _line(items: list[str]) -> str:
    return "\t".join(items).replace(" ", _NO_BREAK).replace("\t", " ") + "\n" if items else ""


def _render_tokens(sentence: Sentence, number: str, layout: Layout) -> str:
    return _line(sentence.forms)


def _render_slash(sentence: Sentence, number: str, layout: Layout) -> str:
    pairs = zip(sentence.forms, shown_tags(sentence), strict=True)
    return _line([f"{form}/{tag.replace('/', _SLASH_IN_TAG)}" for form, tag in pairs])


TOKENS = Format(_parse_tokens, _render_tokens, boundary=r"\n")
SLASH = Format(_parse_slash, _render_slash, boundary=r"\n")
