"""The rules of the tagger without context, before they are weighted.

Its lexicon sees one word, so its rules must carry all the context, words included. They are split
among a few acceptors. Each sees the words before at one grain and the next word at another, which
keeps it small.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Ints, Longs, offsets_of
from tagchain.fst.cascade import DROPPED, Projection
from tagchain.fst.rules import GAP, trie_of
from tagchain.fst.weighted_rules import (
    WeightedRules,
    count_marked_rules,
    frequent_rules,
    summed_over_suffixes,
)

from ...core.normalisation import normalise
from ...core.sentence import EMPTY
from ...core.tagset import Tagset
from ...lexicon.entries import case_of
from ...model.rules import CASES, Alphabet, Rules
from ...model.settings import Settings
from .trainable_rules import unweighted

_FEW_TAGS = 20
_CATEGORIES_THAT_AGREE = 5
_LEAST_SYMBOL_COUNT = 10


class Grain(NamedTuple):
    """A view of the symbols: the commonest words and tags as such, and the rest as categories."""

    words: int = 0  # how many pairs of a word and a category
    tags: int = 0
    case: bool = False  # whether the categories of words with capitals are told apart
    skips_modifiers: bool = False
    agreement: bool = False  # whether a category keeps the features that many categories have


class Plan(NamedTuple):
    """One acceptor. It has a rule for each of its histories, followed by each outcome."""

    name: str
    history: Grain
    outcome: Grain
    longest_history: int
    most_histories: int


class RulePlans(NamedTuple):
    """An export has about one arc for each state and outcome, which is what bounds these."""

    tag_steps: int = 200_000  # states times tags, in the first acceptor
    others: tuple[Plan, ...] = (
        Plan("word before", Grain(800, 100, True), Grain(50, 100, True), 1, 800),
        Plan("word after", Grain(80, 0, True, agreement=True), Grain(500, 100, True), 2, 180),
        Plan(
            "phrases", Grain(150, 10, True, agreement=True), Grain(0, 10, agreement=True), 3, 1500
        ),
        Plan(
            "skeleton",
            Grain(skips_modifiers=True, agreement=True),
            Grain(20, 20, agreement=True),
            4,
            600,
        ),
    )


class TaggedText(NamedTuple):
    forms: Sequence[str]
    words: Ints  # indices into `forms`
    tags: Ints
    lengths: Ints  # of the sentences


def planned_rules(
    text: TaggedText, tagset: Tagset, settings: Settings, forbidden: Ints, plans: RulePlans
) -> list[Rules]:
    """Return the rules that are common in a text, at no cost. Each `forbidden` pair is one too."""
    trie = count_marked_rules(text.tags, text.lengths, len(tagset), settings.n, forbidden)
    first = unweighted(frequent_rules(trie, settings.min_count, plans.tag_steps // len(tagset)))
    views = _Views(text, tagset, max(max(p.history.words, p.outcome.words) for p in plans.others))
    others = (_rules_of(plan, views, settings) for plan in plans.others)
    return [first, *filter(None, others)]


def pruned(rules: Rules, smallest_cost: float) -> Rules:
    """Return the rules without those whose own cost is smaller, and on which no other rests."""
    trie, own = rules.weighted.trie, rules.own_costs().astype(np.float32)
    kept = trie.closure(np.abs(own) >= smallest_cost)
    return rules._replace(weighted=summed_over_suffixes(trie.restricted(kept), own[kept]))


def _categories(tagset: Tagset) -> list[str]:
    """Each tag's universal tag; or else, in a large tagset, its first two characters.

    Most tagsets spell the category first, and its refinements after it.
    """
    if len(tagset) <= _FEW_TAGS:
        return [tag.xpos if tag.upos == EMPTY else tag.upos for tag in tagset.tags]
    return [tag.xpos[:2] if tag.upos == EMPTY else tag.upos for tag in tagset.tags]


def _with_shared_features(categories: list[str], tagset: Tagset) -> list[str]:
    """Each tag's category, with those of its features in which words may agree, such as gender."""
    features = [[] if tag.feats == EMPTY else tag.feats.split("|") for tag in tagset.tags]
    pairs = list(zip(categories, features, strict=True))
    uses = {(feature.partition("=")[0], category) for category, own in pairs for feature in own}
    counts = Counter(name for name, _ in uses)
    return [
        "|".join(
            [category, *(f for f in own if counts[f.partition("=")[0]] >= _CATEGORIES_THAT_AGREE)]
        )
        for category, own in pairs
    ]


