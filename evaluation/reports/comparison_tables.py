"""The tables of a comparison of rule lengths."""

from collections.abc import Callable
from itertools import zip_longest

from ..comparison.comparison import Comparison
from ..comparison.results import Gain
from ..number_formats import count, p_value, percent, points
from .rule_tables import ratios
from .tables import Column, Table

_N = Column("n", str)


def accuracy_table(comparison: Comparison) -> Table:
    measures = {"words": "word", "sentences": "sentence", "unknown words": "unknown"}
    if comparison.results[0].accuracy("span") is not None:
        measures = {"span F1": "span"} | measures
    columns = [_N, *(Column(title, percent) for title in (*measures, "sentences, less repeats"))]
    rows = [
        (r.n, *map(r.accuracy, measures.values()), r.accuracy("sentence", ~comparison.repeated))
        for r in comparison.results
    ]
    return Table("accuracy", "Accuracy on the held-out sentences", columns, rows)


def difference_table(comparison: Comparison) -> Table:
    seeded = len(comparison.results[0].trials) > 1
    columns = [Column("on"), _N, Column("against", str), *_difference_columns("points", points)]
    if seeded:
        columns += [Column("worst seed", points), Column("best seed", points)]
    rows = [
        (name, c.n, c.baseline, *gain.bootstrap[:4], min(gain.by_seed), max(gain.by_seed))
        for c in comparison.contrasts
        for name, gain in (("span F1", c.span), ("words", c.word), ("sentences", c.sentence))
        if gain
    ]
    units = f"{len(comparison.split.unit_sizes):,} {comparison.split.resampled}"
    caption = f"Differences, by a paired bootstrap of {units}"
    return Table("differences", caption, columns, [row[: len(columns)] for row in rows])


def cross_entropy_table(comparison: Comparison) -> Table:
    columns = [
        _N,
        Column("bits", "{:.4f}".format),
        *_difference_columns("change", "{:+z.4f}".format),
    ]
    gains = {contrast.n: contrast.cross_entropy for contrast in comparison.contrasts}
    rows = [
        (result.n, result.cross_entropy, *_difference_cells(gains.get(result.n)))
        for result in comparison.results
        if result.cross_entropy is not None
    ]
    return Table("cross-entropy", "Cross-entropy of the right tags, for each word", columns, rows)


def error_table(comparison: Comparison) -> Table:
    columns = [Column("feature"), Column("on"), _N, Column("errors", count), Column("of", count)]
    gains = {contrast.n: contrast.errors for contrast in comparison.contrasts}
    rows = [
        (*each, r.n, *r.errors(each), *_difference_cells(gains.get(r.n, {}).get(each)))
        for each in comparison.results[0].questions
        for r in comparison.results
    ]
    return Table(
        "errors", "Errors by feature", columns + _difference_columns("points", points), rows
    )


def _difference_columns(title: str, show: Callable[[float], str]) -> list[Column]:
    return [*(Column(each, show) for each in (title, "95% from", "to")), Column("p", p_value)]


def _difference_cells(gain: Gain | None) -> tuple[float | None, ...]:
    return gain.bootstrap[:4] if gain else (None,) * 4


def length_table(comparison: Comparison, measure: str) -> Table:
    results = comparison.results
    columns = [Column("length"), Column("sentences", count)]
    columns += [Column(f"n = {result.n}", percent) for result in results]
    rows = [
        (name, int(among.sum()), *(result.accuracy(measure, among) for result in results))
        for name, among in comparison.length_bands.items()
    ]
    caption = f"{measure.capitalize()} accuracy by sentence length"
    return Table(f"{measure}-accuracy-by-length", caption, columns, rows)


def cost_table(comparison: Comparison) -> Table:
    columns = [_N, *(Column(title, count) for title in ("states", "arcs", "words/s"))]
    columns.append(Column("training, s", "{:.1f}".format))
    rows = [
        (r.n, r.mean("states"), r.mean("arcs"), r.words_per_second, r.mean("training_seconds"))
        for r in comparison.results
    ]
    return Table("cost", "Size of the automaton, and speed", columns, rows)


def rule_table(comparison: Comparison) -> Table:
    results = comparison.results
    columns = [Column("length", str), Column("attested", count), Column("weighted", count)]
    columns += [Column(f"used at n = {result.n}", count) for result in results]
    used = zip_longest(*([row.used for row in result.rules] for result in results))
    rows = [(*row[:3], *counts) for row, counts in zip(results[-1].rules, used, strict=True)]
    return Table("rules", "Rules by length, begin and end marks included", columns, rows)


def projection_table(comparison: Comparison) -> Table:
    results = comparison.results
    columns = [Column("projection"), Column("length", str), Column("weighted", count)]
    columns += [Column(f"used at n = {result.n}", count) for result in results]
    used = [{row[:2]: row.used for row in result.rules_by_projection} for result in results]
    rows = [
        (*row[:3], *(each.get(row[:2]) for each in used)) for row in results[-1].rules_by_projection
    ]
    return Table("projections", "Rules by projection and length", columns, rows)


def fired_table(comparison: Comparison) -> Table:
    columns = [
        _N,
        Column("length", str),
        Column("times", count),
        Column("words"),
        Column("tags"),
        Column("projection"),
    ]
    rows = [
        (result.n, len(tags), times, " ".join(words), " ".join(tags), projection)
        for result in comparison.results
        for tags, times, words, projection in result.longest_fired
    ]
    return Table("fired", "The longest rules that fired", columns, rows)


def definition_table(comparison: Comparison) -> Table:
    strict = comparison.settings.weights == "strict"
    titles = [f"{symbol}(n+1,n)" for symbol in "δΔκ"]
    titles += ["accepted", "of n words or more"]
    if strict:
        titles.append("fell back")
    rows = [
        (
            r.n,
            *ratios(comparison.study.measures.chainings[r.n][r.n + 1]),
            *(comparison.accepted_share(r.n, shortest) for shortest in (1, r.n)),
            r.fallback_share,
        )[: 1 + len(titles)]
        for r in comparison.results
    ]
    caption = "Measures in definition, and held-out sentences that strict chaining accepts"
    return Table("definition", caption, [_N, *(Column(t, percent) for t in titles)], rows)


def fallback_table(comparison: Comparison) -> Table:
    rows = [(r.n, *item) for r in comparison.results for item in r.chained_lengths.items()]
    columns = [_N, Column("length chained", str), Column("sentences", count)]
    return Table("fallbacks", "The longest strict chaining that left a path", columns, rows)


def change_count_table(comparison: Comparison) -> Table:
    columns = [_N, Column("against", str), Column("fixed", count), Column("broken", count)]
    rows = [(c.n, c.baseline, len(c.fixed), len(c.broken)) for c in comparison.contrasts]
    return Table("change-counts", "Sentences fixed and broken", columns, rows)


def change_table(comparison: Comparison) -> Table:
    rows = [
        (
            *(contrast.n, outcome),
            "; ".join(f"{word}: {before} → {after}" for _, word, before, after in changes),
            " ".join(words),
        )
        for contrast in comparison.contrasts
        for outcome, sentences in (("fixed", contrast.fixed), ("broken", contrast.broken))
        for _, words, changes in sentences
    ]
    columns = [_N, *map(Column, ("outcome", "changes", "sentence"))]
    return Table("changes", "Every sentence that was fixed or broken", columns, rows)
