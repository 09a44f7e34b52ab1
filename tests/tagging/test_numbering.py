import random

import pytest

from tagchain.core import numbering


@pytest.mark.parametrize("letters", ["ab", "aé\U0001f600\udc80ÿ", "a\0"])
def test_tokens_are_numbered_as_a_dict_numbers_them(letters, monkeypatch):
    monkeypatch.setattr(numbering, "_FIRST_SLOTS", 4)
    chance = random.Random(0)
    sentences = [
        ["".join(chance.choices(letters, k=chance.randint(1, 6))) for _ in range(length)]
        for length in chance.choices(range(9), k=200)
    ]
    tokens = [token for sentence in sentences for token in sentence]
    forms, numbers, _ = numbering.number_tokens(sentences)
    assert forms == list(dict.fromkeys(tokens))
    assert [forms[number] for number in numbers] == tokens
