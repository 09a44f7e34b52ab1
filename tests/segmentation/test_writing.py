"""Text as people write it, under the conventions of the bundled models."""

import tracemalloc
import unicodedata
from itertools import repeat
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagchain import Tagger
from tagchain.core.batch import Batch, sentences_of
from tagchain.core.normalisation import composed
from tagchain.core.raw_text import RawText
from tagchain.errors import InputError
from tagchain.segmentation.conventions import Conventions
from tagchain.segmentation.training import train_segmenter

FOLDER = Path(__file__).parents[2] / "scripts" / "conventions"
WORDS = "gouvernement peut-être porte monnaie rends le telle tel going sin sing cabin"


@pytest.fixture(scope="module")
def splitters(treebank):
    common = treebank("then we saw the end and nous aussi|.") * 40
    return {
        name: train_segmenter([common], 0, Conventions.read(FOLDER / f"{name}.toml"), [WORDS])
        for name in ("en", "fr")
    }


@pytest.fixture(scope="module")
def taggers():
    return {name: Tagger.load(name) for name in ("en", "fr")}


def forms(segmenter, text):
    return [form for sentence in segmenter.segment([text]) for form in sentence.forms]


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "Lindqvist et al. (1998) disagree, as Thm. 4, Fig. S2 and Eq. (7) show."),
        ("en", "Read vol. II with Gov. Hale.| We ate a fig.| The rest was sold."),
        ("fr", "Voyez la fig. 12 et le t. III, av. J.-C., chez Mgr. Affre."),
        ("en", "It rained.|Nobody came.|I left Oslo.|The end!|Really."),
        ("en", "Import java.util.List or call System.Exit(1) for Mr.Hale."),
        ("en", 'We left at 5.|Then we said "no".|The end came (late).|We saw it.'),
        ("en", "Choose:\n|(a) this one\n|(b) that one"),
        ("en", "Wir nehmen z. B. Brot, d. h. wenig.| Das reicht."),
        ("fr", "Il est là.|L'autre attend?|Non."),
        ("en", "Bring these:\n|- a rope\n|- two lamps\n|Then wait."),
        ("en", "Steps\n|1. Find the art\n|2. Frame it.\n|3) hang it\n|a) high"),
        (
            "en",
            "The storm that had been rising all day over the hills\n- a big one - broke in\n1987.",
        ),
        ("fr", "• un\n|• deux qui\n  continue\n|▪ Trois"),
        ("en", '"Who is it?" Aunt Jo called.| "Me!" Mr. Hale said.| "Why?"| She left.'),
        ("en", "He wrote _The End._| _Then_ we saw it."),
        ("en", "The tide rose.[4][b]| Boats sank.³| None came back.[note 2]| We left."),
        ("fr", "La digue a rompu.12| Le port ferma. [3]| Voir chap.12 ici."),
        ("en", "The tent leaks. 🙃| We bought tape 🎉| The rain stopped. :)"),
        ("en", "@ada: Look at this\n> We saw it"),
        ("en", "We chose option C.| Costs fell.| Ask Ida B. Wells or J. A. Roth."),
        ("en", "Doors open at 7 p.m. Friday or 9 a.m. CET.| We shut at 6 p.m.| Then we eat."),
        ("en", "The wind runs down the empty lane\nAnd shakes the gate."),
        ("fr", "你好。|“走吧！”|他走了。"),
    ],
)
def test_sentences(splitters, language, marked):
    found = splitters[language].segment([marked.replace("|", "")])
    assert [sentence.text for sentence in found] == list(map(str.strip, marked.split("|")))


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("fr", "Prête|-m'|en un chef-d'œuvre|, va|-t'|en|, mène|-l'|y"),
        ("fr", "les élu·e·s|, les acteur.rice.s|, un(e) ami(e)s et des citoyen.ne.s|."),
        ("en", "(|@ada_92|, #night_sky|) and _|#maps|_ at a@b.org"),
        ("en", "I am goin' and vibin' to the cabin|'|."),
        ("en", "It is '|a sin|' to sin' so"),
        ("en", "ok|😀|😀|#️⃣ ^^ -_- <3 :))"),
        ("en", "see x² and km²|, the mill|²|, a weir|.|[12] or a|[|0|]"),
        ("en", "use F#|, C++|, VB.NET and Vue.js|."),
        ("fr", "un Je-ne-sais-quoi|, le sais|-tu"),
        ("en", "a **|bold|** _|word|_|, and snake_case"),
    ],
)
def test_tokens(splitters, language, marked):
    assert forms(splitters[language], marked.replace("|", "")) == marked.replace("|", " ").split()


