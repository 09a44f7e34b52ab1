"""`tagchain treetagger`, and the programs of the folder that it lays out."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from tagchain.errors import TagchainError

from .main import reporting_errors

_USAGE = (
    "usage: tree-tagger [-token] [-lemma] [-sgml] [-eos-tag TAG] [-pt-with-lemma] [-pt-with-prob] "
    "PARFILE [INPUT [OUTPUT]]\nThis is tagchain, standing in for TreeTagger."
)
_SWITCHES = ("-token", "-lemma", "-sgml", "-pt-with-lemma", "-pt-with-prob")
# We print no status and no <unknown>, and always allow for capitals and hyphens.
_ALWAYS_HONOURED = ("-quiet", "-no-unknown", "-cap-heuristics", "-hyphen-heuristics")
_LANGUAGES = {"-e": "english", "-f": "french"}


@click.command()
@click.argument("folder", type=click.Path(file_okay=False))
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    metavar="MODEL",
    help="An English or French model to use. It may be repeated.  [default: en and fr]",
)
def treetagger(folder: str, models: tuple[str, ...]) -> None:
    """Make a folder that stands in for TreeTagger.

    Programs that call TreeTagger can be given FOLDER as the place where it is installed.

    \b
    Examples:
      tagchain treetagger ~/tt
      echo "Il va au port." | ~/tt/cmd/tree-tagger-french
    """
    from tagchain.treetagger.installation import install

    # With -P, a file in the caller's folder cannot pass for a module.
    languages = install(folder, models, [sys.executable, "-P", "-m", "tagchain.cli.treetagger"])
    names = " and ".join(language.title() for language in languages)
    click.echo(f"{folder} now stands in for TreeTagger, in {names}.", err=True)


def _tree_tagger(*arguments: str) -> None:
    """`bin/tree-tagger`. Its options have one dash, and may follow the files."""
    from tagchain.files import display_name, read_pieces, refuse_overwriting
    from tagchain.treetagger.installation import open_parameters
    from tagchain.treetagger.stand_in import Options

    options, files, rest = Options(), [], iter(arguments)
    for argument in rest:
        if argument in _SWITCHES:
            options = options._replace(**{argument[1:].replace("-", "_"): True})  # type: ignore[arg-type]
        elif argument == "-eos-tag" and (tag := next(rest, None)):
            options = options._replace(sgml=True, eos_tag=tag)
        elif not argument.startswith("-"):
            files.append(argument)
        elif argument not in _ALWAYS_HONOURED:
            raise TagchainError(f"the option {argument} is not supported\n{_USAGE}")
    if not 1 <= len(files) <= 3:
        raise TagchainError(_USAGE)
    parameters, source, output, *_ = *files, "-", "-"
    refuse_overwriting(output, [parameters, source])
    stand_in = open_parameters(parameters)
    _write(stand_in.tag_tokens(read_pieces(source), display_name(source), options), output)


def _script(parameters: str, *files: str, tokens_only: bool = False) -> None:
    """`cmd/tree-tagger-english` and `cmd/tree-tagger-french`."""
    from tagchain.corpus.limits import whole_text
    from tagchain.corpus.source import Source
    from tagchain.files import display_name, read_pieces
    from tagchain.treetagger.installation import open_parameters

    if option := next((file for file in files if file.startswith("-") and file != "-"), None):
        raise TagchainError(f"the option {option} is not supported")
    stand_in = open_parameters(parameters)
    for file in files or ("-",):
        text = whole_text(read_pieces(file), Source(name=display_name(file)))
        _write(stand_in.tag_text(text, tokens_only), "-")


def _tokenize(library: str, *arguments: str) -> None:
    """`cmd/utf8-tokenize.perl`. The model splits the text, so it knows only our abbreviations."""
    language, files, rest = None, [], iter(arguments)
    for argument in rest:
        if argument in _LANGUAGES:
            language = _LANGUAGES[argument]
        elif argument != "-a":
            files.append(argument)
        elif Path(next(rest, "")).resolve().parent != Path(library).resolve():
            raise TagchainError(f"the option -a is supported only for the files in {library}")
    if not language:
        raise TagchainError("give -e for English or -f for French; no other language is supported")
    _script(str(Path(library, f"{language}.par")), *files, tokens_only=True)


def _write(parts: Iterable[bytes], path: str) -> None:
    from tagchain.files import atomic_output

    with atomic_output(path) as file:
        for part in parts:
            file.write(part)
            file.flush()


_PROGRAMS: dict[str, Callable[..., None]] = {
    "tree-tagger": _tree_tagger,
    "script": _script,
    "tokenize": _tokenize,
}


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": []})
@click.argument("program")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def _program(program: str, arguments: tuple[str, ...]) -> None:
    with reporting_errors():
        _PROGRAMS[program](*arguments)


if __name__ == "__main__":
    _program()
