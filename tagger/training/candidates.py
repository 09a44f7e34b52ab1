"""List the candidate tags of common function words, from the model's own output on plain text.

A content word gets no list. However common it is as a noun, the next text may use it as a verb.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from tagchain.fst.arrays import offsets_of

from ..core.batch import Batch, batched
from ..core.chunks import token_forms
from ..core.columns import pairs_of
from ..core.hashing import Strings
from ..core.normalisation import normalised
from ..core.sentence import Sentence
from ..lexicon.candidates import USUAL_TAGS, Candidates
from ..lexicon.linear import LinearLexicon
from ..model.model import Model
from ..progress import Progress
from ..tagging.pipeline import Pipeline

_FEWEST_OCCURRENCES = 1000
_ONE_IN = 2000
"""A tag is listed if it is chosen for at least one of so many occurrences."""
_OPEN_SHARE = 0.03
"""A category of content words has at least this share of the distinct forms."""
_USUAL_SHARE = 0.9
"""The tags are ordered only if the commonest few have this share of the words."""


def with_candidates(
    model: Model, corpora: Sequence[Sequence[Sentence]], text: Iterable[Batch], progress: Progress
) -> Model:
    """Return the model with the candidates that its corpora and some text show.

    Its lexicon must be a linear one.
    """
    assert isinstance(model.lexicon, LinearLexicon)
    groups = batched(token_forms(sentence) for corpus in corpora for sentence in corpus)
    batches = chain((Batch.of_words(group, expand=True) for group in groups), text)
    chosen = _chosen_tags(Pipeline.of(model), batches, progress)
    category = {
        form: model.tagset.tags[tags.most_common(1)[0][0]].coarse for form, tags in chosen.items()
    }
    sizes, lists, uses = Counter(category.values()), {}, np.zeros(len(model.tagset))
    for form, tags in sorted(chosen.items()):
        total = tags.total()
        kept = sorted(tag for tag, count in tags.items() if count * _ONE_IN >= total)
        if total >= _FEWEST_OCCURRENCES and sizes[category[form]] < _OPEN_SHARE * len(chosen):
            lists[form] = kept
        if len(kept) > 1 or form not in lists:
            uses[kept] += total
    totals = Counter[int]()
    for tags in chosen.values():
        totals.update(tags)
    order = np.argsort(-uses, kind="stable").astype(np.int32)
    usual = sum(count for _, count in totals.most_common(USUAL_TAGS))
    candidates = Candidates(
        Strings.of(list(lists)).keys(),
        offsets_of(list(map(len, lists.values()))),
        np.fromiter(chain.from_iterable(lists.values()), np.int32),
        order if usual >= _USUAL_SHARE * totals.total() else order[:0],
    )
    return replace(model, lexicon=replace(model.lexicon, candidates=candidates))


def _chosen_tags(
    pipeline: Pipeline, batches: Iterable[Batch], progress: Progress
) -> dict[str, Counter[int]]:
    """How often each tag is chosen for each normalised form."""
    chosen = defaultdict[str, Counter[int]](Counter)
    for batch in batches:
        progress("Listing candidate tags", 0, 1)
        decoding = pipeline.decode(batch)
        forms, edges = normalised(decoding.graph.looked_up), decoding.path_edges()
        words, tags, pairs = pairs_of(
            decoding.graph.edge_forms()[edges], decoding.path_labels(edges)
        )
        for word, tag, count in np.transpose((words, tags, np.bincount(pairs))).tolist():
            chosen[forms[word]][tag] += count
    return chosen
