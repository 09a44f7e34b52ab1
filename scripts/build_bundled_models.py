"""Rebuild the bundled models from the corpora in TAGCHAIN_CORPORA.

python scripts/build_bundled_models.py [en] [fr]
"""

import os
import sys
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from french_dialogue import dialogue

from tagchain.cli.terminal import progress_bar
from tagchain.core.sentence import EMPTY, Multiword, Sentence
from tagchain.core.tagset import OPEN, Tag
from tagchain.corpus.reading import read
from tagchain.corpus.tagged import Corpus, load_corpora
from tagchain.model.model import Model
from tagchain.model.settings import Settings
from tagchain.model.store import BUNDLED, locate_model, save_model
from tagchain.progress import Progress
from tagchain.training.recipe import Recipe
from tagchain.training.sources import Sources
from tagchain.training.trainer import train_model

# Dropping more of the small weights keeps each model within 12 MB and quick to load.
# Each has the scale that calibrated its treebank's tagset best on `dev`.
FRENCH_RECIPE = Recipe(smallest_weight=0.08, scale=0.58, scale_slope=0.0)
ENGLISH_RECIPE = FRENCH_RECIPE._replace(scale=0.52)

CONTRACTIONS = {("à", "le"): "au", ("à", "les"): "aux", ("de", "le"): "du", ("de", "les"): "des"}
FINITE = {"Mood", "Number", "Person", "Tense", "VerbForm"}
AGREED = {
    "ADJ": {"Gender", "Number"},
    "ADV": {"Polarity"},
    "AUX": {"Tense", "VerbForm"},
    "DET": {"Definite", "Number", "Poss"},
    "NOUN": {"Gender", "Number"},
    "PRON": {"Number", "Person", "PronType", "Reflex"},
    "VERB": {"Gender", "Number", "Tense", "VerbForm"},
}
"""The features to which the other French treebanks give the same values as Sequoia."""
TELLING_WHEN_ABSENT = {"Definite", "Person", "Polarity", "Poss", "Reflex"}


def load(folder: Path, *patterns: str) -> list[Corpus]:
    paths = [folder / f"{pattern}.gz" for pattern in patterns]
    corpora = [load_corpora([path])[0][0] for path in paths]
    # A model records no folder, and the folder is all that tells these files apart.
    names = [f"{path.parent.name}-{path.name}" for path in paths]
    return [replace(corpus, name=name) for corpus, name in zip(corpora, names, strict=True)]


def english(folder: Path, progress: Progress) -> Model:
    corpora = load(folder, "en_ewt/train.conllu", "en_ewt/dev.conllu")
    sources = Sources()
    return train_model(corpora, "all", Settings(), sources, progress, ENGLISH_RECIPE)


def french(folder: Path, progress: Progress) -> Model:
    sequoia = load(folder, "fr_sequoia/train.conllu", "fr_sequoia/dev.conllu")
    spoken = [
        f"fr_{name}/{split}.conllu"
        for name in ("rhapsodie", "parisstories")
        for split in ("train", "dev")
    ]
    others = load(folder, "fr_gsd/dev.conllu", *spoken, "fr_fqb/all.conllu")
    others[-1] = without_easy_questions(others[-1], folder)
    for sentence in others[-1].sentences:
        del sentence.columns["lemma"]  # its conventions are older
    follow_conventions(sequoia, others)
    lefff = folder / "lefff/lefff-3.4.mlex.gz"
    made = dialogue(sentences_of(sequoia), lefff)
    (web,) = load(folder, "fr_gsd/train.tsv")
    for sentence in web.sentences:
        restore_contractions(sentence)
    corpora = [*sequoia, *others, web, made]
    sources = Sources(lexicons=[lefff])
    return train_model(corpora, "upos+feats", Settings(), sources, progress, FRENCH_RECIPE)


def restore_contractions(sentence: Sentence) -> None:
    """A file of words has lost its range lines, and with them its examples of `des` and `du`."""
    words = zip(map(str.lower, sentence.forms), sentence.columns["tag"], strict=True)
    for first, ((preposition, _), (article, tag)) in enumerate(pairwise(words)):
        if tag == "DET" and (token := CONTRACTIONS.get((preposition, article))):
            token = token.capitalize() if sentence.forms[first].istitle() else token
            sentence.multiwords.append(Multiword(first, first + 2, token))


def without_easy_questions(corpus: Corpus, folder: Path) -> Corpus:
    """The chunker is measured on these, so the tagger must not have seen them."""

    def letters(sentence: Sentence) -> str:
        text = "".join(token.form for token in sentence.token_ranges())
        return "".join(filter(str.isalnum, text)).lower()

    measured = set(map(letters, read(folder / "easy/questions_trec.xml.gz")))
    kept = [sentence for sentence in corpus.sentences if letters(sentence) not in measured]
    print(f"Left out {len(corpus.sentences) - len(kept)} EASy questions.", file=sys.stderr)
    return replace(corpus, sentences=kept)


def follow_conventions(reference: list[Corpus], others: list[Corpus]) -> None:
    """Leave the others only what agrees with the reference. They may add only what it lacks."""
    known = list({tag for sentence in sentences_of(reference) for tag in tags_of(sentence)})
    agreed = [(s, list(map(agreed_part, tags_of(s)))) for s in sentences_of(others)]
    counts = Counter(tag for _, tags in agreed for tag in tags)
    usable = {
        tag
        for tag, count in counts.items()
        if tag.admits(known).any() or (count > 1 and "Person" in tag.feats)
    }
    for sentence, tags in agreed:
        sentence.columns["feats"] = [tag.feats if tag in usable else OPEN for tag in tags]
        if lemmas := sentence.columns.get("lemma"):
            pairs = zip(lemmas, tags, strict=True)
            lemmas[:] = [EMPTY if tag.upos in ("DET", "PRON") else lemma for lemma, tag in pairs]


def agreed_part(tag: Tag) -> Tag:
    features = dict(pair.split("=") for pair in tag.feats.split("|") if pair != EMPTY)
    if tag.upos in ("AUX", "VERB") and features.keys() >= FINITE:
        names, rest = FINITE, []  # Sequoia says exactly this of a finite verb
    else:
        names = AGREED.get(tag.upos, set())
        rest = [f"{name}=_" for name in sorted(names & TELLING_WHEN_ABSENT - features.keys())]
        rest.append(OPEN)
    if features.get("Number") == "Sing" and features.get("Person") in ("1", "2"):
        names = names | {"Emph"}
    kept = [f"{name}={value}" for name, value in features.items() if name in names]
    return tag._replace(feats="|".join(kept + rest))


def sentences_of(corpora: list[Corpus]) -> list[Sentence]:
    return [sentence for corpus in corpora for sentence in corpus.sentences]


def tags_of(sentence: Sentence) -> list[Tag]:
    pairs = zip(sentence.columns["upos"], sentence.columns["feats"], strict=True)
    return [Tag(upos, feats=feats) for upos, feats in pairs]


def main() -> None:
    if "TAGCHAIN_CORPORA" not in os.environ or not set(sys.argv[1:]) <= set(BUNDLED):
        sys.exit(__doc__)
    for name in sys.argv[1:] or BUNDLED:
        with progress_bar() as progress:
            model = {"en": english, "fr": french}[name](
                Path(os.environ["TAGCHAIN_CORPORA"]), progress
            )
        save_model(model, locate_model(name))
        print(f"{name}: {len(model.tagset)} tags, {locate_model(name).stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
