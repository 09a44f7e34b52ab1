"""Which acceptors of tags an export holds, and their size, known before any is built."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from tagchain.fst.acceptor_forms import (
    Shift,
    differing_form,
    expanded_form,
    failure_form,
    simulating_form,
    united,
)
from tagchain.fst.arrays import Ints
from tagchain.fst.openfst import Automaton, expanded_arc_count
from tagchain.fst.projected_rules import ProjectedRules
from tagchain.fst.rules import count_rules

from ..defaults import MAX_RULE_LENGTH
from ..errors import InputError
from ..model.model import Model
from ..model.rule_book import symbol_names
from ..tagging.decoder import Decoder
from .symbols import SymbolTable, tag_symbols


class Planned(NamedTuple):
    """An automaton whose size is known, and which is built only if it is written."""

    arc_count: int
    build: Callable[[], Automaton]

    @classmethod
    def built(cls, automaton: Automaton) -> "Planned":
        return cls(len(automaton.arcs.source), lambda: automaton)


class ExportedRules:
    """The rules of one decoder, or of two that read different labels. They write the tags.

    With two, the first reads the tags themselves, and the second has labels after those.
    """

    def __init__(self, *decoders: Decoder, failure_arcs: bool = False) -> None:
        self._decoders, self._failure_arcs = decoders, failure_arcs
        self._tagset = decoders[0].model.tagset
        self.first_symbol = 1 + len(self._tagset) * (len(decoders) - 1)  # of the last decoder

    @cached_property
    def shift(self) -> Shift:
        shifts = [Shift.of(decoder.acceptor()) for decoder in self._decoders]
        return Shift(*map(max, zip(*shifts, strict=True)))

    @cached_property
    def symbols(self) -> SymbolTable:
        rules, tagset = self._decoders[-1].model.rules, self._tagset
        others = [f"<word>/{name}" for name in tagset.names] * (len(self._decoders) - 1)
        others += symbol_names(rules, tagset) if isinstance(rules, ProjectedRules) else []
        return tag_symbols(tagset, others, phi=self._failure_arcs)

    @cached_property
    def _written(self) -> Ints:
        """For each of OpenFst's labels, the one that the rules write when they read it."""
        rules = self._decoders[-1].model.rules
        labels = np.arange(self.symbols.num_symbols(), dtype=np.int32)
        if isinstance(rules, ProjectedRules):
            labels[self.first_symbol :][: rules.alphabet.size] = rules.alphabet.tags() + 1
        return labels

    def planned(self) -> dict[str, Planned]:
        """The acceptors by file name, in the order in which a strict tagger tries them."""
        lengths = self._decoders[0].chained_lengths
        names = ["rules", *(f"fallback-{length}" for length in lengths[1:])]
        return dict(zip(names, map(self.of_length, lengths), strict=True))

    def of_length(self, chained_length: int) -> Planned:
        if self._failure_arcs:
            return Planned.built(self._automaton(chained_length))
        size = sum(expanded_arc_count(each.acceptor(chained_length)) for each in self._decoders)
        return Planned(size, partial(self._automaton, chained_length))

    def _automaton(self, chained_length: int) -> Automaton:
        forms = []
        for decoder in self._decoders:
            rules, acceptor = decoder.model.rules, decoder.acceptor(chained_length)
            if not self._failure_arcs:
                forms.append(expanded_form(acceptor, self.shift))
            elif isinstance(rules, ProjectedRules):
                forms.append(differing_form(acceptor, rules.memory.parent, self.shift))
            else:
                forms.append(failure_form(acceptor, self.shift))
        automaton = forms[0]
        if len(forms) > 1:
            acceptors = [decoder.acceptor() for decoder in self._decoders]
            automaton = united(acceptors, forms, self.shift)
        arcs = automaton.arcs
        return automaton._replace(arcs=arcs._replace(output=self._written[arcs.input]))


def simulating_acceptor(model: Model, length: int) -> Planned:
    """The acceptor of all that training's rules of that length chain into, whatever n is."""
    if not 1 <= length <= MAX_RULE_LENGTH:
        raise InputError(f"strict rules have a length from 1 to {MAX_RULE_LENGTH}, not {length}")
    return Planned.built(simulating_form(count_rules(model.training_tags, length)))
