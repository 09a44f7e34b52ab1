"""Fetch the files of one treebank, from the tag of a pinned release in its repository."""

import logging
from http import HTTPStatus
from pathlib import Path
from string import ascii_lowercase

import platformdirs
import pooch
import requests

from ..corpus.reading import read
from ..defaults import TREEBANK_ADDRESS, TREEBANK_RELEASE
from ..errors import InputError, TagchainError
from ..files import PathLike
from ..progress import Progress, silent
from .names import find_repository

_SPLITS = ("train", "dev", "test")
_TIMEOUT_SECONDS = 30


def download(
    name: str,
    folder: PathLike | None = None,
    *,
    repository: str | None = None,
    address: str = TREEBANK_ADDRESS,
    progress: Progress = silent,
) -> list[Path]:
    """The treebank's CoNLL-U files, in `folder` or the user's cache. What is there is kept.

    Every treebank has a test file. It is fetched last, so it shows that nothing is missing.
    """
    remote = f"{address.rstrip('/')}/{find_repository(name, repository)}/r{TREEBANK_RELEASE}"
    cache = platformdirs.user_cache_path("tagchain") / f"ud-{TREEBANK_RELEASE}" / name
    local = Path(folder or cache)
    pooch.get_logger().setLevel(logging.WARNING)

    def fetch(split: str) -> bool:
        return _fetch(remote, local, f"{name}-ud-{split}.conllu")

    if not (local / f"{name}-ud-test.conllu").exists():
        try:
            for done, split in enumerate(_SPLITS):
                progress(f"{name} {split}", done, len(_SPLITS))
                if not (found := fetch(split)):
                    # The largest files come in parts: train-a, train-b and so on.
                    all(fetch(f"{split}-{part}") for part in ascii_lowercase)
        except requests.RequestException as error:
            raise TagchainError(
                f"the download failed ({type(error).__name__}); fetch these by hand into {local} "
                "(some treebanks have only the last):"
                + "".join(f"\n  {remote}/{name}-ud-{split}.conllu" for split in _SPLITS)
            ) from None
        if not found:
            raise InputError(f"{remote} has no {name}-ud-test.conllu; check the treebank's name")
    if not any(local.glob(f"{name}-ud-train*.conllu")):
        logging.getLogger("tagchain").info(f"No training file was found for {name}.")
    return [path for split in _SPLITS for path in sorted(local.glob(f"{name}-ud-{split}*.conllu"))]


def _fetch(remote: str, local: Path, file: str) -> bool:
    """Whether the file exists. It takes its place only once it has been read as CoNLL-U."""

    def checked(url: str, partial: str, registry: object) -> None:
        pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS, chunk_size=1 << 16)(url, partial, registry)
        try:
            sentences = sum(1 for _ in read(partial, "conllu"))
        except InputError:
            sentences = 0
        if not sentences:
            raise TagchainError(
                f"{url} did not give CoNLL-U; is a proxy or log-in page in the way?"
            )

    try:
        pooch.retrieve(f"{remote}/{file}", None, file, local, downloader=checked)
    except requests.HTTPError as error:
        if error.response is not None and error.response.status_code == HTTPStatus.NOT_FOUND:
            return False
        raise
    return True
