"""Expected calibration error of word and sentence confidences, on gold words."""

import argparse
import os
import sys
from pathlib import Path

import numpy as np

from benchmarks.accuracy import header, load, row, train
from tagchain import Tagger
from tagchain.core.sentence import Sentence
from tagchain.core.tag_columns import tags_of

BINS = 15
TRAINED = [
    ("en_ewt", "upos"),
    ("fr_sequoia", "upos"),
    ("en_ewt", "xpos"),
    ("fr_sequoia", "upos+feats"),
]
BUNDLED = [("en_ewt", "en"), ("fr_sequoia", "fr")]


def calibration_error(confidences: list[float], right: list[bool]) -> float:
    """The gap between confidence and accuracy in bins of equal width, weighted by their sizes."""
    bins = np.minimum((np.array(confidences) * BINS).astype(int), BINS - 1)
    return float(np.abs(np.bincount(bins, np.subtract(confidences, right))).sum() / len(right))


def measure(tagger: Tagger, sentences: list[Sentence]) -> list[float]:
    """Accuracy, mean confidence, and the calibration errors of words and of sentences."""
    assessed = tagger.assess_sents(sentence.forms for sentence in sentences)
    answers = (tags_of(sentence, tagger.model.tagset.kind) for sentence in sentences)
    marks = [
        [word.tag == tag for word, tag in zip(found.words, tags, strict=True)]
        for found, tags in zip(assessed, answers, strict=True)
    ]
    right = [mark for sentence in marks for mark in sentence]
    confidences = [word.confidence for found in assessed for word in found.words]
    return [
        float(np.mean(right)),
        float(np.mean(confidences)),
        calibration_error(confidences, right),
        calibration_error([found.confidence for found in assessed], list(map(all, marks))),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    split = parser.parse_args().split
    corpora = Path(os.environ.get("TAGCHAIN_CORPORA", ""))
    if not all((corpora / corpus).is_dir() for corpus, _ in TRAINED):
        sys.exit("Set TAGCHAIN_CORPORA to the folder that holds en_ewt/ and fr_sequoia/.")

    header("Corpus", "Model", "Accuracy", "Mean confidence", "Word ECE", "Sentence ECE")
    for corpus, tagset in TRAINED:
        row(corpus, tagset, *measure(train(corpus, tagset), load(corpus, split).sentences))
    # The bundled models may have been trained on the development splits.
    for corpus, name in BUNDLED if split == "test" else ():
        row(corpus, f"bundled {name}", *measure(Tagger.load(name), load(corpus, split).sentences))


if __name__ == "__main__":
    main()
