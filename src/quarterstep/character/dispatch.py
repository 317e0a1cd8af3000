"""Runs the current action, after whatever can interrupt its whole group."""

from quarterstep.character.actions.carry_and_pole import handle, handstand, mind_load, pole
from quarterstep.character.actions.clinging import ceiling_grab, ceiling_move, ledge_hang, ledge_move
from quarterstep.character.actions.fighting import attack, knockback, running_attack
from quarterstep.character.actions.flying import (
    diving,
    ground_pound,
    hop,
    lava_boost,
    leap,
    sled,
    steep_jump,
    tumble,
    updraft,
    wall_contact,
    water_jump,
)
from quarterstep.character.actions.hazards import burn_in_air, burn_run, grabbed, shocked, thrown, water_shocked
from quarterstep.character.actions.incapacitated import buried, dead, die, sink, squished
from quarterstep.character.actions.metal import sunk
from quarterstep.character.actions.poles import climb, pole_leap
from quarterstep.character.actions.running import braking, crawl, land, skid, skid_exit, slow_down, struggle, walking
from quarterstep.character.actions.shell import shell_in_air, shell_ride
from quarterstep.character.actions.sliding import belly_slide, butt_slide, crouch_slide, dive_slide, slide_kick_slide
from quarterstep.character.actions.standing import bend, change_posture, crouch, idle, lean, pound_impact, recover
from quarterstep.character.actions.starts import take_off
from quarterstep.character.actions.swimming import (
    flutter,
    glide,
    go_limp,
    leaves_water,
    plunge,
    plunge_in,
    stroke,
    tread,
    water_attack,
)
from quarterstep.character.actions.twirling import twirl, twirl_land
from quarterstep.character.actions.wing_and_cannon import cannon, cannon_shot, fly, flying_jump, put_on_cap
from quarterstep.character.body import Stage, is_corrected
from quarterstep.character.catalog import Action, Does, switch_now
from quarterstep.character.floors import sink_in_sand
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import kernel, outlined
from quarterstep.state.body import WEDGE, Body, Death, Sense


@kernel
def is_interrupted(body: Body, stage: Stage) -> bool:
    """`_finds_interruption`, which is left unasked where there is plainly none."""
    unusual = body.load | body.does & (Does.HELPLESS | Does.SWIMS) | body.senses & Sense.SQUISHED
    if unusual | body.floor.traits & (Trait.SAND | Trait.UPDRAFT) or body.health < WEDGE or body.y < body.water_level:
        return _finds_interruption(body, stage)
    body.sand_depth = 0.0
    return False


@outlined
@kernel
def _finds_interruption(body: Body, stage: Stage) -> bool:
    """Start another action if water, a crusher, an updraft, death or quicksand calls for one."""
    if body.load and mind_load(body):
        return True
    if body.does & Does.HELPLESS:
        return False
    if body.does & Does.SWIMS:
        body.sand_depth = 0.0
        return leaves_water(body, stage)
    if body.y < body.water_level - 100.0:
        return plunge_in(body, stage)
    if body.senses & Sense.SQUISHED and (stage.space.free or not body.does & Does.CLINGS):
        return switch_now(body, Action.SQUISHED, 0)
    if body.does & Does.GROUNDED:
        if body.health < WEDGE and not body.does & Does.INVULNERABLE:
            return die(body, Death.HURT)
        if body.does & Does.WALKS_ON_WATER:
            body.sand_depth = 0.0
            return False
        return sink_in_sand(body, 0.25 if body.does & Does.MOVES else 0.5) and switch_now(body, Action.SINK, 0)
    if body.does & Does.FLIES and body.floor.traits & Trait.UPDRAFT and not body.does & Does.RIDES_UPDRAFT:
        return take_off(body, Action.UPDRAFT, 0)
    body.sand_depth = 0.0
    return False


@kernel
def _stand(body: Body, stage: Stage) -> bool:
    action = body.action
    if action == Action.IDLE or action == Action.STUCK:
        return idle(body, stage)
    if action == Action.RECOVER:
        return recover(body, stage)
    if action == Action.CROUCH:
        return crouch(body, stage)
    if action == Action.CROUCH_START or action == Action.CROUCH_END:
        return bend(body, stage)
    if action == Action.ATTACK:
        return attack(body, stage)
    if Action.PICK_UP <= action <= Action.PUT_DOWN:
        return handle(body, stage)
    if action == Action.POUND_IMPACT:
        return pound_impact(body, stage)
    return lean(body, stage) if action == Action.LEAN else change_posture(body, stage)


@kernel
def _slide(body: Body, stage: Stage) -> bool:
    action = body.action
    if action == Action.CROUCH_SLIDE:
        return crouch_slide(body, stage)
    if action == Action.BUTT_SLIDE:
        return butt_slide(body, stage)
    if action == Action.BELLY_SLIDE:
        return belly_slide(body, stage)
    if action == Action.DIVE_SLIDE:
        return dive_slide(body, stage)
    return knockback(body, stage) if action == Action.KNOCKBACK else slide_kick_slide(body, stage)


