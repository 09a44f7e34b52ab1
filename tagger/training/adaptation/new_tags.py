"""Give each component of a trained model more tags, which are numbered after its own.

A new tag starts with the weights and the rules of its nearest kin.
"""

from dataclasses import replace

import numpy as np

from tagchain.fst.arrays import Floats, Ints, offsets_of
from tagchain.fst.projected_rules import ProjectedRules
from tagchain.fst.rules import RuleTrie
from tagchain.fst.weighted_rules import FORBIDDEN_COST, WeightedRules

from ...core.batch import Batch
from ...lexicon.linear import LinearLexicon
from ...lexicon.parts import Parts
from ...model.model import Model
from ...tagging.pipeline import Pipeline
from ..data.gold import Gold
from ..data.kin import distances
from ..data.penalties import are_penalties


def nearest_kin(model: Model, gold: Gold) -> Ints:
    """For each new tag of `gold`, the old one that is most like it, or most often taken for it."""
    old, new = model.tagset.tags, gold.tagset.tags[len(model.tagset) :]
    decoding = Pipeline.of(model).decode(Batch.of_words([s.forms for s, _ in gold.sentences]))
    right = gold.certain_tags(gold.sentences) - len(old)
    taken = np.zeros((len(new), len(old)))
    np.add.at(
        taken, (right[right >= 0], decoding.path_labels(decoding.path_edges())[right >= 0]), 1
    )
    shares = taken / taken.sum(axis=1, keepdims=True).clip(1)
    return np.asarray((distances(new, old, {}) - shares).argmin(axis=1), np.int32)


def widened_lexicon(lexicon: LinearLexicon, kin: Ints) -> LinearLexicon:
    """A kin's own part becomes one that it shares with its new tags.

    With only some of a trained tag's parts, a tag would lack the weights that balance the others.
    """
    old, weights = lexicon.parts, lexicon.weights
    old_count, lenders = len(old.first) - 1, np.unique(kin)
    renumbered = np.arange(old.total) + len(kin) * (np.arange(old.total) >= old_count)
    rows = [row.tolist() for row in np.split(renumbered[old.part], old.first[1:-1])]
    renumbered[lenders] = old.total + len(kin) + np.arange(len(lenders))
    for tag in lenders.tolist():
        rows[tag].append(int(renumbered[tag]))
    rows += [[new, *rows[tag][1:]] for new, tag in enumerate(kin.tolist(), old_count)]
    parts = Parts(offsets_of(list(map(len, rows))), np.concatenate(rows, dtype=np.int32))
    # The dictionary knows nothing of a new tag, so its penalties stay with the kin.
    moved = np.where(
        are_penalties(weights), weights.part, renumbered.astype(np.uint16)[weights.part]
    )
    return replace(lexicon, parts=parts, weights=weights._replace(part=moved))


def widened_rules(rules: WeightedRules, kin: Ints, pairs: Ints) -> tuple[RuleTrie, Floats]:
    """The trie, and each rule's own cost. Each row of `pairs` is a rule too, if n allows."""
    trie, old_count = rules.trie, rules.end_mark
    own = rules.cost - rules.cost[trie.suffix]
    own -= FORBIDDEN_COST * (own > FORBIDDEN_COST / 2)
    like = np.concatenate((np.arange(old_count), kin, [old_count, old_count + 1]))
    size, bigrams = len(like), trie.of_length(2)
    label = trie.label + len(kin) * (trie.label >= old_count)

    # For each new pair of labels, the old rule that it is or resembles.
    keys = label[trie.parent[bigrams]].astype(np.int64) * size + label[bigrams]
    wanted = np.zeros(0, np.int64)
    if trie.longest > 1:
        new, every = np.arange(old_count, size - 2), np.arange(size)
        with_new = np.add.outer(new * size, every), np.add.outer(every * size, new)
        wanted = np.unique(np.concatenate([keys, pairs @ (size, 1), *map(np.ravel, with_new)]))
    first, second = np.divmod(wanted, size)
    old_keys = trie.label[trie.parent[bigrams]].astype(np.int64) * size + trie.label[bigrams]
    rule_of = dict(zip(old_keys.tolist(), range(bigrams.start, bigrams.stop), strict=True))
    models = np.array(
        [rule_of.get(key, 0) for key in (like[first] * size + like[second]).tolist()], int
    )
    kept = (models > 0) | np.isin(wanted, pairs @ (size, 1))
    wanted, first, second, models = wanted[kept], first[kept], second[kept], models[kept]

    longer = slice(bigrams.stop, None)
    shift = 1 + size + len(wanted) - bigrams.stop
    moved = np.arange(len(label)) + shift
    moved[bigrams] = 1 + size + np.searchsorted(wanted, keys)
    sources = np.concatenate(([0], 1 + like, models, np.arange(len(label))[longer]))
    roots = np.zeros(1 + size, int)
    bounds = trie.first_of_length.copy()
    bounds[2], bounds[3:] = 1 + size, bounds[3:] + shift
    columns = (
        (roots, 1 + first, moved[trie.parent[longer]]),
        (label[:1], np.arange(size), second, label[longer]),
        (roots, 1 + second, moved[trie.suffix[longer]]),
    )
    parent, label, suffix = (np.concatenate(column).astype(np.int32) for column in columns)
    occurrences = np.where(sources > 0, trie.occurrences[sources], 1).astype(np.int32)
    return RuleTrie(parent, label, suffix, occurrences, bounds), own[sources].astype(np.float32)


def widened_projections(rules: ProjectedRules, kin: Ints, forbidden: Ints) -> ProjectedRules:
    """A new tag is known to the rules by the coarse tag of its kin."""
    alphabet = rules.alphabet

    def moved(terms: Ints) -> Ints:
        return terms + np.int32(len(kin)) * (terms >= alphabet.first_word_term)

    return rules._replace(
        alphabet=alphabet._replace(coarse=np.append(alphabet.coarse, alphabet.coarse[kin])),
        memory=rules.memory._replace(term=moved(rules.memory.term)),
        term=moved(rules.term),
        outcome=moved(rules.outcome),
        forbidden=forbidden,
    )
