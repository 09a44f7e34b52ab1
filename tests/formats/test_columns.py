"""The compiled columns, against the same work done with Python's strings."""

import random

import numpy as np
import pytest

from tagchain.core.columns import Column, Slices, at, gather


def random_strings(generator, count):
    alphabet = generator.choice(["ab", "aé \t", "a京🙂\n"])
    lengths = generator.choices([0, 1, 2, 7, 8, 9, 16, 17, 40], k=30)
    stock = ["".join(generator.choices(alphabet, k=length)) for length in lengths]
    return generator.choices(stock, k=count)


@pytest.mark.parametrize("seed", range(12))
def test_gather_writes_what_a_format_string_writes(seed):
    generator = random.Random(seed)
    size = [0, 1, 5, 300][seed % 4]
    first, second = random_strings(generator, size), random_strings(generator, size)
    numbers = [
        generator.choice([-1, 0, 9, 10, 12345, 10**8 - 1, 10**8, 10**16 + 7, 2**63 - 1])
        for _ in range(size)
    ]
    rows = sorted(generator.choices(range(size), k=size // 2))
    notes = random_strings(generator, len(rows))
    written = gather(
        "«",
        Column.of(first),
        at(np.array(rows, np.int64), size, "[", Slices.of(notes), "]"),
        np.array(numbers, np.int64),
        "\t",
        "-",
        Slices.of(second),
    )
    expected = [
        f"«{first[row]}"
        + "".join(f"[{note}]" for place, note in zip(rows, notes, strict=True) if place == row)
        + f"{numbers[row] if numbers[row] >= 0 else ''}\t-{second[row]}"
        for row in range(size)
    ]
    assert written.cells() == expected
    assert bytes(written.joined()) == "".join(expected).encode()
    halves = ["".join(expected[: size // 2]), "", "".join(expected[size // 2 :])]
    assert written.grouped(np.array([0, size // 2, size // 2, size])).cells() == halves


@pytest.mark.parametrize("seed", range(12))
def test_strings_are_numbered_as_a_dict_numbers_them(seed):
    cells = random_strings(random.Random(seed), [0, 3, 500][seed % 3])
    bounds = np.cumsum([0, *map(len, cells)])
    expected = Column.of(cells)
    for found in (
        Slices.of(cells).column(),
        Slices.split("".join(f"{cell}|" for cell in cells), "|").column(),
        Column.of_spans("".join(cells), bounds[:-1], bounds[1:]),
    ):
        assert found.values == expected.values
        assert found.rows.tolist() == expected.rows.tolist()


def test_a_lazy_column_behaves_as_any_other():
    cells = random_strings(random.Random(0), 200)
    lazy, rows = Slices.of(cells).lazy_column(), np.arange(0, 200, 3)
    assert lazy.take(rows).cells() == cells[::3]
    assert list(lazy.values) == cells and ("" in lazy.values) == ("" in cells)
    assert gather(lazy, "-", lazy).cells() == [f"{cell}-{cell}" for cell in cells]
    assert lazy.contains("aa").tolist() == ["aa" in cell for cell in cells]
    assert lazy.put(rows, Column.filled("x", 1)).cells()[:2] == ["x", cells[1]]


def test_rows_may_all_be_empty():
    assert gather(Column.filled("", 2), "").cells() == ["", ""]