@pytest.mark.parametrize("end", ["\n", "\r\n", " \n   "])
@pytest.mark.parametrize(
    ("broken", "expected"),
    [
        ("gouver-/nement", "gouvernement"),
        ("GOUVER-/NEMENT", "GOUVERNEMENT"),
        ("libel-/lule", "libellule"),
        ("libel\u00ad/lule", "libellule"),
        ("libel¬/lule", "libellule"),
        ("tel-/le", "telle"),
        ("peut-/être", "peut-être"),
        ("porte-/monnaie", "porte-monnaie"),
        ("Saint-/Malo", "Saint-Malo"),
        ("rends-/le", "rends -le"),
        ("dort-/il", "dort -il"),
        ("micro-/et macro", "micro - et macro"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(splitters, broken, expected, end):
    text = f"Le {broken.replace('/', end)} ici"
    (sentence,) = splitters["fr"].segment([text])
    assert sentence.forms == ["Le", *expected.split(), "ici"]
    assert (sentence.starts[1], sentence.ends[-2]) == (3, len(text) - 4)
    assert "".join(sentence.text.split()) == "".join(sentence.forms)


def test_lines_are_never_joined(splitters):
    assert len(list(splitters["fr"].segment(["gouver-\nnement"], lines=True))) == 2


def test_a_model_of_format_1_keeps_entries_whole_too():
    old = Tagger.load(Path(__file__).parents[1] / "model" / "format-1" / "learned.model")
    assert forms(old.model.segmenter.keeping(["C++", "Le Havre"]), "Le Havre, C++") == [
        "Le Havre",
        ",",
        "C++",
    ]


def test_the_entries_of_a_dictionary_are_single_tokens(taggers):
    words = ("New York", "well-known", "C++", "node.js", "IL-2", "St. John of the Cross. II")
    tagger = taggers["en"].using(dictionary=dict.fromkeys(words, "SYM"))
    text = "Well-known New\n  York has C++, node.js, IL-2, not IL-23; St. John of the Cross. II"
    (sentence,) = tagger.annotate(text)
    kept = [word.form for word in sentence.words if word.upos == "SYM"]
    assert kept == ["Well-known", "New York", *words[2:]]
    assert text[sentence.starts[1] : sentence.ends[1]] == "New\n  York"


FRAGMENTS = """gouver nement peut être goin Il Tom asked Mr fig New York 1 2 e s m en p
[ ] ² 😀 : ¬ @ # • “ ” 好 。"""
texts = st.lists(
    st.sampled_from([*FRAGMENTS.split(), *"..?--'\"_*()\r\n\n\0     ", "-\n"]), max_size=40
).map("".join)


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(text=texts, language=st.sampled_from(["en", "fr"]), size=st.integers(1, 7))
def test_slicing_changes_nothing_and_offsets_cover_the_text(splitters, text, language, size):
    segmenter = splitters[language].keeping(["New York", "1. 2. Il"])
    whole = list(segmenter.segment([text]))
    pieces = [text[start : start + size] for start in range(0, len(text), size)]
    assert list(segmenter.segment(pieces)) == whole
    assert list(sentences_of([RawText.joined([*segmenter.scan(pieces)])])) == whole
    rebuilt = ""
    for each in whole:
        rebuilt += each.leading
        for form, start, end, space in zip(
            each.forms, each.starts, each.ends, each.spaces, strict=True
        ):
            assert not (set(form) & set("\r\n") or space.strip())
            assert "".join(text[start:end].replace("-", "").replace("¬", "").split()) == "".join(
                form.replace("-", "").replace("¬", "").split()
            )
            rebuilt += text[start:end] + space
    assert rebuilt == (text if text.strip() else "")


def analysis(tagger, text):
    return [(word.tag, word.lemma) for sentence in tagger.annotate(text) for word in sentence.words]


@pytest.mark.parametrize(
    ("language", "written", "plain"),
    [
        ("en", "We were paddlin' home.", "We were paddling home."),
        ("en", "\u202aShe can't\u200e lift the cra\u200cte\u202c.", "She can't lift the crate."),
        ("fr", "Les boulanger·ère·s sont fatigué.e.s.", "Les boulangers sont fatigués."),
        ("fr", "Le gouver-\nnement recule.", "Le gouvernement recule."),
    ],
)
def test_a_spelling_is_read_as_the_plain_one(taggers, language, written, plain):
    assert analysis(taggers[language], written) == analysis(taggers[language], plain)


def test_marks_of_italics_change_no_tag(taggers):
    tagger, text = taggers["fr"].using(confidence=True), "_La_ porte du _Vieux Port_ *ferme*."
    found = analysis(tagger, text)
    marks = [pair for pair in found if pair[0] == "PUNCT" and pair[1] in "_*"]
    assert len(marks) == 6
    plain = analysis(tagger, "La porte du Vieux Port ferme.")
    assert [pair for pair in found if pair not in marks] == plain
    batch = Batch.of_text(RawText.joined([*tagger.pipeline.segmenter.scan(text)]))
    (best,) = next(tagger.pipeline.run_ranked(batch, 2))[0].sentences()
    assert [(word.tag, word.lemma) for word in best.words] == found


def test_contractions_stack(taggers):
    (sentence,) = taggers["en"].annotate("They couldn’t’ve and she'd've.")
    assert sentence.forms == ["They", "could", "n’t", "’ve", "and", "she", "'d", "'ve", "."]


def test_an_unknown_key_in_conventions_is_refused(tmp_path):
    (tmp_path / "x.toml").write_text('leeding = "dr"')
    with pytest.raises(InputError, match="leeding"):
        Conventions.read(tmp_path / "x.toml")


@pytest.mark.parametrize(("opening", "space"), [("", " "), ("Oui", " "), ("Oui.", "\n")])
def test_endless_white_space_is_refused(splitters, opening, space):
    tracemalloc.start()
    with pytest.raises(InputError, match=r"line \d+.*white-space"):
        list(splitters["fr"].segment([opening, *repeat(space * 100_000, 1_000)]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6


def test_long_texts_compose_as_short_ones_do():
    text = unicodedata.normalize("NFD", "été-à-Nîmes/" * 100)
    assert composed(text) == unicodedata.normalize("NFC", text)
    marks = "a" + "\u0301\u0323" * 2_000
    assert sorted(unicodedata.normalize("NFD", composed(marks))) == sorted(marks)
