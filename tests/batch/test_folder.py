import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from filelock import FileLock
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
        prefixed = alone.replace("sent_id = ", f"sent_id = {name.replace('/', '%2F')}-")
        assert (tmp_path / f"out/{name}.conllu").read_text() == prefixed
    written = "".join(path.read_text() for path in tmp_path.glob("out/**/*.conllu"))
    ids = re.findall("sent_id = (.*)", written)
    assert len(set(ids)) == len(ids) >= 9


def test_a_rerun_does_what_is_missing_or_stale(model, texts, tmp_path):
    run("tag", "-m", model, "in", "-o", "out/")
    (tmp_path / "out/a.conllu").unlink()
    (texts / "b.txt").write_text("Il va.")
    os.utime("in/b.txt", (1, 1))
    os.utime("in/deep/a.txt", (2**32, 2**32))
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


def test_an_edited_output_is_never_replaced(model, texts, tmp_path):
    run("tag", "-m", model, "in", "-o", "out/")
    (output := tmp_path / "out/a.conllu").write_text("corrected")
    os.utime("in/a.txt", (2**32, 2**32))
    assert "tagged: 0; already done: 3" in run("tag", "-m", model, "in", "-o", "out").stderr
    for name in ("a.txt", "b.txt"):
        (texts / name).write_text("Il va.")
    result = run("tag", "-m", model, "in", "-o", "out")
    assert result.exit_code == 1 and "a.conllu has been edited" in result.stderr
    assert "tagged: 1;" in result.stderr and output.read_text() == "corrected"


def test_a_crash_before_an_output_is_moved_leaves_it_due(model, texts, tmp_path, monkeypatch):
    def crash(*paths):
        raise KeyboardInterrupt

    run("tag", "-m", model, "in", "-o", "out/")
    (texts / "a.txt").write_text("Il va.")
    with monkeypatch.context() as patch:
        moved = Path.replace
        patch.setattr(
            Path, "replace", lambda a, b: (crash if b.name == "a.conllu" else moved)(a, b)
        )
        assert run("tag", "-m", model, "in", "-o", "out").exit_code
    assert "tagged: 1; already done: 2" in run("tag", "-m", model, "in", "-o", "out").stderr


def test_a_second_job_is_kept_out(model, texts, tmp_path):
    (tmp_path / "out").mkdir()
    with FileLock("out/.tagchain.lock"):
        result = run("tag", "-m", model, "in", "-o", "out")
    assert result.exit_code == 1 and "another job" in result.stderr


def test_links_are_followed_or_reported(model, texts, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/c.txt").write_text(PROSE)
    for link, target in ("linked", "elsewhere"), ("deep/loop", "in"), ("broken.txt", "gone"):
        (texts / link).symlink_to(tmp_path / target)
    result = run("tag", "-m", model, "in", "-o", "out/")
    assert (tmp_path / "out/linked/c.conllu").exists() and "tagged: 4;" in result.stderr
    assert result.exit_code == 1 and "broken.txt" in result.stderr and "loop leads" in result.stderr


@pytest.mark.parametrize("arguments", [["-o", "out/a.conllu"], ["-o", "out/", "-j", "2"]])
def test_sigterm_leaves_no_partial_file(model, texts, tmp_path, arguments):
    (tmp_path / "out").mkdir()
    (texts / "a.txt").write_text(f"{PROSE}\n" * 300_000)
    command = [Path(sys.executable).with_name("tagchain"), "tag", "-m", model, "in/a.txt"]
    with subprocess.Popen([*command, *arguments]) as job:
        while job.poll() is None and not any(tmp_path.glob("out/**/.*.conllu.*.partial")):
            time.sleep(0.02)
        job.terminate()
    assert job.returncode == 128 + signal.SIGTERM
    assert {path.name for path in tmp_path.glob("out/**/*")} <= {".tagchain.lock"}


def test_the_output_may_be_on_another_drive(model, texts, monkeypatch):
    def across_drives(path, start):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    monkeypatch.setattr(os.path, "relpath", across_drives)
    assert "tagged: 3" in run("tag", "-m", model, "in", "-o", "out/").stderr
    assert "already done: 3" in run("tag", "-m", model, "in", "-o", "out/").stderr


def test_no_file_of_a_folder_of_mixed_encodings_is_garbled(model, texts, tmp_path):
    (texts / "a.txt").write_bytes("Un café.".encode("cp1252"))
    (texts / "b.txt").write_bytes("Un café.".encode())
    result = run("tag", "-m", model, "in", "-o", "out/", "--encoding", "windows-1252")
    assert "\tcafé\t" in (tmp_path / "out/a.conllu").read_text("utf-8")
    assert result.exit_code == 1 and "b.txt" in result.stderr
    assert not (tmp_path / "out/b.conllu").exists()
