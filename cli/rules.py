"""`tagchain rules`: evaluation in definition."""

import gc
from typing import Any

import click

from tagchain.evaluation.in_definition.settings import StudySettings as Defaults

from . import options, reporting
from .terminal import print_json, progress_bar
from .train import corpus_files


def share(text: str) -> float:
    try:
        return float(f"{text[:-1].strip()}e-2") if str(text).endswith("%") else float(text)
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number such as 0.99 or 99%") from None


def size(text: str) -> int | float:
    return int(text) if str(text).isdecimal() else share(text)


def pair(text: str) -> tuple[int, int]:
    p, _, q = map(str.strip, text.partition(","))
    if not (p.isdecimal() and q.isdecimal()):
        raise click.BadParameter(f"{text!r} is not two lengths, such as 3,5")
    return int(p), int(q)


@click.command(context_settings={"show_default": True})
@corpus_files
@options.tagset
@click.option("--max-p", default=Defaults.max_p, help="The longest rules to chain.")
@click.option("--max-q", type=int, help="The longest successions to simulate.  [default: 30]")
@click.option(
    "--threshold",
    type=share,
    default=Defaults.threshold,
    help="What δ(p+1,p) must stay above, from the optimal length on.",
)
@click.option("--part", type=size, help="Ta: the first N sentences, or N%.  [default: 10%]")
@click.option("--rules-from", multiple=True, type=options.INPUT_FILE, help="Ta: another corpus.")
@click.option("--halvings", default=Defaults.halvings, help="Also measure 1/2, 1/4... of it.")
@click.option("--samples", default=Defaults.samples, help="Unattested rules to draw at each P,Q.")
@click.option(
    "--sample-at",
    type=pair,
    multiple=True,
    metavar="P,Q",
    help="Where to draw them.  [default: 3,5 and at the optimal length]",
)
@click.option("--seed", default=Defaults.seed, help="For the shuffle and the samples.")
@reporting.cut_at
@options.reading
@options.as_json
@reporting.options
def rules(
    corpora: tuple[str, ...],
    rules_from: tuple[str, ...],
    tagset: str | None,
    cut_at: tuple[str, ...],
    as_json: bool,
    **given: Any,
) -> None:
    """Measure how much of what chained rules generate is attested.

    A rule is a succession of tags seen in a sentence. Rules of length p, chained, simulate
    successions of length q. The measures are Debili and Souissi's: discriminance (δ, Δ),
    coverage (κ) and the optimal length of a rule.

    \b
    Examples:
      tagchain rules train.conllu
      tagchain rules train.conllu --tagset upos+feats --report rules.html
      tagchain rules news.tsv --rules-from novels.tsv --json
      tagchain rules source.vert --columns form,lemma,tag --cut-at YF --cut-at YQ
    """
    from tagchain.evaluation.in_definition.loading import load_documents, sentences_of
    from tagchain.evaluation.in_definition.study import study_rules
    from tagchain.evaluation.reports.rule_report import rule_report, rule_summary

    destinations = reporting.Destinations.take(given, corpora + rules_from)
    reading = {name: given.pop(name) for name in ("format", "encoding", "columns", "sentence_ends")}
    if rules_from and given["part"] is not None:
        raise click.UsageError("--part and --rules-from both say what Ta is; give one of them")
    if given["max_q"] is None:
        given["max_q"] = max(Defaults.max_q, given["max_p"] + 1, *map(max, given["sample_at"]))
    settings = {name: value for name, value in given.items() if value is not None}
    Defaults(**settings)  # refuses a bad setting before the corpora are read

    gc.disable()  # it would walk millions of words, again and again, and find no cycle
    click.get_current_context().call_on_close(gc.enable)
    documents, kind = load_documents(corpora, tagset, cut_at=cut_at, **reading)
    other = None
    if rules_from:
        other = sentences_of(load_documents(rules_from, kind, cut_at=cut_at, **reading)[0])
    with progress_bar() as progress:
        study = study_rules(
            sentences_of(documents), rules_from=other, progress=progress, **settings
        )
    if destinations.wanted:
        destinations.save(rule_report(study, reporting.title_of(corpora)))
    if as_json:
        print_json({"tagset": kind} | study.to_json())
    else:
        reporting.print_blocks(rule_summary(study))
