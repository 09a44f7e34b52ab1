"""Neither the size of batches and blocks nor the number of processes changes a byte."""

import random
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from harbour import HARBOUR, PROSE, harbour_tagger

from tagchain import files
from tagchain.batch import parallel, stream
from tagchain.batch.job import Job
from tagchain.corpus.source import Source
from tagchain.corpus.writing import Output, write
from tagchain.errors import InputError


def prose(gaps, seed=0):
    rng = random.Random(seed)
    words = [*PROSE.split(), "M.", "«", "»", "12 500", "etc.", "?", "(", ")"]
    return " " + "".join(rng.choice(words) + rng.choice(gaps) for _ in range(3000)) + "\n\n\n"


INPUTS = {
    "paragraphs.txt": prose([" "] * 30 + ["\n", "\n\n", "\r\n\r\n ", "\n \n\n"]),
    "one-line.txt": prose([" ", " ", "  "]),
    "no-stop.txt": "le port " * 3000,
    "a.lines": prose([" "] * 9 + ["\n", "\r\n\n"]),
    "a.tok": prose([" "] * 9 + ["\n"]),
    "a.xml": "<text>" + f"<p>{PROSE}</p>\n\n" * 99 + "</text>",
    "a.csv": "id,text\n" + f'7,"{PROSE}\n\nIl va."\n8,\n' * 99,
    "a.conllu": HARBOUR.read_text() * 40,
    "a.tsv": "word\ttag\n" + "le\tA\nport\tB\n\n" * 900,
    "a.vert": "<doc>\n<s>\nle\nport\n</s>\n</doc>\n" * 500,
    "unmarked.vert": "<p>\nle\nport\n.\nIl\nva\n</p>\n" * 500,
}


@pytest.fixture
def small_pieces(monkeypatch):
    def shrink():
        monkeypatch.setattr(files, "_PIECE_BYTES", 333)

    return shrink


def tagged(path, format="conllu", jobs=1, portion=Source.portion):
    output, paths = path.with_name("out.gz"), [path] if format == "xml" else [path, path]
    job = Job(harbour_tagger(), Source(portion=portion), format)
    stream.tag_files(job, paths, output, jobs=jobs)
    return output.read_bytes()


OTHER_OUTPUTS = [
    ("a.xml", "xml"),
    ("a.csv", "csv"),
    ("a.csv", "jsonl"),
    ("a.csv", "json"),
    ("paragraphs.txt", "xml"),
]


@pytest.mark.parametrize(
    ("name", "format"),
    [*((name, "vertical" if ".vert" in name else "conllu") for name in INPUTS), *OTHER_OUTPUTS],
)
def test_the_same_bytes(tmp_path, small_pieces, name, format):
    path = tmp_path / name
    path.write_bytes(INPUTS[name].encode())
    whole = tagged(path, format)
    small_pieces()
    assert tagged(path, format, portion=999) == whole
    assert tagged(path, format, jobs=2, portion=999) == whole


@pytest.mark.parametrize("name", INPUTS)
def test_the_workers_do_all_the_tagging(tmp_path, small_pieces, monkeypatch, name):
    (tmp_path / name).write_text(INPUTS[name])
    small_pieces()
    turns, job = [], Job(harbour_tagger(), Source(portion=100))
    monkeypatch.setattr(parallel, "_tag", lambda work, source, turn, _: turns.append(turn) or [])
    with ThreadPoolExecutor(1) as pool:
        rest = parallel.Workers(pool, 1, Output(BytesIO())).tag(*job.open(tmp_path / name), "")
    assert len(turns) > 3 and rest is None


@pytest.mark.parametrize("name", ["paragraphs.txt", "one-line.txt", "a.lines"])
def test_sentences_keep_all_that_the_command_writes(tmp_path, name):
    (tmp_path / name).write_bytes(INPUTS[name].encode())
    stream.tag_files(Job(harbour_tagger()), [tmp_path / name], tmp_path / "columns")
    write(harbour_tagger().annotate(INPUTS[name], lines=name == "a.lines"), tmp_path / "sentences")
    assert (tmp_path / "columns").read_bytes() == (tmp_path / "sentences").read_bytes()


def test_a_worker_names_the_line_in_the_whole_file(tmp_path, small_pieces):
    path = tmp_path / "a.conllu"
    path.write_text(INPUTS["a.conllu"] + "1\tcut\n\n" + INPUTS["a.conllu"])
    small_pieces()
    with pytest.raises(InputError, match=f"line {26 * 40 + 1}: has 2 fields"):
        tagged(path, jobs=2)
