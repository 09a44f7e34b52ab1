"""Go on training a linear lexicon and its rules, from the weights that they have.

So that it forgets little, the model also rehearses made-up sentences. It holds the tag sequences
of its corpora: each is filled with words of those tags, and labelled by the model itself.
"""

from dataclasses import replace

import numpy as np

from tagchain.fst.arrays import Ints, offsets_of
from tagchain.fst.rules import GAP
from tagchain.fst.weighted_rules import NO_PAIRS

from ...core.hashing import Strings
from ...core.sentence import Sentence
from ...lexicon.candidates import Candidates
from ...lexicon.dictionary import TRAITS, Dictionary
from ...lexicon.linear import LinearLexicon
from ...model.model import Model
from ...progress import Progress
from ..data.dictionaries import Jackknife
from ..data.gold import Gold, GoldSentence, Label, Labeller
from ..data.penalties import with_exceptions
from ..learning.development import predicted_tags
from ..learning.learner import Learning
from ..learning.recipe import Recipe
from ..learning.trainable_rules import TrainableRules
from .new_tags import widened_lexicon, with_new_tags

RECIPE = Recipe(
    passes=5, averaged_passes=3, rate=0.05, rule_rate=0.03, dropout=0.3, smallest_weight=0.02
)
_REHEARSED_SHARE = 2
"""The words of the rehearsal, for each word of the corrections."""
_FEWEST_WORDS, _MOST_REPEATS = 1000, 30
"""Fewer corrections are repeated, so that they can stand against a rehearsal of some size."""
_NEW_TAG_COST = 2.0
"""At first a new tag loses to its nearest old one by this much, so it wins only where taught."""
_SHORTEST = 2
_WEIGHT_OF_FREQUENCY = np.array([1.0, 2.5, 6.0, 60.0])
_SECOND_TAG_SHARE = 0.15


def adapted_linear(
    model: Model,
    lexicon: LinearLexicon,
    gold: Gold,
    nearest: Ints,
    forbidden: Ints,
    seed: int,
    progress: Progress,
) -> Model:
    """The model, after further passes of its `lexicon` and its rules over `gold`.

    `gold` has the model's tags, and then a new one that resembles each tag of `nearest`.
    `forbidden` has a row for each pair of tags that may not meet.
    """
    # A correction may give a common form a tag that its candidates lack.
    start = widened_lexicon(replace(lexicon, candidates=Candidates.none()), gold.tagset, nearest)
    labeller = Labeller(gold.tagset.kind, gold.labels)
    size = sum(len(labels) for _, labels in gold.sentences)
    words = _REHEARSED_SHARE * max(size, _FEWEST_WORDS)
    rehearsed = _rehearsal(model, start.dictionaries.seen, words, labeller, seed)
    gold = replace(gold, labels=labeller.labels)
    first = with_new_tags(
        model.rules[0], nearest, np.vstack((_pairs_in(gold), forbidden)), NO_PAIRS
    )
    own_costs = first.own_costs()
    own_costs[1 + len(model.tagset) : 1 + len(gold.tagset)] += _NEW_TAG_COST
    rules = TrainableRules([first], forbidden, RECIPE)
    rules.costs.own[:] = own_costs / RECIPE.final_scale(len(gold.tagset))
    repeated = gold.sentences * min(_FEWEST_WORDS // size, _MOST_REPEATS)
    jackknife = Jackknife(gold, start.dictionaries, seed)
    folds = jackknife.folds(start.columns, repeated + rehearsed)
    start = replace(start, dictionaries=jackknife.dictionaries())
    learning = Learning(gold, folds, model.contractions, start, rules, RECIPE)
    for _ in learning.passes(seed, progress):
        pass
    lexicon, costs = learning.result()
    others = [each.with_new_tags(nearest) for each in model.rules[1:]]
    # A correction may rest on joint features, which a word that seems sure is spared.
    pruning = model.search.pruning
    pruning = pruning._replace(sure_margin=max(pruning.sure_margin, pruning.margin))
    return replace(
        model,
        tagset=gold.tagset,
        lexicon=with_exceptions(lexicon, gold),
        rules=rules.result(costs) + others,
        search=model.search._replace(pruning=pruning),
    )


def _pairs_in(gold: Gold) -> Ints:
    """The successions of two labels, marks included."""
    tags, end = gold.certain_tags(gold.sentences), len(gold.tagset)
    bounds = offsets_of([len(labels) for _, labels in gold.sentences])
    pairs = np.column_stack(
        (np.insert(tags, bounds[:-1], end + 1), np.insert(tags, bounds[1:], end))
    )
    return np.compress((pairs != GAP).all(axis=1), pairs, axis=0)


def _rehearsal(
    model: Model, seen: Dictionary, words: int, labeller: Labeller, seed: int
) -> list[GoldSentence]:
    """About that many words. `seen` holds the model's training forms."""
    random, stream = np.random.default_rng(seed), model.training_tags
    ends = np.flatnonzero(stream == GAP)
    starts = np.append(0, ends[:-1] + 1)
    runs = random.permutation(np.flatnonzero(ends - starts >= _SHORTEST))
    runs = runs[: 1 + np.searchsorted(np.cumsum((ends - starts)[runs]), words)]
    if not len(runs):
        return []
    tags = np.concatenate([stream[starts[run] : ends[run]] for run in runs])

    traits, forms = seen.traits[seen.rows], np.array(seen.forms(), object)
    first, second = (traits[:, TRAITS.index(name)] for name in ("first", "fine#2"))
    weights = _WEIGHT_OF_FREQUENCY[seen.frequencies({tag.coarse for tag in model.tagset.tags})]
    names, filled = Strings.of(model.tagset.names).keys(), random.choice(forms, len(tags))
    for tag in np.unique(tags).tolist():
        chances = weights * ((first == names[tag]) + _SECOND_TAG_SHARE * (second == names[tag]))
        if chances.any():
            places = np.flatnonzero(tags == tag)
            filled[places] = random.choice(forms, len(places), p=chances / chances.sum())

    cuts = np.cumsum((ends - starts)[runs])[:-1]
    sentences = [Sentence(part.tolist()) for part in np.split(filled, cuts)]
    numbers = np.array([labeller.number(Label(tag, complete=True)) for tag in model.tagset.tags])
    labels = np.split(numbers[predicted_tags(model, sentences)], cuts)
    return list(map(GoldSentence, sentences, (each.tolist() for each in labels)))
