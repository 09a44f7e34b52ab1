"""The figure of docs/findings.md."""

from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.findings.grid import REACH
from benchmarks.findings.reach import LENGTHS, errors_by_reach
from tagchain.evaluation.reports.charts import COLOURS, GREY, Chart


def chart(folder: Path) -> Chart:
    return Chart("rule-length", "", partial(_draw, folder), (7.5, 3.8))


def _draw(folder: Path, figure: Figure) -> None:
    results, hidden = REACH.summary(folder)["results"], errors_by_reach(folder)
    axes = figure.subplots()
    lines = {
        "any tag, in a treebank": ([1 - result["word_accuracy"] for result in results], GREY),
        "person: je ne le lui prête": (hidden["Person"][1:], COLOURS[1]),
        "mood: il faut que le chat mange": (hidden["Mood"][1:], COLOURS[0]),
    }
    for label, (errors, colour) in lines.items():
        shares = [count / errors[0] for count in errors]
        axes.plot(LENGTHS, shares, "o-", color=colour, linewidth=2.2, clip_on=False)
        place = LENGTHS[-1], shares[-1]
        axes.annotate(label, place, (9, 0), textcoords="offset points", color=colour, va="center")
    axes.set(xticks=LENGTHS, xlabel="n, the reach of the rules in words", ylim=(0, 1.1))
    axes.set_ylabel(f"errors, against n = {LENGTHS[0]}")
    axes.set_title("What long rules mend in French", loc="left", fontweight="bold")
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.grid(visible=False, axis="x")
