"""The figures that `evaluate` and `score` print, as plain data, with a signature.

Scores are fractions, or None where there is nothing to count.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from tagchain import __version__
from tagchain.core.matches import Matches
from tagchain.core.spans import span_matches
from tagchain.core.tag_columns import TAGSET_COLUMNS
from tagchain.corpus.tagged import Corpus, announce
from tagchain.progress import Progress, silent
from tagchain.tagger import Tagger

from .accuracy import Evaluation, as_span_gold, evaluate, marks_spans
from .raw_text import score_raw
from .scoring import score
from .views import filled_columns

MEASURES = ("word", "sentence", "known", "unknown", "without_punctuation")
COLUMNS = ("upos", "xpos", "feats", "lemma")
_CONFUSIONS, _EXAMPLES = 10, 3
_DIGEST_LENGTH = 8


def report_on_words(
    tagger: Tagger, corpora: Sequence[Corpus], model_sha256: str, progress: Progress = silent
) -> dict[str, Any]:
    """A model's accuracy on the gold words of the corpora, pooled and by file."""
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
    return _summary(whole) | {"files": files, "signature": signed}


def report_on_raw_text(
    tagger: Tagger, corpora: Sequence[Corpus], model_sha256: str, progress: Progress = silent
) -> dict[str, Any]:
    """A model's pooled scores from raw text. Raises InputError if a corpus does not record it."""
    _announce(tagger, corpora)
    parts = []
    for done, corpus in enumerate(corpora):
        progress(corpus.name, done, len(corpora))
        parts.append(score_raw(tagger, corpus))
    report: dict[str, Any] = {name: matches.as_dict() for name, matches in _pooled(parts).items()}
    signed = _signature(tagger, corpora, model_sha256, words="raw", measures="conll18")
    return report | {"signature": signed}


def report_on_output(gold: Corpus, system: Corpus) -> dict[str, Any]:
    """The scores of any tagger's output. Raises InputError if its text is not that of `gold`."""
    scores = score(gold, system)
    return {
        "system": system.name,
        **({"span_f1": scores["spans"].f1} if "spans" in scores else {}),
        **{name: matches.as_dict() for name, matches in scores.items()},
        "signature": signature(gold=_digests([gold]), measures="conll18"),
    }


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
    model = model_sha256[:_DIGEST_LENGTH]
    return signature(model=model, gold=_digests(corpora), **more, search=search)


def _summary(evaluation: Evaluation) -> dict[str, Any]:
    tallies = {name: evaluation.tally(name) for name in (*MEASURES, *COLUMNS)}
    tallies = {name: t for name, t in tallies.items() if name in MEASURES or t.total}
    return {
        **(_span_scores(evaluation) if evaluation.span_labels else {}),
        "compared": ", ".join(evaluation.compared),
        "sentences": tallies["sentence"].total,
        "words": tallies["word"].total,
        **{f"{name}_accuracy": tally.accuracy for name, tally in tallies.items()},
        "counts": {name: tally._asdict() for name, tally in tallies.items()},
        "tags": {tag: matches.as_dict() for tag, matches in _by_tag(evaluation).items()},
        "confusions": _confusions(evaluation),
    }


def _span_scores(evaluation: Evaluation) -> dict[str, Any]:
    """The commonest name in gold comes first."""
    gold, system = zip(*evaluation.span_labels, strict=True)
    names = {tag[2:] for _, *tags in evaluation.outcomes for tag in tags} - {""}
    by_name = {name: span_matches(gold, system, name) for name in sorted(names)}
    ranked = sorted(by_name, key=lambda name: -by_name[name].gold)
    whole = span_matches(gold, system)
    return {
        "span_f1": whole.f1,
        "spans": whole.as_dict(),
        "span_names": {name: by_name[name].as_dict() for name in ranked},
    }


def _by_tag(evaluation: Evaluation) -> dict[str, Matches]:
    """The commonest gold tag comes first."""
    gold, system, right = Counter[str](), Counter[str](), Counter[str]()
    for (_, expected, found), count in evaluation.outcomes.items():
        gold[expected] += count
        system[found] += count
        right[found] += count * (expected == found)
    tags = sorted(gold | system, key=lambda tag: (-gold[tag], tag))
    return {tag: Matches(right[tag], gold[tag], system[tag]) for tag in tags}


def _confusions(evaluation: Evaluation) -> list[dict[str, Any]]:
    forms: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (form, expected, found), count in evaluation.outcomes.items():
        if expected != found:
            forms[expected, found][form] += count
    return [
        {
            "gold": pair[0],
            "system": pair[1],
            "count": forms[pair].total(),
            "examples": [form for form, _ in forms[pair].most_common(_EXAMPLES)],
        }
        for pair in sorted(forms, key=lambda pair: (-forms[pair].total(), pair))[:_CONFUSIONS]
    ]


def signature(**settings: object) -> str:
    """One line that says how a score was made, so that two scores can be told comparable or not."""
    settings["version"] = __version__
    return "|".join(f"{key}:{value}" for key, value in settings.items())


def _digests(corpora: Sequence[Corpus]) -> str:
    return ",".join(corpus.sha256[:_DIGEST_LENGTH] for corpus in corpora)
