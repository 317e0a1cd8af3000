"""Each public call is given each wrong value in each of its arguments. It must work, or raise a QuarterstepError."""

import functools
import inspect

import numpy as np
import pytest
from support import floor, level_of

import quarterstep as qs

WRONG = (
    None,
    "x",
    7,
    -1.5,
    10**400,
    float("nan"),
    [],
    [1, "x", None],
    [[1], [2, 3]],
    {"a": 1},
    b"x",
    object(),
    lambda *_: None,
    1j,
)
WRONG += (np.zeros((2, 2)), (10**400,) * 3)


class Crate(qs.Behavior):
    model = qs.Mesh.box(50)
    animations = ()


def nothing(*_):
    pass


POINT, BOX = (0, 10, 0), qs.Mesh.box(100)
POINTS = [(0, 0, 0), (0, 0, 100), (100, 0, 0)]
RIGHT = {
    **dict.fromkeys(("at", "position", "centre", "point", "origin", "offset", "axis", "toward", "start"), POINT),
    **dict.fromkeys(("end", "factor", "target", "other"), (5, 5, 5)),
    **dict.fromkeys(("vertices", "points", "path"), POINTS),
    **dict.fromkeys(("name", "text", "entrance", "to", "title", "label"), "door"),
    **dict.fromkeys(("mesh", "model"), BOX),
    **dict.fromkeys(("function", "build", "does"), nothing),
    "faces": [(0, 1, 2)],
    "outline": [(0, 0), (0, 9), (9, 0)],
    "heights": [[0, 1], [2, 3]],
    "top": 9,
    "color": "red",
    "image": np.ones((2, 2, 3)),
    "field": qs.gravity.Point(),
    "behavior": Crate,
    "tune": "hub",
    "action": "jump",
    "macro": "BREAK",
    "particles": qs.Particles(),
}
RIGHT_FOR = {
    "Mesh.terrain": {"size": (9, 9)},
    "Level.set_sky": {"name": "day"},
    "Level.add_water": {"size": 9},
    "Level.add_gas": {"radius": 9},
    "Level.add_entrance": {"name": "gate"},
    "Level.add_action": {"action": qs.action(airborne=True)(nothing)},
    "World.object": {"name": "crate"},
}
FLAGS = {
    "Player.invulnerable=",
    "Player.vanish=",
    "Player.visible=",
    "Camera.follow=",
    "Object.solid=",
    "Object.tangible=",
    "Object.visible=",
    "Object.holds_player=",
}
# These open windows or need files, and `Progress.get` is a dict's.
LEFT_OUT = {"play", "Level.set_character", "Progress.get", "Snapshot.save", "Replay.save"}


def new_level():
    level = level_of(floor())
    level.add_entrance("door", POINT)
    level.add_object(Crate, (500, 0, 0), name="crate")
    return level


level = functools.cache(new_level)


@functools.cache
def world():
    return qs.World(level())


OWNERS = {
    "Level": new_level,
    "Mesh": lambda: BOX,
    "Input": qs.Input,
    "Tuning": qs.Tuning,
    "World": world,
    "Player": lambda: world().player,
    "Camera": lambda: world().camera,
    "Terrain": lambda: world().terrain,
    "Gravity": lambda: world().gravity,
    "Progress": lambda: world().progress,
    "Object": lambda: qs.World(level()).object("crate"),
    "Batch": functools.cache(lambda: qs.Batch(level(), 2)),
    "Replay": lambda: qs.Replay,
    "Snapshot": lambda: qs.Snapshot,
}


def calls():
    """The name of each public function, method and setter, and a function that gives it."""
    made = (
        "Animation",
        "Batch",
        "Input",
        "Level",
        "Mesh",
        "Particles",
        "Replay",
        "Script",
        "SurfaceType",
        "Tuning",
        "World",
    )
    for name in (*made, "action", "field", "load", "load_mesh", "load_model", "load_script"):
        yield name, functools.partial(getattr, qs, name)
    for module in ("op", "geo", "gravity"):
        for name in getattr(qs, module).__all__:
            yield f"{module}.{name}", functools.partial(getattr, getattr(qs, module), name)
    for owner, make in OWNERS.items():
        for name, member in inspect.getmembers(getattr(qs, owner)):
            if name.startswith("_") or f"{owner}.{name}" in LEFT_OUT:
                continue
            if inspect.isroutine(member) and getattr(member, "__module__", "").startswith("quarterstep"):
                yield f"{owner}.{name}", lambda make=make, name=name: getattr(make(), name)
            elif inspect.isdatadescriptor(member) and getattr(member, "fset", True):
                yield f"{owner}.{name}=", lambda make=make, name=name: lambda value: setattr(make(), name, value)


CALLS = dict(calls())


def right_arguments(name, parameters):
    known = RIGHT | {"level": level(), "snapshot": world().snapshot()} | RIGHT_FOR.get(name, {})
    if name == "Replay":
        known["start"] = known["snapshot"]
    needed = (each for each in parameters if each.default is each.empty or each.name in RIGHT_FOR.get(name, ()))
    return {each.name: known.get(each.name, 2) for each in needed}


def is_flag(name, parameter):
    """As anywhere in Python, a flag is a value's truth, and NumPy says itself why an array has none."""
    return parameter.annotation in (bool, "bool") or name in FLAGS


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", CALLS)
def test_a_wrong_value_raises_no_raw_error(name):
    parameters = [
        each for each in inspect.signature(CALLS[name]()).parameters.values() if each.kind != each.VAR_KEYWORD
    ]
    right, faults = right_arguments(name, parameters), []
    for parameter in parameters:
        for value in WRONG:
            if isinstance(value, np.ndarray) and is_flag(name, parameter):
                continue
            given = right | {parameter.name: value}
            by_place = [each for each in parameters if each.kind < each.KEYWORD_ONLY]
            arguments = [given.pop(each.name, each.default) for each in by_place]
            try:
                CALLS[name]()(*arguments, **given)
            except qs.QuarterstepError:
                pass
            except Exception as error:
                faults.append(f"{parameter.name}={value!r:.24}: {error!r:.70}")
    assert not faults, "\n".join(faults)
