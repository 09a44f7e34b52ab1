import json
import math

import pytest
from click.testing import CliRunner
from long_rules.moods import write_sources

from tagchain import Tagger
from tagchain.cli.main import main
from tagchain.evaluation.in_definition.loading import load_documents


def invoke(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    return write_sources(tmp_path_factory.mktemp("moods"))


@pytest.fixture(scope="module")
def options(sources):
    return sources[0], "--tagset", "upos+feats", "--lexicon", sources[1], "--text", sources[2]


@pytest.fixture(scope="module")
def summary(sources, options):
    page = sources[0].with_name("page.html")
    asked = "--test", sources[0], "--by", "Mood", "--json", "--report", page
    return json.loads(invoke("compare", *options, *asked).stdout)


def test_hidden_forms_show_what_the_treebank_cannot(sources, summary):
    short, long = ({e["on"]: e for e in result["errors"]} for result in summary["results"])
    assert short["hidden forms"]["cases"] == long["hidden forms"]["cases"] > 100
    assert long["hidden forms"]["errors"] < short["hidden forms"]["errors"] / 4
    [gain] = [each for each in summary["differences"][0]["errors"] if each["on"] == "hidden forms"]
    assert gain["beyond_noise"] and gain["low"] < gain["difference"] < gain["high"] < 0
    assert "Errors by feature" in sources[0].with_name("page.html").read_text("utf-8")


def test_the_figures_are_those_of_the_model_that_train_makes(sources, options, summary, tmp_path):
    invoke("train", *options, "-o", tmp_path / "model")
    tagger, [[gold], _] = Tagger.load(tmp_path / "model"), load_documents(sources[:1], "upos+feats")
    assessed = tagger.assess_sents([[word for word, _ in sentence] for sentence in gold])
    found = [word for sentence in assessed for word in sentence.words]
    pairs = list(zip([tag for sentence in gold for _, tag in sentence], found, strict=True))
    bits = [-math.log2(max(word.probabilities.get(tag, 0), 2**-14)) for tag, word in pairs]
    result = summary["results"][-1]
    assert result["cross_entropy"] == pytest.approx(sum(bits) / len(bits))
    wrong = [tag[5:13] != word.tag[5:13] for tag, word in pairs if "Mood" in tag]
    assert [result["errors"][0][key] for key in ("errors", "cases")] == [sum(wrong), len(wrong)]
    assert sum(wrong)  # the treebank's own mistakes


@pytest.mark.parametrize(
    ("tagset", "message"), [("upos", "add --tagset upos+feats"), ("upos+feats", "--by takes Mood")]
)
def test_a_feature_that_no_word_has_is_refused(sources, tagset, message):
    result = invoke("compare", sources[0], "--tagset", tagset, "--by", "mood")
    assert result.exit_code and message in " ".join(result.stderr.split())
