"""Convert Lefff to a table of form, lemma, UPOS and FEATS, in the conventions of Sequoia.

    python -m scripts.french_dictionary lefff-3.4.mlex.gz french.tsv

A finite verb gets whole tags. Most other words get partial ones, which end in `*`, since Sequoia
adds features that depend on the sentence, such as Voice and ExtPos.
"""

import gzip
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path

Entry = tuple[str, str, str, str]

TENSES = {
    "P": ("Ind", "Pres"),
    "I": ("Ind", "Imp"),
    "J": ("Ind", "Past"),
    "F": ("Ind", "Fut"),
    "C": ("Cnd", "Pres"),
    "S": ("Sub", "Pres"),
    "T": ("Sub", "Imp"),
    "Y": ("Imp", "Pres"),
}
GENDERS = {"m": "Masc", "f": "Fem"}
NUMBERS = {"s": "Sing", "p": "Plur"}
AUXILIARIES = ("être", "avoir", "faire")
PRESENTATIVES = ("voici", "voilà", "revoici", "revoilà")
# These are kept only in the forms that no other verb has: `saurez` is always `savoir`.
OVERSHADOWED = """
ailler débarrer dépeigner embarrer enter étayer faillir fiche médiser ouvrer raller rentraire
saurer surfaire
""".split()  # noqa: SIM905
UNINFLECTED = {
    "np": "PROPN",
    "adv": "ADV",
    "advneg": "ADV",
    "clneg": "ADV",
    "prep": "ADP",
    "coo": "CCONJ",
    "csu": "SCONJ",
    "que": "SCONJ",
    "que_restr": "ADV",
    "pres": "INTJ",
    "det": "DET",
    "pro": "PRON",
    "prel": "PRON",
    "pri": "PRON",
}
INTERROGATIVE_ADVERBS = ("combien", "comment", "pourquoi", "quand")
TITLES = {"messieurs": "monsieur", "mesdames": "madame", "mesdemoiselles": "mademoiselle"}

# Lefff sorts these words by function, and Sequoia lacks most of the second person singular.
# The columns are forms, lemma, UPOS and FEATS. A clitic may also follow a hyphen.
GRAMMATICAL_WORDS = """
je,j',me,m'   moi   PRON Emph=No|Number=Sing|Person=1|PronType=Prs
tu,te,t'      toi   PRON Emph=No|Number=Sing|Person=2|PronType=Prs
me,m'         moi   PRON Emph=No|Number=Sing|Person=1|PronType=Prs|Reflex=Yes
te,t'         toi   PRON Emph=No|Number=Sing|Person=2|PronType=Prs|Reflex=Yes
moi           moi   PRON Emph=Yes|Number=Sing|Person=1|PronType=Prs
toi           toi   PRON Emph=Yes|Number=Sing|Person=2|PronType=Prs
-moi          moi   PRON Emph=No|Number=Sing|Person=1|PronType=Prs
-toi          toi   PRON Emph=No|Number=Sing|Person=2|PronType=Prs
il,t-il,le    lui   PRON Emph=No|Gender=Masc|Number=Sing|Person=3|PronType=Prs|*
elle,t-elle   lui   PRON Gender=Fem|Number=Sing|Person=3|PronType=Prs|*
la            lui   PRON Emph=No|Gender=Fem|Number=Sing|Person=3|PronType=Prs
l',lui        lui   PRON Number=Sing|Person=3|PronType=Prs|*
ils,t-ils     eux   PRON Emph=No|Gender=Masc|Number=Plur|Person=3|PronType=Prs
elles,t-elles eux   PRON Gender=Fem|Number=Plur|Person=3|PronType=Prs|*
eux           eux   PRON Emph=Yes|Gender=Masc|Number=Plur|Person=3|PronType=Prs
les,leur      eux   PRON Emph=No|Number=Plur|Person=3|PronType=Prs
nous          nous  PRON Number=Plur|Person=1|PronType=Prs|*
vous          vous  PRON Person=2|PronType=Prs|*
se,s'         soi   PRON Person=3|PronType=Prs|Reflex=Yes
soi           soi   PRON Person=3|PronType=Prs|*
on,l'on,t-on  on    PRON Number=Sing|Person=3|PronType=Ind|*
ce,c',ç'      ce    PRON Number=Sing|Person=3|PronType=Dem|*
ça            ça    PRON Number=Sing|Person=3|PronType=Dem|*
en            en    PRON Person=3|PronType=Prs|*
y             y     PRON Person=3|PronType=Prs|*
mon,ton,son   son   DET  Number=Sing|Poss=Yes
ma,ta,sa      son   DET  Gender=Fem|Number=Sing|Poss=Yes
notre,votre   son   DET  Number=Sing|Poss=Yes
leur          son   DET  Number=Sing|Poss=Yes
mes,tes,ses   son   DET  Number=Plur|Poss=Yes
nos,vos,leurs son   DET  Number=Plur|Poss=Yes
s'            si    SCONJ *
quel,quelle   quel  ADJ  Number=Sing|*
quels,quelles quel  ADJ  Number=Plur|*
afin          afin  ADV  *
si            si    ADV  *
non           non   ADV  *
ô             ô     INTJ *
oh            oh    INTJ *
eh            eh    INTJ *
"""
NUMERALS = """
zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize
vingt vingts trente quarante cinquante soixante cent cents mille
""".split()  # noqa: SIM905

