"""Adapt every part of a model that corrections bear on."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tagchain.fst.arrays import offsets_of
from tagchain.fst.rules import GAP
from tagchain.fst.weighted_rules import NO_PAIRS

from ... import __version__
from ...core.sentence import EMPTY, Sentence
from ...core.spans import given_span_labels
from ...core.tagset import Tagset
from ...corpus.tagged import Corpus
from ...defaults import MAX_TAGS
from ...errors import InputError
from ...lemmas.training import train_lemmatiser
from ...lexicon.linear import LinearLexicon
from ...model.finite_state import FiniteState
from ...model.model import Model
from ...progress import Progress
from ..data.gold import Gold, foreign_tags, lemma_examples, read_gold
from ..data.sources import origin_of
from ..data.spans import check_labels, forbidden_pairs, scheme_of, span_gold
from .linear import adapted_linear
from .new_tags import nearest_tags
from .table import adapted_table

_log = logging.getLogger("tagchain")
_NAMED_TAGS = 5


def adapt_model(model: Model, corpora: Sequence[Corpus], seed: int, progress: Progress) -> Model:
    """The model, with what it can learn from those corpora. Its splitting stays as it is.

    Raises InputError if its weights are not learned, or if the corpora have tags of another kind.
    """
    if model.settings.weights != "learned":
        raise InputError(
            f"only learned weights can be adapted, not {model.settings.weights}; "
            "train on the old and the new sentences together"
        )
    gold = _read_corrections(model, corpora)
    nearest = nearest_tags(model, gold)
    forbidden = forbidden_pairs(gold.tagset) if model.spans else NO_PAIRS
    if isinstance(model.lexicon, LinearLexicon):  # in format 1, even without context
        adapted = adapted_linear(model, model.lexicon, gold, nearest, forbidden, seed, progress)
    else:
        adapted = adapted_table(model, gold, nearest, forbidden)
    if model.finite_state:
        progress("Training without context", 0, 1)
        alone = adapted_table(model.without_context(), gold, nearest, forbidden)
        finite_state = FiniteState.of(alone.search, alone.lexicon, alone.rules)
        adapted = replace(adapted, finite_state=finite_state)

    examples = [] if model.spans else lemma_examples(gold)
    ends = offsets_of([len(labels) for _, labels in gold.sentences])[1:]
    tags = np.insert(gold.certain_tags(gold.sentences), ends, GAP)
    return replace(
        adapted,
        training_tags=np.append(model.training_tags, tags),
        lemmatiser=(
            model.lemmatiser.with_examples(examples, model.morphology)
            if model.lemmatiser
            else train_lemmatiser(examples, model.morphology)
        ),
        origins=model.origins + [origin_of(corpus, "adaptation") for corpus in corpora],
        version=__version__,
    )


def _read_corrections(model: Model, corpora: Sequence[Corpus]) -> Gold:
    """Label the corpora with the model's tags, followed by any new ones that they need."""
    old = model.tagset
    for corpus in corpora:
        _check_kind(corpus, model)
    sentences = [_without_foreign_xpos(corpus, model.tagset) for corpus in corpora]
    # Tags of the model's own may be in XPOS, or may all happen to be spelled as universal ones.
    kind = "xpos" if old.kind == "plain" else old.kind
    gold = span_gold(sentences) if model.spans else read_gold(sentences, kind)
    whole = {label.tag.name for label in gold.labels if label.complete}
    new = [
        tag
        for tag in gold.tagset.tags
        if tag.name not in old.numbers and (tag.name in whole or not tag.admits(old.tags).any())
    ]
    if len(old) + len(new) > MAX_TAGS:
        raise InputError(f"{len(old) + len(new):,} tags are past the limit of {MAX_TAGS:,}")
    if new:
        names = ", ".join(tag.name for tag in new[:_NAMED_TAGS])
        _log.info(f"New tags ({len(new):,}): {names}{', …' if len(new) > _NAMED_TAGS else ''}")
    tagset = Tagset(old.kind, old.tags + new)
    return replace(gold, tagset=tagset, labels=[label.within(tagset) for label in gold.labels])


def _check_kind(corpus: Corpus, model: Model) -> None:
    kind = model.tagset.kind
    if model.spans:
        check_labels(corpus)
        # Corrections that only remove spans have no label but O, and so show no scheme.
        if not any(map(given_span_labels, corpus.sentences)):
            raise InputError(f"the model marks spans, but {corpus.name} has no label like B-NAME")
    elif kind == "plain":
        if scheme_of([corpus]):
            raise InputError(f"{corpus.name} marks spans, but the model does not; train a new one")
    elif kind != "xpos" and (foreign := foreign_tags(corpus.sentences)):
        raise InputError(
            f"{corpus.name} has the tag {foreign[0][:40]!r}, but the model's tags are universal; "
            "correct it, or write _ to leave the word open"
        )


def _without_foreign_xpos(corpus: Corpus, tagset: Tagset) -> list[Sentence]:
    """The sentences, without their XPOS if it is of another tagset than the model's."""
    given = [xpos for s in corpus.sentences for xpos in s.columns.get("xpos", ()) if xpos != EMPTY]
    known = {tag.xpos for tag in tagset.tags}
    if tagset.kind != "all" or 2 * sum(xpos in known for xpos in given) >= len(given):
        return corpus.sentences
    _log.info(f"{corpus.name}: XPOS is of another tagset, and is left out.")
    return [replace(s, columns=s.columns | {"xpos": [EMPTY] * len(s)}) for s in corpus.sentences]
