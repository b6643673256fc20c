"""Writing files so that a reader, or a kill, never meets half of one."""

import os
import shutil
import stat
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

PARTIAL_SUFFIX = ".partial"


@contextmanager
def replacing(path: Path, *, text: bool = False, like: Path | None = None) -> Iterator[IO[Any]]:
    """Open a file whose content goes to `path` once it is whole. After an error, `path` is as it was.

    The outcome is that of an ordinary `open(path, "w")`: a link is followed, a file keeps its mode, owner and
    other names, a read-only file is refused, and a device or a pipe receives the bytes.

    Parameters
    ----------
    path : Path
        Where to write. Missing folders are made.
    text : bool
        Whether to write UTF-8 text, and not bytes.
    like : Path, optional
        A file whose mode and owner `path` gets, if it is new.
    """
    mode, encoding, newline = ("w+", "utf-8", "") if text else ("w+b", None, None)
    try:
        partial = _stand_in(path, like)
        if partial is None:
            with tempfile.TemporaryFile(mode, encoding=encoding, newline=newline) as file:
                yield file
                file.flush()
                _copy_into(path, file.fileno())
            return
        try:
            with partial.open(mode, encoding=encoding, newline=newline) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(os.path.realpath(path))
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


def _stand_in(path: Path, like: Path | None) -> Path | None:
    """An empty file that can be renamed to `path` with no change but of the content. None if there can be none."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        existing = path.stat()
    except FileNotFoundError:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(exist_ok=False)
        if like is not None:
            with suppress(PermissionError):
                _copy_permissions(like, partial)
        return partial
    is_plain_file = stat.S_ISREG(existing.st_mode) and existing.st_nlink == 1 and not os.path.ismount(target)
    if not is_plain_file or _standard_stream(existing):
        return None
    path.open("ab").close()  # A rename would get past a file's write protection.
    try:
        partial.touch(0o600, exist_ok=False)
        _copy_permissions(target, partial)
    except PermissionError:  # The folder is read-only, or the file belongs to someone else.
        partial.unlink(missing_ok=True)
        return None
    return partial


def _copy_permissions(source: Path, target: Path) -> None:
    shutil.copystat(source, target)  # the mode, and access control lists
    wanted, present = source.stat(), target.stat()
    if (wanted.st_uid, wanted.st_gid) != (present.st_uid, present.st_gid):
        os.chown(target, wanted.st_uid, wanted.st_gid)


def _standard_stream(status: os.stat_result) -> int:
    """1 or 2 if this file is the standard output or error, as /dev/stdout is after a redirection. Otherwise 0."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
    return 0


def _copy_into(path: Path, descriptor: int) -> None:
    """Write the finished content into the file itself."""
    status = path.stat()
    with open(descriptor, "rb", closefd=False) as content:
        size = content.seek(0, os.SEEK_END)
        content.seek(0)
        if stream := _standard_stream(status):
            with open(stream, "wb", closefd=False) as target:
                shutil.copyfileobj(content, target)
        elif stat.S_ISREG(status.st_mode):
            _overwrite(path, content, size)
        else:
            with path.open("wb") as target:
                shutil.copyfileobj(content, target)


def _overwrite(path: Path, content: IO[bytes], size: int) -> None:
    """The file grows to its new size first, so that a full disk shows before any old byte is lost."""
    old_size = path.stat().st_size
    try:
        with path.open("ab") as target:
            target.write(bytes(max(size - old_size, 0)))
    except OSError:
        os.truncate(path, old_size)
        raise
    with path.open("r+b") as target:
        shutil.copyfileobj(content, target)
        target.truncate()
