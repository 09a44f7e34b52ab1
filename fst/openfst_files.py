"""AT&T text and FST archives.

pynini's own writers round weights to six digits, and do not report a full disk.
"""

import struct
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from .openfst import Automaton, Fst

_LINES_AT_ONCE = 50_000
_ARCHIVE_MAGIC, _ARCHIVE_VERSION = 2125656924, 1


def att_text(
    automaton: Automaton, inputs: Mapping[int, str], outputs: Mapping[int, str]
) -> Iterator[bytes]:
    """Five columns an arc, the start's first, which `fstcompile` reads back sorted and exact."""
    start, final_cost, arcs = automaton
    order = np.lexsort((arcs.input, arcs.source, arcs.source != start))
    for first in range(0, len(order), _LINES_AT_ONCE):
        columns = (column[order[first : first + _LINES_AT_ONCE]].tolist() for column in arcs)
        yield "".join(
            f"{source}\t{target}\t{inputs[read]}\t{outputs[written]}\t{cost:z.9g}\n"
            for source, read, written, cost, target in zip(*columns, strict=True)
        ).encode()
    finals = np.flatnonzero(np.isfinite(final_cost)).tolist()
    yield "".join(f"{state}\t{final_cost[state]:z.9g}\n" for state in finals).encode()


def archive(entries: Iterable[tuple[str, Fst]]) -> Iterator[bytes]:
    """A FAR of OpenFst's default type, `sttable`. The keys must come in sorted order."""
    header = struct.pack("=ii", _ARCHIVE_MAGIC, _ARCHIVE_VERSION)
    yield header
    places, place = [], len(header)
    for key, fst in entries:
        entry = struct.pack("=i", len(key.encode())) + key.encode() + fst.write_to_string()
        yield entry
        places.append(place)
        place += len(entry)
    yield np.array([len(places), *places, len(places)], np.int64).tobytes()
