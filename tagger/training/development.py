"""Score a model in training on held-out sentences."""

import numpy as np

from ..core.batch import Batch, batched
from ..core.tagset import Tagset
from ..corpus.tagged import Corpus
from ..model.model import Model
from ..tagging.decoder import Decoder
from ..tagging.pipeline import Pipeline
from .gold import UNTAGGED, allowed_tags, read_gold


class Development:
    """A partly tagged word is right if its tag says as much; an untagged one is skipped."""

    def __init__(self, corpus: Corpus, tagset: Tagset) -> None:
        self.name = corpus.name
        gold = read_gold([corpus.sentences], tagset.kind)
        batches = batched(sentence.forms for sentence, _ in gold.sentences)
        self._batches = list(map(Batch.of_words, batches))
        self._labels = np.concatenate([labels for _, labels in gold.sentences])
        self._allowed = allowed_tags(gold.labels, tagset)
        self._scored = np.array([label != UNTAGGED for label in gold.labels])[self._labels]

    def accuracy(self, model: Model) -> float:
        pipeline = Pipeline(Decoder(model))
        tags = [
            pipeline.with_tags(b, pipeline.search(b)).columns["tag"].rows for b in self._batches
        ]
        return float(self._allowed[self._labels, np.concatenate(tags)][self._scored].mean())
