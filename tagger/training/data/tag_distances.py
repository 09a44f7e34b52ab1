"""Which tags are found in the same places, so that a new one can borrow from the others."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tagchain.fst.arrays import Doubles

from ...core.sentence import EMPTY
from ...core.tagset import Tag

OTHER_CATEGORY = 10.0
"""The least distance between tags of different parts of speech."""
_LEAST_WEIGHT = 0.05
_USUAL_WEIGHT = 0.5


def feature_weights(examples: Iterable[tuple[str, Tag]]) -> dict[str, float]:
    """How much of each feature the word before foretells, given pairs of that word and a tag.

    A pronoun tells the person of its verb and not the tense. So a tense that the treebank lacks is
    nearer to another tense than to another person.
    """
    counts: defaultdict[str, defaultdict[str, Counter[str]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for (before, tag), count in Counter(examples).items():
        for name, value in _features(tag).items():
            counts[name][before][value] += count
    weights = {}
    for name, by_word in counts.items():
        repeated = [values for values in by_word.values() if values.total() > 2]
        overall: Counter[str] = Counter()
        for values in repeated:
            overall.update(values)
        blind = _errors(overall)
        removed = (blind - sum(map(_errors, repeated))) / blind if blind else _USUAL_WEIGHT
        weights[name] = _LEAST_WEIGHT + removed
    return weights


def distances(tags: Sequence[Tag], others: Sequence[Tag], weights: Mapping[str, float]) -> Doubles:
    """A row for each of `tags`: the summed weights of the features on which another differs."""
    described = [_features(tag) | {"upos": tag.upos} for tag in (*tags, *others)]
    total = np.zeros((len(tags), len(others)))
    for name in sorted({name for features in described for name in features}):
        values = np.unique([each.get(name, EMPTY) for each in described], return_inverse=True)[1]
        weight = OTHER_CATEGORY if name == "upos" else weights.get(name, _USUAL_WEIGHT)
        total += weight * (values[: len(tags), None] != values[len(tags) :])
    return total


def _features(tag: Tag) -> dict[str, str]:
    features = dict(pair.partition("=")[::2] for pair in tag.feats.split("|") if "=" in pair)
    return features | ({"xpos": tag.xpos} if tag.xpos != EMPTY else {})


def _errors(values: Counter[str]) -> int:
    return values.total() - max(values.values(), default=0)
