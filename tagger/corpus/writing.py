"""Sentences to a file or a string, in any format."""

from collections.abc import Iterable, Iterator

from ..core.sentence import Sentence
from ..errors import InputError
from ..files import PathLike, data_output
from .format import Layout
from .registry import OUTPUT_FORMATS, find_format, format_of_name


def output_format(path: PathLike, format: str | None = None, default: str = "conllu") -> str:
    """The format asked for, or else the one that the name suggests, or else the default."""
    if not format and str(path).lower().removesuffix(".gz").endswith(".csv"):
        raise InputError(f"columns are written with tabs, not commas; name {path} .tsv instead")
    return format or format_of_name(str(path), OUTPUT_FORMATS) or default


def render(
    sentences: Iterable[Sentence], format: str = "conllu", layout: Layout | None = None
) -> Iterator[str]:
    """The text of a whole file, a sentence at a time."""
    writer = find_format(format, OUTPUT_FORMATS)
    assert writer.render
    layout = layout or Layout()
    yield writer.header
    for number, sentence in enumerate(sentences, 1):
        yield writer.render(sentence, str(number), layout)
    yield writer.footer


def write(
    sentences: Iterable[Sentence],
    path: PathLike,
    format: str | None = None,
    layout: Layout | None = None,
) -> None:
    """Write UTF-8, gzipped if the name says so, whole or not at all. "-" is standard output."""
    with data_output(path) as file:
        file.writelines(map(str.encode, render(sentences, output_format(path, format), layout)))
