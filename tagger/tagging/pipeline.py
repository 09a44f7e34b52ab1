"""The one path from a batch of tokens to its tags: prepare, score, search and fill.

Every way to tag takes these stages, whatever its options. What plain tagging does not need is
imported late, to keep its start short.
"""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, offsets_of
from tagchain.fst.lattice import Lattices

from .. import defaults
from ..core.batch import Batch
from ..core.columns import Column
from ..core.pynini_support import require_pynini
from ..core.raw_text import NO_RIVALS
from ..core.spans import move_labels_to_tag, relabel
from ..errors import InputError
from ..model.model import Model
from ..segmentation.segmenter import Segmenter
from ..segmentation.words.word_graph import FIRST_RIVAL
from .decoder import Decoder, Decoding
from .preparation import Prepared, prepare_words, with_skipped
from .steering import SteeredGraph, spelt_words

if TYPE_CHECKING:
    from tagchain.fst.constraint import Constraint

    from .confidence import Posterior
    from .user_dictionary import UserDictionary

_QUOTED_WORDS = 12


class Scored(NamedTuple):
    """The lattices of a batch. Under a constraint they are products, with a graph of their own."""

    steered: SteeredGraph
    lattices: Lattices
    unmet: list[int]  # the sentences that no tags let meet the constraint


