"""`Snapshot`: a copy of a world's state. Taking one and putting it back are each little more than a copy of bytes."""

import copy as copying
from typing import Any, Self

import numpy as np

from quarterstep.character.tuning import Tuning
from quarterstep.envelope import Content, FileKind
from quarterstep.errors import QuarterstepError
from quarterstep.files import PathLike
from quarterstep.level.linked import Linked
from quarterstep.numeric.angles import to_degrees
from quarterstep.state.body import Body
from quarterstep.state.world import Head
from quarterstep.world import areas, encoding, level_script, saved, version_1, version_2, version_3
from quarterstep.world.encoding import Copy
from quarterstep.world.naming import Names
from quarterstep.world.saved import SavedWorld
from quarterstep.world.state import State, Values

FORMAT_VERSION = 4

_MIGRATIONS = {1: version_1.upgrade, 2: version_2.upgrade, 3: version_3.upgrade}
_FILE = FileKind("snapshot", FORMAT_VERSION, _MIGRATIONS, has_rules_version=True)
_AREA = Head.dtype["world"].fields["area"][1] + Head.dtype.fields["world"][1]  # type: ignore[index]


class Snapshot:
    """A world's whole state at one moment. Snapshots compare, hash, copy and pickle."""

    # One from a world is a `Copy`, and one from a file is a `SavedWorld`. Each gives the other when that is needed.
    __slots__ = ("__weakref__", "_copy", "_saved")
    _copy: Copy | None
    _saved: SavedWorld | None

    def __init__(self, *arguments: object, **keywords: object) -> None:
        raise QuarterstepError("a snapshot comes from World.snapshot or Snapshot.load")

    def save(self, path: PathLike) -> None:
        """Write a file that every later release can open."""
        _FILE.save(path, self._encode())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a file that `save` wrote."""
        return _FILE.load(path, lambda document: cls._decode(document.content, document.version))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Snapshot):
            return NotImplemented
        if self._copy and self._copy == other._copy:
            return True
        if hash(self) != hash(other):
            return False
        try:
            ours, theirs = self._comparable(other), other._comparable(self)
        except QuarterstepError:  # One does not fit the other's level.
            return False
        return ours == theirs or repr(ours) == repr(theirs)  # A field may hold NaN.

    def __hash__(self) -> int:
        if self._copy:
            return hash(self._copy.memory[: Body.dtype.itemsize])
        return hash(saved.player_row(self._content()["player"])["body"].tobytes())

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (FORMAT_VERSION, self._encode())  # By name, so that a pickle outlives the layout too.

    def __repr__(self) -> str:
        return f"<Snapshot of {level_name(self)!r} at tick {_head_of(self)['world']['tick']}>"

    def _content(self) -> SavedWorld:
        if self._copy:
            return encoding.encode(self._copy)[0]
        assert self._saved
        return self._saved

    def _comparable(self, other: "Snapshot") -> Content:
        """What was read from a file is first put into the other's level, since it may be of an older version."""
        live = self if self._copy or not other._copy else from_copy(self._in_level(other._copy.values.level))
        return {**live._content(), "level": level_hash(live)}

    def _in_level(self, level: Linked) -> Copy:
        if self._copy and self._copy.values.level is level:
            return self._copy
        if not self._copy:
            return encoding.decode(self._content(), level)
        content, names = _encoded_exactly(self._copy)
        return encoding.decode(content, level, names.given)

    def _encode(self) -> Content:
        return dict(_encoded_exactly(self._copy)[0] if self._copy else copying.deepcopy(self._content()))

    @classmethod
    def _decode(cls, data: Content, version: int = FORMAT_VERSION) -> Self:
        snapshot = object.__new__(cls)
        snapshot._copy = None
        snapshot._saved = saved.checked(_FILE.upgraded(data, version)[0])
        Tuning(**snapshot._saved["tuning"])  # type: ignore[arg-type]
        return snapshot


