"""The HTML report: tables, the paper's charts of precision and recall, and the disagreements."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from tagchain.core.span_labels import Chunk

from ..number_formats import counted
from ..reports.charts import COLOURS, Chart
from ..reports.page import Block, Finding, Heading, Markup, Report
from .scoring import Evaluation
from .summary import SIGNATURE, tables

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PANELS_ACROSS = 3
_MOST_GENRES = 11
_MOST_LABELS = 16
_MOST_SHOWN = 2000
_MOST_OPEN = 30


def chunk_report(evaluation: Evaluation) -> Report:
    """A page with the scores, charts of them, and the sentences that a system got wrong."""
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
        *map(Markup, _disagreements(evaluation)),
    ]
    return Report("Chunking against the reference", blocks)


def _chart(evaluation: Evaluation, measure: str) -> Chart:
    genres = evaluation.genres[:_MOST_GENRES] if len(evaluation.genres) > 1 else []
    rows = len(genres) // _PANELS_ACROSS + 1
    caption = f"{measure.capitalize()} with strict boundaries, by constituent"
    draw = partial(_draw, evaluation, measure, [None, *genres], rows)
    return Chart(
        measure, f"{caption} and genre" if genres else caption, draw, (8.5, 1.2 + 1.9 * rows)
    )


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


def _disagreements(evaluation: Evaluation) -> Iterator[str]:
    """For each genre, the sentences where a system's chunks differ from the reference's."""
    wrong: set[int] = set()
    for _, _, counts in evaluation.systems.values():
        wrong.update(counts[counts[:, 2] + counts[:, 3] > 2 * counts[:, 4], 0].tolist())
    state = " open" if len(wrong) <= _MOST_OPEN or len(evaluation.genres) == 1 else ""
    for genre in evaluation.genres:
        found = [at for at in sorted(wrong) if evaluation.documents[at].genre == genre]
        title = f"{genre}: {counted(len(found), 'sentence')}"
        if len(found) > _MOST_SHOWN:
            title += f", of which the first {_MOST_SHOWN:,} are shown"
        body = "\n".join(_sentence(evaluation, at) for at in found[:_MOST_SHOWN])
        yield f"<details{state}><summary>{escape(title)}</summary>\n{body}</details>"


def _sentence(evaluation: Evaluation, at: int) -> str:
    text = evaluation.reference
    forms = range(*text.sentence_starts[at : at + 2])
    expected = _starting_in(text.chunks, forms)
    found = {
        name: _starting_in(system.alignment.chunks, forms)
        for name, system in evaluation.systems.items()
    }
    agreed = expected.intersection(*found.values())
    rows = [
        f'<dt>reference</dt><dd class="reference">{_line(text.forms, forms, expected, agreed)}</dd>'
    ]
    rows += [
        f"<dt>{escape(name)}</dt><dd>{_line(text.forms, forms, chunks, expected)}</dd>"
        for name, chunks in found.items()
        if chunks != expected
    ]
    place = f"{evaluation.documents[at].name}, line {evaluation.sentences[at].line}"
    return f'<div class="sentence"><small>{escape(place)}</small><dl>{"".join(rows)}</dl></div>'


def _starting_in(chunks: Sequence[Chunk], forms: range) -> set[Chunk]:
    first, end = (
        bisect_left(chunks, edge, key=lambda chunk: chunk.first)
        for edge in (forms.start, forms.stop)
    )
    return set(chunks[first:end])


def _line(forms: list[str], shown: range, chunks: set[Chunk], agreed: set[Chunk]) -> str:
    items = {at: escape(forms[at]) for at in shown}
    for chunk in chunks:
        element, last = "span" if chunk in agreed else "mark", min(chunk.end, shown.stop) - 1
        items[chunk.first] = f"<{element}><b>{escape(chunk.label)}</b>&nbsp;{items[chunk.first]}"
        items[last] += f" …</{element}>" if chunk.end > shown.stop else f"</{element}>"
    return " ".join(items.values())
