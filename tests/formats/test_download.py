"""Against a server on loopback."""

import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from harbour import HARBOUR, run

from tagchain.defaults import TREEBANK_RELEASE


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("TAGCHAIN_TREEBANK_ADDRESS", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
        yield server
        server.shutdown()


def publish(tmp_path, splits, content=None):
    folder = tmp_path / "mirror" / "UD_French-Sequoia" / f"r{TREEBANK_RELEASE}"
    folder.mkdir(parents=True, exist_ok=True)
    for split in splits:
        (folder / f"fr_sequoia-ud-{split}.conllu").write_text(content or HARBOUR.read_text())
    return folder


@pytest.mark.parametrize("splits", ["train dev test", "test", "train-a train-b dev test"])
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
