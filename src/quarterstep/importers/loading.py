"""Opens a level from a file of any kind that the engine reads."""

import dataclasses
import functools
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from quarterstep import errors
from quarterstep.animation.fitting import read_model
from quarterstep.assets.mesh import Mesh
from quarterstep.assets.model import Model
from quarterstep.collision.rules import FAMILIES, checked_bounds
from quarterstep.errors import QuarterstepError, Source, choice, number, positive, warn_if_suspended
from quarterstep.files import PathLike, found_path, noting, project_root, read_bytes
from quarterstep.formats.collision_source import read_collision
from quarterstep.formats.decomp.project import SCRIPT_FILES, is_level_folder
from quarterstep.formats.decomp.settings import rules_of
from quarterstep.formats.decomp.sources import SourceFiles
from quarterstep.formats.gltf.scenes import read_gltf, read_scene
from quarterstep.formats.wavefront.model import read_obj
from quarterstep.gravity import Planetoid
from quarterstep.importers.gltf_scene import builder
from quarterstep.importers.python_file import run_level
from quarterstep.level.area import draft_of
from quarterstep.level.content import collision_piece, scaled_box, terrain_named
from quarterstep.level.draft import Draft
from quarterstep.level.level import Level, run_by_script, set_reader
from quarterstep.script.instructions import Script, Symbol

DEMO_FOLDER = Path(__file__).parents[1] / "demo"

GAME_FILE = "game.py"

_BUILT_IN = {"demo": DEMO_FOLDER / "hub.py", "playground": DEMO_FOLDER / "playground.py"}
_BUILT_IN |= {f"demo:{course}": DEMO_FOLDER / f"{course}.py" for course in ("mountain", "planets", "foundry")}
_MESH_READERS = {".obj": read_obj, ".gltf": read_gltf, ".glb": read_gltf}
_GLTF_SUFFIXES = (".gltf", ".glb")
_COLLISION_FILE = "collision.inc.c"
_COLLISION_SUFFIXES = (".c", ".h", ".inc")
_UNITS_PER_METRE = 100
_FITTED_EXTENT = 4000


class _Options(NamedTuple):
    """As `load` was given them. With `legacy`, C source is read as the first release read it."""

    rules: str | None
    bounds: int | None
    scale: float | None
    gravity: str | None
    symbols: Mapping[str, Any] | None
    base: Path | None
    terrain: str | None
    legacy: bool = False


def load(
    path: PathLike,
    *,
    rules: str | None = None,
    bounds: int | None = None,
    scale: float | None = None,
    gravity: str | None = None,
    symbols: Mapping[str, Any] | None = None,
    base: PathLike | None = None,
    terrain: str | None = None,
) -> Level:
    """Open a game's or an SM64 level's folder; a `collision.inc.c`, `.glb`, `.gltf`, `.obj` or `.py` file; or one of
    the built-in levels: the game, `"demo"`; its `"demo:mountain"`, `"demo:planets"` and `"demo:foundry"`; and
    `"playground"`.

    A `.py` file, or a game folder's `game.py`, is run, and must leave a `Level` in the variable `level`. No other
    kind of file runs any code.

    `rules` is `classic`, `hacker`, `coop` or `free`. By default it is `free` for meshes, and for C source whatever the
    project's own files say. `bounds` overrides the bounds, which all but free rules have.
    `scale` is engine units per unit of the file. `gravity` is `down`, or `surface` to walk all round the model.
    `symbols` supplies natives as functions, behaviours as classes and surface types as ours, to a level folder by their
    names in its source; or behaviours and surface types to a glTF file, by the names that its custom properties use.
    `base` is a source tree of the game that a mod is for, which gives it the scripts, models and collision it lacks.
    `terrain` is the terrain type of a lone collision file or a mesh, such as `snow`; it is as for a `Level`.

    In a level's own `.py` file, a relative path is first looked for beside that file.
    """
    file, seen = _path(path), set[Path]()
    options = _Options(rules, bounds, scale, gravity, symbols, None if base is None else found_path(base), terrain)
    again = {
        "path": path if isinstance(path, str) and path in _BUILT_IN else file.absolute(),
        "base": options.base and options.base.absolute(),
        **{name: getattr(options, name) for name in ("rules", "bounds", "scale", "gravity", "symbols", "terrain")},
    }

    def read() -> Level:
        with noting(seen):  # Also when it fails, since the mend may be in a file that is new.
            level = _open(file, options, seen)
        draft_of(level).read_from = seen
        draft_of(level).opened_as = again
        set_reader(level, read)
        return level

    return read()


