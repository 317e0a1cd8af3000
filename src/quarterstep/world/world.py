"""`World`: one character in a level, tick by tick."""

from typing import Any, NoReturn, TypeVar, overload

from quarterstep.attributes import KnownAttributes
from quarterstep.character.tuning import Tuning
from quarterstep.collision.terrain import Terrain
from quarterstep.errors import QuarterstepError, choice, instance, integer, suggest, triple
from quarterstep.gravity.system import Gravity
from quarterstep.level.area import check_tune, draft_of, start_point
from quarterstep.level.content import StartPoint
from quarterstep.level.level import Level
from quarterstep.numeric.vectors import Triple
from quarterstep.objects.commands import Ask
from quarterstep.objects.fields import plain
from quarterstep.objects.object import Object
from quarterstep.script.instructions import Script, caller
from quarterstep.state.objects import Active
from quarterstep.state.world import Stop
from quarterstep.world import areas, attaching, events, level_script, talking, warps
from quarterstep.world.camera import Camera
from quarterstep.world.compiling import prepare_engine
from quarterstep.world.dialogue import Dialogue
from quarterstep.world.inputs import Input, OwnButtons, from_bits
from quarterstep.world.player import Player, leave_own_action
from quarterstep.world.progress import Progress
from quarterstep.world.requests import finish_tick, in_a_tick
from quarterstep.world.services import Services
from quarterstep.world.snapshot import Snapshot, copy_of, from_copy, restore
from quarterstep.world.state import State
from quarterstep.world.tick import begin_tick

Spawned = TypeVar("Spawned", bound=Object)

_NOTHING = Input()
_STOPS = {
    "objects": Stop.OBJECTS,
    "player": Stop.OBJECTS | Stop.PLAYER,
    "everything": Stop.OBJECTS | Stop.PLAYER | Stop.EVERYTHING,
}


