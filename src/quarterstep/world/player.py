"""The character as a game sees it: `Player` between ticks, and `Body` inside a game's own action."""

from quarterstep.attributes import KnownAttributes
from quarterstep.character.catalog import NAMES, Action, Does, Falls
from quarterstep.character.commands import Command
from quarterstep.character.steps.results import Air, Grab, Ground
from quarterstep.collision.terrain import Surface
from quarterstep.errors import QuarterstepError, choice, integer, number, triple
from quarterstep.gravity.system import Down
from quarterstep.level.area import start_point
from quarterstep.level.buttons import button_bits
from quarterstep.level.content import CustomAction
from quarterstep.numeric.angles import from_degrees, to_degrees
from quarterstep.numeric.vectors import Triple, Vec
from quarterstep.state.body import FULL_HEALTH, WEDGE, Mark, Power
from quarterstep.world.character_frame import facing_of, feet_of
from quarterstep.world.character_state import CharacterState
from quarterstep.world.inputs import Input, from_bits, raw_of

_TOP_SPEED = 1e6
_LONGEST_REACH = 1e5
_STARTABLE = {
    NAMES[action]: action
    for action in (
        *(Action.IDLE, Action.WALK, Action.LAND, Action.CROUCH, Action.BUTT_SLIDE, Action.BELLY_SLIDE),
        *(Action.JUMP, Action.DOUBLE_JUMP, Action.TRIPLE_JUMP, Action.BACKFLIP, Action.SIDE_FLIP, Action.LONG_JUMP),
        *(Action.WALL_KICK, Action.FALL, Action.DIVE, Action.ROLLOUT, Action.GROUND_POUND),
        *(Action.FLYING_JUMP, Action.FLY, Action.TWIRL, Action.PUT_ON_CAP),
    )
}
POWERS = {"wing": Power.WING, "metal": Power.METAL, "vanish": Power.VANISH_CAP}
USUAL_TICKS = {"wing": 1800, "metal": 600, "vanish": 600}
_MOST_TICKS = 1 << 30
_STRIKES = {Mark.PUNCHING: "punch", Mark.KICKING: "kick", Mark.SWEEPING: "sweep"}


