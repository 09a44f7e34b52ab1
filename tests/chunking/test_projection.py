import pytest

from tagchain.corpus.writing import render
from tagchain.errors import InputError
from tagchain.evaluation.chunks.documents import read_documents

FEATS = {"Fin": "VerbForm=Fin", "Inf": "VerbForm=Inf", "Part": "VerbForm=Part"}


def projected(tmp_path, parse):
    """Words are written form/UPOS[:verb form]/head/relation."""
    rows = []
    for number, word in enumerate(parse.split(), 1):
        form, tag, head, relation = word.split("/")
        upos, _, verb_form = tag.partition(":")
        fields = (number, form, "_", upos, "_", FEATS.get(verb_form, "_"), head, relation, "_", "_")
        rows.append("\t".join(map(str, fields)) + "\n")
    (tmp_path / "parse.conllu").write_text("".join(rows), "utf-8")
    (document,) = read_documents(tmp_path / "parse.conllu")
    return "".join(render(document.sentences, "inline")).strip()


@pytest.mark.parametrize(
    ("parse", "expected"),
    [
        (
            "Elle/PRON/6/nsubj ne/ADV/6/advmod l'/PRON/6/obj a/AUX:Fin/6/aux:tense "
            "pas/ADV/6/advmod lu/VERB:Part/0/root",
            "<NV> Elle ne l' a </NV> <GR> pas </GR> <NV> lu </NV>",
        ),
        (
            "un/DET/4/det très/ADV/3/advmod vieux/ADJ/4/amod mur/NOUN/0/root gris/ADJ/4/amod "
            "de/ADP/8/case la/DET/8/det ville/NOUN/4/nmod",
            "<GN> un très vieux mur </GN> <GA> gris </GA> <GP> de la ville </GP>",
        ),
        (
            "Promet/VERB:Fin/0/root -il/PRON/1/nsubj de/ADP/7/mark ne/ADV/7/advmod "
            "plus/ADV/7/advmod se/PRON/7/expl plaindre/VERB:Inf/1/xcomp",
            "<NV> Promet -il </NV> <PV> de ne plus se plaindre </PV>",
        ),
        (
            "le/DET/2/det peintre/NOUN/0/root Jules/PROPN/2/appos Morin/PROPN/3/flat:name "
            "dont/PRON/7/iobj on/PRON/7/nsubj parle/VERB:Fin/2/acl:relcl",
            "<GN> le peintre </GN> <GN> Jules Morin </GN> <GP> dont </GP> <NV> on parle </NV>",
        ),
        (
            "volets/NOUN/0/root peints/VERB:Part/1/acl et/CCONJ/4/cc portes/NOUN/1/conj "
            "peintes/VERB:Part/4/acl en/ADP/7/case bleu/NOUN/5/obl:mod",
            "<GN> volets </GN> <GA> peints </GA> et <GN> portes </GN> <NV> peintes </NV> "
            "<GP> en bleu </GP>",
        ),
        (
            "avec/ADP/2/case beaucoup/ADV/0/root de/ADP/4/case soin/NOUN/2/obl:arg",
            "<GP> avec beaucoup de soin </GP>",
        ),
        (
            "parce/SCONJ/4/mark qu'/SCONJ/1/fixed il/PRON/4/nsubj pleut/VERB:Fin/0/ROOT "
            "depuis/ADP/7/case le/DET/7/det 3/NUM/4/obl mai/NOUN/7/nmod",
            "parce qu' <NV> il pleut </NV> <GP> depuis le 3 mai </GP>",
        ),
    ],
)
def test_projection(tmp_path, parse, expected):
    assert projected(tmp_path, parse) == expected


def test_a_head_outside_the_sentence_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"parse\.conllu, line 1: word 2 .* HEAD '9'"):
        projected(tmp_path, "Il/PRON/2/nsubj dort/VERB:Fin/9/root")


def test_tags_alone_are_refused(tmp_path):
    with pytest.raises(InputError, match="neither chunks nor a dependency parse"):
        projected(tmp_path, "Il/PRON/_/_ dort/VERB:Fin/_/_")
