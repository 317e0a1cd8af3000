"""The stage on which a character moves, and the small changes to its body that many actions make."""

from quarterstep.character.tuning import TuningRow
from quarterstep.collision.classic.pushes import Push
from quarterstep.collision.free.local_triangles import Column, Nearby, Overlap
from quarterstep.collision.free.queries import Hit
from quarterstep.collision.space import Space
from quarterstep.gravity.pull import Pull, Sources
from quarterstep.numeric.angles import angle_of, cos, sin
from quarterstep.numeric.kernels import kernel
from quarterstep.numeric.records import I32, I64, Address, Record
from quarterstep.numeric.vectors import Affine, Vector
from quarterstep.state.body import Body, Contact, Death, Happened, Power


class Start(Record):
    """Where a character appears."""

    position: Vector
    facing: Vector  # Zero to go by `yaw` alone.
    yaw: I32
    camera_yaw: I32


class Stage(Record):
    """The level as one thread's characters see it, with that thread's scratch space."""

    space: Space
    sources: Sources
    tuning: TuningRow
    start: Start
    low: Vector  # The box around the level.
    high: Vector

    first_walls: Push  # Of a step's two pushes, under a fork's rules.
    walls: Push
    nearby: Nearby
    column: Column
    overlap: Overlap
    hit: Hit
    spot: Vector
    touched: Contact
    pull: Pull
    old_frame: Affine
    trail: Address  # Where classic quarter steps are noted, or 0.
    trail_count: I64


@kernel
def has(stage: Stage, switch: int) -> bool:
    """Whether the rules have a `Switch`, or any of several."""
    return stage.space.grid.rules.switches & switch != 0


@kernel
def is_corrected(body: Body, stage: Stage) -> bool:
    """Whether the moves follow the reference in the small things in which the first release did not."""
    return not (stage.space.free | body.uncorrected)


@kernel
def heading(contact: Contact) -> int:
    """The yaw that a surface faces, which for a floor is downhill."""
    return angle_of(contact.nz, contact.nx)


@kernel
def clear_contact(contact: Contact) -> None:
    contact.index, contact.type, contact.traits, contact.owner = -1, 0, 0, -1
    contact.nx, contact.ny, contact.nz, contact.flow, contact.calm = 0.0, 1.0, 0.0, 0, 0


@kernel
def copy_contact(target: Contact, source: Contact) -> None:
    target.index, target.type, target.traits, target.owner = source.index, source.type, source.traits, source.owner
    target.nx, target.ny, target.nz, target.flow, target.calm = (
        source.nx,
        source.ny,
        source.nz,
        source.flow,
        source.calm,
    )


@kernel
def set_speed(body: Body, speed: float) -> None:
    """Move at `speed` along the facing."""
    body.speed = speed
    body.vx = body.slide_x = sin(body.yaw) * speed
    body.vz = body.slide_z = cos(body.yaw) * speed


@kernel
def take_damage(body: Body, wedges: int) -> None:
    if body.powers & Power.INVULNERABLE:
        return
    body.hurting += 4 * wedges
    body.damage += wedges
    body.happened |= Happened.HURT


@kernel
def take_blow(body: Body, wedges: int) -> None:
    """Damage that the metal cap wards off."""
    if not body.powers & Power.METAL:
        take_damage(body, wedges)


@kernel
def end_powers(body: Body) -> None:
    body.powers &= ~Power.CAPS
    body.power_timer = 0


@kernel
def doom(body: Body, death: int, ticks: int) -> None:
    """Respawn after `ticks`, unless that is already on its way."""
    if body.death == Death.NONE:
        body.death, body.respawn_timer = death, ticks
        body.happened |= Happened.DIED
