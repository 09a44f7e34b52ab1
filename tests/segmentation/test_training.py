import pickle

import numpy as np
import pytest

from tagchain.core.sentence import Multiword, Sentence
from tagchain.corpus.reading import read
from tagchain.errors import ModelError
from tagchain.segmentation.segmenter import Segmenter
from tagchain.segmentation.training import train_segmenter
from tagchain.storage.section import Section


def marked(segmenter, text):
    return ["|".join(sentence.forms) for sentence in segmenter.segment([text])]


def stored(segmenter):
    return [table.tobytes() for table in segmenter.weights]


def test_exceptions_are_learned_and_the_other_defaults_kept(trained):
    assert marked(
        trained, "Les faits : Le pont-canal vaut 7\u00a0300 sous. Dr. Roux dort-il ?"
    ) == [
        "Les|faits|:",
        "Le|pont|-|canal|vaut|7\u00a0300|sous|.",
        "Dr.|Roux|dort|-il|?",
    ]


@pytest.mark.parametrize(
    "corpus", [[], [Sentence(["a", "."])], [Sentence(["a", "b"], text="another text")]]
)
def test_no_raw_text_gives_the_default(corpus):
    segmenter = train_segmenter([corpus])
    assert stored(segmenter) == stored(Segmenter.default())
    assert marked(segmenter, "Dr. Roux l'a-t-il lu ?") == ["Dr.|Roux|l'|a|-t-il|lu|?"]


@pytest.mark.parametrize("line", ["Oui", "Oui|.", "un deux trois"])
def test_a_tiny_corpus_keeps_the_defaults(treebank, line):
    found = marked(train_segmenter([treebank(line)]), "L'eau monte. Partons-nous ?")
    assert found == ["L'|eau|monte|.", "Partons|-nous|?"]


def test_spacing_marks_stand_in_for_the_text(treebank):
    sentence = Sentence(
        ["Vu", "de", "le", "-", "ciel", "."],
        {"misc": ["_", "_", "_", "A|SpaceAfter=No", "SpaceAfter=No", "_"]},
        [Multiword(1, 3, "du")],
        range_fields={1: ["_"] * 7 + ["SpaceAfter=No"]},
    )
    with_text = treebank("Vu du|-|ciel|.")
    assert stored(train_segmenter([[sentence]])) == stored(train_segmenter([with_text]))


def test_speech_does_not_spoil_writing(treebank):
    speech = treebank("ah oui !", "tu viens ?", "on a des pommes|, etc|.", "et puis voilà|.") * 20
    segmenter = train_segmenter([treebank("Il part|.", "Elle reste|."), speech])
    assert len(marked(segmenter, "on part. et on revient.")) == 2
    assert len(marked(segmenter, "Ah ! dit-il, « tu viens ? » et des poires, etc. et rien.")) == 1


def test_conventions_come_from_the_treebank(treebank):
    lines = (
        "Wir lesen z. B. bzw. schreiben die Nr. 5 bei Hrn. Weber|.",
        "Sie geht nell'|acqua und sagt|-ihm gar nichts|.",
    )
    segmenter = train_segmenter([treebank(*lines) * 120])
    assert marked(
        segmenter, "Er isst z. B. Brot bzw. die Nr. 12 mit Hrn. Roth. Er sagt-ihm das."
    ) == [
        "Er|isst|z.|B.|Brot|bzw.|die|Nr.|12|mit|Hrn.|Roth|.",
        "Er|sagt|-ihm|das|.",
    ]
    assert segmenter.conventions.words("elided") == {"nell"}
    assert "mrs" not in segmenter.conventions.words("leading")


def test_saving_and_pickling_keep_the_weights(trained):
    loaded = Segmenter.from_section(Section(trained.to_fields()))
    assert stored(loaded) == stored(trained)
    assert loaded.conventions == trained.conventions
    assert loaded.vocabulary.holds("oiseaux")
    assert stored(pickle.loads(pickle.dumps(trained))) == stored(trained)


@pytest.mark.parametrize("name", ["tokens", "sentences", "commonness"])
@pytest.mark.parametrize("table", [None, np.zeros(0, np.int8), np.zeros(3, np.int8), np.zeros(4)])
def test_a_damaged_table_is_refused(trained, name, table):
    with pytest.raises(ModelError, match=name):
        Segmenter.from_section(Section(trained.to_fields() | {name: table}))


def f1(gold, found):
    return 200 * len(gold & found) / (len(gold) + len(found))


def spans(sentences):
    """Tokens and sentences as ranges over the characters that are not spaces."""
    tokens, wholes, end = set(), set(), 0
    for sentence in sentences:
        first = end
        for token in sentence.token_ranges():
            tokens.add((end, end := end + len("".join(token.form.split()))))
        wholes.add((first, end))
    return tokens, wholes


@pytest.mark.parametrize(("name", "least"), [("fr_sequoia", (99.8, 88)), ("en_ewt", (99.2, 80))])
def test_accuracy_and_determinism_on_a_treebank(corpora, name, least):
    train, test = (list(read(corpora / name / f"{part}.conllu.gz")) for part in ("train", "test"))
    segmenter = train_segmenter([train])
    assert stored(segmenter) == stored(train_segmenter([train]))
    text = "".join(
        ("\n\n" if any(line.startswith("# new") for line in each.comments) else " ") + each.text
        for each in test
    )
    tokens, sentences = map(f1, spans(test), spans(segmenter.segment([text])))
    assert tokens >= least[0]
    assert sentences >= least[1]
