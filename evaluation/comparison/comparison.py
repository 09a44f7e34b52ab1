"""Train several rule lengths on the same sentences, and score them on the same others."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from tagchain import defaults
from tagchain.core.normalisation import normalise
from tagchain.errors import InputError
from tagchain.files import PathLike
from tagchain.fst.arrays import Flags, Ints, Longs
from tagchain.fst.rule_coverage import longest_accepting
from tagchain.fst.rules import count_rules
from tagchain.model.settings import Settings
from tagchain.progress import Progress, silent
from tagchain.training.data.silver import open_silver
from tagchain.training.data.sources import Sources, as_paths

from ..in_definition.loading import Document, sentences_of
from ..in_definition.measures import share
from ..in_definition.settings import StudySettings
from ..in_definition.stream import TagStream, require_same_tagset
from ..in_definition.study import RuleStudy, study_rules
from .features import HiddenForms, require_features
from .results import Contrast, Protocol, Result, Trial, contrast, run_trial, warm_up
from .splits import Fold, Split, split_corpus

_CLASSIC_LENGTH = 3
_BAND_STARTS = (1, 6, 11, 21, 31, 51)


@dataclass(frozen=True)
class Comparison:
    settings: Settings  # those of the longest n and the first seed
    split: Split
    results: list[Result]  # by increasing n
    contrasts: list[Contrast]  # each n but the baseline's
    study: RuleStudy  # of the corpus, less any separate test corpus
    silver: list[str]  # the names of the model-labelled corpora that each model also learned from
    lexicons: list[str]
    texts: list[str]

    @cached_property
    def repeated(self) -> Flags:
        """Which held-out sentences also occur, word for word, in what was trained on."""
        return np.concatenate(list(map(_repeated, self.split.folds)))

    def accepted_share(self, n: int, shortest: int = 1) -> float | None:
        """The share of held-out sentences whose right tags are a chain of attested n-rules.

        One shorter than n must itself be a rule. Those under `shortest` words are left out.
        """
        accepted = self._longest_accepting[self._lengths >= shortest] >= n
        return share(int(accepted.sum()), len(accepted))

    @cached_property
    def _lengths(self) -> Ints:
        return np.array(list(map(len, self.split.sentences)), np.int32)

    @cached_property
    def _longest_accepting(self) -> Ints:
        return np.concatenate([_accepting(fold, self.settings.n) for fold in self.split.folds])

    @cached_property
    def length_bands(self) -> dict[str, Flags]:
        """The held-out sentences of each range of lengths that has any."""
        lengths = self._lengths
        bands = {f"{a}–{b - 1}": (a <= lengths) & (lengths < b) for a, b in pairwise(_BAND_STARTS)}
        bands[f"over {_BAND_STARTS[-1] - 1}"] = lengths >= _BAND_STARTS[-1]
        return {name: flags for name, flags in bands.items() if flags.any()}


def compare_lengths(
    documents: Sequence[Document],
    lengths: Iterable[int] = defaults.COMPARED_LENGTHS,
    *,
    test: Sequence[Document] | None = None,
    folds: int | None = None,
    seeds: int = 1,
    silver: PathLike | Iterable[PathLike] | None = None,
    lexicon: PathLike | Iterable[PathLike] | None = None,
    text: PathLike | Iterable[PathLike] | None = None,
    by: str | Iterable[str] = (),
    progress: Progress = silent,
    **training: Any,
) -> Comparison:
    """Train a tagger for each rule length, and return their scores on the same held-out text.

    A document is a list of (word, tag) sentences; text without documents is one document.
    `silver`, `lexicon`, `text` and `training` (`weights`, `context`, `min_count` and the first
    `seed`) are as for `Tagger.train`. `by` names features, such as "Mood", whose errors are
    counted. The baseline is n = 3 if that is compared with something longer, and otherwise the
    least n. Raises InputError if the text cannot be split, trained on or scored.
    """
    each = [Settings(n, **training) for n in sorted(set(lengths))]
    if not each or seeds < 1:
        raise InputError("a comparison needs at least one length and one seed")
    longest = each[-1]
    seeds = seeds if longest.weights == "learned" else 1  # counting draws nothing at random
    labelled = list(map(open_silver, as_paths(silver)))
    sources = Sources(None, as_paths(lexicon), as_paths(text), labelled)
    features = [by] if isinstance(by, str) else list(dict.fromkeys(by))
    protocol = Protocol(sources, features, HiddenForms(sources.texts, features, longest.seed))
    _require_files([*sources.lexicons, *sources.texts])
    split = split_corpus(documents, test, folds)
    if not any(tag for sentence in split.sentences for _, tag in sentence):
        raise InputError("no held-out word has a tag, so there is nothing to score")
    require_features(split.sentences, features)
    if test is not None:
        require_same_tagset(*split.folds[0], "--test")
    max_p = max(StudySettings.max_p, longest.n)
    reach = {"max_p": max_p, "max_q": max(StudySettings.max_q, max_p + 1), "seed": longest.seed}
    study = study_rules(sentences_of(documents), rules_from=None, progress=progress, **reach)

    def trials(settings: Settings, run: int) -> list[Trial]:
        seeded = replace(settings, seed=settings.seed + run)
        name = f"n = {settings.n}, seed {seeded.seed}" if seeds > 1 else f"n = {settings.n}"
        return [
            run_trial(
                fold, seeded, protocol, _prefixed(progress, f"{name}, fold {at}" if folds else name)
            )
            for at, fold in enumerate(split.folds, 1)
        ]

    warm_up(split.folds[0], longest)
    results = [Result(one.n, [trials(one, run) for run in range(seeds)]) for one in each]
    baseline = next((r for r in results[:-1] if r.n == _CLASSIC_LENGTH), results[0])
    contrasts = [contrast(baseline, r, split, longest.seed) for r in results if r is not baseline]
    paths = [each.name for each in labelled], sources.lexicons, sources.texts
    names = ([Path(path).name for path in each] for each in paths)
    return Comparison(longest, split, results, contrasts, study, *names)


def _require_files(paths: Sequence[PathLike]) -> None:
    for path in paths:
        if str(path) == "-" or Path(path).is_fifo():
            raise InputError(f"{path} is read for each model, so it must be a file, not a pipe")


def _prefixed(progress: Progress, name: str) -> Progress:
    return lambda stage, done, total: progress(f"{name}: {stage}", done, total)


def _repeated(fold: Fold) -> Flags:
    train, test = ([tuple(normalise(word) for word, _ in s) for s in part] for part in fold)
    return np.array(list(map(set(train).__contains__, test)))


def _accepting(fold: Fold, n: int) -> Ints:
    numbers: dict[str, int] = {}
    train, test = (TagStream.encode(part, numbers) for part in fold)
    by_run = longest_accepting(count_rules(train.labels, n), test.labels)
    # An untagged word cuts a sentence into runs, all of which must be accepted.
    runs_before: Longs = np.cumsum(test.labels < 0) - (test.labels < 0)
    return np.minimum.reduceat(by_run, runs_before[test.offsets[:-1]])
