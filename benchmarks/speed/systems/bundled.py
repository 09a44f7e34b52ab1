"""The bundled `en`, which gives UPOS, XPOS and FEATS at once."""

from pathlib import Path

from benchmarks.speed.systems import BatchTagger
from tagchain import Tagger
from tagchain.model.store import locate_model


def locate() -> Path:
    return locate_model("en")


def load(path: Path) -> BatchTagger:
    return Tagger.load(path).tag_sents
