"""The loop of an environment's step. This is written in the subset, and is only ever compiled."""

from quarterstep.batch.looking_in_worlds import present_scene
from quarterstep.batch.rolling import entered_worlds, job, run_ticks
from quarterstep.character.body import Start
from quarterstep.character.commands import Command, command
from quarterstep.gym.sensing import sense
from quarterstep.numeric.records import I64, Address, Record
from quarterstep.world.compiled.intrinsics import address_of
from quarterstep.world.compiled.rows import head, pool

INTS_WRAP = True


class Placing(Record):
    """Where a world's character is to be put, when that world is next entered."""

    is_due: I64
    start: Start


class Play(Record):
    placings: Address
    senses: Address


def play(_: int) -> None:
    """Each world is sensed straight after its ticks, while it is in the cache and its collision is laid out."""
    given = Play.at(job().argument, 0)
    for seat, index in entered_worlds():
        placing, player = Placing.at(given.placings, index), head().player
        if placing.is_due:
            command.call(pool().head, pool().space, Command.PLACE, address_of(placing.start), 0)
            placing.is_due = False
        player.camera.follow = False  # Otherwise a camera zone would decide what the stick means.
        player.body.camera_yaw = player.body.yaw
        run_ticks(seat, index)
        sense.call(given.senses, present_scene(), index)
