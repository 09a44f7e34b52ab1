"""The tables of docs/findings.md."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from benchmarks.findings.grid import LENGTHS, Subject, Summary
from tagchain.evaluation.in_definition.study import RuleStudy
from tagchain.evaluation.number_formats import count, percent, points
from tagchain.evaluation.reports.tables import MISSING

Rows = Iterator[Sequence[object]]

# Each row: our figure, then Debili and Souissi's for English, French and Arabic.
_DEFINITION: dict[str, tuple[Callable[[RuleStudy], object], Sequence[object]]] = {
    "Words": (lambda s: count(s.measures.words), ("149,000", "754,000", "92,000")),
    "Tags": (lambda s: s.measures.tags, (308, 337, 558)),
    "Sentences over 3 words": (lambda s: s.measures.long_sentence_share, (">98%",) * 3),
    "Rules of lengths 2 and 3": (lambda s: s.measures.short_rule_share, (0.0357, 0.0075, 0.031)),
    "Longest rule seen twice": (lambda s: s.measures.longest_repeated, (16, 60, 19)),
    "δ(4,3)": (lambda s: s.measures.chainings[3][4].intrinsic, (0.1073, 0.1335, 0.1108)),
    "δ(5,3)": (lambda s: s.measures.chainings[3][5].intrinsic, ("0.8%", 0.013, 0.0111)),
    "Δ(4,3)": (lambda s: s.measures.chainings[3][4].extrinsic, (0.5609, 0.5013, 0.5049)),
    "Δ(5,3)": (lambda s: s.measures.chainings[3][5].extrinsic, (0.1892, 0.1478, 0.1871)),
    "**Optimal length**": (lambda s: s.measures.optimal_length, (10, 12, 10)),
    "The same, tags shuffled": (lambda s: s.shuffled_optimal_length, (None,) * 3),
}


def definition(subjects: Sequence[Subject]) -> Rows:
    def beside(ours: Sequence[object], papers: Iterable[object]) -> list[object]:
        return [cell for pair in zip(ours, papers, strict=False) for cell in pair] + list(ours[3:])

    papers = (f"*Paper: {language}*" for language in ("English", "French", "Arabic"))
    yield ["", *beside([subject.source.name for subject in subjects], papers)]
    for name, (figure, printed) in _DEFINITION.items():
        ours = [figure(subject.study) for subject in subjects]
        yield [name, *beside(ours, (f"*{_cell(value)}*" if value else None for value in printed))]


def accuracy(subjects: Sequence[Subject]) -> Rows:
    gains = "12 − 3, words", "12 − 3, sentences"
    yield ["Corpus", "Weights", *(f"n = {n}" for n in LENGTHS), *gains]
    for subject in subjects:
        for at, weighting in enumerate(subject.source.weightings):
            summary = subject.comparison(weighting)
            scores = {
                r["n"]: f"{100 * r['word_accuracy']:.2f} / {100 * r['sentence_accuracy']:.1f}"
                for r in summary["results"]
            }
            longest = summary["differences"][-1]
            yield [
                *("" if at else subject.source.name, weighting, *map(scores.get, LENGTHS)),
                *(_gain(longest[measure]) for measure in ("word", "sentence")),
            ]


def protocol(subjects: Sequence[Subject]) -> Rows:
    yield ["Corpus", "Held-out words", "Sentences", "Also in training", "Resampled"]
    for subject in subjects:
        held = subject.comparison("counts")["held_out"]
        sizes = (count(held[name]) for name in ("words", "sentences", "also_in_training"))
        yield [subject.source.name, *sizes, f"{held['units']} {held['resampled_as']}"]


def long_rules(subjects: Sequence[Subject]) -> Rows:
    shown = (3, 5, 8, 12)
    yield ["Corpus", *(f"Length {length}" for length in shown)]
    for subject in subjects:
        rows = subject.comparison("learned")["results"][-1]["rules"]
        kinds = "attested", "weighted", "used"
        cells = (" / ".join(count(rows[length - 1][kind]) for kind in kinds) for length in shown)
        yield [subject.source.name, *cells]


def strict(subjects: Sequence[Subject]) -> Rows:
    yield ["Corpus", *(f"n = {n}" for n in LENGTHS)]
    for subject in subjects:
        cells = {
            r["n"]: f"{r['strict_acceptance']:.0%} / {r['fallback_share']:.0%}"
            for r in subject.comparison("strict")["results"]
        }
        yield [subject.source.name, *map(cells.get, LENGTHS)]


def coverage(subjects: Sequence[Subject]) -> Rows:
    yield ["Corpus", "Ta", "κ(4,3)", "Peak at q", "κ at the peak", "κ(12,3)", "κ(30,3)"]
    for subject in subjects:
        for name, study in (("first text", subject.study), ("first tenth", subject.tenth_study)):
            peak, by_q = study.measures.coverage_peak(3), study.measures.chainings[3]
            first, *rest = (by_q[q].coverage for q in (4, peak or 4, 12, 30))
            yield [subject.source.name if study is subject.study else "", name, first, peak, *rest]


TABLES = {t.__name__: t for t in (definition, coverage, protocol, accuracy, long_rules, strict)}


def markdown(rows: Rows) -> str:
    header, *body = ("| " + " | ".join(map(_cell, row)) + " |" for row in rows)
    return "\n".join([header, "|---" * (header.count("|") - 1) + "|", *body])


def _cell(value: object) -> str:
    return MISSING if value is None else percent(value) if isinstance(value, float) else str(value)


def _gain(gain: Summary) -> str:
    difference = points(gain["difference"])
    shown = f"**{difference}**" if gain["beyond_noise"] else difference
    return f"{shown} ({points(gain['low'])}, {points(gain['high'])})"
