"""The steps of a behaviour's script. A method, or any function of the object and the world, is a step too."""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from quarterstep.assets.mesh import Mesh
from quarterstep.collision.surface_types import SurfaceType
from quarterstep.errors import QuarterstepError, Source, accepts, instance, integer, number, positive, warn_if_suspended
from quarterstep.numeric.vectors import Triple
from quarterstep.objects import branching, directing
from quarterstep.objects.natives import stay_solid
from quarterstep.objects.speech import Offer, Page, Speech
from quarterstep.script.instructions import Instruction, caller, flatten
from quarterstep.script.instructions import make as raw
from quarterstep.script.names import Interact, Subtype

__all__ = [
    "ask",
    "breakable",
    "carryable",
    "collectable",
    "delay",
    "end_shot",
    "enemy",
    "hitbox",
    "hold_player",
    "hurts",
    "loop",
    "physics",
    "pole",
    "raw",
    "remove",
    "repeat",
    "say",
    "sensor",
    "shake",
    "shot",
    "solid",
    "talkable",
    "wait_until",
    "when",
]

SENSOR = 1 << 8  # A kind of interaction that the reference leaves unused.

Steps = tuple[Instruction, ...]

_MOST_CHOICES = 8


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


def wait_until(test: Callable[[Any, Any], object], *meanwhile: Any) -> Steps:
    """Go on once `test(self, world)` is true. Each time that it is not, do the steps `meanwhile` and end the tick."""
    _check_function("the test of wait_until", test)
    return _waiting(lambda back: branching.jump_unless(test, back), meanwhile)


def when(test: Callable[[Any, Any], object], *body: Any, otherwise: Any = ()) -> Steps:
    """Do the steps if `test(self, world)` is true, and if not, those of `otherwise`."""
    _check_function("the test of when", test)
    second = steps(otherwise)
    first = *steps(body), _call(branching.jump(len(second)))
    return _call(branching.jump_unless(test, len(first))), *first, *second


def hold_player(*body: Any) -> Steps:
    """Do the steps with `holds_player` on, so that the character ignores its input and nothing can touch it."""
    ends = branching.take_hold, branching.let_go
    # One inside another must not let go. Its ends stay as empty calls, since branches count commands.
    inner = [_call(None) if step.op == "CALL_NATIVE" and step.args[0] in ends else step for step in steps(body)]
    return _call(branching.take_hold), *inner, _call(branching.let_go)


def talkable(*meanwhile: Any, reach: float = 250, prompt: str = "Talk") -> Steps:
    """Wait until the character stands within `reach` and attack is pressed, with the steps `meanwhile` on each tick.

    While it could be, `prompt` is on the screen. Of several objects, the nearest is talked to.
    """
    offer = Offer(positive("reach", reach), instance("prompt", prompt, str))
    return _waiting(lambda back: branching.jump_unless_talked_to(offer, back), meanwhile)


def say(*pages: Page, speaker: str | None = None) -> Steps:
    """Show pages of dialogue, and hold the character until the player has gone through them.

    A page is text, or a function of the object and the world that gives some. The `speaker` is the object's name,
    unless another is given.
    """
    return _speaking(pages, speaker, {})


def ask(question: Page, answers: Mapping[str, Any], *, speaker: str | None = None) -> Steps:
    """Like `say`, with up to 8 answers to choose from. Each has a step, a tuple of steps or None, to do if chosen."""
    if not (isinstance(answers, Mapping) and 1 <= len(answers) <= _MOST_CHOICES):
        message = f"ask takes a dict of 1 to {_MOST_CHOICES} answers, not {answers!r:.60}"
        raise QuarterstepError(message, where=caller(), hint='write {"Yes": a_step, "No": None}')
    branches = {instance("an answer", text, str): steps(() if body is None else body) for text, body in answers.items()}
    return _speaking((question,), speaker, branches)


def _call(native: Callable[[Any, Any], object] | None) -> Instruction:
    return raw("CALL_NATIVE", native)


def _check_function(what: str, function: Any) -> None:
    if not accepts(function, 2):
        message = f"{what} must be a function of the object and the world, not {function!r:.60}"
        raise QuarterstepError(message, where=caller(), hint="write a method, or lambda self, world: ...")
    warn_if_suspended(function)


def _waiting(test_of: Callable[[int], Callable[[Any, Any], object]], meanwhile: Any) -> Steps:
    """The test comes last, so that a tick of waiting is one call. `test_of` is given the distance back to the top."""
    round = *steps(meanwhile), delay(1)
    return _call(branching.jump(len(round))), *round, _call(test_of(-len(round) - 1))


def _speaking(pages: tuple[Page, ...], speaker: str | None, branches: dict[str, Steps]) -> Steps:
    if not pages:
        raise QuarterstepError("there is nothing to say", where=caller(), hint="give one or more pages of text")
    for page in pages:
        if not isinstance(page, str):
            _check_function("a page that is not text", page)
    speech = Speech(pages, None if speaker is None else instance("speaker", speaker, str), tuple(branches), caller())
    starts = tuple(itertools.accumulate((len(body) + 1 for body in branches.values()), initial=0))
    ended = [
        (*body, _call(branching.jump(starts[-1] - end)))
        for body, end in zip(branches.values(), starts[1:], strict=True)
    ]
    return steps(_waiting(lambda back: branching.jump_by_answer(speech, back, starts), ()), ended)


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
