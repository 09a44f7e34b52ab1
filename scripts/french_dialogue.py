"""Orders, and clauses with je and tu, made from a treebank's phrases: treebanks hold few."""

import re
from dataclasses import replace
from itertools import cycle, product, takewhile
from pathlib import Path

from tagchain.core.sentence import Sentence
from tagchain.core.tagset import Tag
from tagchain.corpus.tagged import Corpus
from tagchain.files import open_text
from tagchain.training.sources import corpus_of

LONGEST_OBJECT = 8
# Lefff's codes of mood, person and number. Each verb takes one from each list.
ORDERS = ["Y2s", "Y2p", "Y2s", "Y1p", "Y2s"]
STATEMENTS = ["P2s", "P1s", "P2s"]
MOODS, NUMBERS = {"Y": "Imp", "P": "Ind"}, {"s": "Sing", "p": "Plur"}


def dialogue(sentences: list[Sentence], lefff: Path) -> Corpus:
    """Each of the treebank's verbs, conjugated by Lefff, before some verb's object.

    The clauses need only be well formed, not make sense.
    """
    forms = verb_forms(lefff)
    verbs = sorted({word.lemma for s in sentences for word in s.words if word.upos == "VERB"})
    objects = cycle([phrase for sentence in sentences for phrase in objects_in(sentence)])
    clauses = [
        [*opening(form, code), *phrase, (stop, "PUNCT")]
        for codes, stops in ((ORDERS, ".!"), (STATEMENTS, "...?"))
        for verb, code, phrase, stop in zip(verbs, cycle(codes), objects, cycle(stops))
        if (form := forms.get((verb, code)))
    ]
    return replace(corpus_of(clauses), name="dialogue made from Sequoia and Lefff")


def opening(form: str, code: str) -> list[tuple[str, str]]:
    mood, person, number = code
    agreement = f"Number={NUMBERS[number]}|Person={person}"
    tag = f"VERB|Mood={MOODS[mood]}|{agreement}|Tense=Pres|VerbForm=Fin"
    if code in ORDERS:
        return [(form.capitalize(), tag)]
    subject = "Tu" if person == "2" else "J'" if form[0] in "aâeéèêiîoôuh" else "Je"
    return [(subject, f"PRON|Emph=No|{agreement}|PronType=Prs"), (form, tag)]


def objects_in(sentence: Sentence) -> list[list[tuple[str, str]]]:
    """The short phrases that run from a determiner after a verb to the next punctuation."""
    words, phrases = sentence.words, []
    for place, verb in enumerate(words):
        rest = list(takewhile(lambda word: word.upos != "PUNCT", words[place + 1 :]))
        if verb.upos == "VERB" and 2 <= len(rest) <= LONGEST_OBJECT and rest[0].upos == "DET":
            phrases.append([(word.form, Tag(word.upos, feats=word.feats).name) for word in rest])
    return phrases


def verb_forms(lefff: Path) -> dict[tuple[str, str], str]:
    """By lemma and code. Lefff's PS13s stands for P1s, P3s, S1s and S3s."""
    forms: dict[tuple[str, str], str] = {}
    for line in open_text(lefff):
        form, category, lemma, codes = line.split("\t")[:4]
        if category == "v" and (found := re.fullmatch(r"([A-Z]+)(\d+)([sp])", codes)):
            for code in product(*found.groups()):
                forms.setdefault((lemma, "".join(code)), form)
    return forms
