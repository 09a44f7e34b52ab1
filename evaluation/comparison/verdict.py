"""A comparison's outcome in plain words."""

from ..number_formats import count, p_value, percent, points
from .comparison import Comparison
from .features import Question
from .results import Contrast, Gain, Result


def verdict(comparison: Comparison) -> str:
    """Sets the longest n against the baseline. Picking the best of many would flatter it."""
    results = comparison.results
    if not comparison.contrasts:
        return f"Only n = {results[0].n} was trained, so nothing is compared. {_fired(results[0])}"
    contrast = comparison.contrasts[-1]
    best = max(results, key=lambda result: result.accuracy() or 0)
    parts = [
        _outcome(contrast),
        f"Span F1: {_gain(contrast.span)}." if contrast.span else "",
        f"Words: {_gain(contrast.word)}. Sentences: {_gain(contrast.sentence)}.",
        *(_errors(comparison, contrast, question) for question in contrast.errors),
        f"Word accuracy is highest at n = {best.n}." if len(results) > 2 else "",
        _fallbacks(results[-1]),
        _fired(results[-1]),
    ]
    return " ".join(filter(None, parts))


def _outcome(contrast: Contrast) -> str:
    longer, baseline = f"n = {contrast.n}", f"n = {contrast.baseline}"
    if contrast.span and contrast.span.beyond_noise:
        way = "better" if contrast.span.bootstrap.difference > 0 else "worse"
        return f"{longer} is {way} than {baseline} on spans."
    word, sentence = (
        gain.beyond_noise and ("better" if gain.bootstrap.difference > 0 else "worse")
        for gain in (contrast.word, contrast.sentence)
    )
    if contrast.span or not (word or sentence):
        return f"The difference between {longer} and {baseline} is within noise."
    if word == sentence:
        return f"{longer} is {word} than {baseline}, on words and on sentences."
    if word and sentence:
        return f"{longer} is {word} than {baseline} on words, and {sentence} on sentences."
    clear, unclear = ("words", "sentences") if word else ("sentences", "words")
    return (
        f"{longer} is {word or sentence} than {baseline} on {clear}; "
        f"on {unclear} the difference is within noise."
    )


def _gain(gain: Gain) -> str:
    test, p = gain.bootstrap, p_value(gain.bootstrap.p_value)
    details = [
        f"95% interval {points(test.low)} to {points(test.high)}",
        f"p < {p[1:]}" if p.startswith("<") else f"p = {p}",
    ]
    if len(gain.by_seed) > 1:
        details.append(f"seeds {points(min(gain.by_seed))} to {points(max(gain.by_seed))}")
    return f"{points(test.difference)} points ({', '.join(details)})"


def _errors(comparison: Comparison, contrast: Contrast, question: Question) -> str:
    errors = {result.n: count(result.errors(question)[0]) for result in comparison.results}
    noise = "beyond" if contrast.errors[question].beyond_noise else "within"
    return (
        f"Errors of {question.feature} on the {question.on} go from {errors[contrast.baseline]} "
        f"to {errors[contrast.n]}, which is {noise} noise."
    )


def _fallbacks(result: Result) -> str:
    if result.fallback_share is None:
        return ""
    return (
        f"At n = {result.n}, {percent(result.fallback_share)} of the sentences had no strict path "
        "and fell back to shorter rules."
    )


def _fired(result: Result) -> str:
    if not result.longest_fired:
        return f"No rule fired at n = {result.n}."
    tags, _, words, _ = result.longest_fired[0]
    return (
        f"The longest rules that fired at n = {result.n} have length {len(tags)}, such as "
        f"{' '.join(tags)} on “{' '.join(words)}”."
    )
