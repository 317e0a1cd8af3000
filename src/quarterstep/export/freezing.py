"""The part of an export that runs inside PyInstaller, as its spec file."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis

from quarterstep.export import hook_folders
from quarterstep.export.game_files import LIBRARIES_FOLDER
from quarterstep.export.licenses import LICENSES_FILE, licenses_text

_OWN_LIBRARIES = {"quarterstep", "numpy", "PIL", "pygame", "llvmlite", "DracoPy"}
# What our libraries could import, but do not for a game. One that the game itself imports is kept.
_UNUSED = """
    PIL.AvifImagePlugin PIL.ImageCms PIL.ImageQt PIL.ImageTk PIL._avif PIL._imagingtk numpy.f2py numpy.testing
    pygame._debug pygame.font pygame.freetype pygame.ftfont pygame.imageext pygame.sysfont
    DracoPy IPython attr attrs charset_normalizer cffi defusedxml olefile pkg_resources psutil pygments pytest
    setuptools threadpoolctl tomli_w yaml curses doctest pdb pydoc readline tkinter unittest
"""
_NETWORK = {"asyncio", "ftplib", "hmac", "http", "imaplib", "smtplib", "ssl", "urllib"}
_OPENSSL = ["ssl", "_ssl", "_hashlib"]
# The graphics driver needs the player's own, and would fail to load with older ones of ours.
_OF_THE_PLAYERS_SYSTEM = re.compile(r"lib(stdc\+\+|gcc_s|z|X11|Xau|Xdmcp|Xext|xcb|bsd|md)\.so")


def freeze(name: str, title: str, imports: list[str], work: str) -> None:
    """Build the folder `name`. `work` has the script and the icon, and gets the licences."""
    folder = Path(work)
    found = Analysis(
        [str(folder / "main.py")], hiddenimports=imports, excludes=_unused(imports), hookspath=hook_folders()
    )
    binaries = [each for each in found.binaries if not _OF_THE_PLAYERS_SYSTEM.match(Path(each[0]).name)]
    # A wheel finds its own libraries without these links, which a zip would turn into copies.
    datas = [each for each in found.datas if each[2] != "SYMLINK" or not Path(each[1]).parent.name.endswith(".libs")]
    modules = {entry[0] for entry in found.pure}
    modules |= {Path(entry[0]).parts[0].partition(".")[0] for entry in (*binaries, *datas)}
    libraries = [Path(entry[0]).name for entry in binaries if entry[2] == "BINARY"]
    (folder / LICENSES_FILE).write_text(licenses_text(modules, libraries), encoding="utf-8")
    options: dict[str, Any] = {}
    if os.name == "nt":
        options = {"console": False, "icon": str(folder / "icon.ico"), "version": _description(title)}
    program = EXE(
        PYZ(found.pure), found.scripts, exclude_binaries=True, name=name, contents_directory=LIBRARIES_FOLDER, **options
    )
    _strip_python(Path(COLLECT(program, binaries, datas, name=name).name) / LIBRARIES_FOLDER)


def _unused(imports: list[str]) -> list[str]:
    """Nothing, if the game brings a library of which we know nothing."""
    packages = {name.partition(".")[0] for name in imports}
    if any(map(importlib.util.find_spec, packages - _OWN_LIBRARIES - sys.stdlib_module_names)):
        return []
    unused = _UNUSED.split() + ([] if packages & _NETWORK else _OPENSSL)
    wanted = packages | set(imports)
    return [
        name for name in unused if name not in wanted and name.partition(".")[0] not in packages & {"PIL", "pygame"}
    ]


def _description(title: str) -> Any:
    """What Windows shows of a program in its file manager and its task manager."""
    from PyInstaller.utils.win32 import versioninfo as info

    names = [info.StringStruct(key, title) for key in ("FileDescription", "ProductName")]
    english_in_unicode = info.VarFileInfo([info.VarStruct("Translation", [0x409, 0x4B0])])
    table = info.StringFileInfo([info.StringTable("040904B0", names)])
    return info.VSVersionInfo(info.FixedFileInfo(), [table, english_in_unicode])


def _strip_python(libraries: Path) -> None:
    """A Python that was built from source is mostly a debugger's tables. Stripping would break a wheel's libraries."""
    if sys.platform == "linux" and shutil.which("strip"):
        modules = libraries.glob(f"**/lib-dynload/*{sysconfig.get_config_var('EXT_SUFFIX')}")
        if files := [*libraries.glob("libpython*.so*"), *modules]:
            subprocess.run(["strip", "--strip-debug", *files], check=True)
