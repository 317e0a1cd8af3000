"""`Area`: one part of a level, loaded as a whole, and all that can be put in it."""

import dataclasses
import difflib
import functools
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from quarterstep.assets.lights import USUAL_COLOR, Light, point_light
from quarterstep.assets.mesh import Mesh
from quarterstep.assets.particles import Emitter, Particles
from quarterstep.assets.skies import CLIMATES
from quarterstep.attributes import KnownAttributes
from quarterstep.collision.geometry import Fluid
from quarterstep.collision.surface_types import SurfaceType, Trait, traits_of
from quarterstep.errors import (
    QuarterstepError,
    Source,
    choice,
    direction,
    instance,
    integer,
    number,
    positive,
    sides,
    suggest,
    triple,
    warn,
)
from quarterstep.gravity import Field, Planetoid
from quarterstep.gravity.fields import box_axes
from quarterstep.level import builtins
from quarterstep.level.camera_zones import camera_zone
from quarterstep.level.cameras import View
from quarterstep.level.content import Content, Label, Piece, StartPoint
from quarterstep.level.definitions import AT_THE_START, INSTANT_SLOTS, PAINTING_SLOTS, EntranceName
from quarterstep.level.draft import FIRST_AREA, Draft
from quarterstep.level.looks import Decoration
from quarterstep.level.script_writer import ObjectSettings
from quarterstep.numeric import matrices
from quarterstep.numeric.vectors import Triple
from quarterstep.objects.scripted import checked_values
from quarterstep.script.instructions import HasScript, Instruction, Script, caller, make
from quarterstep.script.names import WarpId

Destination: TypeAlias = "str | Area | tuple[str | Area, str]"  # An area here is a whole level.

TUNE_NAMES = ("hub", "meadow", "space", "lava", "race")

_FIRST_NODE = 0x0A
_PAINTINGS = PAINTING_SLOTS // 3


