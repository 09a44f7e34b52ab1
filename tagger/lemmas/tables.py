"""String-to-string maps, one for each tag, and how they are saved."""

from itertools import pairwise

import numpy as np

from tagchain.model.section import Fields, Section

Table = dict[str, dict[str, str]]


def table_fields(table: Table) -> Fields:
    return {
        "tags": list(table),
        "lengths": np.array([len(entries) for entries in table.values()], np.int32),
        "keys": [key for entries in table.values() for key in entries],
        "values": [value for entries in table.values() for value in entries.values()],
    }


def read_table(section: Section) -> Table:
    tags, keys = section.strings("tags"), section.strings("keys")
    values = section.strings("values", len(keys))
    section.require(not {"\t", "\n", "\r"}.intersection("".join(values)), "values")
    bounds = pairwise(section.offsets("lengths", len(keys), len(tags)).tolist())
    return {
        tag: dict(zip(keys[first:end], values[first:end], strict=True))
        for tag, (first, end) in zip(tags, bounds, strict=True)
    }