@kernel
def _move(body: Body, stage: Stage) -> bool:
    action = body.action
    if action == Action.WALK:
        return walking(body, stage)
    if action == Action.SLOW_DOWN:
        return slow_down(body, stage)
    if action == Action.BRAKE:
        return braking(body, stage)
    if action == Action.SKID:
        return skid(body, stage)
    if action == Action.SKID_EXIT:
        return skid_exit(body, stage)
    if action == Action.CRAWL:
        return crawl(body, stage)
    if action == Action.LAND:
        return land(body, stage)
    if action == Action.STRUGGLE:
        return struggle(body, stage)
    return running_attack(body, stage) if action == Action.RUNNING_ATTACK else _slide(body, stage)


@kernel
def _fly(body: Body, stage: Stage) -> bool:
    action = body.action
    if action <= Action.FALL:
        return leap(body, stage)
    if action == Action.STEEP_JUMP:
        return steep_jump(body, stage)
    if action == Action.WATER_JUMP:
        return water_jump(body, stage)
    if action == Action.DIVE:
        return diving(body, stage)
    if action == Action.ROLLOUT or action == Action.AIR_KICK:
        return hop(body, stage)
    if action == Action.SLIDE_KICK or action == Action.AIR_SLIDE:
        return sled(body, stage)
    if action == Action.GROUND_POUND:
        return ground_pound(body, stage)
    if action == Action.WALL_CONTACT:
        return wall_contact(body, stage)
    if action == Action.LAVA_BOOST:
        return lava_boost(body, stage)
    return updraft(body, stage) if action == Action.UPDRAFT else tumble(body, stage)


@kernel
def _cling(body: Body, stage: Stage) -> bool:
    if body.action >= Action.POLE and is_corrected(body, stage):
        return climb(body, stage)
    if body.action == Action.POLE:
        return pole(body, stage)
    if body.action == Action.HANDSTAND:
        return handstand(body, stage)
    if body.action == Action.LEDGE_HANG:
        return ledge_hang(body, stage)
    if body.action == Action.CEILING_GRAB:
        return ceiling_grab(body, stage)
    return ceiling_move(body, stage) if body.action == Action.CEILING_MOVE else ledge_move(body, stage)


@kernel
def _swim(body: Body, stage: Stage) -> bool:
    action = body.action
    if action == Action.PLUNGE:
        return plunge(body, stage)
    if action == Action.TREAD:
        return tread(body, stage)
    if action == Action.STROKE:
        return stroke(body, stage)
    if action == Action.GLIDE:
        return glide(body, stage)
    if action == Action.FLUTTER:
        return flutter(body, stage)
    return water_attack(body, stage) if action == Action.WATER_ATTACK else go_limp(body, stage)


@kernel
def _powered_in_air(body: Body, stage: Stage) -> bool:
    action = body.action
    if action == Action.FLYING_JUMP:
        return flying_jump(body, stage)
    if action == Action.FLY:
        return fly(body, stage)
    if action == Action.CANNON_SHOT:
        return cannon_shot(body, stage)
    if action == Action.POLE_LEAP:
        return pole_leap(body, stage)
    if body.does & Does.WALKS_ON_WATER:
        return shell_in_air(body, stage)
    if action == Action.TWIRL:
        return twirl(body, stage)
    return thrown(body, stage) if action == Action.THROWN else burn_in_air(body, stage)


@outlined
@kernel
def _powered(body: Body, stage: Stage) -> bool:
    """The actions that come of a power or an object. They are rare, and so are kept out of the way of the others."""
    action = body.action
    if body.does & Does.FLIES:
        return _powered_in_air(body, stage)
    if body.does & Does.SUNK:
        return sunk(body, stage)
    if action == Action.SHELL_RIDE:
        return shell_ride(body, stage)
    if action == Action.BURN_RUN:
        return burn_run(body, stage)
    if action == Action.TWIRL_LAND:
        return twirl_land(body, stage)
    if action == Action.WATER_SHOCKED:
        return water_shocked(body, stage)
    if action == Action.GRABBED:
        return grabbed(body)
    if action == Action.SHOCKED:
        return shocked(body, stage)
    return cannon(body, stage) if action == Action.CANNON else put_on_cap(body, stage)


@kernel
def run_action(body: Body, stage: Stage) -> bool:
    """Run a built-in action once. True if another is to have the rest of the tick."""
    if body.action > Action.DEAD:
        return _powered(body, stage)
    if body.does & Does.MOVES:
        return _move(body, stage)
    if body.does & Does.FLIES:
        return _fly(body, stage)
    if body.does & Does.STANDS:
        return _stand(body, stage)
    if body.does & Does.SWIMS:
        return _swim(body, stage)
    if body.does & Does.CLINGS:
        return _cling(body, stage)
    if body.action == Action.SQUISHED:
        return squished(body, stage)
    if body.action == Action.BURIED:
        return buried(body, stage)
    return sink(body, stage) if body.action == Action.SINK else dead(body, stage)
