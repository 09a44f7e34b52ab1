"""The size, speed and accuracy of an export: `python -m benchmarks.export MODEL TEST`.

OpenFst's programs must be on the PATH.
"""

import resource
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tagchain import Tagger
from tagchain.automata.export import export_model
from tagchain.corpus.tagged import load_corpora
from tagchain.evaluation.in_use.accuracy import evaluate

PIPELINE = (
    "{python} sentence.py {words} | fstcompile --acceptor --isymbols=words.syms"
    " | fstcompose - lexicon.fst | fstcompose - rules.fst"
    " | fstshortestpath | fsttopsort | fstprint --isymbols=words.syms"
)
SCRIPT_SENTENCES, PIPELINE_SENTENCES = 1000, 5


def run(command: str, folder: Path, text: str = "") -> tuple[str, float]:
    """The output of a shell command, and its processor time."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = subprocess.check_output(command, shell=True, cwd=folder, input=text, encoding="utf-8")
    return output, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def measure(model: str, test: str, folder: Path) -> None:
    whole = Tagger.load(model)
    alone = whole.using(context=False, exact=True)
    [gold], _ = load_corpora([test])
    first = Tagger.of(replace(alone.model, rules=alone.model.rules[:1])).using(exact=True)
    taggers = {
        "the model": whole,
        "--no-context": alone.using(exact=False),
        "--no-context --exact": alone,
        "its first acceptor alone": first,
    }
    for name, tagger in taggers.items():
        evaluation = evaluate(tagger, gold)
        scores = {measure: evaluation.tally(measure).accuracy for measure in ("word", "upos")}
        print(name, *(f"{measure} {score:.2%}" for measure, score in scores.items() if score))
    size = sum((folder / name).stat().st_size for name in export_model(whole, folder))
    print(f"the export: {size / 1e6:.1f} MB")

    sentences = [[form.replace(" ", "\u00a0") for form in each.forms] for each in gold.sentences]
    sentences = (sentences * SCRIPT_SENTENCES)[: max(len(sentences), SCRIPT_SENTENCES)]
    lines, python = [" ".join(words) + "\n" for words in sentences], shlex.quote(sys.executable)
    output, seconds = run(f"{python} tag.py", folder, "".join(lines))
    found = [[line.split("\t")[1] for line in s.split("\n")] for s in output.strip().split("\n\n")]
    expected = ([tag for _, tag in pairs] for pairs in alone.tag_sents(sentences))
    same = sum(ours == theirs for ours, theirs in zip(expected, found, strict=True))
    print(f"tag.py gives the same tags on {same:,} of {len(sentences):,} sentences")
    commands = (PIPELINE.format(python=python, words=shlex.join(words)) for words in sentences)
    each = sum(run(next(commands), folder)[1] for _ in range(PIPELINE_SENTENCES))
    each, by_script = each / PIPELINE_SENTENCES, seconds / len(sentences)
    print(f"a sentence takes {by_script * 1000:.1f} ms by tag.py, and {each:.2f} s by the pipeline")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        measure(sys.argv[1], sys.argv[2], Path(scratch))
