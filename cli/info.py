"""`tagchain info`"""

import click

from . import options
from .terminal import print_json, print_table


@click.command()
@click.argument("name", metavar="[MODEL]", required=False)
@click.option("-m", "--model", metavar="MODEL", help="A model file, or a bundled model: en, fr.")
@options.as_json
def info(name: str | None, model: str | None, as_json: bool) -> None:
    """Describe a model's settings, sources and rules.

    \b
    Examples:
      tagchain info -m fr
      tagchain info my.model --json
    """
    from tagchain.model.description import describe
    from tagchain.model.store import load_model

    if (name is None) == (model is None):
        raise click.UsageError("name one model, as in: tagchain info -m fr")
    description = describe(load_model(name or model or ""))
    if as_json:
        print_json(description)
        return
    rules, sources = description.pop("rules"), description.pop("sources")
    description["acceptors"] = ", ".join(description["acceptors"])
    description["tags"] = len(description["tags"])
    print_table(["Model", name or model or ""], map(_row, description.items()), text_columns=2)
    click.echo()
    rows = [(s["role"], s["name"], s["sha256"][:12], f"{s['size']:,}") for s in sources]
    print_table(["Source", "Name", "SHA-256", "Words"], rows, text_columns=3)
    click.echo()
    counts = [(r["length"], f"{r['attested']:,}", f"{r['weighted']:,}") for r in rules]
    print_table(["Rule length", "Attested", "Weighted"], counts, text_columns=0)


def _row(item: tuple[str, object]) -> tuple[str, str]:
    name, value = item
    if isinstance(value, bool):
        value = "yes" if value else "no"
    return name.replace("_", " "), f"{value:,}" if isinstance(value, int) else str(value)