class Area(KnownAttributes):
    """A level is its own first area, and `Level.area` gives the others.

    Where a warp leads, `to`, is the name of one of this level's entrances; another level, for its start; or a pair of
    another level and the name of an entrance there. In a pair, a level may be given by its name (see `add_level`), and
    an empty entrance is its start.
    """

    def __init__(self, draft: Draft, index: int) -> None:
        self._draft = draft
        self._index = index
        self._next_node = _FIRST_NODE

    def add(
        self,
        mesh: Mesh,
        *,
        surface: str | int | SurfaceType = "default",
        flow: Triple | None = None,
        flow_level: int = 0,
        gravity: Planetoid | str | None = None,
        name: str | None = None,
        at: Triple = (0, 0, 0),
        solid: bool = True,
        visible: bool = True,
    ) -> None:
        """Add a mesh, with its origin `at` a point.

        `flow` is the direction of a surface's wind, current or drift, and `flow_level` goes from 0, the strongest, to
        3. `gravity="surface"`, or a `Planetoid`, makes the mesh pull toward itself. With a `name` it can move: see
        `World.object`.
        """
        content, count = self._edit(), len(instance("the mesh", mesh, Mesh))
        if gravity is not None and not isinstance(gravity, Planetoid):
            choice("a mesh's gravity", gravity, ["surface"])
            gravity = Planetoid()
        if gravity and not (solid and count):
            raise QuarterstepError("a planetoid must be solid and have triangles")
        if name is not None and (
            not instance("name", name, str) or any(piece.name == name for piece in content.pieces)
        ):
            raise QuarterstepError(f"each moving object needs a name of its own, which {name!r} is not")
        if any(position := triple("at", at)) and name is None:
            mesh = mesh.moved(position)
            if gravity and gravity.centre is not None:
                gravity = dataclasses.replace(gravity, centre=np.add(gravity.centre, position).tolist())
        piece, start = surface_piece(content, mesh, surface, flow, flow_level), None if name is None else position
        content.pieces.append(
            dataclasses.replace(
                piece, solid=bool(solid), visible=bool(visible), planetoid=gravity, name=name or "", position=start
            )
        )

    def add_gravity(self, field: Field) -> None:
        """Add a field from `quarterstep.gravity`. A level with no field and no planetoid pulls along -y."""
        self._edit().fields.append(instance("a gravity field", field, Field))
        self._warn_if_scripted("add_gravity", "give the field to a behaviour as its `gravity`, under free rules")

    def add_water(
        self,
        centre: Triple,
        *,
        size: float | Triple | None = None,
        radius: float | None = None,
        axes: Sequence[Triple] | None = None,
    ) -> None:
        """Fill a box of `size`, whose own x, y and z are `axes`, or a ball of `radius`.

        Classic rules allow only an upright box, and it has no bottom.
        """
        self._edit().fluids.append(_fluid(centre, size, radius, axes, gas=False))

    def add_gas(
        self,
        centre: Triple,
        *,
        size: float | Triple | None = None,
        radius: float | None = None,
        axes: Sequence[Triple] | None = None,
    ) -> None:
        """Add poison gas, as `add_water` adds water."""
        self._edit().fluids.append(_fluid(centre, size, radius, axes, gas=True))

    def add_whirlpool(self, centre: Triple, strength: int = 20) -> None:
        """Draw swimmers within 2000 of a point round and in, by up to `strength` a tick; or out, if it is negative."""
        self._edit().whirlpools.append((triple("centre", centre), integer("strength", strength, -1000, 1000), False))
        self._warn_if_scripted("add_whirlpool", "put a WHIRLPOOL command in the script")

    def add_label(self, text: str, position: Triple) -> None:
        """Float a short text in the level."""
        self._edit().labels.append(Label(str(text), triple("position", position)))
        self._warn_if_scripted("add_label", "spawn a library.Sign")

    def add_camera_zone(
        self,
        camera: View,
        centre: Triple | None = None,
        *,
        size: float | Triple | None = None,
        radius: float | None = None,
        axes: Sequence[Triple] | None = None,
        priority: int = 0,
        blend: int = 20,
    ) -> None:
        """Use one of `quarterstep.cameras` in a box or a ball, as for `add_water`; or with no `centre`, everywhere.

        Where zones overlap, the higher `priority` wins, and then the smaller zone. The view moves into the zone and out
        of it over `blend` ticks, and cuts if that is 0.
        """
        self._edit().camera_zones.append(camera_zone(camera, centre, size, radius, axes, priority, blend))

    def add_light(
        self,
        at: Triple,
        color: str | Sequence[float] = USUAL_COLOR,
        *,
        radius: float = 1000,
        brightness: float = 1,
        flicker: float = 0,
    ) -> None:
        """Add a point light, which fades to nothing at `radius` and casts no shadow.

        `flicker`, from 0 to 1, is the share of its brightness that comes and goes, as a flame's does.
        """
        add_decoration(self, at, point_light(color, radius, brightness, flicker))

    def add_emitter(self, at: Triple, particles: Particles) -> None:
        """Give off the `count` of these particles each second. They rise against the gravity that is there."""
        add_decoration(self, at, Emitter(instance("particles", particles, Particles)))

    def set_sky(self, name: str, *, sun: Triple | None = None, fog: float | None = None, brightness: float = 1) -> None:
        """Choose the sky, and with it the light: `day`, `sunset`, `snow`, `desert`, `night`, `space`, `lava`, `cave` or
        `underwater`. `sun` is the direction toward the sun, and `fog` the distance at which things are lost in haze.
        A `brightness` below 1 dims the sky's light, so that point lights stand out.
        """
        climate = CLIMATES[choice("the sky", name, CLIMATES)]
        self._edit().climate = climate._replace(
            sun=climate.sun if sun is None else direction("sun", sun),
            fog=climate.fog if fog is None else positive("fog", fog),
            brightness=number("brightness", brightness, 0, 2),
        )

    def set_music(self, tune: str | None) -> None:
        """The tune that the window plays here; None for silence."""
        check_tune(tune)
        self._edit().commands.append(make("SET_BACKGROUND_MUSIC", 0, tune))
        if tune:
            _warn_if_misspelt(tune, caller())

    def set_start(self, position: Triple, *, yaw: float = 0, facing: Triple | None = None) -> None:
        """Where the character starts and respawns, as for `Player.place`. Without this, open ground is chosen."""
        self._edit().start = start_point(position, yaw, facing)
        if self._index != FIRST_AREA:
            self._warn_if_scripted("an area's set_start", "call the level's own, or use Player.place")

    def add_object(
        self,
        behavior: type[HasScript] | Script,
        at: Triple = (0, 0, 0),
        *,
        yaw: float = 0,
        name: str = "",
        acts: int | Collection[int] | None = None,
        **fields: Any,
    ) -> None:
        """Place a `Behavior`, with starting values for any of its fields, in all acts or in some from 1 to 6."""
        settings = ObjectSettings(str(name), checked_values(behavior, fields))
        place_object(self, behavior, at, yaw, acts, settings, caller())

    def add_entrance(self, name: str, at: Triple, *, yaw: float = 0) -> None:
        """A place that warps can lead to."""
        if instance("an entrance's name", name, str) in self._draft.entrances:
            raise QuarterstepError(f"this level already has an entrance named {name!r}")
        id = self._add_node_object(at, yaw, "bhvInstantActiveWarp")
        self._draft.entrances[name] = self._index, id
        self._edit().commands.append(make("WARP_NODE", id, None, self._index, id, 0))

    def add_warp(self, at: Triple, to: Destination, *, radius: float = 100) -> None:
        """Warp on touching a cylinder that is 160 tall."""
        behavior = builtins.WarpZone(positive("radius", radius))
        self._lead("WARP_NODE", [self._add_node_object(at, 0, behavior)], to)

    def add_painting(self, number: int, to: Destination) -> None:
        """Warp on coming over a floor that enters this painting, from 0 to 14."""
        first = 3 * integer("a painting's number", number, 0, _PAINTINGS - 1)
        self._lead("PAINTING_WARP_NODE", range(first, first + 3), to)

    def add_instant_warp(self, slot: int, offset: Triple, *, area: int | None = None) -> None:
        """Over an instant warp floor of this slot, from 0 to 3, move by `offset` at once, perhaps into another area."""
        slot = integer("slot", slot, 0, INSTANT_SLOTS - 1)
        self._edit().commands.append(
            make("INSTANT_WARP", slot, self._index if area is None else area, *triple("offset", offset))
        )

    def on_death(self, to: Destination) -> None:
        """Where dying here leads, instead of back to where the character came in."""
        self._lead("WARP_NODE", [WarpId.DEATH], to)

    def on_success(self, to: Destination) -> None:
        """Where `World.succeed` leads."""
        self._lead("WARP_NODE", [WarpId.SUCCESS], to)

    def on_look_up(self, to: Destination) -> None:
        """Where looking up from a `look_up_warp` floor leads."""
        self._lead("WARP_NODE", [WarpId.LOOK_UP], to)

    def _add_node_object(self, at: Triple, yaw: float, behavior: Script | str) -> int:
        if (id := self._next_node) == WarpId.SUCCESS:
            raise QuarterstepError(f"an area can have {WarpId.SUCCESS - _FIRST_NODE} warps and entrances")
        self._edit().commands.append(make("OBJECT", 0, *triple("at", at), 0, yaw, 0, id << 16, behavior))
        self._next_node += 1
        return id

    def _lead(self, macro: str, ids: Sequence[int], to: Destination) -> None:
        """Entrances are looked up when the level is first played, so they can be added later."""
        level, name = to if isinstance(to, tuple) and len(to) == 2 else (to, None)
        where = caller()
        if isinstance(to, str):
            other, name = self._draft, to
        elif isinstance(level, str) and isinstance(name, str):
            self._edit().commands += [make(macro, id, EntranceName(level, name), 0, 0, 0, source=where) for id in ids]
            return
        elif isinstance(level, Area) and level._index == FIRST_AREA:
            other = level._draft
        else:
            raise QuarterstepError(
                f"a warp cannot lead to {to!r:.60}", where=where, hint="give an entrance's name, a Level, or both"
            )
        self._draft.joined.append(other)

        def command(id: int) -> Instruction:
            if name is not None and name not in other.entrances:
                message = f"this leads to the entrance {name!r}, which {other.name!r} does not have"
                raise QuarterstepError(message, where=where, hint=suggest(name, other.entrances))
            area, node = (0, AT_THE_START) if name is None else other.entrances[name]
            return make(macro, id, None if other is self._draft else other.name, area, node, 0, source=where)

        self._edit().commands += [functools.partial(command, id) for id in ids]

    def _warn_if_scripted(self, call: str, advice: str) -> None:
        if self._draft.is_scripted:
            warn(f"{self._draft.name!r} is defined by its script, so {call} has no effect; {advice}", caller())

    def _edit(self) -> Content:
        return self._draft.edit(self._index)


