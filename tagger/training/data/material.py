"""Corpora, silver text and lexicons, read and brought to one tagset."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...core.checks import check_forms
from ...core.sentence import EMPTY, Sentence
from ...core.spans import Scheme
from ...corpus.tagged import Corpus, default_kind
from ...lexicon.ambiguities import Ambiguities
from ...lexicon.further_columns import further_columns
from ...model.model import Origin
from ...morphology.morphology import Morphology
from ...progress import Progress
from .gold import UNTAGGED, Gold, GoldSentence, read_gold
from .listing import Listing
from .silver import with_silver
from .sources import Sources, origin_of, read_lexicons, silver_origin
from .span_corpora import as_bioes, bioes_labels, labels_only, scheme_of


class Material(NamedTuple):
    gold: Gold
    listing: Listing
    spans: Scheme | None  # if the labels mark spans, which are learned as BIOES
    columns: list[str]  # the further columns that a span model reads
    origins: list[Origin]

    @property
    def morphology(self) -> Morphology:
        return self.listing.ambiguities.morphology


def gather(
    corpora: Sequence[Corpus], kind: str | None, sources: Sources, seed: int, progress: Progress
) -> Material:
    """Label the corpora, and add the lexicons and silver text of `sources`.

    Raises InputError for a source that cannot be read, or whose tags do not fit `kind`.
    """
    kind, silver, columns = kind or default_kind(corpora), sources.silver, []
    if spans := scheme_of(corpora) if kind == "plain" else None:
        gold = span_gold([corpus.sentences for corpus in corpora])
        columns = max((further_columns(sentence) for sentence, _ in gold.sentences), key=len)
        silver = [each._replace(sentences=bioes_labels(each.sentences)) for each in silver]
    else:
        gold = read_gold([corpus.sentences for corpus in corpora], kind)
    check_forms(list({form for sentence, _ in gold.sentences for form in sentence.forms}))

    progress("Reading lexicons", 0, 1)
    morphology, of_lexicons = read_lexicons(sources.lexicons)
    listing = Listing(gold, Ambiguities.of(morphology))
    progress("Reading silver text", 0, 1)
    gold = listing.taught(with_silver(replace(gold, tagset=listing.tagset), silver), seed)

    origins = [origin_of(corpus, "train") for corpus in corpora] + of_lexicons
    for each, corpus in zip(silver, gold.silver, strict=True):
        origins.append(silver_origin(each, sum(len(labels) for _, labels in corpus)))
    origins += [origin_of(sources.dev, "dev")] if sources.dev else []
    return Material(gold, listing, spans, columns, origins)


def lemma_examples(gold: Gold) -> list[list[tuple[str, str | None, str]]]:
    """For each gold sentence, the form, the name of the tag and the lemma of each word."""
    names = [None if label == UNTAGGED else label.tag.stated().name for label in gold.labels]
    return [
        list(zip(sentence.forms, (names[label] for label in labels), lemmas, strict=True))
        for sentence, labels in gold.sentences
        for lemmas in [sentence.columns.get("lemma") or [EMPTY] * len(labels)]
    ]


def span_gold(corpora: Sequence[Iterable[Sentence]]) -> Gold:
    """The labels are BIOES, and the sentences keep their further columns."""
    whole = [list(filter(None, as_bioes(corpus))) for corpus in corpora]
    gold = read_gold([list(labels_only(corpus)) for corpus in whole], "plain")
    labelled = [
        [GoldSentence(sentence, each.labels) for sentence, each in zip(*pair, strict=True)]
        for pair in zip(whole, gold.corpora, strict=True)
    ]
    return replace(gold, corpora=labelled)
