import pytest
from harbour import harbour_tagger


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "harbour.model"
    harbour_tagger().save(path)
    return path
