"""The size, exactness and accuracy of an export: `python -m benchmarks.export MODEL TEST`."""

import runpy
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

import pynini

from tagchain import Tagger
from tagchain.automata.export import export_model
from tagchain.corpus.tagged import load_corpora
from tagchain.evaluation.in_use.accuracy import evaluate


def measure(model: str, test: str, folder: Path) -> None:
    whole = Tagger.load(model)
    alone = whole.using(context=False, exact=True)
    [gold], _ = load_corpora([test])
    for name, tagger in (("the model", whole), ("--no-context --exact", alone)):
        evaluation = evaluate(tagger, gold)
        scores = {measure: evaluation.tally(measure).accuracy for measure in ("word", "upos")}
        print(name, *(f"{measure} {score:.2%}" for measure, score in scores.items() if score))

    for failure_arcs in (True, False):
        size = sum(
            (folder / name).stat().st_size
            for name in export_model(whole, folder, failure_arcs=failure_arcs)
        )
        print(f"the export{' with --failure-arcs' * failure_arcs}: {size / 1e6:.0f} MB")

    speller = runpy.run_path(str(folder / "sentence.py"))["SPELLER"]
    lexicon, rules = (pynini.Fst.read(str(folder / f"{name}.fst")) for name in ("lexicon", "rules"))
    words, tags = lexicon.input_symbols().copy(), rules.output_symbols().copy()
    for automaton in (lexicon, rules):  # or each composition would copy the tables
        automaton.set_input_symbols(None).set_output_symbols(None)
    same = 0
    for pairs in alone.tag_sents(sentence.forms for sentence in gold.sentences):
        spelled = " ".join(speller.symbol(word) for word, _ in pairs)
        best = pynini.shortestpath(pynini.accep(spelled, token_type=words) @ lexicon @ rules)
        found = map(unquote, best.project("output").string(tags).split())
        same += list(found) == [tag for _, tag in pairs]
    print(f"OpenFst gives the same tags on {same:,} of {len(gold.sentences):,} sentences")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        measure(sys.argv[1], sys.argv[2], Path(scratch))
