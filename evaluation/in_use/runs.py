"""A model's report on several corpora: their pooled figures, with a signature."""

from collections.abc import Sequence
from typing import Any

from tagchain.core.matches import Matches
from tagchain.core.tag_columns import TAGSET_COLUMNS
from tagchain.corpus.tagged import Corpus, announce
from tagchain.progress import Progress, silent
from tagchain.tagger import Tagger

from .accuracy import Evaluation, as_span_gold, evaluate, marks_spans
from .raw_text import score_raw
from .signature import short, signature
from .summary import summarise
from .views import filled_columns


def report_on_words(
    tagger: Tagger, corpora: Sequence[Corpus], model_sha256: str, progress: Progress = silent
) -> dict[str, Any]:
    _announce(tagger, corpora)
    parts = [evaluate(tagger, corpus, progress) for corpus in corpora]
    whole = Evaluation.pooled(parts)
    files = [
        {
            "name": corpus.name,
            **({"span_f1": part.tally("span").accuracy or 0.0} if part.span_labels else {}),
            "compared": part.compared[0],
            "word_accuracy": part.tally("word").accuracy,
            "sentence_accuracy": part.tally("sentence").accuracy,
        }
        for corpus, part in zip(corpora, parts, strict=True)
    ]
    signed = _signature(tagger, corpora, model_sha256, words="gold", tags=",".join(whole.compared))
    return summarise(whole) | {"files": files, "signature": signed}


def report_on_raw_text(
    tagger: Tagger, corpora: Sequence[Corpus], model_sha256: str, progress: Progress = silent
) -> dict[str, Any]:
    _announce(tagger, corpora)
    parts = []
    for done, corpus in enumerate(corpora):
        progress(corpus.name, done, len(corpora))
        parts.append(score_raw(tagger, corpus))
    report: dict[str, Any] = {name: matches.as_dict() for name, matches in _pooled(parts).items()}
    signed = _signature(tagger, corpora, model_sha256, words="raw", measures="conll18")
    return report | {"signature": signed}


def _pooled(scores: Sequence[dict[str, Matches]]) -> dict[str, Matches]:
    """The sum over several files of each measure that they all have."""
    totals = {}
    for name in scores[0]:
        if all(name in part for part in scores):
            counts = zip(*(part[name] for part in scores), strict=True)
            totals[name] = Matches._make(None if None in c else sum(c) for c in counts)
    return totals


def _announce(tagger: Tagger, corpora: Sequence[Corpus]) -> None:
    predicted = set(tagger.model.tagset.columns)
    for corpus in corpora:
        if marks_spans(tagger):
            announce(as_span_gold(corpus, tagger), "plain")
            continue
        shared = predicted & set(filled_columns(corpus.sentences))
        kinds = [kind for kind, columns in TAGSET_COLUMNS.items() if shared.issuperset(columns)]
        announce(corpus, kinds[-1] if kinds else "plain")


def _signature(tagger: Tagger, corpora: Sequence[Corpus], model_sha256: str, **more: str) -> str:
    search = "exact" if tagger.pipeline.exact or tagger.pipeline.engine == "openfst" else "beam"
    more |= {} if tagger.pipeline.context else {"context": "no"}
    gold = short(corpus.sha256 for corpus in corpora)
    return signature(model=short([model_sha256]), gold=gold, **more, search=search)
