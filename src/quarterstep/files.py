"""Reading users' files within limits, and writing files atomically."""

import contextlib
import errno
import os
import shutil
import time
import uuid
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

import webencodings

from quarterstep.errors import QuarterstepError, Source, warn

MAX_FILE_BYTES = 256 << 20

PathLike = str | os.PathLike[str]

_WRITING_HINT = "choose a file in a folder that exists and that you may write to"
_WRITING_HINTS = {
    errno.ENOSPC: "make room on the disk",
    errno.EDQUOT: "make room on the disk",
    errno.EACCES: f"close any program that has it open, or {_WRITING_HINT}",
}
_LONGEST_NAME = 255
_SAVING_PATIENCE = 0.05  # Seconds. It is short, since a game saves between two frames.

_watchers: ContextVar[tuple[set[Path], ...]] = ContextVar("watchers", default=())
_folder: ContextVar[Path | None] = ContextVar("folder", default=None)


@contextlib.contextmanager
def noting(seen: set[Path]) -> Iterator[None]:
    """Add to `seen` each file that is read, or looked for, meanwhile."""
    token = _watchers.set((*_watchers.get(), seen))
    try:
        yield
    finally:
        _watchers.reset(token)


def note(path: Path) -> None:
    """Say that what is being loaded depends on this file, or on this folder's entries."""
    for seen in _watchers.get():
        seen.add(path.absolute())


@contextlib.contextmanager
def looking_in(folder: Path) -> Iterator[None]:
    """Meanwhile, have `found_path` look for a relative path here before it looks in the current folder."""
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


def checked_path(path: PathLike) -> Path:
    """`path`, if it can be looked up. It need not exist."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise QuarterstepError(f"a path is needed, not {path!r}")
    if any(len(name) > _LONGEST_NAME for name in Path(path).parts):  # Windows would only say that it is not there.
        raise QuarterstepError("cannot use this path: a name in it is too long", where=Source(str(path)))
    try:
        Path(path).exists()
    except OSError as error:  # Such as a folder that may not be entered.
        raise QuarterstepError(f"cannot use this path: {error.strerror}", where=Source(str(path))) from None
    return Path(path)


def found_path(path: PathLike) -> Path:
    """Where a file that a level names is: by choice, in the folder that is being looked in."""
    given = checked_path(path)
    beside = (_folder.get() or Path()) / given
    return given if os.path.lexists(given) and not os.path.lexists(beside) else beside


def writable_path(path: PathLike) -> Path:
    """`path`, if a file could be written there. Ask before long work, and not after it."""
    file = checked_path(path)
    folder = Path(os.path.realpath(file)).parent
    if file.is_dir() or not (is_stream(file) or (folder.is_dir() and os.access(folder, os.W_OK))):
        raise QuarterstepError("nothing can be saved here", where=Source(str(file)), hint=_WRITING_HINT)
    return file


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """The content of an ordinary file of at most `limit` bytes."""
    note(path)
    where = Source(str(path))
    try:
        if not path.is_file():
            reason = "this is a folder, not a file" if path.is_dir() else "there is no such file"
            raise QuarterstepError(reason, where=where)
        if path.stat().st_size > limit:
            raise QuarterstepError(f"the file is larger than the limit of {limit >> 20} MiB", where=where)
        return path.read_bytes()
    except OSError as error:
        raise QuarterstepError(f"cannot read the file: {error.strerror}", where=where) from None


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """The content of a text file of at most `limit` bytes."""
    return decode_text(read_bytes(path, limit), Source(str(path)))


def decode_text(data: bytes, where: Source) -> str:
    """Text with `\\n` line ends. It is UTF-8 unless a byte-order mark says otherwise.

    A byte that is not valid becomes U+FFFD, so a legacy encoding does no harm in a comment.
    """
    text, _ = webencodings.decode(data, "utf-8")
    if "\0" in text[:2]:
        message = "this is not a text file, or is UTF-16 without a byte-order mark"
        raise QuarterstepError(message, where=where, hint="save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):
        return False


def is_stream(path: Path) -> bool:
    """Whether a path is a pipe or a device, which can be written to but not replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def in_order(paths: Iterable[Path]) -> list[Path]:
    """Sorted in the same way on every system. On Windows, `sorted` alone would ignore the letters' case."""
    return sorted(paths, key=lambda path: path.parts)


