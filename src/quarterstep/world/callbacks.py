"""How a tick calls a game's own functions. Python runs these, and compiled worlds have them translated."""

from collections.abc import Callable, Iterable, Sequence

from quarterstep.character.catalog import Action, Does
from quarterstep.collision.surface_types import CUSTOM_SHIFT
from quarterstep.level.content import CalledAction
from quarterstep.objects.object import Object
from quarterstep.state.objects import Status
from quarterstep.world.character_state import CharacterState
from quarterstep.world.player import Body, Player

_STANDING_HEIGHT = 4  # Above the floor.


def harm(thing: Object, player: Player) -> None:
    if player.hurt(min(max(thing.value, 1), 100), source=thing.position):
        thing["oInteractStatus"] = Status.INTERACTED | Status.HURT_PLAYER


def come_to_rest(thing: Object) -> None:
    thing.speed = thing.vertical_speed = 0


def every_tick(world: object, hooks: Iterable[Callable[[object], object]]) -> None:
    for hook in hooks:
        hook(world)


def offer_actions(character: CharacterState, actor: Body, world: object, actions: Sequence[CalledAction]) -> None:
    """Start the first of the game's own actions whose `when` is true."""
    for variant, action, takes_world, _ in actions:
        if action.when and not _is_running(character, variant) and _call(action.when, actor, world, takes_world):
            actor.start(action)
            return


def run_action(character: CharacterState, actor: Body, world: object, actions: Sequence[CalledAction]) -> bool:
    """Give the action that the character is in its turn. True if it leaves the tick to another."""
    for variant, action, _, takes_world in actions:
        if character.body.variant == variant:
            if _call(action.run, actor, world, takes_world) is True:
                return True
            if _is_running(character, variant):
                character.body.timer += 1
            return False
    return False


def touched_types(character: CharacterState) -> tuple[int, int, int]:
    """The numbers of the game's own surface types that the character touches: floor, wall and ceiling, or 0."""
    body = character.body
    stands = not body.does & Does.FLIES and body.y - body.floor_height < _STANDING_HEIGHT
    hangs = body.action == Action.CEILING_GRAB or body.action == Action.CEILING_MOVE
    floor = body.floor.type >> CUSTOM_SHIFT if stands else 0
    ceiling = body.ceiling.type >> CUSTOM_SHIFT if hangs else 0
    return floor, body.wall.type >> CUSTOM_SHIFT, ceiling


def _is_running(character: CharacterState, variant: int) -> bool:
    return character.body.action == Action.CUSTOM and character.body.variant == variant


def _call(function: Callable[..., object], actor: Body, world: object, takes_world: bool) -> object:
    return function(actor, world) if takes_world else function(actor)
