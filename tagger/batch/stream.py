"""Tag files into one output, in constant memory."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain

from ..corpus.source import Source
from ..corpus.writing import is_in_place, open_output
from ..errors import InputError
from ..files import PathLike, data_output, refuse_overwriting
from ..progress import Progress, silent
from .job import Job
from .reading import excerpts_of, report_no_text


def tag_files(
    job: Job,
    paths: Sequence[PathLike],
    destination: PathLike,
    *,
    jobs: int = 1,
    progress: Progress = silent,
) -> None:
    """Tag files into one output, which appears whole or not at all and is the same for any `jobs`.

    Raises InputError for an input that cannot be read.
    """
    refuse_overwriting(destination, paths)
    opened, several = map(job.open, paths), len(paths) > 1
    first = next(opened, None) or (iter(()), Source("text"))
    job = job.suited_to(first[1])
    format = job.output_format
    with data_output(destination) as file, ExitStack() as stack:
        output = stack.enter_context(open_output(file, format, is_in_place(first[1], format)))
        if jobs > 1:
            from .parallel import open_workers

            workers = stack.enter_context(open_workers(job, jobs, output))
        for pieces, source in chain([first], opened):
            if several and is_in_place(source, format):
                raise InputError(
                    f"{source.name} is annotated as a document of its own, so it cannot share an "
                    "output; give -o FOLDER/ --output-format xml"
                )
            pieces = _reported(pieces, source, progress)
            name = source.name if several else ""
            if several:
                shown = source.name.encode(errors="replace").decode()
                source = replace(source, document=" ".join(shown.split()))
            before = output.sentences
            rest = workers.tag(pieces, source, name) if jobs > 1 else (pieces, source)
            for excerpt in excerpts_of(*rest) if rest else ():
                output.add(job.render(excerpt, output.sentences), name)
            if output.sentences == before:
                report_no_text(source)


def _reported(pieces: Iterable[str], source: Source, progress: Progress) -> Iterator[str]:
    """The length of a text is not known before its end, so the total is given as 0."""
    done = 0
    for piece in pieces:
        done += len(piece)
        progress(f"{source.name}: {done / 1e6:,.1f} million characters", done, 0)
        yield piece
