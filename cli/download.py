"""`tagchain download`"""

import click

from tagchain import defaults

from .terminal import print_table, progress_bar


@click.command()
@click.argument("treebank", required=False)
@click.option("--list", "listing", is_flag=True, help="List the treebanks known by name.")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False),
    help="The folder for the files.  [default: your cache]",
)
@click.option("--repository", metavar="UD_NAME", help="The repository of a treebank not listed.")
@click.option(
    "--address",
    default=defaults.TREEBANK_ADDRESS,
    envvar="TAGCHAIN_TREEBANK_ADDRESS",
    show_envvar=True,
    metavar="URL",
    help="A mirror that serves REPOSITORY/rRELEASE/FILE.",
)
def download(
    treebank: str | None, listing: bool, output: str | None, repository: str | None, address: str
) -> None:
    """Fetch a Universal Dependencies treebank.

    The paths of its files are printed.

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
