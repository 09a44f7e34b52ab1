"""The options that several commands share, so that each has one name and one meaning."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import click

from tagchain import defaults
from tagchain.corpus.registry import INPUT_FORMATS, OUTPUT_FORMATS

Command = TypeVar("Command", bound=Callable[..., Any])

INPUT_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True)


def column_names(
    context: click.Context, option: click.Parameter, value: str | None
) -> tuple[str, ...] | None:
    return tuple(name.strip() for name in value.split(",")) if value else None


model = click.option(
    "-m",
    "--model",
    required=True,
    metavar="MODEL",
    help="A model file, a bundled model (en, fr), or one that `tagchain install` made.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
tagset = click.option(
    "--tagset",
    type=click.Choice(defaults.TAGSETS),
    help="The CoNLL-U columns that make a tag.  [default: upos]",
)
engine = click.option(
    "--engine",
    type=click.Choice(defaults.ENGINES),
    default=defaults.ENGINES[0],
    show_default=True,
    help="Search with compiled code, or with OpenFst's composition and shortest path.",
)
exact = click.option("--exact", is_flag=True, help="Search without a beam.")
context = click.option(
    "--context/--no-context",
    default=True,
    show_default=True,
    help="Whether the lexicon sees a word's neighbours. Without them the tagger is the "
    "finite-state one that `export` writes.",
)
input_format = click.option(
    "--input-format",
    "format",
    type=click.Choice(INPUT_FORMATS),
    help="By default the file's name decides, and standard input is text.",
)
output_format = click.option(
    "--output-format", type=click.Choice(OUTPUT_FORMATS), help="The format to write."
)
encoding = click.option(
    "--encoding",
    metavar="NAME",
    help="The encoding of input that has no byte-order mark.  "
    "[default: the one that XML or HTML declares, or else utf-8]",
)
columns = click.option(
    "--columns",
    metavar="NAMES",
    callback=column_names,
    help="The columns of vertical input, such as form,lemma,tag; _ skips one.",
)
sentence_ends = click.option(
    "--sentence-ends",
    type=click.Choice(["marks", "punctuation"]),
    help="Where sentences end in vertical input: at blank lines and </s>, or also after . ! ?",
)
markup = click.option(
    "--markup/--no-markup",
    default=None,
    help="Set aside the tags in raw text or in cells, and do not read them as words.  "
    "[default: if the input is XML or HTML]",
)
_text_column = click.option(
    "--text-column",
    metavar="NAME",
    multiple=True,
    help="A column of a table to tag. It may be repeated.  "
    "[default: text, or the only one that holds prose]",
)
_text_key = click.option(
    "--text-key",
    metavar="NAME",
    multiple=True,
    help="The same for a key of JSON objects, or a path such as data.text.",
)
_header = click.option(
    "--header/--no-header",
    "has_header",
    default=None,
    help="Whether the first row of a table of texts holds titles.  [default: as its cells show]",
)
_sheet = click.option(
    "--sheet",
    metavar="NAME",
    multiple=True,
    help="A sheet of a workbook to read. It may be repeated.  [default: all that show text]",
)
_skip = click.option(
    "--skip",
    metavar="ELEMENT",
    multiple=True,
    help="An element of XML or HTML whose text is left alone. It may be repeated.",
)


def reading(command: Command) -> Command:
    """Add `format`, `encoding`, `columns` and `sentence_ends`.

    They are keywords of `read`, `load_corpora` and `Source`, so a command can pass them on whole.
    """
    return input_format(encoding(columns(sentence_ends(command))))


def documents(command: Command) -> Command:
    """Add the options that say where the text of a document is. They are keywords of `Source`."""
    return markup(_text_column(_text_key(_header(_sheet(_skip(command))))))


@contextmanager
def ending_on_sigterm() -> Iterator[None]:
    """Make SIGTERM unwind the stack, as Ctrl-C does, so that no partial output is left."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)