@dataclass(frozen=True)
class Pipeline:
    """A model, and the options under which it is searched. It never changes."""

    whole: Decoder  # of the whole model, even where `context` is False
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
        _ = self.decoder  # so that a model without such a tagger is refused at once

    @classmethod
    def of(cls, model: Model) -> "Pipeline":
        """Return the pipeline of a model, under the default options."""
        return cls(Decoder(model))

    @property
    def decoder(self) -> Decoder:
        return self.whole if self.context else self.whole.without_context

    @property
    def model(self) -> Model:
        return self.decoder.model

    @property
    def options(self) -> dict[str, Any]:
        """Every field but the decoder, by name."""
        return {field.name: getattr(self, field.name) for field in fields(self)[1:]}

    @cached_property
    def segmenter(self) -> Segmenter:
        """The splitter for raw text: the model's, keeping the dictionary's entries whole."""
        segmenter = self.model.segmenter
        return segmenter.keeping(self.dictionary.entries) if self.dictionary else segmenter

    def run(self, batch: Batch) -> Batch:
        """Return the batch with its words, and every column that the model and options give."""
        prepared = self.prepare(batch)
        decoding = self.search(self.score(prepared))
        return self.fill(prepared, decoding, self._posterior_if_shown(decoding))

    def decode(self, batch: Batch) -> Decoding:
        """Return the lattices of a batch and their shortest paths, without filling any column."""
        return self.search(self.score(self.prepare(batch)))

    def tags(self, batch: Batch) -> Batch:
        """As `run`, but fill only the columns of the tags."""
        prepared = self.prepare(batch)
        return self.with_tags(prepared, self.search(self.score(prepared)))

    def prepare(self, batch: Batch) -> Prepared:
        """Find the tokens to pass over, the words that the others may be, and their spellings."""
        model = self.model
        if model.spans and batch.given:
            batch = _with_labels_in_tag(batch, self.keep_tags)
        if batch.raw and len(batch.raw.rivals) and not self._weighs_rivals:
            batch = replace(batch, raw=batch.raw._replace(rivals=NO_RIVALS))
        # A constraint speaks of every token, and the rival cuts of unspaced text refer to them all.
        may_skip = not (self.constraint or model.segmenter.cutter)
        return prepare_words(batch, may_skip, self.decoder, self.keep_tags, self.dictionary)

    def score(self, prepared: Prepared) -> Scored:
        """Weigh the tags of each word. Logs each sentence that cannot meet the constraint."""
        if not (self.constraint and len(prepared.batch)):
            return Scored(prepared.steered, prepared.steered.lattices(self.decoder), [])
        scored = Scored(*prepared.steered.constrained(self.decoder, self.constraint))
        _report_unmet(prepared.batch, scored.unmet)
        return scored

    def search(self, scored: Scored) -> Decoding:
        """Find the shortest path through each lattice and the model's rules."""
        steered, lattices, unmet = scored
        decoding = self.decoder.search(steered.graph, lattices, self.engine, self.exact)
        return decoding._replace(steered=steered.entry_of_edge, unmet=unmet)

    def fill(self, prepared: Prepared, decoding: Decoding, posterior: "Posterior | None") -> Batch:
        """Return the batch with its tags, its lemmas, and the probabilities that are asked for."""
        model, batch = self.model, self._along_paths(prepared.searched, decoding)
        columns, values = dict(batch.columns), dict(batch.values)
        if model.lemmatiser:
            spelt = replace(batch, forms=decoding.graph.looked_up)
            if respellings := prepared.steered.others:
                spelt = replace(spelt, words=spelt_words(respellings, self.decoder, decoding))
            vocabulary = self.decoder.vocabulary
            columns["lemma"] = model.lemmatiser.column(spelt, model.morphology, vocabulary)
        if self.dictionary:
            columns = self.dictionary.with_lemmas(columns, batch)
        if self.keep_tags and not model.spans:
            from .given import with_given

            columns = with_given(columns, batch, model.tagset)
        if posterior and self.confidence:
            columns |= posterior.confidence_columns(decoding)
            wholes = posterior.of_sentences(decoding.paths).tolist()
            values["sentence_confidence"] = [f"{whole:#.3g}" for whole in wholes]
        if posterior and self.alternatives is not None:
            columns["alternatives"] = posterior.alternatives(decoding, self.alternatives)
        if unmet := set(decoding.unmet):
            others = enumerate(values.get("constraint") or [""] * len(batch))
            values["constraint"] = ["unmet" if n in unmet else value for n, value in others]
        return self._whole(prepared, replace(batch, columns=columns, values=values))

    def with_tags(self, prepared: Prepared, decoding: Decoding) -> Batch:
        """Return the batch with the words of the paths, and the columns that their tags fill."""
        return self._whole(prepared, self._along_paths(prepared.searched, decoding))

    def posterior(self, decoding: Decoding) -> "Posterior":
        """Return the probability of each tag of each word, given its whole sentence."""
        from .confidence import Posterior

        return Posterior(self.decoder, decoding, self.exact)

    def ranked(self, decoding: Decoding, n: int) -> Iterator[tuple[Decoding, Flags]]:
        """Yield the paths of each rank up to `n`, and which sentences have one.

        Raises InputError if `n` is out of range, or too large for the longest sentence.
        """
        from .n_best import ranked_decodings

        if not 1 <= n <= defaults.MAX_N_BEST:
            raise InputError(f"n must be from 1 to {defaults.MAX_N_BEST:,}, not {n}")
        return ranked_decodings(self.decoder, decoding, n, self.exact)

    def run_ranked(self, batch: Batch, n: int) -> Iterator[tuple[Batch, Flags]]:
        """Yield the batch as tagged by each rank up to `n`, and which sentences have that rank.

        The values `rank` and `cost` are added to what `run` gives.
        """
        prepared = self.prepare(batch)
        best = self.search(self.score(prepared))
        posterior = self._posterior_if_shown(best)
        for rank, (decoding, has_rank) in enumerate(self.ranked(best, n), 1):
            filled = self.fill(prepared, decoding, posterior)
            costs = [f"{cost:z.3f}" for cost in decoding.paths.cost.tolist()]
            figures = {"rank": [str(rank)] * len(batch), "cost": costs}
            yield replace(filled, values=filled.values | figures), has_rank

    def _along_paths(self, batch: Batch, decoding: Decoding) -> Batch:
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

    def _whole(self, prepared: Prepared, tagged: Batch) -> Batch:
        return tagged if prepared.skipped is None else with_skipped(prepared, tagged, self._dash)

    @cached_property
    def _dash(self) -> Batch:
        return self.run(Batch.of_words([["-"]]))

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


def _with_labels_in_tag(batch: Batch, keep_tags: bool) -> Batch:
    """Keep the input's part of speech from being overwritten, and turn given labels to BIOES."""
    sentences = batch.sentences()
    for sentence in sentences:
        move_labels_to_tag(sentence)
        if keep_tags and "tag" in sentence.columns:
            sentence.columns["tag"] = relabel(sentence.columns["tag"])
    return replace(batch, given=Batch.of_sentences(sentences).given)


def _report_unmet(batch: Batch, sentences: list[int]) -> None:
    lines = batch.lines() if sentences else []
    for number in sentences:
        line = f"line {lines[number]}" if lines[number] else ""
        place = ", ".join(filter(None, (batch.name, line)))
        tokens = batch.tokens[slice(*batch.first_token[number : number + 2])]
        words = " ".join(batch.forms[form] for form in tokens[:_QUOTED_WORDS])
        words += " …" if len(tokens) > _QUOTED_WORDS else ""
        problem = f"no tags of {words[:200]!r} meet the constraint; it is tagged without it"
        logging.getLogger("tagchain").warning(f"{place}: {problem}" if place else problem)
