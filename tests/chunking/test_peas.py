import random
from html.parser import HTMLParser
from itertools import pairwise

import numpy as np
import pytest
from nltk.chunk import ChunkScore, conlltags2tree
from scipy.optimize import linear_sum_assignment

from tagchain.chunking.labels import chunks_of
from tagchain.core.sentence import Sentence
from tagchain.core.span_labels import chunks_in
from tagchain.corpus.annotated.inline import INLINE
from tagchain.corpus.source import Source
from tagchain.errors import InputError
from tagchain.evaluation.chunks.baseline import baseline
from tagchain.evaluation.chunks.documents import Document, read_documents
from tagchain.evaluation.chunks.report import chunk_report
from tagchain.evaluation.chunks.scoring import CRITERIA, Evaluation, count_matches
from tagchain.evaluation.chunks.summary import as_json


def document(text, name="press_1.xml"):
    return Document(name, list(INLINE.parse([text], Source())))


def evaluate(reference, system):
    return Evaluation([document(reference)], {"s": [document(system)]})


def random_labels(rng, length):
    return rng.choices(["O", "B-NP", "I-NP", "I-NP", "B-VP", "I-VP"], k=length)


def random_text(rng, sentences):
    words = ["".join(rng.choices("abcde", k=3)) for _ in range(60)]
    lengths = [rng.randint(3, 20) for _ in range(sentences)]
    return [Sentence(rng.choices(words, k=n), {"chunk": random_labels(rng, n)}) for n in lengths]


def test_strict_scores_equal_nltk_s_on_any_labels():
    rng = random.Random(0)
    reference = random_text(rng, 200)
    system = [Sentence(s.forms, {"chunk": random_labels(rng, len(s))}) for s in reference]
    theirs = ChunkScore()
    for pair in zip(reference, system, strict=True):
        rows = (
            [(w, "_", c) for w, c in zip(s.forms, s.columns["chunk"], strict=True)] for s in pair
        )
        theirs.score(*map(conlltags2tree, rows))
    ours = Evaluation([Document("a", reference)], {"s": [Document("a", system)]}).score("s")
    assert ours.correct > 0
    assert (ours.precision, ours.recall, ours.f1) == pytest.approx(
        (theirs.precision(), theirs.recall(), theirs.f_measure())
    )


def test_the_conll_2000_baseline_has_its_published_scores(corpora):
    test, train = (
        read_documents(corpora / f"conll2000/{name}.txt.gz") for name in ("test", "train")
    )
    system = [Document("b", baseline(test[0].sentences, train[0].sentences))]
    score = Evaluation(test, {"b": system}).score("b")
    assert [round(100 * x, 2) for x in (score.precision, score.recall, score.f1)] == [
        72.58,
        82.14,
        77.07,
    ]


def test_the_baseline_never_learns_from_the_sentence_that_it_labels():
    sentences = [Sentence(["x"], {"tag": ["N"], "chunk": ["B-GN"]}) for _ in range(9)]
    sentences.append(Sentence(["y"], {"tag": ["V"], "chunk": ["B-NV"]}))
    assert list(map(chunks_of, baseline(sentences))) == [[("GN", 0, 1)]] * 9 + [[]]


@pytest.mark.parametrize(
    ("criterion", "matches"),
    [
        ("strict", lambda a, b: a == b),
        ("within_one", lambda a, b: abs(a.first - b.first) <= 1 and abs(a.end - b.end) <= 1),
        ("overlap", lambda a, b: a.first < b.end and b.first < a.end),
    ],
)
def test_matching_is_the_largest_one_to_one(criterion, matches):
    rng = random.Random(1)
    for _ in range(500):
        ours, theirs = (chunks_in(["B-X", *rng.choices(["O", "B-X", "I-X"], k=14)]) for _ in "ab")
        table = np.array([[matches(a, b) for b in theirs] for a in ours])
        best = table[linear_sum_assignment(table, maximize=True)].sum()
        assert count_matches(ours, theirs, CRITERIA[criterion]) == best


def test_relaxed_boundaries_still_need_the_label():
    evaluation = evaluate(
        "<GN> a b </GN> c <GP> d e f </GP> <NV> g </NV>",
        "<GN> a b c </GN> d e <GP> f </GP> <GA> g </GA>",
    )
    assert [evaluation.score("s", name).correct for name in CRITERIA] == [0, 1, 2]


REFERENCE = """<NV> Il part </NV> <GP> du port </GP> <GR> tout_de_suite </GR> .
<GN> L' œuvre </GN> <NV> coûte </NV> <GN> 12\u00a0500 euros </GN> ."""


