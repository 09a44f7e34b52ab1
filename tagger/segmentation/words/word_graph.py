"""The words that sentences may have, before any tag: a chain, branching at ambiguous tokens."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Ints, offsets_of
from tagchain.fst.compiled.jit import inner_kernel, subroutine
from tagchain.fst.lattice import Lattices

from ...core.batch import Batch
from .affixes import HOST

NO_FORM = -1
"""Beyond a sentence's ends; and the reading of an edge that has no rival."""
PLACES = ("-2", "-1", "0", "1", "2", "r")
"""What an edge's window holds: the words round its own, and the name of its reading."""
OWN, READING = PLACES.index("0"), PLACES.index("r")
FIRST_RIVAL = 1 << 10
"""Readings from this number on are other spans of the text, as `rival_spans.py` tells."""


class Reading(NamedTuple):
    """One way to take a token. Readings of the same name share their weights."""

    name: str
    words: tuple[str, ...]


ReadingsOf = Callable[[str], Sequence[Reading]]
"""The readings of a token; none for a token that is simply a word."""


class Edges(NamedTuple):
    """Laid out as in `Lattices`."""

    first_edge: Ints
    source: Ints
    target: Ints
    window: Ints  # the form at each of the templates' places
    token: Ints  # counted through the batch
    reading: Ints  # which of its token's readings
    position: Ints  # in that reading


class WordGraph(NamedTuple):
    forms: list[str]  # as they are written
    edges: Edges
    spellings: list[str] | None = None  # by which each is looked up, if any differs

    @property
    def looked_up(self) -> list[str]:
        return self.forms if self.spellings is None else self.spellings

    def edge_forms(self) -> Ints:
        return self.edges.window[:, OWN]

    def empty_lattices(self, arcs_per_edge: int) -> Lattices:
        """Lattices of this shape, with room for arcs that are yet to be added."""
        first_edge, source, target, *_ = self.edges
        first_arc, room = np.zeros(len(source) + 1, np.int32), len(source) * arcs_per_edge
        arcs = np.empty(room, np.int32), np.empty(room, np.float32)
        return Lattices(first_edge, source, target, first_arc, *arcs)


class _Readings(NamedTuple):
    of_token: Ints  # its form, or a last row with no reading if it must stay whole
    first_reading: Ints  # for each distinct token
    name: Ints  # for each reading
    named_word: Ints  # the position of the word whose edge bears the name
    first_word: Ints
    word: Ints


def build_graph(batch: Batch, readings_of: ReadingsOf | None = None) -> WordGraph:
    """Return the graph of a batch, in which each form is listed once."""
    found = enumerate(map(readings_of, batch.forms)) if readings_of else ()
    readings = {form: each for form, each in found if each}
    return graph_of_readings(batch, readings, None, zip(batch.forms, count()) if readings else ())


def graph_of_readings(
    batch: Batch,
    by_form: Mapping[int, Sequence[Reading]],
    whole: Flags | None,
    numbered: Iterable[tuple[str, int]] = (),
) -> WordGraph:
    """Return the graph of a batch, given the readings of those forms that have any, in order.

    A token is one word if its sentence is not splittable, or if `whole` marks it. The words of the
    readings are added to the forms, unless `numbered` says where they are.
    """
    forms, tokens = batch.forms, batch.tokens
    counts, of_token = np.zeros(len(forms) + 1, np.int32), tokens
    counts[list(by_form)] = list(map(len, by_form.values()))
    if by_form and not batch.splittable.all():
        fixed = np.repeat(~batch.splittable, np.diff(batch.first_token))
        whole = fixed if whole is None else whole | fixed
    if by_form and whole is not None:
        of_token = np.where(whole, np.int32(len(forms)), tokens)
    listed = list(chain.from_iterable(by_form.values()))
    numbers = defaultdict(count(len(forms)).__next__, numbered)
    known = len(numbers)
    readings = _Readings(
        of_token,
        offsets_of(counts),
        np.array([numbers[reading.name] for reading in listed], np.int32),
        np.array([name.count("\t") if HOST in name else 0 for name, _ in listed], np.int32),
        offsets_of([len(reading.words) for reading in listed]),
        np.array([numbers[word] for reading in listed for word in reading.words], np.int32),
    )
    size = len(tokens)
    if listed:
        size = int(np.diff(readings.first_word[readings.first_reading]).clip(1)[of_token].sum())
        forms = [*forms, *islice(numbers, known, None)]
    return WordGraph(forms, _edges(tokens, batch.first_token, readings, size))


