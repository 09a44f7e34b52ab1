"""The `tagchain` command. A subcommand's file is imported only when it is named."""

import logging
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

from tagchain import __version__
from tagchain.errors import TagchainError

COMMANDS = (
    *("tag", "train", "evaluate", "score", "rules", "compare"),
    *("chunk", "explain", "export", "info", "download"),
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"tagchain.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on a closed pipe
        except TagchainError as error:
            raise click.ClickException(str(error)) from error
        except MemoryError as error:
            raise click.ClickException("out of memory; try less data or a lower -n") from error
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error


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
    logger = logging.getLogger("tagchain")
    logger.handlers = [_Messages()]
    logger.setLevel(logging.INFO)
