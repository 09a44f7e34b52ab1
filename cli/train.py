"""`tagchain train`"""

from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from tagchain import defaults

from . import options
from .options import Command
from .terminal import progress_bar

if TYPE_CHECKING:
    from tagchain.model.model import Model

_GOING_WITH_BASE = ("corpora", "output", "base", "seed")

corpus_files = click.argument(
    "corpora", metavar="CORPUS...", nargs=-1, required=True, type=options.INPUT_FILE
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**32),
    default=defaults.SEED,
    show_default=True,
    help="The same data and seed give the same result.",
)


def files_option(*names: str, help: str, required: bool = False) -> Callable[[Command], Command]:
    """An option that names an input, and may be given several times."""
    help += " May be repeated."
    return click.option(
        *names, type=options.INPUT_FILE, multiple=True, required=required, help=help
    )


@click.command()
@corpus_files
@click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False), help="The model to write."
)
@click.option(
    "-n",
    type=click.IntRange(1, defaults.MAX_RULE_LENGTH),
    default=defaults.RULE_LENGTH,
    show_default=True,
    help="The length of the longest rules.",
)
@options.tagset
@click.option(
    "--dev", type=options.INPUT_FILE, help="Score each pass on this corpus and keep the best."
)
@click.option(
    "--context/--no-context",
    default=True,
    show_default=True,
    help="Whether the lexicon sees a word's neighbours.",
)
@click.option(
    "--weights",
    type=click.Choice(defaults.WEIGHTINGS),
    default=defaults.WEIGHTINGS[0],
    show_default=True,
    help="Learn the weights, take them from counts, or also allow only chains of attested rules.",
)
@files_option(
    "--lexicon", "lexicons", help="A dictionary of forms, their categories and perhaps lemmas."
)
@files_option(
    "--text",
    "texts",
    help="Plain text, which teaches word classes and, with --lexicon, long rules.",
)
@files_option("--silver", help="Model-labelled text, as `tagchain teach` writes it.")
@click.option(
    "--from",
    "base",
    metavar="MODEL",
    help="Adapt this model to the corpora, which may be a few corrected sentences.",
)
@click.option(
    "--min-count",
    type=click.IntRange(1),
    default=defaults.MIN_COUNT,
    show_default=True,
    help="Learn a weight for rules longer than 2 only if seen this often.",
)
@seed_option
@options.reading
def train(
    corpora: tuple[str, ...],
    output: str,
    tagset: str | None,
    dev: str | None,
    lexicons: tuple[str, ...],
    texts: tuple[str, ...],
    silver: tuple[str, ...],
    base: str | None,
    **reading: Any,
) -> None:
    """Train a model on tagged corpora.

    \b
    Examples:
      tagchain train train.conllu -o my.model
      tagchain train train.conllu --tagset upos+feats --dev dev.conllu -o my.model
      tagchain train treebank.conllu more.tsv --lexicon words.tsv -n 5 -o my.model
      tagchain train corrected.conllu --from fr -o mine.model
    """
    from tagchain.corpus.tagged import load_corpora
    from tagchain.files import atomic_output, refuse_overwriting
    from tagchain.model.settings import Settings
    from tagchain.model.store import check_model_path, locate_model
    from tagchain.storage.container import pack_fields
    from tagchain.training.data.silver import open_silver
    from tagchain.training.data.sources import Sources
    from tagchain.training.trainer import train_model

    optional = filter(None, [dev, base and locate_model(base)])
    refuse_overwriting(output, [*corpora, *lexicons, *texts, *silver, *optional])
    check_model_path(output)
    settings = Settings(**{field.name: reading.pop(field.name) for field in fields(Settings)})
    # Opened first, so that a path that cannot be written is not found out after the work.
    with atomic_output(output) as file:
        if base is not None:
            model = _adapted(base, corpora, settings.seed, reading)
        else:
            loaded, kind = load_corpora(corpora, tagset, **reading)
            held_out = load_corpora([dev], kind, **reading)[0][0] if dev else None
            sources = Sources(held_out, lexicons, texts, list(map(open_silver, silver)))
            with progress_bar() as progress:
                model = train_model(loaded, kind, settings, sources, progress)
        file.write(pack_fields(model.to_fields()))
    weighted = sum(row.weighted for row in model.rule_table())
    click.echo(
        f"Wrote {output}: {len(model.tagset):,} tags, {weighted:,} weighted rules.", err=True
    )


def _adapted(base: str, corpora: tuple[str, ...], seed: int, reading: dict[str, Any]) -> "Model":
    from tagchain.corpus.source import Source
    from tagchain.corpus.tagged import load_corpus
    from tagchain.model.store import load_model
    from tagchain.training.adaptation.adapter import adapt_model

    context = click.get_current_context()
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.name not in (*_GOING_WITH_BASE, *reading) and source != ParameterSource.DEFAULT:
            raise click.UsageError(f"--from keeps the model's settings; drop {option.opts[0]}")
    loaded = [load_corpus(path, Source(**reading)) for path in corpora]
    with progress_bar() as progress:
        return adapt_model(load_model(base), loaded, seed, progress)