def _open(file: Path, options: _Options, seen: set[Path]) -> Level:
    rules, bounds, scale, gravity, symbols, base, terrain, legacy = options
    if rules is not None:
        choice("rules", rules, FAMILIES)
    if (file / GAME_FILE).is_file():
        file /= GAME_FILE
    elif (file / _COLLISION_FILE).is_file() and not is_level_folder(file):
        file /= _COLLISION_FILE
    on_surface = choice("gravity", gravity or "down", ("down", "surface")) == "surface"
    scale, bounds = None if scale is None else positive("scale", scale), checked_bounds(bounds)
    suffix = file.suffix.lower()
    is_folder = file.is_dir() or (file.name in SCRIPT_FILES and file.is_file())
    if terrain is not None and (is_folder or suffix == ".py"):
        hint = "set it there: with TERRAIN_TYPE in a level script, or with `terrain=` in Python"
        raise QuarterstepError("this level gives its own terrain type", where=Source(str(file)), hint=hint)
    if is_folder:
        if scale not in (None, 1):
            raise QuarterstepError(
                "a level folder cannot be scaled", where=Source(str(file)), hint="scale one of its collision files"
            )
        from quarterstep.importers.project_loader import (  # Only when needed, as it builds many models.
            ProjectLoader,
            level_folder,
        )

        loader = ProjectLoader(
            rules or ("free" if on_surface else None),
            bounds,
            on_surface,
            _checked_symbols(symbols),
            seen,
            base,
            legacy,
        )
        level = loader.open(level_folder(file) if file.is_dir() else file.parent)
        draft_of(level).open_legacy = functools.partial(_open_legacy, file.absolute(), options)
        return level
    if base:
        raise QuarterstepError("only a level folder takes a base game", where=Source(str(file)))
    if symbols and suffix not in _GLTF_SUFFIXES:
        raise QuarterstepError("only a level folder or a glTF file takes symbols", where=Source(str(file)))
    if suffix == ".py":
        if scale not in (None, 1):
            raise QuarterstepError("a level written in Python cannot be scaled", where=Source(str(file)))
        level = run_level(file)
    elif suffix in _COLLISION_SUFFIXES:
        level = _collision_level(file, scale or 1, rules or ("free" if on_surface else None))
        if draft_of(level).common.rules.differences:
            draft_of(level).open_legacy = functools.partial(_open_legacy, file.absolute(), options)
    elif suffix in _MESH_READERS:
        level = _mesh_level(file, scale, on_surface, _checked_symbols(symbols))
    else:
        read_bytes(file)
        hint = "open a folder, a collision.inc.c, .glb, .gltf, .obj or .py file, or demo"
        raise QuarterstepError("this kind of file is not a level", where=Source(str(file)), hint=hint)

    draft_of(level).choose_rules(rules, bounds)
    content = draft_of(level).edit()
    if terrain is not None:
        content.terrain_type = terrain_named(terrain)
    if on_surface:
        content.pieces = [
            dataclasses.replace(piece, planetoid=piece.planetoid or Planetoid())
            if piece.solid and len(piece.mesh)
            else piece
            for piece in content.pieces
        ]
    try:
        draft_of(level).bake()
    except QuarterstepError as error:
        raise QuarterstepError(error.message, where=error.where or Source(str(file)), hint=error.hint) from None
    return level


def _open_legacy(file: Path, options: _Options) -> Draft:
    """That release had no base games and no rules of forks, and took no surface types for C source."""
    free = options.rules == "free" or (options.rules is None and options.gravity == "surface")
    rules = "free" if free else "classic"
    return draft_of(_open(file, options._replace(rules=rules, base=None, legacy=True), set()))


def load_script(
    *paths: PathLike,
    entry: Script | str,
    name: str = "level",
    rules: str = "classic",
    symbols: Mapping[str, Any] | None = None,
) -> Level:
    """A level that is run by a level script of your own, from C files or from Python.

    `symbols` supplies what the scripts name and the files lack: natives as functions, display lists and collision as
    meshes, behaviours as `Behavior` classes, and other levels by their `name`.
    """
    from quarterstep.importers.from_source import FromSource

    level = Level(name, rules=rules)
    resolver = FromSource(SourceFiles.of_files(list(map(_path, paths))))
    run_by_script(level, Symbol(entry) if isinstance(entry, str) else entry, resolver, _checked_symbols(symbols))
    draft_of(level).link()
    return level