def _encoded_exactly(copy: Copy) -> tuple[SavedWorld, Names]:
    content, names = encoding.encode(copy)
    if names.clashes:
        name = min(names.clashes).partition("@")[0]
        message = f"two behaviours are named {name!r}, and nothing that a file can hold tells them apart"
        raise QuarterstepError(message, hint="give each a name of its own")
    return content, names


def _unpickle(version: int, data: Content) -> Snapshot:
    return Snapshot._decode(data, version)


def from_copy(copy: Copy) -> Snapshot:
    snapshot = object.__new__(Snapshot)
    snapshot._copy = copy
    snapshot._saved = None
    return snapshot


def copy_of(state: State) -> Copy:
    objects = state.objects
    return Copy(objects.block.copy_bytes(), state.values, objects.values.copy())


def restore(state: State, snapshot: Snapshot, *, afresh: bool = False) -> None:
    """A snapshot that does not fit is refused before anything changes. With `afresh`, nothing derived is kept."""
    copy = snapshot._copy
    if not (copy and copy.values.level is state.values.level):
        copy = snapshot._in_level(level_for(state, snapshot))
    if (goal := copy.values.warp_level) and goal not in state.levels:
        raise QuarterstepError(f"this was saved on the way to the level {goal!r}, which is not here")
    put_back(state, copy, afresh=afresh)


def level_for(state: State, snapshot: Snapshot) -> Linked:
    """The one of a world's levels that a snapshot belongs in; or else the level in play, which will refuse it."""
    if snapshot._copy and snapshot._copy.values.level is state.level:
        return state.level
    uncorrected = bool(_head_of(snapshot)["player"]["body"]["uncorrected"])
    return state.all_levels.saved_in(level_name(snapshot), level_hash(snapshot), uncorrected=uncorrected) or state.level


def put_back(state: State, copy: Copy, *, afresh: bool = False) -> None:
    memory, values, object_values, renewed = copy
    index = int.from_bytes(memory[_AREA : _AREA + 4], "little", signed=True)
    state.drop_events()
    if values.level is not state.values.level:
        level_script.use_level(state, values.level)
    if afresh or values.script is not state.values.script or index != state.head.world.area:
        follow_values(state, values, index)
    state.values = values
    state.objects.restore(memory, object_values)
    state.tick.stick_x = state.tick.stick_y = state.tick.pressed = 0
    if values.tuning is not state.character.tuning:
        state.character.tune(values.tuning)
    state.character.follow_start()
    state.lay_out_solids()
    if renewed:
        areas.place_objects(state, renewed)


def follow_values(state: State, values: Values, area_index: int) -> None:
    """Take the terrain of an area, and the level script's place."""
    area = encoding.area_of(values, area_index)
    if (baked := values.level.baked(area)) is not state.character.baked:
        state.load_terrain(baked)
    state.follow_area(area)
    level_script.put_back(state, values.script)


def _head_of(snapshot: Snapshot) -> Any:
    """What can be indexed by `player` or `world`, and then by the names of their fields."""
    if snapshot._copy:
        return np.frombuffer(snapshot._copy.memory, Head.dtype, 1)[0]
    content = snapshot._content()
    return {"player": saved.player_row(content["player"])[0], "world": content["world"]}


def has_objects(snapshot: Snapshot) -> bool:
    return bool(_head_of(snapshot)["table"]["count"] if snapshot._copy else snapshot._content()["objects"])


def camera_follows(snapshot: Snapshot) -> bool:
    return bool(_head_of(snapshot)["player"]["camera"]["follow"])


def camera_heading(snapshot: Snapshot) -> float:
    """In degrees."""
    return to_degrees(int(_head_of(snapshot)["player"]["body"]["camera_yaw"]))


def area_index(snapshot: Snapshot) -> int:
    return int(_head_of(snapshot)["world"]["area"])


def level_name(snapshot: Snapshot) -> str:
    return snapshot._copy.values.level.name if snapshot._copy else snapshot._content()["level"]["name"]


def level_hash(snapshot: Snapshot) -> str:
    return snapshot._copy.values.level.digest if snapshot._copy else snapshot._content()["level"]["hash"]
