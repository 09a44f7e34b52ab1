"""The two kinds of rules as the learner sees them: an acceptor, and a vector of costs.

TrainableTagRules         rules over whole tags, for a lexicon that sees its neighbours
TrainableProjectedRules   rules over projections, which must carry all the context themselves
"""

from collections import Counter
from functools import cached_property
from itertools import chain

import numpy as np

from tagchain.fst.acceptor import compile_acceptor, walk
from tagchain.fst.arrays import Flags, Floats, Ints, Longs, offsets_of, ranges_of
from tagchain.fst.projected_rules import COST_UNIT, ProjectedRules, compile_projected
from tagchain.fst.projections import (
    Alphabet,
    History,
    find_modifiers,
    grow_memory,
    histories_of,
)
from tagchain.fst.rules import RuleTrie
from tagchain.fst.trellis import NO_RULE_COSTS, RuleCosts
from tagchain.fst.weighted_rules import WeightedRules, forbidding, summed_over_suffixes

from ...core.normalisation import normalise
from ...lexicon.entries import case_of
from ...model.rule_book import coarse_numbers
from ...model.settings import Settings
from ..data.gold import Gold
from .recipe import ProjectionRecipe, Recipe

_FORBIDDEN_IN_TRAINING = 8.0
"""Enough to keep such paths out of the gradient, without making it overflow."""
_CASES = {"x": "", "Xx": "<Capital>", "XX": "<CAPITALS>"}
"""The classes of the words that are not common enough for one of their own."""
_WORDS_TO_GROW_ON = 1_000_000


class TrainableTagRules:
    classes_of = None

    def __init__(self, trie: RuleTrie, forbidden: Ints, recipe: Recipe) -> None:
        """`forbidden` has a row for each pair of labels that no path may cross."""
        self._trie, self._forbidden = trie, forbidden
        free = summed_over_suffixes(trie, np.zeros(len(trie.parent), np.float32))
        self.acceptor = compile_acceptor(forbidding(free, forbidden, _FORBIDDEN_IN_TRAINING))
        self.costs = NO_RULE_COSTS._replace(own=np.zeros_like(free.cost), suffix=trie.suffix)
        rates = recipe.rule_rate * recipe.rule_decay ** np.maximum(trie.lengths() - 2, 0)
        self.rates: Floats = rates.astype(np.float32)
        self.symbols = np.arange(free.end_mark, dtype=np.int32)[None]

    def result(self, costs: Floats) -> WeightedRules:
        rules = summed_over_suffixes(self._trie, (np.round(costs * 1024) / 1024).astype(np.float32))
        return forbidding(rules, self._forbidden)


