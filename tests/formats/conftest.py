import pytest

from tagchain.corpus.reading import read


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def parsed(saved):
    return lambda name, content, *format, **how: list(read(saved(name, content), *format, **how))
