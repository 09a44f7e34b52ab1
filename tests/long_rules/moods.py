"""A little French, in which mood and person are settled many words before the verb."""

import random

# For each verb: its indicative and subjunctive in the first and third persons singular.
VERBS = {
    "partir": ("pars", "part", "parte", "parte"),
    "venir": ("viens", "vient", "vienne", "vienne"),
    "dormir": ("dors", "dort", "dorme", "dorme"),
    "chanter": ("chante",) * 4,
    "danser": ("danse",) * 4,
}
BUNDLES = [(mood, person) for mood in ("Ind", "Sub") for person in "13"]
GOVERNORS = {"veut": "Sub", "exige": "Sub", "sait": "Ind", "voit": "Ind"}
NOUNS = ("voisin", "chat", "cousin", "facteur", "village")


def feats(mood, person):
    return f"Mood={mood}|Number=Sing|Person={person}|VerbForm=Fin"


def dictionary():
    rows = [("form", "lemma", "upos", "feats")]
    for lemma, forms in VERBS.items():
        rows += [(form, lemma, "VERB", feats(*b)) for form, b in zip(forms, BUNDLES, strict=True)]
    rows += [(form, form, "VERB", feats("Ind", "3")) for form in GOVERNORS]
    return "".join("\t".join(row) + "\n" for row in rows)


def sentence(rng, biased=False):
    """With `biased`, a form that hides its features is labelled as treebanks tend to label it."""

    def phrase(length):
        words = [("le", "DET"), (rng.choice(NOUNS), "NOUN")]
        return [*words, ("de", "ADP"), *phrase(length - 1)] if length > 1 else words

    governor, person = rng.choice(list(GOVERNORS)), rng.choice("133")
    subject = phrase(rng.randint(1, 3))
    if person == "1":
        subject = [("je", "PRON|Person=1"), *[("vraiment", "ADV")] * rng.randint(0, 5)]
    bundle, forms = (GOVERNORS[governor], person), VERBS[rng.choice(list(VERBS))]
    tag = feats(*(("Ind", "3") if biased and len(set(forms)) == 1 else bundle))
    return [
        *phrase(rng.randint(1, 3)),
        (governor, "VERB|" + feats("Ind", "3")),
        ("que", "SCONJ"),
        *subject,
        (forms[BUNDLES.index(bundle)], "VERB|" + tag),
        (".", "PUNCT"),
    ]


def write_sources(folder):
    """Write a treebank, a dictionary and plain text, and return their paths."""
    rng = random.Random(0)
    blocks = []
    for _ in range(150):
        words = [(form, *tag.partition("|")[::2]) for form, tag in sentence(rng, biased=True)]
        rows = (
            f"{at}\t{form}\t_\t{upos}\t_\t{features or '_'}\t_\t_\t_\t_\n"
            for at, (form, upos, features) in enumerate(words, 1)
        )
        blocks.append("".join(rows) + "\n")
    text = "".join(" ".join(form for form, _ in sentence(rng)) + "\n\n" for _ in range(4000))
    contents = {"treebank.conllu": "".join(blocks), "forms.tsv": dictionary(), "text.txt": text}
    for name, content in contents.items():
        (folder / name).write_text(content, "utf-8")
    return [folder / name for name in contents]
