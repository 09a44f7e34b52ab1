"""Languages in which the search chooses the words: those without spaces, and those with clitics."""

import random
import unicodedata
from itertools import pairwise, product

import numpy as np
import pytest

from tagchain import Tagger
from tagchain.core.batch import Batch
from tagchain.core.raw_text import RawText
from tagchain.core.sentence import Multiword, Sentence
from tagchain.defaults import MAX_WORD_CHARACTERS
from tagchain.errors import ModelError
from tagchain.segmentation.unspaced import cutter
from tagchain.segmentation.words.contractions import Contractions, learn_contractions
from tagchain.storage.section import Section

# Made-up words that overlap, in Thai letters and in ideographs, so that many texts have two cuts.
WORDS = {
    "NOUN": ["山", "山水", "水火", "火", "木石山", "กข", "ขค", "ค"],
    "VERB": ["行", "行水", "見", "火見", "งก"],
    "PART": ["了", "石"],
}


def unspaced_sentence(chooser):
    tags = ["NOUN", "VERB", *["PART"] * chooser.randrange(2), *["NOUN"] * chooser.randrange(1, 3)]
    forms = [*(chooser.choice(WORDS[tag]) for tag in tags), "。"]
    return Sentence(forms, {"upos": [*tags, "PUNCT"]}, text="".join(forms))


@pytest.fixture(scope="module")
def unspaced(tmp_path_factory):
    chooser, path = random.Random(0), tmp_path_factory.mktemp("unspaced") / "model"
    Tagger.train([unspaced_sentence(chooser) for _ in range(150)], 3).save(path)
    return Tagger.load(path)


@pytest.fixture(scope="module")
def noise():
    """Text that the model is unsure of."""
    chooser = random.Random(1)
    letters = [*"山水火木石行見了กขคง" * 3, "未", " ", "12", "ab", "😀", "。"]
    return "".join(chooser.choices(letters, k=400))


def batch_of(tagger, text):
    return Batch.of_text(RawText.joined(list(tagger.pipeline.segmenter.scan([text]))))


def spans(sentences):
    return [pair for each in sentences for pair in zip(each.starts, each.ends, strict=True)]


def test_words_and_sentences_are_found_without_spaces(unspaced):
    chooser = random.Random(2)
    gold = [unspaced_sentence(chooser) for _ in range(40)]
    found = unspaced.annotate("".join(sentence.text for sentence in gold))
    assert [sentence.text for sentence in found] == [sentence.text for sentence in gold]
    assert sum(a.forms == b.forms for a, b in zip(found, gold, strict=True)) >= 34


def test_a_line_break_between_two_letters_parts_nothing(unspaced):
    text = "木石山見了山水。"
    (whole,) = unspaced.annotate(text)
    for place in range(1, len(text) - 1):
        (broken,) = unspaced.annotate(f"{text[:place]}\n{text[place:]}")
        assert broken.forms == whole.forms
        assert broken.ends[-1] == len(text) + 1


def test_marks_that_training_never_met_stand_apart(unspaced):
    assert unspaced.annotate("“山”（水）")[0].forms == list("“山”（水）")


def test_the_search_may_overrule_the_character_model_and_offsets_follow(unspaced, noise):
    found = unspaced.annotate(noise)
    assert spans(found) != spans(unspaced.model.segmenter.segment([noise]))
    assert [noise[a:b] for a, b in spans(found)] == [form for s in found for form in s.forms]
    parts = (s.leading + "".join(map(str.__add__, s.forms, s.spaces)) for s in found)
    assert "".join(parts) == noise


def test_every_edge_lies_on_a_path_that_spells_its_sentence(unspaced, noise):
    batch = batch_of(unspaced, noise)
    graph = unspaced.pipeline.decode(batch).graph
    edges, forms = graph.edges, [graph.forms[form] for form in graph.edge_forms()]
    assert len(forms) > len(batch.tokens)
    for text, bounds in zip(batch.raw.sentence_texts(), pairwise(edges.first_edge), strict=True):
        spelt = {0: ""}
        for edge in range(*bounds):
            so_far = spelt[edges.source[edge]] + forms[edge]
            assert spelt.setdefault(edges.target[edge], so_far) == so_far
        assert spelt[max(spelt)] == text.replace(" ", "")
        assert set(edges.source[slice(*bounds)]) == set(range(max(spelt)))


