"""`tagchain score`"""

from typing import TYPE_CHECKING, Any

import click

from tagchain.cli import options
from tagchain.cli.terminal import percent, print_json, print_table

if TYPE_CHECKING:
    from tagchain.corpus.tagged import Corpus

_TITLES = {"upos": "UPOS", "xpos": "XPOS", "ufeats": "UFeats", "alltags": "AllTags"}


@click.command()
@click.argument("gold", type=options.INPUT_FILE)
@click.argument("systems", metavar="SYSTEM...", nargs=-1, required=True, type=options.INPUT_FILE)
@options.reading
@options.as_json
def score(gold: str, systems: tuple[str, ...], as_json: bool, **reading: Any) -> None:
    """Score any tagger's output against GOLD, even if its tokens and sentences differ.

    \b
    Examples:
      tagchain score test.conllu tagged.conllu
      tagchain score test.tsv ours.tsv theirs.tsv --json
    """
    from tagchain.corpus.format import Source
    from tagchain.corpus.tagged import load_corpus

    reference, *outputs = (load_corpus(path, Source(**reading)) for path in (gold, *systems))
    _score_tags(reference, outputs, as_json)


def _score_tags(gold: "Corpus", systems: list["Corpus"], as_json: bool) -> None:
    from tagchain.corpus.tagged import announce
    from tagchain.evaluation.in_use import scoring
    from tagchain.evaluation.in_use.signature import short, signature

    for corpus in (gold, *systems):
        announce(corpus, "plain")
    reports = [
        {
            "system": system.name,
            **{name: matches.as_dict() for name, matches in scoring.score(gold, system).items()},
            "signature": signature(gold=short([gold.sha256]), measures="conll18"),
        }
        for system in systems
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
