"""Weighted rules as fields of a model file."""

import numpy as np

from tagchain.fst.projected_rules import ProjectedRules
from tagchain.fst.projections import ANCHORED, Alphabet, Memory
from tagchain.fst.rules import GAP, ROOT, RuleTrie
from tagchain.fst.weighted_rules import WeightedRules

from ..core.tagset import Tagset
from ..defaults import MAX_RULE_LENGTH
from ..storage.section import Fields, Section, component

_LARGEST_COST = 1e6
_MOST_STEPS = 1 << 27
_MOST_HISTORIES_OF_A_STATE = 16 + 2 * MAX_RULE_LENGTH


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


def projected_to_fields(rules: ProjectedRules) -> Fields:
    alphabet, memory = rules.alphabet, rules.memory
    fields = {
        "coarse": alphabet.coarse,
        "is_modifier": alphabet.is_modifier.astype(np.uint8),
        "symbol_tag": alphabet.tag,
        "symbol_class": alphabet.word_class,
        "class_names": rules.class_names,
        "child_counts": np.diff(memory.first_children()),
        "state_term": memory.term,
        "history_counts": np.diff(rules.first_remembered),
        "remembered": rules.remembered,
        "kind": rules.kind,
        "term_counts": np.diff(rules.first_term),
        "term": rules.term,
        "rule_counts": np.diff(rules.first_rule),
        "outcome": rules.outcome,
        "cost": rules.cost,
        "occurrences": rules.occurrences,
        "forbidden": rules.forbidden,
    }
    return component("projected", 1, fields)


def projected_from_section(section: Section, tagset: Tagset) -> ProjectedRules:
    section.kind(projected=1)
    names = section.strings("class_names")
    coarse = section.indices("coarse", np.int32, len(tagset), len(tagset))
    section.require(np.bincount(coarse).all(), "coarse")
    tags = section.indices("symbol_tag", np.int32, len(tagset))
    alphabet = Alphabet(
        coarse,
        section.array("is_modifier", np.uint8, int(coarse.max()) + 1) > 0,
        tags,
        section.indices("symbol_class", np.int32, len(names), len(tags)),
    )
    section.require(0 < len(names) * len(tagset) <= _MOST_STEPS, "class_names")
    terms = alphabet.term_count
    state_term = section.indices("state_term", np.int32, terms)
    states = len(state_term)
    section.require(1 < states <= _MOST_STEPS // alphabet.size, "state_term")
    child_counts = np.diff(section.offsets("child_counts", states - 1, states))
    parent = np.insert(np.repeat(np.arange(states, dtype=np.int32), child_counts), 0, 0)
    oldest = parent[-1]
    for _ in range(MAX_RULE_LENGTH + 2):
        oldest = parent[oldest]
    section.require((parent[1:] < np.arange(1, states)).all() and not oldest, "child_counts")
    kind, term = (
        section.indices("kind", np.int32, ANCHORED + 1),
        section.indices("term", np.int32, terms),
    )
    remembered = section.indices("remembered", np.int32, len(kind))
    first_remembered = section.offsets("history_counts", len(remembered), states)
    section.require(np.diff(first_remembered).max() <= _MOST_HISTORIES_OF_A_STATE, "history_counts")
    outcome = section.indices("outcome", np.int32, terms)
    first_rule = section.offsets("rule_counts", len(outcome), len(kind))
    section.require(np.diff(first_rule).max(initial=0) <= terms, "rule_counts")
    return ProjectedRules(
        alphabet,
        names,
        Memory(parent, state_term),
        first_remembered,
        remembered,
        kind,
        section.offsets("term_counts", len(term), len(kind)),
        term,
        first_rule,
        outcome,
        section.array("cost", np.int16, len(outcome)),
        section.array("occurrences", np.int32, len(outcome)),
        section.indices("forbidden", np.int32, len(tagset) + 2, None, 2),
    )
