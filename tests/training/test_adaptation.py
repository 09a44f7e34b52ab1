"""`train --from`"""

from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from harbour import HARBOUR, harbour_tagger, run
from long_rules.moods import sentence, write_sources
from toy_language import SENTENCES, toy_tagger

from tagchain import TagchainError, Tagger
from tagchain.corpus.reading import read
from tagchain.fst.acceptor import compile_acceptor, steps
from tagchain.fst.weighted_rules import summed_over_suffixes
from tagchain.training.adaptation.new_tags import widened_rules

FORMAT_1 = Path(__file__).parents[1] / "model" / "format-1"
CORRECTED = "".join(
    f"{number}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t_\t_\t_\t_\n"
    for number, (form, lemma, upos, feats) in enumerate(
        [
            ("Ouf", "ouf", "INTJ", "_"),
            ("les", "_", "_", "_"),
            ("zorgaux", "zorgal", "NOUN", "Case=Voc"),
            ("dorment", "_", "VERB", "*"),
        ],
        1,
    )
)


@pytest.mark.parametrize("base", ["trained", "fr", FORMAT_1 / "lexicon.model"])
def test_new_words_tags_and_lemmas_are_learned_from_one_partly_tagged_sentence(base, tmp_path):
    if base == "trained":
        harbour_tagger().save(base := tmp_path / "base")
    (tmp_path / "fix.conllu").write_text(CORRECTED + "\n")
    result = run("train", tmp_path / "fix.conllu", "--from", base, "-o", tmp_path / "mine")
    assert result.exit_code == 0, result.stderr
    old, new = Tagger.load(base), Tagger.load(tmp_path / "mine")
    for context in (True, False)[: 1 + bool(old.model.finite_state)]:
        words = new.using(context=context).annotate("Ouf les zorgaux dorment")[0].words
        assert (words[0].upos, words[2].upos, words[2].lemma) == ("INTJ", "NOUN", "zorgal")
        assert words[2].feats == ("Case=Voc" if old.model.tagset.kind != "upos" else None)
    sentences = [sentence.forms for sentence in read(HARBOUR)]
    assert new.tag_sents(sentences) == old.tag_sents(sentences)
    assert new.knows(["zorgaux"]) == [True]
    assert new.model.origins[-1][:2] == ("adaptation", "fix.conllu")


@pytest.mark.parametrize("context", [True, False])
def test_a_tagset_of_its_own_gains_a_tag(context):
    corrections = [[("le", "DET"), ("zut", "oath")], [("porte", "VERB"), ("zut", "oath")]]
    adapted = toy_tagger(context=context).adapted(corrections)
    assert adapted.accuracy(corrections) == 1
    assert list(map(len, adapted.tag_sents(SENTENCES))) == list(map(len, SENTENCES))


def test_a_correction_that_rests_on_the_word_before_is_applied():
    names = ["@lena", "@tom_k", "@news24", "@bigsky", "@oakfarm", "@zed", "@mia9", "@harbourfm"]
    ending = [(":", "PUNCT"), ("nice", "ADJ"), ("day", "NOUN")]
    corrections = [[("RT", "X"), (name, "X"), *ending] for name in names]
    corrections += [[("thanks", "NOUN"), (name, "PROPN")] for name in names]
    english = Tagger.load("en")
    adapted = english.adapted(corrections)
    found = adapted.tag_sents([["RT", "@quinn", ":", "good", "news"], ["thanks", "@quinn"]])
    assert [pairs[1][1].split("|")[0] for pairs in found] == ["X", "PROPN"]
    assert adapted.model.search.pruning.sure_margin > english.model.search.pruning.sure_margin


def test_a_tagset_of_its_own_is_corrected_in_the_conllu_that_it_wrote(tmp_path):
    Tagger.train([[("owls", "n"), ("hoot", "v")]], n=1).save(tmp_path / "base")
    (tmp_path / "fix.conllu").write_text("1\tbats\t_\t_\tbeast" + "\t_" * 5 + "\n\n")
    arguments = "train", tmp_path / "fix.conllu", "--from", tmp_path / "base", "-o"
    assert "New tags (1): beast" in run(*arguments, tmp_path / "mine").stderr
    assert Tagger.load(tmp_path / "mine").tag(["bats"]) == [("bats", "beast")]
    assert "also an input" in run(*arguments, tmp_path / "base").stderr


@pytest.mark.parametrize("label", ["O", "B-MONTH"])
def test_a_span_model_loses_a_span_or_gains_a_label(label):
    tagger = Tagger.train([[("ask", "O"), ("May", "B-PER")], [("Al", "B-PER"), ("Roy", "I-PER")]])
    correction = [("in", "O"), ("May", label)]
    adapted = tagger.adapted([correction])
    for context in True, False:
        assert adapted.using(context=context).tag(["in", "May"]) == correction
    with pytest.raises(TagchainError, match="marks spans"):
        tagger.adapted([[("May", "NOUN")]])


