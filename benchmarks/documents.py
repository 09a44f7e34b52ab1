"""The time to tag one novel as plain text, as TEI and as a table.

python -m benchmarks.documents NOVEL.xml[.gz]    # a TEI file whose prose is in <p> elements
"""

import argparse
import csv
import re
import textwrap
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from tagchain import Tagger
from tagchain.batch.job import Job
from tagchain.batch.stream import tag_files
from tagchain.files import read_pieces

RUNS = 3
# The input, and the format of the output.
ROWS = (
    ("plain.txt", "conllu"),
    ("novel.xml", "xml"),
    ("lines.xml", "xml"),
    ("novel.xml.xml", "xml"),
    ("paragraphs.csv", "csv"),
    ("paragraphs.csv", "parquet"),
    ("paragraphs.csv", "xlsx"),
)


def write_inputs(novel: str, folder: Path) -> None:
    body = ElementTree.fromstring(novel.encode()).iterfind(".//{*}body//{*}p")
    paragraphs = [" ".join("".join(paragraph.itertext()).split()) for paragraph in body]
    (folder / "plain.txt").write_text("\n\n".join(paragraphs), "utf-8")
    (folder / "novel.xml").write_text(novel, "utf-8")
    (folder / "lines.xml").write_text(re.sub("(?<=<p>)[^<]+", _with_lines, novel), "utf-8")
    with (folder / "paragraphs.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(paragraphs)])


def _with_lines(text: re.Match[str]) -> str:
    """As an edition that marks each printed line."""
    return "\n<lb/>".join(
        textwrap.wrap(text[0], 60, break_long_words=False, break_on_hyphens=False)
    )


def seconds(job: Job, path: Path) -> float:
    start = time.process_time()
    tag_files(job, [path], f"{path}.{job.output_format}")
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novel")
    novel, tagger = "".join(read_pieces(parser.parse_args().novel)), Tagger.load("fr")
    with TemporaryDirectory() as folder:
        write_inputs(novel, Path(folder))
        plain = 0.0
        for name, format in ROWS:
            job = Job(tagger, output_format=format)
            best = min(seconds(job, Path(folder, name)) for _ in range(RUNS))
            plain = plain or best
            print(f"{name:16} {format:8} {best:6.2f} s {best / plain:5.1f} times", flush=True)


if __name__ == "__main__":
    main()
