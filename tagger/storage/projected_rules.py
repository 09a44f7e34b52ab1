"""The migration of format 2's rules over projections, which were summed in one automaton.

A state of that automaton remembered the last two symbols, or only their categories, and then some
of the skeleton: the categories before them, less the modifiers. What it forgot changed which rules
fired, so no list of separate acceptors gives the same costs. It becomes one acceptor, with a rule
for each state and symbol, and an explicit target for each rule.
"""

from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Floats, Ints, offsets_of, ranges_of

from .section import Fields, Section, component

_COST_UNIT, _FORBIDDEN_COST = 1 / 128, 1000.0
_DEEPEST, _MOST_STEPS, _MOST_HISTORIES = 34, 1 << 27, 80
_STATES_AT_ONCE = 1000


class _Terms(NamedTuple):
    """The terms were the categories, the end and begin marks, the tags, and the other symbols."""

    tag: Ints  # for each symbol
    category: Ints  # for each term
    is_modifier: np.ndarray  # for each term
    first_symbol: int

    @property
    def size(self) -> int:
        """Also stands for no term."""
        return len(self.category)


def chain_fields(name: str, terms: list[str], labels: Ints, reach: int, weighted: Fields) -> Fields:
    """An acceptor of format 3 that pays for each symbol's label, and remembers it."""
    projection = np.column_stack((labels, labels, np.full_like(labels, -1), np.zeros_like(labels)))
    return {
        "name": name,
        "alphabet": 0,
        "terms": terms,
        "projection": projection,
        "reach": reach,
        "weighted": weighted,
    }


def cascade_fields(acceptors: list[Fields], alphabet: Fields | None = None) -> Fields:
    """The rules of format 3. By default, their alphabet has only the tags."""
    nothing = np.empty(0, np.int32)
    plain = {"classes": [""], "forms": []}
    plain |= dict.fromkeys(("form_class", "symbol_tag", "symbol_class"), nothing)  # type: ignore[arg-type]
    alphabets = [component("alphabet", 1, alphabet or plain)]
    return component("cascade", 1, {"alphabets": alphabets, "acceptors": acceptors})


