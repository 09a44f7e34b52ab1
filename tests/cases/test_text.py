"""Short texts of many kinds, with model-labelled expectations, through the bundled models.

Those that fail are listed in `text-failures.txt`. After rebuilding a model, write it anew with
`python tests/cases/test_text.py`.
"""

import json
from functools import cache
from pathlib import Path

import pytest

from tagchain import Tagger

FAILURES = Path(__file__).with_name("text-failures.txt")
CASES = list(map(json.loads, FAILURES.with_name("text.jsonl").read_bytes().splitlines()))
load = cache(Tagger.load)


def name_of(case):
    return f"{case['kind']}: {json.dumps(case['text'])}"


def observed(case, tagger):
    """What the tagger gives for each thing that the case expects."""
    sentences, expected = tagger.annotate(case["text"]), case["expect"]
    found = {
        "sentences": len(sentences),
        "tokens": [token.form for sentence in sentences for token in sentence.tokens],
    }
    for word in (word for sentence in sentences for word in sentence.words):
        if word.form == expected.get("word") and "word" not in found:
            found |= {"word": word.form, "upos": word.upos, "lemma": word.lemma}
            # A case names only the features that it is about.
            held = (word.feats or "").split("|")
            named = expected.get("feats", "").split("|")
            found["feats"] = "|".join(feature for feature in named if feature in held)
    return {key: found.get(key) for key in expected}


def parameters():
    failing = FAILURES.read_text("utf-8").splitlines()
    fails = pytest.mark.xfail(strict=True, raises=AssertionError, reason="a listed failure")
    return [
        pytest.param(case, id=name_of(case), marks=fails if name_of(case) in failing else ())
        for case in CASES
    ]


@pytest.mark.parametrize("case", parameters())
def test_case(case):
    assert observed(case, load(case["model"])) == case["expect"]


if __name__ == "__main__":
    failed = [case for case in CASES if observed(case, load(case["model"])) != case["expect"]]
    FAILURES.write_text("".join(f"{name_of(case)}\n" for case in failed), "utf-8")
    print(f"{len(CASES) - len(failed)} of {len(CASES)} cases pass.")
