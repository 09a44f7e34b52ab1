"""`tagchain score`"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from tagchain.files import display_name

from . import options, reporting
from .terminal import percent, print_json, print_table

_TITLES = {"upos": "UPOS", "xpos": "XPOS", "ufeats": "UFeats", "alltags": "AllTags"}
_FILE_OR_FOLDER = click.Path(exists=True, allow_dash=True)


@click.command()
@click.argument("gold", type=_FILE_OR_FOLDER)
@click.argument("systems", metavar="SYSTEM...", nargs=-1, type=_FILE_OR_FOLDER)
@click.option(
    "--chunks/--tags", default=None, help="What to score. By default, chunks if GOLD has any."
)
@click.option("--baseline", is_flag=True, help="Chunks: also score each tag's commonest label.")
@click.option(
    "--baseline-train",
    type=_FILE_OR_FOLDER,
    help="Count those labels here, instead of in the other nine tenths of GOLD.",
)
@click.option(
    "-m",
    "--model",
    metavar="MODEL",
    help="The model that tags for the baseline where GOLD has no tags.  [default: fr]",
)
@reporting.page("Chunks: write a page with charts and every disagreement.")
@options.reading
@options.as_json
def score(
    gold: str, systems: tuple[str, ...], chunks: bool | None, as_json: bool, **reading: Any
) -> None:
    """Score any tagger's or chunker's output against GOLD.

    Their tokens and sentences may differ. For chunks, GOLD and each SYSTEM may be a folder, and a
    UD parse is projected to constituents.

    \b
    Examples:
      tagchain score test.conllu tagged.conllu
      tagchain score test.tsv ours.tsv theirs.tsv --json
      tagchain score reference.xml chunked.xml parsed.conllu --baseline --report peas.html
    """
    from tagchain.evaluation.chunks.documents import calls_for_chunks

    peas = {name: reading.pop(name) for name in ("report", "baseline", "baseline_train", "model")}
    if not (systems or peas["baseline"] or peas["baseline_train"]):
        raise click.UsageError("Missing argument 'SYSTEM...'.")
    if chunks is None:
        chunks = calls_for_chunks(gold, systems, **reading)
    if chunks:
        _score_chunks(gold, systems, reading, as_json, **peas)
    elif given := [name.replace("_", "-") for name, value in peas.items() if value]:
        raise click.UsageError(f"--{given[0]} is for scoring chunks; add --chunks")
    else:
        _score_tags([gold, *systems], reading, as_json)


def _score_chunks(
    gold: str,
    paths: Sequence[str],
    reading: dict[str, Any],
    as_json: bool,
    *,
    report: Path | None,
    baseline: bool,
    baseline_train: str | None,
    model: str | None,
) -> None:
    from tagchain.evaluation.chunks import summary
    from tagchain.evaluation.chunks.baseline import baseline_documents
    from tagchain.evaluation.chunks.documents import files_of, read_documents
    from tagchain.evaluation.chunks.report import chunk_report
    from tagchain.evaluation.chunks.scoring import Evaluation

    inputs = filter(None, (gold, *paths, baseline_train, model))
    reporting.check_page(report, (file for path in inputs for file in files_of(path)))
    reference = read_documents(gold, **reading)
    systems = {}
    for number, path in enumerate(paths, 1):
        name = display_name(path)
        taken = name in systems or name == "baseline"
        systems[f"{name} ({number})" if taken else name] = read_documents(path, **reading)
    if baseline or baseline_train:
        training = read_documents(baseline_train, **reading) if baseline_train else None
        systems["baseline"] = baseline_documents(reference, training, model or "fr")
    evaluation = Evaluation(reference, systems)
    if report:
        chunk_report(evaluation).save(report)
    if as_json:
        print_json(summary.as_json(evaluation))
    else:
        for name in systems:
            click.echo(f"Span F1 of {name}: {percent(evaluation.score(name).f1)}")
        reporting.print_blocks(summary.tables(evaluation))
        click.echo(f"\nSignature: {summary.SIGNATURE}")


def _score_tags(paths: Sequence[str], reading: dict[str, Any], as_json: bool) -> None:
    from tagchain.corpus.source import Source
    from tagchain.corpus.tagged import announce, load_corpus
    from tagchain.evaluation.in_use.report import report_on_output

    gold, *systems = (load_corpus(path, Source(**reading)) for path in paths)
    for corpus in (gold, *systems):
        if any(map(corpus.has, ("tag", "upos", "xpos"))):
            announce(corpus, "plain")
    reports = [report_on_output(gold, system) for system in systems]
    if as_json:
        print_json(reports if len(reports) > 1 else reports[0])
        return
    for report in reports:
        if len(reports) > 1:
            click.echo(f"{report['system']}" if report is reports[0] else f"\n{report['system']}")
        print_f1_table(report)
    click.echo(f"\nSignature: {reports[0]['signature']}")


def print_f1_table(report: dict[str, Any]) -> None:
    keys = ("precision", "recall", "f1", "aligned_accuracy")
    print_table(
        ("Measure", "Precision", "Recall", "F1", "Aligned accuracy"),
        [
            (_TITLES.get(name, name.capitalize()), *(percent(scores.get(key)) for key in keys))
            for name, scores in report.items()
            if isinstance(scores, dict)
        ],
    )
