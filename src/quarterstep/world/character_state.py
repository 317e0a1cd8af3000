"""The records of one character on one level, and the calls into the kernels that work on them."""

import math
from typing import Any

import numpy as np

from quarterstep.character.body import Stage, Start
from quarterstep.character.commands import Command, command
from quarterstep.character.steps.trail import TRAIL_LENGTH, Footprint, QuarterStep, read_trail
from quarterstep.character.tick import tick
from quarterstep.character.tuning import Tuning, tuning_values
from quarterstep.collision import space
from quarterstep.collision.classic.cell_summary import mark_dynamics, survey
from quarterstep.collision.classic.dynamic import load_platform
from quarterstep.collision.classic.grid import list_statics
from quarterstep.collision.classic.surfaces import derive_all
from quarterstep.collision.free.bvh import build_hierarchy
from quarterstep.collision.free.wide_bvh import build_bundles
from quarterstep.collision.layout import Layout, Mover
from quarterstep.collision.poses import Pose, pose_part
from quarterstep.collision.terrain import Terrain
from quarterstep.gravity.pull import Sources, pull_at
from quarterstep.level.baked import Baked
from quarterstep.level.content import StartPoint
from quarterstep.numeric.angles import from_degrees
from quarterstep.numeric.kernels import Entry, prepare
from quarterstep.numeric.records import address_of
from quarterstep.numeric.vectors import Vec, write_affine, write_vector
from quarterstep.objects.physics import object_step
from quarterstep.state.body import FULL_HEALTH, Body


def prepare_engine() -> None:
    """Compile or load all that play needs, so that there is one wait and no later pause."""
    queries = [value for value in vars(space).values() if isinstance(value, Entry)]
    prepare(
        derive_all,
        list_statics,
        survey,
        mark_dynamics,
        load_platform,
        build_hierarchy,
        build_bundles,
        *queries,
        pose_part,
        object_step,
        pull_at,
        command,
        tick,
    )


