"""Regenerate the tables and figure of docs/findings.md."""

import logging
import re
from pathlib import Path

import click

from benchmarks.findings.figures import chart
from benchmarks.findings.tables import TABLES, markdown
from benchmarks.speed.cache import FOLDER
from tagchain.evaluation.reports.page import Report
from tagchain.files import atomic_output

DOCS = Path(__file__).parents[1] / "docs"
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_TABLE = re.compile(r"(<!-- table: (\w+) -->\n)(?:\|.*\n)*")


@click.command(epilog=f"Comparisons are kept in {FOLDER}, as rule-length-*.json.")
@click.argument("corpora", envvar="TAGCHAIN_CORPORA", type=_FOLDER)
@click.option("--fresh", is_flag=True, help="Train again, as after a change to the tagger's code.")
@click.option("--only", multiple=True, metavar="NAME", help="Redo only this table or figure.")
def main(corpora: Path, fresh: bool, only: tuple[str, ...]) -> None:
    """Measure every corpus and weighting, and rewrite the findings' tables and figure.

    CORPORA, by default $TAGCHAIN_CORPORA, holds susanne, fr_sequoia, en_ewt, ar_padt, lefff and
    raw_fr. A run that is stopped goes on from its last whole comparison.
    """
    logging.basicConfig(format="%(message)s")
    logging.getLogger("benchmarks").setLevel(logging.INFO)
    if fresh:
        for kept in FOLDER.glob("rule-length-*.json"):
            kept.unlink()
    page = DOCS / "findings.md"

    def table(match: re.Match[str]) -> str:
        if only and match[2] not in only:
            return match[0]
        return f"{match[1]}{markdown(TABLES[match[2]](corpora))}\n"

    text = _TABLE.sub(table, page.read_text("utf-8"))
    with atomic_output(page) as file:
        file.write(text.encode())
    if not only or "rule-length" in only:
        Report("", [chart(corpora)]).save_figures(DOCS / "figures")


if __name__ == "__main__":
    main()
