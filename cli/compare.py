"""`tagchain compare`: rule lengths against each other, in use."""

import re
from typing import Any

import click

from tagchain import defaults

from . import options, reporting
from .terminal import print_json, progress_bar
from .train import train

_TRAINING = ("weights", "context", "min_count", "seed", "silver", "lexicons", "texts")
_RANGE = re.compile(r"\s*(\d{1,9})(?:(?:-|–|\.\.)(\d{1,9}))?\s*")


def lengths(text: str) -> list[int]:
    found: list[int] = []
    for item in str(text).split(","):
        match = _RANGE.fullmatch(item)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= first <= last <= defaults.MAX_RULE_LENGTH:
            raise click.BadParameter(
                f"{text!r} is not a length from 1 to {defaults.MAX_RULE_LENGTH}, "
                "a list such as 3,12 or a range such as 2-5"
            )
        found += range(first, last + 1)
    return found


@click.command(params=[option for option in train.params if option.name in _TRAINING])
@click.argument("corpora", nargs=-1, required=True, type=options.INPUT_FILE, metavar="CORPUS...")
@click.option(
    "-n",
    type=lengths,
    multiple=True,
    default=list(map(str, defaults.COMPARED_LENGTHS)),
    show_default=True,
    help="A rule length, a list (3,12) or a range (2-5). May be repeated.",
)
@click.option(
    "--test",
    multiple=True,
    type=options.INPUT_FILE,
    help="Score on this corpus.  [default: a tenth of CORPUS, held out]",
)
@click.option("--folds", type=click.IntRange(2), help="Cross-validate in this many folds.")
@click.option(
    "--seeds",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    help="Train with this many seeds, from --seed on.",
)
@click.option(
    "--by",
    multiple=True,
    metavar="FEATURE",
    help="Also count the errors on this feature, such as Mood. May be repeated.",
)
@options.tagset
@reporting.cut_at
@options.reading
@options.as_json
@reporting.options
def compare(
    corpora: tuple[str, ...],
    n: tuple[list[int], ...],
    test: tuple[str, ...],
    folds: int | None,
    seeds: int,
    by: tuple[str, ...],
    tagset: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Train several rule lengths, and say which tags better.

    All are trained on the same sentences, and scored on the same held-out ones. With --lexicon
    and --text, they are also scored on held-out plain text, in which the verbs that show a
    feature are swapped for verbs that do not.

    \b
    Examples:
      tagchain compare train.conllu --test test.conllu
      tagchain compare corpus.tsv -n 2-5 -n 12 --folds 5 --report lengths.html
      tagchain compare train.conllu --tagset upos+feats --by Mood \\
          --lexicon forms.tsv --text novels.txt
      tagchain compare train.conllu --no-context --silver silver.conllu
      tagchain compare corpus.tsv --weights strict --json
    """
    from tagchain.evaluation.comparison.comparison import compare_lengths
    from tagchain.evaluation.comparison.summary import summarise_comparison
    from tagchain.evaluation.in_definition.loading import load_documents
    from tagchain.evaluation.reports.comparison_report import comparison_report, comparison_summary

    if test and folds:
        raise click.UsageError("--test and --folds both say what is held out; give one of them")
    training = {name: given.pop(name) for name in _TRAINING}
    lexicons, texts = training.pop("lexicons"), training.pop("texts")
    inputs = corpora + test + training["silver"] + lexicons + texts
    destinations = reporting.Destinations.take(given, inputs)
    documents, kind = load_documents(corpora, tagset, **given)
    with progress_bar() as progress:
        comparison = compare_lengths(
            documents,
            [length for listed in n for length in listed],
            test=load_documents(test, kind, **given)[0] if test else None,
            folds=folds,
            seeds=seeds,
            lexicon=lexicons,
            text=texts,
            by=by,
            progress=progress,
            **training,
        )
    if as_json:
        print_json({"tagset": kind} | summarise_comparison(comparison))
    else:
        reporting.print_blocks(comparison_summary(comparison))
    if destinations.wanted:
        destinations.save(comparison_report(comparison, reporting.title_of(corpora)))
