"""The charts of a study of rules: Debili and Souissi's figures 3, 6, 7 and 8, and growth."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..in_definition.measures import Measures
from ..in_definition.study import RuleStudy
from .charts import COLOURS, GREY, plot_shares

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_SHOWN_P = (2, 3, 4, 5, 6, 8)
_SHOWN_Q = (5, 8, 12, 20)
_LAST_DISCRIMINANT_Q = 16
_P_AXIS = "length p of the chained rules"
_Q_AXIS = "length q of the simulated succession"


def draw_attested(measures: Measures, figure: "Figure") -> None:
    axes = figure.subplots()
    tallest = max(measures.attested.values())
    counts = [measures.attested[length] for length in sorted(measures.attested)]
    while counts[-1] < tallest / 500:  # a tail too low to see would only squeeze the rest
        counts.pop()
    edges = [length + 0.5 for length in range(len(counts) + 1)]
    axes.stairs(counts, edges, fill=True, label="other lengths")
    if short := counts[1:3]:
        axes.stairs(short, edges[1 : len(short) + 2], fill=True, label="lengths 2 and 3")
    axes.set(xlabel="length of the rule, in tags", ylabel="distinct rules attested")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.locator_params(integer=True)
    axes.legend()


def draw_discriminance_by_q(measures: Measures, figure: "Figure") -> None:
    left, right = figure.subplots(1, 2, sharey=True)
    for axes, ratio in ((left, "intrinsic"), (right, "extrinsic")):
        _plot_by_q(axes, measures, ratio, _LAST_DISCRIMINANT_Q)
    left.set(title="δ: rules of the whole corpus", ylabel="simulated successions that are attested")
    right.set(title="Δ: rules of Ta")
    figure.legend(*left.get_legend_handles_labels(), loc="outside right center")


def plot_curves(axes: "Axes", study: RuleStudy) -> None:
    real, shuffled = study.measures.optimal_length, study.shuffled_optimal_length
    threshold = f"{100 * study.settings.threshold:g}%"

    def label(name: str, length: int | None) -> str:
        return f"{name}: above {threshold} from p = {length}" if length else name

    axes.axhline(study.settings.threshold, color=GREY, linewidth=0.6)
    plot_shares(axes, study.measures.curve, label=label("real tags", real), zorder=3)
    style: dict[str, Any] = {"color": GREY, "linestyle": "--", "marker": "s"}
    plot_shares(axes, study.shuffled_curve, label=label("shuffled tags", shuffled), **style)
    axes.set(xlabel=_P_AXIS, ylabel="δ(p+1, p)", ylim=(0, 1.03))
    axes.legend(loc="lower right")


def draw_coverage(measures: Measures, figure: "Figure") -> None:
    left, right = figure.subplots(1, 2, sharey=True)
    _plot_by_q(left, measures, "coverage", max(measures.chainings[1]))
    left.set(ylabel="κ: attested successions that Ta simulates")
    for q, colour in zip(_SHOWN_Q, ("#000000", "#555555", "#888888", "#bbbbbb"), strict=True):
        by_p = {p: by_q[q].coverage for p, by_q in measures.chainings.items() if q in by_q}
        plot_shares(right, {p: by_p[p] for p in list(by_p)[1:10]}, label=f"q = {q}", color=colour)
    right.set(xlabel=_P_AXIS, ylim=(0, None))
    figure.legend(loc="outside right center")


def draw_growth(study: RuleStudy, figure: "Figure") -> None:
    left, right = figure.subplots(1, 2)
    for step, measures in enumerate(study.growth, 1):
        style = {"color": COLOURS[0], "alpha": step / len(study.growth), "marker": ""}
        plot_shares(left, measures.curve, label=f"{measures.words:,} words", **style)
    left.set(xlabel=_P_AXIS, ylabel="δ(p+1, p)")
    left.legend(loc="lower right")
    p = min(3, max(study.measures.chainings))
    for symbol, ratio in (("δ", "intrinsic"), ("Δ", "extrinsic"), ("κ", "coverage")):
        by_size = {m.words: getattr(m.chainings[p][p + 1], ratio) for m in study.growth}
        plot_shares(right, by_size, label=f"{symbol}({p + 1}, {p})")
    right.set(xlabel="words in the corpus", ylim=(0, None))
    right.xaxis.set_major_formatter("{x:,.0f}")
    right.locator_params("x", nbins=4)
    right.legend()


def _plot_by_q(axes: "Axes", measures: Measures, ratio: str, last_q: int) -> None:
    for p in _SHOWN_P:
        by_q: Mapping[int, Any] = measures.chainings.get(p, {})
        shares = {q: getattr(counts, ratio) for q, counts in by_q.items() if q <= last_q}
        plot_shares(axes, shares, label=f"p = {p}")
    axes.set(xlabel=_Q_AXIS)
