"""A damaged snapshot of today's version is refused with a clear error, or else it plays safely."""

import copy
import json
import math
import random

import pytest
import zoo
from support import FORWARD, JUMP, both_rules, floor, interpret_ticks, random_inputs, world_of

import quarterstep as qs

WILD = (None, "", "nonsense", [], ["level", 1], {}, True, -1, -7, 3, 1000, 2**31 - 1, 2**70, 1e30, math.nan, math.inf)


def content_of(world, folder):
    world.snapshot().save(folder / "good.json")
    return json.loads((folder / "good.json").read_text())


def restore(world, content, folder):
    (folder / "bad.json").write_text(json.dumps(content))
    world.restore(qs.Snapshot.load(folder / "bad.json"))


def paths_in(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [found for key, item in items for found in ((*path, key), *paths_in(item, (*path, key)))]


def with_value(content, path, value):
    holder = changed = copy.deepcopy(content)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return changed


def busy_world(rules):
    world = qs.World(zoo.build(rules))
    for held in random_inputs(1, 40):
        world.step(held)
    return world


@both_rules
@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf, 1e300])
@pytest.mark.parametrize("axis", "xyz")
def test_a_position_that_is_not_finite_is_refused_by_name(rules, axis, value, tmp_path):
    world = world_of(floor(), rules=rules)
    good = content_of(world, tmp_path)
    with pytest.raises(qs.QuarterstepError, match=r"bad\.json: the player's position must be finite"):
        restore(world, with_value(good, ("player", axis), value), tmp_path)


def test_so_is_the_origin_of_the_players_frame(tmp_path):
    world = world_of(floor())
    good = content_of(world, tmp_path)
    with pytest.raises(qs.QuarterstepError, match="the player's position must be finite"):
        restore(world, with_value(good, ("player", "frame", "origin", "y"), math.nan), tmp_path)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("objects", 0, "behavior"), "Undefined@game.py:1:0", "behaviour 'Undefined', which is not defined"),
        (("objects", 0, "behavior"), "Undefined@game.py", "behaviour 'Undefined', which is not defined"),
        (("objects", 0, "slots"), {"oPosQ": 1}, "oPosQ"),
        (("objects", 0, "slots", "oPosX"), "far", r"\$\.objects\[0\]\.slots"),
        (("objects", 0, "slots", "oPosX"), 10**400, "oPosX"),
        (("objects", 0, "mover", "now", "up"), 3, "damaged"),
        (("objects", 0, "place", 1), 999, "the saved place in"),
        (("objects", 1, "uid"), 10**6, "next_uid"),
        (("progress",), {"prize": {"behavior": "Undefined"}}, "behaviour 'Undefined'"),
        (("world", "area"), 5, "damaged"),
        (("warp_level",), "attic", "on the way to the level 'attic'"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_the_error_says_what_is_wrong(path, value, message, tmp_path):
    world = busy_world("free")
    with pytest.raises(qs.QuarterstepError, match=message):
        restore(world, with_value(content_of(world, tmp_path), path, value), tmp_path)


@both_rules
def test_any_one_wild_value_is_refused_and_changes_nothing_or_else_plays(rules, tmp_path, monkeypatch):
    """Interpreted kernels check every index."""
    world, draws = busy_world(rules), random.Random(0)
    good, start = content_of(world, tmp_path), world.snapshot()
    good["objects"] = list({thing["behavior"]: thing for thing in good["objects"]}.values())
    paths, played = paths_in(good), 0
    interpret_ticks(monkeypatch)
    for path in draws.sample(paths, 150):
        value = draws.choice(WILD)
        world.restore(start)
        try:
            restore(world, with_value(good, path, value), tmp_path)
        except qs.QuarterstepError:
            assert world.snapshot() == start, (path, value)
            continue
        try:
            world.step(JUMP)
            world.step(FORWARD)
            played += 1
        except qs.QuarterstepError:  # A behaviour may well dislike what is in its field.
            pass
    assert 30 < played < 120