class World(KnownAttributes):
    """A level in play. It ticks 30 times to the second, and the same inputs always give the same run.

    `seed`, from 0 to 65535, starts its random generator. `area` is where to start, and `act` chooses the objects.
    With `compiled`, behaviours and callbacks run as machine code, but for those that do not compile.
    """

    player: Player
    """The character."""
    camera: Camera
    """The heading that gives the stick its meaning."""
    progress: Progress
    """What has been won."""

    def __init__(
        self,
        level: Level,
        seed: int = 0,
        *,
        area: int | None = None,
        act: int = 1,
        tuning: Tuning | None = None,
        compiled: bool = False,
    ) -> None:
        if not isinstance(level, Level):
            raise QuarterstepError(f"a world is made from a Level, not {level!r:.80}", hint="use qs.load(path)")
        seed, act = integer("seed", seed, -(1 << 64), 1 << 64), integer("act", act, 1, 6)
        prepare_engine()
        levels = draft_of(level).link_all()
        self._level = level
        self._state = state = State(self, levels, levels[level.name])
        self._address = state.address
        self._waiting_events = state.events  # Those that were emitted between ticks.
        self._chosen_start: StartPoint | None = None  # By the command line, so that it outlasts a reload.
        self.player = Player(state.character)
        self.camera = Camera(state.character)
        self.progress = Progress(state)
        state.objects.host = Services(state)
        state.head.world.random = seed & 0xFFFF
        if tuning is not None:
            self.tuning = tuning
        level_script.enter(state, levels[level.name], act, area)
        if instance("compiled", compiled, bool):
            from quarterstep.world.compiled.bridge import WorldBridge  # Someone who only plays never loads this.

            state.compiled = WorldBridge(state).finish_tick

    def __reduce__(self) -> NoReturn:
        hint = "make another from the level, and restore this one's snapshot() in it"
        raise QuarterstepError("a world cannot be pickled or copied", hint=hint)

    def __repr__(self) -> str:
        return f"<World in {self.level_name!r} at tick {self.tick}>"

    @property
    def tick(self) -> int:
        """How many ticks have run."""
        return self._state.head.world.tick

    @property
    def level_name(self) -> str:
        """Of the level in play, which warps can change."""
        return self._state.level.name

    @property
    def area(self) -> int:
        """The index of the area in play; -1 while the level's script has none loaded."""
        return self._state.head.world.area

    @property
    def act(self) -> int:
        """From 1 to 6. It chooses the objects."""
        return self._state.interpreter.act

    @property
    def terrain(self) -> Terrain:
        """The collision of the area in play."""
        return self._state.character.terrain

    @property
    def gravity(self) -> Gravity:
        """The gravity of the area in play."""
        return self._state.character.gravity

    @property
    def objects(self) -> tuple[Object, ...]:
        """In the order in which they are updated."""
        return tuple(self._state.objects.objects(living_only=True))

    def object(self, name: str) -> Object:
        """The first object with this name."""
        if isinstance(name, str) and (thing := self._state.objects.named(name)):
            return thing
        raise QuarterstepError(f"there is no object named {name!r}", hint=suggest(name, {t.name for t in self.objects}))

    @property
    def held(self) -> Object | None:
        """What the character is carrying."""
        return self._state.objects.by_uid(self._state.head.player.held)

    @property
    def tuning(self) -> Tuning:
        """The character's numbers. They can be replaced at any time."""
        return self._state.values.tuning

    @tuning.setter
    def tuning(self, tuning: Tuning) -> None:
        self._state.tune(instance("tuning", tuning, Tuning))

    @property
    def race_ticks(self) -> int:
        """The race clock, which timer surfaces start and stop."""
        race = self._state.head.world.race
        return self.tick - race.ticks if race.running else race.ticks

    @property
    def input(self) -> Input:
        """The stick and the buttons of the latest tick, whether or not the character heeds them."""
        state = self._state
        return from_bits(state.tick.stick_x, state.tick.stick_y, state.head.player.buttons, state.button_bits)

    @property
    def pressed(self) -> Input:
        """The buttons of `input` that have just gone down. A press that dialogue has taken is no longer among them."""
        return from_bits(0, 0, self._state.tick.pressed, self._state.button_bits)

    @property
    def dialogue(self) -> Dialogue | None:
        """The page of an `op.say` or an `op.ask` that is open."""
        return talk.dialogue if (talk := talking.open_talk(self._state)) else None

    @property
    def music(self) -> str | int | None:
        """The tune that the window plays, as for `Area.set_music`. One that is set lasts until an area is loaded."""
        return self._state.values.music

    @music.setter
    def music(self, tune: str | int | None) -> None:
        if type(tune) is not int:  # A level script's sequences have numbers.
            check_tune(tune)
        self._state.change(music=tune)

    def step(self, held: Input = _NOTHING, /) -> list[events.Event]:
        """Run one tick, and give what happened in it."""
        try:
            x, y, buttons, turn = held._raw
        except AttributeError:
            raise QuarterstepError(f"step takes an Input, not {held!r:.80}") from None
        if held._own:
            buttons |= self._own_bits(held._own)
        request = begin_tick.call(self._address, x, y, buttons, turn)
        return finish_tick(self._state, request) if request or self._waiting_events else []

    @overload
    def spawn(
        self, behavior: type[Spawned], at: Triple, *, yaw: float = 0, name: str = "", **fields: Any
    ) -> Spawned: ...

    @overload
    def spawn(self, behavior: Script, at: Triple, *, yaw: float = 0, name: str = "") -> Object: ...

    def spawn(self, behavior: Any, at: Triple, *, yaw: float = 0, name: str = "", **fields: Any) -> Any:
        """Make an object of a `Behavior` class, with starting values for any of its fields."""
        return areas.spawn(self._state, behavior, at, yaw, name, fields)

    def attach(self, thing: Object, to: Object | Player | None, node: str | int | None = None) -> None:
        """Draw an object on a node, such as a bone, of another's model or of the character's; or with None, let it go.

        `node` is a name, or the number of a `geo.joint`. The object's `position` follows that of its host, which
        becomes its `parent` if it is an object. Its `rotation` turns it on the node.
        """
        instance("what is attached", thing, Object)
        if to is None:
            attaching.let_go(self._state, thing)
        elif isinstance(to, Player):
            model = self._state.level.common.custom_model or draft_of(self._level).common.custom_model
            attaching.to_player(self._state, thing, model, node)
            thing.position = self.player.position
        else:
            attaching.to_object(self._state, thing, instance("what it is attached to", to, Object), node)

    def emit(self, name: str, at: Triple | None = None, value: Any = None) -> None:
        """Add an `Emitted` event to this tick's."""
        place = None if at is None else triple("at", at)
        self._state.add_event(events.Emitted(str(name), place, plain("an event", value)))

    def show_screen(self, name: str) -> None:
        """Have the window open one of the game's screens after this tick. Without a window it is only an event."""
        screens = self._state.level.common.looks.within(draft_of(self._level).common.looks).screens
        if instance("a screen's name", name, str) not in screens:
            hint = suggest(name, screens) or "add one with Level.add_screen"
            raise QuarterstepError(f"there is no screen named {name!r}", where=caller(), hint=hint)
        self._state.add_event(events.ScreenShown(name))

    def quit(self) -> None:
        """Have the window save progress and close after this tick. Without a window it is only an event."""
        self._state.add_event(events.Quit())

    def random(self) -> float:
        """The world's next random number, from 0 up to 1, in steps of 1/65536. Snapshots cover it."""
        return self._state.objects.command(Ask.DRAW) / 65536

    def warp(self, entrance: str | Level | tuple[str | Level, str] | tuple[str | Level, int, int]) -> None:
        """Fade out, and go to an entrance of this level, to another level's start, or to a level and its entrance.

        The other level must be one that `add_level` names or that a warp leads to. In a level that a script defines,
        the place is a level, an area and a warp node.
        """
        warps.ask(self._state, warps.node_for(self._state, entrance, caller()), warps.TOUCH_TICKS)

    def set_respawn(self, position: Triple, *, yaw: float = 0, facing: Triple | None = None) -> None:
        """Where the character comes back after dying, as for `Player.place`, until the next warp.

        It takes the place of the area's `on_death`.
        """
        self._state.character.set_start(start_point(position, yaw, facing))
        self._state.head.world.respawn_is_set = True

    def succeed(self) -> None:
        """Fade out, and go where the area's `on_success` leads."""
        if not warps.succeed(self._state):
            message = "this area does not say where success leads"
            raise QuarterstepError(message, where=caller(), hint="call its on_success")

    def stop_time(self, by: Object | None = None, *, freeze: str = "objects") -> None:
        """From the next tick, update only the character, doors, unimportant objects and the object `by`.

        `freeze="player"` stops the character and doors too, and `"everything"` stops all.
        """
        stop = _STOPS[choice("freeze", freeze, _STOPS)]
        if by is not None and (row := self._state.objects.row(instance("by", by, Object))).active_flags:
            row.active_flags |= Active.STOPPED_TIME
        self._state.head.world.time_stop = stop

    def resume_time(self) -> None:
        """End a `stop_time`."""
        self._state.head.world.time_stop = 0
        self._state.objects.block.rows["active_flags"] &= ~Active.STOPPED_TIME

    def snapshot(self) -> Snapshot:
        """A copy of all that can affect a later tick."""
        return from_copy(copy_of(self._state))

    def restore(self, snapshot: Snapshot) -> None:
        """Go to a snapshot of this level, or of one that it leads to. It may come from another world."""
        if self._state.tick.step:
            raise in_a_tick("be restored")
        restore(self._state, instance("what is restored", snapshot, Snapshot))

    def reload(self, level: Level) -> None:
        """Swap in another level, or a changed one, and go on from the same place at the same speed.

        If warps have led to another level, play goes on in the new one of that name. Objects start afresh. If the
        level cannot be played, the error leaves the world as it was.
        """
        state, character = self._state, self._state.character
        if state.tick.step:
            raise in_a_tick("reload")
        levels = draft_of(instance("the level", level, Level)).link_all()
        linked = levels.get(self.level_name) or levels[level.name]
        trial = World(level, act=self.act)._state
        level_script.enter(trial, linked, self.act)
        area = self.area if self.area in trial.definitions.areas else None
        level_script.enter(trial, linked, self.act, area)

        leave_own_action(character)
        here = StartPoint(self.player.position, facing=self.player.facing)
        body, was_free = character.body_memory.copy(), character.free
        self._level, state.all_levels = level, levels
        warps.set_pending(state, None)
        level_script.enter(state, linked, self.act, area)
        if character.free == was_free:
            character.body_memory[:] = body
            character.forget_contacts()
        else:
            character.place(here)

    def _own_bits(self, own: OwnButtons) -> int:
        """A button that only another of the world's levels has does nothing here."""
        bits, levels = self._state.button_bits, self._state.levels
        for name in own.keys() - bits.keys():
            known = dict.fromkeys(button.name for level in levels.made() for button in level.common.buttons)
            if name not in known and (own[name] or len(levels.made()) == len(list(levels))):
                hint = suggest(name, known) or "add it with Level.add_button"
                raise QuarterstepError(f"the level has no button {name!r}", where=caller(), hint=hint)
        return sum(bit for name, bit in bits.items() if own.get(name))
