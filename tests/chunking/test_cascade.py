import random
import re
from itertools import product

import numpy as np
import pynini
import pytest

from tagchain.chunking.chunker import Chunker
from tagchain.chunking.compilation import flatten, transducers_of
from tagchain.chunking.grammar import FRENCH, Grammar
from tagchain.chunking.labels import chunks_of
from tagchain.chunking.transducers import rewrite
from tagchain.core.sentence import Sentence
from tagchain.core.span_labels import chunks_in
from tagchain.errors import InputError
from tagchain.fst.arrays import offsets_of

TABLE = """
language = "Toy"
probe = "a/DET"
function_words = "a"
categories = [
  { name = "A", form = "a x_y x_y_z", join = true },
  { name = "B", form = "b* @more" },
  { name = "C" },
]
lists = { more = "d" }
"""
PREAMBLE = (
    "import pynini\nfrom tagchain.chunking.notation import Notation\nc = Notation(__file__)\n"
)


def chain(symbols):
    fst = pynini.Fst()
    fst.add_states(len(symbols) + 1)
    for at, symbol in enumerate(symbols):
        fst.add_arc(at, pynini.Arc(symbol, symbol, 0, at + 1))
    return fst.set_start(0).set_final(len(symbols))


def by_pynini(transducers, symbols):
    for transducer in transducers:
        path = pynini.shortestpath(chain(symbols) @ transducer).paths()
        symbols = [label for label in path.olabels() if label]
    return symbols


def by_kernel(cascade, sentences):
    flat = np.array([symbol for sentence in sentences for symbol in sentence], np.int32)
    return rewrite(cascade, flat, offsets_of(list(map(len, sentences)))).tolist()


@pytest.fixture
def grammar(tmp_path):
    def write(rules="[]", chunks="{'X': c.A + c.B.star}", table=TABLE):
        (tmp_path / "categories.toml").write_text(table)
        (tmp_path / "cascade.py").write_text(f"{PREAMBLE}RULES = {rules}\nCHUNKS = {chunks}\n")
        return tmp_path

    return write


def chunks(folder, *texts, chunker=None):
    chunker = chunker or Chunker(grammar=folder)
    tagged = [
        Sentence(forms, {"upos": ["X"] * len(forms), "feats": ["_"] * len(forms)})
        for forms in map(str.split, texts)
    ]
    return [chunk for sentence in chunker.chunk(tagged) for chunk in chunks_of(sentence)]


def test_the_arrays_give_what_pynini_s_composition_gives(chunker):
    transducers, _ = transducers_of(FRENCH / "cascade.py")
    transducers = [transducer.optimize().arcsort() for transducer in transducers]
    rng = random.Random(0)
    symbols = range(1, len(chunker.grammar.categories.names))
    # Few categories in each sentence, so that long patterns occur.
    sentences = [rng.choices(rng.sample(symbols, 8), k=rng.randint(0, 25)) for _ in range(120)]
    expected = [label for sentence in sentences for label in by_pynini(transducers, sentence)]
    assert len(set(expected)) > 10
    assert by_kernel(chunker.grammar.cascade, sentences) == expected


def test_weighted_rules_take_the_cheapest_path():
    rng = random.Random(1)
    for _ in range(20):
        fst = pynini.Fst()
        fst.add_states(4)
        for state, symbol, target in product(range(4), (1, 2), range(4)):
            fst.add_arc(state, pynini.Arc(symbol, rng.randint(1, 3), rng.uniform(0, 9), target))
            fst.set_final(state, rng.uniform(0, 9))
        fst.set_start(0)
        sentence = rng.choices((1, 2), k=400)
        every_output = chain(sentence) @ fst
        ours = every_output @ chain(by_kernel(flatten([fst], 4), [sentence]))
        costs = [float(pynini.shortestdistance(f, reverse=True)[0]) for f in (ours, every_output)]
        assert costs[0] == pytest.approx(costs[1], abs=0.01)


def test_chunks_are_the_leftmost_longest_and_the_first_pattern_wins_a_tie(grammar):
    patterns = {"X": "ab*|ca", "Y": "a|bca|abbc"}
    source = "{'X': c.A + c.B.star | c.C + c.A, 'Y': c.A | c.B + c.C + c.A | c.A + c.B + c.B + c.C}"
    loaded = Grammar.load(grammar(chunks=source))
    for text in map("".join, product("abc", repeat=6)):
        expected, first = [], 0
        while first < len(text):
            found = (
                (name, first, end)
                for end in range(len(text), first, -1)
                for name, pattern in patterns.items()
                if re.fullmatch(pattern, text[first:end])
            )
            expected += filter(None, [chunk := next(found, None)])
            first = chunk[2] if chunk else first + 1
        outputs = by_kernel(loaded.cascade, [[" abc".index(letter) for letter in text]])
        assert chunks_in([loaded.labels[output - 1] for output in outputs]) == expected


@pytest.mark.parametrize(
    ("context", "changed"),
    [
        ("after=c.B", [2]),
        ("after=c.START", [0]),
        ("before=c.END", [3]),
        ("unless_after=c.B", [0, 3]),
        ("unless_before=c.B | c.END", [2]),
        ("after=c.ANY, unless_after=c.B + c.A", [2]),
    ],
)
def test_contexts(grammar, context, changed):
    folder = grammar(f"[c.retag(c.C, c.A, {context})]", "{'X': c.A}")
    assert [chunk.first for chunk in chunks(folder, "c b c c")] == changed


def test_the_longest_expression_is_joined_within_a_sentence(grammar):
    folder = grammar()
    assert chunks(folder, "x y z bb d x y") == [("X", 0, 5), ("X", 5, 7)]
    assert chunks(folder, "x", "y", "") == []


def test_a_grammar_is_compiled_once_and_again_when_changed_or_damaged(grammar, cache, caplog):
    caplog.set_level("INFO", "tagchain")
    folder = grammar(chunks="{'ONCE': c.A}")
    before = set(cache.iterdir())
    assert chunks(folder, "a") == chunks(folder, "a") == [("ONCE", 0, 1)]
    assert caplog.text.count("Compiling the grammar") == 1
    (stored,) = set(cache.iterdir()) - before
    stored.write_bytes(stored.read_bytes()[:300])
    assert chunks(folder, "a") == [("ONCE", 0, 1)]
    assert chunks(grammar(chunks="{'TWICE': c.A}"), "a") == [("TWICE", 0, 1)]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"rules": "[c.retag(c.A, c.D)]"}, r"cascade\.py, line 4: .*no category D"),
        ({"rules": "[c.retag(c.A"}, r"cascade\.py"),
        ({"rules": "[pynini.cross(c.A, '').star]"}, "rule 1 .* one category for each"),
        ({"rules": "[c.A.star]"}, "no output for 'a b'"),
        ({"chunks": "{'X': c.A.star}"}, "X matches nothing at all"),
        ({"chunks": "{'my chunk': c.A}"}, "'my chunk' cannot name"),
        ({"table": TABLE.replace("form", "from")}, r"categories\.toml: 'from' is not a test"),
        ({"table": TABLE.replace('"C"', '"C", upos = "X"')}, "the last category"),
        ({"table": TABLE.replace("@more", "@less")}, "'@less' is missing"),
        ({"table": TABLE.replace("]", "")}, r"categories\.toml: .*line"),
    ],
)
def test_a_mistake_in_a_grammar_is_named(grammar, fault, message):
    with pytest.raises(InputError, match=message):
        chunks(grammar(**fault), "a b")


def test_a_sentence_of_50_000_words(grammar):
    assert len(chunks(grammar(), "a b " * 25_000)) == 25_000
