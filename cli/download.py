"""`tagchain download`"""

import click

from tagchain import defaults

from .terminal import print_table, progress_bar

repository = click.option(
    "--repository", metavar="UD_NAME", help="The repository of a treebank that is not listed."
)
address = click.option(
    "--address",
    default=defaults.TREEBANK_ADDRESS,
    envvar="TAGCHAIN_TREEBANK_ADDRESS",
    show_envvar=True,
    metavar="URL",
    help="A mirror that serves REPOSITORY/rRELEASE/FILE.",
)


@click.command()
@click.argument("treebank", required=False)
@click.option("--list", "listing", is_flag=True, help="List the treebanks known by name.")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False),
    help="The folder for the files.  [default: your cache]",
)
@repository
@address
def download(
    treebank: str | None, listing: bool, output: str | None, repository: str | None, address: str
) -> None:
    """Fetch a Universal Dependencies treebank.

    TREEBANK may also be a language's code. The paths of its files are printed.

    \b
    Examples:
      tagchain download fr_sequoia -o sequoia
      tagchain download --list
    """
    if listing:
        from tagchain.treebanks.names import REPOSITORIES

        print_table(("Treebank", "Repository"), REPOSITORIES.items(), text_columns=2)
        return
    if not treebank:
        raise click.UsageError("name a treebank, such as fr_sequoia, or use --list")
    from tagchain.treebanks import fetching

    with progress_bar() as progress:
        paths = fetching.download(
            treebank, output, repository=repository, address=address, progress=progress
        )
    release = defaults.TREEBANK_RELEASE
    click.echo(f"Universal Dependencies {release}; its repository has the licence.", err=True)
    click.echo("\n".join(map(str, paths)))
