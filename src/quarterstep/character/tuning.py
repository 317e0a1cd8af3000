"""The numbers that decide how the character feels."""

import dataclasses
from dataclasses import dataclass
from typing import TYPE_CHECKING

from quarterstep.errors import QuarterstepError, integer, number
from quarterstep.numeric.records import F32, I32, Record

_DIVISORS = ("run_speed", "run_drag", "gravity", "terminal_speed")
_LENIENT_TICKS = 4


@dataclass(frozen=True, kw_only=True)
class Tuning:
    """Speeds are units per tick, accelerations units per tick squared, and times ticks, at 30 ticks a second.

    The defaults are the classic character's. Change some with `Tuning(jump_speed=50)`.
    """

    run_speed: float = 32
    """The speed wanted at full stick."""
    start_speed: float = 8
    """What a walk starts at, if the stick asks for as much."""
    run_acceleration: float = 1.1
    """Before `run_drag` is taken off."""
    run_drag: float = 43
    """Acceleration falls by speed / run_drag. Both are scaled to suit a `run_speed` above 32."""
    top_speed: float = 48
    """The limit of running downhill, a dive and a long jump's launch. It is never below `run_speed`."""
    slow_floor_speed: float = 24
    """In place of `run_speed`, on a `slow` floor."""
    crawl_share: float = 0.1
    """The part of the wanted speed at which to crawl."""
    turn_rate: float = 11.25
    """Degrees per tick, on the ground."""
    braking: float = 2
    """Multiplies the floor's own braking: 2 on ordinary ground."""
    skid_speed: float = 16
    """From this speed, letting go brakes and reversing the stick skids."""
    dive_speed: float = 29
    """From this speed, an attack on the ground is a dive."""
    dive_boost: float = 15
    """The speed that a dive adds."""
    slide_top_speed: float = 100
    """The limit of a slide."""

    gravity: float = 4
    """Long jumps and slide kicks have half of it, and lava boosts 80%."""
    terminal_speed: float = 75
    """The limit of a fall."""
    air_drag: float = 0.35
    """The forward speed that is lost each tick in the air."""
    air_acceleration: float = 1.5
    """The forward speed that full stick adds each tick in the air."""
    air_sidestep: float = 10
    """The sideways speed that full stick gives in the air."""
    jump_speed: float = 42
    """Upward, at the start of a jump."""
    double_jump_speed: float = 52
    """Upward, at the start of the second jump of a chain."""
    triple_jump_speed: float = 69
    """Upward, at the start of the third."""
    flip_speed: float = 62
    """Of the backflip and the side flip."""
    wall_kick_speed: float = 62
    """Upward, off a wall."""
    long_jump_speed: float = 30
    """Upward, at the start of a long jump."""
    long_jump_boost: float = 1.5
    """Multiplies the forward speed."""
    rollout_speed: float = 30
    """Upward, out of a slide."""
    run_to_lift: float = 0.25
    """The part of the forward speed that is added to a single or double jump."""
    jump_cut_speed: float = 20
    """Letting go of jump while rising faster than this quarters the speed."""
    triple_jump_run: float = 20
    """The forward speed that a triple jump needs."""
    chain_ticks: int = 5
    """How long after a landing the next jump of a chain is on offer."""
    wall_kick_ticks: int = 5
    """How long after hitting a wall a kick is on offer."""
    coyote_ticks: int | None = None
    """How long after going over an edge a jump is still on offer. None is 4 under free rules and 0 under classic."""
    jump_buffer_ticks: int | None = None
    """How long before a landing or a wall a press of jump still counts. None is as for `coyote_ticks`."""
    pound_speed: float = 50
    """Downward, in a ground pound."""

    swim_top_speed: float = 28
    """The limit of swimming."""
    flutter_speed: float = 12
    """Of swimming with jump held."""
    lava_boost_speed: float = 84
    """Upward, off lava."""
    fall_damage_height: float = 1150
    """A longer fall hurts, unless it ends on a slide."""
    hard_fall_height: float = 3000
    """A longer fall hurts more, wherever it ends."""
    breath_drain: int = 1
    """Health lost each tick under water, of 2176; three times as much in snow."""
    invulnerable_ticks: int = 30
    """How long the character is safe after being hurt."""

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            what, value = f"tuning value {field.name}", getattr(self, field.name)
            if value is None and field.default is None:
                continue
            if field.type is not float:
                integer(what, value, 0, 100_000)
            elif number(what, value, 0, 1e9 if field.name.endswith("height") else 2000) < 0.01:
                if field.name in _DIVISORS:
                    raise QuarterstepError(f"{what} must be at least 0.01, not {value!r}")


def tuning_values(tuning: Tuning, *, free: bool) -> dict[str, float]:
    """Every value by name, with those that are left to the rules filled in."""
    by_rules = _LENIENT_TICKS if free else 0
    return {name: by_rules if value is None else value for name, value in vars(tuning).items()}


if TYPE_CHECKING:

    class TuningRow(Tuning):
        coyote_ticks: int
        jump_buffer_ticks: int

else:
    _hints = {field.name: F32 if field.type is float else I32 for field in dataclasses.fields(Tuning)}
    TuningRow = type("TuningRow", (Record,), {"__annotations__": _hints})
