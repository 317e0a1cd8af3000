"""A run that can be saved and played again, and the files that hold one.

A Mupen64 movie or a CSV table has no room for a start or for camera turns. So each is written with a companion, an
ordinary replay, which supplies them when it is read.
"""

import functools
import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from quarterstep.envelope import RULES_VERSION, Document, FileKind, convert
from quarterstep.errors import QuarterstepError, Source, instance, warn
from quarterstep.files import PathLike, checked_path, read_bytes, read_text, write_atomically
from quarterstep.formats.inputs_csv import FIRST_OWN_BIT, Row, Table, check_length, read_inputs, table_bytes
from quarterstep.formats.m64 import SIGNATURE, movie_bytes, read_movie
from quarterstep.level.buttons import check_name
from quarterstep.state.body import Button
from quarterstep.world.inputs import Input, OwnButtons, from_raw, own_down, own_names
from quarterstep.world.snapshot import FORMAT_VERSION, Snapshot, camera_follows, camera_heading, has_objects
from quarterstep.world.world import World

_FILE = FileKind("replay", FORMAT_VERSION, has_rules_version=True)  # Its version is that of its start.
_MOVIE = ".m64"
_TABLE = ".csv"
_DESCRIPTION = "Made in Quarterstep, with the camera {}. The start and camera turns are in the .m64.json beside this."
_DESCRIBED = re.compile(r"Made in Quarterstep, with the camera (?:following|fixed at (-?\d{1,3}\.\d+) degrees)")


@dataclass(init=False)
class Replay:
    """A start and the input of each tick. To play it, restore `start` and step through `inputs`."""

    start: Snapshot
    inputs: list[Input]

    _rules_version = 1  # That under which it was made. This default is for pickles that are too old to say.

    def __init__(self, start: Snapshot, inputs: Iterable[Input] = ()) -> None:
        self.start = instance("a replay's start", start, Snapshot)
        instance("a replay's inputs", inputs, Iterable)  # type: ignore[type-abstract]
        self.inputs = [instance("a replay's input", held, Input) for held in inputs]
        self._rules_version = RULES_VERSION

    def save(self, path: PathLike) -> None:
        """Write a file that every later release can open.

        A name that ends in `.m64` gives a Mupen64 movie, and `.csv` a table of inputs. Those cannot hold the start or
        camera turns, which go into a second file, with `.json` added to the name. So do a movie's own buttons.
        """
        path = checked_path(path)
        own = own_names(self.inputs)
        runs = [[len(list(run)), *_row(held, own), held._raw[3]] for held, run in itertools.groupby(self.inputs)]
        content = {"start": self.start._encode(), "buttons": own, "inputs": runs}
        _FILE.save(companion_of(path) or path, content, rules_version=self._rules_version)
        if path.suffix.lower() == _MOVIE:
            write_atomically(path, movie_bytes(_rows(self.inputs), _describe(self.start)))
        elif path.suffix.lower() == _TABLE:
            write_atomically(path, table_bytes(Table(_rows(self.inputs, own), own)))

    @classmethod
    def load(cls, path: PathLike, *, start: Snapshot | None = None) -> Self:
        """Read a replay, a Mupen64 movie or a table of inputs. `start` is for a file that comes with none."""
        found = _read(checked_path(path))
        if (start := found.start or start) is None:
            raise QuarterstepError(
                "this holds inputs, but no start", where=Source(str(path)), hint="give one: start=world.snapshot()"
            )
        replay = cls(start, found.inputs)
        replay._rules_version = found.rules_version
        return replay


class _Found(NamedTuple):
    inputs: list[Input]
    start: Snapshot | None = None
    heading: float | None = None  # Without a start: that of a fixed camera, if the file asks for one.
    rules_version: int = RULES_VERSION


def companion_of(path: Path) -> Path | None:
    """The file that holds the start and the camera turns of a movie or a table."""
    return path.with_name(f"{path.name}.json") if path.suffix.lower() in (_MOVIE, _TABLE) else None


def cue_replay(world: World, path: PathLike) -> list[Input]:
    """Give the inputs of any file that `Replay.load` reads, and take a world to its start.

    One that has no start begins where the world is, with a camera that follows unless the file says otherwise.
    """
    found = _read(checked_path(path))
    if found.start is None:
        world.camera.follow = found.heading is None
        if found.heading is not None:
            world.camera.heading = found.heading
        return found.inputs
    if world._chosen_start:
        warn("it has a start of its own, which is used in place of --start and --yaw", path)
    try:
        world.restore(found.start)
    except QuarterstepError as error:
        hint = error.hint
        if (companion := companion_of(Path(path))) and companion.is_file():
            hint = f"{hint}; or to play the bare inputs, move {companion.name} away".removeprefix("; or ")
        raise QuarterstepError(error.message, where=error.where or Source(str(path)), hint=hint) from None
    return found.inputs


