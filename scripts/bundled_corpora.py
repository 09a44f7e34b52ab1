"""The treebanks behind the bundled models and their teachers, brought to one set of conventions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from tagchain.core.chunks import token_forms
from tagchain.core.sentence import EMPTY, Multiword, Sentence
from tagchain.core.tagset import OPEN, Tag
from tagchain.corpus.reading import read
from tagchain.corpus.tagged import Corpus, load_corpora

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
SEQUOIA_UPOS = {("%", "SYM"): "NOUN", ("avant", "ADV"): "ADP", ("concernant", "ADP"): "VERB"}
MARKS = {"Abbr", "ExtPos", "Foreign", "Style"}
FEWEST_MARKED, FEWEST_PLAIN = 10, 3
TELLING_WHEN_ABSENT = {"Definite", "Person", "Polarity", "Poss", "Reflex"}


def load(folder: Path, *patterns: str) -> list[Corpus]:
    paths = [folder / f"{pattern}.gz" for pattern in patterns]
    corpora = [load_corpora([path])[0][0] for path in paths]
    # A model records no folder, and the folder is all that tells these files apart.
    names = [f"{path.parent.name}-{path.name}" for path in paths]
    return [replace(corpus, name=name) for corpus, name in zip(corpora, names, strict=True)]


def english_corpora(folder: Path) -> list[Corpus]:
    """The spoken treebanks bring questions and imperatives, as partial tags."""
    spoken = load(folder, *(f"en_{name}/train.conllu" for name in ("childes", "atis", "eslspok")))
    thinned = [
        replace(corpus, sentences=list(map(upos_only, corpus.sentences[::step])))
        for corpus, step in zip(spoken, (4, 8, 1), strict=True)
    ]
    web = load(folder, "en_ewt/train.conllu", "en_ewt/dev.conllu")
    fold_rare_tags(web)
    return web + thinned


def fold_rare_tags(corpora: list[Corpus]) -> None:
    """Half of EWT's tags are too rare to be learned, and each of them slows tagging.

    A rare tag loses the features that mark an abbreviation or the like. If it is still next to
    unknown, or marks a typo, the word keeps only its UPOS. Pronouns keep their whole paradigm.
    """
    sentences = sentences_of(corpora)

    def unmarked(tag: Tag) -> Tag:
        kept = [pair for pair in tag.feats.split("|") if pair.partition("=")[0] not in MARKS]
        return tag._replace(feats="|".join(kept) or EMPTY)

    counts = Counter(tag for sentence in sentences for tag in tags_of(sentence, Tag._fields))

    def folded(tag: Tag) -> Tag:
        tag = tag if counts[tag] >= FEWEST_MARKED else unmarked(tag)
        fewest = FEWEST_MARKED if "Typo" in tag.feats else 1 if tag.upos == "PRON" else FEWEST_PLAIN
        return tag if counts[tag] >= fewest else Tag(tag.upos, feats=OPEN)

    for sentence in sentences:
        tags, lemmas = list(map(folded, tags_of(sentence, Tag._fields))), sentence.columns["lemma"]
        pairs = zip(lemmas, tags, strict=True)
        lemmas[:] = [EMPTY if tag.feats == OPEN else lemma for lemma, tag in pairs]
        columns = zip(*tags, strict=True)
        sentence.columns.update(zip(Tag._fields, map(list, columns), strict=True))


def english_teacher_corpora(folder: Path) -> tuple[list[Corpus], Corpus]:
    """What the teacher is trained on, and what it is scored on."""
    train, dev = load(folder, "en_ewt/train.conllu", "en_ewt/dev.conllu")
    return [train], dev


def upos_only(sentence: Sentence) -> Sentence:
    return Sentence(sentence.forms, {"upos": sentence.columns["upos"]}, sentence.multiwords)


def french_corpora(folder: Path) -> list[Corpus]:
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
    # The others are six times its size, and its conventions are the ones to follow.
    return [*sequoia, *sequoia, *map(retagged, [*others, french_web(folder)])]


def retagged(corpus: Corpus) -> Corpus:
    """Give Sequoia's UPOS to the words on which treebanks differ, or genre would decide them."""
    for sentence in corpus.sentences:
        columns, forms = sentence.columns, [form.lower() for form in sentence.forms]
        upos = columns.get("upos") or columns["tag"]
        for word, (form, following) in enumerate(pairwise([*forms, ""])):
            is_adverb = form == "avant" and following not in ("de", "d'", "que", "qu'")
            if (form, upos[word]) in SEQUOIA_UPOS and not is_adverb:
                upos[word] = SEQUOIA_UPOS[form, upos[word]]
                for name, unknown in (("feats", OPEN), ("lemma", EMPTY)):
                    if name in columns:
                        columns[name][word] = unknown
    return corpus


def french_teacher_corpora(folder: Path) -> tuple[list[Corpus], Corpus]:
    """Sequoia three times, and a sample of the rest, rich in `des`."""
    train, dev = load(folder, "fr_sequoia/train.conllu", "fr_sequoia/dev.conllu")
    spoken = load(folder, "fr_rhapsodie/train.conllu", "fr_parisstories/train.conllu")
    follow_conventions([train], spoken)
    web = french_web(folder)
    with_des = [each for each in web.sentences if "des" in map(str.lower, each.forms)]
    samples = (
        spoken[0].sentences[::2],
        spoken[1].sentences[::3],
        with_des[::3] + web.sentences[::12],
    )
    pairs = zip((*spoken, web), samples, strict=True)
    return [train] * 3 + [replace(corpus, sentences=sample) for corpus, sample in pairs], dev


def french_web(folder: Path) -> Corpus:
    (web,) = load(folder, "fr_gsd/train.tsv")
    for sentence in web.sentences:
        restore_contractions(sentence)
    return web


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
        return "".join(filter(str.isalnum, "".join(token_forms(sentence)))).lower()

    measured = set(map(letters, read(folder / "easy/questions_trec.xml.gz")))
    kept = [sentence for sentence in corpus.sentences if letters(sentence) not in measured]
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


def tags_of(sentence: Sentence, names: Sequence[str] = ("upos", "feats")) -> list[Tag]:
    blank = [EMPTY] * len(sentence)
    return list(map(Tag, *(sentence.columns[n] if n in names else blank for n in Tag._fields)))
