"""From learned rules to the parts of a model: acceptors, their alphabet, and sibling tags."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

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
from .projections import AGREEMENT, Reading, Symbol
from .symbols import Symbols
from .tagged_text import TaggedText, Word

_COST_UNIT = 1 / 128
_LEAST_TIMES_TO_EXEMPT = 2
_TAUGHT_GAP = 0.75
"""Treebanks teach agreement and imperatives well enough for the lexicon to keep a say in them: a
sibling may cost this much more than the best. In other features it has none."""

_Row = tuple[tuple[str, Reading], ...]
"""For each projection, the outcome that a symbol pays for and how it is read."""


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
    paradigms = symbols.paradigms
    used = [{term for rule in each.rules for term in rule.terms} for each in learned]

    @cache
    def row_of(symbol: Symbol, is_exempt: bool) -> _Row:
        row = []
        for each, terms in zip(learned, used, strict=True):
            definition, own = each.definition, each.choice.outcome_of(each.projection, symbol)
            # A verb that is in no doubt pays nothing, at its own place or at a later one.
            paid = "" if is_exempt and symbol.upos in VERBS else own
            if definition.looks_ahead:
                reading = definition.reading(symbol, paid, each.named)
                pays = not (own or symbol.is_finite) and reading.term in terms
                row.append((reading.term if pays else "", reading))
            else:
                row.append((paid, definition.reading(symbol, own, each.named)))
        return tuple(row)

    @cache
    def is_certain(ambiguity: int) -> bool:
        groups = paradigms.groups(ambiguity)
        outcomes = (
            {each.choice.outcome_of(each.projection, symbols.plain(tag)) for tag in group} - {""}
            for each in learned
            for group in groups
        )
        return bool(groups) and all(len(each) <= 1 for each in outcomes)

    def class_key(word: Word, special: dict[Symbol, _Row]) -> frozenset[object]:
        """What is special in a form, whichever of its lemma's tags it has."""
        names = set()
        for symbol, row in special.items():
            for (paid, reading), (usual, plain) in zip(row, rows[symbol.tag], strict=True):
                new = {paid, *reading[:2]} - {usual, *plain[:2]}
                names |= {(symbol.upos, name) for name in new}
        return frozenset({*names, is_exempt(word)})

    def is_exempt(word: Word) -> bool:
        return word.times >= _LEAST_TIMES_TO_EXEMPT and is_certain(word.ambiguity)

    rows = [row_of(symbols.plain(tag), False) for tag in range(len(paradigms.tagset))]
    classes: dict[frozenset[object], int] = {}
    names, forms, later = [""], {}, dict[tuple[int, int], _Row]()
    for word, own in sorted(symbols.by_form(), key=lambda pair: -pair[0].times):
        found = {symbol: row_of(symbol, is_exempt(word)) for symbol in own}
        if special := {symbol: row for symbol, row in found.items() if row != rows[symbol.tag]}:
            number = forms[word.form] = classes.setdefault(class_key(word, special), len(names))
            if number == len(names):
                names.append(word.form)
            later |= {(number, symbol.tag): row for symbol, row in special.items()}
    word_class, tag = np.array(list(later), np.int32).reshape(-1, 2).T.copy()
    return Alphabet(names, forms, tag, word_class), [*rows, *later.values()]


def _acceptor(
    learned: Learned, rows: Sequence[tuple[str, Reading]], alphabet: Alphabet, n: int
) -> Rules:
    outcomes, readings = zip(*rows, strict=True)
    terms, held, takes = zip(*readings, strict=True)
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
