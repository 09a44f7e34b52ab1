"""Corpora as other tools write them."""

from pathlib import Path

import pytest

from tagchain.corpus.reading import read
from tagchain.corpus.tagged import load_corpora


def loaded(name):
    return load_corpora([name])[0][0].sentences


def test_a_column_of_ids_ends_sentences():
    assert [s.forms for s in loaded("sentence-id.csv")] == [["He", "runs"], ["She", "eats"]]
    Path("a.csv").write_text("Sentence #,Word,POS\nS 1,He,PRP\n,runs,VBZ\nS 2,Go,VB\n")
    assert [s.columns["tag"] for s in loaded("a.csv")] == [["PRP", "VBZ"], ["VB"]]


def test_a_repeated_header_is_no_word():
    assert [s.forms for s in loaded("two-headers.tsv")] == [["He", "runs"], ["She", "eats"]] * 2


def test_treetagger_s_placeholders_are_no_lemmas_and_an_address_is_no_entity():
    (sentence,) = loaded("u.tt")
    assert sentence.forms[1] == "http://x.fr/?a=1&region=fr&copy=2"
    assert sentence.columns["lemma"] == ["voir", "_", "."]


def test_a_vertical_file_is_decoded_and_its_glue_is_no_space(tag):
    (sentence,) = read("v.vert")
    assert sentence.forms == ["Il", "lit", "AT&T", ",", "<", '"', "l'", "eau"]
    assert "# text = Il lit AT&T, <" in (output := tag("v.vert"))
    assert [line.split("\t")[1] for line in output.splitlines() if "SpaceAfter=No" in line] == [
        "AT&T"
    ]
    lines = tag("v.vert", "--output-format", "vertical").splitlines()
    assert [line.partition("\t")[0] for line in lines] == Path("v.vert").read_text().splitlines()


@pytest.mark.parametrize("options", [[], ["--sentence-marks"]])
def test_what_is_written_for_cwb_reads_back(tag, options):
    tag("amp.txt", "-o", "out.vrt", *options)
    assert "&amp;" in Path("out.vrt").read_text()
    assert "# text = Il dit AT&T <3 ici.\n" in tag("out.vrt")


def test_global_columns_is_obeyed(tag):
    (sentence,) = loaded("p.conllup")
    assert (sentence.columns["upos"], sentence.columns["lemma"]) == (
        ["PRON", "VERB"],
        ["il", "dormir"],
    )
    Path("a.conllup").write_text("# global.columns = FORM PARSEME:MWE\nIl\t_\nva\t1:VID\n")
    lines = tag("a.conllup").splitlines()
    assert lines[-2].startswith("2\tva\taller\t") and lines[-2].endswith("\tPARSEME:MWE=1:VID")


def test_the_encoding_is_the_main_input_s_alone(tag):
    output = tag("cp.txt", "--encoding", "windows-1252", "--dictionary", "u8.tsv")
    assert [row[3] for line in output.splitlines() if "déjà" in (row := line.split("\t"))] == [
        "NOUN"
    ]


def test_a_table_that_ends_in_span_labels_is_bio():
    Path("a.txt").write_text("He PRP B-NP\nruns VBZ B-VP\n. . O\n")
    assert loaded("a.txt")[0].columns["chunk"] == ["B-NP", "B-VP", "O"]
