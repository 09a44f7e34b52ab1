"""UPOS and lemmas on the words of altered, informal and old text.

    python -m benchmarks.spelling [ENGLISH_MODEL FRENCH_MODEL]

Lemmas are compared without regard to case. Tweets are scored without their words tagged X, their
mentions, their hashtags and their masked links.
"""

import os
import sys
from pathlib import Path

import numpy as np

from tagchain import Tagger
from tagchain.core.batch import Batch
from tagchain.corpus.reading import read
from tagchain.spelling.rewrites import without_accents

ROWS = (
    ("Sequoia test, without accents", "fr", "fr_sequoia/test", without_accents),
    ("EWT test, in lower case", "en", "en_ewt/test", str.lower),
    ("Tweebank dev", "en", "en_tweebank/dev", str),
    ("ALTS dev, French of the 16th century", "fr", "fr_alts/dev", str),
)


def main() -> None:
    folder = Path(os.environ["TAGCHAIN_CORPORA"])
    taggers = dict(zip(("en", "fr"), map(Tagger.load, sys.argv[1:] or ("en", "fr")), strict=True))
    print("| Text | UPOS | Lemmas |\n|---|---|---|")
    for title, language, name, alter in ROWS:
        gold = list(read(folder / f"{name}.conllu.gz"))
        batch = Batch.of_words([[alter(form) or form for form in each.forms] for each in gold])
        tagged = taggers[language].pipeline.run(batch).sentences()
        right, found = ([word for each in side for word in each.words] for side in (gold, tagged))
        scores = [
            (a.upos == b.upos, (a.lemma or "").lower() == (b.lemma or "").lower())
            for a, b in zip(right, found, strict=True)
            if "tweebank" not in name or not (a.upos == "X" or a.form.startswith(("@", "#", "URL")))
        ]
        upos, lemmas = 100 * np.mean(scores, axis=0)
        print(f"| {title} | {upos:.2f} | {lemmas:.2f} |")


if __name__ == "__main__":
    main()
