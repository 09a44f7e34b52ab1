"""`tagchain audit`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options, reporting
from .terminal import cropped, percent, print_json, print_table, progress_bar
from .train import corpus_files, seed_option

if TYPE_CHECKING:
    from tagchain.evaluation.audit.doubts import Doubt

_ON_THE_TERMINAL, _ON_A_PAGE = 50, 1000
_CONTEXT_CELLS = 24


@click.command()
@corpus_files
@options.tagset
@click.option(
    "--limit",
    type=click.IntRange(1),
    metavar="N",
    help=f"Show the first N doubts.  [default: {_ON_THE_TERMINAL} in the table, "
    f"{_ON_A_PAGE:,} on the page, all in JSON]",
)
@reporting.page("Write a page to read through, with the evidence for each doubt.")
@seed_option
@options.as_json
@options.reading
def audit(
    corpora: tuple[str, ...],
    tagset: str | None,
    limit: int | None,
    report: Path | None,
    seed: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """List a corpus's labels that are most likely to be wrong.

    Each is judged by a model trained on the rest of the corpus, which is never changed.

    \b
    Examples:
      tagchain audit train.conllu dev.conllu test.conllu --report doubts.html
      tagchain audit corpus.tsv --json
    """
    from tagchain.corpus.source import Source
    from tagchain.corpus.tagged import load_corpus
    from tagchain.evaluation.audit.doubts import audit_corpora
    from tagchain.evaluation.audit.report import audit_report
    from tagchain.files import refuse_overwriting

    refuse_overwriting("-", corpora)
    reporting.check_page(report, corpora)
    loaded = [load_corpus(path, Source(**reading)) for path in corpora]
    with progress_bar() as progress:
        found = audit_corpora(loaded, tagset, seed, progress)
    if report:
        audit_report(found, limit or _ON_A_PAGE).save(report)
    if as_json:
        doubts = [doubt.as_dict() for doubt in found.doubts[:limit]]
        print_json({"doubts": doubts, "words": found.words, "doubted": len(found.doubts)})
        return
    if shown := found.doubts[: limit or _ON_THE_TERMINAL]:
        header = "Place", "Word", "Tag", "Suggestion", "Context", "Evidence"
        print_table((*header, "Tag, %", "Suggestion, %"), map(_row, shown), text_columns=6)
    more = f"; these are the first {len(shown):,} (see --limit)" if found.doubts != shown else ""
    click.echo(f"{len(found.doubts):,} of {found.words:,} labels are doubted{more}.", err=True)


def _row(doubt: "Doubt") -> tuple[str, ...]:
    left = cropped(doubt.left, _CONTEXT_CELLS, keep_end=True)
    context = f"{left} [{doubt.token}] {cropped(doubt.right, _CONTEXT_CELLS)}"
    grounds = []
    if doubt.elsewhere:
        words, tags, *_ = doubt.elsewhere
        grounds.append(f"“{' '.join(words)}” {tags[doubt.suggestion]:,}:{tags.get(doubt.tag, 0):,}")
    if doubt.lone_succession:
        grounds.append(f"only {' '.join(doubt.lone_succession)}")
    chances = map(percent, (doubt.tag_probability, doubt.suggestion_probability))
    place = f"{doubt.file}:{doubt.line}"
    return place, doubt.form, doubt.tag, doubt.suggestion, context, "; ".join(grounds), *chances
