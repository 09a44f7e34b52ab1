import gzip
import subprocess
import sys

import pytest

from tagchain import files
from tagchain.errors import InputError


def test_lines_end_only_at_line_feeds_and_carriage_returns():
    pieces = ["a\u2028b\r", "\nc\x0cd\re", "", "\n\nf"]
    assert list(files.split_lines(pieces, "x")) == ["a\u2028b", "c\x0cd", "e", "", "f"]


def test_gzip_is_told_by_its_content(saved):
    assert list(files.open_text(saved("plain.txt", gzip.compress(b"a\nb\n")))) == ["a", "b"]
    assert list(files.open_text(saved("packed.gz", "a\nb\n"))) == ["a", "b"]


def test_a_cut_gzip_file_is_refused(saved):
    with pytest.raises(InputError, match=r"cut\.gz is a damaged gzip"):
        list(files.open_text(saved("cut.gz", gzip.compress(b"quai\n" * 99)[:-9])))


def test_windows_1252_is_refused_at_its_line_and_read_when_named(saved):
    path = saved("old.txt", ("quai\n" * 20_000 + "l’été\n").encode("cp1252"))
    with pytest.raises(InputError, match=r"old\.txt, line 20001: .*--encoding"):
        list(files.open_text(path))
    assert list(files.open_text(path, "windows-1252"))[-1] == "l’été"


def test_utf_16_without_a_mark_is_refused(saved):
    with pytest.raises(InputError, match="--encoding utf-16le"):
        list(files.open_text(saved("wide.txt", "quai".encode("utf-16-le"))))


def test_an_unknown_encoding_is_refused(saved):
    with pytest.raises(InputError, match="unknown encoding"):
        list(files.open_text(saved("a.txt", "a"), "morse"))


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_CHARACTERS", 100)
    with pytest.raises(InputError, match="x, line 1: is longer"):
        list(files.split_lines(iter(lambda: "word ", None), "x"))


@pytest.mark.parametrize("name", ["out.conllu", "out.conllu.gz"])
def test_a_failure_leaves_the_earlier_output(saved, name):
    path = saved(name, "earlier")
    with pytest.raises(OSError, match=name), files.data_output(path) as file:
        file.write(b"later")
        raise OSError(28, "No space left on device")
    assert path.read_text() == "earlier"
    assert list(path.parent.iterdir()) == [path]


def test_a_kill_leaves_the_earlier_output(saved):
    path = saved("out.conllu", "earlier")
    script = (
        "import os, sys; from tagchain.files import atomic_output\n"
        "with atomic_output(sys.argv[1]) as file: file.write(b'later'); file.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert path.read_text() == "earlier"
    files.remove_partial_files(path.parent, {path.name})
    assert list(path.parent.iterdir()) == [path]


def test_a_replaced_file_keeps_its_mode_and_its_links(saved, tmp_path):
    path, link = saved("private", "earlier"), tmp_path / "link"
    path.chmod(0o600)
    link.symlink_to(path)
    with files.atomic_output(link) as file:
        file.write(b"later")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("later", 0o600)


def test_an_input_is_known_under_another_name(saved, tmp_path):
    path, link = saved("in.txt", "a"), tmp_path / "link"
    link.hardlink_to(path)
    files.refuse_overwriting(tmp_path / "new", [path])
    with pytest.raises(InputError, match="also an input"):
        files.refuse_overwriting(link, [path])
