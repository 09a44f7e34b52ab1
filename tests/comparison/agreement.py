"""A language in which only a rule of five tags can tell what the last word is."""

import random


def agreement_corpus(size, seed=0):
    rng = random.Random(seed)
    sentences = []
    for _ in range(size):
        opener, closer = rng.choice([(("either", "E"), "OR"), (("both", "B"), "AND")])
        middle = [(rng.choice(["red", "tall", "wet", "shy", "old"]), "A") for _ in range(3)]
        sentences.append([opener, *middle, ("link", closer)])
    return sentences
