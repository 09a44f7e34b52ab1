import tracemalloc
from itertools import islice, pairwise, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagchain.defaults import MAX_SENTENCE_WORDS, MAX_WORD_CHARACTERS
from tagchain.errors import InputError
from tagchain.segmentation.spaced.boundaries import LONGEST_SENTENCE_TOKENS
from tagchain.segmentation.spaced.scanner import last_cut

WORDS = "Le il M etc t le moi 12 500 www http :// @ org x :) 🇫 👍 好 。 \u200d \u0301 \ud800"
FRAGMENTS = [
    *WORDS.split(),
    *".. !?,-'\"«»()\r\n\n\u00a0\u2028    ",
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=60).map("".join)
quick = settings(max_examples=400, derandomize=True, deadline=None, database=None)


def rebuild(sentences):
    return "".join(
        each.leading + "".join(map(str.__add__, each.forms, each.spaces)) for each in sentences
    )


def in_pieces(text, size):
    return (text[start : start + size] for start in range(0, len(text), size))


@quick
@given(text=texts, lines=st.booleans())
def test_nothing_is_lost(trained, text, lines):
    sentences = list(trained.segment([text], lines=lines))
    assert rebuild(sentences) == (text if text.strip() else "")
    for each in sentences:
        assert each.forms == [text[a:b] for a, b in zip(each.starts, each.ends, strict=True)]
        assert all(form and form == form.strip() for form in each.forms)
        assert not "".join(each.spaces).strip()
        assert each.text == text[each.starts[0] : each.ends[-1]]
        assert each.line == 1 + text.count("\n", 0, each.starts[0])


@quick
@given(text=texts, lines=st.booleans(), size=st.integers(1, 9))
def test_slicing_changes_nothing(trained, text, lines, size):
    whole = list(trained.segment([text], lines=lines))
    assert list(trained.segment(in_pieces(text, size), lines=lines)) == whole


@quick
@given(text=st.lists(texts, min_size=2, max_size=3).map("\n\n".join), lines=st.booleans())
def test_parts_can_be_segmented_apart(trained, text, lines):
    cut = last_cut(text, lines=lines)
    rest = trained.segment([text[cut:]], lines=lines, offset=cut, line=1 + text.count("\n", 0, cut))
    parts = [*trained.segment([text[:cut]], lines=lines), *rest]
    assert parts == list(trained.segment([text], lines=lines))


def test_the_last_cut_follows_the_first_blank_line():
    assert last_cut("a\n\nb\r\n\r\n\r\nc\n\n") == len("a\n\nb\r\n\r\n")


@pytest.mark.parametrize(
    ("piece", "lines"),
    [("Il dort.\n\n", False), ("Il dort. Elle lit.\n", False), ("Il dort.\r\n", True)],
)
def test_a_certain_sentence_does_not_wait(segmenter, piece, lines):
    def pieces():
        yield piece
        pytest.fail("asked for more text")

    assert next(segmenter.segment(pieces(), lines=lines)).text == "Il dort."


@pytest.mark.parametrize("unit", ["mot ", "a", "a-", "(", "a@", "www.a.b/", "\u0301", "好"])
def test_text_without_an_end_is_cut_within_the_limits(trained, unit):
    text = unit * (130_000 // len(unit))
    sentences = list(trained.segment([text]))
    assert rebuild(sentences) == text
    assert len(sentences) > 1
    assert max(map(len, sentences)) <= LONGEST_SENTENCE_TOKENS
    assert max(len(form) for each in sentences for form in each.forms) <= MAX_WORD_CHARACTERS
    assert list(trained.segment(in_pieces(text, 7_001))) == sentences


def test_memory_does_not_grow_with_the_text(trained):
    peaks = []
    for count in (1, 10, 100):
        tracemalloc.start()
        for _ in islice(trained.segment(repeat("mot " * 1_000)), count):
            pass
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert all(later < 1.2 * earlier for earlier, later in pairwise(peaks[1:]))


def test_a_long_line_is_one_sentence_up_to_the_limit(trained):
    assert list(map(len, trained.segment(["Oui. " * 25_000], lines=True))) == [50_000]
    with pytest.raises(InputError, match=r"line 2.*tokens"):
        list(trained.segment(["a\n", "a " * (MAX_SENTENCE_WORDS + 1)], lines=True))
    with pytest.raises(InputError, match=r"line 1.*characters"):
        list(trained.segment(repeat("a" * 50_000), lines=True))
