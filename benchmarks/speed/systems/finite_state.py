"""tagchain without context: the tagger that `export` writes."""

from pathlib import Path

from benchmarks.speed.systems import FINITE_STATE, BatchTagger, TaggedSentences
from tagchain import Tagger


def train(sentences: TaggedSentences, path: Path) -> None:
    Tagger.train(sentences, **FINITE_STATE.settings).save(path)


def load(path: Path) -> BatchTagger:
    return Tagger.load(path).tag_sents
