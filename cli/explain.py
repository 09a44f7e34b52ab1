"""`tagchain explain`"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isfinite
from typing import TYPE_CHECKING, Any

import click

from . import options
from .steering_options import steering
from .terminal import print_json, print_table

if TYPE_CHECKING:
    from tagchain import Tagger
    from tagchain.corpus.source import Source
    from tagchain.model.rule_book import Rule
    from tagchain.tagging.decoder import Decoding
    from tagchain.tagging.explanation import ExplainedWord, Explanation

_HEADER = ("Word", "Tag", "  Cost", "Probability", "Margin", "   Seen", "Longest rule")


@click.command()
@options.model
@click.argument("text", nargs=-1)
@options.reading
@steering
@options.context
@options.as_json
@click.option("--dot", is_flag=True, help="Print the lattice for Graphviz to draw.")
def explain(
    model: str,
    text: tuple[str, ...],
    keep_tags: bool,
    dictionary: str | None,
    constraint: str | None,
    context: bool,
    as_json: bool,
    dot: bool,
    **reading: Any,
) -> None:
    """Show why each word gets its tag. TEXT is a sentence or a file; by default, standard input.

    For each word: its candidates and their costs in the lexicon, the longest rule that fired and
    how often training saw it, and the margin to the runner-up. Then, for each word where a rule
    weighed more than the lexicon, the rule that decided, and the words that it matched.

    \b
    Examples:
      tagchain explain -m fr "La belle ferme le voile."
      tagchain explain -m en --input-format slash --keep-tags "Time/VERB flies/_"
      tagchain explain -m fr --dot "Il vend des pommes." | dot -Tsvg -o lattice.svg
    """
    from tagchain import Tagger
    from tagchain.automata.drawing import draw_lattice
    from tagchain.corpus.source import Source
    from tagchain.tagging.explanation import explain_decoding

    if as_json and dot:
        raise click.UsageError("choose --json or --dot, not both")
    tagger = Tagger.load(model).using(
        exact=True,
        context=context,
        keep_tags=keep_tags,
        dictionary=dictionary,
        constraint=constraint,
    )
    sentences = _decoded(text, Source(**reading, needs_tags=keep_tags), tagger)
    explanations = []
    for number, sentence in enumerate(sentences):
        if dot:
            click.echo(draw_lattice(sentence, tagger.model.tagset.names).encode(), nl=False)
        elif as_json:
            explanations.append(_plain(explain_decoding(tagger.pipeline, sentence)))
        else:
            click.echo(nl=number > 0)
            _print(explain_decoding(tagger.pipeline, sentence))
    if as_json:
        print_json(explanations)


def _decoded(text: tuple[str, ...], source: "Source", tagger: "Tagger") -> Iterator["Decoding"]:
    """Each sentence that has a word, read and searched as `tag` does it."""
    from tagchain.batch.reading import excerpts_of
    from tagchain.corpus.reading import open_source

    source = replace(source, segmenter=tagger.pipeline.segmenter)
    typed = " ".join(text) if text else "-"
    if typed == "-" or os.path.isfile(typed):  # noqa: PTH113 (Path fails on a long sentence)
        pieces, source = open_source(typed, source)
    elif typed != typed.encode(errors="replace").decode():
        raise click.UsageError("TEXT is not in the terminal's encoding; put it in a file")
    else:
        pieces, source = iter([typed]), replace(source, format=source.format or "text", name="TEXT")
    for excerpt in excerpts_of(pieces, source):
        if len(excerpt.batch):
            decoding = tagger.pipeline.decode(excerpt.batch)
            sentences = map(decoding.sentence, range(len(excerpt.batch)))
            yield from (each for each in sentences if len(each.lattices.source))


def _print(explanation: "Explanation") -> None:
    rows = [row for word in explanation.words for row in _rows(word)]
    rows.append(("", "</s>", "", "", "", *_rule_cells(explanation.last_rule)))
    print_table(_HEADER, rows, text_columns=len(_HEADER))
    for word in explanation.words:
        if rule := word.decided_by:
            role = "favours it" if rule.cost < 0 else "counts against a rival"
            click.echo(
                f"{word.form}: the rule {_written(rule, rule.tags)} {role} by {abs(rule.cost):.2f} "
                f"({rule.projection}, seen {rule.occurrences:,}), "
                f"on “{_written(rule, rule.words)}”."
            )
    click.echo(f"Cost {explanation.cost:z.2f}, probability {explanation.confidence:#.3g}.")


def _rows(word: "ExplainedWord") -> Iterator[tuple[str, ...]]:
    """The chosen tag shows its lead over the runner-up, and any other how far it is behind."""
    title = word.form if word.tag else f"({word.form})"
    if word.guessed:
        title += " (guessed)"
    for candidate in sorted(word.candidates, key=lambda candidate: candidate.tag != word.tag):
        lead, rule = -candidate.margin, ("", "")
        if candidate.tag == word.tag and word.margin is not None:
            lead, rule = word.margin, _rule_cells(word.rule)
        margin = f"{lead:+6.2f}" if isfinite(lead) else ""
        yield (
            title,
            candidate.tag,
            f"{candidate.cost:z6.2f}",
            f"{candidate.probability:11.3f}",
            margin,
            *rule,
        )
        title = ""


def _rule_cells(rule: "Rule | None") -> tuple[str, str]:
    """A rule's tags are those chosen on the rows above, so their first parts are enough."""
    if not rule:
        return "", ""
    parts = (tag.partition("|") for tag in rule.tags)
    short = [f"{first}…" if rest else first for first, _, rest in parts]
    return f"{rule.occurrences:7,}", _written(rule, short)


def _written(rule: "Rule", parts: Sequence[str]) -> str:
    return (" ~ " if rule.skips else " ").join(parts)


def _plain(value: object) -> object:
    """For JSON, which has no infinity."""
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return {name: _plain(field) for name, field in value._asdict().items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, float):
        return round(value, 6) if isfinite(value) else None
    return value
