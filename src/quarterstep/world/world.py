"""`World`: one character in a level, tick by tick."""

from typing import Any, NoReturn

from quarterstep.character.catalog import Action, Does, traits_of_action
from quarterstep.character.tick import AT_CUSTOM_ACTION, MOST_ACTIONS, Phase, tick
from quarterstep.character.tuning import Tuning
from quarterstep.collision.terrain import Terrain
from quarterstep.errors import QuarterstepError, choice, instance, integer, number, suggest, triple
from quarterstep.gravity.system import Gravity
from quarterstep.level.area import draft_of
from quarterstep.level.content import StartPoint
from quarterstep.level.definitions import WarpNode
from quarterstep.level.interpreter import ACT
from quarterstep.level.level import Level
from quarterstep.numeric.vectors import Triple
from quarterstep.objects.behavior import checked_values, plain
from quarterstep.objects.object import Object
from quarterstep.objects.pool import AFTER_PLAYER, BEFORE_OVERLAPS, BEFORE_PLAYER, Stop
from quarterstep.objects.slots import ACTIVE_FLAGS, Active
from quarterstep.script.instructions import caller
from quarterstep.script.names import WarpId
from quarterstep.state.body import Death, Happened
from quarterstep.world import events, keeping
from quarterstep.world.camera import Camera
from quarterstep.world.character_state import CharacterState, prepare_engine
from quarterstep.world.director import NOWHERE, Director
from quarterstep.world.event_decoder import EventDecoder
from quarterstep.world.inputs import Input, Raw
from quarterstep.world.interactions import Interactions
from quarterstep.world.player import Body, Player
from quarterstep.world.progress import Progress
from quarterstep.world.snapshot import Snapshot

_NOTHING = Input()
_ALL_PHASES = int(Phase.ALL)
_STOPS = {"objects": Stop.OBJECTS, "player": Stop.OBJECTS | Stop.PLAYER, "everything": 7}


