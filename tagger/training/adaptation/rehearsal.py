"""Made-up sentences like those that a model was trained on, so that adapting it forgets little.

A model holds the tag sequences of its corpora, and the usual tags of each word. Each sequence is
filled with words of its tags, and labelled by the model itself.
"""

import numpy as np

from tagchain.fst.rules import GAP

from ...core.batch import Batch
from ...core.hashing import Strings
from ...core.sentence import Sentence
from ...lexicon.dictionary import TRAITS, Dictionary
from ...model.model import Model
from ...tagging.pipeline import Pipeline
from ..data.dictionaries import coarse_name
from ..data.gold import GoldSentence, Label, Labeller

_SHORTEST = 2
_WEIGHT_OF_FREQUENCY = np.array([1.0, 2.5, 6.0, 60.0])
_SECOND_TAG_SHARE = 0.15


def rehearsal(
    model: Model, seen: Dictionary, words: int, labeller: Labeller, seed: int
) -> list[GoldSentence]:
    """About that many words. `seen` holds the model's training forms."""
    random, stream = np.random.default_rng(seed), model.training_tags
    ends = np.flatnonzero(stream == GAP)
    starts = np.append(0, ends[:-1] + 1)
    runs = random.permutation(np.flatnonzero(ends - starts >= _SHORTEST))
    runs = runs[: 1 + np.searchsorted(np.cumsum((ends - starts)[runs]), words)]
    if not len(runs):
        return []
    tags = np.concatenate([stream[starts[run] : ends[run]] for run in runs])

    traits, forms = seen.traits[seen.rows], np.array(seen.forms(), object)
    first, second = (traits[:, TRAITS.index(name)] for name in ("first", "fine#2"))
    weights = _WEIGHT_OF_FREQUENCY[seen.frequencies(set(map(coarse_name, model.tagset.tags)))]
    names, filled = Strings.of(model.tagset.names).keys(), random.choice(forms, len(tags))
    for tag in np.unique(tags).tolist():
        chances = weights * ((first == names[tag]) + _SECOND_TAG_SHARE * (second == names[tag]))
        if chances.any():
            places = np.flatnonzero(tags == tag)
            filled[places] = random.choice(forms, len(places), p=chances / chances.sum())

    cuts = np.cumsum((ends - starts)[runs])[:-1]
    sentences = [part.tolist() for part in np.split(filled, cuts)]
    decoding = Pipeline.of(model).decode(Batch.of_words(sentences))
    numbers = np.array([labeller.number(Label(tag, complete=True)) for tag in model.tagset.tags])
    labels = np.split(numbers[decoding.path_labels(decoding.path_edges())], cuts)
    return [
        GoldSentence(Sentence(s), own.tolist()) for s, own in zip(sentences, labels, strict=True)
    ]
