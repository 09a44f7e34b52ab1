"""The `tagchain` command. A subcommand's file is imported only when it is named."""

import atexit
import gc
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

from tagchain import __version__
from tagchain.errors import TagchainError

from .options import ending_on_sigterm

_COMMAND_GROUPS = {
    "Tag and search text": ("tag", "find", "chunk", "treetagger"),
    "Get or train a model": ("install", "download", "train", "teach"),
    "Measure models and corpora": ("evaluate", "score", "compare", "rules", "audit"),
    "Look inside a model": ("info", "explain", "export"),
}
COMMANDS = tuple(name for names in _COMMAND_GROUPS.values() for name in names)

# An option is listed under the first heading that names it, whatever its command.
_OPTION_GROUPS = {
    "Model": "--model --grammar --teacher --from --context",
    "Data to learn from": "--lexicon --text --silver --dev --test --tagset --cut-at",
    "Training": "-n --weights --min-count --passes --layers --folds --seeds --seed",
    "Study of rules": "--max-p --max-q --threshold --part --rules-from --halvings --samples "
    "--sample-at",
    "Scoring": "--raw --chunks --baseline --baseline-train",
    "Input": "--input-format --encoding --columns --sentence-ends --markup --text-column "
    "--text-key --header --sheet --skip --expand",
    "Steering": "--keep-tags --dictionary --constraint",
    "Output": "--output --output-format --output-columns --sentence-marks --tags "
    "--confidence --alternatives --n-best --count --by --width --limit --explain --copy-grammar "
    "--words --lattices --failure-arcs --strict --json --report --figures --figure-format "
    "--tables --dot",
    "Search and speed": "--engine --exact --jobs --scheduler",
}
_LAST_GROUP = "Other options"
_FEWEST_GROUPED_OPTIONS = 7


def _format_options(
    command: click.Command, ctx: click.Context, formatter: click.HelpFormatter
) -> None:
    """Write a command's options under the headings of their purposes, unless they are few."""
    parameters = (p for p in command.get_params(ctx) if isinstance(p, click.Option))
    options = [(option, record) for option in parameters if (record := option.get_help_record(ctx))]
    if len(options) < _FEWEST_GROUPED_OPTIONS:
        click.Command.format_options(command, ctx, formatter)
        return
    groups: dict[str, list[tuple[str, str]]] = {t: [] for t in (*_OPTION_GROUPS, _LAST_GROUP)}
    for option, record in options:
        titles = (t for t, names in _OPTION_GROUPS.items() if set(option.opts) & set(names.split()))
        groups[next(titles, _LAST_GROUP)].append(record)
    for title, records in groups.items():
        if records:
            with formatter.section(title):
                formatter.write_dl(records)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        widest = max(map(len, COMMANDS))
        room = formatter.width - widest - 4
        for title, names in _COMMAND_GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [
                        (name.ljust(widest), _command(name).get_short_help_str(room))
                        for name in names
                    ]
                )

    def invoke(self, ctx: click.Context) -> Any:
        with reporting_errors():
            return super().invoke(ctx)


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Turn the errors that a user can cause into click's messages."""
    try:
        with ending_on_sigterm():
            yield
    except BrokenPipeError:
        raise  # click ends quietly on a closed pipe
    except TagchainError as error:
        raise click.ClickException(str(error)) from error
    except MemoryError as error:
        raise click.ClickException("out of memory; try less data or a lower -n") from error
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        raise click.ClickException(f"{place}{error.strerror or error}") from error


def _command(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"tagchain.cli.{name}"), name)
    command.format_options = partial(_format_options, command)  # type: ignore[method-assign]
    return command


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(record.getMessage(), err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="tagchain")
def main() -> None:
    """A finite-state part-of-speech tagger.

    \b
    Examples:
      echo "Il va au port." | tagchain tag -m fr
      tagchain train train.conllu -o my.model
      tagchain evaluate -m my.model test.conllu
    """
    # A pipe or file on Windows has a legacy encoding, with no δ and few of the users' words.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # A command makes many objects and few cycles, so the usual rate of collection wastes its time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    logger = logging.getLogger("tagchain")
    logger.handlers = [_Messages()]
    logger.setLevel(logging.INFO)
