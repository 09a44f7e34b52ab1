"""Train every part of a model."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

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

from .. import __version__
from ..core.normalisation import normalise
from ..corpus.tagged import Corpus
from ..errors import InputError
from ..lemmas.training import train_lemmatiser
from ..lexicon.attributes import Dictionaries
from ..lexicon.counted import CountedLexicon
from ..lexicon.dictionary import Dictionary
from ..lexicon.linear import LinearLexicon
from ..lexicon.parts import parts_of
from ..lexicon.templates import default_templates
from ..model.model import Model
from ..model.rules import Rules
from ..model.search_settings import SearchSettings
from ..model.settings import Settings
from ..progress import Progress
from ..segmentation.training import train_segmenter
from ..segmentation.words.contractions import learn_contractions
from .candidates import with_candidates
from .data.dictionaries import Jackknife
from .data.gold import Gold, lemma_examples
from .data.penalties import PENALTY_TEMPLATES
from .data.sources import PlainText, Sources, read_training_data
from .data.spans import forbidden_pairs
from .data.word_classes import learn_word_classes
from .learning.development import Development
from .learning.learner import Learning
from .learning.recipe import Recipe
from .learning.trainable_rules import TrainableRules, unweighted
from .long_rules.stage import with_long_rules
from .without_context import FiniteStateLearning, FiniteStateRecipe, with_finite_state
from .writing import with_spelling

_log = logging.getLogger("tagchain")
_RECIPE = Recipe()


def train_model(
    corpora: Sequence[Corpus],
    kind: str | None,
    settings: Settings,
    sources: Sources,
    progress: Progress,
    recipe: Recipe = _RECIPE,
    left_out: Collection[str] = (),
) -> Model:
    """A model of the corpora, with tags of that `kind`. Raises InputError for unusable sources.

    With `sources.dev`, each pass is scored on it and the best is kept; of equals, the latest.
    `left_out` names templates that the model is to do without.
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
    pruning, beam = SearchSettings.default(settings)
    model_with = partial(
        Model,
        settings=settings,
        search=SearchSettings(pruning._replace(sure_margin=recipe.sure_margin), beam),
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
        model = model_with(lexicon=_counted_lexicon(gold, tags), rules=[Rules.over_tags(counted)])
        if development:
            _log.info(f"{development.accuracy(model):.2%} on {development.name}.")
        return model

    ambiguities, nothing = data.tag_dictionary.ambiguities, Dictionary.of({})
    jackknife = Jackknife(gold, Dictionaries(nothing, nothing, ambiguities, nothing), settings.seed)
    if sources.texts:
        text, categories = PlainText(sources.texts, segmenter), jackknife.usual_categories()
        classes = learn_word_classes(text, categories, settings.seed, progress)
        jackknife.base = jackknife.base._replace(classes=classes)
        origins += text.origins
    dictionaries = jackknife.dictionaries()

    has_classes, columns = bool(dictionaries.classes), data.columns
    templates = default_templates(True, bool(ambiguities), has_classes, len(columns))
    templates = [name for name in templates if name not in left_out]
    templates += PENALTY_TEMPLATES if data.tag_dictionary else []
    parts, penalties = parts_of(gold.tagset), data.tag_dictionary.penalties()
    untrained = LinearLexicon(gold.tagset, templates, parts, dictionaries, penalties, columns)
    finite_state = FiniteStateRecipe(recipe.without_context())

    def without_context() -> Model:
        base = model_with(lexicon=untrained, rules=[])
        alone = FiniteStateLearning(base, gold, jackknife.folds([], []), finite_state)
        return _best_pass(alone.passes(progress), alone.result, development)

    def with_context() -> Model:
        frequent = unweighted(frequent_rules(trie, settings.min_count, recipe.most_states or None))
        rules, folds = TrainableRules([frequent], pairs, recipe), jackknife.folds(columns, [])
        learning = Learning(gold, folds, contractions, untrained, rules, recipe)

        def current_model() -> Model:
            lexicon, costs = learning.result()
            return model_with(lexicon=lexicon, rules=rules.result(costs))

        return _best_pass(learning.passes(settings.seed, progress), current_model, development)

    progress("Finding features", 0, 1)
    model = with_context() if settings.context else without_context()
    # A pipe cannot be read again.
    paths = [path for path in sources.texts if Path(path).is_file()]
    text = PlainText(paths, segmenter)
    if settings.context and not data.spans:
        model = with_spelling(model, sentences, text)
    if settings.context and recipe.finite_state:
        model = with_finite_state(model, gold, text, progress, finite_state, jackknife)
    if paths and recipe.long_rules:
        model = with_long_rules(model, text, progress)
    if paths and recipe.candidates and settings.context and not data.spans:
        model = with_candidates(model, sentences, text, progress)
    return model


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
