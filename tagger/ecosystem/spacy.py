"""The `tagchain` component of a spaCy pipeline.

spaCy imports this file whenever it builds any pipeline, so the tagger is imported on first use.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

import tagchain

from .spacy_docs import tag_docs

if TYPE_CHECKING:
    from ..tagger import Tagger

_MODEL_FILE = "model"


class TagchainComponent(Pipe):  # type: ignore[misc]
    """Sets `pos_`, `tag_`, `morph` and `lemma_`, as far as the model predicts them.

    A span model sets `doc.ents` instead. Sentence starts are set if nothing else has set them.
    """

    def __init__(self, model: str, name: str = "tagchain") -> None:
        self.model = model
        self.name = name

    @cached_property
    def tagger(self) -> "Tagger":
        # Not in __init__: a saved pipeline brings its own copy, and the first path may be gone.
        return tagchain.Tagger.load(self.model)

    def __call__(self, doc: Doc) -> Doc:
        tag_docs([doc], self.tagger)
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            try:
                tag_docs(docs, self.tagger)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """Return spaCy's usual scores of what the model predicts, for `nlp.evaluate`."""
        examples, model = list(examples), self.tagger.model
        if model.spans:
            return dict(Scorer.score_spans(examples, "ents", **settings))
        scores = dict(Scorer.score_token_attr(examples, "tag", **settings))
        if "upos" in model.tagset.columns:
            scores |= Scorer.score_token_attr(examples, "pos", **settings)
        if "feats" in model.tagset.columns:
            by_key = settings | {"getter": lambda token, _: token.morph.key}
            scores |= Scorer.score_token_attr(examples, "morph", **by_key)
            scores |= Scorer.score_token_attr_per_feat(examples, "morph", **by_key)
        if model.lemmatiser:
            scores |= Scorer.score_token_attr(examples, "lemma", **settings)
        return scores

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self.tagger.save(Path(path, _MODEL_FILE))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.tagger = tagchain.Tagger.load(Path(path, _MODEL_FILE))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(folder)
            return Path(folder, _MODEL_FILE).read_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with TemporaryDirectory() as folder:
            Path(folder, _MODEL_FILE).write_bytes(data)
            return self.from_disk(folder)


def make_component(nlp: Language, name: str, model: str | None) -> TagchainComponent:
    """`model` is a path or a bundled name; by default, the pipeline's language."""
    return TagchainComponent(model or nlp.lang, name)


Language.factory(
    "tagchain",
    default_config={"model": None},
    assigns=[
        "token.pos",
        "token.tag",
        "token.morph",
        "token.lemma",
        "token.is_sent_start",
        "doc.ents",
    ],
    default_score_weights=dict.fromkeys(("tag_acc", "pos_acc", "morph_acc", "lemma_acc"), 0.25),
    func=make_component,
)