def load_mesh(path: PathLike, *, scale: float = _UNITS_PER_METRE) -> Mesh:
    """A `.glb`, `.gltf` or `.obj` model with its materials. By default the file's unit is a metre.

    What has to be left out, such as a missing texture, is reported as a warning.
    """
    file = _path(path)
    if not (reader := _MESH_READERS.get(file.suffix.lower())):
        raise QuarterstepError(
            "this kind of file is not a mesh", where=Source(str(file)), hint="use .glb, .gltf or .obj"
        )
    return reader(file, lambda text: errors.warn(text, file)).scaled(positive("scale", scale))


def load_model(
    path: PathLike,
    *,
    height: float | None = None,
    scale: float | None = None,
    yaw: float = 0,
    hide: Collection[str] = (),
) -> Model:
    """A `.glb` or `.gltf` model with its skins, animations and lights, for a behaviour's `model`.

    With a `height` it is scaled to that, and stood on its origin. Otherwise it keeps the file's origin, and the file's
    unit is `scale` units, or a metre. `yaw` turns one that does not face +z. The nodes named in `hide`, and those
    below them, are left out.
    """
    if height is not None and scale is not None:
        raise QuarterstepError("give a model either `height` or `scale`, and not both")
    file = found_path(path)
    size = None if height is None else positive("height", height)
    unit = _UNITS_PER_METRE if scale is None else positive("scale", scale)
    return read_model(file, size, unit, number("yaw", yaw), hide, lambda text: errors.warn(text, file))


def _checked_symbols(symbols: Mapping[str, Any] | None) -> Mapping[str, Any]:
    if not isinstance(symbols, Mapping | None):
        raise QuarterstepError(f"symbols must be a dict of things by their names, not {symbols!r:.60}")
    for value in (symbols or {}).values():
        warn_if_suspended(value)
    return dict(symbols or {})


def _path(path: PathLike) -> Path:
    if isinstance(path, str) and path.startswith("demo:"):
        choice("a built-in level", path, _BUILT_IN)
    return _BUILT_IN[path] if isinstance(path, str) and path in _BUILT_IN else found_path(path)


def _collision_level(file: Path, scale: float, rules: str | None) -> Level:
    data = read_collision(file)
    folders = [part for part in file.resolve().parts[-4:-1] if part not in ("areas", "levels", file.anchor)]
    name = " ".join(folders[-2:]) if file.name.startswith("collision.") else file.name.partition(".")[0]
    level = Level(name)
    draft_of(level).take_rules(rules_of(project_root(file), rules))
    content = draft_of(level).edit()
    content.pieces.append(collision_piece(data, scale))
    content.boxes += [scaled_box(box, scale) for box in data.boxes]
    level.warnings += data.warnings + data.warnings_under(content.rules)
    return level


def _mesh_level(file: Path, scale: float | None, on_surface: bool, symbols: Mapping[str, Any]) -> Level:
    level = Level(file.stem)

    def warn(text: str) -> None:
        level.warnings.append(f"{file}: {text}")

    def fitting(mesh: Mesh) -> float:
        chosen = _default_scale(float(np.ptp(mesh.triangles.reshape(-1, 3), axis=0).max()), on_surface)
        if chosen != _UNITS_PER_METRE:
            warn(f"a scale of {chosen:g} was chosen to suit the model's size; set `scale` for another")
        return chosen

    if file.suffix.lower() in _GLTF_SUFFIXES:
        scene = read_scene(file, warn)
        scale = scale or (_UNITS_PER_METRE if builder.has_roles(scene) else fitting(scene.mesh))
        builder.build(level, scene, file, scale, symbols)
    else:
        mesh = read_obj(file, warn)
        level.add(mesh.scaled(scale or fitting(mesh)))
    return level


def _default_scale(extent: float, on_surface: bool) -> float:
    """Metres if that gives a size to walk on, else engine units if that does, else whatever does."""
    least, most = (1500, 30_000) if on_surface else (600, 60_000)
    if least <= extent * _UNITS_PER_METRE <= most or extent == 0:
        return _UNITS_PER_METRE
    return 1 if extent >= least and (extent <= most or not on_surface) else float(f"{_FITTED_EXTENT / extent:.2g}")
