"""The rules of a model of counts as a back-off language model of tags, in the ARPA format."""

from collections.abc import Iterator
from math import log

from tagchain.fst.weighted_rules import WeightedRules

from ..errors import InputError
from ..lexicon.entries import UNKNOWN
from ..model.model import Model
from ..model.rule_book import BEGIN_MARK, END_MARK
from .symbols import symbol_of

ARPA = "tags.arpa"
_NEVER = -99


def arpa_text(model: Model) -> Iterator[bytes]:
    """The file, in pieces. Raises InputError at once if the rules are not probabilities."""
    if model.settings.weights != "counts":
        raise InputError(
            f"an ARPA file holds probabilities, and this model has {model.settings.weights} "
            "weights; train one with --weights counts"
        )
    marks = [END_MARK, BEGIN_MARK]
    names = ["%3C" + s[1:] if s in marks else s for s in map(symbol_of, model.tagset.names)]
    return _sections(model.rules[0].weighted, names + marks)


def _sections(rules: WeightedRules, names: list[str]) -> Iterator[bytes]:
    trie = rules.trie
    levels = [level for level in trie.levels() if level.stop > level.start]
    # Toolkits expect an unknown word, though no tag can be one.
    sizes = [level.stop - level.start + (level is levels[0]) for level in levels]
    yield (
        "\\data\\\n" + "".join(f"ngram {n}={size}\n" for n, size in enumerate(sizes, 1))
    ).encode()
    texts, first = [""], 0
    for length, level in enumerate(levels, 1):
        yield f"\n\\{length}-grams:\n".encode()
        if length == 1:
            yield f"{_NEVER}\t{UNKNOWN}\n".encode()
        pairs = zip(trie.parent[level].tolist(), trie.label[level].tolist(), strict=True)
        texts = [f"{texts[parent - first]} {names[label]}".lstrip(" ") for parent, label in pairs]
        first = level.start
        logs = (-costs[level] / log(10) for costs in (rules.cost, rules.failure_cost))
        for text, own, back_off in zip(texts, *(each.tolist() for each in logs), strict=True):
            rest = f"\t{back_off:.7f}" if back_off else ""
            yield f"{_NEVER if text == BEGIN_MARK else own:z.7f}\t{text}{rest}\n".encode()
    yield b"\n\\end\\\n"
