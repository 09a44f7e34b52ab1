"""The tables of docs/findings.md."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from benchmarks.findings.grid import COUNTED, WITH_CONTEXT, WITHOUT_CONTEXT, Run, Subject, Summary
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


def without_context(subjects: Sequence[Subject]) -> Rows:
    return _learned(WITHOUT_CONTEXT, subjects)


def with_context(subjects: Sequence[Subject]) -> Rows:
    return _learned(WITH_CONTEXT, subjects)


def _learned(runs: Sequence[Run], subjects: Sequence[Subject]) -> Rows:
    yield ["Corpus", "Training words", "n = 3", "n = 12", "Gain, in points", "Errors removed"]
    for run in runs:
        summary = run.summary(subjects[0].folder)
        short, long = (result["word_accuracy"] for result in summary["results"])
        words = count(summary["training_words"])
        if run.silver:
            words += f" and {count(summary['silver_words'])} silver"
        gain = _gain(summary["differences"][-1]["word"])
        yield [run.corpus, words, short, long, gain, f"{(long - short) / (1 - short):.1%}"]


def projections(subjects: Sequence[Subject]) -> Rows:
    rows = WITHOUT_CONTEXT[-2].summary(subjects[0].folder)["results"][-1]["rules_by_projection"]
    bands = {"1 and 2": (1, 2), "3": (3, 3), "4 and 5": (4, 5), "6 to 12": (6, 12)}
    yield ["Projection", *(f"Length {band}" for band in bands)]
    for name in dict.fromkeys(row["projection"] for row in rows):
        own = [row for row in rows if row["projection"] == name]
        used = (sum(r["used"] for r in own if a <= r["length"] <= b) for a, b in bands.values())
        yield [name, *(count(number) if number else None for number in used)]


def counted(subjects: Sequence[Subject]) -> Rows:
    yield ["Corpus", "Weights", "n = 3", "n = 12", "Gain, in points", "Accepted", "Fell back"]
    for corpus, arguments in COUNTED.items():
        for weights in ("counts", "strict"):
            summary = Run(corpus, f"{arguments} --weights {weights}").summary(subjects[0].folder)
            results, strict = summary["results"], weights == "strict"
            shares = (
                " / ".join(f"{result[name]:.0%}" for result in results) if strict else ""
                for name in ("strict_acceptance", "fallback_share")
            )
            yield [
                *("" if strict else corpus, weights),
                *(result["word_accuracy"] for result in results),
                *(_gain(summary["differences"][-1]["word"]), *shares),
            ]


def coverage(subjects: Sequence[Subject]) -> Rows:
    yield ["Corpus", "Ta", "κ(4,3)", "Peak at q", "κ at the peak", "κ(12,3)", "κ(30,3)"]
    for subject in subjects:
        for name, study in (("first text", subject.study), ("first tenth", subject.tenth_study)):
            peak, by_q = study.measures.coverage_peak(3), study.measures.chainings[3]
            first, *rest = (by_q[q].coverage for q in (4, peak or 4, 12, 30))
            yield [subject.source.name if study is subject.study else "", name, first, peak, *rest]


TABLES = {
    table.__name__: table
    for table in (without_context, projections, with_context, counted, definition, coverage)
}


def markdown(rows: Rows) -> str:
    header, *body = ("| " + " | ".join(map(_cell, row)) + " |" for row in rows)
    return "\n".join([header, "|---" * (header.count("|") - 1) + "|", *body])


def _cell(value: object) -> str:
    return MISSING if value is None else percent(value) if isinstance(value, float) else str(value)


def _gain(gain: Summary) -> str:
    difference = points(gain["difference"])
    shown = f"**{difference}**" if gain["beyond_noise"] else difference
    return f"{shown} ({points(gain['low'])}, {points(gain['high'])})"
