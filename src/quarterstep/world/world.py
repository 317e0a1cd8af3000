"""`World`: one character in one level, tick by tick."""

from collections.abc import Callable
from typing import Any

import numpy as np

from quarterstep.character import body as records
from quarterstep.character.body import Death, Happened
from quarterstep.character.catalog import Action, Does, traits_of_action
from quarterstep.character.tick import AT_CUSTOM_ACTION, MOST_ACTIONS, Phase, tick
from quarterstep.character.tuning import Tuning
from quarterstep.collision.geometry import Pose
from quarterstep.collision.surface_types import CUSTOM_SHIFT, TYPES, Cue, Grip, Trait
from quarterstep.collision.terrain import Terrain
from quarterstep.errors import QuarterstepError, instance, integer, suggest
from quarterstep.gravity.system import Gravity
from quarterstep.level.content import StartPoint
from quarterstep.level.level import Level
from quarterstep.world import events
from quarterstep.world.camera import MODES, Camera
from quarterstep.world.engine import Engine, prepare_engine
from quarterstep.world.inputs import Input, Raw
from quarterstep.world.objects import Object
from quarterstep.world.player import Body, Player, custom_traits
from quarterstep.world.snapshot import Snapshot

_NOTHING = Input()
_ALL_PHASES = int(Phase.ALL)
_PLAIN_EVENTS = {
    int(Happened.JUMPED): events.Jumped(),
    int(Happened.LANDED): events.Landed(),
    int(Happened.SPLASHED): events.Splashed(),
}
_CUE_EVENTS: dict[str, Callable[[Any], events.Event]] = {
    "warp": lambda _: events.WarpFloor(),
    "look_up": lambda _: events.LookUpSpot(),
    "music": lambda _: events.MusicCue(),
    "instant_warp": events.InstantWarp,
    "ripple": lambda place: events.PaintingRippled(*place),
    "painting": lambda place: events.PaintingEntered(*place),
}