class World:
    """A level in play. It ticks 30 times to the second, and the same inputs always give the same run.

    `seed`, from 0 to 65535, starts its random generator. `area` is where to start, and `act` chooses the objects.
    """

    player: Player
    """The character."""
    camera: Camera
    """The heading that gives the stick its meaning."""
    progress: Progress
    """What has been won."""

    def __init__(
        self, level: Level, seed: int = 0, *, area: int | None = None, act: int = 1, tuning: Tuning | None = None
    ) -> None:
        if not isinstance(level, Level):
            raise QuarterstepError(f"a world is made from a Level, not {level!r:.80}", hint="use qs.load(path)")
        seed, act = integer("seed", seed, -(1 << 64), 1 << 64), integer("act", act, 1, 6)
        prepare_engine()
        self._level, levels = level, draft_of(level).link_all()
        self._engine = engine = CharacterState(levels[level.name].baked(NOWHERE))
        self._body, self._actor = engine.body, Body(engine)
        self._body.random_state = seed & 0xFFFF
        self._body.does, self._body.falls = traits_of_action(self._body.action)  # A script may never place it.
        self._race, self._quiet, self._in_tick = (False, 0), False, False
        self._events: list[events.Event] = []
        self._chosen_start: StartPoint | None = None  # By the command line, so that it outlasts a reload.
        self.player, self.camera, self.progress = Player(engine), Camera(engine.body), Progress()
        self._director, self._interactions, self._reporter = (
            Director(self, levels),
            Interactions(self),
            EventDecoder(self),
        )
        if tuning is not None:
            self.tuning = tuning
        self._director.enter(levels[level.name], act, area)

    def __reduce__(self) -> NoReturn:
        hint = "make another from the level, and restore this one's snapshot() in it"
        raise QuarterstepError("a world cannot be pickled or copied", hint=hint)

    def __repr__(self) -> str:
        return f"<World in {self.level_name!r} at tick {self.tick}>"

    @property
    def tick(self) -> int:
        """How many ticks have run."""
        return self._body.tick

    @property
    def level_name(self) -> str:
        """Of the level in play, which warps can change."""
        return self._director.linked.name

    @property
    def area(self) -> int:
        """The index of the area in play; -1 while the level's script has none loaded."""
        return self._director.area_index

    @property
    def act(self) -> int:
        """From 1 to 6. It chooses the objects."""
        return self._director.machine.variables[ACT]

    @property
    def terrain(self) -> Terrain:
        """The collision of the area in play."""
        return self._engine.terrain

    @property
    def gravity(self) -> Gravity:
        """The gravity of the area in play."""
        return self._engine.gravity

    @property
    def objects(self) -> tuple[Object, ...]:
        """In the order in which they are updated."""
        return tuple(thing for thing in self._director.pool if thing.alive)

    def object(self, name: str) -> Object:
        """The first object with this name."""
        for thing in self._director.pool:
            if thing._name == name and thing.alive:
                return thing
        raise QuarterstepError(f"there is no object named {name!r}", hint=suggest(name, {t.name for t in self.objects}))

    @property
    def held(self) -> Object | None:
        """What the character is carrying."""
        return self._director.pool.by_uid.get(self._interactions.held)

    @property
    def tuning(self) -> Tuning:
        """The character's numbers. They can be replaced at any time."""
        return self._engine.tuning

    @tuning.setter
    def tuning(self, tuning: Tuning) -> None:
        self._engine.tune(instance("tuning", tuning, Tuning))

    @property
    def race_ticks(self) -> int:
        """The race clock, which timer surfaces start and stop."""
        running, ticks = self._race
        return self.tick - ticks if running else ticks

    def step(self, held: Input = _NOTHING, /) -> list[events.Event]:
        """Run one tick, and give what happened in it."""
        try:
            x, y, buttons, turn = raw = held._raw
        except AttributeError:
            raise QuarterstepError(f"step takes an Input, not {held!r:.80}") from None
        if turn:
            self.camera._turn(turn)
        if self._quiet:
            engine = self._engine
            happened = tick.call(engine.body_address, engine.stage_address, x, y, buttons, _ALL_PHASES)
            found = self._reporter.report(happened) if happened else []
        else:
            found = self._run_script(raw)
        if self._events:
            found, self._events = found + self._events, []
        if self.camera.follow:
            self.camera._trail(turn != 0)
        return found

    def spawn(self, behavior: Any, at: Triple, *, yaw: float = 0, name: str = "", **fields: Any) -> Any:
        """Make an object of a `Behavior` class, with starting values for any of its fields."""
        values, position, yaw = checked_values(behavior, fields), triple("at", at), number("yaw", yaw)
        thing = self._director.spawn(behavior, caller(), str(name))
        thing.position, thing.yaw, self._quiet = position, yaw, False
        for field, value in values.items():
            setattr(thing, field, value)
        self._director.stand_upright(thing)
        return thing

    def emit(self, name: str, at: Triple | None = None, value: Any = None) -> None:
        """Add an `Emitted` event to this tick's."""
        self._events.append(
            events.Emitted(str(name), None if at is None else triple("at", at), plain("an event", value))
        )

    def random(self) -> float:
        """The world's next random number, from 0 up to 1, in steps of 1/65536. Snapshots cover it."""
        return self._director.draw() / 65536

    def warp(self, entrance: str) -> None:
        """Fade out, and go to one of this level's entrances."""
        if instance("an entrance", entrance, str) not in (entrances := self._director.linked.entrances):
            raise QuarterstepError(
                f"there is no entrance named {entrance!r}", where=caller(), hint=suggest(entrance, entrances)
            )
        self._director.warps.ask(WarpNode(None, *entrances[entrance], False, caller()), 20)
        self._quiet = False

    def succeed(self) -> None:
        """Fade out, and go where the area's `on_success` leads."""
        self._director.warps.succeed(caller(), needed=True)

    def stop_time(self, by: Object | None = None, *, freeze: str = "objects") -> None:
        """From the next tick, update only the character, doors, unimportant objects and the object `by`.

        `freeze="player"` stops the character and doors too, and `"everything"` stops all.
        """
        self._director.pool.stop_asked, self._quiet = _STOPS[choice("freeze", freeze, _STOPS)], False
        if by is not None:
            instance("by", by, Object)._ints[ACTIVE_FLAGS] |= Active.STOPPED_TIME

    def resume_time(self) -> None:
        """End a `stop_time`."""
        self._director.pool.stop_asked = 0
        for thing in self._director.pool:
            thing._ints[ACTIVE_FLAGS] &= ~Active.STOPPED_TIME

    def snapshot(self) -> Snapshot:
        """A copy of all that can affect a later tick."""
        return keeping.take(self)

    def restore(self, snapshot: Snapshot) -> None:
        """Go to a snapshot of this level, or of one that it leads to. It may come from another world."""
        self._between_ticks("be restored")
        keeping.put_back(self, instance("what is restored", snapshot, Snapshot))
        self._quiet, self._events = False, []

    def reload(self, level: Level) -> None:
        """Swap in another level, or a changed one, and go on from the same place at the same speed.

        If warps have led to another level, play goes on in the new one of that name. Objects start afresh. If the
        level cannot be played, the error leaves the world as it was.
        """
        self._between_ticks("reload")
        levels, engine, director = (
            draft_of(instance("the level", level, Level)).link_all(),
            self._engine,
            self._director,
        )
        linked, trial = levels.get(self.level_name) or levels[level.name], World(level, act=self.act)._director
        trial.enter(linked, self.act)
        area = self.area if self.area in trial.definitions.areas else None
        trial.enter(linked, self.act, area)
        self.player._leave_own_action()
        here, classic = StartPoint(self.player.position, facing=self.player.facing), engine.baked.rules.classic
        body = engine.body_memory.copy()
        self._level, director.levels, director.warps.pending, self._quiet = level, levels, None, False
        director.enter(linked, self.act, area)
        if engine.baked.rules.classic == classic:
            engine.body_memory[:] = body
            engine.forget_contacts()
        else:
            engine.place(here)

    def _between_ticks(self, what: str) -> None:
        if self._in_tick:
            raise QuarterstepError(f"a world cannot {what} during one of its own ticks", where=caller())

    def _run_script(self, raw: Raw) -> list[events.Event]:
        """Give the level script its frame, in which it has the game run one."""
        director, before, found = self._director, self.tick, []
        self._between_ticks("step")
        director.game_frame, self._in_tick = lambda: found.extend(self._game_frame(raw)), True
        try:
            director.frame()
        finally:
            director.game_frame, self._in_tick = None, False
        self._body.tick = before + 1
        director.warps.count_down()
        # With nothing to run but the character, the script and the objects need not be asked.
        common, area, warps = director.linked.common, director.area, director.warps
        busy = any((director.pool.by_uid, director.pool.stop_asked, common.hooks, common.actions, self._body.load))
        busy = busy or any((area.nodes, area.paintings, area.instant_warps, area.rooms, warps.pending))
        self._quiet = not busy and warps.fade.elapsed >= warps.fade.ticks and director.machine.only_plays
        return found

    def _game_frame(self, raw: Raw) -> list[events.Event]:
        director, body, touch = self._director, self._body, self._interactions
        director.warp_instantly()
        for hook in director.linked.common.hooks:
            hook(self)
        pool = director.pool
        director.room = director.room_at(self.player.position) or director.room
        pool.begin(self.tick, self.player.position, director.room)
        pool.update(BEFORE_OVERLAPS)
        director.solids.follow(pool, director.linked)
        near = touch.find()
        pool.update(BEFORE_PLAYER)
        happened = 0 if pool.stop & Stop.PLAYER else self._move_character(raw, near)
        touch.after(happened)
        pool.player = self.player.position
        pool.update(AFTER_PLAYER)
        found = self._reporter.report(happened) if happened else []
        director.sweep()
        if body.cue:
            director.warps.follow_floor(body.cue)
        if happened & Happened.DIED:
            nodes = (WarpId.WARP_FLOOR, WarpId.DEATH) if body.death == Death.FELL else (WarpId.DEATH,)
            director.warps.take_node(nodes, body.respawn_timer + 1)
            body.respawn_timer += 2 * bool(director.warps.pending)  # The warp comes first.
        return found

    def _move_character(self, raw: Raw, near: list[Object]) -> int:
        engine, body = self._engine, self._body
        actions, marks = engine.baked.content.actions, body.marks

        def run(phases: int) -> int:
            return tick.call(engine.body_address, engine.stage_address, raw[0], raw[1], raw[2], phases)

        if not (actions or near or self._interactions.pole >= 0 or self._interactions.ignored >= 0):
            return run(_ALL_PHASES)
        run(Phase.SENSE)
        self._interactions.meet(near, marks)
        if not (body.does & Does.HELPLESS or body.death):
            for variant, action in enumerate(actions):
                if action.when and (body.action, body.variant) != (Action.CUSTOM, variant) and action.when(self._actor):
                    self._actor.start(action)
                    break
        for _ in range(MOST_ACTIONS):
            if run(Phase.ACT) != AT_CUSTOM_ACTION:
                break
            variant = body.variant
            if actions[variant].run(self._actor) is not True:
                body.timer += (body.action, body.variant) == (Action.CUSTOM, variant)
                break
        return run(Phase.SETTLE)