def inside(root: Path, path: Path) -> bool:
    """Whether `path`, with links followed, lies in the tree at `root`."""
    try:
        return path.resolve().is_relative_to(root.resolve())
    except (OSError, ValueError, RuntimeError):
        return False


def project_root(path: Path) -> Path:
    """The tree that a file's includes and textures may come from.

    That is the folder above the nearest `levels` or `actors` folder, else the nearest folder that is a git checkout
    or holds a `pyproject.toml`, else the file's own folder. A home folder or the file system's root is never one.
    """
    folder = path.resolve().parent
    for parent in (folder, *folder.parents):
        if parent == parent.parent or parent == Path(os.path.expanduser("~")):  # noqa: PTH111 (never raises)
            break
        holds_levels = folder != parent and folder.relative_to(parent).parts[0] in ("levels", "actors")
        holds_levels = holds_levels or (parent / "include" / "sm64.h").is_file()
        if holds_levels or (parent / ".git").exists() or (parent / "pyproject.toml").exists():
            return parent
    return folder


def read_header(root: Path, name: str) -> str | None:
    """The text of a file that a project may have; None if it has none, or only a link that leads out of its tree."""
    if not is_file(path := root / name):
        return None
    if not inside(root, path):
        warn("this is a link that leads out of the project's folder, so it is not read", path)
        return None
    return read_text(path)


def write_atomically(path: PathLike, data: bytes) -> None:
    """Write a file so that it is always either the old one or the whole new one.

    An old one keeps its permissions, its owner and its links. A pipe or a device is simply written to. So is a file
    that cannot be replaced, as on Windows while another program has it open.
    """
    given = checked_path(path)
    try:
        if is_stream(given):
            given.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(given)), data)
    except OSError as error:
        hint = _WRITING_HINTS.get(error.errno or 0, _WRITING_HINT)
        raise QuarterstepError(
            f"cannot write the file: {error.strerror}", where=Source(str(given)), hint=hint
        ) from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        with draft.open("xb") as file:
            can_stand_in = not os.path.lexists(target) or _make_alike(draft, target)
            _write_through(file, data)
        if can_stand_in and move(draft, target, _SAVING_PATIENCE):
            return
    finally:
        with contextlib.suppress(OSError):  # It has been moved, or a virus scanner still has it open.
            _delete(draft)
    with target.open("r+b" if target.exists() else "xb") as file:  # The draft has at least shown that there is room.
        file.truncate(len(data))  # First, since Windows refuses it while another program has the file mapped.
        _write_through(file, data)


def move(source: Path, target: Path, patience: float) -> bool:
    """False if it is still refused after about `patience` seconds.

    Windows refuses while a program has either of them open. Most often that is a virus scanner, and is soon over.
    """
    for share in (0, 1 / 16, 1 / 16, 1 / 8, 1 / 4, 1 / 2):
        time.sleep(share * patience)
        with contextlib.suppress(PermissionError):
            source.replace(target)
            return True
    return False


def _delete(draft: Path) -> None:
    if not os.access(draft, os.W_OK):  # Windows deletes no read-only file.
        draft.chmod(0o600)
    draft.unlink()


def _make_alike(draft: Path, target: Path) -> bool:
    """Give a draft the target's owner and permissions. False if it cannot have them, or the target has hard links."""
    old, new = target.stat(), draft.stat()
    try:
        if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            os.chown(draft, old.st_uid, old.st_gid)
        shutil.copystat(target, draft)
        os.utime(draft)
    except OSError:
        return False
    return old.st_nlink == 1


def _write_through(file: BinaryIO, data: bytes) -> None:
    file.write(data)
    file.flush()
    os.fsync(file.fileno())
