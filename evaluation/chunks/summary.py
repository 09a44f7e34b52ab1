"""An evaluation as tables and as JSON."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from ..in_use.report import signature
from ..number_formats import count, p_value, points
from ..reports.tables import Column, Table
from .alignment import Text
from .scoring import CRITERIA, Evaluation, System

SIGNATURE = "peas|" + signature(segmentation="reference", test="paired-bootstrap")
_SHOWN_FORMS = 12
_SHOWN_STRETCHES = 10


def tables(evaluation: Evaluation) -> Iterator[Table]:
    """The scores, then the tests and the failures of alignment, where there are any."""
    yield _scores(evaluation, "label", "Constituent", evaluation.labels)
    if len(evaluation.genres) > 1:
        yield _scores(evaluation, "genre", "Genre", evaluation.genres)
    if differences := evaluation.differences():
        columns = [Column("System"), Column("Against"), Column("F1 difference", points)]
        columns += [Column("95% from", points), Column("to", points), Column("p", p_value)]
        rows = [(second, first, *found[:4]) for (first, second), found in differences.items()]
        yield Table("significance", "Paired bootstrap on strict F1", columns, rows)
    yield from _alignment(evaluation)


def _scores(evaluation: Evaluation, by: str, title: str, values: Sequence[str]) -> Table:
    columns = [Column(title), Column("System"), Column("Reference", count), Column("Found", count)]
    for kind in ("", " ±1", " overlap"):
        columns += [Column(f"{measure}{kind}", _percent) for measure in ("P", "R", "F1")]
    rows: list[tuple[object, ...]] = []
    for value in (*values, None):
        for system in evaluation.systems:
            scores = [evaluation.score(system, criterion, **{by: value}) for criterion in CRITERIA]
            figures = [x for score in scores for x in (score.precision, score.recall, score.f1)]
            rows.append((value or "all", system, scores[0].reference, scores[0].system, *figures))
    caption = (
        f"By {title.lower()}: strict boundaries, then each end within one form (±1), "
        "then any overlap"
    )
    if len(evaluation.systems) == 1:
        del columns[1]
        rows = [(value, *figures) for value, _, *figures in rows]
    return Table(f"by-{title.lower()}", caption, columns, rows)


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.2f}"


def _alignment(evaluation: Evaluation) -> Iterator[Table]:
    figures = {name: _alignment_counts(system) for name, system in evaluation.systems.items()}
    rows = [(name, *counts.values()) for name, counts in figures.items() if any(counts.values())]
    if rows:
        titles = [name.replace("_", " ").capitalize() for name in next(iter(figures.values()))]
        columns = [Column("System"), *(Column(title, count) for title in titles)]
        yield Table("alignment", "What could not be aligned", columns, rows)
    stretches = [
        (name, *stretch.values())
        for name, system in evaluation.systems.items()
        for stretch in _unaligned(evaluation, system)[:_SHOWN_STRETCHES]
    ]
    if stretches:
        columns = [Column("System"), Column("Only in"), Column("Text"), Column("Sentence", count)]
        yield Table("unaligned", "The first unaligned stretches", columns, stretches)


def _alignment_counts(system: System) -> dict[str, int]:
    alignment = system.alignment
    return {
        "reference_forms_unaligned": len(alignment.reference_unaligned),
        "system_forms_unaligned": len(alignment.system_unaligned),
        "forms_respelled": len(alignment.respelled),
        "system_chunks_dropped": alignment.chunks_dropped,
    }


def _unaligned(evaluation: Evaluation, system: System) -> list[dict[str, Any]]:
    sides = (
        ("reference", evaluation.reference, system.alignment.reference_unaligned),
        ("system", system.text, system.alignment.system_unaligned),
    )
    return [
        {"only_in": side, **_stretch(text, [position for _, position in run])}
        for side, text, positions in sides
        for _, run in groupby(enumerate(positions), lambda pair: pair[1] - pair[0])
    ]


def _stretch(text: Text, positions: list[int]) -> dict[str, Any]:
    forms = [text.forms[position] for position in positions[:_SHOWN_FORMS]]
    return {
        "text": " ".join([*forms, "…"] if len(positions) > len(forms) else forms),
        "sentence": int(text.sentence_starts.searchsorted(positions[0], "right")),
    }


def as_json(evaluation: Evaluation) -> dict[str, Any]:
    """Every figure, with ratios as fractions."""

    def scores(system: str, **part: str) -> dict[str, Any]:
        return {name: evaluation.score(system, name, **part).as_dict() for name in CRITERIA}

    def by_constituent(system: str, **part: str) -> dict[str, Any]:
        each = {label: scores(system, label=label, **part) for label in evaluation.labels}
        return scores(system, **part) | {"constituents": each}

    span_f1 = {name: {"span_f1": evaluation.score(name).f1} for name in evaluation.systems}
    return {
        **(next(iter(span_f1.values())) if len(span_f1) == 1 else {}),
        "signature": SIGNATURE,
        "sentences": len(evaluation.sentences),
        "forms": len(evaluation.reference.forms),
        "systems": {
            name: span_f1[name]
            | by_constituent(name)
            | {"genres": {genre: by_constituent(name, genre=genre) for genre in evaluation.genres}}
            | {
                "alignment": _alignment_counts(system)
                | {"stretches": _unaligned(evaluation, system)}
            }
            for name, system in evaluation.systems.items()
        },
        "differences": [
            {"first": first, "second": second, **found._asdict()}
            for (first, second), found in evaluation.differences().items()
        ],
    }
