import copy
import json
import pickle
import struct
from pathlib import Path

import numpy as np
import pytest
from harbour import HARBOUR
from hypothesis import given, settings
from hypothesis import strategies as st

from tagchain import Tagger
from tagchain.corpus.reading import read
from tagchain.errors import ModelError
from tagchain.storage.container import pack_fields, read_fields
from tagchain.storage.migrations import FORMAT

HERE = Path(__file__).parent
SAVED = HERE / "format-1" / "learned.model"
TEXT = "Le prix des voiles du port monte. Zorglub va au port."


@pytest.mark.parametrize(
    "sample",
    sorted(HERE.glob("format-*/*.model")),
    ids=lambda path: f"{path.parent.name}-{path.stem}",
)
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_released_model_gives_the_tags_that_it_gave(sample, saved_again, tmp_path):
    expected = json.loads(sample.with_suffix(".json").read_text("utf-8"))
    tagger = Tagger.load(sample)
    if saved_again:
        tagger.save(tmp_path / "again")
        tagger = Tagger.load(tmp_path / "again")
    sentences = tagger.annotate(expected["text"])
    assert [[w.form, w.tag, w.lemma] for s in sentences for w in s.words] == expected["words"]
    costs = tagger.decode([sentence.forms for sentence in sentences]).paths.cost
    assert costs == pytest.approx(expected["costs"], abs=1e-3)
    if "without_context" in expected:
        sentences = tagger.using(context=False).annotate(expected["text"])
        assert [w.tag for s in sentences for w in s.words] == expected["without_context"]


def test_saving_a_loaded_model_gives_the_same_bytes(tmp_path):
    Tagger.load(SAVED).save(tmp_path / "first")
    Tagger.load(tmp_path / "first").save(tmp_path / "again")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "again").read_bytes()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:-100], "truncated"),
        (lambda data: data[:10], "truncated"),
        (lambda data: b"", "truncated"),
        (lambda data: pickle.dumps({"a": 1}), "pickle"),
        (lambda data: b"1\tLe\tle\tDET\n", "not a tagchain model"),
        (lambda data: data[:16] + struct.pack("<I", FORMAT + 1) + data[20:], "later format"),
        (lambda data: data[:28] + struct.pack("<Q", 1 << 40) + data[36:], "limit"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "checksum"),
        (lambda data: data + b"\n", "checksum"),
    ],
)
def test_a_refusal_is_one_line_that_says_which(spoil, cause, tmp_path):
    (tmp_path / "m").write_bytes(spoil(SAVED.read_bytes()))
    with pytest.raises(ModelError, match=cause) as refusal:
        Tagger.load(tmp_path / "m")
    assert str(refusal.value).startswith(str(tmp_path / "m"))
    assert "\n" not in str(refusal.value)


@pytest.fixture(scope="module", params=["learned", "strict"])
def fields(request, tmp_path_factory):
    if request.param == "learned":
        return read_fields(SAVED)
    corpus = read(HARBOUR)
    return Tagger.train(corpus, n=4, weights="strict").model.to_fields()


@pytest.mark.parametrize("change", [{"version": 99}, {"type": "neural"}])
def test_a_component_from_a_later_release_is_refused_by_name(change, tmp_path):
    fields = read_fields(SAVED)
    fields["lexicon"] |= change
    (tmp_path / "m").write_bytes(pack_fields(fields))
    with pytest.raises(ModelError, match=r"component \(lexicon.*upgrade tagchain"):
        Tagger.load(tmp_path / "m")


def test_the_pruning_is_the_models_own(tmp_path):
    fields = read_fields(SAVED)
    fields["search"]["width"] = 1
    (tmp_path / "m").write_bytes(pack_fields(fields))
    assert len(Tagger.load(SAVED).decode([["zork", "zork"]]).lattices.label) > 2
    assert len(Tagger.load(tmp_path / "m").decode([["zork", "zork"]]).lattices.label) == 2


def places(fields):
    for name, value in fields.items():
        yield fields, name
        if isinstance(value, dict):
            yield from places(value)


def crafted(value, draw):
    anything = (
        st.none() | st.integers() | st.text(max_size=3) | st.lists(st.text(max_size=2), max_size=2)
    )
    if not isinstance(value, np.ndarray | list) or not len(value):
        return draw(anything)
    change = draw(st.sampled_from(["item", "item", "swap", "shorten", "reverse", "replace"]))
    first, second = (draw(st.integers(0, len(value) - 1)) for _ in range(2))
    if change == "item" and isinstance(value, list):
        value[first] = draw(anything)
    elif change == "item":
        value[first] = np.array(draw(st.sampled_from([-1, 0, 1, 40, 32767, 2**31 - 1]))).astype(
            value.dtype
        )
    elif change == "swap":
        value[first], value[second] = value[second], value[first]
    return {"shorten": value[:first], "reverse": value[::-1], "replace": np.zeros(3)}.get(
        change, value
    )


@settings(max_examples=250, deadline=None, derandomize=True, database=None)
@given(data=st.data())
def test_a_crafted_model_is_refused_or_tags_every_token(fields, data, tmp_path_factory):
    fields = copy.deepcopy(fields)
    found = list(places(fields))
    holder, name = found[data.draw(st.integers(0, len(found) - 1))]
    holder[name] = crafted(holder[name], data.draw)
    path = tmp_path_factory.getbasetemp() / "crafted.model"
    path.write_bytes(pack_fields(fields))
    try:
        tagger = Tagger.load(path)
    except ModelError:
        return
    sentences = tagger.annotate(TEXT)
    assert "".join(token.form for s in sentences for token in s.tokens) == TEXT.replace(" ", "")
    assert all(word.tag in tagger.model.tagset.names for s in sentences for word in s.words)
