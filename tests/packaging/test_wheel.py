import os
from email import message_from_bytes

import pytest
from packaging.requirements import Requirement

import tagchain

METADATA = f"tagchain-{tagchain.__version__}.dist-info"


@pytest.fixture
def installed(wheel, tmp_path):
    wheel.extractall(tmp_path / "site")
    return tmp_path / "site"


def test_the_wheel_holds_every_source_and_data_file_and_nothing_else(wheel, sources):
    packaged = {name for name in wheel.namelist() if not name.startswith(METADATA)}
    assert packaged == set(sources)


def test_the_wheel_holds_the_models_with_their_credits_and_the_licence(wheel):
    expected = {"py.typed", "bundled/en.model", "bundled/fr.model", "bundled/CREDITS.md"}
    assert {f"tagchain/{name}" for name in expected} <= set(wheel.namelist())
    assert wheel.read(f"{METADATA}/licenses/LICENSE").startswith(b"MIT License")


def test_pynini_is_required_only_where_pip_has_it(wheel):
    listed = message_from_bytes(wheel.read(f"{METADATA}/METADATA")).get_all("Requires-Dist")
    (pynini,) = (each for each in map(Requirement, listed) if each.name == "pynini")
    linux = {"sys_platform": "linux", "platform_machine": "x86_64", "python_version": "3.12"}
    assert pynini.marker.evaluate(linux)
    assert pynini.marker.evaluate(linux | {"python_version": "3.14"})
    assert not pynini.marker.evaluate(linux | {"platform_machine": "aarch64"})
    assert not pynini.marker.evaluate(linux | {"sys_platform": "darwin"})


def test_spacy_finds_the_component_without_an_import_and_pays_nothing_for_it(installed, run_python):
    program = (
        "import spacy, sys; spacy.blank('en').add_pipe('tagchain');"
        "print(sys.modules['tagchain'].__file__, 'numba' in sys.modules)"
    )
    done = run_python(program, env=os.environ | {"PYTHONPATH": str(installed)})
    assert done.stdout == f"{installed / 'tagchain' / '__init__.py'} False\n", done.stderr


def test_compiled_code_is_cached_when_the_install_folder_is_read_only(installed, run_python):
    (installed / "tagchain" / "probe.py").write_text(
        "from tagchain.fst.compiled.jit import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"
    )
    # Permissions do not stop root, but a file where the cache folder would go stops anyone.
    for package in installed.rglob("__init__.py"):
        package.with_name("__pycache__").touch()
    home = str(installed.with_name("home"))
    environment = os.environ | {"PYTHONPATH": str(installed), "HOME": home, "XDG_CACHE_HOME": home}
    environment.pop("NUMBA_CACHE_DIR", None)
    program = (
        "import logging; logging.basicConfig(level=logging.INFO);"
        "from tagchain.probe import double; print(double(21), len(double.stats.cache_hits))"
    )
    first, second = (run_python(program, env=environment) for _ in range(2))
    assert (first.stdout, second.stdout) == ("42 0\n", "42 1\n"), first.stderr
    assert "Compiling" in first.stderr
    assert second.stderr == ""


def test_it_runs_with_no_writable_cache_and_says_so_once(installed, run_python):
    (installed / "tagchain" / "probe.py").write_text(
        "from .fst.compiled.jit import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"
    )
    for package in installed.rglob("__init__.py"):
        package.with_name("__pycache__").touch()
    environment = {"PYTHONPATH": str(installed), "HOME": os.devnull, "XDG_CACHE_HOME": os.devnull}
    program = (
        "import logging; logging.basicConfig(level=logging.INFO);"
        "from tagchain.probe import double; print(double(21), double(0.5))"
    )
    done = run_python(program, env=environment)
    assert done.stdout == "42 1.0\n", done.stderr
    assert done.stderr.count("NUMBA_CACHE_DIR") == 1


def test_an_edit_to_any_kernel_source_invalidates_the_cache(installed, run_python):
    header = "from .fst.compiled.jit import kernel, subroutine\n"
    (installed / "tagchain" / "outer.py").write_text(
        f"{header}from .inner import f\n@kernel\ndef g(x):\n    return f(x)\n"
    )
    environment = os.environ | {"PYTHONPATH": str(installed), "PYTHONDONTWRITEBYTECODE": "1"}
    environment.pop("NUMBA_CACHE_DIR", None)
    program = "from tagchain.outer import g; print(g(1), len(g.stats.cache_hits))"
    answers = []
    for factor in (2, 2, 3):
        inner = f"{header}@subroutine\ndef f(x):\n    return {factor} * x\n"
        (installed / "tagchain" / "inner.py").write_text(inner)
        answers.append(run_python(program, env=environment).stdout)
    assert answers == ["2 0\n", "2 1\n", "3 0\n"]
