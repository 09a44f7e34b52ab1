"""Give each component of a trained model more tags, which are numbered after its own.

A new tag starts with the weights and the rules of the old tag that is nearest to it.
"""

from dataclasses import replace
from itertools import chain, product

import numpy as np

from tagchain.fst.arrays import Floats, Ints, offsets_of
from tagchain.fst.rules import GAP, ROOT, RuleTrie
from tagchain.fst.weighted_rules import (
    FORBIDDEN_COST,
    WeightedRules,
    forbidding,
    summed_over_suffixes,
)

from ...core.tagset import Tagset
from ...lexicon.linear import LinearLexicon
from ...lexicon.parts import Parts
from ...model.model import Model
from ...model.rules import Rules
from ..data.gold import Gold
from ..data.penalties import are_penalties
from ..data.tag_distances import distances
from ..learning.development import predicted_tags


def nearest_tags(model: Model, gold: Gold) -> Ints:
    """For each new tag of `gold`, the old one that is most like it, or most often taken for it."""
    old, new = model.tagset.tags, gold.tagset.tags[len(model.tagset) :]
    found = predicted_tags(model, [sentence for sentence, _ in gold.sentences])
    right = gold.certain_tags(gold.sentences) - len(old)
    taken = np.zeros((len(new), len(old)))
    np.add.at(taken, (right[right >= 0], found[right >= 0]), 1)
    shares = taken / taken.sum(axis=1, keepdims=True).clip(1)
    return np.asarray((distances(new, old, {}) - shares).argmin(axis=1), np.int32)


def widened_lexicon(lexicon: LinearLexicon, tagset: Tagset, nearest: Ints) -> LinearLexicon:
    """An old tag's own part becomes one that it shares with the new tags nearest to it.

    With only some of a trained tag's parts, a tag would lack the weights that balance the others.
    """
    old, weights = lexicon.parts, lexicon.weights
    old_count, lenders = len(old.first) - 1, np.unique(nearest)
    renumbered = np.arange(old.total) + len(nearest) * (np.arange(old.total) >= old_count)
    rows = [row.tolist() for row in np.split(renumbered[old.part], old.first[1:-1])]
    renumbered[lenders] = old.total + len(nearest) + np.arange(len(lenders))
    for tag in lenders.tolist():
        rows[tag].append(int(renumbered[tag]))
    rows += [[new, *rows[tag][1:]] for new, tag in enumerate(nearest.tolist(), old_count)]
    parts = Parts(offsets_of(list(map(len, rows))), np.concatenate(rows, dtype=np.int32))
    # The dictionary knows nothing of a new tag, so its penalties stay with the old one.
    moved = np.where(
        are_penalties(weights), weights.part, renumbered.astype(np.uint16)[weights.part]
    )
    return replace(lexicon, tagset=tagset, parts=parts, weights=weights._replace(part=moved))


def widened_rules(rules: WeightedRules, nearest: Ints, pairs: Ints) -> tuple[RuleTrie, Floats]:
    """The trie, and each rule's own cost. Each row of `pairs` is a rule too, if n allows."""
    trie, old_count = rules.trie, rules.end_mark
    own = rules.cost - rules.cost[trie.suffix]
    own -= FORBIDDEN_COST * (own > FORBIDDEN_COST / 2)
    size = old_count + len(nearest) + 2
    labels = trie.label + len(nearest) * (trie.label >= old_count)
    old: list[tuple[int, ...]] = [()]
    for parent, label in zip(trie.parent[1:].tolist(), labels[1:].tolist(), strict=True):
        old.append((*old[parent], label))

    # For each rule, the old one that it is or resembles, or else the empty one.
    sources = {rule: number for number, rule in enumerate(old)}
    like = [*range(old_count), *nearest.tolist(), size - 2, size - 1]
    new, every = range(old_count, size - 2), range(size)
    for rule in chain(product(new), product(new, every), product(every, new)):
        if source := sources.get(tuple(like[label] for label in rule)):
            sources[rule] = source
    for pair in pairs.tolist() if trie.longest > 1 else ():
        sources.setdefault(tuple(pair), ROOT)

    ordered = sorted(sources, key=lambda rule: (len(rule), rule))
    numbers = {rule: number for number, rule in enumerate(ordered)}
    rows = [(numbers[r[:-1]], r[-1] if r else GAP, numbers[r[1:]], sources[r]) for r in ordered]
    parents, labels, suffixes, origins = np.array(rows, np.int32).T.copy()
    occurrences = np.where(origins > ROOT, trie.occurrences[origins], np.int32(1))
    bounds = offsets_of(np.bincount(list(map(len, ordered)), minlength=trie.longest + 1))
    return RuleTrie(parents, labels, suffixes, occurrences, bounds), own[origins].astype(np.float32)


def with_new_tags(rules: Rules, nearest: Ints, pairs: Ints, forbidden: Ints) -> Rules:
    """Rules over whole tags get a label for each new tag. Others read it as its nearest old one.

    The first kind also get a rule for each row of `pairs`, and forbid those of `forbidden`.
    """
    if rules.terms or not (len(nearest) or len(pairs)):
        return rules.with_new_tags(nearest)
    old, rules = rules.tag_count, rules.with_new_tags(nearest)
    new, labels = slice(old, old + len(nearest)), rules.projection.term.copy()
    trie, own = widened_rules(rules.weighted, labels[new], np.vstack((pairs, forbidden)))
    labels[new] = np.arange(new.start, new.stop)
    return rules._replace(
        weighted=forbidding(summed_over_suffixes(trie, own), forbidden),
        projection=rules.projection._replace(outcome=labels, term=labels),
    )
