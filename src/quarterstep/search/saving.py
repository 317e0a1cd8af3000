"""The file in which a search is kept. It holds inputs and no states, which are found again by playing the inputs."""

import base64
import hashlib
import zlib
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct, structs, to_builtins

from quarterstep.envelope import RULES_VERSION, UNCORRECTED_RULES_VERSION, Content, Document, FileKind, convert
from quarterstep.errors import LARGEST, QuarterstepError
from quarterstep.numeric.records import Array
from quarterstep.search import cells
from quarterstep.search.archive import ORIGIN, PLACE, Archive, Plan
from quarterstep.search.chart import EDGE, NODE_BITS, Chart
from quarterstep.search.courses import Threads
from quarterstep.search.explore import GUIDE, NODE, Revisit, guide_of
from quarterstep.search.goals import PointGoal, stars_in
from quarterstep.search.input_tree import INPUT, LEG, LEG_ROW, ROOT, InputTree
from quarterstep.search.scouts import STAGE
from quarterstep.search.search import AT_ONCE, Search, Standing
from quarterstep.search.verify import Mishap
from quarterstep.world import tools
from quarterstep.world.frame import Frame
from quarterstep.world.snapshot import area_index, level_hash
from quarterstep.world.world import World

_INPUTS = np.dtype((INPUT, 3))
_MOST_BYTES = 1 << 30
_AFRESH = "name another file, or delete this one, to search afresh"

_INPUTS_1 = np.dtype(("i1", 3))
_LEG_ROW_1 = np.dtype([("parent", "<i4"), ("length", "u1"), ("inputs", "i1", (LEG, 3))])
_PLACE_1 = np.dtype([("leg", "<i4"), ("tries", "<i4")])

Count = Annotated[int, Meta(ge=0, le=1 << 62)]
Coordinate = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
Point = tuple[Coordinate, Coordinate, Coordinate]


class _Question(Struct):
    """What makes one search differ from another."""

    level: str
    area: int
    act: int
    start: tuple[float, ...]  # The position, the direction that the player faces, and any count of stars.
    goal: Point | str
    radius: float
    seed: int


class _SavedArchive(Struct, tag="archive"):
    legs: bytes
    places: bytes
    stages: bytes
    nodes: bytes
    edges: bytes
    plans: list[bytes]


class _SavedPlaces(Struct, tag="places"):
    """An archive of version 1. What is at the ends of its legs is found by playing them, and has the hash `cells`."""

    legs: bytes
    places: bytes
    cells: str


class _SavedSearch(Struct):
    """A `Standing`, and an archive unless it was between passes. Each `bytes` is a compressed array, as base 64."""

    question: _Question
    whole: bool
    nearest: Point
    proven: bytes
    guide: bytes
    forays: Count
    ticks: Count
    deadline: Count
    candidate: bytes
    is_traced: bool
    shortenings: Count
    hazards: list[Point]
    mishaps: list[tuple[Count, Point, str]]
    archive: _SavedArchive | _SavedPlaces | None


def _from_version_1(content: Content) -> Content:
    """Such a search had only scenery, and goes on so. Its guide was just the goal until it had a route."""

    def widened(name: str, old: np.dtype[Any], new: np.dtype[Any]) -> str:
        return base64.b64encode(_packed(_unpacked(name, convert(content[name], bytes), old).astype(new))).decode()

    points, rounds = convert(content["guide"], list[Point]), convert(content["rounds"], int)
    guide = guide_of(np.reshape(points if len(points) > 1 else [], (-1, 3)))
    legs = widened("legs", _LEG_ROW_1, LEG_ROW)
    return content | {
        "whole": False,
        "proven": widened("proven", _INPUTS_1, INPUT),
        "candidate": widened("candidate", _INPUTS_1, INPUT),
        "is_traced": True,
        "guide": base64.b64encode(_packed(guide)).decode(),
        "forays": rounds,
        "deadline": content["deadline"] and rounds + AT_ONCE * (content["deadline"] - rounds),
        "archive": {"type": "places", "legs": legs, "places": content["places"], "cells": content["cells"]},
    }


_FILE = FileKind("search", 2, {1: _from_version_1}, has_rules_version=True)


