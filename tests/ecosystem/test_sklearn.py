import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from tagchain import TagchainError
from tagchain.ecosystem.sklearn import TaggerEstimator


@pytest.fixture(scope="module")
def corpus(tagged_sentences):
    words = [[word for word, _ in sentence] for sentence in tagged_sentences]
    return words, [[tag for _, tag in sentence] for sentence in tagged_sentences]


def test_grid_search_finds_that_rules_settle_what_the_word_alone_cannot(corpus):
    grid = {"n": np.array([1, 3])}
    search = GridSearchCV(TaggerEstimator(context=False), grid, cv=3, error_score="raise")
    search.fit(*corpus)
    without_rules, with_rules = search.cv_results_["mean_test_score"]
    assert without_rules < 0.95 < with_rules
    assert search.best_estimator_.tagger_.model.settings.n == 3
    assert search.predict([["the", "fish", "fish", "."]]) == [["DET", "NOUN", "VERB", "PUNCT"]]


def test_cross_validation_gives_the_same_scores_in_two_processes(corpus):
    estimator = TaggerEstimator(n=1, context=False)
    serial, parallel = (
        cross_val_score(estimator, *corpus, cv=2, n_jobs=jobs, error_score="raise").tolist()
        for jobs in (1, 2)
    )
    assert serial == parallel


def test_the_score_is_word_accuracy(corpus):
    words, tags = corpus
    estimator = TaggerEstimator(n=1, context=False).fit(words, tags)
    expected = accuracy_score(np.concatenate(tags), np.concatenate(estimator.predict(words)))
    assert estimator.score(words, tags) == pytest.approx(expected)
    assert expected < 1


def test_a_clone_keeps_the_parameters_and_a_pickle_the_model_too(corpus):
    estimator = TaggerEstimator(4, weights="counts", min_count=1, seed=7).fit(*corpus)
    words = corpus[0]
    assert pickle.loads(pickle.dumps(estimator)).predict(words) == estimator.predict(words)
    assert clone(estimator).get_params() == estimator.get_params()
    with pytest.raises(NotFittedError):
        clone(estimator).predict(words)


def test_numpy_arrays_serve_as_well_as_lists(corpus):
    words, tags = (np.array([np.array(each) for each in column], object) for column in corpus)
    assert TaggerEstimator().fit(words, tags).predict(words) == corpus[1]


def test_it_ends_a_pipeline(corpus):
    split = FunctionTransformer(lambda lines: [line.split() for line in lines])
    pipeline = make_pipeline(split, TaggerEstimator()).fit(
        list(map(" ".join, corpus[0])), corpus[1]
    )
    assert pipeline.predict(["we duck ."]) == [["PRON", "VERB", "PUNCT"]]


@pytest.mark.parametrize(
    ("words", "tags", "message"),
    [
        ([["we"], ["I"]], [["PRON"]], "X has 2 sentences but y has 1"),
        ([["we"], ["I", "fish"]], [["PRON"], ["PRON"]], r"X\[1\] has 2 words but y\[1\] 1 tags"),
        (["fish"], ["NOUN"], "must be lists"),
    ],
)
def test_words_and_tags_that_do_not_pair_are_refused(words, tags, message):
    with pytest.raises(TagchainError, match=message):
        TaggerEstimator().fit(words, tags)


def test_cross_val_predict_takes_sentences_of_unequal_length(corpus):
    words, tags = corpus
    predicted = cross_val_predict(TaggerEstimator(n=1), words, tags, cv=2)
    assert list(map(len, predicted)) == list(map(len, tags))
    assert accuracy_score(np.concatenate(tags), np.concatenate(predicted)) > 0.9
