"""Which acceptors of tags an export holds, and their size, known before any is built."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tagchain.errors import InputError, ModelError
from tagchain.fst.acceptor_forms import expanded_form, failure_form, simulating_form
from tagchain.fst.openfst import Automaton, expanded_arc_count
from tagchain.model.model import Model
from tagchain.tagging.decoder import Decoder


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
    """Raises unless the model kept every attested rule of that length."""
    if length < 1:
        raise InputError(f"the length of strict rules must be at least 1, not {length}")
    cure = f"train one with -n {length} --weights counts"
    if length > model.settings.n:
        raise ModelError(f"this model has no rule longer than {model.settings.n}; {cure}")
    _, attested, kept = model.rule_table()[length - 1]
    if any(row.weighted < row.attested for row in model.rule_table()[:length]):
        raise ModelError(
            f"--strict {length} needs all {attested:,} attested rules of that length, and this "
            f"model kept the {kept:,} seen {model.settings.min_count} times or more; {cure}"
        )
    return Planned.built(simulating_form(model.rules.trie, len(model.tagset), length))
