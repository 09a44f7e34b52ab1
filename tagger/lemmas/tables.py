"""String-to-string maps, one for each tag, and how they are saved."""

from functools import cache

from ..storage.section import Fields, Section

Table = dict[str, dict[str, str]]


@cache
def category_of(tag: str) -> str:
    """The first part of a tag. It stands in for tags that lack an entry."""
    return tag.partition("|")[0]


def table_fields(table: Table) -> Fields:
    """Each map as one line of keys and one of values, which loads faster than lists would."""
    return {
        "tags": list(table),
        "keys": ["".join(f"{key}\t" for key in entries) for entries in table.values()],
        "values": ["".join(f"{new}\t" for new in entries.values()) for entries in table.values()],
    }


def read_table(section: Section) -> Table:
    tags = section.strings("tags")
    keys, values = section.strings("keys", len(tags)), section.strings("values", len(tags))
    table: Table = {}
    for tag, key_line, value_line in zip(tags, keys, values, strict=True):
        section.require(key_line.count("\t") == value_line.count("\t"), "keys")
        section.require("\n" not in value_line and "\r" not in value_line, "values")
        table[tag] = dict(zip(key_line.split("\t")[:-1], value_line.split("\t")[:-1], strict=True))
    return table
