"""How probable each tag of each word is, and each path, given the whole sentence."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Doubles, Flags, Ints, Longs, offsets_of
from tagchain.fst.composer import Composer
from tagchain.fst.marginals import Marginals, find_marginals
from tagchain.fst.search import Paths

from ..core.columns import Column
from ..core.sentence import EMPTY
from .decoder import Decoder, Decoding

_THOUSANDTHS = [f"{count / 1000:.3f}" for count in range(1001)]


class AssessedWord(NamedTuple):
    form: str
    tag: str
    confidence: float
    guessed: bool  # neither met in training, nor given tags by the user
    probabilities: dict[str, float]  # of all its tags in the lattice, the likeliest first


class Assessment(NamedTuple):
    words: list[AssessedWord]
    confidence: float  # that every tag is right


def composers(decoder: Decoder, decoding: Decoding, exact: bool) -> dict[int, Composer]:
    """A composer for each length of rules that some sentence of the batch chains."""
    lengths = np.unique(decoding.chained_length).tolist()
    graph, lattices = decoding.graph, decoding.lattices
    return {n: Composer(decoder.composition(graph, lattices, n), exact) for n in lengths}


class Posterior:
    """The probability of each candidate of a batch, which is a word and one of its tags.

    Under a constraint, several arcs may stand for one candidate.
    """

    def __init__(self, decoder: Decoder, decoding: Decoding, exact: bool) -> None:
        graph, lattices, model = decoding.graph, decoding.lattices, decoder.model
        marginals = Marginals.none_yet(lattices)
        for length, composer in composers(decoder, decoding, exact).items():
            find_marginals(composer, np.flatnonzero(decoding.chained_length == length), marginals)
        self.names, self.total_cost = model.tagset.names, marginals.total_cost
        steered = decoding.steered is not None and decoding.steered > 0
        known = decoder.vocabulary.numbers(model.lexicon.knows, graph.forms) > 0
        self.guessed: Flags = ~(known[graph.edge_forms()] | steered)

        places = np.array((graph.edges.token, graph.edges.reading, graph.edges.position))
        keys = np.ravel_multi_index(tuple(places), tuple(places.max(axis=1, initial=0) + 1))
        self.word_of_edge = np.unique(keys, return_inverse=True)[1]
        keys = self.word_of_edge[lattices.arc_edges()] * len(self.names) + lattices.label
        candidates, self.candidate_of_arc = np.unique(keys, return_inverse=True)
        words, self.label = np.divmod(candidates, len(self.names))
        self.first_candidate = offsets_of(np.bincount(words))
        self.probability = np.bincount(self.candidate_of_arc, marginals.probability).clip(max=1)
        self._word = words

    @cached_property
    def _likeliest_first(self) -> Longs:
        return np.lexsort((-self.probability, self._word))

    def of_words(self, decoding: Decoding) -> Doubles:
        arcs = decoding.paths.arc[decoding.path_edges()]
        return self.probability[self.candidate_of_arc[arcs]]

    def of_sentences(self, paths: Paths) -> Doubles:
        return np.exp(np.minimum(self.total_cost - paths.cost, 0))

    def of_tags(self, edges: Ints) -> list[dict[str, float]]:
        """For the word of each edge, its tags, the likeliest first."""
        names = map(self.names.__getitem__, self.label[self._likeliest_first].tolist())
        pairs = list(zip(names, self.probability[self._likeliest_first].tolist(), strict=True))
        words = self.word_of_edge[edges]
        spans = map(slice, *(self.first_candidate[at].tolist() for at in (words, words + 1)))
        return [dict(pairs[span]) for span in spans]

    def assessments(self, decoding: Decoding) -> list[Assessment]:
        edges, graph = decoding.path_edges(), decoding.graph
        forms = map(graph.forms.__getitem__, graph.edge_forms()[edges].tolist())
        labels = decoding.path_labels(edges).tolist()
        figures = self.of_words(decoding).tolist(), self.guessed[edges].tolist()
        tags = map(self.names.__getitem__, labels)
        words = list(map(AssessedWord, forms, tags, *figures, self.of_tags(edges)))
        by_sentence = (words[span] for span in _spans(decoding))
        return list(map(Assessment, by_sentence, self.of_sentences(decoding.paths).tolist()))

    def confidence_columns(self, decoding: Decoding) -> dict[str, Column]:
        confidence = Column(_THOUSANDTHS, np.rint(self.of_words(decoding) * 1000).astype(np.int32))
        guessed = self.guessed[decoding.path_edges()].astype(np.int32)
        return {"confidence": confidence, "guessed": Column([EMPTY, "Yes"], guessed)}

    def alternatives(self, decoding: Decoding, least: float) -> Column:
        """Each word's tags of at least that probability, parted by spaces."""
        return Column.of(
            " ".join([f"{tag}:{share:.3f}" for tag, share in tags.items() if share >= least])
            or EMPTY
            for tags in self.of_tags(decoding.path_edges())
        )


def _spans(decoding: Decoding) -> list[slice]:
    """Each sentence's part of the path edges."""
    bounds = decoding.path_bounds(decoding.path_edges())
    return [slice(*pair) for pair in pairwise(bounds.tolist())]
