"""The time that `tagchain find` takes, against that of only reading its input."""

import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tagchain import Tagger
from tagchain.batch.reading import read_excerpts
from tagchain.cli.main import main as tagchain
from tagchain.cli.terminal import print_table
from tagchain.corpus.reading import read

SEARCHES = [
    ['[lemma="be|être"] [upos="ADV"]? [upos="ADJ"]'],
    ['[upos="NOUN"] [upos="ADJ"]+', "--count", "lemma"],
    ["[]", "--count", "lemma"],
    ['[upos="NOUN"]'],
]


@click.command()
@click.argument("corpora", envvar="TAGCHAIN_CORPORA", type=click.Path(exists=True, path_type=Path))
@click.option("--runs", default=5, show_default=True, help="The best of so many is taken.")
def main(corpora: Path, runs: int) -> None:
    """Print ratios of CPU time, in one process. CORPORA holds en_ewt and documents."""
    treebank, novel = corpora / "en_ewt" / "train.conllu.gz", corpora / "documents" / "nanon.xml.gz"
    inputs = [
        (lambda: deque(read(treebank), 0), [str(treebank)]),
        (lambda: deque(read_excerpts(novel, None, Tagger.load("fr")), 0), [str(novel), "-m", "fr"]),
    ]
    columns = []
    with TemporaryDirectory() as folder:
        for reading, arguments in inputs:
            commands = (
                ["find", *search, *arguments, "-o", f"{folder}/found"] for search in SEARCHES
            )
            jobs = [reading, *(partial(tagchain, each, standalone_mode=False) for each in commands)]
            rounds = [list(map(_seconds, jobs)) for _ in range(runs)]
            alone, *searching = map(min, zip(*rounds, strict=True))
            columns.append([f"{seconds / alone:.2f}" for seconds in searching])
    rows = zip(map(" ".join, SEARCHES), *columns, strict=True)
    print_table(("Search", "EWT's train", "A novel, tagged on the way"), rows)


def _seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


if __name__ == "__main__":
    main()