def draft_of(level: Area) -> Draft:
    """The engine's way to all that a level holds: its linked form, its files, and where its progress is kept."""
    return level._draft


def add_decoration(area: Area, at: Triple, what: Light | Emitter, host: str = "") -> None:
    added = Decoration(area._index, triple("at", at), what, host)
    area._draft.change_looks(decorations=(*area._draft.common.looks.decorations, added))


def surface_piece(
    content: Content, mesh: Mesh, surface: str | int | SurfaceType, flow: Triple | None, flow_level: int
) -> Piece:
    """A mesh with one surface type all over, for an area."""
    way = direction("flow", (0, 0, 1) if flow is None else flow)
    force = integer("flow_level", flow_level, 0, 3) << 8 | round(np.arctan2(way[0], way[2]) * 128 / np.pi) & 0xFF
    types = np.full(len(mesh), content.surface_types.id_of(surface), np.int32)
    forces = np.where(traits_of(types) & Trait.HAS_FORCE, force, 0)
    return Piece(mesh, types, forces, np.broadcast_to(way, (len(mesh), 3)))


def place_object(
    area: Area,
    behavior: type[HasScript] | Script,
    at: Triple,
    yaw: float,
    acts: int | Collection[int] | None,
    settings: ObjectSettings,
    source: Source,
) -> None:
    """`Area.add_object`, for fields that have been checked and a place in a file other than the caller's."""
    mask = _acts_mask(acts)
    command = make("OBJECT_WITH_ACTS", 0, *triple("at", at), 0, yaw, 0, 0, behavior, mask, source=source)
    area._edit().commands.append(command)
    area._draft.placed.append((command, settings))


