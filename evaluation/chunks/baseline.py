"""The simplest chunker: each tag gets the BIO label that it has most often."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from tagchain.chunking.forms import tag_forms
from tagchain.core.chunks import token_forms, token_labels, token_tags
from tagchain.core.sentence import EMPTY, Sentence
from tagchain.core.span_labels import OUTSIDE
from tagchain.tagger import Tagger
from tagchain.training.data.dictionaries import folds_of

from .documents import Document


def baseline_documents(
    reference: Sequence[Document], training: Sequence[Document] | None = None, model: str = "fr"
) -> list[Document]:
    """The baseline's output for a reference. `model` tags the sentences, unless all have tags."""
    corpora = [
        [sentence for document in documents for sentence in document.sentences]
        for documents in (reference, training)
        if documents is not None
    ]
    if any(set(token_tags(sentence)) == {EMPTY} for corpus in corpora for sentence in corpus):
        tagger = Tagger.load(model)
        corpora = [_tagged(corpus, tagger) for corpus in corpora]
    return [Document("baseline", baseline(*corpora))]


def _tagged(sentences: Sequence[Sentence], tagger: Tagger) -> list[Sentence]:
    return [
        Sentence(token_forms(sentence), {"tag": token_tags(copy), "chunk": token_labels(sentence)})
        for sentence, copy in zip(sentences, tag_forms(sentences, tagger, ()), strict=True)
    ]


def baseline(
    sentences: Sequence[Sentence], training: Sequence[Sentence] | None = None
) -> list[Sentence]:
    """Chunked copies of tagged sentences.

    Without `training`, each tenth of the sentences is labelled from the other nine.
    """
    if training is not None:
        return _labelled(sentences, _counts(training))
    everything = _counts(sentences)
    folds = folds_of([sentences])
    return [copy for fold in folds for copy in _labelled(fold, everything - _counts(fold))]


def _counts(sentences: Sequence[Sentence]) -> Counter[tuple[str, str]]:
    return Counter(
        pair
        for sentence in sentences
        for pair in zip(token_tags(sentence), token_labels(sentence), strict=True)
    )


def _labelled(sentences: Sequence[Sentence], counts: Counter[tuple[str, str]]) -> list[Sentence]:
    commonest = defaultdict(lambda: OUTSIDE, (pair for pair, _ in reversed(counts.most_common())))
    return [
        Sentence(token_forms(sentence), {"chunk": [commonest[tag] for tag in token_tags(sentence)]})
        for sentence in sentences
    ]
