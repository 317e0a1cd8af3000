"""What a level adds to be seen, apart from its meshes. None of it changes how the level plays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from PIL import Image

from quarterstep.assets.lights import Light
from quarterstep.assets.particles import Emitter, Particles
from quarterstep.formats.pictures import Typeface
from quarterstep.level.screens import HudFunction, MenuItem, Screen
from quarterstep.numeric.vectors import Vec

HUD_PARTS = ("stars", "coins", "red_coins", "lives", "health", "power", "clock", "banner", "star_won", "signs", "hints")

_DEBUG_KEYS = frozenset({"details", "hitboxes", "finding", "freeze", "advance"})


class Decoration(NamedTuple):
    area: int
    at: Vec
    what: Light | Emitter
    host: str = ""  # The name of an object that carries it, in whose own space `at` then is.


class Identity(NamedTuple):
    """What `Level.set_game` is given."""

    title: str
    icon: Image.Image | None = None
    typeface: Typeface | None = None
    rewind: bool = True
    debug_keys: bool = True


@dataclass(frozen=True)
class Looks:
    """It is replaced and never edited, since worlds share it."""

    decorations: tuple[Decoration, ...] = ()
    bursts: Mapping[str, tuple[Particles, ...]] = field(default_factory=dict)  # By the name that is emitted.
    huds: tuple[HudFunction, ...] = ()
    hidden_parts: frozenset[str] = frozenset()  # Of the built-in HUD.
    screens: Mapping[str, Screen] = field(default_factory=dict)
    pause_items: Mapping[str, MenuItem] = field(default_factory=dict)  # By label.
    identity: Identity | None = None

    @property
    def withheld(self) -> frozenset[str]:
        """The bound actions that players do not get."""
        identity = self.identity or Identity("")
        return frozenset(() if identity.rewind else ["rewind"]).union(() if identity.debug_keys else _DEBUG_KEYS)

    def within(self, game: "Looks") -> "Looks":
        """Those of a level that a warp has led to. `game` is those of the level in which play began."""
        if game is self:
            return self
        huds = {_definition_of(function): function for function in (*game.huds, *self.huds)}
        return Looks(
            self.decorations,
            {**game.bursts, **self.bursts},
            tuple(huds.values()),
            game.hidden_parts | self.hidden_parts,
            {**game.screens, **self.screens},
            {**game.pause_items, **self.pause_items},
            game.identity or self.identity,
        )

    def check_menus(self) -> None:
        """Raise an error for an item that leads nowhere."""
        for item in (*self.pause_items.values(), *(item for screen in self.screens.values() for item in screen.items)):
            item.check(self.screens)


def _definition_of(function: HudFunction) -> object:
    """Two levels that are built by one piece of code have the same HUD, which is drawn once."""
    return getattr(function, "__code__", function)
