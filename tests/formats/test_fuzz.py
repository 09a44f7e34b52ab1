"""Whatever the input, a reader gives sentences that every writer takes, or refuses it."""

import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tagchain.core.sentence import Multiword, Sentence
from tagchain.core.tag_columns import tags_of
from tagchain.corpus.writing import render
from tagchain.errors import InputError

WRITTEN = ["conllu", "vertical", "treetagger", "slash", "tokens", "jsonl"]
quick = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))

SAMPLE = Sentence(
    ["Va", "à", "le", "quai"],
    {"upos": ["VERB", "ADP", "DET", "NOUN"]},
    [Multiword(1, 3, "au")],
    starts=[0, 3, 6],
    ends=[2, 5, 10],
    spaces=[" ", " ", "\n"],
)
DAMAGE = [
    *'\t\n\r ",;#/<>-.1_{}[]\0\ufeff\u2028\u00a0',
    "",
    "\n\n",
    "<s>\n",
    "</s>\n",
    "word\ttag\n",
]
JSON = st.recursive(
    st.sampled_from([None, True, 0, 1, 2, 1.5, "", "a", "\t", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["form", "tag", "start", "end", "first", "space"]), inner)
    ),
    max_leaves=8,
)


def survives(parsed, content, format):
    with suppress(InputError):
        sentences = parsed("fuzzed", content, format)
        assert all(len(column) == len(s) > 0 for s in sentences for column in s.columns.values())
        for output in WRITTEN:
            assert "\0" not in "".join(render(sentences, output)).encode().decode()


@pytest.mark.parametrize("format", WRITTEN)
@quick
@given(
    st.lists(st.tuples(st.integers(0, 999), st.integers(0, 4), st.sampled_from(DAMAGE)), max_size=5)
)
def test_damaged_files(parsed, format, edits):
    text = "".join(render([SAMPLE, SAMPLE], format))
    for place, removed, added in edits:
        place %= len(text) + 1
        text = text[:place] + added + text[place + removed :]
    for reader in (format, None):
        survives(parsed, text, reader)


@quick
@given(st.binary(max_size=40), st.sampled_from([b"", b"\x1f\x8b", b"\xff\xfe"]))
def test_any_bytes(parsed, data, start):
    survives(parsed, start + data, None)


@quick
@given(
    st.dictionaries(st.sampled_from(["words", "multiwords", "text", "values", "document"]), JSON)
)
def test_any_json(parsed, record):
    survives(parsed, json.dumps({"words": ["a", "b"]} | record), "jsonl")


# Four quotation marks are how a spreadsheet writes one.
WORD = st.text(st.characters(exclude_categories=["C", "Z"]), min_size=1, max_size=3)


@pytest.mark.parametrize("format", ["conllu", "vertical", "treetagger", "slash", "jsonl"])
@quick
@given(
    st.lists(st.lists(st.tuples(WORD, st.sampled_from(["N", "A/B", "$"])), min_size=1), max_size=3)
)
def test_what_is_written_reads_back(parsed, format, corpus):
    sentences = [Sentence([w for w, _ in s], {"tag": [t for _, t in s]}) for s in corpus]
    columns = ["form", "tag"] if format == "vertical" else None
    again = parsed("again", "".join(render(sentences, format)), format, columns=columns)
    assert [list(zip(s.forms, tags_of(s, "plain"), strict=True)) for s in again] == corpus
