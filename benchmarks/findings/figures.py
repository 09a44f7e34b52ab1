"""The figures of docs/findings.md."""

from collections.abc import Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.findings.grid import WITH_CONTEXT, WITHOUT_CONTEXT, Subject
from tagchain.evaluation.reports.charts import COLOURS, GREY, Chart, plot_shares

_LANGUAGES = ("English", "French", "Arabic")
_LAST_P = 13


def charts(subjects: Sequence[Subject]) -> list[Chart]:
    return [
        Chart("rule-length", "", partial(_draw_overview, subjects), (10, 3.9)),
        Chart("rule-length-coverage", "", partial(_draw_coverage, subjects), (10, 3.2)),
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

    _plot_gains(right, subjects)


def _plot_gains(axes: Axes, subjects: Sequence[Subject]) -> None:
    series = {
        "English, without context": (WITHOUT_CONTEXT[:-1], COLOURS[0], "o-", 1.0),
        "French, without context": (WITHOUT_CONTEXT[-1:], COLOURS[1], "o", 1.0),
        "with context": (WITH_CONTEXT, GREY, "s", 1.06),  # a little aside, so that bars do not meet
    }
    for label, (runs, colour, style, aside) in series.items():
        summaries = [run.summary(subjects[0].folder) for run in runs]
        words = [aside * (each["training_words"] + each["silver_words"]) for each in summaries]
        gains = [each["differences"][-1]["word"] for each in summaries]
        middle, low, high = ([100 * g[key] for g in gains] for key in ("difference", "low", "high"))
        axes.plot(words, middle, style, color=colour, label=label, markersize=5)
        axes.vlines(words, low, high, color=colour)
    axes.axhline(0, color=GREY, linewidth=0.8, zorder=1)
    axes.set(title="What long rules gain in tagging", xscale="log", xlabel="training words")
    axes.set_xticks([50_000, 200_000, 500_000, 1_500_000])
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.minorticks_off()
    axes.set_ylabel("n = 12 less n = 3 (points, 95% interval)")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=3, fontsize="small")


def _draw_coverage(subjects: Sequence[Subject], figure: Figure) -> None:
    panels = figure.subplots(1, len(subjects), sharey=True)
    for axes, subject in zip(panels, subjects, strict=True):
        for p in (2, 3, 4, 6):
            by_q = subject.tenth_study.measures.chainings[p]
            plot_shares(axes, {q: by_q[q].coverage for q in by_q}, label=f"p = {p}", marker="")
        axes.set(title=subject.source.name, xlabel="q", ylim=(0, 1))
    panels[0].set_ylabel("coverage κ(q, p)")
    panels[0].legend()
