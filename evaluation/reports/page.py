"""A report, and its three ways out: one HTML page, figure files and CSV files."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from tagchain.files import atomic_output

from .charts import Chart
from .tables import Table

_LONGEST_OPEN_TABLE = 24
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Heading(NamedTuple):
    text: str


class Finding(NamedTuple):
    """A paragraph set apart, for the reader who reads nothing else."""

    text: str


class Markup(NamedTuple):
    """HTML in which its maker has escaped all text. A terminal leaves it out."""

    html: str


Block = Heading | Finding | Table | Chart | Markup | str
"""A plain string is a paragraph."""


class Report(NamedTuple):
    title: str
    blocks: Sequence[Block]

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]

    @property
    def charts(self) -> list[Chart]:
        return [block for block in self.blocks if isinstance(block, Chart)]

    def html(self) -> str:
        """A page that runs no script and loads nothing."""
        style = files("tagchain.evaluation.reports").joinpath("page.css").read_text("utf-8")
        body = "\n".join(map(_block_html, self.blocks))
        return (
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{escape(self.title)}</title>\n<style>\n{style}</style>\n</head>\n"
            f"<body>\n<h1>{escape(self.title)}</h1>\n{body}\n</body>\n</html>\n"
        )

    def save(self, path: str | Path) -> None:
        _write(Path(path), self.html().encode("utf-8", "replace"))

    def save_figures(self, folder: str | Path, format: str = "svg") -> None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        for chart in self.charts:
            _write(Path(folder, f"{chart.name}.{format}"), chart.image(format))

    def save_tables(self, folder: str | Path) -> None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        for table in self.tables:
            _write(Path(folder, f"{table.name}.csv"), table.csv())


def _write(path: Path, content: bytes) -> None:
    with atomic_output(path) as file:
        file.write(content)


def _block_html(block: Block) -> str:
    match block:
        case Heading(text):
            return f"<h2>{escape(text)}</h2>"
        case Finding(text):
            return f'<p class="finding">{escape(text)}</p>'
        case Markup(html):
            return html
        case Table():
            return _table_html(block)
        case Chart(caption=caption):
            source = "data:image/svg+xml;base64," + b64encode(block.image()).decode()
            image = f'<img src="{source}" alt="{escape(caption)}">'
            return f"<figure>{image}<figcaption>{escape(caption)}</figcaption></figure>"
        case _:
            return f"<p>{escape(block)}</p>"


def _table_html(table: Table) -> str:
    kinds = [' class="number"' if column.show else ' dir="auto"' for column in table.columns]

    def row_html(element: str, cells: Sequence[str]) -> str:
        pairs = zip(kinds, map(escape, cells), strict=True)
        return f"<tr>{''.join(f'<{element}{kind}>{cell}</{element}>' for kind, cell in pairs)}</tr>"

    head = row_html("th", [column.title for column in table.columns])
    body = "\n".join(row_html("td", row) for row in table.shown_rows())
    state = " open" if len(table.rows) <= _LONGEST_OPEN_TABLE else ""
    return (
        f"<details{state}><summary>{escape(table.caption)}</summary>\n"
        f"<div><table><thead>{head}</thead>\n<tbody>{body}</tbody></table></div></details>"
    )
