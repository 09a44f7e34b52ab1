"""OpenFst's programs, run as the export's README says, give the tagger's answers."""

import unicodedata
from itertools import product
from pathlib import Path

import pytest
from export.programs import (
    assert_same_answers,
    fst_info,
    lattice_paths,
    lexicon_paths,
    paths_in,
    readme_blocks,
    shell,
)
from harbour import run
from toy_language import SENTENCES, TRAINING, WORDS, toy_tagger

from tagchain import Tagger, defaults
from tagchain.automata.export import export_model
from tagchain.core.sentence import Multiword, Sentence


@pytest.mark.parametrize("weights", defaults.WEIGHTINGS)
@pytest.mark.parametrize(("format", "phi"), [("binary", False), ("text", False), ("text", True)])
def test_every_weighting_and_form_is_exact(tmp_path, weights, format, phi):
    tagger = toy_tagger(weights)
    export_model(tagger, tmp_path, format=format, failure_arcs=phi, lattices=SENTENCES)
    paths = lattice_paths(tmp_path, phi=phi)
    assert [[word for word, _ in pairs] for pairs, _ in paths] == SENTENCES
    assert_same_answers(paths, tagger, SENTENCES)
    assert_same_answers(lexicon_paths(tmp_path, SENTENCES[-3:], phi=phi), tagger, SENTENCES[-3:])


def test_the_sentences_make_a_strict_model_fall_back():
    assert {1, 4} <= set(toy_tagger("strict").chained_lengths(SENTENCES))


@pytest.mark.parametrize(("format", "phi"), [("text", False), ("binary", True)])
def test_the_readme_runs_from_top_to_bottom(tmp_path, format, phi):
    tagger = toy_tagger(context=True)
    export_model(tagger, tmp_path, format=format, failure_arcs=phi, strict=2, lattices=SENTENCES)
    assert len(readme_blocks(tmp_path)) == 4
    assert "DET" in shell("".join(readme_blocks(tmp_path)), tmp_path, phi=phi)
    assert_same_answers(lattice_paths(tmp_path, phi=phi), tagger, SENTENCES)
    alone = tagger.using(context=False)
    assert_same_answers(lexicon_paths(tmp_path, SENTENCES[:3], phi=phi), alone, SENTENCES[:3])


@pytest.mark.parametrize(("weights", "context"), [("learned", True), ("counts", False)])
def test_any_token_in_any_case_is_exact(tmp_path, weights, context):
    tagger = toy_tagger(weights, context)
    export_model(tagger, tmp_path, lattices=[["zorg"]] if weights == "counts" else None)
    sentences = [
        ["LA", "Porte", "fERME", "DoRt", "Été", "ETE", "Zorg", "zorg", "ZORGS", "xorte", "Te"],
        ["3,14", "a@b.fr", "🙂", "--", "x-ferme", "ß", "İ", "<unk:x>", "<unk:x:e>", "a b%20", "ŉ"],
    ]
    sentences.append(["la", "por\u200ete", "l\u200fa", "ferme(s)", "voile·e", "portin'", "L’"])
    assert_same_answers(lexicon_paths(tmp_path, sentences), tagger.using(context=False), sentences)


@pytest.mark.parametrize("by_default", [False, True])
def test_contractions_are_exact(tmp_path, by_default):
    def sentence(words, tags, *multiwords):
        return Sentence(words.split(), {"upos": tags.split()}, multiwords=list(multiwords))

    training = [
        sentence("prix de les voiles", "NOUN ADP DET NOUN", Multiword(1, 3, "des")),
        sentence("vend des filets à le port", "VERB DET NOUN ADP DET NOUN", Multiword(3, 5, "au")),
    ]
    tagger = Tagger.train(training, n=4, context=False).using(exact=True)
    export_model(tagger, tmp_path, expand=by_default)
    sentences = ["prix DES voiles Au port", "Des marins vend des filets au port"]
    typed = [["--expand"] * (not by_default) + text.split() for text in sentences]
    paths = lexicon_paths(tmp_path, typed)
    best = [tagger.n_best(text.split(), 1, expand=True)[0] for text in sentences]
    assert [[t for _, t in pairs] for pairs, _ in paths] == [[t for _, t in b.tagged] for b in best]
    assert [cost for _, cost in paths] == pytest.approx([b.cost for b in best], abs=1e-3)
    assert len(paths[0][0]) == 7
    assert len(lexicon_paths(tmp_path, [["--no-expand", "au"]])[0][0]) == 1


