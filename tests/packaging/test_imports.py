"""Imports point down, and only the command line talks to the terminal."""

import ast

import pytest

LAYERS = ("fst", "tagger", "evaluation", "cli")
TERMINAL_LIBRARIES = {"click", "rich"}


def layer_of(module):
    folder = [*module.split("."), ""][1]
    return LAYERS.index(folder if folder in LAYERS else "tagger")


def imported_by(node):
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.{alias.name}" for alias in node.names]
    return []


@pytest.fixture(scope="module")
def nodes(sources):
    """Every node of every module, those inside functions included."""
    return [
        (name.removesuffix(".py").replace("/", "."), node)
        for name, path in sources.items()
        if name.endswith(".py")
        for node in ast.walk(ast.parse(path.read_bytes()))
    ]


def test_imports_only_point_down(nodes):
    imports = [(module, name) for module, node in nodes for name in imported_by(node)]
    ours = [(module, name) for module, name in imports if name.startswith("tagchain.")]
    assert {layer_of(module) for module, _ in ours} == set(range(len(LAYERS)))
    assert [(module, name) for module, name in ours if layer_of(name) > layer_of(module)] == []


def test_imports_are_absolute(nodes):
    assert [module for module, node in nodes if getattr(node, "level", 0)] == []


def test_only_the_command_line_prints_or_exits(nodes):
    def talks(node):
        if isinstance(node, ast.Call):
            return ast.unparse(node.func) in ("print", "exit", "sys.exit", "SystemExit")
        return any(name.partition(".")[0] in TERMINAL_LIBRARIES for name in imported_by(node))

    assert {LAYERS[layer_of(module)] for module, node in nodes if talks(node)} == {"cli"}
