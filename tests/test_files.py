"""Bytes become text in one way, saving keeps what the user set up, and settings and the cache stay where they were."""

import contextlib
import errno
import mmap
import os
import sys
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
from support import on_posix, symlink

from quarterstep import QuarterstepError, load
from quarterstep.app.saves import Save
from quarterstep.app.storage import config_folder
from quarterstep.files import in_order, noting, read_text, write_atomically
from quarterstep.numeric import cache


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_names_the_encoding(tmp_path, encoding):
    (tmp_path / "a").write_bytes("\ufeffZoë\r\n床\r".encode(encoding))
    assert read_text(tmp_path / "a") == "Zoë\n床\n"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_a_mark_is_refused_by_name(tmp_path, encoding):
    (tmp_path / "a").write_bytes("v 0 0 0".encode(encoding))
    with pytest.raises(QuarterstepError, match="UTF-16 without a byte-order mark"):
        read_text(tmp_path / "a")


def test_a_save_in_a_legacy_encoding_is_kept_and_not_misread(tmp_path):
    data = '{"format": "quarterstep save", "version": 1, "progress": {"name": "Zoë"}}'.encode("cp1252")
    (tmp_path / "a.json").write_bytes(data)
    assert Save(tmp_path / "a.json", (reports := []).append).progress == {}
    assert "not in UTF-8" in reports[0]
    assert (tmp_path / "a.json.damaged-1").read_bytes() == data


@pytest.mark.skipif(sys.platform not in ("linux", "darwin"), reason="Windows does not take its folders from HOME")
def test_the_folders_of_settings_and_the_cache(tmp_path, monkeypatch):
    for name in ("QUARTERSTEP_CONFIG", "QUARTERSTEP_CACHE", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    settings, caches = {"linux": (".config", ".cache"), "darwin": ("Library/Application Support", "Library/Caches")}[
        sys.platform
    ]
    assert config_folder() == tmp_path / settings / "quarterstep"
    assert next(cache._folders()) == tmp_path / caches / "quarterstep"
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "elsewhere"))
    assert config_folder() == tmp_path / "elsewhere" / "quarterstep"


@on_posix
@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_saving_over_a_file_keeps_its_permissions_and_links(tmp_path, link, mode):
    file = path = tmp_path / "file"
    file.write_bytes(b"old and long")
    file.chmod(mode)
    os.utime(file, (0, 0))
    if link:
        link(file, path := tmp_path / "link")
    write_atomically(path, b"new")
    assert (file.read_bytes(), file.stat().st_mode & 0o777, file.samefile(path)) == (b"new", mode, True)
    assert file.stat().st_mtime > 0
    assert set(tmp_path.iterdir()) == {file, path}


@on_posix
def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"new")
        assert (reader.read(), pipe.is_fifo()) == (b"new", True)


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (file := tmp_path / "file").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(QuarterstepError, match=r"(?s)No space left.*make room"):
        write_atomically(file, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_a_file_that_is_open_elsewhere_is_saved(tmp_path):
    (file := tmp_path / "file").write_bytes(b"old and long")
    with file.open("rb"):
        write_atomically(file, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"new"]


def refuse_to_replace(monkeypatch, times):
    """As Windows does while either file is open."""
    refusals, replace = [PermissionError(errno.EACCES, "Access is denied")] * times, Path.replace

    def attempt(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", attempt)


@pytest.mark.parametrize(("refusals", "is_in_place"), [(2, False), (100, True)])
def test_a_file_is_written_in_place_only_if_it_stays_open(tmp_path, monkeypatch, refusals, is_in_place):
    (file := tmp_path / "file").write_bytes(b"old and long")
    number = file.stat().st_ino
    refuse_to_replace(monkeypatch, refusals)
    write_atomically(file, b"new")
    assert (file.stat().st_ino == number) == is_in_place
    write_atomically(tmp_path / "another", b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"new", b"new"]


@pytest.mark.skipif(os.name != "nt", reason="only on Windows does a reader keep writers out")
@pytest.mark.parametrize("hold", ["locked", "mapped", "read-only"])
def test_a_file_that_is_kept_from_writers_stays_whole(tmp_path, hold):
    import _winapi

    (file := tmp_path / "file").write_bytes(b"old and long")
    with contextlib.ExitStack() as held:
        if hold == "locked":  # As a spreadsheet program opens a table.
            share_reading = 1
            handle = _winapi.CreateFile(str(file), _winapi.GENERIC_READ, share_reading, 0, _winapi.OPEN_EXISTING, 0, 0)
            held.callback(_winapi.CloseHandle, handle)
        elif hold == "mapped":
            held.enter_context(mmap.mmap(held.enter_context(file.open("rb")).fileno(), 0, access=mmap.ACCESS_READ))
        else:
            file.chmod(0o444)
            with contextlib.suppress(PermissionError), file.open("r+b"):
                pytest.skip("Wine lets root write to a read-only file")
        with pytest.raises(QuarterstepError, match="close any program that has it open"):
            write_atomically(file, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old and long"]


@pytest.mark.parametrize("kind", [PurePosixPath, PureWindowsPath])
def test_files_are_read_in_one_order_on_every_system(kind):
    names = ["Z.lua", "_a.lua", "a/b.lua", "a-b.lua"]
    assert [path.as_posix() for path in in_order(map(kind, reversed(names)))] == names


TRIANGLE = """const Collision c[] = {
    COL_INIT(), COL_VERTEX_INIT(3), COL_VERTEX(0, 0, 0), COL_VERTEX(0, 0, 900), COL_VERTEX(900, 0, 0),
    COL_TRI_INIT(SURFACE_OWN, 1), COL_TRI(0, 1, 2), COL_TRI_STOP(), COL_END(),
};"""


@pytest.mark.parametrize(
    "header",
    [
        *("include/surface_terrains.h", "include/config/config_world.h"),
        *("src/engine/extended_bounds.h", "src/engine/surface_collision.h"),
    ],
)
@pytest.mark.parametrize("home", ["project/shared.h", "outside.h"])
def test_a_linked_header_is_read_only_within_the_project(tmp_path, caplog, header, home):
    project = tmp_path / "project"
    for folder in (project / ".git", (project / header).parent):
        folder.mkdir(parents=True)
    (tmp_path / home).write_text("#define SURFACE_OWN 5")
    symlink(project / header, tmp_path / home)
    (project / "collision.c").write_text(TRIANGLE.replace("OWN", "OWN" if "terrains" in header else "DEFAULT"))
    with noting(seen := set()), contextlib.suppress(QuarterstepError):  # The surface type may be unknown.
        load(project / "collision.c")
    is_outside = home == "outside.h"
    assert (project / header not in seen, "leads out of the project" in caplog.text) == (is_outside, is_outside)
