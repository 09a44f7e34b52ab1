"""The teacher of the bundled `en`, as scripts/build_bundled_models.py has left it in its cache."""

import os
from pathlib import Path

from benchmarks.speed.systems import BatchTagger
from scripts.build_bundled_models import CACHE, LANGUAGES


def locate() -> Path:
    if not (found := sorted(CACHE.glob("en/teaching/*/teacher.pt"), key=os.path.getmtime)):
        raise RuntimeError("run scripts/build_bundled_models.py first, to train the teacher")
    return found[-1]


def load(path: Path) -> BatchTagger:
    from tagchain.progress import silent
    from tagchain.teaching.teach import trained_teacher

    english = LANGUAGES["en"]
    corpora = [
        each.sentences for each in english.teacher_corpora(Path(os.environ["TAGCHAIN_CORPORA"]))[0]
    ]
    teacher = trained_teacher(corpora, english.kind, english.teacher, path, silent)

    def tag(sentences: list[list[str]]) -> list[list[str]]:
        found = teacher.label(sentences).values()
        return [[token.words[0].upos for token in sentence.tokens] for sentence in found]

    return tag
