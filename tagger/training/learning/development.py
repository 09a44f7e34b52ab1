"""Score a model in training on held-out sentences."""

from dataclasses import replace

import numpy as np

from ...core.batch import Batch, batched
from ...core.spans import Scheme, span_matches
from ...core.tagset import Tagset
from ...corpus.tagged import Corpus
from ...model.model import Model
from ...tagging.pipeline import Pipeline
from ..data.gold import UNTAGGED, allowed_tags, read_gold
from ..data.material import span_gold


class Development:
    """A partly tagged word is right if its tag says as much; an untagged one is skipped."""

    def __init__(self, corpus: Corpus, tagset: Tagset, spans: Scheme | None) -> None:
        self.name = f"{corpus.name}, in span F1" if spans else corpus.name
        corpora = [corpus.sentences]
        gold = span_gold(corpora) if spans else read_gold(corpora, tagset.kind)
        self._sentences = [sentence for sentence, _ in gold.sentences]
        self._labels = np.concatenate([labels for _, labels in gold.sentences])
        self._allowed = allowed_tags(gold.labels, tagset)
        self._scored = np.array([label != UNTAGGED for label in gold.labels])[self._labels]

    def accuracy(self, model: Model) -> float:
        """The share of words that are right or, for a span model, span F1."""
        pipeline = Pipeline.of(model)
        copies = (replace(each, columns=dict(each.columns)) for each in self._sentences)
        batches = map(Batch.of_sentences, batched(copies))
        tagged = [pipeline.tags(batch) for batch in batches]
        if model.spans:
            found = (each.columns["tag"] for batch in tagged for each in batch.sentences())
            return span_matches((each.columns["tag"] for each in self._sentences), found).f1
        tags = np.concatenate([batch.columns["tag"].rows for batch in tagged])
        return float(self._allowed[self._labels, tags][self._scored].mean())
