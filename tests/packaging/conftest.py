import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOLDERS = {
    "tagger": "tagchain",
    "cli": "tagchain/cli",
    "evaluation": "tagchain/evaluation",
    "fst": "tagchain/fst",
}


@pytest.fixture(scope="session")
def sources():
    """Each file of the package, by its path once installed."""
    return {
        f"{installed}/{path.relative_to(ROOT / folder).as_posix()}": path
        for folder, installed in FOLDERS.items()
        for path in (ROOT / folder).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }


@pytest.fixture(scope="session")
def wheel(sources, tmp_path_factory):
    """Built by way of the source distribution, from a copy, which no earlier build can affect."""
    copy = tmp_path_factory.mktemp("checkout")
    described_by = [ROOT / name for name in ("pyproject.toml", "README.md", "LICENSE")]
    for path in (*sources.values(), *described_by):
        target = copy / path.relative_to(ROOT)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, target)
    subprocess.run([sys.executable, "-m", "build", "--no-isolation"], cwd=copy, check=True)
    with zipfile.ZipFile(next(copy.glob("dist/*.whl"))) as archive:
        yield archive


@pytest.fixture
def run_python(tmp_path):
    """Run a program in a new interpreter, outside the checkout."""

    def run(program, *arguments, **options):
        command = [sys.executable, "-c", program, *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)

    return run
