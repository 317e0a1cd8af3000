"""What is drawn over the game: help, health, the race clock and short notices."""

from collections.abc import Callable
from typing import Any

from PIL import Image

from quarterstep.app.controls import HELP
from quarterstep.character.body import WEDGE
from quarterstep.render import lettering
from quarterstep.render.renderer import Renderer
from quarterstep.world import events
from quarterstep.world.world import World

_NOTICE_TICKS = 75
_HELP_TICKS = 240  # The help that the game opens with goes once the character has moved for this long.
_DEATHS = {
    "fell": "Fell out of the level",
    "out_of_bounds": "Out of bounds",
    "hurt": "Out of health",
    "quicksand": "Lost in the sand",
    "drowned": "Out of breath",
    "crushed": "Crushed",
}
_SURFACE_CUES = (
    events.CameraModeChanged,
    events.InstantWarp,
    events.LookUpSpot,
    events.MusicCue,
    events.PaintingEntered,
    events.PaintingRippled,
    events.TimerStarted,
    events.TimerStopped,
    events.WarpFloor,
)


def notice_of(event: events.Event) -> str | None:
    """Tell of a death, and of what a surface asks for, since nothing else would show it."""
    if isinstance(event, events.Died):
        return _DEATHS[event.cause]
    return repr(event).removesuffix("()") if isinstance(event, _SURFACE_CUES) else None


class Hud:
    def __init__(self, renderer: Renderer, world: World) -> None:
        self._renderer, self._world = renderer, world
        self._pictures: dict[str, tuple[object, Any]] = {}
        self._notice, self._notice_ticks = "", 0
        self._shows_help, self._help_ticks = True, _HELP_TICKS

    def toggle_help(self) -> None:
        self._shows_help, self._help_ticks = not self._shows_help, -1

    def announce(self, text: str, ticks: int = _NOTICE_TICKS) -> None:
        self._notice, self._notice_ticks = text, ticks

    def tick(self, happened: list[events.Event]) -> None:
        self._notice_ticks = max(0, self._notice_ticks - 1)
        if self._help_ticks > 0 and self._world.player.speed:
            self._help_ticks -= 1
            self._shows_help = self._help_ticks > 0
        for notice in filter(None, map(notice_of, happened)):
            self.announce(notice)

    def draw(self, size: tuple[int, int]) -> None:
        world, letter = self._world, max(9, round(min(size[0] / 68, size[1] / 42)))

        def show(slot: str, content: object, make: Callable[[], Image.Image], across: float, down: float) -> None:
            if self._pictures.get(slot, (None,))[0] != (content, letter):
                self._pictures[slot] = (content, letter), self._renderer.texture(make())
            texture = self._pictures[slot][1]
            x, y = (
                letter + round((size[i] - texture.size[i] - 2 * letter) * at) for i, at in enumerate((across, down))
            )
            self._renderer.overlay(texture, (x, y), size)

        def say(slot: str, text: str, across: float, down: float, scale: float = 1) -> None:
            show(slot, text, lambda: lettering.tag(text, round(letter * scale)), across, down)

        if self._shows_help:
            show("help", None, lambda: lettering.table(HELP, letter), 0, 0)
        else:
            say("hint", "H: help", 0, 0)
        say("action", world.player.action.replace("_", " "), 0, 1)
        if (wedges := world.player.health // WEDGE) < 8:
            show("health", wedges, lambda: lettering.gauge(wedges, 5 * letter), 1, 0)
        if world.race_ticks:
            say("clock", f"{world.race_ticks / 30:.1f} s", 1, 1, 1.5)
        if self._notice_ticks:
            say("notice", self._notice, 0.5, 0.92, 1.3)
