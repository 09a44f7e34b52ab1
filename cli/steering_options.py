"""The options by which a user steers tagging, shared by `tag` and `explain`."""

import click

from .options import Command

_FILE = click.Path(exists=True, dir_okay=False)

_keep_tags = click.option(
    "--keep-tags",
    is_flag=True,
    help="Keep the tags and lemmas that the input has, whole or partial, and fill in the rest.",
)
_dictionary = click.option(
    "--dictionary",
    type=_FILE,
    help="A UTF-8 table: on each line, a word, the tags that it may take, and perhaps its lemma.",
)
_constraint = click.option(
    "--constraint",
    type=_FILE,
    help="An acceptor that each sentence's tags must satisfy, in OpenFst's binary or text format.",
)


def steering(command: Command) -> Command:
    """Add `keep_tags`, `dictionary` and `constraint`, which are options of `Tagger.using`."""
    return _keep_tags(_dictionary(_constraint(command)))
