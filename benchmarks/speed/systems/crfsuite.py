"""python-crfsuite: a first-order conditional random field with the usual features."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import pycrfsuite

from benchmarks.speed.systems import CRFSUITE, BatchTagger, TaggedSentences

# A word's features when it stands at -2, -1, 0, +1 and +2 from the word being tagged.
Views = tuple[list[bytes], ...]


def train(sentences: TaggedSentences, path: Path) -> None:
    trainer = pycrfsuite.Trainer("lbfgs", CRFSUITE.settings, verbose=False)
    features = _feature_extractor()
    for sentence in sentences:
        trainer.append(features([word for word, _ in sentence]), [tag for _, tag in sentence])
    trainer.train(str(path))


def load(path: Path) -> BatchTagger:
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    features = _feature_extractor()
    return lambda sentences: [tagger.tag(features(words)) for words in sentences]


def _feature_extractor() -> Callable[[list[str]], list[list[bytes]]]:
    # Strings are built and encoded once for each word type, so that the time is CRFsuite's own.
    views_of = cache(_views)
    margin = [_views("")] * 2

    def features(words: list[str]) -> list[list[bytes]]:
        views = [*margin, *map(views_of, words), *margin]
        windows = zip(views, views[1:], views[2:], views[3:], views[4:], strict=False)
        return [[*a[0], *b[1], *c[2], *d[3], *e[4]] for a, b, c, d, e in windows]

    return features


def _views(word: str) -> Views:
    lower = word.lower()
    flags = {
        "title": word.istitle(),
        "upper": word.isupper(),
        "digit": any(map(str.isdigit, word)),
        "hyphen": "-" in word,
    }
    own = [
        *("bias", f"w={word}", f"l={lower}"),
        *(f"s{length}={lower[-length:]}" for length in range(1, 5)),
        *(f"p{length}={lower[:length]}" for length in range(1, 4)),
        *(name for name, holds in flags.items() if holds),
    ]
    views = (
        [f"-2={lower}"],
        [f"-1={lower}", f"-1s={lower[-3:]}"],
        own,
        [f"+1={lower}", f"+1s={lower[-3:]}"],
        [f"+2={lower}"],
    )
    return tuple([feature.encode() for feature in view] for view in views)
