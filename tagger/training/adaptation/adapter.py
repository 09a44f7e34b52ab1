"""Adapt every part of a model that corrections bear on."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tagchain.fst.arrays import offsets_of
from tagchain.fst.rules import GAP
from tagchain.fst.weighted_rules import NO_PAIRS

from ... import __version__
from ...core.checks import check_forms
from ...core.sentence import EMPTY, Sentence
from ...core.tagset import Tagset
from ...corpus.tagged import Corpus
from ...defaults import MAX_TAGS
from ...errors import InputError
from ...lemmas.training import train_lemmatiser
from ...lexicon.table import TableLexicon
from ...model.finite_state import FiniteState
from ...model.model import Model
from ...progress import Progress
from ..gold import Gold, read_gold
from ..material import lemma_examples, span_gold
from ..sources import origin_of
from ..span_corpora import forbidden_pairs, scheme_of
from .linear import adapted_linear
from .new_tags import nearest_kin
from .table import adapted_table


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
    kin = nearest_kin(gold.tagset, len(model.tagset))
    forbidden = forbidden_pairs(gold.tagset) if model.spans else NO_PAIRS
    if isinstance(model.lexicon, TableLexicon):
        adapted = adapted_table(model, gold, kin, forbidden)
    else:
        lexicon, rules = adapted_linear(model, gold, kin, forbidden, seed, progress)
        adapted = replace(model, tagset=gold.tagset, lexicon=lexicon, rules=rules)
    if model.finite_state:
        progress("Training without context", 0, 1)
        alone = adapted_table(model.without_context(), gold, kin, forbidden)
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
    """Under the model's tags, followed by those that it needs to satisfy every label."""
    old = model.tagset
    sentences = [_in_model_columns(corpus, old) for corpus in corpora]
    if bool(model.spans) != bool(old.kind == "plain" and scheme_of(corpora)):
        which = "the model's labels" if model.spans else "the corrections"
        raise InputError(f"only {which} mark spans; correct with labels of the model's kind")
    gold = span_gold(sentences) if model.spans else read_gold(sentences, old.kind)
    check_forms(list({form for sentence, _ in gold.sentences for form in sentence.forms}))
    if old.kind == "plain" and gold.tagset.kind != "plain":
        # A few tags of a tagset of its own may all happen to be spelled as universal ones.
        gold = read_gold(sentences, "xpos")
    whole = {label.tag.name for label in gold.labels if label.complete}
    new = [
        tag
        for tag in gold.tagset.tags
        if tag.name not in old.numbers and (tag.name in whole or not tag.admits(old.tags).any())
    ]
    if len(old) + len(new) > MAX_TAGS:
        raise InputError(f"{len(old) + len(new):,} tags are past the limit of {MAX_TAGS:,}")
    tagset = Tagset(old.kind, old.tags + new)
    return replace(gold, tagset=tagset, labels=[label.within(tagset) for label in gold.labels])


def _in_model_columns(corpus: Corpus, tagset: Tagset) -> list[Sentence]:
    """Beside UPOS, an XPOS column that is mostly strange to the model is of another tagset."""
    given = [xpos for s in corpus.sentences for xpos in s.columns.get("xpos", ()) if xpos != EMPTY]
    known = {tag.xpos for tag in tagset.tags}
    if tagset.kind != "all" or 2 * sum(xpos in known for xpos in given) >= len(given):
        return corpus.sentences
    logging.getLogger("tagchain").info(
        f"{corpus.name}: XPOS is of another tagset, and is left out."
    )
    return [replace(s, columns=s.columns | {"xpos": [EMPTY] * len(s)}) for s in corpus.sentences]
