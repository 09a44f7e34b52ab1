"""The accuracy and size of an export: `python -m benchmarks.export MODEL TEST`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

import pynini

from tagchain import Tagger
from tagchain.automata.export import export_model
from tagchain.automata.spelling import nearest_symbol
from tagchain.automata.symbols import read_symbols
from tagchain.core.normalisation import normalise
from tagchain.core.tag_columns import tags_of
from tagchain.corpus.reading import read


def measure(model: str, test: str, folder: Path) -> None:
    tagger = Tagger.load(model).using(exact=True)
    kind = tagger.model.tagset.kind
    gold = [list(zip(s.forms, tags_of(s, kind), strict=True)) for s in read(test)]
    for failure_arcs in (True, False):
        export_model(tagger, folder, failure_arcs=failure_arcs)
        size = (folder / "rules.fst").stat().st_size
        print(f"rules.fst{' with --failure-arcs' * failure_arcs}: {size / 1e6:.1f} MB")

    lexicon, rules = (pynini.Fst.read(str(folder / f"{name}.fst")) for name in ("lexicon", "rules"))
    symbols, right = read_symbols(folder / "words.syms"), 0
    for pairs in gold:
        spelled = (str(nearest_symbol(symbols, word, normalise(word))) for word, _ in pairs)
        sentence = pynini.accep(" ".join(spelled), token_type=lexicon.input_symbols())
        best = pynini.shortestpath(sentence @ lexicon @ rules).project("output")
        tags = map(unquote, best.string(rules.output_symbols()).split())
        right += sum(found == tag for found, (_, tag) in zip(tags, pairs, strict=True))
    print(f"tagger: {tagger.accuracy(gold):.1%}")
    print(f"sentence ∘ lexicon ∘ rules: {right / sum(map(len, gold)):.1%}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        measure(sys.argv[1], sys.argv[2], Path(scratch))
