"""The row that times each format of input and output, and each option, on the same novels."""

import csv
import json
from collections.abc import Iterator
from functools import partial
from html import escape
from operator import attrgetter
from pathlib import Path

from benchmarks.speed.bench import Bench
from benchmarks.speed.processes import TAGCHAIN_COMMAND, median_runs, run_command
from benchmarks.speed.targets import Target
from benchmarks.speed.texts import write_novels

WORDS = 800_000
TEI = (
    '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body>\n{}\n</body></text></TEI>\n'
)
# The input, the output, any option, and the most that it may take, as a multiple of the first.
CASES = (
    ("in.txt", "out.conllu", (), 1),
    *((f"own.{name}", "out.conllu", (), 1.5) for name in ("tok", "vert", "conllu")),
    ("own.xml", "out.xml", (), 1.5),
    *(("in.txt", f"out.{name}", (), 1.5) for name in ("jsonl", "csv", "parquet", "xlsx", "xml")),
    *((f"in.{name}", f"out.{name}", (), 1.5) for name in ("xml", "csv", "jsonl")),
    *((f"in.{name}", "out.conllu", (), 1.5) for name in ("html", "md")),
    ("in.txt", "out.conllu", ("--confidence",), 2.5),
)


def formats(bench: Bench) -> Iterator[Target]:
    """Each format, and `--confidence`, against raw text to CoNLL-U."""
    folder = bench.scratch / "formats"
    folder.mkdir()
    words = write_novels(bench.corpora / "raw_fr", folder / "in.txt", bench.limit or WORDS)
    _write_documents(folder)

    def tag(source: str, output: str, options: tuple[str, ...] = ()) -> list[object]:
        return [
            TAGCHAIN_COMMAND,
            "tag",
            "-m",
            "fr",
            folder / source,
            "-o",
            folder / output,
            *options,
        ]

    for name in ("tok", "vert", "conllu", "xml"):
        run_command(tag("in.txt", f"own.{name}"))
    measures = [partial(run_command, tag(*case[:3])) for case in CASES]
    plain, *others = (each.cpu_seconds for each in median_runs(measures, attrgetter("cpu_seconds")))
    for (source, output, options, bound), seconds in zip(CASES[1:], others, strict=True):
        what = f"Time of `{' '.join((source, '-o', output, *options))}`, to raw text to CoNLL-U"
        detail = f"{seconds:.1f} s and {plain:.1f} s for {words:,} words between spaces"
        yield Target(what, seconds / plain, "at most", bound, detail)


def _write_documents(folder: Path) -> None:
    """The paragraphs of in.txt in each other format."""
    paragraphs = (folder / "in.txt").read_text("utf-8").strip().split("\n\n")
    marked = "\n".join(f"<p>{escape(paragraph, quote=False)}</p>" for paragraph in paragraphs)
    records = (json.dumps({"id": n, "text": text}) for n, text in enumerate(paragraphs))
    (folder / "in.xml").write_text(TEI.format(marked), "utf-8")
    (folder / "in.html").write_text(f"<!doctype html><meta charset=utf-8>\n{marked}", "utf-8")
    (folder / "in.md").write_text("\n\n".join(paragraphs), "utf-8")
    (folder / "in.jsonl").write_text("\n".join(records), "utf-8")
    with (folder / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(paragraphs)])
