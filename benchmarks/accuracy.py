"""The tables of docs/accuracy.md, from the corpora in TAGCHAIN_CORPORA.

python -m benchmarks.accuracy [gold_words] [raw_text] [more_data] [bundled]
"""

import os
import sys
from functools import cache
from pathlib import Path
from statistics import mean

from tagchain import Tagger
from tagchain.core.sentence import Sentence
from tagchain.corpus.tagged import load_corpora
from tagchain.evaluation.in_use.accuracy import evaluate
from tagchain.evaluation.in_use.raw_text import score_raw
from tagchain.model.settings import Settings
from tagchain.progress import silent
from tagchain.tagging.decoder import Decoder
from tagchain.training.sources import Sources
from tagchain.training.trainer import train_model

SEEDS = (0, 1, 2)
TASKS = [
    *(("fr_sequoia", "upos"), ("fr_sequoia", "upos+feats"), ("en_ewt", "upos")),
    *(("en_ewt", "xpos"), ("fr_gsd", "upos"), ("ar_padt", "upos")),
]


def find(name, start):
    return next(Path(os.environ["TAGCHAIN_CORPORA"], name).glob(f"{start}*.gz"))


@cache
def load(name, split):
    return load_corpora([find(name, split)])[0][0]


def train(names, tagset, lexicon=None, **settings):
    corpora = [load(name, "train") for name in names]
    sources = Sources(lexicons=[lexicon] if lexicon else [])
    return Tagger(Decoder(train_model(corpora, tagset, Settings(**settings), sources, silent)))


def accuracies(tagger, name, *measures):
    evaluation = evaluate(tagger, load(name, "test"))
    return [evaluation.tally(measure).accuracy for measure in measures]


def row(*cells):
    shown = (f"{100 * cell:.2f}" if isinstance(cell, float) else cell or "" for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)


def header(*cells):
    print("\n| " + " | ".join(cells) + " |\n" + "|---" * len(cells) + "|")


def gold_words():
    header("Corpus", "Tags", "Words", "Sentences", "Unknown words", "Words at n=3", "Beam changes")
    for name, tagset in TASKS:
        long, short = [], []
        for seed in SEEDS:
            tagger = train([name], tagset, seed=seed)
            scores = accuracies(tagger, name, "word", "sentence", "unknown")
            long.append([*scores, beam_changes(tagger, name)])
            short += accuracies(train([name], tagset, seed=seed, n=3), name, "word")
        *scores, changes = map(mean, zip(*long, strict=True))
        row(name, tagset.upper(), *scores, mean(short), f"{100 * changes:.3f}")


def beam_changes(tagger, name):
    sentences = [sentence.forms for sentence in load(name, "test").sentences]
    beam, exact = (tagger.using(exact=exact).decode(sentences).paths.arc for exact in (False, True))
    return float((beam != exact).mean())


def raw_text():
    header("Corpus", "Tokens", "Words", "Sentences", "UPOS", "Lemmas, gold words", "*des*", "*du*")
    for name in ("fr_sequoia", "en_ewt"):
        tagger = train([name], "upos")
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
    header("Trained on", "UPOS model", "UPOS+FEATS model", "Its UPOS on fr_gsd")
    for title, names, lexicon in (
        ("fr_sequoia", ["fr_sequoia"], None),
        ("with Lefff", ["fr_sequoia"], find("lefff", "lefff")),
        ("with fr_gsd, which has UPOS only", ["fr_sequoia", "fr_gsd"], None),
    ):
        coarse, fine = (train(names, tagset, lexicon) for tagset in ("upos", "upos+feats"))
        scores = [accuracies(tagger, "fr_sequoia", "word")[0] for tagger in (coarse, fine)]
        row(title, *scores, *accuracies(fine, "fr_gsd", "upos"))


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


if __name__ == "__main__":
    tables = {table.__name__: table for table in (gold_words, raw_text, more_data, bundled)}
    if "TAGCHAIN_CORPORA" not in os.environ or not tables.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    for chosen in sys.argv[1:] or tables:
        tables[chosen]()
