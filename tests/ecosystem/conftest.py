import random
from itertools import product

import pytest

from tagchain import Tagger

# `fish` and `duck` are nouns or verbs, which only their place tells.
SUBJECTS = ("I/PRON", "we/PRON", "the/DET fish/NOUN", "a/DET duck/NOUN", "old/ADJ otters/NOUN")
VERBS = ("fish/VERB", "duck/VERB", "swim/VERB", "can/AUX fish/VERB")
ENDINGS = ("./PUNCT", "here/ADV ./PUNCT", "with/ADP the/DET duck/NOUN ./PUNCT")


@pytest.fixture(scope="session")
def tagged_sentences():
    lines = [" ".join(parts) for parts in product(SUBJECTS, VERBS, ENDINGS)]
    random.Random(0).shuffle(lines)
    return [[tuple(word.split("/")) for word in line.split()] for line in lines]


@pytest.fixture(scope="session")
def toy_tagger(tagged_sentences):
    return Tagger.train(tagged_sentences)
