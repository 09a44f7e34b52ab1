"""Accuracy against speed."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.speed.bench import Result
from benchmarks.speed.systems import FINITE_STATE


def draw(results: Sequence[Result], path: Path) -> None:
    """Draw results of one task on one text, a labelled point each."""
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator, NullFormatter

    figure = Figure(figsize=(7.6, 4.4), layout="constrained")
    axes = figure.subplots()
    for result in results:
        ours = result.system.distribution == "tagchain"
        point = result.tagging.words_per_second, 100 * result.accuracy
        axes.scatter(*point, s=90 if ours else 45, color="#0072b2" if ours else "#666666", zorder=2)
        axes.annotate(
            result.system.name.replace("`", ""),
            point,
            xytext=(0, -17 if result.system == FINITE_STATE else 9),  # it stands close to another
            textcoords="offset points",
            ha="center",
            weight="bold" if ours else "normal",
        )
    axes.set(
        xscale="log",
        xlabel=f"Words a second on {results[0].text}, one core (logarithmic)",
        ylabel=f"Accuracy on {results[0].task} (%)",
    )
    axes.xaxis.set_major_locator(LogLocator(subs=(1,)))
    axes.xaxis.set(major_formatter="{x:,.0f}", minor_formatter=NullFormatter())
    axes.margins(0.16)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    path.parent.mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "speed"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
