"""`tagchain export`"""

from typing import Any

import click

from tagchain import defaults

from . import options


@click.command()
@options.model
@click.option(
    "-o", "--output", required=True, type=click.Path(), metavar="DIR", help="The folder to write."
)
@click.option(
    "--output-format",
    "--format",
    type=click.Choice(defaults.EXPORT_FORMATS),
    default=defaults.EXPORT_FORMATS[0],
    show_default=True,
    help="OpenFst's binary files, AT&T text, or Graphviz drawings.",
)
@click.option(
    "--failure-arcs",
    is_flag=True,
    help="Write the rules in the compact form, for OpenFst's phi matcher. "
    f"Needed past {defaults.MAX_EXPORT_BYTES // 10**6} MB.",
)
@click.option(
    "--strict",
    type=click.IntRange(1, defaults.MAX_RULE_LENGTH),
    metavar="P",
    help="Add strict.fst, which accepts all that rules of length P simulate.",
)
@click.option(
    "--words",
    type=options.INPUT_FILE,
    help="Your own symbol table: the lexicon takes its words and their numbers.",
)
@click.option(
    "--lattices",
    type=options.INPUT_FILE,
    help="Add lattices.far, with the exact lattice of each sentence of this text or corpus.",
)
@options.reading
@options.markup
@click.option(
    "--expand/--no-expand",
    default=None,
    help="Branch at contractions, in lattices and sentence.py.  [default: in raw text only]",
)
@click.option(
    "--arpa", is_flag=True, help="Add tags.arpa, the language model of a model of --weights counts."
)
def export(
    model: str,
    output: str,
    output_format: str,
    failure_arcs: bool,
    strict: int | None,
    words: str | None,
    lattices: str | None,
    expand: bool | None,
    arpa: bool,
    **reading: Any,
) -> None:
    """Write a model as automata for OpenFst.

    They give the tags of `tag --no-context --exact`. The folder's tag.py applies them to a file,
    and its README has the commands for OpenFst's own programs.

    \b
    Examples:
      tagchain export -m my.model -o automata
      tagchain export -m fr -o automata --lattices novel.txt
      tagchain export -m en -o automata --failure-arcs
      tagchain export -m my.model -o automata --words recogniser/words.txt
    """
    from tagchain import Tagger
    from tagchain.automata.export import export_model
    from tagchain.batch.reading import read_excerpts
    from tagchain.corpus.source import Source
    from tagchain.model.store import locate_model

    if words == lattices == "-":
        raise click.UsageError("--words and --lattices cannot both read standard input")
    tagger = Tagger.load(model)
    source = Source(**reading, segmenter=tagger.pipeline.segmenter, expand=expand)
    names = export_model(
        tagger,
        output,
        format=output_format,
        failure_arcs=failure_arcs,
        strict=strict,
        words=words,
        lattices=(each.batch for each in read_excerpts(lattices, source)) if lattices else None,
        expand=bool(expand),
        arpa=arpa,
        encoding="utf-8" if lattices else reading["encoding"],  # that of the main input
        inputs=[locate_model(model), *filter(None, [lattices])],
    )
    click.echo(
        f"Wrote {len(names):,} files in {output}; its README.md says how to use them.", err=True
    )
