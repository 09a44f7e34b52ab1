"""The HTML report: tables, the paper's charts of precision and recall, and the disagreements."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ..reports.charts import COLOURS, Chart
from ..reports.page import Block, Finding, Heading, Report
from .disagreements import STYLE, disagreements_html
from .scoring import Evaluation
from .summary import SIGNATURE, tables

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PANELS_ACROSS = 3
_MOST_GENRES = 11
_MOST_LABELS = 16


def report_html(evaluation: Evaluation) -> str:
    scores = ", ".join(
        f"{name} {100 * evaluation.score(name).f1:.2f}" for name in evaluation.systems
    )
    blocks: list[Block] = [
        Finding(f"F1 with strict boundaries: {scores}."),
        f"The reference has {len(evaluation.sentences):,} sentences and "
        f"{len(evaluation.reference.chunks):,} chunks. Each system is realigned on its forms. "
        f"Signature: {SIGNATURE}",
        Heading("Precision and recall"),
        *(_chart(evaluation, measure) for measure in ("precision", "recall")),
        Heading("Scores"),
        *tables(evaluation),
        Heading("Disagreements"),
        "Blue chunks are the reference's that a system missed. Orange ones are a system's that "
        "the reference lacks. A system that has the whole sentence right is left out.",
    ]
    page = Report("Chunking against the reference", blocks).html()
    page = page.replace("</head>", f"{STYLE}</head>")
    return page.replace("</body>", f"{disagreements_html(evaluation)}</body>")


def _chart(evaluation: Evaluation, measure: str) -> Chart:
    genres = evaluation.genres[:_MOST_GENRES] if len(evaluation.genres) > 1 else []
    rows = len(genres) // _PANELS_ACROSS + 1
    caption = f"{measure.capitalize()} with strict boundaries, by constituent"
    draw = partial(_draw, evaluation, measure, [None, *genres], rows)
    return Chart(measure, caption + " and genre" * bool(genres), draw, (8.5, 1.2 + 1.9 * rows))


def _draw(
    evaluation: Evaluation, measure: str, genres: list[str | None], rows: int, figure: "Figure"
) -> None:
    labels = [*evaluation.labels[:_MOST_LABELS], None]
    places, width = np.arange(len(labels)), 0.8 / len(evaluation.systems)
    for panel, genre in enumerate(genres):
        axes = figure.add_subplot(rows, min(len(genres), _PANELS_ACROSS), panel + 1)
        bars: list[Any] = []
        for at, name in enumerate(evaluation.systems):
            scores = [evaluation.score(name, label=label, genre=genre) for label in labels]
            heights = [100 * getattr(score, measure) for score in scores]
            colour = COLOURS[at % len(COLOURS)]
            bars.append(axes.bar(places - 0.4 + (at + 0.5) * width, heights, width, color=colour))
        axes.set_xticks(places, [label or "all" for label in labels], fontsize="small")
        axes.set(ylim=(0, 100), title=genre or "whole reference")
        axes.grid(False, axis="x")
    figure.supylabel(f"{measure} (%)", fontsize="medium")
    figure.legend(bars, list(evaluation.systems), loc="outside upper center", ncols=3)
