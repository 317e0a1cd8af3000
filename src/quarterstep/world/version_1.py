"""Brings the content of a version 1 snapshot to version 2.

One thing needs the level, and is left to `encoding`: the places in Python behaviours' scripts count from the very
beginning. It knows such content by the length of the level's hash.
"""

from typing import Any

from quarterstep.envelope import Content
from quarterstep.errors import QuarterstepError, choice, triple

_MODES = ("follow", "close", "free_roam", "boss", "eight_directions")
_COIN, _CLASSIC_COIN = "library.Coin", "classic.Coin"


def upgrade(old: Content) -> Content:
    flow, pool, camera, player = old["flow"], old["pool"], old["camera"], dict(old["player"])
    screen, start, warp, fade = dict(flow["screen"]), flow["start"], flow["warp"], flow["fade"]
    red, green, blue = fade["color"]
    world = {
        "tick": player["tick"],
        "random": player.pop("random_state"),
        **{name: flow[name] for name in ("area", "room")},
        **{name: int(bool(screen[name])) for name in ("blackout", "gamma")},
        **{name: pool[name] for name in ("time_stop", "capacity", "next_uid")},
        "race": {"running": int(bool(old["race"]["running"])), "ticks": old["race"]["ticks"]},
        "warp": {"pending": int(bool(warp))}
        | {name: int(warp[name]) if warp else 0 for name in ("ticks", "area", "node", "turned")},
        "fade": {name: int(fade[name]) for name in ("inward", "ticks", "elapsed")}
        | {"red": red, "green": green, "blue": blue},
        "start": {
            "position": _vector("the position", start["position"]),
            "yaw": start["yaw"],
            "facing": _vector("facing", start["facing"] or (0, 0, 0)),
        },
    }
    mode = _MODES.index(choice("mode", camera["mode"], _MODES))
    player["camera"] = {"follow": int(bool(camera["follow"])), "mode": mode, "swing": camera["swing"]}
    player["hands"] = {name: flow[name] for name in ("held", "pole", "ignored")} | {"holder": pool.get("holder", -1)}
    movers = {uid: (before, now) for uid, before, now in old["solids"]}
    if not movers.keys() <= {thing["uid"] for thing in pool["objects"]}:
        raise QuarterstepError("this snapshot is damaged: it has a solid that is no object")
    names = _true_names(pool["objects"])
    return {
        **{name: old[name] for name in ("level", "script", "fields_on", "tuning")},
        "player": player,
        "world": world,
        "objects": [_object(thing, movers.get(thing["uid"]), names) for thing in pool["objects"]],
        "gone": flow["gone"],
        "music": screen["music"],
        "warp_level": warp["level"] if warp else "",
        "checkpoint": flow["checkpoint"],
        "progress": old.get("progress", {}),
    }


def _true_names(objects: list[Content]) -> dict[str, str]:
    """The library's coin and the classic one shared a name, and whichever was spawned second had `~2` added.

    Only the classic one can be in a level folder's formations or wear its model. Otherwise the two play alike.
    """
    names = {"library.Minnow": "classic.Minnow"}
    folder_objects = {thing["uid"] for thing in objects if thing["behavior"] == "bhvCoinFormation"}
    for thing in objects:
        if thing["behavior"].partition("~")[0] == _COIN and (thing["parent"] in folder_objects or thing["model"]):
            names[thing["behavior"]] = _CLASSIC_COIN
    return names


def _object(old: Content, poses: tuple[Content, Content] | None, names: dict[str, str]) -> Content:
    def place(item: Any) -> Any:
        return item if isinstance(item, int) else [names.get(item[0], item[0]), item[1]]

    fields, mover = dict(old["fields"]), None
    for name in ("kind", "contents"):
        if old["behavior"].startswith("bhv") and fields.get(name) == _COIN:
            fields[name] = _CLASSIC_COIN
    if poses:
        before, now = map(_pose, poses)
        mover = {"solid": bool(old["memory"].get("solidity")), "collision": None, "before": before, "now": now}
    return {
        **{name: old[name] for name in ("uid", "name", "list", "model", "parent", "child")},
        "behavior": names.get(old["behavior"], old["behavior"]),
        "slots": old["memory"],
        "place": None if list(old["place"]) == [old["behavior"], 0] else place(old["place"]),
        "stack": list(map(place, old["stack"])),
        "collision": old["collision"] or None,
        "animations": old["animations"] or None,
        "fields": fields,
        "mover": mover,
    }


def _pose(old: Content) -> Content:
    angles = dict(zip(("pitch", "yaw", "roll"), map(int, triple("angles", old["angles"])), strict=True))
    return {name: _vector(name, old[name]) for name in ("position", "scale", "up", "ahead")} | {"angles": angles}


def _vector(what: str, value: object) -> Content:
    return dict(zip("xyz", triple(what, value), strict=True))
