"""The charts of a comparison of rule lengths."""

from math import ceil
from typing import TYPE_CHECKING

import numpy as np

from ..comparison.comparison import Comparison
from .charts import GREY, plot_shares

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PANELS_IN_A_ROW = 3


def draw_differences(comparison: Comparison, figure: "Figure") -> None:
    """Each difference in points, with its interval as a horizontal bar."""
    contrasts, heights = comparison.contrasts, range(len(comparison.contrasts))
    for axes, measure in zip(figure.subplots(1, 2, sharey=True), ("word", "sentence"), strict=True):
        middle, low, high = 100 * np.array([getattr(c, measure).bootstrap[:3] for c in contrasts]).T
        axes.plot(middle, heights, "o", markersize=5)
        axes.hlines(heights, low, high)
        axes.axvline(0, color=GREY, linewidth=0.8, zorder=1)
        axes.grid(visible=False, axis="y")
        axes.set_yticks(heights, [f"n = {contrast.n}" for contrast in contrasts])
        axes.set(title=f"{measure} accuracy", ylim=(len(contrasts) - 0.5, -0.5))
        axes.set_xlabel(f"points gained over n = {contrasts[0].baseline}")


def draw_errors(comparison: Comparison, figure: "Figure") -> None:
    """Errors against n: a panel for each feature and each kind of text, and cross-entropy."""
    results = comparison.results
    panels = {
        f"{q.feature}, {q.on}": [r.errors(q)[0] for r in results] for q in results[0].questions
    }
    if results[0].cross_entropy is not None:
        panels["cross-entropy, in bits"] = [result.cross_entropy or 0 for result in results]
    columns = min(len(panels), PANELS_IN_A_ROW)
    for number, (title, values) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(ceil(len(panels) / columns), columns, number)
        axes.plot([result.n for result in results], values, "o-", clip_on=False)
        axes.set(title=title, xlabel="n", ylim=(0, 1.1 * max(values) or 1))
        axes.set_xticks([result.n for result in results])


def draw_by_sentence_length(comparison: Comparison, figure: "Figure") -> None:
    bands = comparison.length_bands
    for axes, measure in zip(figure.subplots(1, 2), ("word", "sentence"), strict=True):
        for result in comparison.results:
            shares = dict(enumerate(result.accuracy(measure, among) for among in bands.values()))
            plot_shares(axes, shares, label=f"n = {result.n}")
        axes.set_xticks(range(len(bands)), list(bands), fontsize="small")
        axes.set(title=f"{measure} accuracy", xlabel="words in the sentence")
    axes.legend(ncols=1 + len(comparison.results) // 8)


def draw_rules(comparison: Comparison, figure: "Figure") -> None:
    axes, rows = figure.subplots(), comparison.results[-1].rules
    for field in ("attested", "weighted", "used"):
        shown = [row for row in rows if getattr(row, field)]
        axes.plot([r.length for r in shown], [getattr(r, field) for r in shown], "o-", label=field)
    axes.set(xlabel="length of the rule", ylabel="distinct rules (logarithmic)", yscale="log")
    axes.set_ylim(0.8, max(10, 2 * max(max(row[1:]) for row in rows)))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.minorticks_off()
    axes.locator_params("x", integer=True)
    axes.legend()
