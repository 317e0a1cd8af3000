"""The steps of a behaviour's script. A method, or any function of the object and the world, is a step too."""

from dataclasses import dataclass
from typing import Any

from quarterstep.assets.mesh import Mesh
from quarterstep.collision.surface_types import SurfaceType
from quarterstep.errors import QuarterstepError, Source, integer, number, positive
from quarterstep.numeric.vectors import Triple
from quarterstep.objects import directing
from quarterstep.objects.natives import stay_solid
from quarterstep.script.instructions import Instruction, caller, flatten
from quarterstep.script.instructions import make as raw
from quarterstep.script.names import Interact, Subtype

__all__ = [
    "breakable",
    "carryable",
    "collectable",
    "delay",
    "end_shot",
    "enemy",
    "hitbox",
    "hurts",
    "loop",
    "physics",
    "pole",
    "raw",
    "remove",
    "repeat",
    "sensor",
    "shake",
    "shot",
    "solid",
]

SENSOR = 1 << 8  # A kind of interaction that the reference leaves unused.

Steps = tuple[Instruction, ...]


@dataclass(frozen=True, eq=False)
class Collider:
    """A mesh to collide with: itself, the name of one of the level's models, or None for the object's own model."""

    mesh: Mesh | str | None
    surface: str | int | SurfaceType


def steps(*items: Any) -> Steps:
    def step(item: Any) -> Any:
        if isinstance(item, tuple | list):
            return steps(*item)
        if callable(item) and getattr(item, "__module__", "") == __name__:
            raise QuarterstepError(f"write op.{item.__name__}() with its brackets", where=caller())
        code = getattr(item, "__code__", None)
        return (
            raw("CALL_NATIVE", item, source=code and Source(code.co_filename, code.co_firstlineno))
            if callable(item)
            else item
        )

    return tuple(flatten(map(step, items)))


def loop(*body: Any) -> Steps:
    """Do the steps for ever. Each time round ends the tick."""
    return steps(raw("BEGIN_LOOP"), body, raw("END_LOOP"))


def repeat(times: int, *body: Any, pause: bool = True) -> Steps:
    """Do the steps so many times. Each time round ends the tick, unless `pause` is off."""
    end = raw("END_REPEAT" if pause else "END_REPEAT_CONTINUE")
    return steps(raw("BEGIN_REPEAT", integer("times", times, 1, 0x7FFF)), body, end)


def delay(ticks: int) -> Instruction:
    """Wait for this many ticks."""
    return raw("DELAY", integer("ticks", ticks, 1, 0x7FFF))


def remove() -> Instruction:
    """Leave the world."""
    return raw("DEACTIVATE")


def shot(
    eye: Triple, focus: Triple = (0, 0, 0), *, ticks: int = 20, fov: float | None = None, track: bool = False
) -> Steps:
    """Move the camera to an `eye` and a `focus` in the object's own axes, and wait for that. See `Camera.shot`."""
    asked = directing.checked_shot(eye, focus, ticks, None, fov)
    return steps(directing.shot_step(asked, bool(track)), delay(ticks) if ticks else ())


def end_shot(ticks: int = 20) -> Steps:
    """Give control back to the camera of play, and wait for that."""
    return steps(directing.end_shot_step(directing.checked_ticks(ticks)), delay(ticks) if ticks else ())


def shake(strength: float = 20, ticks: int = 15) -> Steps:
    """Shake the picture by up to `strength` units. The script goes on at once."""
    return steps(directing.shake_step(*directing.checked_shake(strength, ticks)))


def solid(mesh: Mesh | str | None = None, *, surface: str | int | SurfaceType = "default") -> Steps:
    """Be solid from here on: as a mesh, as the level's model of that name, or as the behaviour's own model."""
    if not isinstance(mesh, Mesh | str | None):
        raise QuarterstepError(f"op.solid takes a Mesh or a model's name, not {mesh!r:.60}")
    return raw("LOAD_COLLISION_DATA", Collider(mesh, surface)), raw("CALL_NATIVE", stay_solid)


def hitbox(radius: float, height: float) -> Steps:
    """The cylinder, standing on its position, by which it touches things. It is 50 by 100 at first."""
    return raw("SET_HITBOX", positive("radius", radius), positive("height", height)), raw(
        "SET_INT", "oIntangibleTimer", 0
    )


def _interacts(type: int, value: int = 0, subtype: int = 0) -> Steps:
    settings = raw("SET_INTERACT_TYPE", type), raw("SET_INTERACT_SUBTYPE", subtype)
    return *settings, raw("SET_INT", "oDamageOrCoinValue", value), raw("SET_INT", "oIntangibleTimer", 0)


def collectable(value: int = 1) -> Steps:
    """Touching it calls `on_collect`."""
    return _interacts(Interact.COIN, value)


def hurts(wedges: int = 1) -> Steps:
    """Touching it hurts."""
    return _interacts(Interact.DAMAGE, wedges)


def enemy(wedges: int = 1, *, springy: bool = False) -> Steps:
    """Landing on it calls `on_stomp` and bounces, a blow calls `on_attack`, and any other touch hurts."""
    return _interacts(Interact.BOUNCE_TOP, wedges, Subtype.TWIRL_BOUNCE * bool(springy))


def breakable() -> Steps:
    """A blow, or a jump into it from below, calls `on_attack`."""
    return _interacts(Interact.BREAKABLE)


def carryable(*, heavy: bool = False) -> Steps:
    """A punch or a dive picks it up. Attack then throws it, and crouch puts it down."""
    return _interacts(Interact.GRABBABLE, 0, Subtype.GRABS_MARIO * bool(heavy))


def sensor() -> Steps:
    """Each tick on which the character touches it calls `on_touch`."""
    return _interacts(SENSOR)


def pole(height: float) -> Steps:
    """Jumping at it catches hold."""
    return *hitbox(60, height), *_interacts(Interact.POLE)


def physics(
    *, gravity: float = 4, bounce: float = 0, friction: float = 0, radius: float = 40, buoyancy: float = 0
) -> Instruction:
    """Settings for `Object.physics`. `bounce` is the share of a fall that it keeps, and `friction` the share of its
    speed that it loses each tick on the ground. With `buoyancy` above `gravity` it floats."""
    for name, value in (("gravity", gravity), ("bounce", bounce), ("friction", friction), ("buoyancy", buoyancy)):
        number(name, value)
    return raw("SET_OBJ_PHYSICS", radius, -100 * gravity, -100 * bounce, 0, 100 - 100 * friction, 100 * buoyancy, 0, 0)
