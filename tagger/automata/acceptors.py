"""The first acceptor of a model as an export holds it, and its size, known before it is built."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from tagchain.fst.acceptor import Acceptor
from tagchain.fst.acceptor_forms import (
    Shift,
    expanded_form,
    failure_form,
    over_symbols,
    simulating_form,
    united,
)
from tagchain.fst.arrays import Longs
from tagchain.fst.cascade import Cascade, Composition
from tagchain.fst.openfst import Automaton, expanded_arc_count, part_of, reached_steps
from tagchain.fst.rules import count_rules

from ..defaults import MAX_RULE_LENGTH
from ..errors import InputError
from ..model.model import Model
from ..tagging.decoder import Decoder
from .symbols import SymbolTable, tag_symbols

_SENTENCES_AT_ONCE = 10_000


class Planned(NamedTuple):
    """An automaton whose size is known, and which is built only if it is written."""

    arc_count: int
    build: Callable[[], Automaton]

    @classmethod
    def built(cls, automaton: Automaton) -> "Planned":
        return cls(len(automaton.arcs.source), lambda: automaton)


class ExportedRules:
    """The first acceptor of a decoder, as a transducer from its symbols to the tags.

    The lattices of a model with context need that model's own first acceptor too. The part of it
    that they reach is united with the other, whose symbols are then numbered after its own.
    """

    def __init__(
        self, decoder: Decoder, of_lattices: Decoder | None = None, failure_arcs: bool = False
    ) -> None:
        self._decoder, self._failure_arcs = decoder, failure_arcs
        self._of_lattices = None if of_lattices is decoder else of_lattices
        self._reached = [np.empty(0, np.int64)]
        self._lattice_symbols = _symbol_names(self._of_lattices) if self._of_lattices else []
        self.first_symbol = 1 + len(self._lattice_symbols)

    @cached_property
    def shift(self) -> Shift:
        decoders = filter(None, (self._decoder, self._of_lattices))
        return Shift(*map(max, zip(*(Shift.of(each.acceptor()) for each in decoders), strict=True)))

    @cached_property
    def symbols(self) -> SymbolTable:
        names, tagset = _symbol_names(self._decoder), self._decoder.model.tagset
        if self._of_lattices:
            names[: len(tagset)] = [f"<word>/{name}" for name in tagset.names]
        others = (self._lattice_symbols + names)[len(tagset) :]
        return tag_symbols(tagset, others, phi=self._failure_arcs)

    def reach(self, sentence: Composition) -> None:
        """Take note of the steps that an exported lattice needs."""
        if self._of_lattices:
            lattice = sentence.lattices._replace(label=sentence.first_labels())
            self._reached.append(reached_steps(self._lone_acceptor, lattice))
            if len(self._reached) > _SENTENCES_AT_ONCE:
                self._reached = [self._reached_steps()]

    def _reached_steps(self) -> Longs:
        return np.unique(np.concatenate(self._reached))

    @cached_property
    def _lone_acceptor(self) -> Cascade:
        assert self._of_lattices
        return Cascade.of_one(self._of_lattices.acceptor())

    def planned(self) -> dict[str, Planned]:
        """Return the acceptors by file name, in the order in which a strict tagger tries them."""
        lengths = self._decoder.chained_lengths
        names = ["rules", *(f"fallback-{length}" for length in lengths[1:])]
        return dict(zip(names, map(self.of_length, lengths), strict=True))

    def of_length(self, chained_length: int) -> Planned:
        """Return the acceptor that chains rules of that length. Its size leaves out lattices."""
        last_term = self._decoder.model.rules[0].projection.term.max()
        acceptor = self._decoder.acceptor(chained_length)._replace(tag_count=int(last_term) + 1)
        size = len(acceptor.label) if self._failure_arcs else expanded_arc_count(acceptor)
        return Planned(size, partial(self._automaton, acceptor))

    def _automaton(self, acceptor: Acceptor) -> Automaton:
        form = failure_form(acceptor) if self._failure_arcs else expanded_form(acceptor)
        form = self._over_symbols(form, self._decoder)
        if not self._of_lattices:
            return form
        arcs, offset = form.arcs, np.int32(self.first_symbol - 1)
        is_tag = arcs.output <= len(self._decoder.model.tagset)
        outputs = np.where(is_tag, arcs.output, arcs.output + offset)
        form = form._replace(arcs=arcs._replace(input=arcs.input + offset, output=outputs))
        part = part_of(self._of_lattices.acceptor(), self._reached_steps())
        return united(self._over_symbols(part, self._of_lattices), form)

    def _over_symbols(self, form: Automaton, decoder: Decoder) -> Automaton:
        first = decoder.model.rules[0]
        tags = np.append(np.arange(first.tag_count, dtype=np.int32), first.alphabet.tag)
        return over_symbols(form, first.projection.term, tags, self.shift)


def _symbol_names(decoder: Decoder) -> list[str]:
    return decoder.model.rules[0].alphabet.names(decoder.model.tagset.names)


def simulating_acceptor(model: Model, length: int) -> Planned:
    """The acceptor of all that training's rules of that length chain into, whatever n is."""
    if not 1 <= length <= MAX_RULE_LENGTH:
        raise InputError(f"strict rules have a length from 1 to {MAX_RULE_LENGTH}, not {length}")
    return Planned.built(simulating_form(count_rules(model.training_tags, length)))
