import shutil
from pathlib import Path

import pytest
from harbour import harbour_tagger, run

from tagchain.corpus.reading import read


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "harbour.model"
    harbour_tagger().save(path)
    return path


@pytest.fixture(autouse=True)
def among_the_cases(tmp_path, monkeypatch):
    """Each test runs in its own copy of the files that have broken tagchain."""
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("cases"), tmp_path / "cases"))


@pytest.fixture
def tag(model):
    """Run `tagchain tag`, which must succeed, and give its standard output."""

    def call(*arguments, input=None):
        result = run("tag", "-m", model, *arguments, input=input)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    return call


@pytest.fixture
def refusal(model):
    """Run `tagchain tag`, which must fail, and give its message."""

    def call(*arguments):
        result = run("tag", "-m", model, *arguments)
        assert result.exit_code == 1
        return result.stderr

    return call


@pytest.fixture
def prose():
    """The sentences of a file, which is written first if its content is given."""

    def call(name, content=None, **how):
        if content is not None:
            Path(name).write_bytes(content.encode())
        return [" ".join(sentence.text.split()) for sentence in read(name, **how)]

    return call