def _edges(tokens: Ints, bounds: Ints, readings: _Readings, size: int) -> Edges:
    source, target, *origins = np.zeros((5, size), np.int32)
    window = np.full((size, len(PLACES)), NO_FORM, np.int32)
    edges = Edges(np.zeros(len(bounds), np.int32), source, target, window, *origins)
    context = np.full(size + 2 * OWN, NO_FORM, np.int32)
    _link(tokens, bounds, readings, edges, context, np.empty(len(tokens) + 1, np.int32))
    return edges


@inner_kernel
def _link(
    tokens: Ints, bounds: Ints, readings: _Readings, edges: Edges, context: Ints, places: Ints
) -> None:
    edge = 0
    for sentence in range(len(bounds) - 1):
        first, end = bounds[sentence], bounds[sentence + 1]
        _lay_out_context(tokens[first:end], first, readings, context, places)
        node = 0
        for token in range(first, end):
            start, stop = places[token - first], places[token - first + 1]
            form, token_edge = readings.of_token[token], edge
            if readings.first_reading[form + 1] - readings.first_reading[form] > 1:
                edge, node = _add_rivals(edges, edge, node, form, readings, context[start - OWN :])
            else:
                for centre in range(start, stop):
                    for place in range(READING):
                        edges.window[edge, place] = context[centre - OWN + place]
                    edges.source[edge], edges.target[edge] = node, node + 1
                    edges.position[edge] = centre - start
                    edge, node = edge + 1, node + 1
            for added in range(token_edge, edge):
                edges.token[added] = token
        edges.first_edge[sentence + 1] = edge


@subroutine
def _lay_out_context(
    tokens: Ints, first: int, readings: _Readings, context: Ints, places: Ints
) -> None:
    """What neighbours see of each token: its words if they are certain, else the token itself.

    So an edge's features never depend on the path.
    """
    end = OWN
    for index, form in enumerate(tokens):
        places[index] = end
        row = readings.of_token[first + index]
        reading = readings.first_reading[row]
        if readings.first_reading[row + 1] - reading == 1:
            for word in range(readings.first_word[reading], readings.first_word[reading + 1]):
                context[end] = readings.word[word]
                end += 1
        else:
            context[end] = form
            end += 1
    places[len(tokens)] = end
    for beyond in range(end, end + OWN):
        context[beyond] = NO_FORM


@subroutine
def _add_rivals(
    edges: Edges, edge: int, start: int, form: int, readings: _Readings, around: Ints
) -> tuple[int, int]:
    """Add a path from `start` for each reading. Returns the next edge, and the node they share."""
    first, end = readings.first_reading[form], readings.first_reading[form + 1]
    inner_nodes = readings.first_word[end] - readings.first_word[first] - (end - first)
    inner = start
    for reading in range(first, end):
        words = readings.word[readings.first_word[reading] : readings.first_word[reading + 1]]
        node = start
        for position in range(len(words)):
            # Edges go by target, so the last edges of the readings come after all the others.
            if position < len(words) - 1:
                added, inner = edge + inner - start, inner + 1
                edges.target[added] = inner
            else:
                added = edge + inner_nodes + reading - first
                edges.target[added] = start + inner_nodes + 1
            edges.source[added], node = node, edges.target[added]
            edges.reading[added], edges.position[added] = reading - first, position
            for place in range(READING):
                index = position + place - OWN
                if 0 <= index < len(words):
                    edges.window[added, place] = words[index]
                else:
                    edges.window[added, place] = around[
                        OWN + index - (len(words) - 1) * (index > 0)
                    ]
            if position == readings.named_word[reading]:
                edges.window[added, READING] = readings.name[reading]
    return edge + inner_nodes + end - first, start + inner_nodes + 1
