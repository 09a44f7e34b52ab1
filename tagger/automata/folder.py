"""A folder whose files change all at once, and in which others' files are left alone."""

import errno
import glob
import json
import os
import re
import secrets
import shutil
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Self

from ..errors import InputError
from ..files import STANDARD_STREAM, PathLike, refuse_overwriting, sha256

RECORD = ".tagchain-export.json"
"""The name and digest of each file that the last export wrote."""

_STAGE_SUFFIX = ".tagchain-stage"
_LINK = re.compile(rf"(\.[0-9a-f]{{8}}{re.escape(_STAGE_SUFFIX)})/current/")


class ExportFolder:
    """Files are written aside, and take the last export's place if the block ends without error.

    `names` are those known beforehand, so that a clash is found before the work.
    """

    def __init__(self, path: PathLike, names: Collection[str], inputs: Collection[PathLike]):
        if os.fspath(path) in ("", STANDARD_STREAM):
            raise InputError("an export is several files; name a folder for them")
        self._shown, self._folder, self._inputs = Path(path), Path(path).resolve(), inputs
        self._in_place = self._folder.exists()
        if self._in_place and not self._folder.is_dir():
            raise InputError(f"{path} is a file; name a folder for the export")
        self._check(names)
        name = f".{secrets.token_hex(4)}{_STAGE_SUFFIX}"
        beside = self._folder.parent / f".{self._folder.name}{name}"
        self._stage = self._folder / name if self._in_place else beside
        self._new = self._stage / "new"
        self.digests: dict[str, str] = {}

    def __enter__(self) -> Self:
        self._remove_stages()
        try:
            self._new.mkdir(parents=True)
        except OSError as error:
            error.filename = os.fspath(self._shown)
            raise
        return self

    def write(self, name: str, pieces: Iterable[bytes]) -> None:
        try:
            with (self._new / name).open("xb") as file:
                if (self._folder / name).is_file():
                    shutil.copymode(self._folder / name, self._new / name)
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            if error.filename in (None, str(self._new / name)):
                error.filename = os.fspath(self._shown / name)
            raise
        self.digests[name] = sha256(self._new / name)

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if not failure:
                self._commit()
        finally:
            self._remove_stages()

    def _commit(self) -> None:
        earlier = self._check(self.digests)
        self.write(RECORD, [json.dumps(self.digests, indent=0).encode()])
        if not self._in_place:
            self._new.rename(self._folder)
            return
        names = sorted({*earlier, *self.digests})
        if self._keep_earlier(earlier):
            self._switch_by_links(names)
        for name in names:
            if name in self.digests:
                (self._new / name).replace(self._folder / name)
            else:
                (self._folder / name).unlink()

    def _keep_earlier(self, names: Iterable[str]) -> bool:
        """Make `current` show the earlier export. False on a file system that has no links."""
        (self._stage / "old").mkdir()
        try:
            (self._stage / "current").symlink_to("old")
            for name in filter(lambda name: (self._folder / name).exists(), names):
                (self._stage / "old" / name).hardlink_to((self._folder / name).resolve())
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise
            return False
        return True

    def _switch_by_links(self, names: Iterable[str]) -> None:
        """Lead every name through `current`, then turn that to the new files.

        The folder itself cannot be swapped: it may hold others' files, or be someone's working
        directory. This way it reads as one whole export wherever the process is killed.
        """
        link = self._stage / "link"
        for name in names:
            link.symlink_to(f"{self._stage.name}/current/{name}")
            link.replace(self._folder / name)
        link.symlink_to("new")
        link.replace(self._stage / "current")

    def _check(self, names: Collection[str]) -> set[str]:
        """The files of the earlier export. Raises unless they and `names` are free to replace."""
        present = {path.name: path for path in self._folder.iterdir()} if self._in_place else {}
        recorded = _read_record(self._folder / RECORD)
        linked = {name for name, path in present.items() if _stage_behind(path)}
        touched = present.keys() & {*names, *recorded, *linked}
        for name in sorted(touched - {RECORD}):
            path = present[name]
            refuse_overwriting(self._shown / name, self._inputs)
            left_by_a_kill = name in linked and not path.exists()
            if not (left_by_a_kill or (path.is_file() and sha256(path) == recorded.get(name))):
                cause = "has changed since its export" if name in recorded else "is not an export's"
                raise InputError(f"{self._shown / name} {cause}; move it, or name another folder")
        return touched | (present.keys() & {RECORD})

    def _remove_stages(self) -> None:
        """Ours and those of killed exports, unless the folder's files still lead there."""
        pattern = f".{'[0-9a-f]' * 8}{_STAGE_SUFFIX}"
        beside = self._folder.parent.glob(f".{glob.escape(self._folder.name)}{pattern}")
        in_use = set(map(_stage_behind, self._folder.glob("*")))
        for stage in (*beside, *self._folder.glob(pattern)):
            if stage.name not in in_use:
                shutil.rmtree(stage, ignore_errors=True)


def _stage_behind(path: Path) -> str | None:
    link = _LINK.match(path.readlink().as_posix()) if path.is_symlink() else None
    return link[1] if link else None


def _read_record(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}
