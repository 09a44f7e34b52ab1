"""Tag files into one output, in constant memory."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain

from ..corpus.format import Source
from ..errors import InputError
from ..files import PathLike, data_output, refuse_overwriting
from ..progress import Progress, silent
from .job import Job
from .output import Output, open_output
from .reading import Gatherer, noticing_pauses


def tag_files(
    job: Job,
    paths: Sequence[PathLike],
    destination: PathLike,
    *,
    jobs: int = 1,
    progress: Progress = silent,
    id_prefix: str = "",
) -> None:
    """Tag files into one output, which appears whole or not at all and is the same for any `jobs`.

    `id_prefix` starts each sentence's id. Raises InputError for an input that cannot be read.
    """
    refuse_overwriting(destination, paths)
    opened, several = map(job.open, paths), len(paths) > 1
    first = next(opened, None) or (iter(()), Source("text"))
    job = job.suited_to(first[1])
    with data_output(destination) as file, ExitStack() as stack:
        output = stack.enter_context(open_output(file, job, first[1], several, id_prefix))
        if jobs > 1:
            from .parallel import tag_in_workers
            from .pool import worker_pool

            pool = stack.enter_context(worker_pool(job, jobs))
        for pieces, source in chain([first], opened):
            if several and job.annotates_in_place(source):
                raise InputError(
                    f"{source.name} is annotated as a document of its own, so it cannot share an "
                    "output; give -o FOLDER/ --output-format xml"
                )
            pieces = _reported(pieces, source, progress)
            if several:
                name = source.name.encode(errors="replace").decode()
                source = replace(source, document=" ".join(name.split()))
            if jobs > 1:
                if not (rest := tag_in_workers(pieces, source, output, pool, jobs)):
                    continue
                pieces, source = rest
            _tag_here(pieces, source, output)


def _tag_here(pieces: Iterable[str], source: Source, output: Output) -> None:
    gatherer = Gatherer(source, output.job.expand, output.job.copies)

    def flush() -> None:
        for excerpt in gatherer.flush():
            output.add(excerpt)

    for excerpt in gatherer.excerpts(noticing_pauses(pieces, flush)):
        output.add(excerpt)


def _reported(pieces: Iterable[str], source: Source, progress: Progress) -> Iterator[str]:
    """The length of a text is not known before its end, so the total is given as 0."""
    done = 0
    for piece in pieces:
        done += len(piece)
        progress(f"{source.name}: {done / 1e6:,.1f} million characters", done, 0)
        yield piece
