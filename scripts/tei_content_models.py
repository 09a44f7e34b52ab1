"""Derive from TEI's schema where <s>, <w> and <pc> may stand, and what they may hold.

python scripts/tei_content_models.py tei_all.rng[.gz] > tagger/corpus/markup/tei_content_models.toml
"""

import re
import sys
import textwrap
from collections import defaultdict
from xml.etree import ElementTree

from tagchain.files import read_pieces

RELAX_NG = "{http://relaxng.org/ns/structure/1.0}"
ADDED = ("s", "w", "pc")
TEXT = "#text"
CREDIT = """\
# Made by scripts/tei_content_models.py from tei_all.rng of TEI P5 {version}, which is copyright
# the TEI Consortium, and licensed under CC BY and BSD-2-Clause (https://tei-c.org).
#
# Each group of elements `has_text` of its own or not, `accepts` some of <s>, <w> and <pc> in that
# text, and `fits_in` some of them."""


def contents_of(schema: str) -> dict[str, set[str]]:
    """For each element, the elements that it may have as children, and TEXT if it may have text."""
    grammar = ElementTree.fromstring(schema.encode())
    definitions = {each.get("name"): each for each in grammar.iter(f"{RELAX_NG}define")}

    def children(pattern: ElementTree.Element) -> set[str]:
        found = set()
        for part in pattern:
            kind = part.tag.removeprefix(RELAX_NG)
            if kind == "element":
                found.add(part.get("name", ""))
            elif kind == "ref":
                found |= children(definitions[part.get("name")])
            elif kind in ("text", "data", "value"):
                found.add(TEXT)
            elif kind != "attribute":
                found |= children(part)
        return found - {""}

    elements = grammar.iter(f"{RELAX_NG}element")
    return {name: children(each) for each in elements if (name := each.get("name"))}


def table_of(schema: str) -> str:
    """The elements in TOML, grouped by how they behave."""
    contents, groups = contents_of(schema), defaultdict(list)
    for name, children in sorted(contents.items()):
        accepts = tuple(added for added in ADDED if {added, TEXT} <= children)
        fits_in = tuple(added for added in ADDED if name in contents[added])
        groups[TEXT in children, accepts, fits_in].append(name)
    lines = [CREDIT.format(version=re.findall(r"Version\s([\d.]*\d)", schema)[0])]
    for (has_text, accepts, fits_in), names in sorted(groups.items()):
        lines += "", "[[group]]", f"has_text = {str(has_text).lower()}"
        lines += f"accepts = {list(accepts)}", f"fits_in = {list(fits_in)}"
        lines += textwrap.wrap(f'elements = """{" ".join(names)}"""', 100)
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    sys.stdout.write(table_of("".join(read_pieces(sys.argv[1]))))
