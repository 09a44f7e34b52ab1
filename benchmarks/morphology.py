"""Lemmas and rare tenses, for the bundled models and the corpora in TAGCHAIN_CORPORA.

python -m benchmarks.morphology
"""

import gzip
import os
import re
import sys
from collections import defaultdict
from functools import cache
from html import unescape
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.english_dictionary import write_english_dictionary
from scripts.french_dictionary import write_french_dictionary
from tagchain import Tagger
from tagchain.core.normalisation import normalise
from tagchain.core.tagset import UPOS_TAGS, Tag
from tagchain.corpus.reading import read
from tagchain.morphology.lexicon import read_lexicon
from tagchain.morphology.morphology import Morphology

ENGLISH_CLASSES = {"ADJ", "ADV", "AUX", "NOUN", "VERB"}
TENSES = {
    "simple past": ("J", {"Mood=Ind", "Tense=Past", "VerbForm=Fin"}),
    "imperfect subjunctive": ("T", {"Mood=Sub", "Tense=Imp", "VerbForm=Fin"}),
}


def corpus(name):
    return Path(os.environ["TAGCHAIN_CORPORA"], name)


@cache
def lefff():
    """The category, lemma and code of each form, read without the tagger's own converter."""
    entries = defaultdict(list)
    with gzip.open(corpus("lefff/lefff-3.4.mlex.gz"), "rt", encoding="utf-8") as lines:
        for line in lines:
            form, *entry = line.rstrip("\n").split("\t")
            entries[form].append(entry)
    return dict(entries)


def nanon():
    tei = gzip.decompress(corpus("documents/nanon.xml.gz").read_bytes()).decode()
    paragraphs = re.findall(r"(?s)<p\b[^>]*>(.*?)</p>", tei.partition("<body")[2])
    return "\n\n".join(" ".join(unescape(re.sub("<[^>]*>", "", p)).split()) for p in paragraphs)


def fleurs_du_mal():
    data = gzip.decompress(corpus("documents/fleurs-du-mal.latin1.txt.gz").read_bytes())
    # Project Gutenberg's notices, in English, stand outside two lines of asterisks.
    return max(re.split(r"(?m)^\*\*\*.*$", data.decode("latin-1")), key=len)


def tagged_words(tagger, text):
    """Each word's form, tag and lemma."""
    return [(w.form, w.tag, w.lemma) for sentence in tagger.annotate(text) for w in sentence.words]


def entries_of(form):
    return lefff().get(normalise(form).lower(), [])


def verb_lemmas(words, any_listed_form=False):
    """For each word tagged VERB or AUX that Lefff lists as a verb, whether it allows the lemma.

    With `any_listed_form`, a word that Lefff lists only as another part of speech counts as wrong.
    """
    outcomes = []
    for form, tag, lemma in words:
        if tag.startswith(("VERB", "AUX")) and (entries := entries_of(form)):
            allowed = {theirs for category, theirs, _ in entries if category == "v"}
            if allowed or any_listed_form:
                outcomes.append(normalise(lemma) in allowed)
    return outcomes


def tense_tags(words, tense):
    """For each word that Lefff lists only in that tense, whether it is tagged so."""
    letter, features = TENSES[tense]
    only = re.compile(f"{letter}[123]+[sp]")
    return [
        features <= set(tag.split("|"))
        for form, tag, _ in words
        if (entries := entries_of(form)) and all(only.fullmatch(code) for _, _, code in entries)
    ]


def gold_word_lemmas(tagger, treebank, split="test"):
    """For each word of a split, whether its lemma is right, under the tagger's own tag."""
    sentences = list(read(corpus(f"{treebank}/{split}.conllu.gz")))
    gold = [lemma for sentence in sentences for lemma in sentence.columns["lemma"]]
    tagger.tag_batch(sentences)
    found = [lemma for sentence in sentences for lemma in sentence.columns["lemma"]]
    return [theirs in (ours, "_") for ours, theirs in zip(found, gold, strict=True)]


def admitted_tags(write_dictionary, source, treebank, open_classes=None):
    """For each training word that the converted dictionary lists, whether an entry admits its tag.

    Punctuation, symbols, foreign words and misspellings are left out.
    """
    with TemporaryDirectory() as folder:
        write_dictionary(corpus(source), Path(folder, "dictionary.tsv"))
        dictionary = Morphology.of([read_lexicon(Path(folder, "dictionary.tsv"))])

    @cache
    def admitted(form, tag):
        analyses = dictionary.analyses(form)
        return [any(each.category.tag.admits([tag])[0] for each in analyses)] if analyses else []

    outcomes = []
    for sentence in read(corpus(f"{treebank}/train.conllu.gz")):
        columns = (sentence.columns.get(name, ["_"] * len(sentence)) for name in Tag._fields)
        for form, tag in zip(sentence.forms, map(Tag, *columns), strict=True):
            counts = tag.upos in (open_classes or UPOS_TAGS - {"PUNCT", "SYM", "X"})
            if counts and "Typo" not in tag.feats:
                outcomes += admitted(form, tag)
    return outcomes


def conversions():
    french = write_french_dictionary, "lefff/lefff-3.4.mlex.gz", "fr_sequoia"
    yield "Sequoia's tags that the French dictionary admits", admitted_tags(*french)
    english = write_english_dictionary, "en_lexicons", "en_ewt", ENGLISH_CLASSES
    yield "EWT's tags that the English dictionary admits", admitted_tags(*english)


def measures():
    """The title of each measure, and whether each word that it counts is right."""
    french = Tagger.load("fr")
    novel, verse = tagged_words(french, nanon()), tagged_words(french, fleurs_du_mal())
    for title, words in ("*Nanon*", novel), ("*Les Fleurs du mal*", verse):
        yield f"Verb lemmas that Lefff allows, {title}", verb_lemmas(words)
        yield "The same, counting wrong parts of speech", verb_lemmas(words, any_listed_form=True)
    for tense in TENSES:
        yield f"Forms that can only be {tense}, tagged so, *Nanon*", tense_tags(novel, tense)
    yield "Lemmas on gold words, Sequoia `test`", gold_word_lemmas(french, "fr_sequoia")
    yield "Lemmas on gold words, EWT `test`", gold_word_lemmas(Tagger.load("en"), "en_ewt")


def morphology():
    print("\n| Measure | Percent | Words |\n|---|---|---|")
    for title, outcomes in chain(measures(), conversions()):
        print(f"| {title} | {100 * sum(outcomes) / len(outcomes):.2f} | {len(outcomes):,} |")


if __name__ == "__main__":
    if "TAGCHAIN_CORPORA" not in os.environ or sys.argv[1:]:
        sys.exit(__doc__)
    morphology()
