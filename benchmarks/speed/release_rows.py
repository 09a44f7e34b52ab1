"""The row that measures this checkout against the first release, taken from git."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from operator import attrgetter
from pathlib import Path

from benchmarks.speed.bench import ENGLISH, TEXTS, Bench
from benchmarks.speed.processes import in_fresh_process, median_runs, run_command
from benchmarks.speed.systems import TAGCHAIN
from benchmarks.speed.targets import Target
from benchmarks.speed.texts import write_raw_text

RELEASE = "d5e6491"
COMMAND = "from tagchain.cli.main import main; main()"
TIMED_CALL = """
import sys, time
from tagchain import Tagger
from tagchain.corpus.reading import read
model, *paths = sys.argv[1:]
sentences = [sentence.forms for path in paths for sentence in read(path, needs_tags=True)]
Tagger.load(model).tag_sents(sentences[:1])
tagger, started = Tagger.load(model), time.process_time()
tagger.tag_sents(sentences)
print(time.process_time() - started)
"""


def release(bench: Bench) -> Iterator[Target]:
    """Raw text to CoNLL-U, and `tag_sents`, against version 0.1.0."""
    folder = _installed(bench.scratch)
    then = ["env", f"PYTHONPATH={folder}", sys.executable, "-P", "-c"]
    now = [sys.executable, "-P", "-c"]
    text, released = bench.scratch / "brown.txt", folder / "tagchain" / "bundled" / "en.model"
    words = in_fresh_process(write_raw_text, bench.data(*TEXTS["Brown"]), text, 2)
    cases = (then, released), (now, released), (now, "en")
    commands = [[*python, COMMAND, "tag", "-m", model] for python, model in cases]
    for command in commands:
        run_command(command, "It isn't timed, as it compiles. Nor is this.\n")
    arguments = "--input-format=text", text, "-o", bench.scratch / "release.conllu"
    measures = [partial(run_command, [*command, *arguments]) for command in commands]
    old, *new = (cost.cpu_seconds for cost in median_runs(measures, attrgetter("cpu_seconds")))
    for model, seconds, bound in zip(("its `en`", "today's `en`"), new, (2, 1.5), strict=True):
        what = f"Raw text to CoNLL-U with {model}, the whole command's speed, to version 0.1.0's"
        detail = f"{seconds:.1f} s and {old:.1f} s for {words:,} words"
        yield Target(what, old / seconds, "at least", bound, detail)

    corpus = bench.corpora / ENGLISH.corpus / "train.conllu.gz"

    def seconds_of_call(python: list[str], model: Path) -> float:
        call = [*python, TIMED_CALL, model, *bench.data(*TEXTS["Brown"]).paths]
        return float(subprocess.run(call, capture_output=True, check=True).stdout)

    run_command([*then, COMMAND, "train", corpus, "-o", old_model := bench.scratch / "old.model"])
    models = (then, old_model), (now, bench.trained(TAGCHAIN, ENGLISH)[0])
    old, seconds = median_runs([partial(seconds_of_call, *case) for case in models], float)
    what = f"`tag_sents` speed, {ENGLISH}, on Brown, to version 0.1.0's"
    yield Target(what, old / seconds, "at least", 1, f"{seconds:.2f} s and {old:.2f} s")


def _installed(scratch: Path) -> Path:
    archive, folder = scratch / "release.tar", scratch / "release"
    root = Path(__file__).parents[2]
    run_command(["git", "-C", root, "archive", "--prefix=release/", "-o", archive, RELEASE])
    run_command([sys.executable, "-m", "pip", "install", "--no-deps", "--target", folder, archive])
    return folder
