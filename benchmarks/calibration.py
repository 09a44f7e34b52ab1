"""Expected calibration error of word and sentence confidences, on gold words."""

import argparse
import os
import sys
from pathlib import Path

import numpy as np

from tagchain import Tagger
from tagchain.corpus.reading import read
from tagchain.corpus.tagsets import tags_of

BINS = 15
TRAINED = [
    ("en_ewt", "upos"),
    ("fr_sequoia", "upos"),
    ("en_ewt", "xpos"),
    ("en_ewt", "upos+feats"),
    ("fr_sequoia", "upos+feats"),
]
BUNDLED = [("en_ewt", "en"), ("fr_sequoia", "fr")]


def calibration_error(confidences: list[float], right: list[bool]) -> float:
    """The gap between confidence and accuracy in bins of equal width, weighted by their sizes."""
    bins = np.minimum((np.array(confidences) * BINS).astype(int), BINS - 1)
    return float(np.abs(np.bincount(bins, np.subtract(confidences, right))).sum() / len(right))


def measure(tagger: Tagger, gold: Path) -> list[float]:
    """Accuracy, mean confidence, and the calibration errors of words and of sentences."""
    sentences = list(read(gold))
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

    def report(corpus: str, model: str, tagger: Tagger) -> None:
        figures = measure(tagger, corpora / corpus / f"{split}.conllu.gz")
        cells = [corpus, model, *(f"{100 * figure:.2f}" for figure in figures)]
        print("|", " | ".join(cells), "|", flush=True)

    print("| Corpus | Model | Accuracy | Mean confidence | Word ECE | Sentence ECE |")
    print("|---|---|--:|--:|--:|--:|")
    for corpus, tagset in TRAINED:
        sentences = read(corpora / corpus / "train.conllu.gz")
        report(corpus, tagset, Tagger.train(sentences, tagset=tagset))
    # The bundled models may have been trained on the development splits.
    for corpus, name in BUNDLED if split == "test" else ():
        report(corpus, f"bundled {name}", Tagger.load(name))


if __name__ == "__main__":
    main()