class Player(KnownAttributes):
    """The character. Vectors are in the world; speeds are units per tick."""

    def __init__(self, character: CharacterState) -> None:
        self._character = character

    def place(self, position: Triple, yaw: float = 0, *, facing: Triple | None = None) -> None:
        """Put the feet at a point, at rest, with the camera behind.

        Yaw 0 faces +z and 90 faces +x. Where up is not +y, yaw is measured in the world's frame as swung to that up,
        so it is easier to give `facing`, a direction in the world; yaw is then measured from that.
        """
        self._character.place(start_point(position, yaw, facing))

    def move_to(self, position: Triple) -> None:
        """Put the feet at a point, through anything, and keep the action, the speeds and the camera."""
        x, y, z = (there - here for there, here in zip(triple("position", position), self.position, strict=True))
        self._character.shift((x, y, z))

    @property
    def position(self) -> Vec:
        """Of the feet."""
        character = self._character
        return feet_of.call(character.body_address, character.free)

    @property
    def velocity(self) -> Vec:
        """With any wind or current."""
        body = self._character.body
        return self._character.to_world(body.vx + body.drift_x, self.vertical_speed, body.vz + body.drift_z)

    @property
    def up(self) -> Vec:
        """A unit vector, against gravity."""
        return self._character.to_world(0.0, 1.0, 0.0)

    @property
    def facing(self) -> Vec:
        """A unit vector, square to `up`."""
        return facing_of.call(self._character.body_address, self._character.free)

    @property
    def yaw(self) -> float:
        """The facing in the character's own frame, in degrees from 0 up to 360."""
        return to_degrees(self._character.body.yaw)

    @yaw.setter
    def yaw(self, degrees: float) -> None:
        self._character.body.yaw = from_degrees(number("yaw", degrees))

    @property
    def speed(self) -> float:
        """Along the facing; negative for backward."""
        return self._character.body.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._character.body.speed = number("speed", speed, -_TOP_SPEED, _TOP_SPEED)
        self._character.command(Command.SET_SPEED)

    @property
    def vertical_speed(self) -> float:
        """Along up; 0 on the ground. To throw the character, `start("fall")` and then set this."""
        return self._character.body.vy if self._character.body.does & (Does.FLIES | Does.SWIMS) else 0.0

    @vertical_speed.setter
    def vertical_speed(self, speed: float) -> None:
        self._character.body.vy = number("vertical_speed", speed, -_TOP_SPEED, _TOP_SPEED)

    @property
    def action(self) -> str:
        """The name of the move in progress, such as `walk` or `long_jump`."""
        body = self._character.body
        return (
            self._character.baked.content.actions[body.variant].name
            if body.action == Action.CUSTOM
            else NAMES[body.action]
        )

    @property
    def airborne(self) -> bool:
        """Whether it is in the air."""
        return bool(self._character.body.does & Does.FLIES)

    @property
    def strike(self) -> str | None:
        """`punch`, `kick` or `sweep` on the ticks on which an attack hits."""
        return next((name for mark, name in _STRIKES.items() if self._character.body.marks & mark), None)

    @property
    def floor(self) -> Surface | None:
        """The floor below, however far."""
        index = self._character.body.floor.index
        return self._character.terrain.surface(index) if 0 <= index < len(self._character.terrain) else None

    @property
    def gravity(self) -> Down:
        """The gravity that the character feels."""
        character = self._character
        return character.sources.describe(character.body.pull) if character.free else character.gravity.at((0, 0, 0))

    @property
    def health(self) -> int:
        """2176 when full. A wedge is 256, and under 256 is dead."""
        return self._character.body.health

    @health.setter
    def health(self, health: int) -> None:
        self._character.body.health = max(WEDGE - 1, integer("health", health, 0, FULL_HEALTH))

    @property
    def vanish(self) -> bool:
        """The power to pass through `vanish_cap_walls`."""
        return bool(self._character.body.powers & Power.PASSES_WALLS)

    @vanish.setter
    def vanish(self, on: bool) -> None:
        self._set_power(Power.VANISH if on else Power.PASSES_WALLS, on)

    def give(self, power: str, *, ticks: int | None = None) -> None:
        """Add the power of a cap: `wing`, `metal` or `vanish`.

        All that are worn share one timer, which is raised to `ticks`. By default that is 1800 for wings, and 600.
        """
        name, body = choice("the power", power, POWERS), self._character.body
        lasts = USUAL_TICKS[name] if ticks is None else integer("ticks", ticks, 1, _MOST_TICKS)
        body.powers |= POWERS[name]
        body.power_timer = max(body.power_timer, lasts)

    @property
    def powers(self) -> tuple[str, ...]:
        """The names of the powers that it has been given, and still has."""
        return tuple([name for name, bit in POWERS.items() if self._character.body.powers & bit])

    @property
    def power_ticks(self) -> int:
        """How long its powers will last. Setting this to 0 ends them."""
        return self._character.body.power_timer

    @power_ticks.setter
    def power_ticks(self, ticks: int) -> None:
        body = self._character.body
        body.power_timer = integer("power_ticks", ticks, 0, _MOST_TICKS)
        if not body.power_timer:
            self._set_power(Power.CAPS, False)

    @property
    def visible(self) -> bool:
        """Whether the character is drawn. It plays the same either way."""
        return not self._character.body.powers & Power.HIDDEN

    @visible.setter
    def visible(self, on: bool) -> None:
        self._set_power(Power.HIDDEN, not on)

    @property
    def invulnerable(self) -> bool:
        """While this is set, nothing takes health away. Falling out, quicksand and a long crush still kill."""
        return bool(self._character.body.powers & Power.INVULNERABLE)

    @invulnerable.setter
    def invulnerable(self, on: bool) -> None:
        self._set_power(Power.INVULNERABLE, on)

    def hit(self, reach: float = 45, *, arc: float = 120) -> None:
        """Strike a blow, which lands as a kick does when the character next meets objects.

        It goes `reach` beyond the body, across `arc` degrees that are centred on the facing.
        """
        distance, degrees = number("reach", reach, 1, _LONGEST_REACH), number("arc", arc, 1, 360)
        blow = self._character.block.head.player.blow
        blow.reach = distance
        blow.arc = degrees

    def hurt(self, wedges: int = 1, *, source: Triple | None = None) -> bool:
        """Take damage and be knocked away from a point, or backward. False if the character is invulnerable."""
        toward = self._character.body.yaw
        if source is not None:
            x, y, z = (there - here for there, here in zip(triple("source", source), self.position, strict=True))
            toward = self._character.yaw_toward((x, y, z))
        return bool(self._character.command(Command.SUFFER, integer("wedges", wedges, 1, 100), toward))

    def heal(self, wedges: int = 1) -> None:
        """Regain health, a wedge every 4 ticks."""
        self._character.body.healing = min(self._character.body.healing + 4 * integer("wedges", wedges, 1, 100), 400)

    def start(self, action: str | CustomAction) -> None:
        """Begin one of the level's own actions, or a built-in one by name. A jump gets its usual launch."""
        if not isinstance(action, CustomAction):
            self._character.command(Command.START, _STARTABLE[choice("the action to start", action, _STARTABLE)])
            return
        if action not in (actions := self._character.baked.content.actions):
            raise QuarterstepError(f"the level has no action {action.name!r}", hint="pass it to level.add_action first")
        body = self._character.body
        body.previous, body.previous_variant, body.peak_height = body.action, body.variant, body.y
        body.action, body.variant, body.timer, body.phase = Action.CUSTOM, actions.index(action), 0, 0
        body.does, body.falls = custom_traits(action), Falls.NORMAL

    def _set_power(self, power: int, on: bool) -> None:
        body = self._character.body
        body.powers = body.powers | power if on else body.powers & ~power


