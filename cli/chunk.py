"""`tagchain chunk`"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tagchain.corpus.registry import format_of_name

from . import options
from .terminal import print_table

if TYPE_CHECKING:
    from tagchain.chunking.chunker import Chunker
    from tagchain.core.sentence import Sentence

OUTPUT_FORMATS = ("easy", "inline", "bio", "conllu")


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=options.INPUT_FILE)
@click.option(
    "-m",
    "--model",
    metavar="MODEL",
    help="Tag everything with this model. By default, fr tags whatever has no UPOS and FEATS.",
)
@click.option(
    "-o",
    "--output",
    default="-",
    type=click.Path(dir_okay=False, allow_dash=True),
    help="The file to write, instead of standard output.",
)
@click.option(
    "--output-format",
    type=click.Choice(OUTPUT_FORMATS),
    help="By default the output's name decides, and else easy for easy input, or inline.",
)
@click.option(
    "--grammar",
    type=click.Path(exists=True, file_okay=False),
    help="Your own grammar, which is Python and is run.",
)
@click.option(
    "--copy-grammar",
    type=click.Path(file_okay=False),
    help="Copy the bundled grammar to a new folder, to change it there, and stop.",
)
@click.option("--explain", is_flag=True, help="Show each word's tag, categories and label.")
@options.reading
@options.documents
def chunk(
    files: tuple[str, ...],
    model: str | None,
    output: str,
    output_format: str | None,
    grammar: str | None,
    copy_grammar: str | None,
    explain: bool,
    **reading: Any,
) -> None:
    """Mark the EASy constituents of French text.

    They are GN, GP, NV, GA, GR and PV. Forms are never cut, and chunks in the input are ignored.

    \b
    Examples:
      echo "Le chat de la voisine dort." | tagchain chunk
      tagchain chunk reference.xml -o system.xml
      tagchain chunk tagged.conllu --output-format bio
    """
    from tagchain.chunking.chunker import Chunker, chunk_files
    from tagchain.chunking.grammar import copy_bundled
    from tagchain.corpus.source import Source
    from tagchain.corpus.writing import output_format as format_by_name
    from tagchain.corpus.writing import write
    from tagchain.files import STANDARD_STREAM, refuse_overwriting

    if copy_grammar:
        copy_bundled(copy_grammar)
        click.echo(f"Change it, then run: tagchain chunk --grammar {copy_grammar}", err=True)
        return
    if explain and (output_format or output != STANDARD_STREAM):
        raise click.UsageError("--explain prints tables, so it takes no -o or --output-format")
    files = files or (STANDARD_STREAM,)
    grammar_files = Path(grammar).iterdir() if grammar else ()
    refuse_overwriting(output, [*files, *grammar_files, *filter(None, [model])])

    chunker = Chunker(model, grammar)
    format, sentences = chunk_files(chunker, files, Source(**reading), retag=model is not None)
    if explain:
        _explain(chunker, sentences, retag=model is not None)
        return
    named = output_format or format_of_name(output, OUTPUT_FORMATS)
    write(
        sentences, output, format_by_name(output, named, "easy" if format == "easy" else "inline")
    )


def _explain(chunker: "Chunker", sentences: Iterable["Sentence"], retag: bool) -> None:
    for sentence in sentences:
        header = ("word", "upos", "category", "after the rules", "chunk")
        print_table(header, chunker.explain(sentence, retag=retag), text_columns=len(header))
        click.echo()
