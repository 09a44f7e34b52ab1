"""The taggers that are compared, behind one interface.

An adapter has `train(sentences, path)` and `load(path)`, which returns the system's batch call.
That of a system which comes trained has `locate()` in place of `train`.
Adapters are imported only in the process that measures them, so that memory is each one's own.
"""

from collections.abc import Callable, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

TaggedSentences = list[list[tuple[str, str]]]
BatchTagger = Callable[[list[list[str]]], Sequence[Sequence[str | tuple[str, str]]]]
"""Gives each word its tag, or a (word, tag) pair: whichever the system's own call returns."""


class System(NamedTuple):
    name: str
    distribution: str
    module: str
    settings: dict[str, Any]

    def adapter(self) -> ModuleType:
        return import_module(f"{__name__}.{self.module}")


TAGCHAIN = System("tagchain", "tagchain", "ours", {"n": 12})
FINITE_STATE = System("tagchain, no context", "tagchain", "finite_state", {"context": False})
BUNDLED = System("tagchain `en`", "tagchain", "bundled", {})
SPACY = System(
    "spaCy small", "en_core_web_sm", "spacy_small", {"exclude": ["parser", "ner", "lemmatizer"]}
)
TEACHER = System("The teacher of `en`", "transformers", "teacher", {})
PRETRAINED = (BUNDLED, SPACY, TEACHER)
CRFSUITE = System(
    "python-crfsuite",
    "python-crfsuite",
    "crfsuite",
    {"c1": 0.05, "c2": 0.02, "max_iterations": 100, "feature.possible_transitions": True},
)
NLTK = System("NLTK perceptron", "nltk", "nltk_perceptron", {"nr_iter": 5})
RUSTLING = System("rustling", "rustling", "rustling_perceptron", {"random_seed": 0})

# UDPipe's defaults, 100 epochs and 20 iterations, take about an hour. Its tagging speed comes from
# the networks' size and the features, which stay at their defaults.
UDPIPE = System(
    "UDPipe 1",
    "ufal.udpipe",
    "udpipe",
    {
        "tokenizer": "none",
        "tagger": "iterations=8;use_lemma=0;provide_lemma=0;use_xpostag=0;provide_xpostag=0;"
        "use_feats=0;provide_feats=0",
    },
)
UDPIPE_PIPELINE = UDPIPE._replace(
    name="UDPipe 1, raw text", settings={"tokenizer": "epochs=10", "tagger": "iterations=5"}
)
