"""The last stage of training: give a model the long rules that plain text can teach it."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from tagchain.fst.arrays import Ints, offsets_of
from tagchain.fst.lattice import Lattices

from ...core.batch import Batch
from ...lexicon.restriction import Restriction
from ...lexicon.siblings import Siblings
from ...lexicon.table import Rows, TableLexicon
from ...model.finite_state import FiniteState
from ...model.model import Model
from ...model.rules import Rules
from ...model.settings import Settings
from ...progress import Progress, silent
from ...tagging.pipeline import Pipeline
from .articles import ArticleChoice
from .compilation import compile_rules, find_siblings, tags_read_as
from .hidden_forms import Case, hidden_form_cases, tags_chosen
from .learner import Choice, Learner
from .paradigms import Paradigms
from .projections import AGREEMENT, OF_ARTICLES, OF_VERBS
from .symbols import Symbols
from .tagged_text import BOUNDARY, TaggedText, tag_text
from .verbs import VerbChoice, doubtful_features

_log = logging.getLogger("tagchain")
_LEAST_ERRORS = 20
_MOST_ERRORS_LEFT = 0.6
_SHOWN_BY_NOUNS = ("Gender", "Number")
"""The projections read all nouns alike, so these are left to the lexicon, which does not."""


def with_long_rules(model: Model, text: Iterable[Batch], progress: Progress = silent) -> Model:
    """Return a trained model with long rules, learned from batches of plain text.

    Both of its taggers get the same rules, and keep their weights. The model is returned as it is
    if it has long rules already, if its tags or its dictionary lack FEATS, or if the rules would
    decide no feature better than it does.
    """
    names = {definition.name for definition in (*OF_VERBS, *OF_ARTICLES)}
    if any(rules.name in names for rules in model.rules) or not Paradigms(
        model.morphology, model.tagset
    ):
        return model
    if model.settings.n == 1:  # a rule would see no other word
        return model
    progress("Tagging plain text", 0, 1)
    return with_rules_from(model, tag_text(Pipeline.of(model), text), progress)


def with_rules_from(model: Model, text: TaggedText, progress: Progress = silent) -> Model:
    """As `with_long_rules`, for text that is already tagged with the model's tags."""
    paradigms, settings = Paradigms(model.morphology, model.tagset), model.settings
    symbols, doubtful = Symbols(text, paradigms), doubtful_features(text, paradigms)
    # Agreement shows which words are subjects, so it helps to predict any other feature.
    agreement = [name for name in doubtful if name in AGREEMENT]
    decided = []
    for done, feature in enumerate(doubtful):
        progress("Trying long rules", done, len(doubtful))
        if feature not in _SHOWN_BY_NOUNS and _pays(model, text, symbols, feature, agreement):
            decided.append(feature)
    choices: list[Choice] = [VerbChoice(text, paradigms, decided + agreement)] if decided else []
    if articles := ArticleChoice(text, paradigms, model.contractions):
        _log.info(f"Long rules for the readings of {', '.join(sorted(articles.tokens))}.")
        choices.append(articles)
    learned = []
    for done, choice in enumerate(choices):
        progress("Learning long rules", done, len(choices))
        learned += Learner(choice, symbols, settings.n, settings.seed).learn(text.stream)
    if not learned:
        return model
    siblings = find_siblings(paradigms, decided)
    read_as = tags_read_as(siblings, paradigms, text)
    parts = compile_rules(learned, symbols, settings.n), siblings, read_as
    if model.finite_state:
        alone = _with_parts(model.without_context(), *parts)
        packed = FiniteState.of(alone.search, alone.lexicon, alone.rules)
        model = replace(model, finite_state=packed)
    return _with_parts(model, *parts)


def errors_of_rules(
    text: TaggedText,
    symbols: Symbols,
    predicted: list[str],
    cases: Sequence[Case],
    settings: Settings,
) -> int:
    """Learn rules from a sample of the text, and count the cases in which they prefer a rival."""
    choice = VerbChoice(text, symbols.paradigms, predicted)
    sentences = [[*sentence.words, BOUNDARY] for sentence in text.held_out]
    starts = offsets_of(list(map(len, sentences)))
    places = np.array([starts[case.sentence] + case.place for case in cases], np.int64)
    learner = Learner(choice, symbols, settings.n, settings.seed)
    scores = learner.try_out(text.stream, np.concatenate(sentences, dtype=np.int32), places)
    return sum(
        max(row[choice.bundle[tag]] for tag in case.rivals) > row[choice.bundle[case.tag]]
        for case, row in zip(cases, scores.tolist(), strict=True)
    )


def _pays(
    model: Model, text: TaggedText, symbols: Symbols, feature: str, agreement: list[str]
) -> bool:
    """Whether long rules would remove enough of the model's errors on held-out hidden forms."""
    paradigms, settings = symbols.paradigms, model.settings
    every = hidden_form_cases(text, paradigms, feature, settings.seed)
    cases, before = [], 0
    for case, tag in zip(every, tags_chosen(Pipeline.of(model), every).tolist(), strict=True):
        # Long rules choose among siblings, so they cannot mend a wrong part of speech.
        if paradigms.upos[tag] == paradigms.upos[case.tag] and feature in paradigms.features[tag]:
            cases.append(case)
            before += tag in case.rivals
    if before < _LEAST_ERRORS:
        _log.info(f"No long rules for {feature}: the text shows too few errors to test them on.")
        return False
    after = errors_of_rules(text, symbols, [feature, *agreement], cases, settings)
    pays = after <= _MOST_ERRORS_LEFT * before
    _log.info(
        f"{'Long' if pays else 'No long'} rules for {feature}: on {len(cases):,} hidden forms "
        f"they make {after:,} errors, and the model without them {before:,}."
    )
    return pays


def _with_parts(model: Model, long: Sequence[Rules], siblings: Siblings, read_as: Ints) -> Model:
    rules = [*(_reading_as(each, read_as) for each in model.rules), *long]
    if model.settings.context:
        return replace(model, rules=rules, siblings=siblings if siblings.features else None)
    assert isinstance(model.lexicon, TableLexicon)
    return replace(model, rules=rules, lexicon=_levelled(model.lexicon, siblings, model))


def _reading_as(rules: Rules, read_as: Ints) -> Rules:
    """The same rules, reading each tag as another. A symbol that names its word stays."""
    symbols = np.arange(len(rules.projection.term))
    symbols[: len(read_as)] = read_as
    return rules._replace(projection=rules.projection.picked(symbols))


def _levelled(table: TableLexicon, siblings: Siblings, model: Model) -> TableLexicon:
    """The table with siblings in its rows, so that an export holds them."""
    sets = np.array(siblings.sets_of([*table.forms, *table.typical], model.morphology), np.int32)
    nowhere, any_tag = np.zeros_like(sets), np.ones((1, table.tag_count), np.bool_)
    rows = Lattices(nowhere, nowhere, nowhere, *table.rows)
    rows = siblings.levelled(rows, sets, Restriction(nowhere, any_tag))
    return replace(table, rows=Rows(rows.first_arc, rows.label, rows.cost))