def as_cascade(rules: Section, table: Section) -> tuple[Fields, list[str]]:
    """Return the rules in format 3, and the word that stands for each class of their table."""
    coarse = rules.array("coarse", np.int32)
    tag_count = len(rules.indices("coarse", np.int32, len(coarse)))
    modifiers = rules.array("is_modifier", np.uint8, int(coarse.max(initial=0)) + 1) > 0
    symbol_tags = rules.indices("symbol_tag", np.int32, tag_count)
    tag = np.append(np.arange(tag_count, dtype=np.int32), symbol_tags)
    category = np.append(np.arange(len(modifiers) + 2, dtype=np.int32), coarse[tag])
    terms = _Terms(tag, category, np.append(modifiers, [0, 0])[category] > 0, len(modifiers) + 2)

    term = rules.indices("state_term", np.int32, terms.size)
    rules.require(tag_count and 1 < len(term) <= _MOST_STEPS // len(tag), "state_term")
    children = np.diff(rules.offsets("child_counts", len(term) - 1, len(term)))
    parent = np.insert(np.repeat(np.arange(len(term)), children), 0, 0)
    targets, start = _targets(terms, parent, term, _pasts(rules, parent, term, terms.size))
    weighted, leads_to = _as_trie(_costs(rules, terms, len(term)), targets, start)

    classes, words = table.strings("classes"), rules.strings("class_names")
    of_symbols = rules.indices("symbol_class", np.int32, len(words), len(symbol_tags))
    names = [""] * len(tag) + ["…"] * len(term)
    acceptors = [chain_fields("tags", names, np.arange(len(tag), dtype=np.int32), 1, weighted)]
    acceptors[0]["leads_to"] = leads_to
    if len(forbidden := rules.indices("forbidden", np.int32, tag_count + 2, None, 2)):
        acceptors.append(chain_fields("span order", [], tag, 2, _forbidding(forbidden, tag_count)))
    # The table gave the class of each of its entries.
    alphabet = {
        "classes": words,
        "forms": [*words, *table.value("forms", str).split("\n"), *classes],
        "form_class": np.append(
            np.arange(len(words), dtype=np.int32), table.array("word_class", np.int32)
        ),
        "symbol_tag": symbol_tags,
        "symbol_class": of_symbols,
    }
    return cascade_fields(acceptors, alphabet), classes


def _pasts(rules: Section, parent: np.ndarray, term: Ints, no_term: int) -> np.ndarray:
    """For each state, its terms from the latest back. A state adds an older one to its parent's."""
    ancestors = [np.arange(len(term))]
    while ancestors[-1].any():
        rules.require(len(ancestors) <= _DEEPEST, "child_counts")
        ancestors.append(parent[ancestors[-1]])
    chain = np.transpose(ancestors)
    places = (chain > 0).sum(axis=1, keepdims=True) - 1 - np.arange(len(ancestors) + 1)
    return np.where(places >= 0, term[np.take_along_axis(chain, places.clip(0), 1)], no_term)


def _targets(
    terms: _Terms, parent: np.ndarray, term: Ints, pasts: np.ndarray
) -> tuple[np.ndarray, int]:
    """The state that each state and symbol lead to, and the start."""
    child = np.zeros((len(term), terms.size + 1), np.int32)
    child[parent[1:], term[1:]] = np.arange(1, len(term))
    category = np.append(terms.category, terms.size)
    skipped = np.append(terms.is_modifier, True)[pasts[:, 1:]]
    skeleton = np.where(skipped, terms.size, category[pasts[:, 1:]])
    skeleton = np.take_along_axis(skeleton, np.argsort(skipped, axis=1, kind="stable"), 1)
    last = pasts[:, :1]
    skeleton = np.where(skeleton[:, :1] == category[last], np.roll(skeleton, -1, 1), skeleton)

    symbols = terms.first_symbol + np.arange(len(terms.tag))
    alone = np.where(child[0, symbols] > 0, child[0, symbols], child[0, category[symbols]])
    deeper = np.where(child[alone, last] > 0, child[alone, last], child[alone, category[last]])
    targets, (states, labels) = np.where(deeper > 0, deeper, alone), np.nonzero(deeper)
    for older in skeleton.T[:-1]:
        deeper = child[targets[states, labels], older[states]]
        states, labels = states[deeper > 0], labels[deeper > 0]
        targets[states, labels] = deeper[deeper > 0]
    return targets, int(child[0, terms.first_symbol - 1])


def _costs(rules: Section, terms: _Terms, state_count: int) -> Floats:
    """What each symbol, and then the end mark, costs in each state."""
    history_count = len(rules.array("kind", np.int32))
    remembered = rules.indices("remembered", np.int32, history_count)
    first_remembered = rules.offsets("history_counts", len(remembered), state_count)
    rules.require(np.diff(first_remembered).max() <= _MOST_HISTORIES, "history_counts")
    outcome = rules.indices("outcome", np.int32, terms.size)
    first_rule = rules.offsets("rule_counts", len(outcome), history_count)
    rules.require(np.diff(first_rule).max(initial=0) <= terms.size, "rule_counts")
    cost = rules.array("cost", np.int16, len(outcome))

    # A symbol paid as a category, as a tag unless that was its category's only one, and as a word.
    symbols, width = terms.first_symbol + np.arange(len(terms.tag)), terms.size + 1
    is_tag = terms.tag == np.arange(len(terms.tag))
    refined = np.bincount(terms.category[symbols[is_tag]])[terms.category[symbols]] > 1
    views = [
        np.append(terms.category[symbols], terms.first_symbol - 2),
        np.append(np.where(refined, terms.first_symbol + terms.tag, terms.size), terms.size),
        np.append(np.where(is_tag, terms.size, symbols), terms.size),
    ]
    tie_breaks = np.arange(len(symbols) + 1) * 157 % 256 / 256
    costs = np.empty((state_count, len(tie_breaks)), np.float32)
    for first in range(0, state_count, _STATES_AT_ONCE):
        states = np.arange(first, min(first + _STATES_AT_ONCE, state_count))
        owners, places = ranges_of(first_remembered, states)
        histories, found = ranges_of(first_rule, remembered[places])
        cells = owners[histories] * width + outcome[found]
        sums = np.bincount(cells, cost[found], len(states) * width).reshape(-1, width)
        costs[states] = (sum(sums[:, view] for view in views) + tie_breaks) * _COST_UNIT
    return costs


def _as_trie(costs: Floats, targets: np.ndarray, start: int) -> tuple[Fields, Ints]:
    """Each state gets a label of its own, after the symbols, and a rule for each next symbol."""
    states, symbols = targets.shape
    labels = np.append(np.arange(symbols), symbols + states).astype(np.int32)
    child_counts = np.zeros(symbols + states + 2, np.int32)
    child_counts[symbols:-2] = len(labels)
    weighted = _bigram_fields(child_counts, np.tile(labels, states), costs.ravel())
    leads_to = np.zeros(len(weighted["cost"]), np.int32)
    first_state, first_pair = 1 + symbols, 1 + len(child_counts)
    leads_to[first_pair - 1] = first_state + start
    leads_to[first_pair:].reshape(costs.shape)[:, :-1] = first_state + targets
    return weighted, leads_to


def _forbidding(pairs: Ints, tag_count: int) -> Fields:
    firsts, seconds = np.unique(pairs[pairs[:, 0] != tag_count], axis=0).T
    costs = np.full(len(firsts), _FORBIDDEN_COST, np.float32)
    return _bigram_fields(np.bincount(firsts, minlength=tag_count + 2), seconds, costs)


def _bigram_fields(child_counts: np.ndarray, seconds: Ints, costs: Floats) -> Fields:
    """Rules of two labels, in order. `child_counts` says how many start with each label."""
    labels, size = len(child_counts), 1 + len(child_counts) + len(seconds)
    fields = {
        "level_sizes": np.diff(offsets_of([1, labels, len(seconds)])),
        "child_counts": np.concatenate(([labels], child_counts, 0 * seconds), dtype=np.int32),
        "label": np.append(np.arange(labels, dtype=np.int32), seconds),
        "suffix": np.append(np.zeros(1 + labels, np.int32), seconds + np.int32(1)),
        "occurrences": np.zeros(size, np.int32),
        "cost": np.append(np.zeros(1 + labels, np.float32), costs),
        "failure_cost": np.zeros(size, np.float32),
    }
    return component("rules", 1, fields)
