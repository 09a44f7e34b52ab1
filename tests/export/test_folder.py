"""The folder is always one whole export, and others' files in it are safe."""

import errno
import os
import resource
import signal
from itertools import count
from pathlib import Path

import pytest
from harbour import run

from tagchain.automata.folder import RECORD, ExportFolder

EARLIER = {"rules.fst": b"old rules", "lattices.far": b"old lattices"}
LATER = {"rules.fst": b"new rules", "strict.fst": b"new strict"}
MINE = {"notes.txt": b"mine"}


def export(folder, files):
    with ExportFolder(folder, files, []) as written:
        for name, data in files.items():
            written.write(name, [data])


def content(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*") if path.exists()}


def is_tidy(folder):
    hidden = [path.name for path in (*folder.glob(".*"), *folder.parent.glob(".*"))]
    return hidden == [RECORD] and not any(map(Path.is_symlink, folder.iterdir()))


def export_killed(folder, files, step):
    """Export in a process that dies before its nth change to a name. Whether it died."""
    if not (child := os.fork()):
        steps = count()

        def deadly(call):
            def checked(*arguments, **keywords):
                if next(steps) == step:
                    os.kill(os.getpid(), signal.SIGKILL)
                return call(*arguments, **keywords)

            return checked

        for name in ("replace", "rename", "symlink", "link", "unlink", "fsync"):
            setattr(os, name, deadly(getattr(os, name)))
        status = 1
        try:
            export(folder, files)
            status = 0
        finally:
            os._exit(status)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code != 0


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("earlier", [EARLIER, {}])
def test_a_kill_at_any_step_leaves_one_whole_export(tmp_path, earlier):
    mine = MINE if earlier else {}
    for step in count():
        folder = tmp_path / str(step) / "out"
        if earlier:
            export(folder, earlier)
            (folder / "notes.txt").write_bytes(b"mine")
        if not export_killed(folder, LATER, step):
            break
        assert content(folder) in (earlier | mine, LATER | mine)
        export(folder, {"other.fst": b"third"})
        assert content(folder) == {"other.fst": b"third"} | mine and is_tidy(folder)
    assert step > 3 and content(folder) == LATER | mine and is_tidy(folder)


def test_a_file_system_without_links_will_do(tmp_path, monkeypatch):
    def refuse(*arguments, **keywords):
        raise OSError(errno.EOPNOTSUPP, "Operation not supported")

    export(tmp_path / "out", EARLIER)
    monkeypatch.setattr(os, "symlink", refuse)
    export(tmp_path / "out", LATER)
    assert content(tmp_path / "out") == LATER and is_tidy(tmp_path / "out")


def test_a_write_that_finds_no_room_leaves_the_earlier_export(tmp_path, model):
    folder = tmp_path / "out"
    run("export", "-m", model, "-o", folder, "--strict", 2)
    before, limits = content(folder), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        result = run("export", "-m", model, "-o", folder, "--format", "text")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert result.exit_code == 1 and f"{folder / 'rules.txt'}: File too large" in result.stderr
    assert content(folder) == before and is_tidy(folder)


def test_stale_files_go_and_others_stay(tmp_path, model, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("export", "-m", model, "-o", ".", "--strict", 2, "--lattices", "-", input="la porte")
    Path("lexicon.fst.bak").write_text("mine")
    assert run("export", "-m", model, "-o", ".", "--format", "text").exit_code == 0
    further = {name for name in content(Path()) if name.endswith(".txt") and name[0] in "1234s"}
    assert set(content(Path())) - further == {
        *("README.md", "lexicon.txt", "rules.txt", "sentence.py", "tags.syms", "words.syms"),
        *("lexicon.fst.bak", "toy.model"),
    }


@pytest.mark.parametrize("exported", [False, True])
def test_a_file_that_no_export_wrote_is_not_replaced(tmp_path, model, exported):
    if exported:
        run("export", "-m", model, "-o", tmp_path)
    (tmp_path / "README.md").write_text("my own notes")
    before = content(tmp_path)
    result = run("export", "-m", model, "-o", tmp_path)
    assert result.exit_code == 1 and "README.md" in result.stderr
    assert content(tmp_path) == before


@pytest.mark.parametrize(
    ("option", "name"), [("--words", "words.syms"), ("--lattices", "README.md")]
)
def test_an_output_that_is_an_input_is_refused(tmp_path, model, option, name):
    run("export", "-m", model, "-o", tmp_path)
    result = run("export", "-m", model, "-o", tmp_path, option, tmp_path / name)
    assert result.exit_code == 1 and "also an input" in result.stderr
