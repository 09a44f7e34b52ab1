"""`download` and `install`, against a server on loopback."""

import re
import socket
from functools import partial
from pathlib import Path

import pytest
from harbour import HARBOUR, run
from mirror import publish, serving

from tagchain import Tagger
from tagchain.defaults import TREEBANK_RELEASE
from tagchain.treebanks.names import TRAINING_PARTS


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / "data")
    with serving(tmp_path, monkeypatch) as server:
        yield server


@pytest.mark.parametrize(
    "splits",
    ["train dev test", "test", "train-a train-b dev test", "train-a-1 train-a-2 train-b-1 test"],
)
def test_files_are_fetched_once(tmp_path, splits):
    remote = publish(tmp_path, splits.split())
    printed = run("download", "fr_sequoia").stdout
    paths = list(map(Path, printed.splitlines()))
    assert [path.name for path in paths] == [f"fr_sequoia-ud-{s}.conllu" for s in splits.split()]
    assert all(path.read_bytes() == HARBOUR.read_bytes() for path in paths)
    remote.rename(tmp_path / "gone")
    assert run("download", "fr_sequoia").stdout == printed


def test_a_page_that_is_not_conllu_is_not_kept(tmp_path):
    publish(tmp_path, ["train", "test"], "<html>Log in</html>")
    result = run("download", "fr_sequoia", "-o", tmp_path / "here")
    assert result.exit_code == 1 and "did not give CoNLL-U" in result.stderr
    assert list((tmp_path / "here").iterdir()) == []


@pytest.mark.parametrize("states_length", [True, False])
@pytest.mark.parametrize("cuts", [2, 3])
def test_a_download_cut_short_is_retried_and_never_kept(tmp_path, mirror, states_length, cuts):
    publish(tmp_path, ["train", "test"])
    whole, left = HARBOUR.read_bytes(), iter(range(cuts))

    class Cutting(mirror.RequestHandlerClass.func):
        def send_header(self, name, value):
            if states_length or name != "Content-Length":
                super().send_header(name, value)

        def copyfile(self, source, output):
            is_cut = next(left, None) is not None
            output.write(whole[: whole.rindex(b"\n", 0, -2) + 1] if is_cut else whole)

    mirror.RequestHandlerClass = partial(Cutting, directory=tmp_path / "mirror")
    result = run("download", "fr_sequoia", "-o", tmp_path / "here")
    kept = [path.read_bytes() for path in (tmp_path / "here").iterdir()]
    if cuts < 3:
        assert result.exit_code == 0 and kept == [whole, whole]
    else:
        assert result.exit_code == 1 and "cut short" in result.stderr and kept == []


def test_offline_it_says_what_to_fetch(tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        result = run("download", "en_ewt", "--address", address)
    assert result.exit_code == 1 and str(tmp_path / "cache") in result.stderr
    assert f"{address}/UD_English-EWT/r{TREEBANK_RELEASE}/en_ewt-ud-train.conllu" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fr_nowhere"], "--repository"),
        (["../up", "--repository", "UD_A-B"], "name is like"),
        (["fr_gsd"], "has no fr_gsd-ud-test.conllu"),
    ],
)
def test_a_wrong_name_is_refused(arguments, message):
    result = run("download", *arguments)
    assert result.exit_code == 1 and message in result.stderr


@pytest.mark.parametrize("name", TRAINING_PARTS)
def test_every_part_of_a_training_split_is_fetched(tmp_path, name):
    splits = [*(f"train-{part}" for part in TRAINING_PARTS[name]), "dev", "test"]
    remote = publish(tmp_path, splits, name=name)
    paths = list(map(Path, run("download", name).stdout.splitlines()))
    assert [path.name for path in paths] == [f"{name}-ud-{split}.conllu" for split in splits]
    assert {path.stat().st_mode for path in paths} == {(remote / paths[0].name).stat().st_mode}


def test_a_training_split_that_is_not_found_fails_and_is_sought_again(tmp_path):
    publish(tmp_path, ["dev", "test"])
    result = run("download", "fr_sequoia")
    assert result.exit_code == 1 and "no training file" in result.stderr
    publish(tmp_path, ["train"])
    assert "train" in run("download", "fr_sequoia").stdout


def test_an_installed_language_is_found_by_name(tmp_path, monkeypatch):
    remote = publish(tmp_path, ["train", "dev", "test"], HARBOUR.read_text() * 5, "de_gsd")
    (remote / "README.txt").write_text("=== Machine-readable metadata\r\nLicense: CC BY 4.0\r\n")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "de").mkdir()
    before = run("tag", "-m", "de", input="Il va au port.")
    assert before.exit_code == 1 and "`tagchain install de`" in before.stderr
    assert not (tmp_path / "cache").exists()

    report = run("install", "de").stdout
    assert "Licence of the data: CC BY 4.0\n" in report and "UPOS 100.00" in report
    assert "\tport\tport\tNOUN" in run("tag", "-m", "de", input="Il va au port.").stdout
    assert Tagger.load("de").model.tagset.kind == "upos+feats"
    assert re.search(r"^de +German +de installed", run("install", "--list").stdout, re.MULTILINE)
    assert "already installed" in run("install", "de").stdout

    models = tmp_path / "data" / "models"
    (models / "de.model").rename(models / "de_hdt.model")
    assert Tagger.load("de").tag(["port"]) == Tagger.load("de_hdt").tag(["port"])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("de_pud", "no training split; try `tagchain install de`"),
        ("fr_sequoia", "no training split"),
        ("fr_gsd", "_ in place of its words"),
        ("german", r"is it de?"),
    ],
)
def test_what_cannot_be_trained_on_is_not_installed(tmp_path, name, message):
    publish(tmp_path, ["test"])
    wordless = re.sub(r"(?m)^([\d-]+)\t[^\t]+", r"\1\t_", HARBOUR.read_text())
    publish(tmp_path, ["train", "test"], wordless * 5, "fr_gsd")
    result = run("install", name)
    assert result.exit_code == 1 and message in result.stderr
    assert not list(tmp_path.glob("data/models/*"))