def test_the_forms_of_a_dictionary_are_exact(tmp_path):
    entries = ["zorgle\tv", "blick\tn", "Blick\tnp", "porte\tn", "porte\tv", "dort\tv", "coeur\tn"]
    (tmp_path / "words.tsv").write_text("\n".join(entries))
    tagger = Tagger.train(TRAINING, 3, context=False, lexicon=tmp_path / "words.tsv")
    export_model(tagger, tmp_path / "out")
    sentences = [["la", "zorgle", "Zorgle", "ZORGLE", "blick", "Blick", "BLICK", "bLick"]]
    paths = lexicon_paths(tmp_path / "out", sentences)
    assert_same_answers(paths, tagger, sentences)
    assert all(word.startswith("<unk:listed:") for word, _ in paths[0][0][1:])
    assert fst_info("morphology.fst", tmp_path / "out")["cyclic"] == "n"


def test_a_format_1_model_gets_no_approximate_file(tmp_path):
    model = Path(__file__).parents[1] / "model" / "format-1" / "learned.model"
    result = run("export", "-m", model, "-o", tmp_path, "--lattices", "-", input="Le prix monte")
    assert "Train the model again" in result.stderr
    assert not {"lexicon.fst", "sentence.py"} & {path.name for path in tmp_path.iterdir()}
    setup, each_lattice = readme_blocks(tmp_path)
    paths = paths_in(shell(setup + each_lattice, tmp_path))
    assert_same_answers(paths, Tagger.load(model), [["Le", "prix", "monte"]])

    run("export", "-m", model.with_stem("no-context"), "-o", tmp_path)
    tagger, known = Tagger.load(model.with_stem("no-context")), [["Le", "port"]]
    assert_same_answers(lexicon_paths(tmp_path, known), tagger, known)
    refusal = shell("! python3 sentence.py zorglub 2>&1", tmp_path)
    assert "no symbol for zorglub" in refusal


@pytest.mark.parametrize("operation", ["fstminimize", "fstpush --push_weights"])
def test_the_rules_are_well_formed_and_safe_to_optimise(tmp_path, operation):
    tagger = toy_tagger()
    assert tagger.model.rules[0].weighted.cost.min() < 0
    export_model(tagger, tmp_path, lattices=SENTENCES)
    info = fst_info("rules.fst", tmp_path)
    assert info["input deterministic"] == info["input label sorted"] == "y"
    assert info["# of input epsilons"] == "0"
    shell(f"{operation} rules.fst | fstrmepsilon | fstarcsort > new && mv new rules.fst", tmp_path)
    assert_same_answers(lattice_paths(tmp_path), tagger, SENTENCES)


@pytest.mark.parametrize("weights", ["learned", "counts"])
def test_typography_changes_no_answer(tmp_path, weights):
    tagger = toy_tagger(weights)
    export_model(tagger, tmp_path)
    usual = ["l’", "cœur", unicodedata.normalize("NFD", "été"), "12\u202f500"]
    rare = ["lʼ", "fer\u00adme", "12\u2009500"]
    assert_same_answers(lexicon_paths(tmp_path, [usual, rare]), tagger, [usual, rare])
    symbols = (tmp_path / "words.syms").read_text("utf-8").split()
    assert {"l’", "cœur", usual[2]} <= set(symbols)


def test_unknown_words_take_their_class(tmp_path):
    stems = ["".join(letters) for letters in product("bcdfg", "aiou", "lmn")]
    endings = {"ing": "VERB", "ness": "NOUN"}
    training = [[(stem + ending, tag)] for stem in stems for ending, tag in endings.items()]
    training += [[(str(number), "NUM")] for number in range(100, 130)]
    export_model(Tagger.train(training, 2, context=False), tmp_path)
    paths = lexicon_paths(tmp_path, [["zorping"], ["zorpness"], ["7777"], ["§"]])
    assert [pairs[0] for pairs, _ in paths[:3]] == [
        ("<unk:x:ing>", "VERB"),
        ("<unk:x:ness>", "NOUN"),
        ("<unk:=0>", "NUM"),
    ]
    assert paths[3][0][0][0] == "<unk>"


