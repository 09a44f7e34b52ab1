"""The text of an export's two scripts, which run without tagchain.

`sentence.py` is gathered from the modules that the tagger itself runs,
so the two cannot drift apart.
"""

import ast
import inspect
from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from functools import cache
from importlib import import_module
from pathlib import Path
from pprint import pformat
from types import ModuleType

from ..segmentation.conventions import Conventions
from ..segmentation.words.affixes import Affix, Affixes
from ..segmentation.words.contractions import Contractions
from .speller import Speller

SCRIPT, TAGGER = "sentence.py", "tag.py"

_HEAD = '''"""Usage: python3 sentence.py [--expand | --no-expand] WORD...

Print a sentence as an acceptor in AT&T text, with the symbols of words.syms.
With --expand, the arguments are tokens, and each contraction branches into its readings.
"""

from __future__ import annotations
'''
_MAIN = """if __name__ == "__main__":
    try:
        SPELLER.run(sys.argv[1:])
    except ValueError as error:
        sys.exit(str(error))
"""
_CLASSES = (Speller, Conventions, Contractions, Affixes, Affix)
"""Those that the settings of a speller are written with."""


def sentence_script(settings: Speller) -> str:
    """The script reads its files from its own folder, whatever that of `settings`."""
    arguments = repr(settings).replace(repr(settings.folder), "Path(__file__).parent", 1)
    return "\n\n".join((_HEAD, _code(), f"SPELLER = {arguments}", _MAIN))


def tag_script(digests: dict[str, str], rules: list[str], further: list[list[str]]) -> str:
    """Return `tag.py`, for the files of those digests. See the constants of `tag_script.py`."""
    text = Path(__file__).with_name("tag_script.py").read_text("utf-8")
    for name, value in (("DIGESTS", digests), ("RULES", rules), ("FURTHER", further)):
        line = next(line for line in text.split("\n") if line.startswith(f"{name}: "))
        text = text.replace(line, f"{name} = {pformat(value, width=100)}", 1)
    return text


@cache
def _code() -> str:
    """The classes, with only the methods that the scripts lead to, and all that those use."""
    methods = {"run", "label", "spellings"}
    while True:
        gathered = _Definitions(frozenset(methods))
        gathered.add(import_module(Speller.__module__), "Path")
        for kind in _CLASSES:
            gathered.add(import_module(kind.__module__), kind.__name__)
        texts = sorted(gathered.texts.values(), key=lambda t: not t.startswith(("import", "from")))
        code = "\n\n".join(texts)
        used = {node.attr for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Attribute)}
        if used <= methods:
            return code
        methods |= used


class _Definitions:
    """Top-level statements of our modules, each after those that it uses."""

    def __init__(self, methods: frozenset[str]) -> None:
        self.texts: dict[str, str] = {}  # by the name that each defines
        self._methods = methods
        self._met: set[tuple[ModuleType, str]] = set()

    def add(self, module: ModuleType, name: str) -> None:
        if (module, name) in self._met:
            return
        self._met.add((module, name))
        for node in _statements(module).get(name, ()):
            if isinstance(node, ast.ImportFrom) and node.level:
                self.add(
                    import_module("." * node.level + str(node.module), module.__package__), name
                )
            elif isinstance(node, ast.ImportFrom):
                self.texts[name] = f"from {node.module} import {name}"
            else:
                kept = self._without_unused_methods(node)
                for used in _names_in(kept):
                    self.add(module, used)
                if (text := ast.unparse(kept)) not in self.texts.values():
                    assert name not in self.texts, f"two modules define {name}"
                    self.texts[name] = text

    def _without_unused_methods(self, node: ast.stmt) -> ast.stmt:
        if isinstance(node, ast.ClassDef):
            node = copy(node)
            node.body = [
                part
                for part in node.body
                if not isinstance(part, ast.FunctionDef) or part.name in self._methods
            ]
        return node


@cache
def _statements(module: ModuleType) -> dict[str, list[ast.stmt]]:
    """By name, the top-level statements that define it."""
    found = defaultdict(list)
    for node in ast.parse(inspect.getsource(module)).body:
        for name in _defined_by(node):
            found[name].append(node)
    return found


def _defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [alias.name for alias in node.names]
    targets = node.targets if isinstance(node, ast.Assign) else [getattr(node, "target", node)]
    names = (name for target in targets for name in ast.walk(target) if isinstance(name, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def _names_in(node: ast.AST) -> Iterator[str]:
    """Annotations are left out, since the script never evaluates them."""
    if isinstance(node, ast.Name):
        yield node.id
    for field, value in ast.iter_fields(node):
        if field not in ("annotation", "returns"):
            for child in value if isinstance(value, list) else [value]:
                yield from _names_in(child) if isinstance(child, ast.AST) else ()