def start_point(position: Triple, yaw: float, facing: Triple | None) -> StartPoint:
    way = None if facing is None else direction("facing", facing)
    return StartPoint(triple("the position", position), number("yaw", yaw), way)


def check_tune(tune: object) -> None:
    if not isinstance(tune, str | None) and not (isinstance(tune, int) and tune == 0):
        raise QuarterstepError(f"a tune is a name, or None for silence, not {tune!r:.60}")


def _warn_if_misspelt(tune: str, where: Source) -> None:
    """Any name may be that of a sound file, which only `play` can tell. But one that is nearly built in is suspect."""
    has_file = any(file.stem == tune for file in Path(where.path).parent.glob("sounds/*"))
    if has_file or any(name in tune for name in TUNE_NAMES):
        return
    for meant in difflib.get_close_matches(tune.lower(), TUNE_NAMES, n=1, cutoff=0.75):
        warn(f"there is no built-in tune {tune!r}; did you mean {meant}?", where)


def _acts_mask(acts: int | Collection[int] | None) -> int:
    if acts is None:
        return 0x3F
    chosen = acts if isinstance(acts, Iterable) else [acts]
    # A mask of exactly acts 1 to 5 would mean all six, so it gets a bit that no act has.
    return sum({1 << integer("an act", act, 1, 6) - 1 for act in chosen}) | 0x80


def _fluid(
    centre: Triple, size: float | Triple | None, radius: float | None, axes: Sequence[Triple] | None, *, gas: bool
) -> Fluid:
    if (size is None) == (radius is None):
        raise QuarterstepError("give either `size`, for a box, or `radius`, for a ball")
    half = np.array(sides("size", size)) / 2 if radius is None else positive("radius", radius)
    return Fluid(matrices.affine(box_axes(axes).T * half, triple("centre", centre)), radius is not None, gas)
