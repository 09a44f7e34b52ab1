"""Score a model in training on held-out sentences."""

from collections.abc import Sequence

import numpy as np

from tagchain.fst.arrays import Ints, offsets_of

from ...core.batch import Batch, batched
from ...core.sentence import Sentence
from ...core.spans import Scheme, span_matches
from ...core.tagset import Tagset
from ...corpus.tagged import Corpus
from ...model.model import Model
from ...tagging.pipeline import Pipeline
from ..data.gold import UNTAGGED, allowed_tags, read_gold
from ..data.spans import span_gold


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
        tags = predicted_tags(model, self._sentences)
        if not model.spans:
            return float(self._allowed[self._labels, tags][self._scored].mean())
        expected = [sentence.columns["tag"] for sentence in self._sentences]
        found = np.split(np.array(model.tagset.names)[tags], offsets_of(list(map(len, expected))))
        return span_matches(expected, (labels.tolist() for labels in found[1:-1])).f1


def predicted_tags(model: Model, sentences: Sequence[Sentence]) -> Ints:
    """The number of the tag that the model gives to each word in turn."""
    pipeline = Pipeline.of(model)
    decodings = (pipeline.decode(Batch.of_sentences(group)) for group in batched(sentences))
    return np.concatenate([each.path_labels(each.path_edges()) for each in decodings])
