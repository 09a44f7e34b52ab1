"""`tagchain install`"""

from typing import TYPE_CHECKING

import click

from tagchain import defaults

from .download import address, repository
from .terminal import percent, print_table, progress_bar

if TYPE_CHECKING:
    from tagchain.treebanks.training import Trained

_MEASURES = {"upos": "UPOS", "xpos": "XPOS", "feats": "FEATS", "lemma": "lemmas"}
_RAW_MEASURES = {"sentences": "sentences", "words": "words", "upos": "UPOS"}


@click.command()
@click.argument("name", required=False)
@click.option("--list", "listing", is_flag=True, help="List what is known, and what is installed.")
@click.option("--force", is_flag=True, help="Train again even if NAME is installed.")
@repository
@address
def install(
    name: str | None, listing: bool, force: bool, repository: str | None, address: str
) -> None:
    """Download a treebank and train a model for its language.

    NAME is a language's code or the name of a Universal Dependencies treebank. The model is kept
    in your data folder, and -m NAME finds it from then on.

    \b
    Examples:
      tagchain install de
      tagchain install pt_gsd
      tagchain install --list
    """
    if listing:
        _print_list()
        return
    if not name:
        raise click.UsageError("name a language or a treebank, such as de, or use --list")
    from tagchain.files import atomic_output
    from tagchain.model.store import BUNDLED, installed_folder, save_model
    from tagchain.treebanks.fetching import licence_of
    from tagchain.treebanks.names import DEFAULTS, find_repository
    from tagchain.treebanks.training import train_on_treebank

    treebank = DEFAULTS.get(name, name)
    if name in BUNDLED:
        click.echo(f"-m {name} is bundled. To train on one treebank: tagchain install {treebank}")
        return
    repository = find_repository(treebank, repository, "install")
    model, record = (installed_folder() / f"{name}{suffix}" for suffix in (".model", ".txt"))
    if model.exists() and record.exists() and not force:
        click.echo(f"{record.read_text('utf-8')}{name} is already installed; see --force.")
        return
    installed_folder().mkdir(parents=True, exist_ok=True)
    # Opened first, so that a folder that cannot be written is not found out after the work.
    with atomic_output(record) as file:
        with progress_bar() as progress:
            trained = train_on_treebank(treebank, repository, address, progress)
        save_model(trained.model, model)
        report = (
            f"Treebank: {repository}, Universal Dependencies {defaults.TREEBANK_RELEASE}\n"
            f"Licence of the data: {licence_of(treebank, repository, address)}\n{_scores(trained)}"
        )
        file.write(report.encode())
    click.echo(f"{report}Installed as {model}; use it with -m {name}.")


def _scores(trained: "Trained") -> str:
    from tagchain import Tagger
    from tagchain.evaluation.in_use.accuracy import evaluate
    from tagchain.evaluation.in_use.raw_text import score_raw

    tagger = Tagger.of(trained.model)
    on_words, on_text = evaluate(tagger, trained.test), score_raw(tagger, trained.test)
    accuracies = ", ".join(
        f"{title} {percent(on_words.tally(name).accuracy)}"
        for name, title in _MEASURES.items()
        if on_words.tally(name).total
    )
    f1 = ", ".join(f"{title} {percent(on_text[name].f1)}" for name, title in _RAW_MEASURES.items())
    return f"Accuracy on test, given the words: {accuracies}\nF1 on test, from raw text: {f1}\n"


def _print_list() -> None:
    from tagchain.model.store import BUNDLED, installed_folder
    from tagchain.treebanks.names import DEFAULTS, REPOSITORIES, TEST_ONLY, language_of

    installed = sorted(file.stem for file in installed_folder().glob("*.model"))
    rows = []
    for code, default in sorted(DEFAULTS.items()):
        trainable = [n for n in REPOSITORIES if n.startswith(f"{code}_") and n not in TEST_ONLY]
        here = [f"{name} installed" for name in installed if name.partition("_")[0] == code]
        state = ", ".join(["bundled", *here] if code in BUNDLED else here)
        rows.append((code, language_of(default), state, " ".join(trainable) or default))
    unlisted = [name for name in installed if name.partition("_")[0] not in DEFAULTS]
    rows += [(name, "", f"{name} installed", name) for name in unlisted]
    print_table(("Name", "Language", "Here", "Treebanks, the default first"), rows, text_columns=4)
    click.echo(f"\nModels are kept in {installed_folder()}")