def _commonest(counts: Longs, most: int, least: int = 1) -> Longs:
    best = np.argsort(-counts, kind="stable")[:most]
    return best[counts[best] >= least]


class _Views:
    """A text as symbols, and the name that each symbol has at any grain."""

    def __init__(self, text: TaggedText, tagset: Tagset, most_words: int) -> None:
        self._tags, self._categories = tagset.names, _categories(tagset)
        self._agreeing = _with_shared_features(self._categories, tagset)
        category = np.unique(self._categories, return_inverse=True)[1]
        self.alphabet = _alphabet_of(text, len(tagset), most_words)
        of_words = np.array(self.alphabet.classes_of(text.forms), np.int32)[text.words]
        self.symbols = self.alphabet.symbols(len(tagset))[of_words, text.tags]
        self.starts = offsets_of(text.lengths)[:-1]
        self._tag = np.append(np.arange(len(tagset)), self.alphabet.tag)
        self._tag_counts = np.bincount(text.tags, minlength=len(tagset))
        # A word's tags of one category are one term, in whichever case the word is.
        classes, lower = self.alphabet.classes, [name.lower() for name in self.alphabet.classes]
        self._spellings = [*classes[: len(CASES)], *lower[len(CASES) :]]
        self._cases = [*CASES.values(), *(CASES[case_of(name)] for name in classes[len(CASES) :])]
        words = np.unique(self._spellings, return_inverse=True)[1][self.alphabet.word_class]
        pairs = words * len(tagset) + category[self.alphabet.tag]
        self._word = np.unique(pairs, return_inverse=True)[1]
        counts = np.bincount(self.symbols, minlength=len(self._tag))[len(tagset) :]
        self._word_counts = np.bincount(self._word, counts).astype(np.int64)
        count = int(category.max()) + 1
        stream = np.insert(category[text.tags], self.starts, count)
        self._is_modifier = _find_modifiers(stream, count)[category]

    def names(self, grain: Grain) -> list[str | None]:
        """The name of each symbol's term, or None if it is dropped."""
        of_tags: list[str | None] = [*(self._agreeing if grain.agreement else self._categories)]
        for tag in _commonest(self._tag_counts, grain.tags).tolist():
            of_tags[tag] = self._tags[tag]
        for tag in np.flatnonzero(self._is_modifier & grain.skips_modifiers).tolist():
            of_tags[tag] = None
        names, alphabet = [of_tags[tag] for tag in self._tag.tolist()], self.alphabet
        is_common = np.isin(self._word, _commonest(self._word_counts, grain.words))
        for at, (word, tag) in enumerate(zip(alphabet.word_class, alphabet.tag, strict=True)):
            if is_common[at]:
                names[len(self._tags) + at] = f"{self._spellings[word]}/{self._categories[tag]}"
            elif grain.case and self._cases[word]:
                names[len(self._tags) + at] = f"{self._cases[word]}/{self._categories[tag]}"
        return names


