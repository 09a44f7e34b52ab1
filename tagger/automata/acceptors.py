"""Which acceptors of tags an export holds, and their size, known before any is built."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tagchain.fst.acceptor_forms import expanded_form, failure_form, simulating_form
from tagchain.fst.openfst import Automaton, expanded_arc_count
from tagchain.fst.rules import count_rules

from ..defaults import MAX_RULE_LENGTH
from ..errors import InputError
from ..model.model import Model
from ..tagging.decoder import Decoder


class Planned(NamedTuple):
    arc_count: int
    build: Callable[[], Automaton]

    @classmethod
    def built(cls, automaton: Automaton) -> "Planned":
        return cls(len(automaton.arcs.source), lambda: automaton)


def rule_acceptors(decoder: Decoder, failure_arcs: bool) -> dict[str, Planned]:
    """By file name, in the order in which the tagger tries them. Most models have only one."""
    planned = {}
    for length in decoder.chained_lengths:
        name = "rules" if length == decoder.chained_lengths[0] else f"fallback-{length}"
        acceptor = decoder.acceptor(length)
        if failure_arcs:
            planned[name] = Planned.built(failure_form(acceptor))
        else:
            planned[name] = Planned(expanded_arc_count(acceptor), partial(expanded_form, acceptor))
    return planned


def simulating_acceptor(model: Model, length: int) -> Planned:
    """From every rule of that length that training met, whatever the model's own n."""
    if not 1 <= length <= MAX_RULE_LENGTH:
        raise InputError(f"strict rules have a length from 1 to {MAX_RULE_LENGTH}, not {length}")
    return Planned.built(simulating_form(count_rules(model.training_tags, length)))