class CharacterState:
    """Owns the memory. `load` replaces everything but the body, so holders read the attributes afresh."""

    def __init__(self, baked: Baked) -> None:
        self.body_memory = Body.zeros(1)
        self.body, self.body_address = Body.view(self.body_memory), address_of(self.body_memory)
        self.body.health, self.body.pull.strength = FULL_HEALTH, 1
        write_affine(self.body.frame, np.eye(4))
        self.tuning = baked.content.tuning
        self._trail, self._keeps_trail = Footprint.zeros(TRAIL_LENGTH), False
        self.load(baked)

    def load(self, baked: Baked) -> None:
        memory = Stage.zeros(1)
        self.baked, self.layout = baked, Layout(baked.geometry, memory)
        self.stage, self.stage_address = Stage.view(memory), self.layout.address
        self.terrain, self.gravity = Terrain(self.layout), baked.gravity(self.layout)
        write_vector(self.stage.low, baked.low)
        write_vector(self.stage.high, baked.high)
        self.start = StartPoint((0, 0, 0))
        self.tune(self.tuning)
        self.keep_trail(self._keeps_trail)
        self._refresh()
        self.forget_contacts()

    def frozen_copy(self) -> "CharacterState":
        """Another engine as this one now is, whose movers stand still."""
        other, layout = CharacterState(self.baked), self.layout
        other.arrange(layout.movers, layout.poses, layout.poses)
        other.layout.freeze()
        other.gravity._set_switches(self.gravity._on)
        other.tune(self.tuning)
        other.set_start(self.start)
        other.body_memory.view(np.uint8)[:] = self.body_memory.view(np.uint8)
        return other

    def arrange(self, movers: list[Mover], poses: list[Pose], before: list[Pose]) -> None:
        """Change which movers there are, and renumber what the body remembers of them."""
        layout, body, pull = self.layout, self.body, self.body.pull
        first = layout.first_mover if layout.free else 0
        places = {mover.uid: number for number, mover in enumerate(movers, first)}
        renumbered = {number: places.get(mover.uid, -1) for number, mover in enumerate(layout.movers, first)}
        planetoid = self.gravity._planetoid_parts[pull.planetoid] if pull.planetoid >= 0 else -1
        layout.arrange(movers, poses, before)
        self.gravity._arrange()
        self._refresh()
        for record, name in (
            (body, "platform"),
            (pull, "host"),
            *((c, "owner") for c in (body.floor, body.ceiling, body.wall)),
        ):
            setattr(record, name, renumbered.get(getattr(record, name), getattr(record, name)))
        parts, planetoid = self.gravity._planetoid_parts, renumbered.get(planetoid, planetoid)
        pull.planetoid = parts.index(planetoid) if planetoid in parts else -1

    def _refresh(self) -> None:
        layout = self.layout
        self.parts_by_uid = {mover.uid: part for part, mover in enumerate(layout.movers, layout.first_mover)}
        self._scratch, self.sources_address = layout.scratch(), address_of(self.gravity._sources)
        self.stage.sources, self.stage.nearby.rows = Sources.view(self.gravity._sources), address_of(self._scratch)

    def forget_contacts(self) -> None:
        body = self.body
        body.platform = body.pull.host = body.pull.planetoid = body.pull.dominant = -1
        for contact in (body.floor, body.ceiling, body.wall):
            contact.index, contact.owner, contact.type, contact.traits = -1, -1, 0, 0

    def set_start(self, start: StartPoint) -> None:
        self.start = start
        self.write_start(self.stage.start, start)

    def shift(self, offset: Vec) -> None:
        """Move the character, and change nothing else about it."""
        body, (x, y, z) = self.body, offset
        place: Any = body.frame.origin if self.layout.free else body
        place.x, place.y, place.z = place.x + x, place.y + y, place.z + z
        if not self.layout.free:
            body.safe_x, body.safe_y, body.safe_z, body.peak_height = body.x, body.y, body.z, body.peak_height + y

    def to_local(self, point: Vec) -> Vec:
        """A point of the world, in the character's frame."""
        if not self.layout.free:
            return point
        frame = self.body.frame
        x, y, z = point[0] - frame.origin.x, point[1] - frame.origin.y, point[2] - frame.origin.z
        a, b, c = frame.x, frame.y, frame.z
        return a.x * x + a.y * y + a.z * z, b.x * x + b.y * y + b.z * z, c.x * x + c.y * y + c.z * z

    def tune(self, tuning: Tuning) -> None:
        self.tuning = tuning
        for name, value in tuning_values(tuning, free=self.layout.free).items():
            setattr(self.stage.tuning, name, value)

    def keep_trail(self, on: bool) -> None:
        """Start or stop noting quarter steps. It lasts through changes of area, but notes only classic ones."""
        self._keeps_trail = on
        self.stage.trail = address_of(self._trail) if on and not self.layout.free else 0
        if not on:
            self.stage.trail_count = 0

    def trail(self) -> list[QuarterStep]:
        """The last four quarter steps taken in this area since `keep_trail`, oldest first."""
        return read_trail(self._trail, self.stage.trail_count)

    def command(self, what: Command, first: int = 0, second: int = 0) -> int:
        return command.call(self.body_address, self.stage_address, int(what), int(first), second)

    def place(self, start: StartPoint) -> None:
        memory = Start.zeros(1)
        self.write_start(Start.view(memory), start)
        self.command(Command.PLACE, address_of(memory))

    def to_world(self, x: float, y: float, z: float) -> Vec:
        """A direction in the character's frame, in the world."""
        if not self.layout.free:
            return x, y, z
        a, b, c = self.body.frame.x, self.body.frame.y, self.body.frame.z
        return a.x * x + b.x * y + c.x * z, a.y * x + b.y * y + c.y * z, a.z * x + b.z * y + c.z * z

    def yaw_toward(self, way: Vec) -> int:
        """The yaw of a direction in the world."""
        across, along = (
            sum(map(math.prod, zip(self.to_world(*axis), way, strict=True))) for axis in ((1, 0, 0), (0, 0, 1))
        )
        return from_degrees(math.degrees(math.atan2(across, along)))

    def write_start(self, row: Start, start: StartPoint) -> None:
        yaw = start.yaw
        if start.facing and not self.layout.free:
            yaw += math.degrees(math.atan2(start.facing[0], start.facing[2]))
        write_vector(row.position, start.position)
        write_vector(row.facing, start.facing or (0, 0, 0))
        row.yaw = row.camera_yaw = from_degrees(yaw)
