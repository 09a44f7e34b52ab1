"""What the findings measure. Each comparison is kept in the user's cache folder when it ends."""

import hashlib
import json
import logging
from pathlib import Path
from typing import Any, NamedTuple

from click.testing import CliRunner

from benchmarks.speed.cache import FOLDER
from scripts.french_dictionary import write_french_dictionary
from tagchain.cli.main import main
from tagchain.evaluation.in_definition.loading import load_documents, sentences_of
from tagchain.evaluation.in_definition.study import RuleStudy, study_rules
from tagchain.files import atomic_output

Summary = dict[str, Any]
"""What `tagchain compare --json` prints."""


class Run(NamedTuple):
    """One `tagchain compare`. Paths are within the folder of corpora."""

    corpus: str
    arguments: str
    with_dictionary: bool = False  # the French one, which is converted from Lefff

    def summary(self, folder: Path) -> Summary:
        arguments = [str(folder / word) if "/" in word else word for word in self.arguments.split()]
        digest = hashlib.sha256(repr(self[1:]).encode())
        for name in self.arguments.split():
            digest.update((folder / name).read_bytes() if "/" in name else b"")
        kept = FOLDER / f"rule-length-{digest.hexdigest()[:16]}.json"
        if not kept.exists():
            logging.getLogger("benchmarks").info(f"compare {self.arguments}")
            FOLDER.mkdir(parents=True, exist_ok=True)
            if self.with_dictionary:
                write_french_dictionary(folder / "lefff/lefff-3.4.mlex.gz", FOLDER / "french.tsv")
                arguments += ["--lexicon", str(FOLDER / "french.tsv")]
            result = CliRunner().invoke(
                main, ["compare", *arguments, "--json"], catch_exceptions=False
            )
            if result.exit_code:
                raise RuntimeError(result.stderr)
            with atomic_output(kept) as file:
                file.write(result.stdout.encode())
        summary: Summary = json.loads(kept.read_bytes())
        return summary


def errors_of(result: Summary, feature: str, on: str) -> Summary:
    """The errors that one result of a comparison makes on a feature."""
    return next(each for each in result["errors"] if (each["feature"], each["on"]) == (feature, on))


def _treebank(name: str, *splits: str) -> str:
    held_out = (f"--test {name}/{split}.conllu.gz" for split in splits or ("dev", "test"))
    return " ".join((f"{name}/train.conllu.gz", *held_out))


_FEATS = "--tagset upos+feats"
REACH = Run(
    "Sequoia UPOS+FEATS",
    f"{_treebank('fr_sequoia')} {_FEATS} -n 3,4,6,8,12 --by Mood --by Person "
    "--text raw_fr/eltec.txt.gz --text raw_fr/tatoeba.txt.gz",
    with_dictionary=True,
)
WHOLE_TAGS = (
    Run("EWT UPOS", _treebank("en_ewt")),
    Run("Sequoia UPOS+FEATS", f"{_treebank('fr_sequoia')} {_FEATS}"),
    Run("EWT UPOS", f"{_treebank('en_ewt')} --weights counts"),
    Run("SUSANNE", "susanne/all.tsv.gz --weights counts"),
    Run("Sequoia UPOS", f"{_treebank('fr_sequoia', 'test')} --weights strict"),
)


class Source(NamedTuple):
    """A corpus that is measured in definition."""

    name: str
    tagset: str | None
    files: str
    first_text: int | float  # Ta: the paper's own, or as large a share as its first text

    def study(self, folder: Path) -> RuleStudy:
        paths = sorted(folder.glob(self.files)) or [folder / self.files]
        sentences = sentences_of(load_documents(paths, self.tagset)[0])
        return study_rules(sentences, part=self.first_text, samples=0, halvings=0)


SOURCES = (
    Source("SUSANNE", None, "susanne/all.tsv.gz", 101),
    Source("Sequoia UPOS+FEATS", "upos+feats", "fr_sequoia/*.gz", 1 / 31),
    Source("Arabic PADT", "xpos", "ar_padt/r1.2-*.gz", 1 / 53),
)
