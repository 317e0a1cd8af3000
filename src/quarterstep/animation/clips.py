"""Which named clip shows what the character is doing. Nothing here depends on how the character is built."""

from typing import NamedTuple

from quarterstep.character.catalog import Action, After, Does, Knock, Rest
from quarterstep.state.body import WEDGE, Body

FAMILIES = ("idle", "walk", "run", "crouch", "slide", "punch", "jump", "fall", "hang", "swim", "knocked_back")
_TIPTOE_SPEED, _RUN_SPEED = 6, 19
_WEARY = 3 * WEDGE
_HEAD_FIRST = 1  # A variant of being buried.
_BLOWS = ("punch", "second_punch", "kick", "sweep")  # By the variant of an attack.
_PACED = {
    "tiptoe": 1,
    "walk": 1,
    "run": 1,
    "slow_down": 1,
    "push_off": 1,
    "wade": 1,
    "crawl": 2,
}  # Cycles in two steps.
_POLE_CYCLE = 110  # Units climbed.

# Any other action has the clip of its own name.
_CLIPS = {
    Action.CROUCH_START: "duck",
    Action.CROUCH_END: "stand_up",
    Action.CRAWL_START: "kneel",
    Action.CRAWL_STOP: "sit_back",
    Action.SKID_EXIT: "push_off",
    Action.STRUGGLE: "wade",
    Action.BUTT_SLIDE: "slide",
    Action.SLIDE_KICK_SLIDE: "kick_slide",
    Action.LAVA_BOOST: "scorched",
    Action.LEDGE_HANG: "hang",
    Action.LEDGE_VAULT: "vault",
    Action.LEDGE_CLIMB: "climb",
    Action.LEDGE_DESCEND: "climb_down",
    Action.CEILING_GRAB: "ceiling_hang",
    Action.GLIDE: "coast",
    Action.FLUTTER: "swim",
    Action.WATER_ATTACK: "water_punch",
    Action.WATER_KNOCKBACK: "water_hurt",
    Action.POLE_LEAP: "rollout",
    Action.SHELL_FALL: "shell_jump",
    Action.BURN_JUMP: "scorched",
    Action.BURN_FALL: "scorched",
    Action.METAL_STAND: "idle",
    Action.METAL_LAND: "land",
    Action.METAL_FALL: "plunge",
    Action.METAL_JUMP: "jump",
    Action.WATER_SHOCKED: "shocked",
    Action.CANNON: "crouch",
}
_BY_STATE = ("pant", "tiptoe", "run", "flourish", "lunge", "buried_head", "glide", "celebrate")
_RESTS = {
    Rest.DROWSY: "yawn",
    Rest.ASLEEP: "sleep",
    Rest.WAKING: "wake",
    Rest.SHIVERING: "shiver",
    Rest.WARMING: "recover",
}
_FOR_GAMES = ("spin",)  # Only a game's own action plays these.
_KNOCKS = ("knocked_back", "knocked_forward", "blown_back", "blown_forward")
_SPLIT = (Action.ATTACK, Action.RUNNING_ATTACK, Action.KNOCKBACK, Action.AIR_KNOCKBACK, Action.CUSTOM)
CLIPS = sorted(
    {*_BY_STATE, *_FOR_GAMES, *_KNOCKS, *_BLOWS, *_RESTS.values()}
    | {_CLIPS.get(each, each.name.lower()) for each in Action if each not in _SPLIT}
)

_KIN = {
    "crouch": {*map(Action, range(Action.CROUCH_START, Action.RECOVER)), Action.CRAWL, Action.CROUCH_SLIDE},
    "slide": {Action.BUTT_SLIDE, Action.BELLY_SLIDE, Action.DIVE_SLIDE, Action.SLIDE_KICK_SLIDE, Action.AIR_SLIDE},
    "punch": {Action.ATTACK, Action.RUNNING_ATTACK, Action.AIR_KICK, Action.THROW},
    "idle": {Action.SHELL_RIDE, Action.METAL_STAND, Action.METAL_LAND},
    "walk": {Action.METAL_WALK},
    "run": {Action.BURN_RUN},
    "jump": {Action.METAL_JUMP},
    "fall": {Action.METAL_FALL},
    "swim": {Action.FLY, Action.CANNON_SHOT},
}
_FAMILY_OF = {action: family for family, actions in _KIN.items() for action in actions}
_FAMILY_BY_TRAIT = ((Does.INVULNERABLE, "knocked_back"), (Does.SWIMS, "swim"), (Does.CLINGS, "hang"))


class ClipCue(NamedTuple):
    clip: str
    family: str = "idle"  # The one of `FAMILIES` that stands in for it, in a character that lacks it.
    progress: float | None = None  # In cycles, for a clip that keeps pace with movement and not with time.


def _clip_of(body: Body) -> str:
    action, variant = Action(body.action), body.variant
    match action:
        case Action.IDLE if variant in _RESTS:
            return _RESTS[Rest(variant)]
        case Action.IDLE if body.health < _WEARY:
            return "pant"
        case Action.WALK:
            return "tiptoe" if abs(body.speed) < _TIPTOE_SPEED else "walk" if abs(body.speed) < _RUN_SPEED else "run"
        case Action.RECOVER if variant in (After.TRIPLE_JUMP, After.BACKFLIP):
            return "flourish"
        case Action.ATTACK | Action.RUNNING_ATTACK:
            return "lunge" if action == Action.RUNNING_ATTACK and variant == 0 else _BLOWS[variant % len(_BLOWS)]
        case Action.KNOCKBACK:
            return "knocked_forward" if variant & Knock.FORWARD else "knocked_back"
        case Action.AIR_KNOCKBACK:
            return "blown_forward" if variant & Knock.FORWARD else "blown_back"
        case Action.BURIED if variant == _HEAD_FIRST:
            return "buried_head"
        case Action.CUSTOM if body.does & Does.FLIES:
            return "glide"
    return _CLIPS.get(action, action.name.lower())


def _family_of(body: Body) -> str:
    by_trait = (family for trait, family in _FAMILY_BY_TRAIT if body.does & trait)
    if family := _FAMILY_OF.get(Action(body.action)) or next(by_trait, None):
        return family
    if body.does & Does.FLIES:
        return "jump" if body.vy > 0 else "fall"
    return "idle" if abs(body.speed) < 1 else "walk" if abs(body.speed) < _RUN_SPEED else "run"


def cue_of(body: Body) -> ClipCue:
    clip, progress = _clip_of(body), None
    if clip == "pole":
        progress = body.pole_height / _POLE_CYCLE % 1
    elif clip in _PACED:
        progress = body.gait / 2 * _PACED[clip]
    return ClipCue(clip, _family_of(body), progress)
