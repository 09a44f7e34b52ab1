"""A seeded toy language, with ambiguous words and with awkward words and tags."""

import random
from functools import cache

from tagchain import Tagger

ODD_WORDS = [
    *("12 500", "<s>", "<eps>", "<phi>", "<unk>", "#", "_", "[", "[12]", "1/2"),
    *("%", "%20", 'a"b\\N', "&amp;", "-x"),
]
WORDS = {
    "DET": ["le", "la", "l'", "une"],
    "NOUN": ["porte", "ferme", "voile", "coeur", "été", "le", *ODD_WORDS[:5]],
    "VERB": ["porte", "ferme", "voile", "été", "dort", "la"],
    "<eps>": ["ferme", "une", *ODD_WORDS[3:10]],
    "a [b]": ["voile", "dort", *ODD_WORDS[8:]],
    "<phi>": ["porte", "l'", "<eps>"],
}
FOLLOWERS = {
    "DET": ["NOUN", "NOUN", "<eps>"],
    "NOUN": ["VERB", "VERB", "a [b]"],
    "VERB": ["DET", "<phi>"],
    "<eps>": ["NOUN", "a [b]"],
    "a [b]": ["DET", "VERB"],
    "<phi>": ["DET"],
}


def tagged_sentences(count, seed):
    chance = random.Random(seed)
    for _ in range(count):
        tags = [chance.choice(["DET", "DET", "VERB"])]
        for _ in range(chance.randrange(7)):
            tags.append(chance.choice(FOLLOWERS[tags[-1]]))
        yield [(chance.choice(WORDS[tag]), tag) for tag in tags]


TRAINING = list(tagged_sentences(150, seed=1))
SENTENCES = [
    *([word for word, _ in sentence] for sentence in tagged_sentences(4, seed=2)),
    ["la", *ODD_WORDS],
    ["dort", "coeur", "coeur", "<s>", "le"],
]


@cache
def toy_tagger(weights="learned", context=False, n=4):
    return Tagger.train(TRAINING, n, weights=weights, context=context)
