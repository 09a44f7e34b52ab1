"""From learned rules to the parts of a model: acceptors, their alphabet, and sibling tags."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np

from tagchain.fst.arrays import Ints
from tagchain.fst.cascade import DROPPED, Projection
from tagchain.fst.rules import GAP, trie_of
from tagchain.fst.weighted_rules import summed_over_suffixes

from ...lexicon.siblings import Siblings, SiblingSets
from ...model.rules import Alphabet, Rules
from .histories import BEGIN
from .learner import Learned
from .paradigms import VERBS, Paradigms
from .projections import AGREEMENT, Symbol
from .symbols import Symbols
from .tagged_text import TaggedText

_COST_UNIT = 1 / 128
_LEAST_TIMES_TO_EXEMPT = 2
_TAUGHT_GAP = 0.75
"""Treebanks teach agreement and imperatives well enough for the lexicon to keep a say in them: a
sibling may cost this much more than the best. In other features it has none."""

_Cell = tuple[str, str, str, bool]
"""How one projection reads a symbol: the outcome that it pays for, and then its Reading."""
_Row = tuple[_Cell, ...]


def compile_rules(learned: Sequence[Learned], symbols: Symbols, n: int) -> list[Rules]:
    """Return an acceptor for each projection that has rules. They share one alphabet."""
    learned = [each for each in learned if each.rules]
    alphabet, rows = _alphabet(learned, symbols)
    return [
        _acceptor(each, [row[at] for row in rows], alphabet, n) for at, each in enumerate(learned)
    ]


def find_siblings(paradigms: Paradigms, features: list[str]) -> Siblings:
    """Return the siblings of each ambiguity class, for rules that decide those features."""

    def gap(source: int, sibling: int) -> float:
        return 0.0 if _taught(paradigms, source) == _taught(paradigms, sibling) else _TAUGHT_GAP

    numbers: dict[tuple[tuple[int, int], ...], int] = {(): 0}
    classes = range(len(paradigms.morphology.first_analysis) - 1)
    pairs = (tuple(sorted(set(paradigms.sibling_pairs(each, features)))) for each in classes)
    set_of_class = np.array([numbers.setdefault(each, len(numbers)) for each in pairs], np.int32)
    sets = SiblingSets.of([[(*pair, gap(*pair)) for pair in each] for each in numbers])
    return Siblings(features, set_of_class, sets)


def tags_read_as(siblings: Siblings, paradigms: Paradigms, text: TaggedText) -> Ints:
    """Return, for each tag, the one that the rules over whole tags are to read in its place.

    They learned from the treebank that subjunctives hardly occur, so they are shown indicatives:
    in general, the commonest value of each feature in which they have no say.
    """
    times: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word in text.words:
        for name in siblings.features:
            if name not in AGREEMENT and name in paradigms.features[word.tag]:
                times[name][paradigms.features[word.tag][name]] += word.times
    commonest = {name: values.most_common(1)[0][0] for name, values in times.items()}
    tags = paradigms.tagset.tags
    numbers = {
        (tag.upos, frozenset(own.items())): number
        for number, (tag, own) in enumerate(zip(tags, paradigms.features, strict=True))
    }
    read_as = np.arange(len(tags), dtype=np.int32)
    for tag in set(siblings.sets.sibling[siblings.sets.gap == 0].tolist()):
        usual = frozenset((paradigms.features[tag] | commonest).items())
        read_as[tag] = numbers.get((tags[tag].upos, usual), tag)
    return read_as


def _taught(paradigms: Paradigms, tag: int) -> tuple[object, ...]:
    return *paradigms.values(tag, AGREEMENT), paradigms.features[tag].get("Mood") == "Imp"


def _alphabet(learned: Sequence[Learned], symbols: Symbols) -> tuple[Alphabet, list[_Row]]:
    """Forms share a class if every projection reads them alike. Also returns each symbol's row."""
    used = [{term for rule in each.rules for term in rule.terms} for each in learned]

    @cache
    def row_of(symbol: Symbol, is_exempt: bool) -> _Row:
        return tuple(_read(symbol, is_exempt, *each) for each in zip(learned, used, strict=True))

    @cache
    def is_certain(ambiguity: int) -> bool:
        groups = symbols.paradigms.groups(ambiguity)
        outcomes = (
            {each.choice.outcome_of(each.projection, symbols.plain(tag)) for tag in group} - {""}
            for each in learned
            for group in groups
        )
        return bool(groups) and all(len(each) <= 1 for each in outcomes)

    rows = [row_of(symbols.plain(tag), False) for tag in range(len(symbols.paradigms.tagset))]
    classes: dict[frozenset[object], int] = {}
    names, forms, later = [""], {}, dict[tuple[int, int], _Row]()
    for word, own in sorted(symbols.by_form(), key=lambda pair: -pair[0].times):
        is_exempt = word.times >= _LEAST_TIMES_TO_EXEMPT and is_certain(word.ambiguity)
        found = {symbol: row_of(symbol, is_exempt) for symbol in own}
        if special := {symbol: row for symbol, row in found.items() if row != rows[symbol.tag]}:
            # By part of speech and not by tag, so that the forms of a verb share a class.
            changes = frozenset(
                (symbol.upos, place, new)
                for symbol, row in special.items()
                for place, (new, old) in enumerate(
                    zip(chain(*row), chain(*rows[symbol.tag]), strict=True)
                )
                if new != old
            )
            number = forms[word.form] = classes.setdefault(changes, len(names))
            if number == len(names):
                names.append(word.form)
            later |= {(number, symbol.tag): row for symbol, row in special.items()}
    word_class, tag = np.array(list(later), np.int32).reshape(-1, 2).T.copy()
    return Alphabet(names, forms, tag, word_class), [*rows, *later.values()]


