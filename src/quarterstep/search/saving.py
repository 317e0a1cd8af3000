"""The file in which a search is kept. It holds inputs and no states, which are found again by playing the inputs."""

import base64
import binascii
import hashlib
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from quarterstep.errors import QuarterstepError, instance, integer, triple
from quarterstep.numeric.records import Array
from quarterstep.search.explore import LEG
from quarterstep.search.input_tree import LEG_ROW, ROOT, InputTree
from quarterstep.search.search import Search, Standing
from quarterstep.search.verify import Mishap
from quarterstep.world.versioned_json import load_document, save_document

_KIND = "search"
_INPUT = np.dtype(("i1", 3))
_PLACE = np.dtype([("leg", "<i4"), ("tries", "<i4")])
_COUNTS = ("rounds", "ticks", "deadline", "shortenings")
_MOST_BYTES = 1 << 30
_MOST_COUNT = 1 << 62


def save_search(search: Search, path: Path) -> None:
    standing, archive = search.standing, search.archive
    archive.prune()
    places = np.zeros(len(archive), _PLACE)
    places["leg"], places["tries"] = archive.places["leg"], archive.places["tries"]
    arrays = {"proven": standing.proven, "candidate": standing.candidate, "legs": archive.trails.rows, "places": places}
    packed = {name: base64.b64encode(zlib.compress(array.tobytes(), 1)).decode() for name, array in arrays.items()}
    save_document(path, _KIND, {"question": _question(search), "cells": _cells(search)} | vars(standing) | packed)


def differences(search: Search, path: Path) -> str:
    """In what the search that a file holds is not this one, such as "start, goal and seed"; or else nothing."""
    return load_document(path, _KIND, lambda data: _differences(search, data))


def resume_search(search: Search, path: Path) -> None:
    """Take a new search to where the same one was when it was saved."""
    load_document(path, _KIND, lambda data: _resume(search, data))


def _question(search: Search) -> dict[str, Any]:
    start = search.rehearsal.start
    return {
        "level": start._level_hash,
        "area": start._flow.area,
        "act": search.act,
        "start": [round(value, 3) for value in (*search.rehearsal.moments[0].position, *search.facing)],
        "goal": list(search.goal.point),
        "radius": search.goal.radius,
        "seed": search.seed,
    }


def _differences(search: Search, data: dict[str, Any]) -> str:
    names = [name for name, value in _question(search).items() if data["question"][name] != value]
    return ", ".join([*names[:-2], " and ".join(names[-2:])])


def _cells(search: Search) -> str:
    """A hash of where the legs lead, which tells if they lead elsewhere when they are played again."""
    return hashlib.sha256(search.archive.places["key"].astype("<i8").tobytes()).hexdigest()[:24]


def _resume(search: Search, data: dict[str, Any]) -> None:
    afresh = "name another file, or delete this one, to search afresh"
    if different := _differences(search, data):
        raise QuarterstepError(f"this is a search with another {different}", hint=afresh)
    legs, places = _unpacked(data["legs"], LEG_ROW), _unpacked(data["places"], _PLACE)
    _check_tree(legs, places)
    search.standing = _standing(data)
    search.begin_pass()
    search.archive.restore(InputTree(legs), places["leg"], places["tries"])
    if _cells(search) != data["cells"]:
        raise QuarterstepError("this search's inputs no longer lead where they did: the level has changed", hint=afresh)


def _standing(data: dict[str, Any]) -> Standing:
    counts: dict[str, Any] = {name: integer(name, data[name], 0, _MOST_COUNT) for name in _COUNTS}
    if not data["guide"]:
        raise ValueError("it has no guide")
    return Standing(
        nearest=triple("nearest", data["nearest"]),
        guide=[triple("guide", point) for point in data["guide"]],
        proven=_checked_inputs(_unpacked(data["proven"], _INPUT)),
        candidate=_checked_inputs(_unpacked(data["candidate"], _INPUT)),
        hazards=[triple("hazards", point) for point in data["hazards"]],
        mishaps=[
            Mishap(integer("a tick", tick, 0, _MOST_COUNT), triple("mishaps", point), instance("a name", name, str))
            for tick, point, name in data["mishaps"]
        ],
        **counts,
    )


def _unpacked(text: str, row: np.dtype[Any]) -> Array:
    reader = zlib.decompressobj()
    try:
        data = reader.decompress(base64.b64decode(text, validate=True), _MOST_BYTES)
    except (zlib.error, binascii.Error) as error:
        raise ValueError(error) from None
    if not reader.eof:
        raise ValueError("an array is cut short, or too long")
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
