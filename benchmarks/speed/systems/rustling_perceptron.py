"""rustling's averaged perceptron, written in Rust."""

from pathlib import Path

from rustling.perceptron_pos_tagger import AveragedPerceptron

from benchmarks.speed.systems import RUSTLING, BatchTagger, TaggedSentences


def train(sentences: TaggedSentences, path: Path) -> None:
    tagger = AveragedPerceptron(**RUSTLING.settings)
    tagger.fit(
        [[word for word, _ in sentence] for sentence in sentences],
        [[tag for _, tag in sentence] for sentence in sentences],
    )
    tagger.save(path)


def load(path: Path) -> BatchTagger:
    tagger = AveragedPerceptron()
    tagger.load(path)
    return tagger.predict
