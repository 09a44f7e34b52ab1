"""The corpora and settings of the findings. Each comparison is kept in the user's cache folder."""

import hashlib
import json
import logging
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.speed.cache import FOLDER
from tagchain import __version__
from tagchain.evaluation.comparison.comparison import compare_lengths
from tagchain.evaluation.comparison.summary import summarise_comparison
from tagchain.evaluation.in_definition.loading import Document, load_documents, sentences_of
from tagchain.evaluation.in_definition.study import RuleStudy, study_rules
from tagchain.files import atomic_output
from tagchain.training.recipe import Recipe

LENGTHS = (2, 3, 5, 8, 12)
WEIGHTINGS: dict[str, dict[str, Any]] = {
    "learned": {},
    "learned, min count 1": {"min_count": 1},
    "learned, no context": {"context": False},
    "learned, no context, min count 1": {"context": False, "min_count": 1},
    "counts": {"weights": "counts"},
    "strict": {"weights": "strict"},
}

Summary = dict[str, Any]
"""What `tagchain compare --json` prints."""


class Source(NamedTuple):
    name: str
    tagset: str | None
    whole: str  # the files measured in definition
    train: str
    test: str | None
    first_text: int | float  # Ta: the paper's own, or as large a share as its first text
    lengths: tuple[int, ...] = LENGTHS
    weightings: tuple[str, ...] = tuple(WEIGHTINGS)


_SEQUOIA = "fr_sequoia/*.gz", "fr_sequoia/train.conllu.gz", "fr_sequoia/test.conllu.gz"
_ARABIC = "ar_padt/r1.2-*.gz", "ar_padt/r1.2-dev.conllu.gz", "ar_padt/r1.2-test.conllu.gz"
_BROWN = "brown/*.gz", "brown/train.txt.gz", "brown/test.txt.gz"
SOURCES = (
    Source("SUSANNE", None, "susanne/all.tsv.gz", "susanne/all.tsv.gz", None, 101),
    Source("Sequoia UPOS+FEATS", "upos+feats", *_SEQUOIA, 1 / 31),
    Source("Arabic PADT", "xpos", *_ARABIC, 1 / 53),
    Source("Sequoia UPOS", "upos", *_SEQUOIA, 1 / 31),
    Source("Brown", None, *_BROWN, 1 / 500, (3, 12), ("learned", "counts", "strict")),
)


@dataclass(frozen=True)
class Subject:
    source: Source
    folder: Path

    @cached_property
    def study(self) -> RuleStudy:
        return self._study(self.source.first_text)

    @cached_property
    def tenth_study(self) -> RuleStudy:
        return self._study(0.1)

    def comparison(self, weighting: str) -> Summary:
        source, training = self.source, WEIGHTINGS[weighting]
        recipe = None if "weights" in training else Recipe()
        digest = hashlib.sha256(repr((source[1:7], training, recipe, __version__)).encode())
        for pattern in filter(None, (source.train, source.test)):
            digest.update((self.folder / pattern).read_bytes())
        kept = FOLDER / f"rule-length-{digest.hexdigest()[:16]}.json"
        if not kept.exists():
            logging.getLogger("benchmarks").info(f"Training on {source.name}: {weighting}")
            test = self._load(source.test) if source.test else None
            found = compare_lengths(self._load(source.train), source.lengths, test=test, **training)
            FOLDER.mkdir(parents=True, exist_ok=True)
            with atomic_output(kept) as file:
                file.write(json.dumps(summarise_comparison(found)).encode())
        summary: Summary = json.loads(kept.read_text())
        return summary

    def _study(self, part: int | float) -> RuleStudy:
        sentences = sentences_of(self._load(self.source.whole))
        return study_rules(sentences, part=part, samples=0, halvings=0)

    def _load(self, pattern: str) -> list[Document]:
        paths = sorted(self.folder.glob(pattern)) or [self.folder / pattern]
        return load_documents(paths, self.source.tagset)[0]
