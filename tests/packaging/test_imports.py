"""Imports point down, and only the command line talks to the terminal."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

TOP_FOLDERS = ("fst", "tagger", "evaluation", "cli")
# From the bottom up. Parts on one line may not import each other, except where the line is a tuple.
ORDER = {
    "tagger": [
        ("defaults", "errors", "files", "progress", "__version__"),
        "storage",
        "core",
        "corpus",
        "segmentation morphology",
        "spelling",
        "lexicon lemmas",
        "model",
        "tagging",
        "training automata treetagger",
        "tagger teaching",
        "batch chunking treebanks ecosystem bundled",
        "concordance",
        "__init__",
    ],
    "evaluation": [
        "__init__ statistics number_formats",
        "in_definition in_use",
        "comparison",
        "reports",
        "chunks audit",
    ],
}
FRONT_NAMES = {"Tagger": "tagger", "Sentence": "core", "TagchainError": "errors"}
TERMINAL_LIBRARIES = {"click", "rich"}


def place_of(module):
    """The top folder of a module, and the part of that folder."""
    _, first, second, *_ = *module.split("."), "__init__", "__init__"
    return (
        (first, second)
        if first in ("fst", "evaluation", "cli")
        else ("tagger", FRONT_NAMES.get(first, first))
    )


def imported_by(module, node):
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
        return [f"{base}.{alias.name}" for alias in node.names]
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


@pytest.fixture(scope="module")
def imports(nodes):
    return [
        (module, name, node)
        for module, node in nodes
        for name in imported_by(module, node)
        if name.startswith("tagchain.")
    ]


def test_top_folders_only_import_those_below(imports):
    pairs = {(place_of(module)[0], place_of(name)[0]) for module, name, _ in imports}
    assert {importer for importer, _ in pairs} == set(TOP_FOLDERS)
    assert {(a, b) for a, b in pairs if TOP_FOLDERS.index(b) > TOP_FOLDERS.index(a)} == set()


@pytest.mark.parametrize("folder", ORDER)
def test_the_parts_of_a_folder_only_import_those_below(imports, folder):
    rank = {}
    for number, line in enumerate(ORDER[folder]):
        if isinstance(line, tuple):
            rank |= {part: (number, place) for place, part in enumerate(line)}
        else:
            rank |= dict.fromkeys(line.split(), (number, 0))
    places = [(place_of(module), place_of(name), module, name) for module, name, _ in imports]
    inside = [(a[1], b[1], *names) for a, b, *names in places if a[0] == b[0] == folder and a != b]
    assert inside
    assert [names for a, b, *names in inside if rank[b] >= rank[a]] == []


def test_no_files_import_each_other_in_a_circle(nodes, imports):
    modules, needs = {module for module, _ in nodes}, defaultdict(set)
    for module, name, _ in imports:
        needs[module] |= {name if name in modules else name.rpartition(".")[0]} & modules
    assert len(list(TopologicalSorter(needs).static_order())) > 100


def test_imports_are_relative_inside_a_top_folder_and_only_there(imports):
    wrong = [
        (module, name)
        for module, name, node in imports
        if (place_of(module)[0] == place_of(name)[0]) != bool(getattr(node, "level", 0))
        # A grammar is copied out of the package, to be changed.
        and module != "tagchain.chunking.french.cascade"
    ]
    assert wrong == []


def test_one_folder_touches_the_compiler(nodes):
    users = {
        module.rpartition(".")[0]
        for module, node in nodes
        if any(name.startswith(("numba", "llvmlite")) for name in imported_by(module, node))
    }
    assert users == {"tagchain.fst.compiled"}


@pytest.mark.parametrize(
    ("file", "line", "home"),
    [
        ("tagger/tagger.py", "from .core.batch import Batch", "batch.py"),
        ("tagger/tagger.py", "from tagchain.fst.lattice import Lattices", "lattice.py"),
        ("cli/tag.py", "from tagchain.batch.job import Job", "job.py"),
    ],
)
def test_an_editor_finds_a_definition(file, line, home):
    jedi, root = pytest.importorskip("jedi"), Path(__file__).parents[2]
    script = jedi.Script(
        line,
        path=root / file,
        project=jedi.Project(root),
        environment=jedi.InterpreterEnvironment(),
    )
    assert [found.module_path.name for found in script.goto(follow_imports=True)] == [home]


def test_only_the_command_line_prints_or_exits(nodes):
    def talks(module, node):
        if isinstance(node, ast.Call):
            return ast.unparse(node.func) in ("print", "exit", "sys.exit", "SystemExit")
        return any(
            name.partition(".")[0] in TERMINAL_LIBRARIES for name in imported_by(module, node)
        )

    # An export carries this file as its program, `tag.py`.
    library = [(name, node) for name, node in nodes if name != "tagchain.automata.tag_script"]
    assert {place_of(module)[0] for module, node in library if talks(module, node)} == {"cli"}
