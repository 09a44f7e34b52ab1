"""The text of an export's `sentence.py`: our own code for spelling a sentence, without tagchain.

It is gathered from the modules that the tagger itself runs, so the two cannot drift apart.
"""

import ast
import inspect
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from types import ModuleType

from . import speller
from .speller import Speller

SCRIPT = "sentence.py"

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
_STORAGE_METHODS = ("to_fields", "from_section")


def sentence_script(settings: Speller) -> str:
    """The script reads its files from its own folder, whatever that of `settings`."""
    arguments = repr(settings).replace(repr(settings.folder), "Path(__file__).parent", 1)
    definitions: dict[str, str] = {}
    for name in ("Path", "Contractions", "Speller"):
        _gather(speller, name, definitions, set())
    ordered = sorted(definitions.values(), key=lambda text: not text.startswith(("import", "from")))
    return "\n\n".join((_HEAD, *ordered, f"SPELLER = {arguments}", _MAIN))


def _gather(
    module: ModuleType, name: str, definitions: dict[str, str], met: set[tuple[str, str]]
) -> None:
    """Add the definition that a module gives a name, after all those that it uses."""
    if (module.__name__, name) in met:
        return
    met.add((module.__name__, name))
    for node in _statements(module):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in [alias for alias in node.names if alias.name == name]:
                if isinstance(node, ast.ImportFrom) and node.level:
                    source = import_module("." * node.level + str(node.module), module.__package__)
                    _gather(source, name, definitions, met)
                else:
                    origin = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
                    definitions[name] = f"{origin}import {alias.name}"
        elif name in _defined_by(node):
            for used in _names_in(node):
                _gather(module, used, definitions, met)
            text = ast.unparse(node)
            if text not in definitions.values():
                assert name not in definitions, f"two modules define {name}"
                definitions[name] = text


@cache
def _statements(module: ModuleType) -> list[ast.stmt]:
    statements = ast.parse(inspect.getsource(module)).body
    for node in statements:
        if isinstance(node, ast.ClassDef):
            node.body = [n for n in node.body if getattr(n, "name", "") not in _STORAGE_METHODS]
    return statements


def _defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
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
