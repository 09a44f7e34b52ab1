"""Train on other languages with no option, and measure the models from raw text.

python benchmarks/languages.py [--keep FOLDER] [TREEBANK]...

The treebanks are read from TAGCHAIN_CORPORA. `--keep` saves the models there.
"""

import argparse
import os
import time
from dataclasses import replace
from pathlib import Path

from tagchain import Tagger
from tagchain.core.batch import BATCH_WORDS, Batch
from tagchain.core.raw_text import RawText, gathered
from tagchain.corpus.tagged import Corpus, load_corpora
from tagchain.evaluation.in_use.raw_text import raw_text, score_raw

# The split to train on, where it is not `train`. Arabic-PUD has only `test`.
TREEBANKS = {
    "zh_gsd": "train",
    "ja_gsd": "train",
    "ar_pud": "test",
    "pt_bosque": "train",
    "es_gsd": "dev",
    "de_gsd": "dev",
}
ARABIC_TRAINING_SENTENCES = 800
MEASURES = ("tokens", "words", "sentences", "upos")
TIMED_CHARACTERS = 500_000


def load(name: str, split: str) -> Corpus:
    return load_corpora([Path(os.environ["TAGCHAIN_CORPORA"], name, f"{split}.conllu.gz")])[0][0]


def splits(name: str) -> tuple[Corpus, Corpus]:
    train, test = load(name, TREEBANKS[name]), load(name, "test")
    if TREEBANKS[name] != "test":
        return train, test
    cut = ARABIC_TRAINING_SENTENCES
    return replace(train, sentences=train.sentences[:cut]), replace(
        test, sentences=test.sentences[cut:]
    )


def characters_a_second(tagger: Tagger, corpus: Corpus) -> float:
    """From text to tagged columns, in processor time: the best of three runs."""
    text = raw_text(corpus.sentences)[:TIMED_CHARACTERS]
    seconds = []
    for _ in range(3):
        start = time.process_time()
        for group in gathered(tagger.pipeline.segmenter.scan([text]), BATCH_WORDS):
            tagger.pipeline.run(Batch.of_text(RawText.joined(group)))
        seconds.append(time.process_time() - start)
    return len(text) / min(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("treebanks", nargs="*", default=list(TREEBANKS))
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    print("| Treebank | Tokens | Words | Sentences | UPOS | Characters a second |")
    print("|---" * 6 + "|")
    for name in options.treebanks:
        train, test = splits(name)
        tagger = Tagger.train(train.sentences, tagset="upos")
        if options.keep:
            tagger.save(options.keep / f"{name}.model")
        scores = score_raw(tagger, test)
        cells = " | ".join(f"{100 * scores[measure].f1:.2f}" for measure in MEASURES)
        print(f"| {name} | {cells} | {characters_a_second(tagger, train):,.0f} |", flush=True)
    speed = characters_a_second(Tagger.load("en"), load("en_ewt", "train"))
    print(f"\nThe bundled English model: {speed:,.0f} characters a second.")


if __name__ == "__main__":
    main()