_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*'?")
_FINITE = re.compile(r"([PIJFCSTY]+)([123]+)([sp])")


def write_french_dictionary(lefff: Path, output: Path) -> None:
    """Convert the gzipped `.mlex` file of Lefff, and write a table that `--lexicon` reads."""
    rows = [("form", "lemma", "upos", "feats"), *dict.fromkeys(french_entries(lefff))]
    output.write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")


def french_entries(lefff: Path) -> Iterator[Entry]:
    yield from _grammatical_words()
    codes = _read(lefff)
    masculines = {
        lemma: form
        for (form, category, lemma), found in codes.items()
        if category == "adj" and found & {"Kms", "Km"}
    }
    rewritten = {(form, upos) for form, _, upos, _ in _grammatical_words()}
    taken = {
        form for form, category, lemma in codes if category == "v" and lemma not in OVERSHADOWED
    }
    for (form, category, lemma), found in codes.items():
        if category == "v":
            if lemma in OVERSHADOWED and form in taken:
                continue
            for upos in ("VERB", "AUX")[: 1 + (lemma in AUXILIARIES)]:
                yield from ((form, lemma, upos, feats) for feats in _verb_features(form, found))
        elif category in ("nc", "adj"):
            if any(code.startswith("K") for code in found):
                # Lefff gives the infinitive as the lemma of a participle used as an adjective.
                if lemma not in masculines:
                    continue
                lemma = masculines[lemma]
            upos = "NOUN" if category == "nc" else "ADJ"
            yield form, _plain_lemma(form, lemma), upos, "|".join([*_agreement(found), "*"])
            if all(part in NUMERALS or part == "et" for part in form.split("-")):
                yield form, form, "NUM", "*"
        elif category in UNINFLECTED and form not in PRESENTATIVES:
            lemma = re.sub(r"(Acc|Nom)?\?$", "", lemma)
            upos = "ADV" if category == "pri" and lemma in INTERROGATIVE_ADVERBS else None
            upos = upos or UNINFLECTED[category]
            if (form, upos) not in rewritten:
                lemma = lemma if upos == "DET" else _plain_lemma(form, lemma)
                yield form, form if upos == "PROPN" else lemma, upos, "*"


def _read(lefff: Path) -> dict[tuple[str, str, str], set[str]]:
    """The codes of each form, category and lemma, less pseudo-entries, symbols and phrases."""
    codes = defaultdict(set)
    with gzip.open(lefff, "rt", encoding="utf-8") as lines:
        for line in lines:
            form, category, lemma, code = line.rstrip("\n").split("\t")
            # Text messages spell `sont` as `st`, and drop the vowel of `re-`.
            is_shorthand = category == "v" and (
                form == "st" or re.match("r[^aeiouyhéèêâôîû]", form)
            )
            if _WORD.fullmatch(form) and not is_shorthand:
                codes[form, category, lemma].add(code)
    return codes


def _grammatical_words() -> Iterator[Entry]:
    for forms, lemma, upos, feats in map(str.split, GRAMMATICAL_WORDS.strip().splitlines()):
        for form in forms.split(","):
            if not form.startswith("t-"):
                yield form, lemma, upos, feats
            if upos == "PRON" and form[0] != "-":
                yield f"-{form}", lemma, upos, feats
    yield from ((form, form, "NUM", "*") for form in NUMERALS)


def _verb_features(form: str, codes: set[str]) -> Iterator[str]:
    if form in PRESENTATIVES:
        yield "Mood=Ind|VerbForm=Fin"
    for code in sorted(codes):
        if finite := _FINITE.fullmatch(code):
            for letter, person in product(finite[1], finite[2]):
                (mood, tense), number = TENSES[letter], NUMBERS[finite[3]]
                yield f"Mood={mood}|Number={number}|Person={person}|Tense={tense}|VerbForm=Fin"
    if "W" in codes:
        yield "VerbForm=Inf"
    if "G" in codes:
        yield "Tense=Pres|VerbForm=Part"
    if participles := {code for code in codes if code.startswith("K")}:
        yield "|".join([*_agreement(participles), "Tense=Past", "VerbForm=Part", "*"])


def _agreement(codes: set[str]) -> Iterator[str]:
    """The gender and number on which all the codes agree. Sequoia often leaves the others out."""
    for name, values in ("Gender", GENDERS), ("Number", NUMBERS):
        found = {next((values[c] for c in code if c in values), None) for code in codes}
        if len(found) == 1 and None not in found:
            yield f"{name}={found.pop()}"


def _plain_lemma(form: str, lemma: str) -> str:
    """Lefff spells out units, acronyms and slang, and files every title under `Monsieur`."""
    if lemma == "Monsieur":
        return TITLES.get(form.lower(), form.lower())
    if not re.search("[aeiouyàâéèêîïôû']", form):
        return form
    is_expansion = not _WORD.fullmatch(lemma) or (form[0] != lemma[0] and lemma != "oeil")
    if not is_expansion:
        return lemma
    return form.removesuffix("s") if form[0].islower() and len(form) > 4 else form


if __name__ == "__main__":
    write_french_dictionary(*map(Path, sys.argv[1:]))
