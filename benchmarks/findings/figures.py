"""The figures of docs/findings.md."""

from collections.abc import Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.findings.grid import WEIGHTINGS, Subject
from tagchain.evaluation.reports.charts import COLOURS, GREY, Chart, plot_shares
from tagchain.evaluation.reports.comparison_charts import plot_differences
from tagchain.evaluation.statistics import Difference

_LANGUAGES = ("English", "French", "Arabic")
_LAST_P = 13


def charts(subjects: Sequence[Subject]) -> list[Chart]:
    return [
        Chart("rule-length", "", partial(_draw_overview, subjects), (10, 3.9)),
        Chart("rule-length-coverage", "", partial(_draw_coverage, subjects), (10, 3.2)),
        Chart("rule-length-gains", "", partial(_draw_gains, subjects), (10, 5.2)),
    ]


def _draw_overview(subjects: Sequence[Subject], figure: Figure) -> None:
    left, right = figure.subplots(1, 2)
    for subject, language, colour in zip(subjects, _LANGUAGES, COLOURS, strict=False):
        real, shuffled = (
            {p: curve[p] for p in range(2, _LAST_P + 1)}
            for curve in (subject.study.measures.curve, subject.study.shuffled_curve)
        )
        label = f"{language}: 99% from {subject.study.measures.optimal_length}"
        plot_shares(left, real, color=colour, label=label)
        plot_shares(left, shuffled, color=colour, marker="", linestyle=":", linewidth=1)
    left.plot([], [], ":", color=GREY, label="the same tags, shuffled")
    left.set(title="Chains of long rules are nearly all attested", xlabel="length p of the rules")
    left.set_ylabel("chains of two rules that are attested, δ(p+1, p)")
    left.legend(loc="lower right")

    styles = {"learned": ("learned weights (default)", "black"), "counts": ("counts", "#999999")}
    _plot_gains(right, subjects, "word", styles)
    right.set_title("Tagging with them gains little or nothing")
    right.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=2, borderaxespad=0)


def _draw_gains(subjects: Sequence[Subject], figure: Figure) -> None:
    styles = {name: (name, colour) for name, colour in zip(WEIGHTINGS, COLOURS, strict=False)}
    left, right = figure.subplots(1, 2, sharey=True)
    _plot_gains(left, subjects, "word", styles)
    _plot_gains(right, subjects, "sentence", styles)
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=3)


def _plot_gains(
    axes: Axes, subjects: Sequence[Subject], measure: str, styles: dict[str, tuple[str, str]]
) -> None:
    for at, (weighting, (label, colour)) in enumerate(styles.items()):
        offset = (at - (len(styles) - 1) / 2) / (len(styles) + 2)
        gains = [
            (row + offset, subject.comparison(weighting)["differences"][-1][measure])
            for row, subject in enumerate(subjects)
            if weighting in subject.source.weightings
        ]
        bars = [(y, Difference._make(map(gain.get, Difference._fields))) for y, gain in gains]
        plot_differences(axes, bars, label=label, color=colour)
    axes.set_yticks(range(len(subjects)), [subject.source.name for subject in subjects])
    axes.set_ylim(len(subjects) - 0.5, -0.5)
    axes.set_xlabel(f"{measure} accuracy, n = 12 less n = 3 (points, 95% interval)")


def _draw_coverage(subjects: Sequence[Subject], figure: Figure) -> None:
    panels = figure.subplots(1, len(subjects), sharey=True)
    for axes, subject in zip(panels, subjects, strict=True):
        for p in (2, 3, 4, 6):
            by_q = subject.tenth_study.measures.chainings[p]
            plot_shares(axes, {q: by_q[q].coverage for q in by_q}, label=f"p = {p}", marker="")
        axes.set(title=subject.source.name, xlabel="q", ylim=(0, 1))
    panels[0].set_ylabel("coverage κ(q, p)")
    panels[0].legend()