@pytest.mark.parametrize(
    "system",
    [
        REFERENCE.replace("\n", " "),
        REFERENCE.replace("</NV> ", "</NV>\n"),
        REFERENCE.replace("_", " ").replace("\u00a0", " "),
        REFERENCE.replace("L' œuvre", "L’oeuvre"),
        REFERENCE.replace("du", "de le"),
        REFERENCE.lower()
        .replace("<gn>", "<GN>")
        .replace("</gn>", "</GN>")
        .replace("nv>", "NV>")
        .replace("gp>", "GP>")
        .replace("gr>", "GR>"),
    ],
)
def test_other_sentences_tokens_and_spellings_cost_nothing(system):
    evaluation = evaluate(REFERENCE, system)
    assert evaluation.score("s") == (6, 6, 6)
    assert not evaluation.systems["s"].alignment.reference_unaligned


def test_a_chunk_across_two_reference_sentences_is_one_wrong_chunk():
    assert evaluate("<GN> a </GN>\n<GN> b </GN>", "<GN> a b </GN>").score("s") == (2, 1, 0)


def test_what_is_missing_or_extra_is_reported():
    system = "<GN> Sommaire </GN> <GA> général </GA>\n" + REFERENCE.partition("\n")[0]
    evaluation = evaluate(REFERENCE, system)
    assert evaluation.score("s") == (6, 3, 3)
    assert as_json(evaluation)["systems"]["s"]["alignment"] == {
        "reference_forms_unaligned": 6,
        "system_forms_unaligned": 2,
        "forms_respelled": 0,
        "system_chunks_dropped": 2,
        "stretches": [
            {"only_in": "reference", "text": "L' œuvre coûte 12 500 euros .", "sentence": 2},
            {"only_in": "system", "text": "Sommaire général", "sentence": 1},
        ],
    }


def test_a_long_text_realigns_after_lost_sentences_and_new_breaks():
    rng = random.Random(2)
    reference = random_text(rng, 1500)
    for sentence in reference:
        sentence.columns["chunk"][0] = "B-NP"
    kept = [sentence for at, sentence in enumerate(reference) if at % 50 != 7]
    system = [
        Sentence(
            [form for s in kept[a:b] for form in s.forms],
            {"chunk": [x for s in kept[a:b] for x in s.columns["chunk"]]},
        )
        for a, b in pairwise(range(0, len(kept) + 3, 3))
    ]
    score = Evaluation([Document("a", reference)], {"s": [Document("a", system)]}).score("s")
    assert score.correct >= 0.999 * sum(len(chunks_of(sentence)) for sentence in kept)


def test_another_text_is_refused():
    with pytest.raises(InputError, match="not the same text"):
        evaluate(REFERENCE, "<GN> Trois mouettes </GN> <NV> crient </NV> <GR> fort </GR> .")
    with pytest.raises(InputError, match="has no sentences"):
        evaluate(REFERENCE, "")


def test_genres_come_from_file_names_and_files_pair_by_name():
    oral, mail = (
        document("<NV> on y va </NV>", "oral_delic_1.xml"),
        document("<GN> Salut </GN>", "mail_9.xml"),
    )
    system = [document("Salut", "mail_9.bio"), oral._replace(name="oral_delic_1.bio")]
    evaluation = Evaluation([oral, mail], {"s": system})
    assert {genre: evaluation.score("s", genre=genre).f1 for genre in evaluation.genres} == {
        "oral": 1,
        "mail": 0,
    }


def test_a_clearly_better_system_is_significant_and_an_equal_one_is_not():
    rng = random.Random(3)
    reference = [Document("a", random_text(rng, 40))]
    worse = [
        Sentence(s.forms, {"chunk": random_labels(rng, len(s))}) for s in reference[0].sentences
    ]
    systems = {"worse": [Document("a", worse)], "right": reference, "same": reference}
    differences = Evaluation(reference, systems).differences()
    assert differences["worse", "right"].significant
    assert differences["worse", "right"].difference > 0.5
    assert differences["right", "same"].p_value == 1


def test_the_report_has_two_charts_and_shows_disagreements_as_text():
    form = "&#60;script>"
    systems = {"<i>": [document(f"<GN> le </GN> {form} <NV> dort </NV>")]}
    page = chunk_report(
        Evaluation([document(f"<GN> le {form} </GN> <NV> dort </NV>")], systems)
    ).html()
    elements = []
    parser = HTMLParser()
    parser.handle_starttag = lambda element, attributes: elements.append(element)
    parser.feed(page)
    assert elements.count("img") == elements.count("mark") == 2
    assert not {"script", "i"} & set(elements)
    assert "<mark><b>GN</b>&nbsp;le &lt;script&gt;</mark>" in page