def _alphabet_of(text: TaggedText, tag_count: int, most_words: int) -> Alphabet:
    """Each common form is a class, as are the other capitalised words, and those in capitals."""
    plain = list(map(normalise, text.forms))
    numbers: dict[str, int] = {}
    spellings = np.array([numbers.setdefault(form, len(numbers)) for form in plain])
    common = _commonest(np.bincount(spellings[text.words]), most_words, _LEAST_SYMBOL_COUNT)
    names = [*dict.fromkeys([*CASES.values(), *np.array([*numbers], object)[common]])]
    forms = {name: number for number, name in enumerate(names)}
    for name in names[len(CASES) :]:
        for other in (name.capitalize(), name.upper()):
            forms.setdefault(other, forms[CASES[case_of(other)]])
    classes = np.array(Alphabet(names, forms).classes_of(plain))
    counts = np.bincount(classes[text.words] * tag_count + text.tags)
    counts[:tag_count] = 0
    word_class, tag = np.divmod(np.flatnonzero(counts >= _LEAST_SYMBOL_COUNT // 2), tag_count)
    return Alphabet(names, forms, tag.astype(np.int32), word_class.astype(np.int32))


def _find_modifiers(categories: Longs, count: int) -> Flags:
    """The categories across which one still foretells the next, as a determiner does a noun.

    `categories` is a stream, with `count` between sentences.
    """
    size, before, after = count + 1, categories[:-1], categories[1:]
    pairs = np.bincount(before * size + after, minlength=size * size).reshape(size, size)
    shares = (pairs.sum(axis=0) + 1) / (pairs.sum() + size)
    association = np.log((pairs + shares) / (pairs.sum(axis=1, keepdims=True) + 1) / shares)
    across: Flags = np.bincount(after[:-1], association[before[:-1], after[1:]], size) > 0
    return across[:count]


def _rules_of(plan: Plan, views: _Views, settings: Settings) -> Rules | None:
    """None if the text has no history that is common enough."""
    outcomes, terms = views.names(plan.outcome), views.names(plan.history)
    names = [name for name in dict.fromkeys(outcomes + terms) if name]
    labels = {None: DROPPED} | {name: label for label, name in enumerate(names)}
    outcome, term = (np.array([labels[n] for n in each], np.int32) for each in (outcomes, terms))
    projection, end, size = Projection.of(outcome, term, settings.n), len(names), len(names) + 2

    # Each place holds a word's term or a begin mark, and the outcome that comes next.
    stream = np.insert(term[views.symbols], views.starts, end + 1)
    following = np.insert(outcome[views.symbols], [*views.starts[1:], len(views.symbols)], end)
    histories, counts = _common_histories(stream, following, size, plan, settings)
    if not len(histories):
        return None
    paid = np.arange(outcome.max() + 1)
    paid = paid if projection.skips else np.append(paid, end)
    rules = np.repeat(histories, len(paid), axis=0)
    rules[np.arange(len(rules)), (rules != GAP).sum(axis=1)] = np.tile(paid, len(histories))
    trie, nodes = trie_of(rules[:, : settings.n], size)
    trie.occurrences[1 : 1 + size] = np.bincount(following, minlength=size)
    trie.occurrences[nodes] = counts[:, paid].ravel()
    weighted = WeightedRules(trie, *np.zeros((2, len(trie.label)), np.float32))
    return Rules(plan.name, weighted, views.alphabet, projection, names)


def _common_histories(
    stream: Ints, following: Ints, size: int, plan: Plan, settings: Settings
) -> tuple[Ints, Longs]:
    """The commonest histories in reach, padded with GAPs, and how often each label follows each."""
    kept = np.flatnonzero(stream != DROPPED).astype(np.int32)
    places = np.arange(len(stream), dtype=np.int32)
    older = np.cumsum(stream != DROPPED, dtype=np.int32) - 1  # the next term to add, among `kept`
    history = np.zeros(len(stream), np.int64)
    levels = [np.full((1, plan.longest_history + 1), GAP, np.int32)]
    counts = [np.empty((0, size), np.int64)]
    for _ in range(plan.longest_history):
        near = places - kept[older] < settings.n - 1
        places, older, history = places[near], older[near], history[near]
        keys = history * size + stream[kept[older]]
        totals = np.bincount(keys, minlength=len(levels[-1]) * size)
        common = _commonest(totals, plan.most_histories, 2 * settings.min_count)
        levels.append(np.column_stack((common % size, levels[-1][common // size, :-1])))
        numbers = np.full(len(totals), -1)
        numbers[common] = np.arange(len(common))
        history = numbers[keys]
        cells = (history * size + following[places])[history >= 0]
        counts.append(np.bincount(cells, minlength=len(common) * size).reshape(-1, size))
        going = (history >= 0) & (stream[kept[older]] != size - 1)
        places, older, history = places[going], older[going] - 1, history[going]
    followers = np.vstack(counts)
    best = _commonest(followers.sum(axis=1), plan.most_histories)
    return np.vstack(levels[1:])[best].astype(np.int32), followers[best]