def _read(symbol: Symbol, is_exempt: bool, learned: Learned, used: set[str]) -> _Cell:
    """A verb that is exempt, being in no doubt, pays nothing at its own place or a later one."""
    definition, own = learned.definition, learned.choice.outcome_of(learned.projection, symbol)
    paid = "" if is_exempt and symbol.upos in VERBS else own
    if not definition.looks_ahead:
        return paid, *definition.reading(symbol, own, learned.named)
    term, held, takes = definition.reading(symbol, paid, learned.named)
    return term if term in used else "", term, held, takes


def _acceptor(learned: Learned, rows: Sequence[_Cell], alphabet: Alphabet, n: int) -> Rules:
    outcomes, terms, held, takes = zip(*rows, strict=True)
    emitted = dict.fromkeys((*sorted(set(outcomes)), *sorted({*terms, *held})))
    names = [name for name in emitted if name]
    labels = {name: label for label, name in enumerate(names)} | {
        "": DROPPED,
        BEGIN: len(names) + 1,
    }
    rules = [rule for rule in learned.rules if all(term in labels for term in rule.terms)]
    table = np.full(
        (len(rules), max((len(rule.terms) for rule in rules), default=1)), GAP, np.int32
    )
    for row, rule in zip(table, rules, strict=True):
        row[: len(rule.terms)] = [labels[term] for term in rule.terms]
    trie, nodes = trie_of(table, len(names) + 2)
    trie.occurrences[nodes] = [rule.occurrences for rule in rules]
    costs = np.zeros(len(trie.parent), np.float32)
    costs[nodes] = [round(rule.cost / _COST_UNIT) * _COST_UNIT for rule in rules]
    outcome, term, kept = (
        np.array([labels[name] for name in column], np.int32) for column in (outcomes, terms, held)
    )
    projection = Projection(outcome, term, kept, np.array(takes), n, learned.definition.looks_ahead)
    weighted = summed_over_suffixes(trie, costs)
    return Rules(learned.definition.name, weighted, alphabet, projection, names)
