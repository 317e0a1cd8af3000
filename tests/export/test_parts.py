"""What an export takes and refuses, its crash log, and its loader of machine code."""

import contextlib
import platform
import subprocess
import sys
from pathlib import Path

import pytest
from support import symlink

import quarterstep as qs
from quarterstep.export import engine, exporter, game_files
from quarterstep.export.exporter import export_game
from quarterstep.numeric import build, elf, linker, loader, portable
from quarterstep.numeric.cache import wrapper_name_of
from quarterstep.numeric.declarations import BASELINE
from quarterstep.numeric.kernels import callees_first

GAME = "import quarterstep as qs\nlevel = qs.Level()\nlevel.add(qs.Mesh.box(500))\n"
ENGINE = "_internal/quarterstep/numeric/engine.zip"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def test_what_only_the_author_needs_is_left_out(tmp_path):
    shipped = ["game.py", "levels/two.py", "music.zip", "sounds/coin.wav"]
    left = ["test_game.py", ".git/HEAD", "__pycache__/game.pyc", "hero.blend1", "env/pyvenv.cfg", "out/note.txt"]
    write(tmp_path, dict.fromkeys([*shipped, *left, f"old/game/{ENGINE}", "old/game-linux-x86_64.zip"], ""))
    assert [file.as_posix() for file in game_files.files_to_ship(tmp_path, tmp_path / "out")] == shipped


def test_links_are_followed_but_not_in_circles(tmp_path):
    write(tmp_path, {"game/game.py": "", "art/hero.glb": ""})
    symlink(tmp_path / "game" / "art", tmp_path / "art")
    symlink(tmp_path / "art" / "back", tmp_path / "game")
    assert list(game_files.files_to_ship(tmp_path / "game", tmp_path / "out")) == [
        Path("art/hero.glb"),
        Path("game.py"),
    ]


def test_imports_are_found_wherever_they_stand(tmp_path):
    files = {
        "game.py": "\ufeffimport cast, wave\nfrom parts.boss import Boss\ndef go():\n    from xml.dom import minidom",
        "cast.py": "from . import props\nBatch(level, 2, objects=False)",
        "parts/boss.py": "import scipy.spatial",
        "notes.py": "this is not Python",
    }
    found = game_files.imports_of(write(tmp_path, files), list(map(Path, files)))
    assert found == {"wave", "xml.dom", "xml.dom.minidom", "scipy.spatial"}
    write(tmp_path, {"cast.py": "qs.World(level, compiled=True)"})
    assert game_files.imports_of(tmp_path, [Path("cast.py")]) == {"llvmlite.binding"}
    write(tmp_path, {"rock.GLTF": '{"extensionsUsed": ["KHR_draco_mesh_compression"]}'})
    assert game_files.imports_of(tmp_path, [Path("rock.GLTF")]) == {"DracoPy"}


@pytest.mark.parametrize(
    ("files", "output", "words"),
    [
        ({}, "dist", "there is no such folder"),
        ({"mine": ""}, "dist", "this is not a folder"),
        ({"mine/level.py": GAME}, "dist", "has no game.py"),
        ({"mine/game.py": GAME + "1 / 0"}, "dist", r"game.py:4: ZeroDivisionError"),
        (
            {"mine/game.py": GAME + "qs.load_mesh('../rock.obj')", "rock.obj": "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3"},
            "dist",
            "rock.obj: the game reads this file",
        ),
        ({"mine/game.py": GAME}, ".", "is not an earlier export"),
        ({"mine/game.py": GAME, "dist": ""}, "dist", "dist: this is not a folder"),
        ({"mine/game.py": GAME, f"dist/mine/{ENGINE}": "", "dist/mine/notes.txt": ""}, "dist", "would lose notes.txt"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(tmp_path, files, output, words):
    before = set(write(tmp_path, files).rglob("*"))
    with pytest.raises(qs.QuarterstepError, match=words):
        export_game(tmp_path / "mine", tmp_path / output, print)
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("in_use", ["dist/mine", "dist/mine.zip", "work/mine", None])
def test_an_export_that_is_in_use_is_left_whole(tmp_path, monkeypatch, in_use):
    def refuse_one(source, target, replace=Path.replace):
        if in_use and source == tmp_path / in_use:
            raise PermissionError
        return replace(source, target)

    names, dist, work = ("mine/game", "mine.zip"), tmp_path / "dist", tmp_path / "work"
    write(dist, dict.fromkeys(names, "old"))
    write(work, dict.fromkeys(names, "new"))
    monkeypatch.setattr(Path, "replace", refuse_one)
    monkeypatch.setattr(exporter, "_PATIENCE", 0)
    with pytest.raises(qs.QuarterstepError, match="close the exported game") if in_use else contextlib.nullcontext():
        exporter._put_in_place({dist / name: work / name for name in ("mine", "mine.zip")}, work)
    assert [(dist / name).read_text() for name in names] == ["old" if in_use else "new"] * 2


def crash(program, statement):
    code = f"""
import ctypes, os, pathlib, sys
from quarterstep.export.crash_log import CrashLog
with CrashLog("My game", pathlib.Path(sys.argv[1]), has_console=True):
    {statement}
"""
    return subprocess.run([sys.executable, "-c", code, program], capture_output=True, text=True)


def test_crashes_of_both_kinds_are_logged(tmp_path, config):
    done = crash(tmp_path / "mine.2", "{}['door']")
    assert (done.returncode, str(tmp_path / "crash.log") in done.stderr) == (1, True)
    assert "KeyError: 'door'" in (tmp_path / "crash.log").read_text()

    lasting = config / "logs" / "mine.2.log"
    assert str(lasting) in crash(tmp_path / "unwritable" / "mine.2", "1 / 0").stderr
    assert crash(tmp_path / "mine.2", "os.abort()").returncode
    for words in ("KeyError", "ZeroDivisionError", "Fatal Python error"):
        assert words in lasting.read_text()


needs_elf = pytest.mark.skipif(
    sys.platform == "darwin" or platform.machine().lower() not in ("x86_64", "amd64"), reason="needs ELF"
)


@needs_elf
def test_the_whole_engine_loads_without_llvm(monkeypatch):
    assert len(engine.object_files(linker.own_processor())) > 50

    monkeypatch.delitem(loader.symbols, "PyTuple_New")
    with pytest.raises(ValueError, match="calls PyTuple_New"):
        engine.object_files(linker.own_processor())


@needs_elf
def test_baseline_code_runs_without_llvm_and_gives_the_same_bits():
    entry = portable.sine_and_cosine  # It calls other entries, and the C library.
    files = build.object_files([each.kernel for each in callees_first([entry], ready_too=True)], BASELINE)
    assert all(map(elf.can_load, files.values()))
    outside = {name: address for name, address in loader.symbols.items() if not name.startswith("quarterstep.")}
    loaded = loader._function(entry.kernel, elf.load(files.values(), outside)[wrapper_name_of(entry.kernel)])
    angles = [0.37 * number**3 for number in range(-300, 300)] + [1e300]
    assert list(map(loaded, angles)) == list(map(entry.call, angles))
