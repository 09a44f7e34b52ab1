"""spaCy's small English pipeline, with only the components that UPOS needs."""

from importlib.util import find_spec
from pathlib import Path

from benchmarks.speed.systems import SPACY, BatchTagger


def locate() -> Path:
    if not (package := find_spec(SPACY.distribution)):
        raise RuntimeError("install spacy-model-en_core_web_sm from conda-forge")
    return next(Path(package.origin).parent.glob(f"{SPACY.distribution}-*"))


def load(path: Path) -> BatchTagger:
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load(path, **SPACY.settings)

    def tag(sentences: list[list[str]]) -> list[list[str]]:
        docs = nlp.pipe(Doc(nlp.vocab, words) for words in sentences)
        return [[token.pos_ for token in doc] for doc in docs]

    return tag
