from collections import Counter

import pytest
from in_definition.brute_force import attested, random_corpus, simulated, with_words
from scipy import stats

from tagchain.evaluation.in_definition.stream import TagStream
from tagchain.evaluation.in_definition.study import study_rules
from tagchain.fst.path_samples import sample_unattested
from tagchain.fst.rules import count_rules


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("p, q", [(1, 3), (2, 4), (3, 5), (4, 5)])
def test_a_large_sample_is_exactly_the_unattested_chains(seed, p, q):
    corpus = random_corpus(seed)
    sentences = with_words(corpus)
    samples = study_rules(sentences, max_q=5, halvings=0, samples=999, sample_at=((p, q),)).samples
    expected = simulated(corpus, p, q) - attested(corpus, q)
    assert sorted(tuple(sample.tags) for sample in samples) == sorted(expected)
    texts = [" ".join(word for word, _ in sentence) for sentence in sentences]
    for sample in samples:
        assert [word[0] for word in sample.words] == sample.tags
        assert all(any(" ".join(part) in text for text in texts) for part in sample.excerpts)


def test_draws_are_uniform():
    corpus = ["AAAB", "ABCA", "BB"]
    trie = count_rules(TagStream.encode(with_words(corpus), {}).labels, 4)
    draws = Counter(tuple(sample_unattested(trie, 2, 4, 1, seed)[0]) for seed in range(600))
    assert len(draws) == len(simulated(corpus, 2, 4) - attested(corpus, 4))
    assert stats.chisquare(list(draws.values())).pvalue > 0.01


def test_ranks_past_64_bits_reach_every_first_tag():
    every_pair = [[a, b] for a in "ABCDEFG" for b in "ABCDEFG"]
    study = study_rules(with_words(every_pair), max_q=40, samples=40, sample_at=((2, 40),))
    assert {sample.tags[0] for sample in study.samples} == set("ABCDEFG")


def test_excerpts_are_joined_on_a_shared_word():
    texts = ["the/D red/A", "old/A boats/N", "red/A kites/N"]
    sentences = [[tuple(item.split("/")) for item in text.split()] for text in texts]
    [sample] = study_rules(sentences, sample_at=((2, 3),)).samples
    assert sample.words == ["the", "red", "kites"]
