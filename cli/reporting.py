"""What `rules` and `compare` share: a report in the terminal, as a page, as figures and as CSV."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from tagchain.errors import InputError
from tagchain.files import PathLike, display_name, refuse_overwriting

from .options import Command
from .terminal import print_table

if TYPE_CHECKING:
    from tagchain.evaluation.reports.page import Block, Report

_PROSE_WIDTH = 88
_FOLDER = click.Path(file_okay=False, writable=True, path_type=Path)

cut_at = click.option(
    "--cut-at", multiple=True, metavar="TAG", help="End a sentence after this tag."
)


def title_of(paths: Iterable[str]) -> str:
    """A page travels, so it names no folder."""
    return ", ".join(Path(display_name(path)).name for path in paths)


def page(help: str) -> Callable[[Command], Command]:
    """The option `--report`. Its value goes to `check_page`."""
    path = click.Path(dir_okay=False, writable=True, path_type=Path)
    return click.option("--report", type=path, metavar="FILE.html", help=help)


def check_page(report: Path | None, inputs: Iterable[PathLike]) -> None:
    """Refuse, before any long work, a page that could not be written or would replace an input."""
    if report:
        refuse_overwriting(report, inputs)
        if not report.parent.is_dir():
            raise InputError(f"there is no folder {report.parent} for the report")


def options(command: Command) -> Command:
    """Add the options that `Destinations.take` collects."""
    for option in (
        click.option(
            "--tables", type=_FOLDER, metavar="DIR", help="Save each table there, as CSV."
        ),
        click.option(
            "--figure-format", type=click.Choice(["svg", "png"]), default="svg", show_default=True
        ),
        click.option("--figures", type=_FOLDER, metavar="DIR", help="Save each figure there."),
        page("Write one page of it all."),
    ):
        command = option(command)
    return command


class Destinations(NamedTuple):
    report: Path | None
    figures: Path | None
    figure_format: str
    tables: Path | None
    inputs: Sequence[str]

    @classmethod
    def take(cls, given: dict[str, Any], inputs: Sequence[str]) -> "Destinations":
        """Remove the options from `given`, and refuse a bad page before any long work."""
        self = cls._make([*map(given.pop, cls._fields[:-1]), inputs])
        check_page(self.report, inputs)
        return self

    @property
    def wanted(self) -> bool:
        return bool(self.report or self.figures or self.tables)

    def save(self, report: "Report") -> None:
        if self.tables:
            self._refuse_inputs(self.tables / f"{table.name}.csv" for table in report.tables)
            report.save_tables(self.tables)
        if self.figures:
            names = (f"{chart.name}.{self.figure_format}" for chart in report.charts)
            self._refuse_inputs(self.figures / name for name in names)
            report.save_figures(self.figures, self.figure_format)
        if self.report:
            report.save(self.report)

    def _refuse_inputs(self, outputs: Iterable[Path]) -> None:
        for output in outputs:
            refuse_overwriting(output, self.inputs)


def print_blocks(blocks: Iterable["Block"]) -> None:
    """Print prose, findings and the tables that have rows."""
    from tagchain.evaluation.reports.page import Finding
    from tagchain.evaluation.reports.tables import Table

    shown = [block for block in blocks if not isinstance(block, Table) or block.rows]
    for number, block in enumerate(shown):
        if number:
            click.echo()
        if isinstance(block, Table):
            click.echo(f"{block.caption}:")
            # Numbers align right, so text can align left only where no number follows it.
            kinds = [bool(column.show) for column in block.columns]
            text_columns = kinds.index(True) if kinds[-1] else len(kinds)
            titles = [column.title for column in block.columns]
            print_table(titles, block.shown_rows(), text_columns=text_columns)
        elif isinstance(block, Finding):
            click.secho(textwrap.fill(block.text, _PROSE_WIDTH), bold=True)
        elif isinstance(block, str):
            click.echo(textwrap.fill(block, _PROSE_WIDTH))
