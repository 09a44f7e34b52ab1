"""Merge four English lexicons into a table of form, lemma, UPOS, XPOS and FEATS, as EWT has them.

    python -m scripts.english_dictionary en_lexicons english.tsv

The folder holds `lemminflect`, `agid`, `wordnet` and `unimorph`, each a `.tsv.gz` file of form,
category and lemma. The first three give only a part of speech, so the inflection is read from the
form's ending. UniMorph tells a past tense from a participle, and adds verbs that they lack.
Only nouns, verbs, adjectives and adverbs are listed.
"""

import gzip
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

Triple = tuple[str, str, str]
Reading = tuple[str, str]  # XPOS and FEATS

PERSONS = ("Sing|Person=1", "Sing|Person=2", "Sing|Person=3", "Plur|Person=1", "Plur|Person=3")
AUXILIARIES = ("be", "have", "do", "get")
MODALS = ("can", "could", "may", "might", "must", "ought", "shall", "should", "will", "would")


def _finite(xpos: str, tense: str, *persons: int) -> list[Reading]:
    return [(xpos, f"Mood=Ind|Number={PERSONS[n]}|Tense={tense}|VerbForm=Fin") for n in persons]


BARE = [("VB", "VerbForm=Inf"), ("VB", "Mood=Imp|VerbForm=Fin"), ("VB", "Mood=Sub|*")]
INFLECTIONS = {
    "V;NFIN": BARE + _finite("VBP", "Pres", 0, 1, 3, 4),
    "V;3;SG;PRS": _finite("VBZ", "Pres", 2),
    "V;PST": _finite("VBD", "Past", 0, 1, 2, 3, 4),
    "V;V.PTCP;PST": [("VBN", "Tense=Past|VerbForm=Part|*")],
    "V;V.PTCP;PRS": [("VBG", "Tense=Pres|VerbForm=Part"), ("VBG", "VerbForm=Ger")],
}
PASTS = ("V;PST", "V;V.PTCP;PST")
BE = {
    "be": BARE,
    "am": _finite("VBP", "Pres", 0),
    "are": _finite("VBP", "Pres", 1, 3, 4),
    "is": INFLECTIONS["V;3;SG;PRS"],
    "was": _finite("VBD", "Past", 0, 2),
    "were": [*_finite("VBD", "Past", 1, 3, 4), ("VBD", "Mood=Sub|*")],
    "been": INFLECTIONS["V;V.PTCP;PST"],
    "being": INFLECTIONS["V;V.PTCP;PRS"],
}

_WH_WORD = re.compile(r"(when|where|why|how)(ver|ever|by|in|upon)?(?<!however)")
_WORD = re.compile(r"[^\W\d_]{2,}(?:-[^\W\d_]+)*|[^\W\d_](?:-[^\W\d_]+)+")


def write_english_dictionary(folder: Path, output: Path) -> None:
    """Merge the lexicons of a folder, and write a table that `--lexicon` reads."""
    rows = [("form", "lemma", "upos", "xpos", "feats"), *dict.fromkeys(english_entries(folder))]
    output.write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")


def english_entries(folder: Path) -> Iterator[tuple[str, ...]]:
    """Of a form's lemmas, the one that most lexicons give comes first."""
    inflecting = _read(folder / "lemminflect.tsv.gz") + _read(folder / "agid.tsv.gz")
    inflected = {(form, upos) for form, upos, lemma in inflecting if form != lemma}
    # WordNet has headwords such as `days` and `better`, which are inflections in a treebank.
    votes = Counter(inflecting) + Counter(
        (form, upos, lemma)
        for form, upos, lemma in _read(folder / "wordnet.tsv.gz")
        if form != lemma or (form, upos) not in inflected
    )
    # A plural such as `oxen` is a singular only to a minority of the lexicons.
    for form, upos, lemma in list(votes):
        is_plural = upos == "NOUN" and form != lemma and not form.endswith("s")
        if is_plural and votes[form, upos, form] < votes[form, upos, lemma]:
            del votes[form, upos, form]
    known = {form for form, _, _ in votes}
    codes: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for form, code, lemma in _read(folder / "unimorph.tsv.gz"):
        codes[form, lemma].append(code)
        # UniMorph has many dialect verbs, which would make verbs of common words.
        if form not in known and form.islower():
            votes.setdefault((form, "VERB", lemma), 0)
    compared: set[tuple[str, str]] = set()
    for form, readings in BE.items():
        yield from ((form, "be", upos, *each) for upos in ("AUX", "VERB") for each in readings)
    yield from ((form, form, "AUX", "MD", "VerbForm=Fin") for form in MODALS)
    for form, upos, lemma in sorted(votes, key=lambda entry: (entry[0], -votes[entry])):
        if upos == "VERB" and lemma != "be" and (form not in MODALS or form == lemma):
            for code in _verb_codes(form, lemma, codes.get((form, lemma), [])):
                for name in ("VERB", "AUX")[: 1 + (lemma in AUXILIARIES)]:
                    yield from ((form, lemma, name, *each) for each in INFLECTIONS[code])
        elif upos == "NOUN" and (form == "being" or form not in BE):
            yield from ((form, lemma, *tag) for tag in _other_tags(form, upos, lemma))
        # The lexicons also derive `worse` from `ill` and `wrong`, which a treebank never does.
        elif upos in ("ADJ", "ADV") and (form == lemma or (form, upos) not in compared):
            compared |= {(form, upos)} if form != lemma else set()
            yield from ((form, lemma, *tag) for tag in _other_tags(form, upos, lemma))


def _read(path: Path) -> list[Triple]:
    """Without abbreviations, phrases, single letters and clitics."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = [line.rstrip("\n").split("\t") for line in lines]
    return [(a, b, c) for a, b, c in rows if _WORD.fullmatch(a) and _WORD.fullmatch(c)]


def _verb_codes(form: str, lemma: str, listed: list[str]) -> list[str]:
    pasts = [code for code in PASTS if code in listed]
    if form == lemma:
        return ["V;NFIN", *pasts]
    if form.endswith("ing"):
        return ["V;V.PTCP;PRS"]
    if form.endswith("s"):
        return ["V;3;SG;PRS"]
    return pasts if pasts and not form.endswith("ed") else list(PASTS)


def _other_tags(form: str, upos: str, lemma: str) -> Iterator[Triple]:
    if upos == "NOUN":
        if form[0].isupper():
            yield "PROPN", "NNP" if form == lemma else "NNPS", "*"
        if form == lemma:
            yield "NOUN", "NN", "Number=Sing|*"
        if form != lemma or form.endswith(("ics", "es")):
            yield "NOUN", "NNS", "*"
    elif upos == "ADV" and _WH_WORD.fullmatch(form):
        yield upos, "WRB", "*"
    else:
        xpos = "JJ" if upos == "ADJ" else "RB"
        if form == lemma:
            yield upos, xpos, "Degree=Pos|*" if upos == "ADJ" else "*"
            if upos == "ADJ":  # as part of a name
                yield upos, "NNP", "Degree=Pos|*"
        elif form.endswith("st"):
            yield upos, f"{xpos}S", "Degree=Sup"
        elif form.endswith(("er", "worse", "more", "less")):
            yield upos, f"{xpos}R", "Degree=Cmp"


if __name__ == "__main__":
    write_english_dictionary(*map(Path, sys.argv[1:]))
