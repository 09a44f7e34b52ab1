"""Score a model in training on held-out sentences."""

import numpy as np

from tagchain.corpus.tagged import Corpus
from tagchain.lexicon.word_graph import build_graph
from tagchain.model.model import Model
from tagchain.model.tagset import Tagset
from tagchain.tagging.batches import batched
from tagchain.tagging.decoder import Decoder
from tagchain.training.gold import UNTAGGED, allowed_tags, read_gold


class Development:
    """A partly tagged word is right if its tag says as much; an untagged one is skipped."""

    def __init__(self, corpus: Corpus, tagset: Tagset) -> None:
        self.name = corpus.name
        gold = read_gold([corpus.sentences], tagset.kind)
        batches = batched(sentence.forms for sentence, _ in gold.sentences)
        self._graphs = list(map(build_graph, batches))
        self._labels = np.concatenate([labels for _, labels in gold.sentences])
        self._allowed = allowed_tags(gold.labels, tagset)
        self._scored = np.array([label != UNTAGGED for label in gold.labels])[self._labels]

    def accuracy(self, model: Model) -> float:
        decoder, tags = Decoder(model), []
        for graph in self._graphs:
            decoding = decoder.search(graph, decoder.lattices(graph), "fast", exact=False)
            tags.append(decoding.lattices.label[decoding.paths.arc])
        return float(self._allowed[self._labels, np.concatenate(tags)][self._scored].mean())