class World:
    """A level in play. It ticks 30 times to the second, and the same inputs always give the same run.

    `seed` starts the world's random generator, from 0 to 65535; the character itself draws nothing from it.
    """

    player: Player
    camera: Camera

    def __init__(self, level: Level, seed: int = 0, *, tuning: Tuning | None = None) -> None:
        if not isinstance(level, Level):
            raise QuarterstepError(f"a world is made from a Level, not {level!r:.80}", hint="use qs.load(path)")
        seed = integer("seed", seed, -(1 << 64), 1 << 64)
        prepare_engine()
        self._engine = engine = Engine(level._bake())
        self._body, self._actor = engine.body, Body(engine)
        self._body.random_state = seed & 0xFFFF
        self._race = False, 0
        self._objects: dict[str, Object] = {}
        self.player, self.camera = Player(engine), Camera(engine.body)
        if tuning is not None:
            self.tuning = tuning
        self._adopt_level()
        engine.place(engine.baked.start)

    @property
    def tick(self) -> int:
        """How many ticks have run."""
        return self._body.tick

    @property
    def terrain(self) -> Terrain:
        return self._engine.terrain

    @property
    def gravity(self) -> Gravity:
        return self._engine.gravity

    @property
    def objects(self) -> tuple[Object, ...]:
        return tuple(self._objects.values())

    def object(self, name: str) -> Object:
        """The mesh that was added to the level with this name."""
        if name not in self._objects:
            raise QuarterstepError(f"there is no object named {name!r}", hint=suggest(name, self._objects))
        return self._objects[name]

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
        if self._scripted:
            happened = self._scripted_tick(raw)
        else:
            engine = self._engine
            happened = tick.call(engine.body_address, engine.stage_address, x, y, buttons, _ALL_PHASES)
        found = self._report(happened) if happened else []
        if self.camera.follow:
            self.camera._trail(turn != 0)
        return found

    def snapshot(self) -> Snapshot:
        """A copy of all that can affect a later tick."""
        engine, camera, layout = self._engine, self.camera, self._engine.layout
        wanted = (thing._pose for thing in self._objects.values())
        return Snapshot(
            engine.baked.content.name,
            engine.baked.digest,
            engine.body_memory.tobytes(),
            self.player.action if self._body.action == Action.CUSTOM else "",
            tuple(zip(layout.poses_before, layout.poses, wanted, strict=True)),
            tuple(map(bool, engine.gravity._field_rows["active"].tolist())),
            (bool(camera.follow), camera._mode, camera._swing),
            self._race,
            engine.tuning,
        )

    def restore(self, snapshot: Snapshot) -> None:
        """Go back, or forward, to a snapshot of this level. It may come from another world."""
        engine, camera = self._engine, self.camera
        memory = self._checked_body(instance("what is restored", snapshot, Snapshot))
        engine.body_memory.view(np.uint8)[:] = memory.view(np.uint8)
        if snapshot._poses:
            before, now, wanted = zip(*snapshot._poses, strict=True)
            engine.layout.move(now, before)
            for thing, pose in zip(self._objects.values(), wanted, strict=True):
                thing._pose = pose
        engine.gravity._field_rows["active"] = snapshot._fields_on
        (camera.follow, camera._mode, camera._swing), self._race = snapshot._camera, snapshot._race
        if snapshot._tuning is not engine.tuning:
            engine.tune(snapshot._tuning)

    def reload(self, level: Level) -> None:
        """Swap in another level, or a changed one, and go on from the same place at the same speed."""
        baked, engine, body = instance("the level", level, Level)._bake(), self._engine, self._body
        here, same_rules = (
            StartPoint(self.player.position, facing=self.player.facing),
            baked.classic == engine.baked.classic,
        )
        if body.action == Action.CUSTOM:
            self.player.start("fall" if self.player.airborne else "idle")
        engine.load(baked)
        self._adopt_level()
        body.platform = body.pull.host = body.pull.planetoid = body.pull.dominant = -1
        for contact in (body.floor, body.ceiling, body.wall):
            contact.index, contact.owner, contact.type, contact.traits = -1, -1, 0, 0
        if not same_rules:
            engine.place(here)

    def _adopt_level(self) -> None:
        baked, old = self._engine.baked, self._objects
        self._objects = {
            piece.name: old.pop(piece.name, Object(piece.name, piece.pose or Pose())) for piece in baked.movers
        }
        for thing in old.values():
            thing._removed = True
        poses = [thing._pose for thing in self._objects.values()]
        self._engine.layout.move(poses, poses)
        self._scripted = bool(self._objects or baked.content.hooks or baked.content.actions)

    def _checked_body(self, snapshot: Snapshot) -> np.ndarray:
        """A snapshot's body, if it belongs to this level and none of its indices could lead a kernel astray."""
        baked = self._engine.baked
        if snapshot._level_hash != baked.digest:
            raise QuarterstepError(
                f"this was saved in the level {snapshot._level_name!r}, and {baked.content.name!r} differs from that",
                hint="open the same level, with the same rules, bounds, scale and gravity",
            )
        memory = np.frombuffer(bytearray(snapshot._body), records.Body.dtype)
        body = records.Body.view(memory)
        owners = len(baked.movers if baked.classic else baked.geometry.solids)
        contacts = body.floor, body.ceiling, body.wall
        indices = [
            (body.platform, owners),
            (body.pull.host, owners),
            *((contact.owner, owners) for contact in contacts),
        ]
        indices += [(body.pull.planetoid, len(baked.planetoids)), (body.pull.dominant, len(baked.fields))]
        indices += [(contact.type >> CUSTOM_SHIFT, len(baked.content.surface_types) + 1) for contact in contacts]
        counts = len(snapshot._poses), len(snapshot._fields_on)
        if any(not -1 <= index < count for index, count in indices) or counts != (len(baked.movers), len(baked.fields)):
            raise QuarterstepError("this snapshot is damaged: it refers to things that the level does not have")
        if body.action != Action.CUSTOM:
            body.does, body.falls = traits_of_action(body.action)
            return memory
        for variant, action in enumerate(baked.content.actions):
            if action.name == snapshot._custom_action:
                body.variant, body.does = variant, custom_traits(action)
                return memory
        raise QuarterstepError(
            f"this snapshot is in the action {snapshot._custom_action!r}, which the level does not have"
        )

    def _scripted_tick(self, raw: Raw) -> int:
        engine, body = self._engine, self._body
        content = engine.baked.content
        for hook in content.hooks:
            hook(self)
        engine.layout.move([thing._pose for thing in self._objects.values()], engine.layout.poses)

        def run(phases: int) -> int:
            return tick.call(engine.body_address, engine.stage_address, raw[0], raw[1], raw[2], int(phases))

        if not content.actions:
            return run(Phase.ALL)
        run(Phase.SENSE)
        if not (body.does & Does.HELPLESS or body.death):
            for variant, action in enumerate(content.actions):
                if action.when and (body.action, body.variant) != (Action.CUSTOM, variant) and action.when(self._actor):
                    self._actor.start(action)
                    break
        for _ in range(MOST_ACTIONS):
            if run(Phase.ACT) != AT_CUSTOM_ACTION:
                break
            variant = body.variant
            if content.actions[variant].run(self._actor) is not True:
                body.timer += (body.action, body.variant) == (Action.CUSTOM, variant)
                break
        return run(Phase.SETTLE)

    def _report(self, happened: int) -> list[events.Event]:
        body = self._body
        found: list[events.Event] = [event for bit, event in _PLAIN_EVENTS.items() if happened & bit]
        if happened & Happened.FOOTSTEP:
            found.append(events.Footstep(self._footstep_sound(), bool(body.floor.traits & Trait.NOISY)))
        if happened < Happened.HURT:
            return found
        if happened & Happened.HURT:
            found.append(events.Hurt(body.damage))
            body.damage = 0
        if happened & Happened.CUE:
            info = TYPES.get(body.cue & 0xFFFF)
            found += self._take_cue(info.cue if info and info.cue else Cue(""))
        if happened & Happened.DIED and body.death:
            found.append(events.Died(Death(body.death).name.lower()))
        if happened & Happened.RESPAWNED:
            self._race = False, 0
            found.append(events.Respawned())
        elif happened & Happened.TOUCHED:
            self._touch()
        return found

    def _footstep_sound(self) -> str:
        body = self._body
        if body.y < body.water_level - 10:
            return "water"
        if body.floor.traits & Trait.SAND:
            return "quicksand"
        return (
            "ice"
            if body.floor.traits & Trait.GRIP == Grip.VERY_SLIPPERY
            else self._engine.baked.content.terrain_type.name.lower()
        )

    def _take_cue(self, cue: Cue) -> list[events.Event]:
        found: list[events.Event] = []
        if (mode := cue.value if cue.kind == "camera" else MODES[0]) != self.camera._mode:
            self.camera._mode = mode
            found.append(events.CameraModeChanged(mode))
        if cue.kind in _CUE_EVENTS:
            found.append(_CUE_EVENTS[cue.kind](cue.value))
        elif cue.kind == "swing" and self.camera.follow:
            self.camera._start_swing(cue.value)
        elif cue.kind == "timer_start" and not self._race[0]:
            self._race = True, self.tick
            found.append(events.TimerStarted())
        elif cue.kind == "timer_end" and self._race[0]:
            self._race = False, self.race_ticks
            found.append(events.TimerStopped(self.race_ticks))
        return found

    def _touch(self) -> None:
        """Call back each of the game's own surface types that the character is touching."""
        body = self._body
        touching = (
            (body.floor, not body.does & Does.FLIES and body.y - body.floor_height < 4),
            (body.wall, True),
            (body.ceiling, body.action in (Action.CEILING_GRAB, Action.CEILING_MOVE)),
        )
        numbers = {contact.type >> CUSTOM_SHIFT for contact, touches in touching if touches}
        for number in sorted(numbers - {0}):
            self._engine.baked.content.surface_types[number - 1].on_touch(self)
