"""The half of `tagchain score` that scores chunks."""

from collections.abc import Sequence
from typing import Any

import click

from tagchain.evaluation.chunks import summary
from tagchain.evaluation.chunks.baseline import baseline_documents
from tagchain.evaluation.chunks.documents import files_of, read_documents
from tagchain.evaluation.chunks.report import report_html
from tagchain.evaluation.chunks.scoring import Evaluation
from tagchain.files import atomic_output, display_name, refuse_overwriting

from .reporting import print_blocks
from .terminal import percent, print_json


def score_chunks(
    gold: str,
    paths: Sequence[str],
    reading: dict[str, Any],
    as_json: bool,
    *,
    report: str | None,
    baseline: bool,
    baseline_train: str | None,
    model: str | None,
) -> None:
    if report:
        inputs = filter(None, (gold, *paths, baseline_train, model))
        refuse_overwriting(report, [file for path in inputs for file in files_of(path)])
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
        with atomic_output(report) as file:
            file.write(report_html(evaluation).encode("utf-8", "replace"))
    if as_json:
        print_json(summary.as_json(evaluation))
    else:
        for name in systems:
            click.echo(f"Span F1 of {name}: {percent(evaluation.score(name).f1)}")
        print_blocks(summary.tables(evaluation))
        click.echo(f"\nSignature: {summary.SIGNATURE}")
