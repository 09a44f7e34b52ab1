"""Imperative clauses made from a treebank's verb phrases, since treebanks hold hardly any."""

import re
from dataclasses import replace
from itertools import cycle, takewhile
from pathlib import Path

from tagchain.corpus.sentence import Sentence
from tagchain.corpus.tagged import Corpus
from tagchain.files import open_text
from tagchain.model.tagset import Tag
from tagchain.training.sources import corpus_of

LONGEST_OBJECT = 8
PERSONS = [("2", "Sing"), ("2", "Plur"), ("2", "Sing"), ("1", "Plur"), ("2", "Sing")]


def imperatives(sentences: list[Sentence], lefff: Path) -> Corpus:
    """Each of the treebank's verbs, put in the imperative by Lefff, before some verb's object.

    The clauses need only be well formed, not make sense.
    """
    forms = imperative_forms(lefff)
    verbs = {word.lemma for s in sentences for word in s.words if word.upos == "VERB"}
    objects = [phrase for sentence in sentences for phrase in objects_in(sentence)]
    clauses = []
    choices = zip(sorted(verbs), cycle(PERSONS), cycle(objects), cycle(".!"))
    for verb, (person, number), phrase, stop in choices:
        if form := forms.get((verb, person, number)):
            tag = f"VERB|Mood=Imp|Number={number}|Person={person}|Tense=Pres|VerbForm=Fin"
            clauses.append([(form.capitalize(), tag), *phrase, (stop, "PUNCT")])
    return replace(corpus_of(clauses), name="imperatives made from Sequoia and Lefff")


def objects_in(sentence: Sentence) -> list[list[tuple[str, str]]]:
    """The short phrases that run from a determiner after a verb to the next punctuation."""
    words, phrases = sentence.words, []
    for place, verb in enumerate(words):
        rest = list(takewhile(lambda word: word.upos != "PUNCT", words[place + 1 :]))
        if verb.upos == "VERB" and 2 <= len(rest) <= LONGEST_OBJECT and rest[0].upos == "DET":
            phrases.append([(word.form, Tag(word.upos, feats=word.feats).name) for word in rest])
    return phrases


def imperative_forms(lefff: Path) -> dict[tuple[str, str, str], str]:
    """By lemma, person and number. In Lefff's codes, Y is the imperative."""
    forms: dict[tuple[str, str, str], str] = {}
    for line in open_text(lefff):
        form, category, lemma, code = line.split("\t")[:4]
        if category == "v" and (found := re.fullmatch(r"Y(\d)([sp])", code)):
            forms.setdefault((lemma, found[1], "Sing" if found[2] == "s" else "Plur"), form)
    return forms
