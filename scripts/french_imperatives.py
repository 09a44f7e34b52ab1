"""Imperative clauses made from a treebank's verb phrases, since treebanks hold hardly any."""

import re
from dataclasses import replace
from itertools import cycle, takewhile
from pathlib import Path

from tagchain.corpus.sentence import Sentence
from tagchain.corpus.tagged import Corpus
from tagchain.files import open_text
from tagchain.training.sources import corpus_of

LONGEST_PHRASE = 8
PERSONS = [("2", "s"), ("2", "p"), ("2", "s"), ("1", "p"), ("2", "s")]


def imperatives(sentences: list[Sentence], lefff: Path) -> Corpus:
    """Each short phrase of a verb and its object, the verb put in the imperative by Lefff."""
    forms = imperative_forms(lefff)
    persons, stops = cycle(PERSONS), cycle(".!")
    clauses = []
    for sentence in sentences:
        words = sentence.words
        for place, verb in enumerate(words):
            rest = list(takewhile(lambda word: word.upos != "PUNCT", words[place + 1 :]))
            has_object = 2 <= len(rest) <= LONGEST_PHRASE and rest[0].upos == "DET"
            if verb.upos != "VERB" or not has_object:
                continue
            person, number = next(persons)
            if form := forms.get((verb.lemma, person, number)):
                size = "Sing" if number == "s" else "Plur"
                tag = f"VERB|Mood=Imp|Number={size}|Person={person}|Tense=Pres|VerbForm=Fin"
                phrase = [(w.form, f"{w.upos}|{w.feats}".removesuffix("|_")) for w in rest]
                clauses.append([(form.capitalize(), tag), *phrase, (next(stops), "PUNCT")])
    return replace(corpus_of(clauses), name="imperatives made from Sequoia and Lefff")


def imperative_forms(lefff: Path) -> dict[tuple[str, str, str], str]:
    """Lefff codes a verb as its moods, persons and number; Y is the imperative."""
    forms: dict[tuple[str, str, str], str] = {}
    for line in open_text(lefff):
        form, category, lemma, code = line.split("\t")[:4]
        if category == "v" and (found := re.fullmatch(r"[A-Z]*Y[A-Z]*(\d+)([sp])", code)):
            for person in found[1]:
                forms.setdefault((lemma, person, found[2]), form)
    return forms
