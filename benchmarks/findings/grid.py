"""What the findings measure. Each comparison is kept in the user's cache folder when it ends."""

import hashlib
import json
import logging
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from click.testing import CliRunner

from benchmarks.speed.cache import FOLDER
from tagchain.cli.main import main
from tagchain.evaluation.in_definition.loading import load_documents, sentences_of
from tagchain.evaluation.in_definition.study import RuleStudy, study_rules
from tagchain.files import atomic_output, open_text

Summary = dict[str, Any]
"""What `tagchain compare --json` prints."""


class Run(NamedTuple):
    """One `tagchain compare` of n = 3 and 12. Paths are within the folder of corpora."""

    corpus: str
    arguments: str
    silver: str = ""
    silver_step: int = 1  # of the silver text, one sentence in so many is taken

    def summary(self, folder: Path) -> Summary:
        arguments = [str(folder / word) if "/" in word else word for word in self.arguments.split()]
        digest = hashlib.sha256(repr(self[1:]).encode())
        for name in (*self.arguments.split(), self.silver):
            digest.update((folder / name).read_bytes() if "/" in name else b"")
        kept = FOLDER / f"rule-length-{digest.hexdigest()[:16]}.json"
        if not kept.exists():
            logging.getLogger("benchmarks").info(f"compare {self.arguments} {self.silver}")
            FOLDER.mkdir(parents=True, exist_ok=True)
            silver = ["--silver", str(self._silver_file(folder))] if self.silver else []
            result = CliRunner().invoke(
                main, ["compare", *arguments, *silver, "--json"], catch_exceptions=False
            )
            if result.exit_code:
                raise RuntimeError(result.stderr)
            with atomic_output(kept) as file:
                file.write(result.stdout.encode())
        summary: Summary = json.loads(kept.read_bytes())
        return summary

    def _silver_file(self, folder: Path) -> Path:
        if self.silver_step == 1:
            return folder / self.silver
        sentences = "\n".join(open_text(folder / self.silver)).split("\n\n")
        part = FOLDER / "rule-length-silver.tsv"
        part.write_text("\n\n".join(sentences[:: self.silver_step]) + "\n", "utf-8")
        return part


def _treebank(name: str, *splits: str) -> str:
    held_out = (f"--test {name}/{split}.conllu.gz" for split in splits or ("dev", "test"))
    return " ".join((f"{name}/train.conllu.gz", *held_out))


_EWT, _GSD = _treebank("en_ewt"), _treebank("fr_gsd").replace("train.conllu", "train.tsv")
_SEQUOIA = _treebank("fr_sequoia") + " --tagset upos+feats"
WITHOUT_CONTEXT = (
    Run("EWT UPOS", f"{_EWT} --no-context"),
    Run("EWT UPOS", f"{_EWT} --no-context", "silver/en.tsv.gz", 4),
    Run("EWT UPOS", f"{_EWT} --no-context", "silver/en.tsv.gz"),
    Run("Sequoia UPOS+FEATS", f"{_SEQUOIA} --no-context"),
)
WITH_CONTEXT = (
    Run("EWT UPOS", _EWT),
    Run("GSD UPOS", _GSD),
    Run("Sequoia UPOS+FEATS", _SEQUOIA),
)
COUNTED = {
    "SUSANNE": "susanne/all.tsv.gz",
    "Sequoia UPOS+FEATS": _treebank("fr_sequoia", "test") + " --tagset upos+feats",
    "Arabic PADT": "ar_padt/r1.2-dev.conllu.gz --test ar_padt/r1.2-test.conllu.gz --tagset xpos",
    "Sequoia UPOS": _treebank("fr_sequoia", "test"),
    "Brown": "brown/train.txt.gz --test brown/test.txt.gz",
}
"""The corpora on which `counts` and `strict` are compared."""


class Source(NamedTuple):
    """A corpus that is measured in definition."""

    name: str
    tagset: str | None
    files: str
    first_text: int | float  # Ta: the paper's own, or as large a share as its first text


SOURCES = (
    Source("SUSANNE", None, "susanne/all.tsv.gz", 101),
    Source("Sequoia UPOS+FEATS", "upos+feats", "fr_sequoia/*.gz", 1 / 31),
    Source("Arabic PADT", "xpos", "ar_padt/r1.2-*.gz", 1 / 53),
    Source("Sequoia UPOS", "upos", "fr_sequoia/*.gz", 1 / 31),
    Source("Brown", None, "brown/*.gz", 1 / 500),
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

    def _study(self, part: int | float) -> RuleStudy:
        paths = sorted(self.folder.glob(self.source.files)) or [self.folder / self.source.files]
        sentences = sentences_of(load_documents(paths, self.source.tagset)[0])
        return study_rules(sentences, part=part, samples=0, halvings=0)
