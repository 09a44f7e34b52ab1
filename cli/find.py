"""`tagchain find`"""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import click

from . import options
from .tag import tags_option
from .terminal import cropped

if TYPE_CHECKING:
    from tagchain.concordance.search import Hit, Rate

_ALIGNED_ROWS = 200
_CONTEXT_CELLS_A_WORD = 4


@click.command()
@click.argument("pattern")
@click.argument("files", metavar="FILE...", nargs=-1, type=click.Path(exists=True, allow_dash=True))
@click.option("-m", "--model", metavar="MODEL", help="Tag the input on the way, with this model.")
@tags_option
@click.option(
    "--count",
    metavar="COLUMN",
    callback=options.column_names,
    help="Count the matches by this attribute, such as lemma, or by several: lemma,upos.",
)
@click.option(
    "--by",
    metavar="COLUMN",
    callback=options.column_names,
    help="Count for each file, each value of a table's column, or in TEI each speaker, division or "
    "type of division such as act, with rates for 10,000 words. Several may be given: file,act.",
)
@click.option(
    "--width",
    type=click.IntRange(0, 1000),
    default=10,
    show_default=True,
    metavar="N",
    help="The words of context on each side of a match.",
)
@click.option(
    "-o",
    "--output",
    default="-",
    type=click.Path(dir_okay=False, allow_dash=True),
    help="The file to write. A name in .csv, .tsv, .xlsx or .parquet gives a table.",
)
@options.as_json
@options.reading
@options.documents
def find(
    pattern: str,
    files: tuple[str, ...],
    model: str | None,
    tags: str | None,
    count: tuple[str, ...] | None,
    by: tuple[str, ...] | None,
    width: int,
    output: str,
    as_json: bool,
    **reading: Any,
) -> None:
    """Search text for a pattern of words and tags.

    PATTERN is in CQL, and a FILE may be a folder. The result is a concordance, or with --count or
    --by a frequency list. Matches stay inside a sentence and never overlap: the leftmost is taken,
    and of those the longest.

    \b
    Examples:
      tagchain find '[lemma="être"] [upos="ADV"]? [upos="ADJ"]' corpus.conllu
      tagchain find -m fr '[upos="NOUN"] [upos="ADJ"]+' novel.xml --count lemma
      tagchain find -m en '[]' letters.txt --count lemma -o words.xlsx
      tagchain find -m fr '[Mood="Sub"]' novels/ --by file -o rates.csv
    """
    from tagchain.batch.tasks import files_in
    from tagchain.concordance.pattern import parse_pattern
    from tagchain.concordance.search import Hit, Search
    from tagchain.corpus.source import Source
    from tagchain.corpus.tables.table_writing import TABLE_SUFFIXES, write_table
    from tagchain.files import data_output, refuse_overwriting
    from tagchain.treetagger.conversion import Conversion

    paths, name = list(files_in(files or ("-",))), output.lower().removesuffix(".gz")
    if as_json and name.endswith(TABLE_SUFFIXES):
        raise click.UsageError(f"{output} names a table; drop --json, or name the file .json")
    if not all((*(count or ()), *(by or ()))):
        raise click.UsageError("--count and --by take names, as in --count lemma,upos")
    refuse_overwriting(output, [*paths, *filter(None, [model, tags])])
    tagger = None
    if model:
        from tagchain import Tagger

        parse_pattern(pattern)  # a slip is reported before the model is waited for
        tagger = Tagger.load(model)
    conversion = Conversion.load(tags, tagger.model if tagger else None) if tags else None
    search = Search(pattern, tagger, Source(**reading), conversion)
    header: Sequence[str]
    rows: Any
    if by:
        header, rows = _rate_table(search.rates(paths, by, count or ()), by, bool(count))
    elif count:
        header, rows = ("value", "count"), search.counts(paths, count)
    else:
        header, rows = Hit._fields, search.hits(paths, width)
    if name.endswith(TABLE_SUFFIXES):
        write_table(header, rows, output)
        return
    if as_json or name.endswith(".json"):
        lines = _json_lines("counts" if count or by else "matches", header, rows)
    elif by:
        lines = _table_lines(header, list(rows))
    else:
        lines = _count_lines(list(rows)) if count else _concordance_lines(iter(rows), width)
    with data_output(output) as file:
        file.writelines(line.encode("utf-8", "replace") for line in lines)


def _rate_table(
    rates: list["Rate"], by: Sequence[str], has_values: bool
) -> tuple[list[str], list[list[object]]]:
    figures = ["value", "count", "words", "per_10000"][0 if has_values else 1 :]
    header = [f"by_{name}" if name in figures else name for name in by]
    rows = [[*rate.group, *(getattr(rate, name) for name in figures)] for rate in rates]
    return header + figures, rows


def _table_lines(header: Sequence[str], rows: list[list[object]]) -> Iterator[str]:
    """Labels are aligned on the left, and the three figures on the right."""
    if not rows:
        click.echo("No match.", err=True)
        return
    table = [header, *([*map(str, row[:-1]), f"{row[-1]:.2f}"] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        labels, figures = map(str.ljust, row[:-3], widths), map(str.rjust, row[-3:], widths[-3:])
        yield "  ".join([*labels, *figures]) + "\n"


def _json_lines(key: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """One JSON object, written a row at a time."""
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    opening = before = f'{{"{key}": ['
    for row in rows:
        yield f"{before}\n  {encode(dict(zip(header, row, strict=True)))}"
        before = ","
    yield f"{opening}]}}\n" if before == opening else "\n]}\n"


def _count_lines(counts: list[tuple[str, int]]) -> Iterator[str]:
    if not counts:
        click.echo("No match.", err=True)
    for value, times in counts:
        yield f"{times:>{len(str(counts[0][1]))}}  {value}\n"


def _concordance_lines(hits: Iterator["Hit"], width: int) -> Iterator[str]:
    """Matches line up in a column, whose place is set by the first of them."""
    if not (start := list(islice(hits, _ALIGNED_ROWS))):
        click.echo("No match.", err=True)
        return
    cells = width * _CONTEXT_CELLS_A_WORD
    room = max(len(f"{hit.file}:{hit.line}") for hit in start) + 1
    for hit in chain(start, hits):
        place, left = f"{hit.file}:{hit.line}", cropped(hit.left, cells, keep_end=True)
        yield f"{place:<{room}} {left} [{hit.match}] {cropped(hit.right, cells)}".rstrip() + "\n"
