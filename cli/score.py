"""`tagchain score`"""

from typing import TYPE_CHECKING, Any

import click

from . import options
from .terminal import percent, print_json, print_table

if TYPE_CHECKING:
    from tagchain.corpus.tagged import Corpus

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
@click.option(
    "--report",
    type=click.Path(dir_okay=False),
    metavar="FILE.html",
    help="Chunks: write a page with charts and every disagreement.",
)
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
        from .score_chunks import score_chunks

        score_chunks(gold, systems, reading, as_json, **peas)
        return
    if given := [name for name, value in peas.items() if value]:
        raise click.UsageError(
            f"--{given[0].replace('_', '-')} is for scoring chunks; add --chunks"
        )

    from tagchain.corpus.format import Source
    from tagchain.corpus.tagged import load_corpus

    reference, *outputs = (load_corpus(path, Source(**reading)) for path in (gold, *systems))
    _score_tags(reference, outputs, as_json)


def _score_tags(gold: "Corpus", systems: list["Corpus"], as_json: bool) -> None:
    from tagchain.corpus.tagged import announce
    from tagchain.evaluation.in_use import scoring
    from tagchain.evaluation.in_use.signature import short, signature

    for corpus in (gold, *systems):
        if any(map(corpus.has, ("tag", "upos", "xpos"))):
            announce(corpus, "plain")
    scored = [(system, scoring.score(gold, system)) for system in systems]
    reports = [
        {
            "system": system.name,
            **({"span_f1": scores["spans"].f1} if "spans" in scores else {}),
            **{name: matches.as_dict() for name, matches in scores.items()},
            "signature": signature(gold=short([gold.sha256]), measures="conll18"),
        }
        for system, scores in scored
    ]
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