def test_a_word_too_long_for_openfst_to_read_survives(tmp_path):
    sentences = [["la", "é" * 9000, "dort"], ["la", "é" * 9001]]
    export_model(toy_tagger(), tmp_path, format="text", lattices=sentences)
    assert_same_answers(lattice_paths(tmp_path), toy_tagger(), sentences)
    assert_same_answers(lexicon_paths(tmp_path, sentences), toy_tagger(), sentences)


def test_a_recognisers_lattice_composes_by_its_own_numbers(tmp_path, model):
    table = "<eps> 0\r\nzorglub 7\r\nla 900\r\nl’ 3\r\nporte\t41\r\n12%20500 5\r\n<UNK> 8\r\n\r\n"
    (tmp_path / "mine.txt").write_text(table, "utf-8-sig")
    folder = tmp_path / "out"
    assert run("export", "-m", model, "-o", folder, "--words", tmp_path / "mine.txt").exit_code == 0
    choices = [{"la": 0.5, "l’": 0.25}, {"porte": 1, "zorglub": 0, "12 500": 2}, {"porte": 0}]
    numbers = {"zorglub": 7, "la": 900, "l’": 3, "porte": 41, "12 500": 5}
    arcs = [
        f"{at} {at + 1} {numbers[w]} {c}" for at, row in enumerate(choices) for w, c in row.items()
    ]
    script = readme_blocks(folder)[0] + "fstcompile --acceptor | exact"
    [(pairs, cost)] = paths_in(shell(script, folder, input="\n".join([*arcs, "3\n"])))

    hypotheses = list(product(*choices))
    exact = toy_tagger().using(exact=True)
    heard = [sum(map(dict.get, choices, words)) for words in hypotheses]
    totals = exact.decode(hypotheses).paths.cost + heard
    assert pairs == exact.tag(hypotheses[totals.argmin()])
    assert cost == pytest.approx(totals.min(), abs=1e-3)
    assert lexicon_paths(folder, [["inconnu"]])[0][0][0][0] == "<UNK>"


def test_raw_text_gives_branching_lattices(tmp_path):
    text = "Il vend des pommes. Le prix des pommes monte au marché."
    options = ("--failure-arcs", "--lattices", "-")
    result = run("export", "-m", "fr", "-o", tmp_path, *options, input=text)
    assert result.exit_code == 0
    tagged = Tagger.load("fr").using(exact=True).annotate(text)
    expected = [list(zip(s.forms, s.columns["tag"], strict=True)) for s in tagged]
    setup, *_, each_lattice = readme_blocks(tmp_path)
    assert [
        pairs for pairs, _ in paths_in(shell(setup + each_lattice, tmp_path, phi=True))
    ] == expected
    assert tagged[1].forms[2:4] == ["de", "les"]


@pytest.mark.parametrize("length", [1, 2, 3, 9])
def test_the_strict_acceptor_takes_what_the_rules_simulate(tmp_path, length):
    import pynini

    export_model(toy_tagger(n=2), tmp_path, strict=length)
    acceptor = pynini.Fst.read(str(tmp_path / "strict.fst"))
    assert acceptor.properties(pynini.UNWEIGHTED, True) == pynini.UNWEIGHTED

    def stretches(tags):
        return {tags[at : at + size] for size in range(1, length + 1) for at in range(len(tags))}

    attested = set().union(*(stretches(tuple(tag for _, tag in s)) for s in TRAINING))
    numbers = toy_tagger(n=2).model.tagset.numbers
    for tags in (tags for size in range(1, 5) for tags in product(WORDS, repeat=size)):
        state = acceptor.start()
        for tag in tags:
            arcs = () if state is None else acceptor.arcs(state)
            state = {arc.ilabel: arc.nextstate for arc in arcs}.get(numbers[tag] + 1)
        accepted = state is not None and float(acceptor.final(state)) == 0
        assert accepted == (stretches(tags) <= attested)
