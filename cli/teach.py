"""`tagchain teach`"""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from tagchain import defaults
from tagchain.errors import InputError
from tagchain.teaching.settings import TeacherSettings

from . import options
from .terminal import progress_bar
from .train import corpus_files, files_option, seed_option

_DEFAULTS = TeacherSettings()


@click.command()
@corpus_files
@files_option("--text", "texts", required=True, help="Plain text to label.")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False),
    help="The CoNLL-U file to write, for `train --silver`.",
)
@click.option(
    "--teacher",
    metavar="NAME",
    default=_DEFAULTS.teacher,
    show_default=True,
    help="An encoder on the Hugging Face hub, or its folder.",
)
@click.option(
    "--words",
    type=click.IntRange(1),
    help="Label about this many words, in equal shares from the files.  [default: all]",
)
@click.option(
    "--tagset",
    type=click.Choice(defaults.TAGSETS),
    help="The CoNLL-U columns that make a tag.  [default: all that the corpus has]",
)
@click.option(
    "--dev",
    type=options.INPUT_FILE,
    help="Score the teacher on this corpus.  [default: the last twentieth of the first]",
)
@click.option(
    "--passes",
    type=click.IntRange(1),
    default=_DEFAULTS.passes,
    show_default=True,
    help="How often the teacher reads the corpus.",
)
@click.option(
    "--layers", type=click.IntRange(1), help="Keep only the encoder's first layers, to save time."
)
@seed_option
@options.reading
def teach(
    corpora: tuple[str, ...],
    texts: tuple[str, ...],
    output: str,
    tagset: str | None,
    dev: str | None,
    **reading: Any,
) -> None:
    """Fine-tune a transformer on a corpus, and label plain text with it.

    If it is stopped, the same command goes on from where it was.

    \b
    Examples:
      tagchain teach train.conllu --text novels.txt --words 1000000 -o silver.conllu.gz
      tagchain train train.conllu --silver silver.conllu.gz -o my.model
    """
    from tagchain.corpus.tagged import load_corpora
    from tagchain.files import refuse_overwriting

    if not (find_spec("torch") and find_spec("transformers")):
        raise InputError("teach needs torch and transformers; install tagchain's extra [teacher]")
    if not output.lower().removesuffix(".gz").endswith(".conllu"):
        raise InputError(f"silver text is CoNLL-U; end the name {output} in .conllu or .conllu.gz")
    refuse_overwriting(output, [*corpora, *texts, *filter(None, [dev])])
    settings = TeacherSettings._make(map(reading.pop, TeacherSettings._fields))
    loaded, kind = load_corpora(corpora, tagset, richest=True, **reading)
    held_out = load_corpora([dev], kind, **reading)[0][0] if dev else None

    from tagchain.teaching import teach as teaching

    work = Path(output).with_name(f"{Path(output).name}.work")
    work.mkdir(exist_ok=True)
    try:
        with progress_bar() as progress:
            teaching.teach(loaded, kind, held_out, texts, output, settings, work, progress)
    finally:
        if not any(work.iterdir()):
            work.rmdir()
    teaching.remove_work(work)
    click.echo(f"Wrote {output}, model-labelled by {settings.teacher}.", err=True)
