"""The tables of docs/accuracy.md, from the corpora in TAGCHAIN_CORPORA.

python -m benchmarks.accuracy [gold_words] [raw_text] [more_data] [bundled] [adapted] [swapped]
"""

import gzip
import json
import os
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import mean
from time import process_time

from tagchain import Tagger
from tagchain.core.sentence import Sentence
from tagchain.corpus.tagged import load_corpora
from tagchain.evaluation.in_use.accuracy import evaluate
from tagchain.evaluation.in_use.raw_text import score_raw
from tagchain.model.settings import Settings
from tagchain.progress import silent
from tagchain.training.data.sources import Sources
from tagchain.training.learning.recipe import Recipe
from tagchain.training.trainer import train_model

TASKS = [
    *(("fr_sequoia", "upos"), ("fr_sequoia", "upos+feats"), ("en_ewt", "upos")),
    *(("en_ewt", "xpos"), ("fr_gsd", "upos"), ("ar_padt", "upos")),
]


def find(name, start):
    return next(Path(os.environ["TAGCHAIN_CORPORA"], name).glob(f"{start}*.gz"))


@cache
def load(name, split):
    return load_corpora([find(name, split)])[0][0]


def text_of(language):
    return tuple(sorted(Path(os.environ["TAGCHAIN_CORPORA"], f"raw_{language}").glob("*.gz")))


@cache
def train(names, tagset, lexicons=(), texts=()):
    """The tagger without context is left out, since nothing here uses it."""
    corpora = [load(name, "train") for name in names.split()]
    sources = Sources(None, lexicons, texts)
    model = train_model(corpora, tagset, Settings(), sources, silent, Recipe(finite_state=False))
    return Tagger.of(model)


def accuracies(tagger, name, *measures, split="test"):
    evaluation = evaluate(tagger, load(name, split))
    return [evaluation.tally(measure).accuracy for measure in measures]


def row(*cells):
    shown = (f"{100 * cell:.2f}" if isinstance(cell, float) else cell or "" for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)


def header(*cells):
    print("\n| " + " | ".join(cells) + " |\n" + "|---" * len(cells) + "|")


def gold_words():
    header("Corpus", "Tags", "Words", "Sentences", "Unknown words", "Beam changes")
    for name, tagset in TASKS:
        tagger = train(name, tagset)
        scores = accuracies(tagger, name, "word", "sentence", "unknown")
        row(name, tagset.upper(), *scores, f"{100 * beam_changes(tagger, name):.3f}")


def beam_changes(tagger, name):
    sentences = [sentence.forms for sentence in load(name, "test").sentences]
    beam, exact = (tagger.using(exact=exact).decode(sentences).paths.arc for exact in (False, True))
    return float((beam != exact).mean())


def raw_text():
    header("Corpus", "Tokens", "Words", "Sentences", "UPOS", "Lemmas, gold words", "*des*", "*du*")
    for name in ("fr_sequoia", "en_ewt"):
        tagger = train(name, "upos")
        scores = score_raw(tagger, load(name, "test"))
        f1 = [scores[key].as_dict()["f1"] for key in ("tokens", "words", "sentences", "upos")]
        splits = [split_right(tagger, name, token) for token in ("des", "du")]
        row(name, *f1, *accuracies(tagger, name, "lemma"), *splits)


def split_right(tagger, name, form):
    """How often a token is rightly split or left whole, given the gold tokens."""
    gold = load(name, "test").sentences
    ours = [Sentence([token.form for token in sentence.tokens]) for sentence in gold]
    tagger.tag_batch(ours, expand=True)
    right = [
        len(found.words) == len(expected.words)
        for pair in zip(ours, gold, strict=True)
        for found, expected in zip(*(sentence.tokens for sentence in pair), strict=True)
        if expected.form.lower() == form
    ]
    return f"{100 * mean(right):.1f} of {len(right)}" if len(right) > 10 else None


def more_data():
    header("Added to `train`", "fr_sequoia", "en_ewt")
    lexicons = (find("lefff", "lefff"),), (find("en_lexicons", "agid.tsv"),)
    for title, option, sources in (
        ("`--lexicon`: Lefff, or AGID", "lexicons", lexicons),
        ("`--text`: 12 million words", "texts", (text_of("fr"), text_of("en"))),
    ):
        pairs = zip(("fr_sequoia", "en_ewt"), sources, strict=True)
        taggers = ((name, train(name, "upos", **{option: own})) for name, own in pairs)
        row(title, *(accuracies(tagger, name, "word")[0] for name, tagger in taggers))


def bundled():
    header("Model", "Corpus", "UPOS", "Whole tag", "Lemmas", "UPOS F1 from raw text", "*des*")
    tests = [("fr", "fr_sequoia"), ("fr", "fr_gsd"), ("fr", "fr_rhapsodie"), ("en", "en_ewt")]
    for model, name in tests:
        tagger = Tagger.load(model)
        upos, whole, lemma = accuracies(tagger, name, "upos", "word", "lemma")
        same_conventions = name in ("fr_sequoia", "en_ewt")
        raw = score_raw(tagger, load(name, "test"))["upos"].as_dict()["f1"]
        row(
            f"`{model}`",
            name,
            upos,
            whole if same_conventions else None,
            lemma,
            raw,
            split_right(tagger, name, "des"),
        )
    header("Model", "Corpus of another genre", "UPOS")
    for model, name in ("en", "en_lines"), ("en", "en_tweebank"), ("fr", "fr_alts"):
        row(f"`{model}`", name, *accuracies(Tagger.load(model), name, "upos", split="dev"))


def adapted():
    header("Model", "Adapted on", "Its `dev`", "Treebank", "Its `test`", "Seconds")
    for model, name, home in ("en", "en_tweebank", "en_ewt"), ("fr", "fr_alts", "fr_sequoia"):
        tagger, corrections, started = Tagger.load(model), load(name, "train"), process_time()
        tagger = tagger.adapted(corrections.sentences[:200])
        seconds = f"{process_time() - started:.0f}"
        gained, kept = (
            accuracies(tagger, name, "upos", split="dev"),
            accuracies(tagger, home, "upos"),
        )
        row(f"`{model}`", name, *gained, home, *kept, seconds)


def swapped():
    """The verbs of `fr_swapped`, by the whole French model and by the tagger that it exports."""
    cases = list(map(json.loads, gzip.decompress(find("fr_swapped", "").read_bytes()).splitlines()))
    whole = Tagger.load("fr")
    marks = defaultdict(lambda: ([], []))
    for column, tagger in enumerate((whole, whole.using(context=False, exact=True))):
        texts = tagger.annotate_many(case["text"] for case in cases)
        for case, sentences in zip(cases, texts, strict=True):
            expected = case["expect"]
            words = (w for each in sentences for w in each.words if w.form == expected["word"])
            features = next((word.feats.split("|") for word in words), [])
            marks[case["kind"]][column].append(set(expected["feats"].split("|")) <= set(features))
    header("Kind", "Cases", "Whole model", "Without context")
    for kind, columns in marks.items():
        row(kind, str(len(columns[0])), *(float(mean(column)) for column in columns))


if __name__ == "__main__":
    tables = {
        table.__name__: table
        for table in (gold_words, raw_text, more_data, bundled, adapted, swapped)
    }
    if "TAGCHAIN_CORPORA" not in os.environ or not tables.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    for chosen in sys.argv[1:] or tables:
        tables[chosen]()
