"""Accuracy on gold words. Each sentence gives counts, and every score is a ratio of their sums."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from operator import eq
from typing import NamedTuple

from tagchain.core.batch import batched
from tagchain.core.sentence import EMPTY, Sentence
from tagchain.core.spans import are_span_labels, span_matches
from tagchain.core.tag_columns import has_column
from tagchain.corpus.tagged import Corpus
from tagchain.errors import InputError
from tagchain.progress import Progress, silent
from tagchain.tagger import Tagger
from tagchain.training.data.spans import check_labels, with_labels

from .views import SPAN_LABELS, View, common_view, joined


class Tally(NamedTuple):
    right: int
    total: int

    @property
    def accuracy(self) -> float | None:
        return self.right / self.total if self.total else None


Counts = dict[str, Tally]
"""By measure: `word`, `sentence`, `known`, `unknown`, `without_punctuation`, and column names.

A span model adds `span`: twice the right spans, out of those on both sides. That ratio is F1.
"""


@dataclass
class Evaluation:
    """Words that gold leaves untagged are not counted."""

    compared: list[str] = field(default_factory=list)
    by_sentence: list[Counts] = field(default_factory=list)
    # How often each form, with its gold tag, got each tag.
    outcomes: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    # For a span model, each sentence's labels in gold and as tagged.
    span_labels: list[tuple[list[str], list[str]]] = field(default_factory=list)

    def tally(self, measure: str) -> Tally:
        """The counts of one measure, such as `word` or `upos`, summed over the sentences."""
        tallies = [counts[measure] for counts in self.by_sentence if measure in counts]
        return Tally(sum(t.right for t in tallies), sum(t.total for t in tallies))

    @classmethod
    def pooled(cls, parts: Sequence["Evaluation"]) -> "Evaluation":
        return cls(
            list(dict.fromkeys(name for part in parts for name in part.compared)),
            [counts for part in parts for counts in part.by_sentence],
            sum((part.outcomes for part in parts), Counter()),
            [labels for part in parts for labels in part.span_labels],
        )


def evaluate(tagger: Tagger, gold: Corpus, progress: Progress = silent) -> Evaluation:
    """Tag the gold words, and count what is right in the columns that both sides fill.

    Raises InputError if the model and the corpus have different tagsets.
    """
    if spans := marks_spans(tagger):
        gold, view = as_span_gold(gold, tagger), SPAN_LABELS
    else:
        view = common_view(gold.sentences, [_all_tags(tagger)], gold.name)
    evaluation = Evaluation([view.name])
    for batch in batched(gold.sentences):
        tagged = [Sentence(s.forms, _further_columns(s) if spans else {}) for s in batch]
        tagger.tag_batch(tagged)
        known = iter(tagger.knows([form for sentence in batch for form in sentence.forms]))
        for pair in zip(batch, tagged, strict=True):
            _add_sentence(evaluation, *pair, [next(known) for _ in pair[0].forms], view, not spans)
            if spans:
                _add_spans(evaluation, *(sentence.columns["tag"] for sentence in pair))
        progress(gold.name, len(evaluation.by_sentence), len(gold.sentences))
    return evaluation


def marks_spans(tagger: Tagger) -> bool:
    return are_span_labels(tagger.model.tagset.names)


def as_span_gold(gold: Corpus, tagger: Tagger) -> Corpus:
    """A copy with its labels in `tag`, in the model's scheme. Raises InputError if it has none."""
    check_labels(gold)
    scheme = tagger.model.spans.name if tagger.model.spans else None
    gold = replace(gold, sentences=list(with_labels(gold.sentences, scheme)))
    if not gold.has("tag"):
        raise InputError(
            f"the model marks spans, but {gold.name} has no labels such as O and B-NAME; "
            "if one of its columns holds them, name it tag in --columns"
        )
    return gold


def _further_columns(gold: Sentence) -> dict[str, list[str]]:
    """What a span model may read beside the words: all but the answer."""
    hidden = (
        "tag",
        "chunk",
        "misc",
        "xpos" if are_span_labels(gold.columns.get("xpos", ())) else "",
    )
    return {name: cells for name, cells in gold.columns.items() if name not in hidden}


def _add_spans(evaluation: Evaluation, expected: list[str], found: list[str]) -> None:
    matches = span_matches([expected], [found])
    evaluation.by_sentence[-1]["span"] = Tally(2 * matches.correct, matches.gold + matches.system)
    evaluation.span_labels.append((expected, found))


def _all_tags(tagger: Tagger) -> Sentence:
    columns = {name: list(values) for name, values in tagger.model.tagset.columns.items()}
    if tagger.model.tagset.kind == "plain":
        columns = {"tag": columns["tag"]}
    return Sentence(columns["tag"], columns)


def _add_sentence(
    evaluation: Evaluation,
    gold: Sentence,
    system: Sentence,
    known: list[bool],
    view: View,
    lemmas: bool,
) -> None:
    expected, found = joined(gold, view.gold), joined(system, view.system)
    scored = [word for word, tag in enumerate(expected) if tag != EMPTY]
    right = list(map(eq, expected, found))
    punctuation = _punctuation(gold)

    def tally(words: list[int], right: list[bool] = right) -> Tally:
        """The counts of one measure, such as `word` or `upos`, summed over the sentences."""
        return Tally(sum(right[word] for word in words), len(words))

    counts = {
        "word": tally(scored),
        "known": tally([word for word in scored if known[word]]),
        "unknown": tally([word for word in scored if not known[word]]),
        "without_punctuation": tally([word for word in scored if not punctuation[word]]),
    }
    if scored:
        counts["sentence"] = Tally(counts["word"].right == len(scored), 1)
    if view.name in ("upos", "xpos"):
        counts[view.name] = counts["word"]
    for name in (*(view.gold if len(view.system) > 1 else ()), "lemma" if lemmas else ""):
        if name != "tag" and name in gold.columns and name in system.columns:
            values = gold.columns[name]
            given = scored if name == "feats" else [w for w in scored if values[w] != EMPTY]
            counts[name] = tally(given, list(map(eq, values, system.columns[name])))
    evaluation.by_sentence.append(counts)
    evaluation.outcomes.update((gold.forms[word], expected[word], found[word]) for word in scored)


def _punctuation(gold: Sentence) -> list[bool]:
    if has_column(gold, "upos"):
        return [tag == "PUNCT" for tag in gold.columns["upos"]]
    return [not any(map(str.isalnum, form)) for form in gold.forms]
