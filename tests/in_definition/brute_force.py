"""The paper's definitions, as sets."""

import random


def attested(corpus, length):
    windows = (tuple(s[i : i + length]) for s in corpus for i in range(len(s) - length + 1))
    return {window for window in windows if None not in window}


def simulated(corpus, p, q):
    rules = chains = attested(corpus, p)
    for done in range(p, q):
        chains = {c + r[-1:] for c in chains for r in rules if c[done - p + 1 :] == r[:-1]}
    return chains


def random_corpus(seed, tags=("A", "B", "C") * 5 + (None,)):
    rng = random.Random(seed)
    corpus = [["A", *rng.choices(tags, k=rng.randrange(11))] for _ in range(rng.randrange(1, 9))]
    return corpus + [rng.choice(corpus)[rng.randrange(2) :] or ["B"]] * rng.randrange(2)


def with_words(corpus):
    return [[(f"{tag}{number}", tag) for tag in tags] for number, tags in enumerate(corpus)]
