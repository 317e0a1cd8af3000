"""A game's screens, such as its title, and the items of their menus."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from quarterstep.errors import QuarterstepError, Source, instance, suggest, warn_if_suspended
from quarterstep.script.instructions import caller

TITLE = "title"  # The screen that opens first.
COMMANDS = ("resume", "back", "restart", "new_game", "moves", "controls", "settings", "quit")

Choice = str | Callable[[Any], object]  # A command, the name of a screen, or a function of the world.
HudFunction = Callable[[Any, Any], object]  # Of a `Hud` and the world.

_MOST_ITEMS = 8


class MenuItem(NamedTuple):
    label: str
    does: Choice
    source: Source

    def check(self, screens: Collection[str]) -> None:
        """Raise an error unless it leads somewhere."""
        if isinstance(self.does, str) and self.does not in (known := [*screens, *COMMANDS]):
            message = f"the item {self.label!r} leads to {self.does!r}, which is neither a command nor a screen"
            raise QuarterstepError(message, where=self.source, hint=suggest(self.does, known))


class Screen(NamedTuple):
    name: str
    heading: str
    text: str
    items: tuple[MenuItem, ...]
    draw: HudFunction | None


def menu_item(label: str, does: Choice) -> MenuItem:
    if not (isinstance(does, str) or callable(does)):
        hint = f"give a screen's name, a function of the world, or one of: {', '.join(COMMANDS)}"
        raise QuarterstepError(f"a menu's item cannot do {does!r:.60}", hint=hint)
    warn_if_suspended(does)
    return MenuItem(instance("an item's label", label, str), does, caller())


def screen_of(
    name: str, heading: str, text: str, items: Mapping[str, Choice] | None, draw: HudFunction | None
) -> Screen:
    """From a user's arguments."""
    if instance("a screen's name", name, str) in COMMANDS:
        raise QuarterstepError(f"{name!r} is a menu's command, so a screen needs another name")
    if items is None:
        items = {"Play": "resume", "Settings": "settings", "Quit": "quit"} if name == TITLE else {"Continue": "back"}
    if not isinstance(items, Mapping) or not 1 <= len(items) <= _MOST_ITEMS:
        hint = 'write them as {"Play": "resume", "Quit": "quit"}'
        raise QuarterstepError(f"a screen has from 1 to {_MOST_ITEMS} items, in a dict, not {items!r:.60}", hint=hint)
    rows = tuple(menu_item(label, does) for label, does in items.items())
    words = instance("a heading", heading, str), instance("a screen's text", text, str)
    return Screen(name, *words, rows, None if draw is None else hud_function("draw", draw))


def hud_function(what: str, function: HudFunction) -> HudFunction:
    if not callable(function):
        raise QuarterstepError(f"{what} takes a function of a Hud and the world, not {function!r:.60}")
    warn_if_suspended(function)
    return function
