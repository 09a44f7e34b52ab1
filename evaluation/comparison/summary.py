"""A comparison as plain data. Scores are fractions, or None with nothing to count."""

from typing import Any

from .comparison import Comparison
from .results import MEASURES, ChangedSentence, Contrast, Gain, Result
from .verdict import verdict


def summarise_comparison(comparison: Comparison) -> dict[str, Any]:
    split, settings = comparison.split, comparison.settings
    return {
        "settings": {name: value for name, value in vars(settings).items() if name != "n"},
        "training_words": sum(map(len, split.folds[0].train)),
        "silver": comparison.silver,
        "silver_words": comparison.results[0].trials[0][0].silver_words,
        "lexicons": comparison.lexicons,
        "texts": comparison.texts,
        "seeds": len(comparison.results[0].trials),
        "folds": len(split.folds),
        "held_out": {
            "as": split.held_out,
            "sentences": len(split.sentences),
            "words": sum(map(len, split.sentences)),
            "also_in_training": int(comparison.repeated.sum()),
            "resampled_as": split.resampled,
            "units": len(split.unit_sizes),
        },
        "results": [_result(comparison, result) for result in comparison.results],
        "differences": list(map(_contrast, comparison.contrasts)),
        "optimal_length": comparison.study.measures.optimal_length,
        "verdict": verdict(comparison),
    }


def _result(comparison: Comparison, result: Result) -> dict[str, Any]:
    def accuracies(among: Any = None) -> dict[str, float | None]:
        return {f"{name}_accuracy": result.accuracy(name, among) for name in MEASURES}

    span_f1 = result.accuracy("span")
    return {
        "n": result.n,
        **({} if span_f1 is None else {"span_f1": span_f1}),
        **accuracies(),
        "cross_entropy": result.cross_entropy,
        "errors": [
            each._asdict() | dict(zip(("errors", "cases"), result.errors(each), strict=True))
            for each in result.questions
        ],
        "without_repeats": accuracies(~comparison.repeated),
        "by_sentence_length": [
            {"lengths": name, "sentences": int(among.sum()), **accuracies(among)}
            for name, among in comparison.length_bands.items()
        ],
        "states": round(result.mean("states")),
        "arcs": round(result.mean("arcs")),
        "training_seconds": result.mean("training_seconds"),
        "words_per_second": result.words_per_second,
        "rules": [row._asdict() for row in result.rules],
        "rules_by_projection": [row._asdict() for row in result.rules_by_projection],
        "longest_fired": [rule._asdict() for rule in result.longest_fired],
        "in_definition": comparison.study.measures.chainings[result.n][result.n + 1].to_json(),
        "strict_acceptance": comparison.accepted_share(result.n),
        "strict_acceptance_from_n_words": comparison.accepted_share(result.n, result.n),
        "fallback_share": result.fallback_share,
        "chained_lengths": result.chained_lengths,
    }


def _contrast(contrast: Contrast) -> dict[str, Any]:
    return contrast._asdict() | {
        "word": _gain(contrast.word),
        "sentence": _gain(contrast.sentence),
        "span": _gain(contrast.span) if contrast.span else None,
        "cross_entropy": _gain(contrast.cross_entropy) if contrast.cross_entropy else None,
        "errors": [each._asdict() | _gain(gain) for each, gain in contrast.errors.items()],
        "fixed": list(map(_changed, contrast.fixed)),
        "broken": list(map(_changed, contrast.broken)),
    }


def _gain(gain: Gain) -> dict[str, Any]:
    return gain.bootstrap._asdict() | {"by_seed": gain.by_seed, "beyond_noise": gain.beyond_noise}


def _changed(sentence: ChangedSentence) -> dict[str, Any]:
    return sentence._asdict() | {"changes": [change._asdict() for change in sentence.changes]}
