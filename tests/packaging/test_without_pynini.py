import pytest

WITHOUT_PYNINI = """
import sys
sys.modules.update(dict.fromkeys(["pynini", "pywrapfst", "_pynini", "_pywrapfst"]))
from tagchain.cli.main import main
main()
"""


@pytest.fixture
def tagchain(run_python):
    return lambda *arguments, text="": run_python(WITHOUT_PYNINI, *arguments, input=text)


def test_training_and_tagging_work(tagchain, tmp_path):
    (tmp_path / "toy.tsv").write_text("owls\tNOUN\nhoot\tVERB\n\n" * 10)
    trained = tagchain("train", "toy.tsv", "-o", "toy.model")
    assert trained.returncode == 0, trained.stderr
    tagged = tagchain("tag", "-m", "toy.model", "--output-format", "slash", text="owls hoot\n")
    assert tagged.stdout == "owls/NOUN hoot/VERB\n", tagged.stderr


@pytest.mark.parametrize(
    "command", ["tag -m fr --engine openfst", "export -m fr -o exported", "chunk -m fr"]
)
def test_what_needs_it_says_where_to_get_it(command, tagchain, tmp_path):
    done = tagchain(*command.split(), text="Le hibou dort.\n")
    assert done.returncode == 1
    assert "conda install -c conda-forge pynini" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert (done.stdout, list(tmp_path.iterdir())) == ("", [])
