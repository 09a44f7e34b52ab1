from collections import Counter

import pytest
from in_definition.brute_force import attested, random_corpus, simulated, with_words

from tagchain.errors import InputError
from tagchain.evaluation.in_definition.measures import optimal_length
from tagchain.evaluation.in_definition.stream import TagStream
from tagchain.evaluation.in_definition.study import study_rules
from tagchain.fst.rule_coverage import longest_accepting
from tagchain.fst.rules import count_rules


@pytest.mark.parametrize("seed", range(25))
def test_counts_equal_those_of_sets(seed):
    corpus, other = random_corpus(seed), random_corpus(-seed - 99, "ABD")
    for part, options in ((corpus[:1], {"part": 1}), (other, {"rules_from": with_words(other)})):
        measures = study_rules(with_words(corpus), max_p=4, max_q=6, samples=0, **options).measures
        for p in range(1, 5):
            expected = {}
            for q in range(p + 1, 7):
                seen, chains = attested(corpus, q), simulated(corpus, p, q)
                from_part = simulated(part, p, q)
                sets = chains, chains & seen, from_part, from_part & seen
                expected[q] = tuple(map(len, sets))
            assert measures.chainings[p] == expected
            assert measures.pooled(p) == tuple(map(sum, zip(*expected.values(), strict=True)))


@pytest.mark.parametrize("seed", range(40))
def test_the_census_covers_lengths_past_the_trie(seed):
    corpus = random_corpus(seed)
    measures = study_rules(with_words(corpus), max_q=2 + seed % 5, halvings=0).measures
    rules = Counter(tuple(s[i:j]) for s in corpus for j in range(len(s) + 1) for i in range(j))
    rules = {rule: count for rule, count in rules.items() if None not in rule}
    assert measures.attested == Counter(map(len, rules))
    repeated = [len(rule) for rule, count in rules.items() if count > 1]
    assert measures.longest_repeated == max(repeated, default=0)


def test_one_tag_repeated_through_a_very_long_sentence():
    measures = study_rules([[("ha", "INTJ")] * 50_000], halvings=0).measures
    assert measures.attested == dict.fromkeys(range(1, 50_001), 1)
    assert measures.longest_repeated == 49_999


def test_counts_are_exact_far_past_64_bits():
    every_pair = [[a, b] for a in "ABCDEFG" for b in "ABCDEFG"]
    measures = study_rules(with_words(every_pair), max_q=400, max_p=3, halvings=0).measures
    assert [c.simulated for c in measures.chainings[2].values()] == [7**q for q in range(3, 401)]
    assert measures.chainings[3][4].intrinsic is None


@pytest.mark.parametrize("p, q", [(2, 5), (3, 9), (4, 7)])
def test_counts_equal_the_paths_of_an_openfst_intersection(p, q):
    pynini = pytest.importorskip("pynini")
    corpus = random_corpus(5, "ABC")
    any_tag = pynini.union("A", "B", "C")
    anything = any_tag.star
    rules = pynini.union(*map("".join, attested(corpus, p)))
    unattested = (any_tag**p).optimize() - rules.optimize()
    chains = (any_tag**q).optimize() - (anything + unattested + anything).optimize()
    expected = len(set(chains.optimize().paths().istrings()))
    assert study_rules(with_words(corpus)).measures.chainings[p][q].simulated == expected > 0


@pytest.mark.parametrize(
    "values, expected",
    [
        ([0.5, 1, 0.9, 1, 1], 4),
        ([0.5, 1, None], 2),
        ([1, 0.99], None),
        ([0.5, None], None),
    ],
)
def test_the_optimal_length_must_hold_to_the_end(values, expected):
    assert optimal_length(dict(enumerate(values, 1)), 0.99) == expected


def test_growth_repeats_the_study_on_beginnings_of_the_corpus():
    corpus = with_words([tags for seed in range(6) for tags in random_corpus(seed)])
    growth = study_rules(corpus, halvings=2, part=0.5).growth
    beginnings = [corpus[: len(corpus) // divisor] for divisor in (4, 2, 1)]
    assert growth == [study_rules(beginning, part=0.5).measures for beginning in beginnings]


def test_shuffling_keeps_tags_and_lengths_and_loses_order():
    corpus = with_words(["ABCDEF", "ABC"] * 50)
    stream = TagStream.encode(corpus, {})
    shuffled = stream.shuffled(0).labels
    assert sorted(shuffled) == sorted(stream.labels)
    assert ((shuffled < 0) == (stream.labels < 0)).all()
    study = study_rules(corpus)
    assert study.shuffled_curve[1] > 0.9 > study.measures.curve[1]


@pytest.mark.parametrize("seed", range(15))
def test_strict_acceptance_follows_its_definition(seed):
    corpus, held_out = random_corpus(seed), random_corpus(seed + 99, "AAABBBCCD")
    numbers = {}
    trie = count_rules(TagStream.encode(with_words(corpus), numbers).labels, 6)
    longest = longest_accepting(trie, TagStream.encode(with_words(held_out), numbers).labels)
    for n in range(1, 7):
        windows = [(min(n, len(tags)), tags) for tags in held_out]
        expected = [attested([tags], k) <= attested(corpus, k) for k, tags in windows]
        assert (longest >= n).tolist() == expected


@pytest.mark.parametrize(
    "options",
    [
        {"max_q": 1},
        {"threshold": 99},
        {"part": 3},
        {"rules_from": [[("z", "Z")]]},
        {"sample_at": ((4, 4),)},
    ],
)
def test_bad_settings_are_refused(options):
    with pytest.raises(InputError, match="--"):
        study_rules(with_words(["AB", "BA"]), **options)
