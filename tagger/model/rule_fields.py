"""Weighted rules as fields of a model file."""

import numpy as np

from tagchain.fst.rules import GAP, ROOT, RuleTrie
from tagchain.fst.weighted_rules import WeightedRules

from ..defaults import MAX_RULE_LENGTH
from ..storage.section import Fields, Section, component

_LARGEST_COST = 1e6


def rules_to_fields(rules: WeightedRules) -> Fields:
    trie = rules.trie
    return component(
        "rules",
        1,
        {
            "level_sizes": np.diff(trie.first_of_length),
            "child_counts": np.diff(trie.first_children()),
            "label": trie.label[1:],
            "suffix": trie.suffix,
            "occurrences": trie.occurrences,
            "cost": rules.cost,
            "failure_cost": rules.failure_cost,
        },
    )


def rules_from_section(section: Section, tag_count: int) -> WeightedRules:
    section.kind(rules=1)
    label_count = tag_count + 2
    label = np.insert(section.indices("label", np.int32, label_count), ROOT, GAP)
    size = len(label)
    child_counts = np.diff(section.offsets("child_counts", size - 1, size))
    trie = RuleTrie(
        np.insert(np.repeat(np.arange(size, dtype=np.int32), child_counts), ROOT, ROOT),
        label,
        section.indices("suffix", np.int32, size, size),
        section.array("occurrences", np.int32, size),
        section.offsets("level_sizes", size),
    )
    section.require(1 <= trie.longest <= MAX_RULE_LENGTH, "level_sizes")
    section.require(trie.first_of_length[1:3].tolist() == [1, 1 + label_count], "level_sizes")
    section.require((label[1 : 1 + label_count] == np.arange(label_count)).all(), "label")
    # So failure links lead down to the root, which reads every label.
    lengths = trie.lengths()
    for name, shorter in (("child_counts", trie.parent), ("suffix", trie.suffix)):
        section.require((lengths[shorter] == np.maximum(lengths - 1, 0)).all(), name)
    costs = [section.array(name, np.float32, size) for name in ("cost", "failure_cost")]
    section.require(all(np.abs(cost).max() < _LARGEST_COST for cost in costs), "cost")
    return WeightedRules(trie, *costs)
