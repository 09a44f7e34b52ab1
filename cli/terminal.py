"""Progress bars, tables and JSON. Outside a terminal there is no bar and no colour."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

from tagchain.progress import Progress, silent

_FIRST_COMBINING_MARK = "\u0300"
"""Each character below it takes one cell of a terminal."""


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, which shows the latest stage and goes away at the end.

    A total of 0 stands for one that is not known.
    """
    if not sys.stderr.isatty():
        yield silent
        return
    from rich.console import Console
    from rich.progress import Progress as Bars

    with Bars(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        bar = bars.add_task("", total=None, visible=False)

        def show(stage: str, done: int, total: int) -> None:
            description = stage.replace("[", r"\[")
            bars.update(
                bar, description=description, completed=done, total=total or None, visible=True
            )

        yield show


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], *, text_columns: int = 1
) -> None:
    """Print aligned columns, never cut short. Those after the first `text_columns` align right."""
    from rich.cells import cell_len

    table = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for number, row in enumerate(table):
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        pairs = enumerate(zip(row, gaps, strict=True))
        cells = [cell + gap if at < text_columns else gap + cell for at, (cell, gap) in pairs]
        click.secho("  ".join(cells).rstrip(), bold=number == 0)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2).encode())


def percent(fraction: float | None) -> str:
    return "-" if fraction is None else f"{100 * fraction:.2f}"


def cropped(text: str, cells: int, keep_end: bool = False) -> str:
    """The start of a text, or its end aligned to the right, in that many cells of a terminal."""
    if not cells:
        return ""
    if keep_end:
        return cropped(text[::-1], cells)[::-1]
    if text.isascii() or max(text) < _FIRST_COMBINING_MARK:
        return text[: cells - 1] + "…" if len(text) > cells else text.ljust(cells)
    from rich.cells import cell_len, set_cell_size

    return (
        set_cell_size(text, cells - 1) + "…"
        if cell_len(text) > cells
        else set_cell_size(text, cells)
    )
