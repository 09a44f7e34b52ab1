"""A comparison of rule lengths, explained to a reader who has not read the paper."""

from functools import partial
from math import ceil

from ..comparison.comparison import Comparison
from ..comparison.verdict import verdict
from . import comparison_charts as charts
from . import comparison_tables as tables
from .charts import Chart
from .page import Block, Finding, Heading, Report
from .rule_report import PAPER, TERMS, length_finding, rule_sections
from .tables import Table

_WEIGHTS = {
    "learned": "Weights are learned",
    "counts": "Weights are smoothed counts",
    "strict": "Smoothed counts choose among chains of attested rules only",
}
_PROJECTIONS = (
    "A rule may also read a projection, which names some words and skips others. Only rules over "
    "whole tags are counted as attested, so more rules may be weighted than attested."
)
_ERRORS = (
    "Cross-entropy is the mean of −log₂ of the probability that a tagger gives each right tag. It "
    "shows gains that are too small to change a tag. A hidden form is a verb of held-out plain "
    "text whose form showed a feature, and which was swapped for one whose form does not. Each "
    "change is measured from the baseline, and below zero is better."
)


def comparison_report(comparison: Comparison, corpus_name: str = "the corpus") -> Report:
    differences = Chart(
        "differences",
        "Gain over the baseline, with its 95% interval. A bar that crosses zero is within noise.",
        partial(charts.draw_differences, comparison),
        (7.5, 1.4 + 0.3 * len(comparison.contrasts)),
    )
    by_projection = _by_projection(comparison)
    blocks: list[Block] = [
        Finding(verdict(comparison)),
        "A rule is a succession of tags seen in the training sentences, and n is the length of the "
        "longest rules that a tagger may use. The first part of this page scores taggers that "
        "differ only in n. The second measures the rules themselves, without tagging anything.",
        Heading("Accuracy"),
        _protocol(comparison),
        "A sentence is right if all its words are. An unknown word does not occur in training.",
        tables.accuracy_table(comparison),
        *([differences] if comparison.contrasts else []),
        tables.difference_table(comparison),
        Chart(
            "by-sentence-length",
            "Accuracy by the length of the sentence.",
            partial(charts.draw_by_sentence_length, comparison),
        ),
        tables.length_table(comparison, "word"),
        tables.length_table(comparison, "sentence"),
        *_errors(comparison),
        Heading("What the long rules do, and what they cost"),
        "A rule is attested if it occurs in training, weighted if the tagger gives it a weight, "
        "and used if it fires on the tags chosen for a held-out sentence. A sentence is fixed if "
        "it is right at n and wrong at the baseline, and broken if it is the other way round.",
        Chart(
            "rules",
            f"Rules attested, weighted and used at n = {comparison.settings.n}. Zero is not drawn.",
            partial(charts.draw_rules, comparison),
        ),
        tables.rule_table(comparison),
        *([_PROJECTIONS] if by_projection else []),
        *by_projection,
        tables.fired_table(comparison),
        tables.change_count_table(comparison),
        tables.change_table(comparison),
        tables.cost_table(comparison),
        Heading("The rules themselves"),
        TERMS,
        PAPER,
        Finding(length_finding(comparison.study)),
        "Strict chaining accepts a held-out sentence if each stretch of n of its right tags is a "
        "rule of the training sentences; a shorter sentence must itself be one. The sections "
        "below define δ, Δ and κ.",
        tables.definition_table(comparison),
        tables.fallback_table(comparison),
        *rule_sections(comparison.study),
    ]
    shown = [block for block in blocks if not isinstance(block, Table) or block.rows]
    return Report(f"Do longer rules tag {corpus_name} better?", shown)


def comparison_summary(comparison: Comparison) -> list[Block]:
    """The part of the report that fits a terminal."""
    return [
        _protocol(comparison),
        tables.accuracy_table(comparison),
        tables.difference_table(comparison),
        tables.error_table(comparison),
        tables.cross_entropy_table(comparison),
        tables.change_count_table(comparison),
        tables.length_table(comparison, "word"),
        tables.rule_table(comparison),
        *_by_projection(comparison),
        tables.cost_table(comparison),
        tables.definition_table(comparison),
        Finding(verdict(comparison)),
    ]


def _errors(comparison: Comparison) -> list[Block]:
    """Nothing for span labels, which have neither features nor a cross-entropy."""
    first = comparison.results[0]
    if first.cross_entropy is None:
        return []
    rows = ceil((len(first.questions) + 1) / charts.PANELS_IN_A_ROW)
    draw = partial(charts.draw_errors, comparison)
    return [
        Heading("Errors and cross-entropy against n"),
        _ERRORS,
        Chart("errors", "Errors against n. Lower is better.", draw, (7.5, 2.6 * rows)),
        tables.error_table(comparison),
        tables.cross_entropy_table(comparison),
    ]


def _by_projection(comparison: Comparison) -> list[Table]:
    """No table where all the rules are over whole tags."""
    projections = {row.projection for row in comparison.results[-1].rules_by_projection}
    return [tables.projection_table(comparison)] if projections - {"tags"} else []


def _protocol(comparison: Comparison) -> str:
    split, settings = comparison.split, comparison.settings
    held_out = f"{len(split.sentences):,} sentences ({sum(map(len, split.sentences)):,} words)"
    pieces = "whole documents" if split.held_out == "documents" else "contiguous blocks"
    trained = f"Each n is trained on {len(split.folds[0].train):,} sentences"
    if len(split.folds) > 1:
        scoring = f"Each n is scored on all {held_out}, in {len(split.folds)} folds of {pieces}."
    elif split.held_out == "test":
        scoring = f"{trained} and scored on the test corpus's {held_out}."
    else:
        scoring = f"{trained} and scored on {held_out}, held out as {pieces}."
    weights = _WEIGHTS[settings.weights]
    if settings.weights == "learned":
        context = "with" if settings.context else "without"
        weights += f", {context} lexicon context, at a minimum count of {settings.min_count}"
    if comparison.silver:
        scoring += (
            f" It also learns from the model-labelled text of {', '.join(comparison.silver)}."
        )
    if sources := [*comparison.lexicons, *comparison.texts]:
        scoring += f" Each model is also given {', '.join(sources)}."
    if (seeds := len(comparison.results[0].trials)) > 1:
        weights += f"; scores are means over {seeds} seeds"
    repeats = f"Held-out sentences that repeat a training one: {comparison.repeated.sum():,}."
    return f"{scoring} {weights}. {repeats}"
