"""`tagchain tag`"""

import hashlib
import os
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from tagchain import defaults
from tagchain.corpus.registry import RECORD_FORMATS, format_of_name
from tagchain.progress import silent

from . import options
from .steering_options import steering
from .terminal import progress_bar

# The parameters that say where the work is done, and change no output.
_PLACES = ("files", "output", "jobs", "scheduler", "model")

tags_option = click.option(
    "--tags",
    metavar="treetagger|FILE",
    help="Give TreeTagger's French or English tags and lemmas, or those of your own table.",
)


@click.command()
@options.model
@click.argument("files", nargs=-1, type=click.Path(exists=True, allow_dash=True))
@click.option(
    "-o",
    "--output",
    default="-",
    type=click.Path(allow_dash=True),
    help="A file, gzipped if named .gz; or a folder (end it with /), for one output a file.",
)
@options.reading
@options.documents
@options.output_format
@click.option(
    "--output-columns",
    metavar="NAMES",
    callback=options.column_names,
    help="The columns of vertical output, such as form,upos,lemma.  [default: form,tag]",
)
@click.option("--sentence-marks", is_flag=True, help="Put <s> marks in vertical output.")
@tags_option
@click.option(
    "--expand/--no-expand",
    default=None,
    help="Split contractions into their words.  [default: in raw text only]",
)
@click.option(
    "--confidence",
    is_flag=True,
    help="Add the probability of each tag and sentence, and flag the words that were guessed.",
)
@click.option(
    "--alternatives",
    type=click.FloatRange(0, 1),
    metavar="P",
    help="List each word's tags that have a probability of at least P.",
)
@click.option(
    "--n-best",
    type=click.IntRange(1, defaults.MAX_N_BEST),
    metavar="N",
    help="Write each sentence with its N best tag sequences and their costs.",
)
@steering
@options.context
@options.engine
@options.exact
@click.option(
    "-j", "--jobs", type=click.IntRange(1, 1024), default=1, metavar="N", help="Use N processes."
)
@click.option("--scheduler", metavar="ADDRESS", help="Tag files into a folder on a Dask cluster.")
def tag(
    model: str,
    files: tuple[str, ...],
    output: str,
    output_format: str | None,
    output_columns: tuple[str, ...] | None,
    sentence_marks: bool,
    tags: str | None,
    expand: bool | None,
    confidence: bool,
    alternatives: float | None,
    n_best: int | None,
    keep_tags: bool,
    dictionary: str | None,
    constraint: str | None,
    context: bool,
    engine: str,
    exact: bool,
    jobs: int,
    scheduler: str | None,
    **reading: Any,
) -> None:
    """Tag text, documents, tables or a corpus, from FILES or standard input.

    The name of the output sets its format, which is CoNLL-U by default.

    \b
    Examples:
      echo "Il va au port." | tagchain tag -m fr
      tagchain tag -m my.model test.conllu -o tagged.conllu
      tagchain tag -m fr novel.xml -o novel-tagged.xml
      tagchain tag -m en survey.xlsx --text-column answer -o words.csv
      tagchain tag -m en letter.txt --confidence --dictionary names.tsv
      tagchain tag -m fr novel.txt --tags treetagger -o novel.tt
      tagchain tag -m fr half-done.conllu --keep-tags
      tagchain tag -m en texts/ -o tagged/ --jobs 8
    """
    from tagchain import Tagger
    from tagchain.batch.job import Job
    from tagchain.batch.stream import tag_files
    from tagchain.corpus import writing
    from tagchain.corpus.format import Layout, is_cwb_name
    from tagchain.corpus.source import Source
    from tagchain.files import refuse_overwriting

    files = files or ("-",)
    to_folder = output != "-" and bool(
        scheduler or output[-1:] in ("/", os.sep) or Path(output).is_dir()
    )
    if not to_folder and (scheduler or any(Path(file).is_dir() for file in files)):
        raise click.UsageError("name a folder for the outputs, as in -o tagged/")
    vertical = bool(output_columns or sentence_marks)
    formats_by_input = {} if output_format or vertical else _formats_by_input(output)
    output_format = writing.output_format(
        "" if to_folder else output, output_format, "vertical" if vertical else "conllu"
    )
    if vertical and output_format not in ("vertical", "treetagger"):
        raise click.UsageError(
            "--output-columns and --sentence-marks need --output-format vertical"
        )
    refuse_overwriting(output, filter(None, (model, dictionary, constraint, tags)))

    tagger = Tagger.load(model).using(
        context=context,
        engine=engine,
        exact=exact,
        confidence=confidence or bool({"confidence", "guessed"} & set(output_columns or ())),
        alternatives=alternatives,
        keep_tags=keep_tags,
        dictionary=dictionary,
        constraint=constraint,
    )
    source = Source(**reading, needs_tags=keep_tags, expand=expand)
    layout = Layout(output_columns, sentence_marks, cwb=is_cwb_name(output))
    job = Job(tagger, source, output_format, layout, n_best, formats_by_input)
    if tags:
        from tagchain.treetagger.conversion import Conversion

        job = replace(job, conversion=Conversion.load(tags, tagger.model))

    # A bar would be drawn over text that is typed or shown on the terminal.
    on_screen = (output == "-" and sys.stdout.isatty()) or ("-" in files and sys.stdin.isatty())
    bar = nullcontext(silent) if on_screen else progress_bar()
    with options.ending_on_sigterm(), bar as progress:
        if to_folder:
            from tagchain.batch.folder import tag_into_folder

            settings = _settings(model)
            tag_into_folder(
                job,
                files,
                output,
                settings=settings,
                jobs=jobs,
                scheduler=scheduler,
                progress=progress,
            )
        else:
            tag_files(job, files, output, jobs=jobs, progress=progress)


def _formats_by_input(output: str) -> dict[str, str]:
    """Under the name .xml, EASy stays EASy. Under .tsv, a table stays a table."""
    if format_of_name(output, ("easy",)):
        return {"easy": "easy"}
    return dict.fromkeys(RECORD_FORMATS, "tsv") if format_of_name(output, ("tsv",)) else {}


def _settings(model: str) -> str:
    """A digest of the model, of the options, and of any file that an option names."""
    from tagchain.files import sha256
    from tagchain.model.store import locate_model

    context = click.get_current_context()
    chosen = [sha256(locate_model(model))]
    for parameter in context.command.params:
        value = context.params.get(str(parameter.name))
        if parameter.name not in _PLACES:
            is_table = parameter.name == "tags" and value != "treetagger"
            is_file = value and (is_table or isinstance(parameter.type, click.Path))
            chosen.append(sha256(str(value)) if is_file else repr(value))
    return hashlib.sha256(repr(chosen).encode()).hexdigest()[:16]