def save_search(search: Search, path: Path) -> None:
    standing, kept = search.standing, None
    if archive := search.archive:
        archive.prune()
        arrays = archive.trails.rows, archive.places, archive.stages, archive.chart.nodes.rows, archive.chart.edges
        legs, places, stages, nodes, edges = map(_packed, arrays)
        kept = _SavedArchive(legs, places, stages, nodes, edges, [_packed(plan.origins) for plan in archive.plans])
    packed: Content = {name: _packed(getattr(standing, name)) for name in ("proven", "candidate", "guide")}
    saved = _SavedSearch(question=_question(search), archive=kept, **vars(standing) | packed)
    version = UNCORRECTED_RULES_VERSION if Frame(search.rehearsal.world).body.uncorrected else RULES_VERSION
    _FILE.save(path, to_builtins(saved, enc_hook=np.generic.item), rules_version=version)


def differences(search: Search, path: Path) -> str:
    """In what the search that a file holds is not this one, such as "start, goal and seed"; or else nothing."""
    return _differences(search, _FILE.load(path, _decode))


def legacy_search(search: Search, path: Path) -> Search | None:
    """The same search with the uncorrected moves, and perhaps the legacy level, if that is what a file holds."""
    saved, version = _FILE.load(path, lambda document: (_decode(document), document.rules_version))
    if version > UNCORRECTED_RULES_VERSION or not isinstance(search.goal, PointGoal):
        return None
    world = search.rehearsal.world
    twin = World(tools.level_of(world), area=area_index(search.rehearsal.start), act=search.act)
    if start := tools.chosen_start(world):
        tools.choose_start(twin, start)
    tools.begin_as_saved(twin, saved.question.level, saved.question.area)
    again = Search(twin, search.quest, search.seed)
    return None if _differences(again, saved) else again


def resume_search(search: Search, path: Path) -> None:
    """Take a new search to where the same one was when it was saved."""
    _FILE.load(path, lambda document: _resume(search, _decode(document)))


def _decode(document: Document) -> _SavedSearch:
    return convert(document.content, _SavedSearch)


def _question(search: Search) -> _Question:
    start, goal = search.rehearsal.start, search.goal
    stars = [count] if (count := len(stars_in(search.rehearsal.first_progress))) else []
    return _Question(
        level=level_hash(start),
        area=area_index(start),
        act=search.act,
        start=tuple(round(value, 3) for value in (*search.rehearsal.moments[0].position, *search.facing, *stars)),
        goal=goal.point if isinstance(goal, PointGoal) else str(goal),
        radius=goal.radius if isinstance(goal, PointGoal) else 0,
        seed=search.seed,
    )


def _differences(search: Search, saved: _SavedSearch) -> str:
    asked = structs.asdict(_question(search))
    if tools.is_in_level(search.rehearsal.world, saved.question.level):
        del asked["level"]  # The file may hold an older version of the hash.
    if isinstance(saved.question.goal, str) or isinstance(asked["goal"], str):
        del asked["radius"]
    names = [name for name, value in asked.items() if getattr(saved.question, name) != value]
    return ", ".join([*names[:-2], " and ".join(names[-2:])])


def _resume(search: Search, saved: _SavedSearch) -> None:
    if different := _differences(search, saved):
        raise QuarterstepError(f"this is a search with another {different}", hint=_AFRESH)
    search.take_up(_standing(search, saved))
    if isinstance(saved.archive, _SavedArchive):
        search.archive = _archive(search, saved.archive)
    elif saved.archive:
        search.archive = _revisited(search, saved.archive)


def _standing(search: Search, saved: _SavedSearch) -> Standing:
    guide = _unpacked("guide", saved.guide, GUIDE)
    _check("guide", _are_points(guide["position"]))
    return Standing(
        whole=saved.whole,
        nearest=saved.nearest,
        proven=_checked_inputs(search, _unpacked("proven", saved.proven, _INPUTS)),
        guide=guide,
        forays=saved.forays,
        ticks=saved.ticks,
        deadline=saved.deadline,
        candidate=_checked_inputs(search, _unpacked("candidate", saved.candidate, _INPUTS)),
        is_traced=saved.is_traced,
        shortenings=saved.shortenings,
        hazards=saved.hazards,
        mishaps=[Mishap(*mishap) for mishap in saved.mishaps],
    )