def test_openfst_finds_the_same_paths(unspaced, noise):
    pytest.importorskip("pynini")
    batch = batch_of(unspaced, noise)
    ours, theirs = unspaced.using(exact=True), unspaced.using(engine="openfst")
    assert ours.pipeline.decode(batch).paths.cost == pytest.approx(
        theirs.pipeline.decode(batch).paths.cost, abs=0.01
    )


def test_the_n_best_paths_have_their_own_cuts(unspaced, noise):
    tagger = unspaced.using(confidence=True, exact=True)
    ranked = tagger.pipeline.run_ranked(batch_of(tagger, noise), 5)
    by_rank = [zip(batch.sentences(), has_rank, strict=True) for batch, has_rank in ranked]
    lists = [[each for each, has_rank in ranks if has_rank] for ranks in zip(*by_rank, strict=True)]
    assert spans(ranks[0] for ranks in lists) == spans(tagger.annotate(noise))
    assert any(len({tuple(each.forms) for each in ranks}) > 1 for ranks in lists)
    for each in (each for ranks in lists for each in ranks):
        assert [noise[a:b] for a, b in spans([each])] == each.forms
        assert len(each.columns["confidence"]) == len(each.forms)


def test_slicing_changes_neither_tokens_nor_rivals(unspaced, noise):
    pieces = [noise[start : start + 7] for start in range(0, len(noise), 7)]
    whole, sliced = (RawText.joined([*unspaced.model.segmenter.scan(p)]) for p in ([noise], pieces))
    assert (whole.starts.tolist(), whole.rivals.tolist()) == (
        sliced.starts.tolist(),
        sliced.rivals.tolist(),
    )


def test_an_entry_of_the_dictionary_is_one_token(unspaced):
    tagger = unspaced.using(dictionary={"水行見": "PART"})
    (sentence,) = tagger.pipeline.run(batch_of(tagger, "山水行見火。")).sentences()
    assert sentence.forms == ["山", "水行見", "火", "。"]


@pytest.mark.parametrize("unit", ["未", "a1"])
def test_a_text_without_an_end_stays_within_the_limits(unspaced, unit):
    text = unit * 12_000
    forms = [form for sentence in unspaced.annotate(text) for form in sentence.forms]
    assert "".join(forms) == text
    assert max(map(len, forms)) <= MAX_WORD_CHARACTERS


