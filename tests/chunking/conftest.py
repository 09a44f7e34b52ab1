import pytest

from tagchain.chunking.chunker import Chunker


@pytest.fixture(scope="package", autouse=True)
def cache(tmp_path_factory):
    """Compiled grammars go here, and not to the user's cache."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("platformdirs.user_cache_path", lambda name: folder)
        yield folder


@pytest.fixture(scope="package")
def chunker(cache):
    return Chunker()
