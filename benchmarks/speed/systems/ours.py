"""tagchain, with its default settings."""

from pathlib import Path

from benchmarks.speed.systems import TAGCHAIN, BatchTagger, TaggedSentences
from tagchain import Tagger


def train(sentences: TaggedSentences, path: Path) -> None:
    Tagger.train(sentences, **TAGCHAIN.settings).save(path)


def load(path: Path) -> BatchTagger:
    return Tagger.load(path).tag_sents