def _archive(search: Search, saved: _SavedArchive) -> Archive:
    """Kernels trust the chart, so every index is checked."""
    trails, places = _trails(search, saved.legs), _unpacked("places", saved.places, PLACE)
    stages, nodes = _unpacked("stages", saved.stages, STAGE), _unpacked("nodes", saved.nodes, NODE)
    edges = _unpacked("edges", saved.edges, EDGE)
    starts, ends = edges["key"] & (1 << NODE_BITS) - 1, edges["key"] >> NODE_BITS
    counts = {"leg": len(trails), "stage": len(stages), "node": len(nodes), "region": cells.REGIONS}
    counts |= {"manner": len(cells.Manner), "tries": 1 << 30}
    _check("places", len(places) > 0, *(_are_below(places[name], count) for name, count in counts.items()))
    _check("places", _are_points(places["position"]), np.isfinite(places["score"]), np.isfinite(places["remaining"]))
    _check("stages", _are_below(stages["effort"], 1 << 30), _are_points(np.nan_to_num(stages["targets"])))
    _check("nodes", _are_points(nodes["position"]))
    _check(
        "edges", _are_below(starts, len(nodes)), _are_below(ends, len(nodes)), np.diff(ends) >= 0, edges["count"] > 0
    )
    archive = Archive(search.guide(), trails, Chart(nodes, edges), stages, places)
    for number, packed in enumerate(saved.plans, search.standing.forays):
        origins = _unpacked("plans", packed, ORIGIN)
        _check("plans", 0 < len(origins) <= search.course.most_origins, _are_below(origins["leg"], len(trails)))
        archive.plans.append(Plan(number, origins))
    return archive


def _revisited(search: Search, saved: _SavedPlaces) -> Archive:
    trails, places = _trails(search, saved.legs), _unpacked("places", saved.places, _PLACE_1)
    _check("places", len(places) > 0, _are_below(places["leg"], len(trails)), places["tries"] >= 0)
    survey = Threads(1).run(search.course, Revisit(trails, places["leg"]))
    if hashlib.sha256(survey.visits["cell"].astype("<i8").tobytes()).hexdigest()[:24] != saved.cells:
        message = "this search's inputs no longer lead where they did: the level has changed"
        raise QuarterstepError(message, hint=_AFRESH)
    archive = Archive.of(search.guide(), trails, places["leg"], survey)
    archive.places["tries"] = places["tries"]
    return archive


def _trails(search: Search, packed: bytes) -> InputTree:
    legs = _unpacked("legs", packed, LEG_ROW)
    _checked_inputs(search, legs["inputs"])
    parents, lengths = legs["parent"][1:], legs["length"][1:]
    are_in_order = (parents >= ROOT) & (parents <= np.arange(len(parents)))
    _check("legs", legs["parent"][:1].tolist() == [ROOT], are_in_order, (lengths > 0) & (lengths <= LEG))
    return InputTree(legs)


def _packed(array: Array) -> bytes:
    return zlib.compress(array.tobytes(), 1)


def _unpacked(name: str, packed: bytes, row: np.dtype[Any]) -> Array:
    reader = zlib.decompressobj()
    try:
        data = reader.decompress(packed, _MOST_BYTES)
    except zlib.error as error:
        raise ValueError(f"`{name}` cannot be unpacked: {error}") from None
    if not reader.eof or len(data) % row.itemsize:
        raise ValueError(f"`{name}` is cut short, or too long")
    return np.frombuffer(bytearray(data), row)


def _checked_inputs(search: Search, inputs: Array) -> Array:
    if (inputs[..., 2] & ~search.rehearsal.buttons).any() or (inputs[..., :2] != inputs[..., :2].astype(np.int8)).any():
        raise ValueError("it has inputs that no controller gives")
    return inputs


def _are_below(indices: Array, count: int) -> Array:
    return (indices >= 0) & (indices < count)


def _are_points(points: Array) -> Array:
    return np.abs(points) <= LARGEST


def _check(name: str, *conditions: Array | bool) -> None:
    if not all(map(np.all, conditions)):
        raise ValueError(f"`{name}` holds values that it cannot have")
