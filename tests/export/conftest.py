import pytest

pytest.importorskip("pynini")


@pytest.fixture
def model(tmp_path):
    from toy_language import toy_tagger

    toy_tagger().save(tmp_path / "toy.model")
    return tmp_path / "toy.model"
