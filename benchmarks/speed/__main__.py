"""The benchmark's command line."""

import json
import logging
import tempfile
from pathlib import Path

import click

from benchmarks.speed import command_rows, format_rows, library_rows, release_rows, report
from benchmarks.speed.bench import ENGLISH, Bench, log
from benchmarks.speed.figure import draw
from benchmarks.speed.processes import keep_children_to_one_thread

ROWS = {
    row.__name__: row
    for row in (
        *(library_rows.table, library_rows.teacher, library_rows.udpipe),
        *(library_rows.upos, library_rows.feats, release_rows.release),
        *(release_rows.compiling, format_rows.formats),
        *(library_rows.training, library_rows.brown),
        *(command_rows.raw, command_rows.jobs, command_rows.start, command_rows.memory),
    )
}
DOCS_FIGURE = Path(__file__).parents[2] / "docs" / "figures" / "speed.svg"
OUTPUT = click.Path(dir_okay=False, path_type=Path)


@click.command(
    epilog="\b\nRows:\n" + "\n".join(f"  {name:10}{row.__doc__}" for name, row in ROWS.items())
)
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)), metavar="[ROW]...")
@click.option(
    "--corpora",
    envvar="TAGCHAIN_CORPORA",
    show_envvar=True,
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder that holds en_ewt, fr_sequoia, fr_gsd, brown, raw_en and raw_fr.",
)
@click.option(
    "--words",
    type=click.IntRange(min=1000),
    help="Cut every corpus to this many words: a quick check whose figures mean nothing.",
)
@click.option(
    "--json",
    "json_path",
    type=OUTPUT,
    default="build/speed.json",
    show_default=True,
    help="Where the results go as JSON.",
)
@click.option(
    "--figure", type=OUTPUT, help="Where the figure goes; without --words, docs/figures/speed.svg."
)
def main(
    rows: tuple[str, ...], corpora: Path, words: int | None, json_path: Path, figure: Path | None
) -> None:
    """Train and run tagchain and its peers, and print the results as Markdown.

    With no ROW, all are measured. Use a quiet machine with two cores or more. The first run
    trains the slow peers, for about half an hour, and caches their models.
    """
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    log.setLevel(logging.INFO)
    keep_children_to_one_thread()
    rows = rows or tuple(ROWS)
    targets, failed = [], []
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(corpora, Path(scratch), words)
        for name in rows:
            log.info("Row %s", name)
            try:
                targets += ROWS[name](bench)
            except Exception:  # the other rows took minutes, and are still worth having
                log.exception("Row %s failed", name)
                failed.append(name)

    results, systems = list(bench.results.values()), list(bench.systems.values())
    click.echo(report.markdown(results, targets, systems))
    json_path.parent.mkdir(parents=True, exist_ok=True)
    json_path.write_text(json.dumps(report.as_json(results, targets, systems), indent=2) + "\n")
    if "table" in rows and "table" not in failed and (figure or not words):
        draw([result for result in results if result.task == ENGLISH], figure or DOCS_FIGURE)
    if failed:
        raise click.ClickException(f"these rows failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
