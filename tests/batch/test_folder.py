import os

import pytest
from harbour import PROSE, run


@pytest.fixture
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in" / "deep").mkdir(parents=True)
    for name in ("a.txt", "b.txt", "deep/a.txt", ".hidden"):
        (tmp_path / "in" / name).write_text(f"{PROSE} {name}")
    return tmp_path / "in"


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_file_gets_what_it_would_get_alone(model, texts, tmp_path, jobs):
    assert run("tag", "-m", model, "in", "-o", "out/", "-j", jobs).exit_code == 0
    assert len(list(tmp_path.glob("out/**/*.conllu"))) == 3
    for name in ("a", "b", "deep/a"):
        alone = run("tag", "-m", model, f"in/{name}.txt").stdout
        assert (tmp_path / f"out/{name}.conllu").read_text() == alone


def test_a_rerun_does_what_is_missing_or_stale(model, texts, tmp_path):
    run("tag", "-m", model, "in", "-o", "out/")
    (tmp_path / "out/a.conllu").unlink()
    (texts / "b.txt").write_text("Il va.")
    os.utime("out/b.conllu", (1, 1))
    assert "tagged: 2; already done: 1" in run("tag", "-m", model, "in", "-o", "out").stderr
    assert "bateaux" not in (tmp_path / "out/b.conllu").read_text()


def test_a_bad_file_does_not_stop_the_others(model, texts, tmp_path):
    (texts / "a.txt").write_bytes("été".encode("cp1252"))
    result = run("tag", "-m", model, "in", "-o", "out/")
    assert result.exit_code == 1 and "a.txt, line 1" in result.stderr
    assert [path.name for path in tmp_path.glob("out/*.conllu")] == ["b.conllu"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in/a.txt", "-o", "out", "--no-expand"], "was not made from"),
        (["in/deep/a.txt", "-o", "out"], "was not made from"),
        (["in/a.txt", "in/deep/a.txt", "-o", "new/"], "would both give"),
        (["out/a.conllu", "-o", "out"], "also an input"),
        (["in", "-o", "in"], "also an input"),
        (["-o", "out"], "takes files and folders"),
        (["in"], "name a folder"),
    ],
)
def test_runs_are_never_mixed(model, texts, arguments, message):
    run("tag", "-m", model, "in/a.txt", "-o", "out/")
    result = run("tag", "-m", model, *arguments)
    assert result.exit_code and message in result.stderr
