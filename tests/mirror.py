"""A mirror of treebanks on loopback."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

from harbour import HARBOUR

from tagchain.defaults import TREEBANK_RELEASE
from tagchain.treebanks.names import REPOSITORIES


@contextmanager
def serving(tmp_path, monkeypatch):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("TAGCHAIN_TREEBANK_ADDRESS", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        try:
            yield server
        finally:
            server.shutdown()


def publish(tmp_path, splits, content=None, name="fr_sequoia"):
    folder = tmp_path / "mirror" / REPOSITORIES[name] / f"r{TREEBANK_RELEASE}"
    folder.mkdir(parents=True, exist_ok=True)
    for split in splits:
        (folder / f"{name}-ud-{split}.conllu").write_text(content or HARBOUR.read_text())
    return folder