def leave_own_action(character: CharacterState) -> None:
    """For where the level's own actions are not there to run."""
    if character.body.action == Action.CUSTOM:
        player = Player(character)
        player.start("fall" if player.airborne else "idle")


def custom_traits(action: CustomAction) -> int:
    return Does.FLIES | Does.RIDES_UPDRAFT if action.airborne else Does.MOVES


class Body(Player):
    """What a game's own action is given. An action reads input, sets speeds, takes one step and acts on its result."""

    @property
    def held(self) -> Input:
        """This tick's buttons, and the stick after its dead zone."""
        body = self._character.body
        return self._buttons(body.held, (body.stick_x / 64, body.stick_y / 64))

    @property
    def pressed(self) -> Input:
        """The buttons that went down on this tick."""
        return self._buttons(self._character.body.pressed, (0, 0))

    @property
    def ticks(self) -> int:
        """How many ticks the action has had before this one."""
        return self._character.body.timer

    def steer_in_air(self, *, turn: bool = False) -> None:
        """The usual air control. With `turn`, the stick turns the character instead of moving it sideways."""
        self._character.command(Command.BANK_IN_AIR if turn else Command.STEER_IN_AIR)

    def run(self) -> None:
        """The usual ground control: speed up and turn toward the stick."""
        self._character.command(Command.RUN)

    def air_step(self) -> str:
        """Move by the velocity; then gravity acts. Gives `none`, `landed`, `hit_wall` or `hit_lava`."""
        return Air(self._character.command(Command.AIR_STEP, Grab.NOTHING)).name.lower()

    def ground_step(self) -> str:
        """Move along the floor. Gives `none`, `hit_wall`, or `left` on leaving the ground."""
        return Ground(self._character.command(Command.GROUND_STEP)).name.lower()

    def switch_now(self, action: str | CustomAction) -> bool:
        """Return this, before the step, to give the rest of the tick to another action."""
        self.start(action)
        return True

    def switch_next_tick(self, action: str | CustomAction) -> bool:
        """Return this, after the step, to go on to another action. `land` takes any fall damage."""
        self.start(action)
        return False

    def _buttons(self, bits: int, stick: tuple[float, float]) -> Input:
        x, y, _, _ = raw_of(Input(stick=stick))
        return from_bits(x, y, bits, button_bits(self._character.baked.content.buttons))
