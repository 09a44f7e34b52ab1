"""An evaluation's figures, as plain data. Scores are fractions, or None with nothing to count."""

from collections import Counter, defaultdict
from typing import Any

from tagchain.core.matches import Matches
from tagchain.core.spans import span_matches

from .accuracy import Evaluation

MEASURES = ("word", "sentence", "known", "unknown", "without_punctuation")
COLUMNS = ("upos", "xpos", "feats", "lemma")
_EXAMPLES = 3


def summarise(evaluation: Evaluation, confusions: int = 10) -> dict[str, Any]:
    tallies = {name: evaluation.tally(name) for name in (*MEASURES, *COLUMNS)}
    tallies = {name: t for name, t in tallies.items() if name in MEASURES or t.total}
    return {
        **(_span_scores(evaluation) if evaluation.span_labels else {}),
        "compared": ", ".join(evaluation.compared),
        "sentences": tallies["sentence"].total,
        "words": tallies["word"].total,
        **{f"{name}_accuracy": tally.accuracy for name, tally in tallies.items()},
        "counts": {name: tally._asdict() for name, tally in tallies.items()},
        "tags": {tag: matches.as_dict() for tag, matches in by_tag(evaluation).items()},
        "confusions": commonest_confusions(evaluation, confusions),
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


def by_tag(evaluation: Evaluation) -> dict[str, Matches]:
    """The commonest gold tag comes first."""
    gold, system, right = Counter[str](), Counter[str](), Counter[str]()
    for (_, expected, found), count in evaluation.outcomes.items():
        gold[expected] += count
        system[found] += count
        right[found] += count * (expected == found)
    tags = sorted(gold | system, key=lambda tag: (-gold[tag], tag))
    return {tag: Matches(right[tag], gold[tag], system[tag]) for tag in tags}


def commonest_confusions(evaluation: Evaluation, limit: int) -> list[dict[str, Any]]:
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
        for pair in sorted(forms, key=lambda pair: (-forms[pair].total(), pair))[:limit]
    ]
