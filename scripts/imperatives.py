"""Imperative clauses made from a treebank's phrases, as treebanks and teachers know few.

The clauses need only be well formed, not make sense.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from random import Random

from tagchain.core.sentence import Sentence, Word
from tagchain.core.tagset import Tag
from tagchain.files import digest_of, open_text
from tagchain.training.data.silver import Silver

LONGEST_PHRASE = 8
STOPS = ".!"

Pairs = list[tuple[str, str]]


def imperatives(sentences: list[Sentence], dictionary: Path, count: int) -> Silver:
    """Each clause is an imperative from the dictionary, before what followed some verb.

    The verbs are those of which the treebank has any form, as a verb or as a noun: the ones that
    are also nouns are the hard ones.
    """
    met = Counter(
        word.lemma for s in sentences for word in s.words if word.upos in ("VERB", "NOUN")
    )
    rows = (line.split("\t") for line in open_text(dictionary))
    verbs = [
        (form.capitalize(), "|".join(tag))
        for form, lemma, *tag in rows
        if tag[0] == "VERB" and "Mood=Imp" in tag[-1] and "Person=1" not in tag[-1]
        for _ in range((met[lemma] > 0) + 2 * (met[form] > 0))
    ]
    phrases, random = [phrase for each in sentences for phrase in complements(each)], Random(0)
    stop = next(name_of(w) for s in sentences for w in s.words if w.form == ".")
    clauses = [
        [random.choice(verbs), *random.choice(phrases), (random.choice(STOPS), stop)]
        for _ in range(count)
    ]
    made = [Sentence([f for f, _ in c], {"tag": [tag for _, tag in c]}) for c in clauses]
    return Silver("imperatives", digest_of(clauses), "scripts/imperatives.py", made)


def complements(sentence: Sentence) -> Iterator[Pairs]:
    """The short phrases that run from a verb to the next punctuation, with no verb of their own.

    Most are objects. A preposition may as well follow a noun, so those are fewer.
    """
    words = sentence.words
    for place, verb in enumerate(words):
        rest = list(takewhile(lambda word: word.upos != "PUNCT", words[place + 1 :]))
        is_phrase = all(word.upos not in ("VERB", "AUX") for word in rest)
        if verb.upos == "VERB" and 2 <= len(rest) <= LONGEST_PHRASE and is_phrase:
            phrase = [(word.form, name_of(word)) for word in rest]
            is_object = rest[0].upos == "DET" or "Poss=Yes" in phrase[0][1]
            is_object |= rest[0].upos == "PRON" and "Case=Acc" in phrase[0][1]
            is_oblique = rest[0].upos == "ADP" and rest[0].lemma not in ("of", "de")
            yield from [phrase] * (3 * is_object + is_oblique)


def name_of(word: Word) -> str:
    return Tag(word.upos, word.xpos, word.feats).name