def test_a_span_model_is_corrected_in_the_conllu_that_it_wrote(tmp_path):
    base, fix, mine = (tmp_path / name for name in ("base", "fix.conllu", "mine"))
    Tagger.train([[("ask", "O"), ("May", "B-PER")]]).save(base)
    (tmp_path / "text.txt").write_text("ask May")
    run("tag", "-m", base, tmp_path / "text.txt", "-o", fix)
    fix.write_text(fix.read_text().replace("B-PER", "B-MONTH"))
    run("train", fix, "--from", base, "-o", mine)
    assert Tagger.load(mine).tag(["ask", "May"]) == [("ask", "O"), ("May", "B-MONTH")]


def test_widened_rules_weigh_old_tags_as_before_and_a_new_one_as_its_nearest():
    rules = toy_tagger(context=True).model.rules[0].weighted
    count, nearest = rules.end_mark, 2
    widened = summed_over_suffixes(*widened_rules(rules, np.array([nearest]), np.array([[0, 0]])))
    old, new = map(compile_acceptor, (rules, widened))

    def cost(acceptor, labels):
        state, total = acceptor.start, 0
        for label in labels:
            (step,), (arc,) = steps(acceptor, *np.array([[state], [label]], np.int32))
            state, total = acceptor.target[arc], total + step
        return total + acceptor.final_cost[state]

    for labels in product(range(count), repeat=4):
        assert cost(new, labels) == pytest.approx(cost(old, labels), abs=1e-3)
    short = rules.trie.lengths() <= 2
    own = (rules.cost - rules.cost[rules.trie.suffix]) * short
    bigrams = compile_acceptor(summed_over_suffixes(rules.trie, own))
    for tag in range(count):
        assert cost(new, [count, tag, count]) == pytest.approx(
            cost(bigrams, [nearest, tag, nearest]), abs=1e-3
        )


def test_what_cannot_be_adapted_is_refused(tmp_path):
    with pytest.raises(TagchainError, match="only learned weights"):
        toy_tagger("counts").adapted([[("le", "DET")]])
    with pytest.raises(TagchainError, match="the tag 'NUON'"):
        harbour_tagger().adapted([[("port", "NUON")]])
    with pytest.raises(TagchainError, match="no tagged word"):
        harbour_tagger().adapted([[("port", None)]])
    result = run("train", HARBOUR, "--from", "fr", "-n", 3, "-o", tmp_path / "mine")
    assert result.exit_code == 2
    assert "drop -n" in result.stderr


def test_two_hundred_sentences_adapt_fr_to_old_law(corpora):
    def upos_accuracy(tagger, name):
        gold = list(read(corpora / name))
        found = tagger.tag_sents(sentence.forms for sentence in gold)
        pairs = zip(gold, found, strict=True)
        words = (both for s, own in pairs for both in zip(s.columns["upos"], own, strict=True))
        return np.mean([upos == tag.split("|")[0] for upos, (_, tag) in words])

    old = Tagger.load("fr")
    new = old.adapted(list(read(corpora / "fr_alts/train.conllu.gz"))[:200])
    assert upos_accuracy(new, "fr_alts/dev.conllu.gz") > 0.92
    sequoia = "fr_sequoia/test.conllu.gz"
    assert upos_accuracy(new, sequoia) > upos_accuracy(old, sequoia) - 0.006


def test_a_new_tag_takes_only_the_words_that_it_was_taught():
    old = Tagger.load("en")
    new = old.adapted([[("The", None), ("boat", None), ("sank", None), ("glub", "INTJ|NOISE")]])
    text = "The boat sank. Our cook sold the oars, and his brother bought a quince at the harbour."
    assert [s.columns["tag"] for s in new.annotate(text)] == [
        s.columns["tag"] for s in old.annotate(text)
    ]
    assert new.tag(["It", "went", "glub"])[2][1] == "INTJ|NOISE"


def test_train_learns_long_rules_and_adapting_keeps_them(tmp_path):
    corpus, lexicon, text = write_sources(tmp_path)
    options = "--tagset", "upos+feats", "--lexicon", lexicon, "--text", text
    assert run("train", corpus, *options, "-o", tmp_path / "model").exit_code == 0
    gold, tagger = [sentence(Random(seed)) for seed in range(200)], Tagger.load(tmp_path / "model")
    adapted = tagger.adapted([[("le", None), ("chat", None), ("hélas", "INTJ")]])
    assert adapted.tag(["le", "chat", "hélas"])[-1] == ("hélas", "INTJ")
    for context in (True, False):
        assert tagger.using(context=context).accuracy(gold) == 1
        assert adapted.using(context=context).accuracy(gold) == 1
