"""Train a model on all the columns of a treebank, which is fetched if need be."""

from typing import NamedTuple

from ..core.tag_columns import tags_of
from ..corpus.source import Source
from ..corpus.tagged import Corpus, announce, load_corpus
from ..defaults import MAX_TAGS, TREEBANK_ADDRESS
from ..errors import InputError
from ..model.model import Model
from ..model.settings import Settings
from ..progress import Progress, silent
from ..training.data.sources import Sources
from ..training.trainer import train_model
from .fetching import download
from .names import DEFAULTS, TEST_ONLY


class Trained(NamedTuple):
    model: Model
    test: Corpus  # not trained on


def train_on_treebank(
    name: str,
    repository: str | None = None,
    address: str = TREEBANK_ADDRESS,
    progress: Progress = silent,
) -> Trained:
    """Train on `train`, keeping the pass that is best on `dev` if there is one.

    Raises InputError if the treebank has no training split, or leaves its words out.
    """
    paths = []
    if name not in TEST_ONLY:
        paths = download(name, repository=repository, address=address, progress=progress)
    train, dev, test = (
        [load_corpus(path, Source("conllu")) for path in paths if f"-ud-{split}" in path.name]
        for split in ("train", "dev", "test")
    )
    if not train:
        language = name.partition("_")[0]
        other = f"`tagchain install {language}`" if DEFAULTS.get(language, name) != name else ""
        raise InputError(
            f"{name} has no training split; try {other or 'another treebank'}, or download it "
            "and give its test file to `tagchain train`"
        )
    kind = _richest_kind(train)
    for corpus in train:
        announce(corpus, kind)
    sources = Sources(dev=next(iter(dev), None))
    return Trained(train_model(train, kind, Settings(), sources, progress), test[0])


def _richest_kind(corpora: list[Corpus]) -> str:
    """The tagset of all the columns that are filled, less XPOS if that would pass the limit."""
    has_xpos, has_feats = (any(c.has(column) for c in corpora) for column in ("xpos", "feats"))
    if has_xpos:
        tags = {tag for c in corpora for each in c.sentences for tag in tags_of(each, "all")}
        if len(tags) <= MAX_TAGS:
            return "all"
    return "upos+feats" if has_feats else "upos"
