import io
import json
import random
from dataclasses import replace

import pytest
from harbour import HARBOUR, harbour_tagger, run
from udtools import udeval

from tagchain.core.sentence import Multiword, Sentence
from tagchain.corpus.reading import read
from tagchain.corpus.tagged import Corpus
from tagchain.corpus.writing import render, write
from tagchain.evaluation.in_use.scoring import score

VALUES = {
    "lemma": ["_", "a", "b"],
    "upos": ["NOUN", "VERB"],
    "xpos": ["_", "N"],
    "feats": ["_", "Typo=Yes", "Case=Nom|Number=Sing", "Number=Sing|Case=Nom"],
}


def official(gold, system):
    def loaded(sentences):
        rooted = []
        for s in sentences:
            tree = {"head": ["0"] + ["1"] * (len(s) - 1), "deps": ["_"] * len(s)}
            rooted.append(replace(s, columns=s.columns | tree))
        return udeval.load_conllu(io.StringIO("".join(render(rooted))), "", {})

    return {name.lower(): s for name, s in udeval.evaluate(loaded(gold), loaded(system)).items()}


def assert_parity(gold, system):
    ours, theirs = (
        score(Corpus("gold", "", gold), Corpus("system", "", system)),
        official(gold, system),
    )
    assert len(ours) == 8
    for name, matches in ours.items():
        other = theirs[name]
        assert matches == (other.correct, other.gold_total, other.system_total, other.aligned_total)
        assert (matches.precision, matches.recall, matches.f1) == (
            other.precision,
            other.recall,
            other.f1,
        )


def analysis(text, rng):
    sentences = [Sentence([])]
    while text:
        size = rng.randint(1, 3)
        token, text = " ".join(text[:size]) if rng.random() < 0.1 else text[:size], text[size:]
        forms = sentences[-1].forms
        if rng.random() < 0.3:
            words = rng.choices(["a", "A", "b", "ab", "a b"], k=rng.randint(2, 3))
            sentences[-1].multiwords.append(Multiword(len(forms), len(forms) + len(words), token))
            forms += words
        else:
            forms.append(token)
        if text and rng.random() < 0.2:
            sentences.append(Sentence([]))
    for s in sentences:
        s.columns = {name: rng.choices(values, k=len(s)) for name, values in VALUES.items()}
    return sentences


def test_parity_with_udeval_on_random_analyses():
    rng = random.Random(0)
    for _ in range(1000):
        text = "".join(rng.choices("abA", k=rng.randint(1, 25)))
        assert_parity(analysis(text, rng), analysis(text, rng))


def test_parity_with_udeval_on_a_treebank(corpora):
    gold = list(read(corpora / "fr_sequoia" / "dev.conllu.gz"))
    assert_parity(gold, harbour_tagger().annotate(" ".join(sentence.text for sentence in gold)))


@pytest.mark.parametrize("name", ["a.tsv", "a.slash"])
def test_plain_output_is_scored_against_conllu(tmp_path, name):
    sentences = list(read(HARBOUR))
    sentences[1].columns["upos"][0] = "PRON"
    write(sentences, tmp_path / name)
    found = json.loads(run("score", HARBOUR, tmp_path / name, "--json").stdout)
    assert (found["words"]["f1"], found["tags"]["f1"]) == (1, 15 / 16)


def test_another_text_is_refused_with_both_places(tmp_path):
    (tmp_path / "a.conllu").write_text(HARBOUR.read_text().replace("marin", "matelot"))
    result = run("score", HARBOUR, tmp_path / "a.conllu")
    assert result.exit_code == 1
    assert "a.conllu has 'telotfermelaporte.' in the sentence at line 20" in result.stderr


def test_a_tokeniser_alone_can_be_scored(tmp_path):
    write(
        [Sentence(s.forms, multiwords=s.multiwords) for s in read(HARBOUR)], tmp_path / "a.conllu"
    )
    found = json.loads(run("score", HARBOUR, tmp_path / "a.conllu", "--json").stdout)
    assert (found["words"]["f1"], found["upos"]["f1"]) == (1, 0)
