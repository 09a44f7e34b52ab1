"""The ARPA file gives each tag sequence the cost that the model's rules give it."""

import re
from math import log

import numpy as np
import pytest
from export.programs import shell
from harbour import run
from toy_language import toy_tagger

from tagchain.automata.export import export_model
from tagchain.automata.symbols import symbol_of
from tagchain.fst.acceptor import steps

TAGGER = toy_tagger("counts")


def sequences_and_costs():
    random, acceptor = np.random.default_rng(0), TAGGER.pipeline.decoder.acceptor()
    names = TAGGER.model.tagset.names
    for _ in range(50):
        labels = random.integers(len(names), size=random.integers(8), dtype=np.int32)
        state, total = np.array([acceptor.start], np.int32), 0
        for label in labels:
            cost, arc = steps(acceptor, state, label[None])
            state, total = acceptor.target[arc], total + cost[0]
        yield [symbol_of(names[label]) for label in labels], total + acceptor.final_cost[state[0]]


def test_backing_off_as_the_format_defines_it(tmp_path):
    export_model(TAGGER, tmp_path, arpa=True)
    rows = [line.split("\t") for line in (tmp_path / "tags.arpa").read_text("utf-8").splitlines()]
    logs = {tuple(row[1].split(" ")): float(row[0]) for row in rows if len(row) > 1}
    back_offs = {tuple(row[1].split(" ")): float(row[2]) for row in rows if len(row) > 2}

    def score(gram):
        return logs[gram] if gram in logs else back_offs.get(gram[:-1], 0) + score(gram[1:])

    for tags, cost in sequences_and_costs():
        marked = ("<s>", *tags, "</s>")
        total = sum(score(marked[:end]) for end in range(2, len(marked) + 1))
        assert -total * log(10) == pytest.approx(cost, abs=1e-3)


def test_opengrm_gives_the_same_scores(tmp_path):
    export_model(TAGGER, tmp_path, arpa=True)
    sequences, costs = zip(*(pair for pair in sequences_and_costs() if pair[0]), strict=True)
    (tmp_path / "tags.txt").write_text(
        "".join(" ".join(tags) + "\n" for tags in sequences), "utf-8"
    )
    script = """
        ngramread --ARPA tags.arpa tags.mod
        fstsymbols --save_isymbols=model.syms tags.mod copy.mod
        farcompilestrings --symbols=model.syms --keep_symbols tags.txt tags.far
        ngramperplexity --v=1 --OOV_symbol='<unk>' tags.mod tags.far 2> log
    """
    logs = re.findall(r"logprob\(base 10\)= (\S+);", shell(script, tmp_path))
    assert [-float(found) * log(10) for found in logs[:-1]] == pytest.approx(costs, abs=1e-3)


def test_learned_weights_are_not_probabilities(model):
    result = run("export", "-m", model, "-o", model.parent / "out", "--arpa")
    assert result.exit_code == 1 and "--weights counts" in result.stderr
    assert not (model.parent / "out").exists()
