"""The fixed weights by which a linear lexicon keeps a listed form to its readings.

penalties_of      makes them, from the excluded tags and the exceptions to them
with_exceptions   adds exceptions to a trained lexicon
rows_of           finds each form's row, which stands for its set of categories in the dictionary

One feature weighs against the tags that a row excludes. A second, which also names the form, gives
the same weight back where a corpus shows that the form has such a tag after all.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from tagchain.fst.arrays import Flags, Ints, offsets_of

from ...core.hashing import Keys, Strings, mixed, restored, shortened
from ...core.normalisation import normalise
from ...lexicon.ambiguities import Ambiguities, readings_key
from ...lexicon.linear import LinearLexicon
from ...lexicon.templates import compile_templates
from ...lexicon.weight_table import UNIT, Weights
from .gold import Gold, count_pairs

PENALTY_TEMPLATES = ["outside.readings", "outside.readings lower"]
_FORMS_OF_A_CONVENTION = 3
_PENALTY = round(20 / UNIT)

Exceptions = dict[tuple[str, int], Flags]
"""By form in lower case and row, the excluded tags that are allowed all the same."""


def penalties_of(excluded: Flags, exceptions: Exceptions) -> Weights:
    """The weights of PENALTY_TEMPLATES. `excluded` flags the impossible tags of each row."""
    rows = np.arange(len(excluded), dtype=np.int32)
    return _weights_of(_row_keys(rows), excluded, -_PENALTY).updated(_lifting(exceptions))


def with_exceptions(lexicon: LinearLexicon, gold: Gold) -> LinearLexicon:
    """The lexicon, changed so that its dictionary excludes no label of `gold`.

    A tag that is needed for several forms shows another convention, and is allowed for all.
    """
    ambiguities, pairs = lexicon.dictionaries.outside, list(count_pairs(gold.sentences))
    if PENALTY_TEMPLATES[0] not in lexicon.templates or not isinstance(ambiguities, Ambiguities):
        return lexicon

    def weighted_tags(keys: Keys) -> Flags:
        weights = lexicon.weights.of_keys(keys)
        flags = np.zeros((len(keys), len(gold.tagset)), bool)
        flags[np.repeat(np.arange(len(keys)), np.diff(weights.first)), weights.part] = True
        return flags

    rows = rows_of([form for form, _ in pairs], ambiguities)
    lower = (normalise(form).lower() for form, _ in pairs)
    cases = list(zip(lower, rows.tolist(), strict=True))
    exceptions: Exceptions = {}
    found = weighted_tags(_row_keys(rows)), weighted_tags(_form_keys(cases))
    for case, (_, label), excluded, lifted in zip(cases, pairs, *found, strict=True):
        if (excluded & ~lifted)[gold.allowed[label]].all():
            exceptions[case] = exceptions.get(case, lifted) | gold.allowed[label]
    weights = lexicon.weights.updated(_lifting(exceptions))
    needs = np.zeros(lexicon.parts.total, np.int64)
    for case, lifted in dict(zip(cases, found[1], strict=True)).items():
        needs[: len(lifted)] += exceptions.get(case, lifted) & ~lifted
    freed = are_penalties(weights) & (needs >= _FORMS_OF_A_CONVENTION)[weights.part]
    kept = offsets_of(~freed)[weights.first]
    weights = weights._replace(first=kept, part=weights.part[~freed], weight=weights.weight[~freed])
    return replace(lexicon, weights=weights)


def are_penalties(weights: Weights) -> Flags:
    """Which weights are penalties, or lift one. Learned weights never grow so large."""
    return np.asarray(np.abs(weights.weight) == _PENALTY)


def rows_of(forms: list[str], ambiguities: Ambiguities) -> Ints:
    """The row of each form as it is written, or UNLISTED."""
    plain = list(map(normalise, forms))
    return ambiguities.readings(plain, list(map(str.lower, plain)))


def _row_keys(rows: Ints, template: int = 0) -> Keys:
    keys = mixed(compile_templates(PENALTY_TEMPLATES).seed[template], readings_key(rows))
    return keys if template else restored(shortened(keys))


def _form_keys(cases: Collection[tuple[str, int]]) -> Keys:
    of_rows = _row_keys(np.array([row for _, row in cases], np.int32), template=1)
    return restored(shortened(mixed(of_rows, Strings.of([form for form, _ in cases]).keys())))


def _lifting(exceptions: Exceptions) -> Weights:
    return _weights_of(_form_keys(exceptions), np.array([*exceptions.values()], ndmin=2), _PENALTY)


def _weights_of(keys: Keys, tags: Flags, weight: int) -> Weights:
    features, parts = np.nonzero(tags)
    first = offsets_of(np.bincount(features, minlength=len(keys)))
    return Weights(keys, first, parts.astype(np.uint16), np.full(len(parts), weight, np.int16))
