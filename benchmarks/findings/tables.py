"""The tables of docs/findings.md."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from benchmarks.findings.grid import REACH, SOURCES, WHOLE_TAGS, Summary, errors_of
from benchmarks.findings.reach import errors_by_reach
from tagchain.evaluation.comparison.features import CORPUS, HIDDEN_FORMS
from tagchain.evaluation.in_definition.study import RuleStudy
from tagchain.evaluation.number_formats import count, percent, points
from tagchain.evaluation.reports.tables import MISSING

Rows = Iterator[Sequence[object]]

# Each row: our figure, then Debili and Souissi's for English, French and Arabic.
_DEFINITION: dict[str, tuple[Callable[[RuleStudy], object], Sequence[object]]] = {
    "δ(4,3)": (lambda s: s.measures.chainings[3][4].intrinsic, (0.1073, 0.1335, 0.1108)),
    "Δ(4,3)": (lambda s: s.measures.chainings[3][4].extrinsic, (0.5609, 0.5013, 0.5049)),
    "Optimal length": (lambda s: s.measures.optimal_length, (10, 12, 10)),
    "With tags shuffled": (lambda s: s.shuffled_optimal_length, (None,) * 3),
}


def reach(folder: Path) -> Rows:
    results = REACH.summary(folder)["results"]
    yield ["Errors", "Cases", *(f"n={result['n']}" for result in results)]
    for feature, counts in errors_by_reach(folder).items():
        yield [f"{feature}, rules alone", *map(count, counts)]
    for on, name in ((HIDDEN_FORMS, "whole tagger"), (CORPUS, "treebank")):
        for feature in ("Mood", "Person"):
            rows = [errors_of(result, feature, on) for result in results]
            errors = (count(row["errors"]) for row in rows)
            yield [f"{feature}, {name}", count(rows[0]["cases"]), *errors]


def whole_tags(folder: Path) -> Rows:
    yield ["Corpus", "Weights", "n=3", "n=12", "Gain in points"]
    for run in WHOLE_TAGS:
        summary = run.summary(folder)
        accuracies = (result["word_accuracy"] for result in summary["results"])
        gain = _gain(summary["differences"][-1]["word"])
        yield [run.corpus, summary["settings"]["weights"], *accuracies, gain]


def definition(folder: Path) -> Rows:
    studies = [source.study(folder) for source in SOURCES]
    yield ["", *(source.name for source in SOURCES)]
    for name, (figure, printed) in _DEFINITION.items():
        ours = [_cell(figure(study)) for study in studies]
        pairs = zip(ours, printed, strict=True)
        yield [name, *(f"{own} ({_cell(paper)})" if paper else own for own, paper in pairs)]


TABLES = {table.__name__: table for table in (reach, whole_tags, definition)}


def markdown(rows: Rows) -> str:
    header, *body = ("| " + " | ".join(map(_cell, row)) + " |" for row in rows)
    return "\n".join([header, "|---" * (header.count("|") - 1) + "|", *body])


def _cell(value: object) -> str:
    return MISSING if value is None else percent(value) if isinstance(value, float) else str(value)


def _gain(gain: Summary) -> str:
    difference = points(gain["difference"])
    shown = f"**{difference}**" if gain["beyond_noise"] else difference
    return f"{shown} ({points(gain['low'])}, {points(gain['high'])})"
