"""How many planted errors `tagchain audit` puts near the top of its list."""

import random
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from tagchain.cli.terminal import print_table
from tagchain.concordance.context import WrittenText
from tagchain.core.batch import Batch
from tagchain.corpus.source import Source
from tagchain.corpus.tagged import Corpus, load_corpus
from tagchain.evaluation.audit.doubts import audit_corpora

PLANTED = 200
DEPTHS = (200, 400)


@click.command()
@click.argument("corpora", envvar="TAGCHAIN_CORPORA", type=click.Path(exists=True, path_type=Path))
@click.option("--plantings", default=3, show_default=True, help="Each has its own seed, from 0.")
def main(corpora: Path, plantings: int) -> None:
    """Plant errors in Sequoia's train, and audit it. CORPORA holds fr_sequoia."""
    corpus = load_corpus(corpora / "fr_sequoia" / "train.conllu.gz", Source())
    rows = []
    for seed in range(plantings):
        spoiled, true_tags = plant_errors(corpus, seed)
        start = time.process_time()
        doubts = audit_corpora([spoiled], "upos").doubts
        seconds = time.process_time() - start
        found = (sum(doubt.line in true_tags for doubt in doubts[:depth]) for depth in DEPTHS)
        mended = sum(true_tags.get(each.line) == each.suggestion for each in doubts[: DEPTHS[-1]])
        rows.append((seed, *found, mended, f"{seconds:.0f}"))
    titles = (f"In the first {depth}" for depth in DEPTHS)
    print_table(("Seed", *titles, "With the true tag suggested", "CPU seconds"), rows)


def plant_errors(corpus: Corpus, seed: int) -> tuple[Corpus, dict[int, str]]:
    """Give words another UPOS that their form has. Also returns the true tags, by line."""
    sentences = [replace(s, columns={"upos": list(s.columns["upos"])}) for s in corpus.sentences]
    words = [(sentence, at) for sentence in sentences for at in range(len(sentence))]
    tags_of_form = defaultdict(set)
    for sentence, at in words:
        tags_of_form[sentence.forms[at]].add(sentence.columns["upos"][at])
    ambiguous = [(s, at) for s, at in words if len(tags_of_form[s.forms[at]]) > 1]
    chance, true_tags = random.Random(seed), {}
    for sentence, at in chance.sample(ambiguous, PLANTED):
        tags = sentence.columns["upos"]
        text = WrittenText(Batch.of_sentences([sentence]).finished(), "conllu")
        true_tags[int(text.lines(np.array([at]))[0])] = tags[at]
        tags[at] = chance.choice(sorted(tags_of_form[sentence.forms[at]] - {tags[at]}))
    return replace(corpus, sentences=sentences), true_tags


if __name__ == "__main__":
    main()