class TrainableProjectedRules:
    """Each history has a cost for every coarse tag and, if it is common, for every other term."""

    def __init__(
        self, gold: Gold, settings: Settings, forbidden: Ints, recipe: ProjectionRecipe
    ) -> None:
        self._recipe = recipe
        sentences = gold.with_silver
        numbers: dict[str, int] = {}
        written = chain.from_iterable(sentence.forms for sentence, _ in sentences)
        words = np.fromiter((numbers.setdefault(form, len(numbers)) for form in written), np.int32)
        forms = list(map(normalise, numbers))
        self.form_counts: Counter[str] = Counter()
        for form, count in zip(forms, np.bincount(words).tolist(), strict=True):
            self.form_counts[form] += count
        tags = _likeliest_tags(gold, words)
        starts = offsets_of([len(labels) for _, labels in sentences])[:-1]

        self._class_names, pairs = _lexicalised(forms, words, tags, recipe)
        coarse = coarse_numbers(gold.tagset)
        count = int(coarse.max()) + 1
        modifiers = find_modifiers(np.insert(coarse[tags], starts, count), count)
        alphabet = Alphabet(coarse, modifiers, *pairs)
        self.symbols = alphabet.symbols(len(self._class_names))
        symbols = self.symbols[self.classes_of(forms)[words], tags]
        labels = np.insert(symbols, starts, alphabet.size + 1)
        most_states = recipe.most_steps // alphabet.size
        least = recipe.state_count * settings.min_count
        memory, visits = grow_memory(
            alphabet, _sample(labels, starts), settings.n, least, most_states, bool(len(forbidden))
        )

        histories: dict[History, int] = {}
        by_state = [
            [histories.setdefault(history, len(histories)) for history in found]
            for found in histories_of(memory, alphabet, settings.n)
        ]
        first_remembered = offsets_of(list(map(len, by_state)))
        remembered = np.fromiter(chain.from_iterable(by_state), np.int32)
        self._uses = np.bincount(remembered, np.repeat(visits, np.diff(first_remembered)))
        nothing = np.empty(0, np.int32)
        self._rules = ProjectedRules(
            alphabet,
            self._class_names,
            memory,
            first_remembered,
            remembered,
            np.array([history[0] for history in histories], np.int32),
            offsets_of([len(history) - 1 for history in histories]),
            np.array([term for history in histories for term in history[1:]], np.int32),
            np.zeros(len(histories) + 1, np.int32),
            nothing,
            np.empty(0, np.int16),
            nothing,
            forbidden,
        )
        self.acceptor = compile_projected(self._rules, _FORBIDDEN_IN_TRAINING)
        self._marked = np.insert(symbols, [*starts[1:], len(symbols)], alphabet.size)
        self._bounds = np.append(starts + np.arange(len(starts)), len(self._marked))

        widths = _widths(self._uses, alphabet, recipe.most_costs)
        self._first_cost = offsets_of(widths)
        self.costs = RuleCosts(
            np.zeros(self._first_cost[-1], np.float32),
            nothing,
            first_remembered,
            np.column_stack((self._first_cost[:-1], widths))[remembered].astype(np.int32),
            alphabet.views(),
            np.array([0, recipe.dropout * (1 << 32)], np.uint64),
        )
        lengths = np.diff(self._rules.first_term)
        rates = recipe.rate * recipe.decay ** np.maximum(lengths - 1, 0)
        self.rates: Floats = np.repeat(rates.astype(np.float32), widths)

    def classes_of(self, forms: list[str]) -> Ints:
        """The class of each form: the word itself if it is common, or else its case."""
        numbers = {name: number for number, name in enumerate(self._class_names)}
        plain = map(normalise, forms)
        found = (numbers.get(form.lower()) or numbers[_CASES[case_of(form)]] for form in plain)
        return np.fromiter(found, np.int32, len(forms))

    def result(self, costs: Floats) -> ProjectedRules:
        """The rules whose costs matter most."""
        recipe = self._recipe
        costs = costs * (1 - recipe.dropout)
        places = np.flatnonzero(np.abs(costs) >= recipe.smallest_cost)
        histories = np.searchsorted(self._first_cost, places, side="right") - 1
        effects = np.abs(costs[places]) * self._uses[histories] ** 0.4
        kept = np.sort(np.argsort(-effects, kind="stable")[: recipe.most_rules])
        places, histories = places[kept], histories[kept]
        return self._rules._replace(
            first_rule=offsets_of(np.bincount(histories, minlength=len(self._uses))),
            outcome=(places - self._first_cost[histories]).astype(np.int32),
            cost=np.round(costs[places] / COST_UNIT).astype(np.int16),
            occurrences=self._occurrences[places],
        )

    @cached_property
    def _occurrences(self) -> Ints:
        """For each cost, how often its rule matches the training text."""
        bounds, labels = self._bounds.astype(np.int32), self.acceptor.table.shape[1]
        states = np.roll(walk(self.acceptor, self._marked, bounds), 1).astype(np.int64)
        states[bounds[:-1]] = self.acceptor.start
        keys, counts = np.unique(states * labels + self._marked, return_counts=True)
        steps, places = ranges_of(self.costs.first_history, keys // labels)
        first, width = self.costs.history[places].T
        occurrences = np.zeros(len(self.costs.own), np.int32)
        for view in self.costs.views.T:
            terms = view[keys % labels][steps]
            within = terms < width
            np.add.at(
                occurrences, first[within] + terms[within], counts[steps[within]].astype(np.int32)
            )
        return occurrences


def _likeliest_tags(gold: Gold, words: Ints) -> Ints:
    """Each word's tag. Where its label allows several, the one that its form most often has."""
    sentences, tag_count = gold.with_silver, len(gold.tagset)
    tags = gold.certain_tags(sentences)
    open_words = np.flatnonzero(tags < 0)
    if not len(open_words):
        return tags
    certain = tags >= 0
    keys, counts = np.unique(
        words[certain].astype(np.int64) * tag_count + tags[certain], return_counts=True
    )
    first_key = np.searchsorted(keys, np.arange(words.max() + 2) * tag_count)
    labels = np.fromiter(chain.from_iterable(each.labels for each in sentences), np.int64)
    cases, case_of_word = np.unique(
        words[open_words].astype(np.int64) * len(gold.labels) + labels[open_words],
        return_inverse=True,
    )
    forms, labels = np.divmod(cases, len(gold.labels))
    totals = np.bincount(tags[certain], minlength=tag_count) + 1
    used, of_case = np.unique(labels, return_inverse=True)
    guesses = (gold.allowed[used] * totals).argmax(axis=1)[of_case]
    owners, places = ranges_of(first_key.astype(np.int32), forms)
    fitting = np.flatnonzero(gold.allowed[labels[owners], keys[places] % tag_count])
    fitting = fitting[np.argsort(counts[places[fitting]], kind="stable")[::-1]]
    owners, commonest = np.unique(owners[fitting], return_index=True)
    guesses[owners] = keys[places[fitting[commonest]]] % tag_count
    tags[open_words] = guesses[case_of_word]
    return tags


def _lexicalised(
    forms: list[str], words: Ints, tags: Ints, recipe: ProjectionRecipe
) -> tuple[list[str], tuple[Ints, Ints]]:
    """The names of the classes of words, and the tag and class of each lexicalised symbol."""
    tag_count = int(tags.max()) + 1

    def commonest(classes: Longs, most: int) -> tuple[Longs, Longs]:
        keys, counts = np.unique(classes[words] * tag_count + tags, return_counts=True)
        counts[keys < tag_count] = 0
        best = np.argsort(-counts, kind="stable")[:most]
        return np.divmod(np.sort(keys[best[counts[best] >= recipe.least_symbol_count]]), tag_count)

    numbers = {"": 0}
    lower = np.array([numbers.setdefault(form.lower(), len(numbers)) for form in forms])
    spellings = list(numbers)
    common = np.unique(commonest(lower, recipe.lexicalised_symbols)[0]).tolist()
    names = [*_CASES.values(), *(spellings[number] for number in common)]
    numbers = {name: number for number, name in enumerate(names)}
    classes = [numbers.get(form.lower()) or numbers[_CASES[case_of(form)]] for form in forms]
    word_class, tag = commonest(np.array(classes), recipe.lexicalised_symbols)
    return names, (tag.astype(np.int32), word_class.astype(np.int32))


def _sample(labels: Ints, starts: Ints) -> Ints:
    """Whole sentences from all over a large corpus, which is enough to find what is common."""
    lengths = np.diff(starts + np.arange(len(starts)), append=len(labels))
    step = -(-len(labels) // _WORDS_TO_GROW_ON)
    chosen: Flags = np.repeat(np.arange(len(starts)) % step == 0, lengths)
    return labels[chosen]


def _widths(uses: np.ndarray, alphabet: Alphabet, most_costs: int) -> Longs:
    """How many terms each history has a cost for. The commonest have all, while there is room."""
    ranks = np.argsort(np.argsort(-uses, kind="stable"))
    whole = most_costs // 2 // alphabet.term_count
    with_tags = whole + most_costs // 2 // alphabet.first_word_term
    widths = np.array([alphabet.term_count, alphabet.first_word_term, alphabet.first_tag_term])
    return widths[np.searchsorted([whole, with_tags], ranks, side="right")]
