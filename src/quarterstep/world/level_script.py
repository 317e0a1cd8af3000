"""Runs a world's level script, and does what that asks of the world."""

from collections.abc import Callable

from quarterstep.level.definitions import check_area, warp_faults
from quarterstep.level.interpreter import LevelInterpreter, SavedScript
from quarterstep.level.linked import Linked
from quarterstep.objects.commands import Ask
from quarterstep.objects.pool import FIRST_CAPACITY, sweep
from quarterstep.objects.records import UPDATED_RANKS
from quarterstep.objects.updating import update_lists
from quarterstep.script.linker import Step
from quarterstep.script.opcodes import LevelOp as Op
from quarterstep.state.body import FIRST_OWN_BUTTON
from quarterstep.world import areas, events, warps
from quarterstep.world.player import Player
from quarterstep.world.state import NOWHERE, State, catalog_of
from quarterstep.world.warps import Fade


class ScriptHost:
    """The world as a level script's interpreter sees it."""

    def __init__(self, state: State, first_area: int | None = None) -> None:
        self._state = state
        self._first_area = first_area

    def play(self, argument: int) -> int:
        """What the script's `lvl_init_or_update` does: start the level, or run a frame and say whether it is over."""
        state = self._state
        warp, name = warps.pending(state), state.level.name
        if argument == 0:
            for fault in () if state.level.forgiving else warp_faults(state.definitions, name):
                raise fault
        elif not state.interpreter.frame_is_due:
            return 0
        elif warp and not warp.ticks and warp.level != name:
            return 1
        if warp and (argument == 0 or not warp.ticks):
            areas.arrive(state, warp)
            if argument == 0:  # Caps are left behind in the last level.
                Player(state.character).power_ticks = 0
            state.add_event(events.Warped(name, state.head.world.area))
        elif argument == 0:
            areas.begin(state, self._first_area)
        if argument:
            state.interpreter.wait_for_frame()
        return int(argument == 0)

    def obey(self, step: Step) -> None:
        state, (opcode, operands, source) = self._state, step
        match opcode:
            case Op.INIT_LEVEL | Op.CLEAR_LEVEL | Op.UNLOAD_AREA | Op.UNLOAD_PLAYER_AREA:
                areas.unload(state)
            case Op.LOAD_AREA if state.area is NOWHERE:
                check_area(operands["area"], state.definitions, state.level.name, source, "this loads")
                areas.load(state, operands["area"])
            case Op.UPDATE_OBJECTS:
                update_objects(state, lambda: _update_all(state))
            case Op.TRANSITION if state.area is not NOWHERE:
                color = operands["red"], operands["green"], operands["blue"]
                warps.set_fade(state, Fade(bool(operands["kind"] & 1), operands["frames"], 0, color))
            case Op.BLACKOUT:
                state.head.world.blackout = bool(operands["on"])
            case Op.GAMMA:
                state.head.world.gamma = bool(operands["on"])
            case Op.SET_MENU_MUSIC | Op.STOP_MUSIC:
                state.change(music=operands.get("sequence"))


def _update_all(state: State) -> None:
    state.objects.drive(lambda: update_lists.call(state.address, UPDATED_RANKS), state.world)


def update_objects(state: State, update: Callable[[], None]) -> None:
    """Have objects updated outside a frame of the game, and take away those that are removed."""
    state.objects.see_player(Player(state.character).position)
    state.objects.command(Ask.BEGIN_UPDATES)
    update()
    take_away_removed(state)


def take_away_removed(state: State) -> None:
    """Outside a tick."""
    sweep.call(state.address, False)
    areas.release_rows(state)
    state.follow_solids(take_poses=False)


def use_level(state: State, level: Linked, act: int = 1, first_area: int | None = None) -> None:
    """Leave the objects of the level in play, and be at the beginning of another's script."""
    areas.clear_objects(state)
    state.objects.use(catalog_of(level))
    state.interpreter = LevelInterpreter(level.program, level.entry, ScriptHost(state, first_area), act)
    state.change(level=level, gone=frozenset(), script=state.interpreter.save())
    state.follow_area(NOWHERE)


def enter(state: State, level: Linked, act: int, area: int | None = None, *, frame_is_due: bool = False) -> None:
    """Start a level's script, and run it until it waits."""
    areas.unload(state)
    use_level(state, level, act, area)
    state.head.world.next_uid = 0
    state.head.world.capacity = FIRST_CAPACITY
    _run(state, lambda: state.interpreter.frame(frame_is_due=frame_is_due))


def begin_frame(state: State) -> bool:
    """Give the script its frame. True if it has stopped for a frame of the game, after which comes `finish_frame`."""
    _run(state, lambda: state.interpreter.frame(frame_is_due=True))
    if not state.interpreter.waits_for_frame:
        _follow_warp(state)
    return state.interpreter.waits_for_frame


def finish_frame(state: State) -> None:
    _run(state, state.interpreter.go_on)
    _follow_warp(state)


def _follow_warp(state: State) -> None:
    """A script that has exited leaves the world to the level that a warp leads to."""
    if state.interpreter.place is None and (warp := warps.pending(state)):
        level, race = state.levels[warp.level], state.head.world.race
        state.tune(level.common.tuning)
        race.running = race.ticks = 0
        _release_own_buttons(state)
        enter(state, level, state.interpreter.act, frame_is_due=state.interpreter.frame_is_due)


def _release_own_buttons(state: State) -> None:
    """Their bits may stand for other buttons in another level."""
    tick, player = state.tick, state.head.player
    tick.buttons %= FIRST_OWN_BUTTON
    tick.pressed %= FIRST_OWN_BUTTON
    player.buttons %= FIRST_OWN_BUTTON
    player.body.buttons %= FIRST_OWN_BUTTON


def put_back(state: State, script: SavedScript) -> None:
    state.interpreter.restore(script)
    state.tick.script_only_plays = state.interpreter.only_plays


def _run(state: State, run: Callable[[], None]) -> None:
    try:
        run()
    finally:
        state.change(script=state.interpreter.save())
        state.tick.script_only_plays = state.interpreter.only_plays
