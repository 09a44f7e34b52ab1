"""`tagchain evaluate`"""

from typing import Any

import click

from . import options
from .score import print_f1_table
from .terminal import percent, print_json, print_table, progress_bar

_TITLES = {
    "word": "Words",
    "sentence": "Sentences",
    "known": "Known words",
    "unknown": "Unknown words",
    "without_punctuation": "Without punctuation",
    "lemma": "Lemmas",
}
_TAG_ROWS = 20


@click.command()
@options.model
@click.argument("gold", nargs=-1, required=True, type=options.INPUT_FILE)
@click.option("--raw", is_flag=True, help="Start from the raw text, and score the splitting too.")
@options.reading
@options.engine
@options.exact
@options.context
@options.as_json
def evaluate(
    model: str,
    gold: tuple[str, ...],
    raw: bool,
    engine: str,
    exact: bool,
    context: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    """Measure a model on tagged corpora.

    It is scored on the tag columns that it shares with them. A span model is scored by span F1.

    \b
    Examples:
      tagchain evaluate -m my.model test.conllu
      tagchain evaluate -m fr test.conllu --raw --json
    """
    from tagchain import Tagger
    from tagchain.corpus.source import Source
    from tagchain.corpus.tagged import load_corpus
    from tagchain.evaluation.in_use.report import report_on_raw_text, report_on_words
    from tagchain.files import sha256
    from tagchain.model.store import locate_model

    tagger = Tagger.load(model).using(engine=engine, exact=exact, context=context)
    corpora = [load_corpus(path, Source(**reading)) for path in gold]
    with progress_bar() as progress:
        run = report_on_raw_text if raw else report_on_words
        report = run(tagger, corpora, sha256(locate_model(model)), progress)
    if as_json:
        print_json(report)
        return
    (print_f1_table if raw else _print_accuracy)(report)
    click.echo(f"\nSignature: {report['signature']}")


def _print_accuracy(report: dict[str, Any]) -> None:
    if marks_spans := "span_f1" in report:
        click.echo(f"Span F1: {percent(report['span_f1'])}\n")
        _print_matches("Span", report["span_names"], ("all", report["spans"]))
        click.echo()
    print_table(
        (f"Accuracy of {report['compared']}", "%", "Right", "Of"),
        [
            (
                _TITLES.get(name, name.upper()),
                percent(report[f"{name}_accuracy"]),
                *map("{:,}".format, counts.values()),
            )
            for name, counts in report["counts"].items()
        ],
    )
    if len(report["files"]) > 1:
        click.echo()
        title, key = ("Span F1", "span_f1") if marks_spans else ("Words", "word_accuracy")
        rows = [(file["name"], file["compared"], percent(file[key])) for file in report["files"]]
        print_table(("File", "Compared", title), rows, text_columns=2)
    if not marks_spans:
        click.echo()
        _print_matches("Tag", report["tags"])
    if confusions := report["confusions"]:
        click.echo()
        cells = [(c["gold"], c["system"], ", ".join(c["examples"]), c["count"]) for c in confusions]
        print_table(("Gold", "Tagged as", "Commonest words", "Times"), cells, text_columns=3)


def _print_matches(title: str, by_name: dict[str, Any], *totals: tuple[str, Any]) -> None:
    print_table(
        (title, "Precision", "Recall", "F1", "In gold"),
        [
            (name, *(percent(row[k]) for k in ("precision", "recall", "f1")), f"{row['gold']:,}")
            for name, row in (*list(by_name.items())[:_TAG_ROWS], *totals)
        ],
    )
    if (hidden := len(by_name) - _TAG_ROWS) > 0:
        click.echo(f"(--json has {hidden:,} more)")
