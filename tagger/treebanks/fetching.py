"""Fetch the files of one treebank, from the tag of a pinned release in its repository."""

import logging
import re
from collections import Counter
from contextlib import suppress
from http import HTTPStatus
from itertools import count
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

import platformdirs
import requests

from ..core.sentence import EMPTY
from ..corpus.reading import read
from ..defaults import TREEBANK_ADDRESS, TREEBANK_RELEASE
from ..errors import InputError, TagchainError
from ..files import PathLike
from ..progress import Progress, silent
from .names import DEFAULTS, REPOSITORIES, TEST_ONLY, TRAINING_PARTS, find_repository

_SPLITS = ("train", "dev", "test")
_TIMEOUT_SECONDS = 30
_ATTEMPTS = 3
_PIECE_BYTES = 1 << 16
_LICENCE = re.compile(r"^License: *(\S.{0,80}?)\s*$", re.MULTILINE)
_log = logging.getLogger("tagchain")


def download(
    name: str,
    folder: PathLike | None = None,
    *,
    repository: str | None = None,
    address: str = TREEBANK_ADDRESS,
    progress: Progress = silent,
) -> list[Path]:
    """The CoNLL-U files of a treebank, or of a language's default one, in `folder` or the cache.

    What is there already is kept. Raises TagchainError if the files cannot all be had.
    """
    name = DEFAULTS.get(name, name)
    cache = platformdirs.user_cache_path("tagchain") / f"ud-{TREEBANK_RELEASE}" / name
    copy = _Copy(name, _remote(name, repository, address), Path(folder or cache), progress)
    has_training = name in REPOSITORIES and name not in TEST_ONLY
    # Every treebank has a test file. It is fetched last, so it shows that nothing is missing.
    if not copy.files("test") or (has_training and not copy.files("train")):
        copy.fetch_all()
    if not copy.files("train"):
        if has_training and copy.files("dev"):
            raise TagchainError(
                f"no training file was found at {copy.remote}; if the repository has some, "
                f"put them in {copy.local} and run this again"
            )
        _log.info(f"No training file was found for {name}.")
    return [path for split in _SPLITS for path in copy.files(split)]


def licence_of(name: str, repository: str | None = None, address: str = TREEBANK_ADDRESS) -> str:
    """The licence in the metadata of a treebank's README, or else where to read it."""
    remote = _remote(name, repository, address)
    with suppress(requests.RequestException):
        for file in ("README.md", "README.txt"):
            response = requests.get(f"{remote}/{file}", timeout=_TIMEOUT_SECONDS)
            if response.ok and (stated := _LICENCE.findall(response.text)):
                return str(stated[-1])
    return f"not found; see {remote}/LICENSE.txt"


def _remote(name: str, repository: str | None, address: str) -> str:
    return f"{address.rstrip('/')}/{find_repository(name, repository)}/r{TREEBANK_RELEASE}"


class _Copy:
    """The local copy of a treebank. A piece is a split or a part of one: `dev`, `train-a`."""

    def __init__(self, name: str, remote: str, local: Path, progress: Progress) -> None:
        self.name, self.remote, self.local, self._progress = name, remote, local, progress

    def files(self, split: str) -> list[Path]:
        return sorted(self.local.glob(f"{self.name}-ud-{split}*.conllu"))

    def fetch_all(self) -> None:
        parts = [f"train-{part}" for part in TRAINING_PARTS.get(self.name, ())]
        try:
            if not self._fetch("train"):
                self._fetch_parts(parts)
            self._fetch("dev")
            has_test = self._fetch("test")
        except requests.RequestException as error:
            pieces = (*(parts or ["train"]), "dev", "test")
            raise TagchainError(
                f"the download failed ({type(error).__name__}); fetch these by hand into "
                f"{self.local} (some treebanks have only the last):"
                + "".join(f"\n  {self.remote}/{self._file(piece)}" for piece in pieces)
            ) from None
        if not has_test:
            raise InputError(
                f"{self.remote} has no {self._file('test')}; check the treebank's name"
            )

    def _fetch_parts(self, known: list[str]) -> None:
        """The parts that are known, and any that run `a`, `b`... or `a-1`, `a-2`, `b-1`..."""
        missing = [piece for piece in known if not self._fetch(piece)]
        for letter in ascii_lowercase:
            numbered = next(n for n in count() if not self._fetch(f"train-{letter}-{n + 1}"))
            if not (numbered or self._fetch(f"train-{letter}")):
                break
        if missing and self.files("train"):
            _log.warning(f"Some training files are not at {self.remote}: {', '.join(missing)}.")

    def _file(self, piece: str) -> str:
        return f"{self.name}-ud-{piece}.conllu"

    def _fetch(self, piece: str) -> bool:
        """Whether the file exists. It takes its place only once it has come whole, as CoNLL-U."""
        url, path = f"{self.remote}/{self._file(piece)}", self.local / self._file(piece)
        if path.exists():
            return True
        for _ in range(_ATTEMPTS):
            with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response:
                if response.status_code == HTTPStatus.NOT_FOUND:
                    return False
                response.raise_for_status()
                self.local.mkdir(parents=True, exist_ok=True)
                with TemporaryDirectory(".partial", ".", self.local) as folder:
                    partial = Path(folder, path.name)
                    if self._receive(response, partial):
                        _check(partial, url)
                        partial.replace(path)
                        return True
        raise TagchainError(
            f"{url} was cut short {_ATTEMPTS} times; run this again, or fetch it by hand into "
            f"{self.local}"
        )

    def _receive(self, response: requests.Response, path: Path) -> bool:
        """Save the body of a response. Returns False if it was cut short."""
        ending, has_rows = b"", False
        with path.open("wb") as file, suppress(requests.RequestException):
            for data in response.iter_content(_PIECE_BYTES):
                file.write(data)
                ending, has_rows = (ending + data)[-4:], has_rows or b"\t_\t" in data
                self._progress(f"{path.name}: {file.tell() / 1e6:.0f} MB", 0, 0)
            # A server may state no length, but CoNLL-U always ends with a blank line.
            return ending.endswith((b"\n\n", b"\n\r\n")) or not has_rows
        return False


def _check(path: Path, url: str) -> None:
    try:
        blank = Counter(form == EMPTY for each in read(path, "conllu") for form in each.forms)
    except InputError:
        blank = Counter()
    if not blank:
        raise TagchainError(f"{url} did not give CoNLL-U; is a proxy or log-in page in the way?")
    if blank[True] > blank[False]:
        _log.warning(f"{path.name} has _ in place of its words; its README says how to get them.")
