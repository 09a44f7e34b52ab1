"""Adapt a tagger without context: each corrected form gets a row of its own, as a perceptron would.

The rules stay as they are, so the tagger remains as small, and exports as exactly.
"""

from collections import Counter
from dataclasses import replace

import numpy as np

from tagchain.fst.arrays import Doubles, Ints
from tagchain.fst.weighted_rules import NO_PAIRS

from ...core.batch import Batch
from ...core.normalisation import normalise
from ...core.vocabulary import Vocabulary
from ...lexicon.table import COST_UNIT, Rows, TableLexicon
from ...model.model import Model
from ...tagging.pipeline import Pipeline
from ..data.gold import Gold
from .new_tags import with_new_tags

_ROUNDS = 10
_STEP = 2.0
_ABSENT_COST = 6.0
_DEAREST = 12.0


def adapted_table(model: Model, gold: Gold, nearest: Ints, forbidden: Ints) -> Model:
    """A model without context, with a row for each form of `gold`. See `adapted_linear`."""
    assert isinstance(model.lexicon, TableLexicon)
    table = replace(model.lexicon, tag_count=len(gold.tagset))
    rules = [with_new_tags(each, nearest, NO_PAIRS, forbidden) for each in model.rules]
    model = replace(model, tagset=gold.tagset, rules=rules)
    batch = Batch.of_words([list(map(normalise, each.sentence.forms)) for each in gold.sentences])
    labels = np.concatenate([labels for _, labels in gold.sentences])
    entries = table.entries_of(batch.forms, Vocabulary())
    rows = table.rows.picked(entries)
    costs = [
        dict(zip(rows.tag[first:end].tolist(), rows.cost[first:end].tolist(), strict=True))
        for first, end in zip(rows.first, rows.first[1:], strict=False)
    ]
    # Among tags that a partial label allows and that the row lacks, the commonest is taken.
    commonness = np.bincount(table.rows.tag, minlength=len(gold.tagset)) + 1
    steps: Doubles = _STEP / np.sqrt(np.bincount(batch.words))
    for _ in range(_ROUNDS):
        model = replace(model, lexicon=_with_rows(table, batch.forms, costs))
        decoding = Pipeline.of(model).decode(batch)
        tags = decoding.path_labels(decoding.path_edges())
        wrong = np.flatnonzero(~gold.allowed[labels, tags])
        mistakes = Counter(map(tuple, np.transpose((batch.words, labels, tags))[wrong].tolist()))
        for (form, label, tag), count in mistakes.items():
            row, allowed = costs[form], gold.allowed[label]
            listed = [other for other in row if allowed[other]]
            right = min(listed, key=row.__getitem__, default=int((allowed * commonness).argmax()))
            row[right] = row.get(right, _ABSENT_COST) - steps[form] * count**0.5
            row[tag] += steps[form] * count**0.5
        if not mistakes:
            break
    return replace(model, lexicon=_with_rows(table, batch.forms, costs))


def _with_rows(
    table: TableLexicon, forms: list[str], costs: list[dict[int, float]]
) -> TableLexicon:
    """The table, with a row of `costs` for each form."""
    rows = []
    for row in costs:
        tags = sorted(row, key=row.__getitem__)
        above = np.array([row[tag] - row[tags[0]] for tag in tags]).clip(max=_DEAREST)
        rows.append((np.array(tags, np.int32), np.round(above / COST_UNIT) * np.float32(COST_UNIT)))
    own = set(forms)
    kept = np.array([entry for entry, form in enumerate(table.forms) if form not in own], np.int32)
    others = np.append(kept, np.arange(len(table.forms), len(table.rows.first) - 1, dtype=np.int32))
    return replace(
        table,
        forms=forms + [table.forms[entry] for entry in kept.tolist()],
        rows=Rows.joined([Rows.of(rows), table.rows.picked(others)]),
        seen=np.append(np.ones(len(forms), np.bool_), table.seen[kept]),
    )
