"""The one path from a batch of tokens to its tags.

Pipeline.search   restricts the words and their tags, scores them, and finds the shortest paths
Pipeline.fill     writes the paths into columns, with lemmas and all that the options ask for
Pipeline.run      does both
Pipeline.ranked   does the same for each of the n best paths

What plain tagging does not need is imported late, to keep its start short.
"""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tagchain.fst.arrays import Flags, offsets_of

from .. import defaults
from ..core.batch import Batch
from ..core.columns import Column
from ..core.pynini_support import require_pynini
from ..core.raw_text import NO_RIVALS
from ..core.sentence import Sentence
from ..core.spans import move_labels_to_tag, relabel
from ..errors import InputError
from ..lexicon.further_columns import joined_graph, split_forms
from ..model.model import Model
from ..segmentation.segmenter import Segmenter
from ..segmentation.words.word_graph import FIRST_RIVAL
from .asides import find_asides, with_asides, without_asides
from .decoder import Decoder, Decoding
from .steering import steer
from .verse import with_verse_lowered

if TYPE_CHECKING:
    from tagchain.fst.constraint import Constraint

    from .confidence import Posterior
    from .user_dictionary import UserDictionary

_QUOTED_WORDS = 12


@dataclass(frozen=True)
class Pipeline:
    """A model, and the options under which it is searched. It never changes."""

    decoder: Decoder
    engine: str = defaults.ENGINES[0]
    exact: bool = False
    confidence: bool = False
    alternatives: float | None = None  # the least probability of a tag that is listed
    keep_tags: bool = False
    dictionary: "UserDictionary | None" = None
    constraint: "Constraint | None" = None
    context: bool = True  # False for the model's finite-state tagger, whose lexicon sees one word

    def __post_init__(self) -> None:
        if self.engine not in defaults.ENGINES:
            raise InputError(f"the engine must be fast or openfst, not {self.engine!r}")
        if self.engine == "openfst":
            require_pynini()
        if self.alternatives is not None and not 0 <= self.alternatives <= 1:
            raise InputError(f"alternatives takes a probability, not {self.alternatives}")
        object.__setattr__(self, "decoder", self.decoder.seeing(self.context))

    @property
    def model(self) -> Model:
        return self.decoder.model

    @cached_property
    def segmenter(self) -> Segmenter:
        """The splitter for raw text: the model's, keeping the dictionary's entries whole."""
        segmenter = self.model.segmenter
        return segmenter.keeping(self.dictionary.entries) if self.dictionary else segmenter

    def run(self, batch: Batch) -> Batch:
        """The batch with its words, and with every column that the model and the options give."""
        asides = self.asides(batch)
        read = batch if asides is None else without_asides(batch, asides)
        decoding = self.search(read)
        tagged = self.fill(read, decoding, self._posterior_if_shown(decoding))
        return tagged if asides is None else with_asides(batch, asides, tagged)

    def search(self, batch: Batch) -> Decoding:
        """The lattices of a batch, and their shortest paths. Logs each unmet constraint."""
        if self.model.spans:
            _prepare_labels(batch, self.keep_tags)
        batch = batch if self._weighs_rivals else _without_rivals(batch)
        steered = steer(batch, self.model, self.keep_tags, self.dictionary)
        joined = joined_graph(steered.graph, batch, self.model.columns)
        graph, of_verse = with_verse_lowered(steered.graph, batch, self.model.morphology)
        written = steered.graph.forms + of_verse
        respelled = graph._replace(forms=self.decoder.respelled(graph.forms))
        steered = replace(steered, graph=joined or respelled)
        unmet: list[int] = []
        if self.constraint and len(batch):
            steered, lattices, unmet = steered.constrained(self.decoder, self.constraint)
            _report_unmet(batch, unmet)
        else:
            lattices = steered.lattices(self.decoder)
        graph = steered.graph._replace(forms=split_forms(joined.forms)[0] if joined else written)
        decoding = self.decoder.search(graph, lattices, self.engine, self.exact)
        return decoding._replace(steered=steered.entry_of_edge, unmet=unmet)

    def with_tags(self, batch: Batch, decoding: Decoding) -> Batch:
        """The batch with the words of its paths, and the columns that their tags fill."""
        graph, edges = decoding.graph, decoding.path_edges()
        tags, first_word = decoding.path_labels(edges), batch.first_word
        if batch.raw and len(batch.raw.rivals) and graph.edges.reading.max() >= FIRST_RIVAL:
            from ..segmentation.unspaced.rival_spans import recut

            batch = recut(batch, graph, edges)
            first_word = batch.first_word
        elif len(edges) > len(batch.tokens):
            first_word = offsets_of(np.bincount(graph.edges.token[edges]))
        tagset, spans = self.model.tagset, self.model.spans
        if spans:
            columns = spans.columns(tagset.names, tags, first_word[batch.first_token])
        else:
            columns = {name: Column(values, tags) for name, values in tagset.columns.items()}
        words = graph.edge_forms()[edges]
        return replace(
            batch, forms=graph.forms, words=words, first_word=first_word, columns=columns
        )

    def fill(self, batch: Batch, decoding: Decoding, posterior: "Posterior | None") -> Batch:
        """As `with_tags`, and then lemmas, given tags, and any probabilities that are asked for."""
        batch = self.with_tags(batch, decoding)
        columns, values = dict(batch.columns), dict(batch.values)
        if self.model.lemmatiser:
            respelled = replace(batch, forms=self.decoder.respelled(batch.forms))
            columns["lemma"] = self.model.lemmatiser.column(respelled, self.model.morphology)
        if self.dictionary:
            columns = self.dictionary.with_lemmas(columns, batch)
        if self.keep_tags and not self.model.spans:
            from .given import with_given

            columns = with_given(columns, batch, self.model.tagset)
        if posterior and self.confidence:
            columns |= posterior.confidence_columns(decoding)
            wholes = posterior.of_sentences(decoding.paths).tolist()
            values["sentence_confidence"] = [f"{whole:#.3g}" for whole in wholes]
        if posterior and self.alternatives is not None:
            columns["alternatives"] = posterior.alternatives(decoding, self.alternatives)
        if unmet := set(decoding.unmet):
            values["constraint"] = ["unmet" * (number in unmet) for number in range(len(batch))]
        return replace(batch, columns=columns, values=values)

    def posterior(self, decoding: Decoding) -> "Posterior":
        from .confidence import Posterior

        return Posterior(self.decoder, decoding, self.exact)

    def ranked(self, decoding: Decoding, n: int) -> Iterator[tuple[Decoding, Flags]]:
        """For each rank up to `n`, the paths of that rank, and which sentences have one."""
        from .n_best import ranked_decodings

        if not 1 <= n <= defaults.MAX_N_BEST:
            raise InputError(f"n must be from 1 to {defaults.MAX_N_BEST:,}, not {n}")
        return ranked_decodings(self.decoder, decoding, n, self.exact)

    def run_ranked(self, batch: Batch, n: int) -> list[list[Sentence]]:
        """For each sentence, a tagged copy for each rank. Only the first keeps the markup."""
        from .n_best import ranked_copy

        if not len(batch):
            return []
        asides = self.asides(batch)
        read = batch if asides is None else without_asides(batch, asides)
        best = self.search(read)
        posterior = self._posterior_if_shown(best)
        lists: list[list[Sentence]] = [[] for _ in range(len(batch))]
        for rank, (decoding, has_rank) in enumerate(self.ranked(best, n), 1):
            filled = self.fill(read, decoding, posterior)
            filled = filled if asides is None else with_asides(batch, asides, filled)
            costs = zip(filled.untagged_sentences(), decoding.paths.cost.tolist(), strict=False)
            copies = [ranked_copy(sentence, rank, cost) for sentence, cost in costs]
            tagged = replace(filled, origins=copies).sentences()
            for number in np.flatnonzero(has_rank[: len(batch)]).tolist():
                lists[number].append(tagged[number])
        return lists

    def asides(self, batch: Batch) -> Flags | None:
        """A constraint speaks of every token, so none is passed over under one."""
        segmenter = self.model.segmenter
        passes_over = segmenter.certain and not (segmenter.cutter or self.constraint)
        return find_asides(batch) if passes_over else None

    @property
    def _weighs_rivals(self) -> bool:
        """Only a lexicon that learned from rival spans can choose among them."""
        settings = self.model.settings
        learned = settings.weights == "learned" and settings.context and self.context
        return learned and not self.model.spans

    def _posterior_if_shown(self, decoding: Decoding) -> "Posterior | None":
        return (
            self.posterior(decoding) if self.confidence or self.alternatives is not None else None
        )


def _prepare_labels(batch: Batch, keep_tags: bool) -> None:
    """Keep the input's part of speech from being overwritten, and turn given labels to BIOES."""
    for sentence in batch.origins or ():
        move_labels_to_tag(sentence)
        if keep_tags and "tag" in sentence.columns:
            sentence.columns["tag"] = relabel(sentence.columns["tag"])


def _without_rivals(batch: Batch) -> Batch:
    return replace(batch, raw=batch.raw._replace(rivals=NO_RIVALS)) if batch.raw else batch


def _report_unmet(batch: Batch, sentences: list[int]) -> None:
    lines = batch.lines() if sentences else []
    for number in sentences:
        place = ", ".join(filter(None, (batch.name, f"line {lines[number]}" * (lines[number] > 0))))
        tokens = batch.tokens[slice(*batch.first_token[number : number + 2])]
        words = " ".join(batch.forms[form] for form in tokens[:_QUOTED_WORDS])
        words += " …" * (len(tokens) > _QUOTED_WORDS)
        problem = f"no tags of {words[:200]!r} meet the constraint; it is tagged without it"
        logging.getLogger("tagchain").warning(f"{place}: {problem}" if place else problem)
