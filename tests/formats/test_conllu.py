import gzip

import pytest

from tagchain.core.sentence import Multiword
from tagchain.corpus.reading import read
from tagchain.corpus.writing import render
from tagchain.errors import InputError

ODD = (
    "# newdoc id = quai\n# gloss = \n#bare\n"
    "0.1\tvoici\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\t12 500\t12 500\tNUM\t_\t_\t0\troot\t_\tbare|Note=a b\n"
    "2-3\tdu\t_\t_\t_\tTypo=Yes\t_\t_\t_\tSpaceAfter=No\n"
    "2\tde\tde\tADP\t_\t_\t1\tcase\t_\t_\n"
    "3\tle\tle\tDET\t_\t_\t1\tdet\t_\t_\n"
    "3.1\tquai\t_\tNOUN\t_\t_\t_\t_\t1:nmod\t_\n"
    "3.2\tsud\t_\tADJ\t_\t_\t_\t_\t1:amod\t_\n\n"
    '1\t""""\t#\tSYM\t_\t_\t0\troot\t_\t_\n\n'
)


def row(number, form="quai"):
    return f"{number}\t{form}" + "\t_" * 8 + "\n"


def test_everything_comes_back_byte_for_byte(parsed):
    sentences = parsed("odd.conllu", ODD)
    assert sentences[0].forms == ["12 500", "de", "le"]
    assert sentences[0].multiwords == [Multiword(1, 3, "du")]
    assert sentences[0].starts_document
    assert "".join(render(sentences)) == ODD


def test_extra_columns_and_values_replace_their_earlier_selves(parsed):
    (sentence,) = parsed("a.conllu", "# cost = 9\n1\tquai" + "\t_" * 7 + "\tbare|Confidence=0.1\n")
    sentence.columns |= {"confidence": ["0.9"], "guessed": ["_"], "alternatives": ["A|B=C"]}
    sentence.values["cost"] = "2"
    lines = "".join(render([sentence])).splitlines()
    assert lines[0] == "# cost = 2"
    assert lines[1].endswith("\tbare|Confidence=0.9|Alternatives=A\\pB=C")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (row(1) + "2\tsud\t_\n", "line 2: has 3 fields where CoNLL-U has 10"),
        (row(1) + row(2, ""), "line 2: has an empty FORM"),
        (row(1) + row(1), "line 2: .*blank line between sentences"),
        (row(1) + "# note\n" + row(2), "line 2: has a comment inside"),
        ("# a\n" + row("1-2") + row(1), "line 3: the sentence ends before word 2"),
        (row(1) + row("1-2") + row(2), "line 2: the range 1-2"),
        ("Il va au port.\n", "line 1: has 4 fields .*--input-format"),
        (row(1, "a" * 10_001), "line 1: .*limit of 10,000 characters"),
    ],
    ids=range(8),
)
def test_a_fault_is_named_with_its_line(parsed, text, message):
    with pytest.raises(InputError, match=r"bad\.conllu, " + message):
        parsed("bad.conllu", text)


def test_real_treebanks_come_back_byte_for_byte(corpora):
    paths = sorted(corpora.glob("*/*dev.conllu.gz"))
    assert paths
    for path in paths:
        assert "".join(render(read(path))).encode() == gzip.decompress(path.read_bytes())