def _read(path: Path) -> _Found:
    if read_bytes(path).startswith(SIGNATURE) or path.suffix.lower() == _MOVIE:
        return _read_movie(path)
    if read_text(path).lstrip().startswith("{") or path.suffix.lower() == ".json":
        return _read_replay(path)
    return _accompanied(path, read_inputs(path))


def _read_replay(path: Path) -> _Found:
    found = _FILE.load(path, _decode)
    # Since version 1 objects have changed, and how solids push. The character alone plays as it always has, unless
    # gravity pulled it through the very rim of a triangle.
    if found.rules_version == 1 and found.start and has_objects(found.start):
        versions = f"this was recorded under rules version {found.rules_version}, and this release has {RULES_VERSION}"
        warn(f"{versions}, so its objects may play differently", path)
    return found


def _decode(document: Document) -> _Found:
    from quarterstep.world.replay_file import SavedReplay

    saved = convert(document.content, SavedReplay)
    check_length(sum(run.ticks for run in saved.inputs))
    for name in saved.buttons:
        check_name(name)
    if len(set(saved.buttons)) != len(saved.buttons):
        raise QuarterstepError("two of this replay's buttons have the same name")
    inputs: list[Input] = []
    for number, run in enumerate(saved.inputs):
        if run.buttons >= FIRST_OWN_BIT << len(saved.buttons):
            raise QuarterstepError(f"this has a button that the replay does not name - at `$.inputs[{number}][3]`")
        raw = run.stick_x, run.stick_y, run.buttons % FIRST_OWN_BIT, run.turn
        inputs += [from_raw(raw, _own_buttons(run.buttons, saved.buttons))] * run.ticks
    return _Found(inputs, Snapshot._decode(saved.start, document.version), rules_version=document.rules_version)


def _read_movie(path: Path) -> _Found:
    movie = read_movie(path)
    for warning in movie.warnings:
        warn(warning, path)
    found = _accompanied(path, Table(movie.rows))
    if found.start is None and (described := _DESCRIBED.match(movie.description)):
        warn(f"{path.name}.json is missing, so this is played without its own start and camera turns", path)
        return found._replace(heading=float(described[1]) if described[1] else None)
    if found.start is None and movie.from_savestate:
        warn("it begins at an emulator's savestate, which is not read", path)
    return found


def _accompanied(path: Path, table: Table) -> _Found:
    """The inputs of a movie or a table, with whatever its companion adds."""
    found = _Found([])
    if (companion := companion_of(path)) and companion.is_file():
        found = _read_replay(companion)
        if _rows(found.inputs, table.own_buttons) != table.rows:
            warn(f"it has been edited, and still takes its start and camera turns from {companion.name}", path)
    unlisted = [] if path.suffix.lower() == _TABLE else own_names(found.inputs)  # A movie has no room for them.

    @functools.cache  # A long run has few distinct inputs.
    def completed(row: Row, other: Input) -> Input:
        x, y, buttons = row
        own = {name: name in own_down(other) for name in unlisted} or _own_buttons(buttons, table.own_buttons)
        _, _, looks, turn = other._raw
        return from_raw((x, y, buttons % FIRST_OWN_BIT | looks & Button.LOOK_UP, turn), own)

    others = itertools.chain(found.inputs, itertools.repeat(Input()))
    return found._replace(inputs=list(map(completed, table.rows, others)))


def _own_buttons(buttons: int, names: Sequence[str]) -> OwnButtons:
    return {name: buttons & FIRST_OWN_BIT << number != 0 for number, name in enumerate(names)}


def _row(held: Input, own: Sequence[str]) -> Row:
    """With bits for these of the game's own buttons."""
    x, y, buttons, _ = held._raw
    return x, y, buttons | sum(FIRST_OWN_BIT << own.index(name) for name in own_down(held) if name in own)


def _rows(inputs: list[Input], own: Sequence[str] = ()) -> list[Row]:
    """For a movie or a table, whose companion has what is done with the camera."""
    return [(x, y, buttons & ~Button.LOOK_UP) for x, y, buttons in (_row(held, own) for held in inputs)]


def _describe(start: Snapshot) -> str:
    camera = "following" if camera_follows(start) else f"fixed at {camera_heading(start):.4f} degrees"
    return _DESCRIPTION.format(camera)
