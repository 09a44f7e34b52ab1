"""Train every part of a model."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from tagchain.fst.arrays import Ints
from tagchain.fst.rules import GAP
from tagchain.fst.weighted_rules import (
    NO_PAIRS,
    count_marked_rules,
    forbidding,
    frequent_rules,
    smoothed_by_counts,
)

from .. import __version__, defaults
from ..core.normalisation import normalise
from ..corpus.tagged import Corpus
from ..errors import InputError
from ..lemmas.training import train_lemmatiser
from ..lexicon.attributes import Dictionaries
from ..lexicon.counted import CountedLexicon
from ..lexicon.dictionary import Dictionary
from ..lexicon.linear import LinearLexicon
from ..lexicon.parts import parts_of
from ..lexicon.tabulation import tabulate
from ..lexicon.templates import default_templates
from ..model.finite_state import FiniteState
from ..model.model import Model
from ..model.search_settings import SearchSettings
from ..model.settings import Settings
from ..progress import Progress
from ..segmentation.training import train_segmenter
from ..segmentation.words.contractions import learn_contractions
from .data.dictionaries import Jackknife
from .data.gold import Gold, lemma_examples
from .data.penalties import PENALTY_TEMPLATES
from .data.sources import PlainText, Sources, read_training_data
from .data.spans import forbidden_pairs
from .data.word_classes import learn_word_classes
from .learning.development import Development
from .learning.learner import Learning
from .learning.recipe import ProjectionRecipe, Recipe
from .learning.trainable_rules import TrainableProjectedRules, TrainableTagRules

_log = logging.getLogger("tagchain")
_RECIPE = Recipe()


def train_model(
    corpora: Sequence[Corpus],
    kind: str | None,
    settings: Settings,
    sources: Sources,
    progress: Progress,
    recipe: Recipe = _RECIPE,
) -> Model:
    """A model of the corpora, with tags of that `kind`. Raises InputError for unusable sources.

    With `sources.dev`, each pass is scored on it and the best is kept; of equals, the latest.
    """
    if settings.weights != "learned" and (sources.lexicons or sources.texts):
        raise InputError("lexicons and plain text need learned weights; drop them or --weights")
    data = read_training_data(corpora, kind, sources, settings.seed, progress)
    gold, morphology, origins = data.gold, data.tag_dictionary.ambiguities.morphology, data.origins
    if data.spans and settings.n < 2:
        raise InputError("span labels need rules of two tags to keep them in order; raise -n")
    sentences = [corpus.sentences for corpus in corpora]
    development = Development(sources.dev, gold.tagset, data.spans) if sources.dev else None

    progress("Counting rules", 0, 1)
    lengths = np.array([len(labels) for _, labels in gold.with_silver], np.int32)
    tags = gold.certain_tags(gold.with_silver)
    gold_ends = np.cumsum(lengths[: len(gold.sentences)])
    pairs = forbidden_pairs(gold.tagset) if data.spans else NO_PAIRS
    trie = count_marked_rules(tags, lengths, len(gold.tagset), settings.n, pairs)
    progress("Learning tokens and lemmas", 0, 1)
    contractions = learn_contractions(sentences)
    segmenter = train_segmenter(sentences, settings.seed)
    model_with = partial(
        Model,
        settings=settings,
        search=SearchSettings.default(settings),
        tagset=gold.tagset,
        attested=np.diff(trie.first_of_length)[1:].tolist(),
        training_tags=np.insert(tags[: gold_ends[-1]], gold_ends, GAP),
        contractions=contractions,
        segmenter=segmenter,
        lemmatiser=None if data.spans else train_lemmatiser(lemma_examples(gold), morphology),
        morphology=morphology,
        spans=data.spans,
        origins=origins,
        version=__version__,
    )
    if settings.weights != "learned":
        counted = forbidding(smoothed_by_counts(trie), pairs)
        model = model_with(lexicon=_counted_lexicon(gold, tags), rules=counted)
        if development:
            _log.info(f"{development.accuracy(model):.2%} on {development.name}.")
        return model

    # One who asks for rarer rules than usual gets them all, however large their acceptor.
    bounded = settings.min_count >= defaults.MIN_COUNT
    most_states = recipe.most_steps // len(gold.tagset) if bounded else None
    trie = frequent_rules(trie, settings.min_count, most_states)
    ambiguities, nothing = data.tag_dictionary.ambiguities, Dictionary.of({})
    jackknife = Jackknife(gold, Dictionaries(nothing, nothing, ambiguities, nothing), settings.seed)
    if sources.texts:
        text, categories = PlainText(sources.texts, segmenter), jackknife.usual_categories()
        classes = learn_word_classes(text, categories, settings.seed, progress)
        jackknife.base = jackknife.base._replace(classes=classes)
        origins += text.origins
    dictionaries = jackknife.dictionaries()

    def start(rules: TrainableTagRules | TrainableProjectedRules, context: bool) -> Learning:
        progress("Finding features", 0, 1)
        columns, has_classes = data.columns if context else [], bool(dictionaries.classes)
        templates = default_templates(context, bool(ambiguities), has_classes, len(columns))
        templates += PENALTY_TEMPLATES if data.tag_dictionary else []
        penalties = data.tag_dictionary.penalties()
        lexicon = LinearLexicon(
            gold.tagset, templates, parts_of(gold.tagset), dictionaries, penalties, columns
        )
        own_recipe = recipe if context else recipe.without_context()
        return Learning(
            gold, jackknife.folds(columns, []), contractions, lexicon, rules, own_recipe
        )

    def with_context() -> Model:
        rules = TrainableTagRules(trie, pairs, recipe)
        learning = start(rules, context=True)

        def current_model() -> Model:
            lexicon, costs = learning.result()
            return model_with(lexicon=lexicon, rules=rules.result(costs))

        return _best_pass(learning.passes(settings.seed, progress), current_model, development)

    def without_context() -> Model:
        rules = TrainableProjectedRules(gold, settings, pairs, ProjectionRecipe())
        learning = start(rules, context=False)
        own_settings = replace(settings, context=False)
        search = SearchSettings.default(own_settings)

        def current_model() -> Model:
            lexicon, costs = learning.result()
            words = rules.form_counts, rules.classes_of, contractions.reading_names()
            table = tabulate(lexicon, len(gold.tagset), search.pruning, *words, morphology)
            return model_with(
                settings=own_settings, search=search, lexicon=table, rules=rules.result(costs)
            )

        passes = learning.passes(settings.seed, progress, "Training without context")
        return _best_pass(passes, current_model, None if settings.context else development)

    if not settings.context:
        return without_context()
    model = with_context()
    if not recipe.finite_state:
        return model
    alone = without_context()
    return replace(model, finite_state=FiniteState.of(alone.search, alone.lexicon, alone.rules))


def _best_pass(
    passes: Iterator[int], current_model: Callable[[], Model], development: Development | None
) -> Model:
    best = None
    for number in passes:
        if development:
            model = current_model()
            accuracy = development.accuracy(model)
            _log.info(f"Pass {number}: {accuracy:.2%} on {development.name}.")
            if best is None or accuracy >= best[0]:
                best = accuracy, number, model
    if best is None:
        return current_model()
    _log.info(f"Keeping pass {best[1]}.")
    return best[2]


def _counted_lexicon(gold: Gold, tags: Ints) -> CountedLexicon:
    forms = (form for sentence, _ in gold.with_silver for form in sentence.forms)
    counts: Counter[tuple[str, int]] = Counter()
    for (form, tag), count in Counter(zip(forms, tags.tolist(), strict=True)).items():
        if tag != GAP:
            counts[normalise(form), tag] += count
    return CountedLexicon.of(counts, len(gold.tagset))
