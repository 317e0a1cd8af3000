"""The records of one character in one area, and the calls into the kernels that work on them."""

import math
from typing import Any

import numpy as np

from quarterstep.character.body import Stage, Start
from quarterstep.character.commands import Command, command
from quarterstep.character.steps.trail import TRAIL_LENGTH, Footprint, QuarterStep, read_trail
from quarterstep.character.tuning import Tuning, tuning_values
from quarterstep.collision.layout import Layout, Mover, MoverShape
from quarterstep.collision.poses import Pose
from quarterstep.collision.terrain import Terrain
from quarterstep.gravity.system import Gravity, GravitySources
from quarterstep.level.baked import Baked
from quarterstep.level.content import StartPoint
from quarterstep.numeric.angles import from_degrees
from quarterstep.numeric.portable import arctangent
from quarterstep.numeric.records import Array, address_of
from quarterstep.numeric.vectors import Vec, read_vector, write_affine, write_vector
from quarterstep.state.block import Block
from quarterstep.state.body import FULL_HEALTH
from quarterstep.world import character_frame


class CharacterState:
    """The body is in a block, and the rest is derived. Attributes are replaced, so holders read them afresh."""

    def __init__(self, baked: Baked, block: Block) -> None:
        self.tuning = baked.content.tuning
        self._trail = Footprint.zeros(TRAIL_LENGTH)
        self._keeps_trail = False
        self._start_on_stage = b""
        self._point_at(block)
        self.body.health = FULL_HEALTH
        self.body.pull.strength = 1
        write_affine(self.body.frame, np.eye(4))
        self._lay_out(baked)

    def load(self, baked: Baked) -> None:
        """Go to another area. The body stays."""
        self.sources.flipped = self.sources.flipped.copy()  # A game may still hold the old area's `Gravity`.
        self._lay_out(baked)

    def move_to_block(self, block: Block) -> None:
        """Follow the state into a larger copy of its block."""
        self._point_at(block)
        self.sources.flipped = self._flipped

    def frozen_copy(self) -> "CharacterState":
        """Another as this one now is, whose movers stand still."""
        return frozen(self.baked, self.block.copy_head(), self.tuning, self.layout.movers, self.layout.poses)

    def make_room(self, shapes: list[MoverShape]) -> None:
        """For movers of these shapes, with some to spare, so that a growing crowd seldom needs more."""
        movers, surfaces = self.layout.space.movers, sum(shape.row.count for shape in shapes)
        if len(shapes) > movers.capacity or surfaces > movers.surface_capacity:
            self.layout.reserve(len(shapes) + len(shapes) // 4, surfaces + surfaces // 4)
            self._make_scratch()
        self.sources.make_room(shapes)

    def forget_contacts(self) -> None:
        body = self.body
        body.platform = body.pull.host = body.pull.planetoid = body.pull.dominant = -1
        for contact in (body.floor, body.ceiling, body.wall):
            contact.index = contact.owner = -1
            contact.type = contact.traits = 0

    @property
    def body_memory(self) -> Array:
        """The body as an array of one row."""
        return self.block.part("player", "body")

    @property
    def start(self) -> StartPoint:
        """Where the character respawns."""
        row = self.block.head.world.start
        facing = read_vector(row.facing)
        return StartPoint(read_vector(row.position), row.yaw, facing if any(facing) else None)

    def set_start(self, start: StartPoint) -> None:
        self.block.part("world", "start")[0] = start.position, start.yaw, start.facing or (0, 0, 0)
        self.follow_start()

    def follow_start(self) -> None:
        """Give the stage the start that is in the block, if that has changed."""
        if (written := self.block.start_bytes()) != self._start_on_stage:
            self._start_on_stage = written
            self.write_start(self.stage.start, self.start)

    def shift(self, offset: Vec) -> None:
        """Move the character, and change nothing else about it."""
        body, (x, y, z) = self.body, offset
        place: Any = body.frame.origin if self.free else body
        place.x, place.y, place.z = place.x + x, place.y + y, place.z + z
        if not self.free:
            body.safe_x, body.safe_y, body.safe_z = body.x, body.y, body.z
            body.peak_height += y

    def tune(self, tuning: Tuning) -> None:
        self.tuning = tuning
        for name, value in tuning_values(tuning, free=self.free).items():
            setattr(self.stage.tuning, name, value)

    def keep_trail(self, on: bool) -> None:
        """Start or stop noting quarter steps. It lasts through changes of area, but notes only classic ones."""
        self._keeps_trail = on
        self.stage.trail = address_of(self._trail) if on and not self.free else 0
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

    def to_local(self, point: Vec) -> Vec:
        """A point of the world, in the character's frame."""
        return character_frame.point_in_frame.call(self.body_address, self.free, point)

    def to_world(self, x: float, y: float, z: float) -> Vec:
        """A direction in the character's frame, in the world."""
        return character_frame.direction_in_world.call(self.body_address, self.free, x, y, z)

    def yaw_toward(self, way: Vec) -> int:
        """The yaw of a direction in the world."""
        return character_frame.yaw_toward.call(self.body_address, self.free, way)

    def write_start(self, row: Start, start: StartPoint) -> None:
        yaw = start.yaw
        if start.facing and not self.free:
            yaw += math.degrees(arctangent.call(start.facing[0], start.facing[2]))
        write_vector(row.position, start.position)
        write_vector(row.facing, start.facing or (0, 0, 0))
        row.yaw = row.camera_yaw = from_degrees(yaw)

    def _point_at(self, block: Block) -> None:
        self.block = block
        self.body = block.head.player.body
        self.body_address = block.address
        self._flipped = block.flipped_switches

    def _lay_out(self, baked: Baked) -> None:
        memory = Stage.zeros(1)
        self.baked = baked
        self.layout = Layout(baked.geometry, memory)
        self.layout.player_height = self._player_height
        self.free = self.layout.free
        self.stage, self.stage_address = Stage.view(memory), self.layout.address
        self.sources = GravitySources(self.layout, baked.fields, baked.planetoids, self.stage.sources)
        self.sources.flipped = self._flipped
        self._flipped.fill(0)
        self.terrain = Terrain(self.layout)
        self.gravity = Gravity(self.sources)
        write_vector(self.stage.low, baked.low)
        write_vector(self.stage.high, baked.high)
        self._start_on_stage = b""
        self.set_start(StartPoint((0, 0, 0)))
        self.tune(self.tuning)
        self.keep_trail(self._keeps_trail)
        self._make_scratch()
        self.forget_contacts()

    def _player_height(self) -> float:
        return self.body.y

    def _make_scratch(self) -> None:
        self._scratch = self.layout.scratch()
        self.stage.nearby.rows = address_of(self._scratch)


def frozen(baked: Baked, head: bytes, tuning: Tuning, movers: list[Mover], poses: list[Pose]) -> CharacterState:
    """A character from the head of a world's block, among movers that never move again."""
    character = CharacterState(baked, Block())
    character.block.bytes[: len(head)] = head
    character.make_room([mover.shape for mover in movers])
    character.layout.arrange(movers, poses)
    character.layout.freeze()
    character.sources.gather()
    character.tune(tuning)
    character.follow_start()
    return character
