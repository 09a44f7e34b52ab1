"""What a user is told to install."""

import sys

import pytest

from tagchain import TagchainError
from tagchain.corpus.reading import read


def test_a_pdf_names_the_package_and_the_extra_that_read_it(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "pdfminer", None)
    (tmp_path / "letter.pdf").write_bytes(b"%PDF-1.4\n")
    with pytest.raises(TagchainError, match=r'pip install pdfminer\.six, .* "\.\[pdf\]"'):
        list(read(tmp_path / "letter.pdf"))
