"""The bundled models learn from no sentence that has a rare token of informal text."""

from scripts.bundled_text import LEAST_MESSAGES, only_public, public_tokens
from tagchain import Tagger
from tagchain.corpus.reading import read


def test_a_token_is_public_only_in_edited_text_or_in_many_different_messages(tmp_path):
    edited, informal = tmp_path / "edited.txt", tmp_path / "informal.txt"
    numbers = list(map(str, range(LEAST_MESSAGES)))
    edited.write_text(f"Ask the Wizard about {' '.join(numbers)}.")
    messages = [f"ask wizard {number} lol" for number in numbers]
    repeated = ["ask zorvik"] * 2 * LEAST_MESSAGES + ["Ask qelda. " * 2 * LEAST_MESSAGES]
    informal.write_text("\n\n".join(messages + repeated))
    segmenter = Tagger.load("en").model.segmenter
    public = public_tokens([edited], [informal], segmenter)
    kept = only_public(read(informal, segmenter=segmenter), public)
    assert [" ".join(each.forms) for each in kept] == messages
