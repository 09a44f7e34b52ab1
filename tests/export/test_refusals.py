import pytest
from harbour import run
from toy_language import toy_tagger

from tagchain import defaults
from tagchain.automata.export import export_model
from tagchain.errors import InputError


def refusal(model, *options):
    before = set(model.parent.iterdir())
    result = run("export", "-m", model, "-o", model.parent / "out", *options)
    assert result.exit_code == 1 and len(result.stderr.splitlines()) == 1
    assert set(model.parent.iterdir()) == before
    return result.stderr


def test_large_rules_name_the_compact_form(model, monkeypatch):
    monkeypatch.setattr(defaults, "MAX_EXPORT_BYTES", 100)
    assert "--failure-arcs" in refusal(model)
    assert run("export", "-m", model, "-o", model.parent / "out", "--failure-arcs").exit_code == 0


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("<eps> 0\nla\n", "line 2: is not a symbol and its number"),
        ("12 500 1\n", "line 1: is not a symbol and its number"),
        ("la 4294967296\n", "line 1: is not a symbol and its number"),
        ("la 1\nla 2\n", "line 2: repeats the symbol la"),
        ("la 1\nle 1\n", "line 2: repeats the number 1"),
        ("steps 0\nle 1\n", "line 1: gives steps the number 0"),
        ("<eps> 0\n", "holds no word"),
        ("été 1\n", "--encoding"),
    ],
)
def test_a_bad_symbol_table(model, table, message):
    (model.parent / "words.txt").write_text(table, "windows-1252")
    assert message in refusal(model, "--words", model.parent / "words.txt")


def test_a_lattices_word_must_be_in_the_users_table(model):
    words, text = model.parent / "words.txt", model.parent / "text.txt"
    words.write_text("la 1\n")
    text.write_text("la porte")
    assert "lacks the word porte" in refusal(model, "--words", words, "--lattices", text)


def test_a_bad_corpus_leaves_no_folder(model):
    (model.parent / "bad.conllu").write_text("1\tla\t_\n")
    assert "line 1" in refusal(model, "--lattices", model.parent / "bad.conllu")


def test_the_output_must_be_a_folder(model):
    assert "name a folder" in refusal(model, "-o", model)
    assert "name a folder" in refusal(model, "-o", "-")


def test_a_dictionary_is_not_silently_dropped(tmp_path):
    with pytest.raises(InputError, match="not exported"):
        export_model(toy_tagger().using(dictionary={"dort": ["DET"]}), tmp_path)
