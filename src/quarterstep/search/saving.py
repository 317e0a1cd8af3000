"""The file in which a search is kept. It holds inputs and no states, which are found again by playing the inputs."""

import hashlib
import zlib
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct, structs, to_builtins

from quarterstep.envelope import RULES_VERSION, UNCORRECTED_RULES_VERSION, Document, FileKind, convert
from quarterstep.errors import LARGEST, QuarterstepError
from quarterstep.numeric.records import Array
from quarterstep.search.explore import LEG
from quarterstep.search.input_tree import LEG_ROW, ROOT, InputTree
from quarterstep.search.search import Search, Standing
from quarterstep.search.verify import Mishap
from quarterstep.world import tools
from quarterstep.world.frame import Frame
from quarterstep.world.snapshot import area_index, level_hash
from quarterstep.world.world import World

_FILE = FileKind("search", has_rules_version=True)
_INPUT = np.dtype(("i1", 3))
_PLACE = np.dtype([("leg", "<i4"), ("tries", "<i4")])
_MOST_BYTES = 1 << 30

Count = Annotated[int, Meta(ge=0, le=1 << 62)]
Coordinate = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
Point = tuple[Coordinate, Coordinate, Coordinate]


class _Question(Struct):
    """What makes one search differ from another."""

    level: str
    area: int
    act: int
    start: tuple[float, ...]  # The position, and then the direction that the player faces.
    goal: Point
    radius: float
    seed: int


class _SavedSearch(Struct):
    """A `Standing` and an archive. Each `bytes` is a compressed array, which the file holds as base 64."""

    question: _Question
    cells: str
    nearest: Point
    guide: Annotated[list[Point], Meta(min_length=1)]
    proven: bytes
    rounds: Count
    ticks: Count
    deadline: Count
    candidate: bytes
    shortenings: Count
    hazards: list[Point]
    mishaps: list[tuple[Count, Point, str]]
    legs: bytes
    places: bytes


def save_search(search: Search, path: Path) -> None:
    standing, archive = search.standing, search.archive
    archive.prune()
    places = np.zeros(len(archive), _PLACE)
    places["leg"] = archive.places["leg"]
    places["tries"] = archive.places["tries"]
    arrays = {"proven": standing.proven, "candidate": standing.candidate, "legs": archive.trails.rows, "places": places}
    packed: dict[str, Any] = {name: zlib.compress(array.tobytes(), 1) for name, array in arrays.items()}
    saved = _SavedSearch(question=_question(search), cells=_cells(search), **vars(standing) | packed)
    version = UNCORRECTED_RULES_VERSION if Frame(search.rehearsal.world).body.uncorrected else RULES_VERSION
    _FILE.save(path, to_builtins(saved, enc_hook=np.generic.item), rules_version=version)


def differences(search: Search, path: Path) -> str:
    """In what the search that a file holds is not this one, such as "start, goal and seed"; or else nothing."""
    return _differences(search, _FILE.load(path, _decode))


def legacy_search(search: Search, path: Path) -> Search | None:
    """The same search with the uncorrected moves, and perhaps the legacy level, if that is what a file holds."""
    saved, version = _FILE.load(path, lambda document: (_decode(document), document.rules_version))
    if version > UNCORRECTED_RULES_VERSION:
        return None
    world = search.rehearsal.world
    twin = World(tools.level_of(world), area=area_index(search.rehearsal.start), act=search.act)
    if start := tools.chosen_start(world):
        tools.choose_start(twin, start)
    tools.begin_as_saved(twin, saved.question.level, saved.question.area)
    again = Search(twin, search.goal, search.seed)
    return None if _differences(again, saved) else again


def resume_search(search: Search, path: Path) -> None:
    """Take a new search to where the same one was when it was saved."""
    _FILE.load(path, lambda document: _resume(search, _decode(document)))


def _decode(document: Document) -> _SavedSearch:
    return convert(document.content, _SavedSearch)


def _question(search: Search) -> _Question:
    start = search.rehearsal.start
    return _Question(
        level=level_hash(start),
        area=area_index(start),
        act=search.act,
        start=tuple(round(value, 3) for value in (*search.rehearsal.moments[0].position, *search.facing)),
        goal=search.goal.point,
        radius=search.goal.radius,
        seed=search.seed,
    )


def _differences(search: Search, saved: _SavedSearch) -> str:
    asked = structs.asdict(_question(search))
    world = search.rehearsal.world
    if tools.is_in_level(world, saved.question.level):
        del asked["level"]  # The file may hold an older version of the hash.
    names = [name for name, value in asked.items() if getattr(saved.question, name) != value]
    return ", ".join([*names[:-2], " and ".join(names[-2:])])


def _cells(search: Search) -> str:
    """A hash of where the legs lead, which tells if they lead elsewhere when they are played again."""
    return hashlib.sha256(search.archive.places["key"].astype("<i8").tobytes()).hexdigest()[:24]


def _resume(search: Search, saved: _SavedSearch) -> None:
    afresh = "name another file, or delete this one, to search afresh"
    if different := _differences(search, saved):
        raise QuarterstepError(f"this is a search with another {different}", hint=afresh)
    legs = _unpacked("legs", saved.legs, LEG_ROW)
    places = _unpacked("places", saved.places, _PLACE)
    _check_tree(legs, places)
    search.standing = _standing(saved)
    search.begin_pass()
    search.archive.restore(InputTree(legs), places["leg"], places["tries"])
    if _cells(search) != saved.cells:
        raise QuarterstepError("this search's inputs no longer lead where they did: the level has changed", hint=afresh)


def _standing(saved: _SavedSearch) -> Standing:
    return Standing(
        nearest=saved.nearest,
        guide=saved.guide,
        proven=_checked_inputs(_unpacked("proven", saved.proven, _INPUT)),
        rounds=saved.rounds,
        ticks=saved.ticks,
        deadline=saved.deadline,
        candidate=_checked_inputs(_unpacked("candidate", saved.candidate, _INPUT)),
        shortenings=saved.shortenings,
        hazards=saved.hazards,
        mishaps=[Mishap(*mishap) for mishap in saved.mishaps],
    )


def _unpacked(name: str, packed: bytes, row: np.dtype[Any]) -> Array:
    reader = zlib.decompressobj()
    try:
        data = reader.decompress(packed, _MOST_BYTES)
    except zlib.error as error:
        raise ValueError(f"`{name}` cannot be unpacked: {error}") from None
    if not reader.eof or len(data) % row.itemsize:
        raise ValueError(f"`{name}` is cut short, or too long")
    return np.frombuffer(data, row).copy()


def _checked_inputs(inputs: Array) -> Array:
    if (inputs[..., 2] >> 3).any():
        raise ValueError("it presses buttons that there are not")
    return inputs


def _check_tree(legs: Array, places: Array) -> None:
    _checked_inputs(legs["inputs"])
    parents, lengths = legs["parent"][1:], legs["length"][1:]
    ordered = ((parents >= ROOT) & (parents <= np.arange(len(parents))) & (lengths > 0) & (lengths <= LEG)).all()
    placed = ((places["leg"] >= ROOT) & (places["leg"] < len(legs)) & (places["tries"] >= 0)).all()
    if not (len(places) and ordered and placed and legs["parent"][ROOT] == ROOT):
        raise ValueError("its legs do not join up")
