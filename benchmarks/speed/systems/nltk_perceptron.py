"""NLTK's averaged perceptron."""

import json
import random
from pathlib import Path

from nltk.tag.perceptron import PerceptronTagger

from benchmarks.speed.systems import NLTK, BatchTagger, TaggedSentences


def train(sentences: TaggedSentences, path: Path) -> None:
    random.seed(0)  # NLTK shuffles with the global generator
    tagger = PerceptronTagger(load=False)
    tagger.train(sentences, **NLTK.settings)
    path.write_text(json.dumps(tagger.encode_json_obj()))


def load(path: Path) -> BatchTagger:
    return PerceptronTagger.decode_json_obj(json.loads(path.read_text())).tag_sents
