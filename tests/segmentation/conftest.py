import pytest

from tagchain.core.sentence import Sentence
from tagchain.segmentation.segmenter import Segmenter
from tagchain.segmentation.training import train_segmenter


@pytest.fixture(scope="session")
def treebank():
    """Sentences from lines in which `|` parts two tokens that touch and `~` is a space in one."""

    def build(*lines):
        return [
            Sentence(
                [form.replace("~", " ") for form in line.replace("|", " ").split()],
                text=line.replace("|", "").replace("~", " "),
            )
            for line in lines
        ]

    return build


@pytest.fixture(scope="session")
def trained(treebank):
    lines = (
        "Il doit 12~500 euros à l'|école|.",
        "Elle a vu 3~000 oiseaux|, 40~250 poissons et un chat|.",
        "Les faits :",
        "Le lien nord|-|sud tient|.",
        "Un axe est|-|ouest passe|.",
    )
    return train_segmenter([treebank(*lines) * 5])


@pytest.fixture(params=["default", "trained"])
def segmenter(request, trained):
    return trained if request.param == "trained" else Segmenter.default()