def test_the_cost_of_each_span_is_that_found_by_brute_force():
    numbers, size, used = np.random.default_rng(0), 5, 2
    weights = numbers.integers(-60, 60, (size, cutter.COLUMNS)).astype(np.int8)
    transitions = numbers.integers(-60, 60, (cutter.LABELS, cutter.MIDDLE)).astype(np.float32)
    unused = np.arange(cutter.LABELS) % cutter.CATEGORIES >= used
    transitions[unused], transitions[:, unused[: cutter.MIDDLE]] = -4000, -4000
    weights[:, np.flatnonzero(unused)] = -127

    def score(words, categories):
        labels = []
        for (start, end), category in zip(words, categories, strict=True):
            long = [cutter.FIRST, *[cutter.MIDDLE] * (end - start - 2), cutter.LAST]
            labels += [place + category for place in (long if end - start > 1 else [cutter.ALONE])]
        own = (
            int(row[label]) + int(row[cutter.LABELS + label // cutter.CATEGORIES])
            for row, label in zip(weights, labels, strict=True)
        )
        return sum(own) + sum(transitions[a, b] for a, b in pairwise(labels) if b < cutter.MIDDLE)

    through, paths = {}, []
    for cuts in product((False, True), repeat=size - 1):
        words = list(pairwise([0, *(np.flatnonzero(cuts) + 1).tolist(), size]))
        choices = product(range(used if words[1:] else cutter.CATEGORIES), repeat=len(words))
        paths.append((max(score(words, choice) for choice in choices), words))
        through |= {word: max(through.get(word, -np.inf), paths[-1][0]) for word in words}
    best, best_words = max(paths)
    expected = [
        [start, end - 1, (best - total) * cutter.GRADES // cutter.RIVAL_MARGIN]
        for (start, end), total in sorted(through.items())
        if best - total < cutter.RIVAL_MARGIN and (start, end) not in best_words
    ]
    blank, free = np.zeros(size, np.int64), np.zeros(size, np.int8)
    units = cutter.Units(np.array([0, size]), blank, blank, free)
    found = cutter.decode(units, np.arange(size, dtype=np.int32)[:, None], weights, transitions)
    assert np.flatnonzero(found.starts_word).tolist() == [start for start, _ in best_words]
    assert found.rivals.tolist() == expected != []


@pytest.mark.parametrize("name", ["weights", "transitions", "categories"])
def test_a_damaged_character_model_is_refused(unspaced, name):
    fields = unspaced.model.segmenter.cutter.to_fields()
    with pytest.raises(ModelError, match=name):
        cutter.Cutter.from_section(Section(fields | {name: fields[name][1:]}))


def with_clitics(*tokens):
    """A sentence from pairs of a token and its words, each of which is `form/TAG`."""
    sentence = Sentence([], {"upos": []})
    for token, words in tokens:
        forms, tags = zip(*(word.split("/") for word in words.split()), strict=True)
        if len(forms) > 1:
            sentence.multiwords.append(Multiword(len(sentence), len(sentence) + len(forms), token))
        sentence.forms += forms
        sentence.columns["upos"] += tags
    return sentence


@pytest.fixture(scope="module")
def clitic_corpus():
    stems = ["".join(letters) for letters in product("bdfgp", "aiu", "nt")]
    return [
        with_clitics(*tokens)
        for s in stems
        for tokens in (
            [("yo", "yo/PRON"), (f"{s}arlo", f"{s}ar/VERB lo/PRON")],
            [("yo", "yo/PRON"), (f"{s}ar", f"{s}ar/VERB"), (f"{s}ulo", f"{s}ulo/NOUN")],
            [("yo", "yo/PRON"), (f"{s}ándose", f"{s}ando/VERB se/PRON")],
            [("yo", "yo/PRON"), (f"{s}árselo", f"{s}ar/VERB se/PRON lo/PRON")],
            [("yo", "yo/PRON"), (f"{s}ê-me", f"{s}ê/VERB me/PRON")],
            [(f"wa{s}ik", f"wa/CCONJ {s}ik/NOUN"), (f"wall{s}", f"wall{s}/NOUN")],
        )
    ]


def test_clitics_come_off_hosts_that_training_never_met(clitic_corpus):
    found = Tagger.train(clitic_corpus, 3).annotate(
        "yo zomarlo\nyo zomar zomulo\nyo zomándose\nyo zomárselo\nyo zomê-me\nWazomik wallzom",
        lines=True,
    )
    assert [" ".join(sentence.forms) for sentence in found] == [
        "yo zomar lo",
        "yo zomar zomulo",
        "yo zomando se",
        "yo zomar se lo",
        "yo zomê me",
        "Wa zomik wallzom",
    ]
    assert found[3].tokens[1][:3] == ("zomárselo", 43, 52)


def test_affixes_are_saved_and_their_names_listed(clitic_corpus):
    learned = learn_contractions([clitic_corpus])
    assert Contractions.from_section(Section(learned.to_fields())) == learned
    readings = learned.readings_of(unicodedata.normalize("NFD", "wazomárselo"))
    assert ("wa", "zomar", "se", "lo") in [words for _, words in readings]
    assert {name for name, _ in readings} <= set(learned.reading_names())
