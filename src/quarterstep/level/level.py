"""`Level`: what a game maker builds, and what `load` gives."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

from quarterstep.animation.clips import CLIPS
from quarterstep.animation.custom_model import CustomModel
from quarterstep.assets.particles import Particles
from quarterstep.character.tuning import Tuning
from quarterstep.collision.rules import Rules
from quarterstep.errors import (
    QuarterstepError,
    accepts,
    choice,
    instance,
    integer,
    number,
    printable,
    warn_if_suspended,
)
from quarterstep.files import PathLike, found_path
from quarterstep.formats.pictures import read_picture, read_typeface
from quarterstep.level.area import Area
from quarterstep.level.buttons import new_button
from quarterstep.level.content import Content, CustomAction, terrain_named
from quarterstep.level.definitions import AREA_COUNT
from quarterstep.level.draft import FIRST_AREA, Draft
from quarterstep.level.handlers import Event, Handler
from quarterstep.level.looks import HUD_PARTS, Identity
from quarterstep.level.screens import hud_function, menu_item, screen_of
from quarterstep.level.script_writer import model_layout
from quarterstep.level.symbol_resolver import SymbolResolver
from quarterstep.numeric.once import once_function
from quarterstep.scene.geo import Model
from quarterstep.script.instructions import Script, Symbol, caller

Hook = TypeVar("Hook", bound=Callable[[Any], object])
Handling = TypeVar("Handling", bound=Callable[[Any, Any], object])


class Level(Area):
    """A place to play. Distances are engine units: the character is 160 tall and jumps 242 high.

    `rules` is `free`, for any gravity and geometry, or `classic`, for the reference's exact collision within `bounds`.
    `hacker` and `coop` are the rules of HackerSM64 2.3 and of sm64coopdx, as those come.
    `terrain` is `grass`, `stone`, `snow`, `sand`, `spooky`, `water` or `slide`.
    """

    warnings: list[str]
    """What `load` had to leave out or assume."""

    def __init__(
        self,
        name: str = "level",
        *,
        rules: str = "free",
        bounds: int | None = None,
        terrain: str = "grass",
        tuning: Tuning | None = None,
    ) -> None:
        content = Content(
            str(name),
            Rules.named(rules, bounds),
            terrain_named(terrain),
            Tuning() if tuning is None else instance("tuning", tuning, Tuning),
        )
        super().__init__(Draft(content, bounds), FIRST_AREA)
        self._areas: dict[int, Area] = {FIRST_AREA: self}
        self._reader: Callable[[], Level] | None = None
        self.warnings = []

    @property
    def name(self) -> str:
        """By which warps and saved files know it."""
        return self._draft.common.name

    @property
    def rules(self) -> str:
        """`free`, `classic`, `hacker` or `coop`."""
        return self._draft.common.rules.family.value

    def area(self, index: int) -> Area:
        """One of the level's areas, from 0 to 7. It is made if it is new. Play starts in area 1."""
        if integer("an area's index", index, 0, AREA_COUNT - 1) not in self._areas:
            self._draft.areas[index] = self._edit().emptied()
            self._areas[index] = Area(self._draft, index)
        return self._areas[index]

    def add_model(self, name: str, model: Model) -> None:
        """Name a `Mesh`, or something made with `geo`, for behaviours to use."""
        model_layout(instance("a model's name", name, str), model)
        self._edit()
        self._draft.models[name] = model

    def add_level(self, name: str, build: Callable[[], "Level"]) -> None:
        """Let warps lead to a level by its name. `build` makes it when one first does, so a large game starts quickly.

        It is not called if the world already has a level of that name, so two levels can each add the other.
        """
        where = caller()
        if not callable(build):
            hint = "write it as `lambda: qs.load(path)`"
            raise QuarterstepError(f"add_level takes a function that gives a Level, not {build!r:.60}", hint=hint)

        def checked() -> Draft:
            if not isinstance(level := build(), Level) or level.name != name:
                raise QuarterstepError(f"this should give a Level named {name!r}, not {level!r:.60}", where=where)
            self._draft.read_from |= level._draft.read_from
            return level._draft

        self._draft.builders[instance("a level's name", name, str)] = once_function(checked)

    def add_action(self, action: CustomAction) -> None:
        """Give the character an action made with `@quarterstep.action`."""
        if not isinstance(action, CustomAction):
            raise QuarterstepError(
                f"{action!r} is not an action", hint="put @qs.action(airborne=...) above the function"
            )
        if any(known.name == action.name for known in self._draft.common.actions):
            raise QuarterstepError(f"this level already has an action named {action.name!r}")
        self._edit().actions.append(action)

    def add_button(self, name: str, *, key: str | None = None, pad: str | None = None, help: str = "") -> None:
        """Give the player another button, which is then a keyword and an attribute of `Input`.

        `key` and `pad` are its controls until the player rebinds it, such as `"L"` and `"Y"`. `help` is its line on the
        page of moves. There and in any other text, its name in braces is shown as its control.
        """
        button = new_button(self._draft.common.buttons, name, key, pad, help)
        self._edit().buttons.append(button)

    def set_character(
        self,
        path: PathLike,
        *,
        clips: Mapping[str, str | int | None] | None = None,
        height: float = 160,
        yaw: float = 0,
        hide: Collection[str] = (),
    ) -> None:
        """Draw the character as a `.glb` or `.gltf` model, here and in the levels that warps lead to. Play is the same.

        Its animations are matched to moves by their names. `clips` overrides that: for a clip such as `"run"`, or an
        action that has been added, it gives an animation's name or number, or None for none. The model is scaled to
        `height`, and turned by `yaw` if it does not face +z. The nodes named in `hide` are left out.
        """
        file, chosen = found_path(path), instance("clips", {} if clips is None else clips, Mapping)  # type: ignore[type-abstract]
        names = [*(action.name for action in self._draft.common.actions), *CLIPS]
        size, turn = number("height", height, 1, 10_000), number("yaw", yaw)
        self._edit().custom_model = CustomModel(
            file, names, chosen, size, turn, lambda text: self.warnings.append(f"{file}: {text}"), hide
        )

    def add_burst(self, name: str, *particles: Particles) -> None:
        """Have `World.emit` make these particles for a name, here and in the levels that warps lead to.

        They take the place of any built-in burst of that name.
        """
        kinds = tuple(instance("a burst's particles", kind, Particles) for kind in particles)
        self._draft.change_looks(bursts={**self._draft.common.looks.bursts, instance("name", name, str): kinds})

    def every_tick(self, function: Hook) -> Hook:
        """Call `function(world)` before each tick. Use it as a decorator.

        Snapshots hold only the world, so to be rewound the function must work from `world.tick` and the like.
        """
        if not callable(function):
            raise QuarterstepError(f"every_tick takes a function of the world, not {function!r}")
        warn_if_suspended(function)
        self._edit().hooks.append(function)
        return function

    def on(self, *kinds: type[Event]) -> Callable[[Handling], Handling]:
        """A decorator that has `function(world, event)` called at the end of a tick, for each event of these classes.

        What it does to the world is part of that tick, and so is rewound and replayed.
        """
        if not kinds or not all(isinstance(kind, type) and issubclass(kind, Event) for kind in kinds):
            given = ", ".join(f"{kind!r:.60}" for kind in kinds) or "nothing"
            raise QuarterstepError(f"on takes classes of event, not {given}", hint="write @level.on(qs.events.Died)")

        def add(function: Handling) -> Handling:
            if not accepts(function, 2):
                message = f"a handler is a function of the world and the event, which {function!r:.60} is not"
                raise QuarterstepError(message, where=caller())
            warn_if_suspended(function)
            self._edit().handlers.append(Handler(kinds, function))
            return function

        return add

    def set_game(
        self,
        title: str,
        *,
        icon: PathLike | None = None,
        font: PathLike | None = None,
        rewind: bool = True,
        debug_keys: bool = True,
    ) -> None:
        """Give the window a game's own title and icon, and its HUD and menus a `.ttf` or `.otf` font.

        `rewind` and `debug_keys` say whether players get rewinding, and the keys from F3 to F7. Set it in the level
        where play begins: this and the next four calls hold in the levels that warps lead to as well.
        """
        name = " ".join(printable(instance("a title", title, str)).split())
        picture = None if icon is None else read_picture(found_path(icon))
        typeface = None if font is None else read_typeface(found_path(font))
        self._draft.change_looks(identity=Identity(name, picture, typeface, bool(rewind), bool(debug_keys)))

    def hud(self, function: Handling) -> Handling:
        """Call `function(hud, world)` on each frame of play, to draw with a `Hud`. Use it as a decorator.

        It must not change the world, since it is not called without a window.
        """
        self._draft.change_looks(huds=(*self._draft.common.looks.huds, hud_function("hud", function)))
        return function

    def hide_hud(self, *parts: str) -> None:
        """Switch off these parts of the built-in HUD, or with no names all of them.

        They are `stars`, `coins`, `red_coins`, `lives`, `health`, `power` (a cap's timer), `clock`, `banner` (the
        level's name), `star_won`, `signs` and `hints`.
        """
        hidden = [choice("a part of the HUD", part, HUD_PARTS) for part in parts or HUD_PARTS]
        self._draft.change_looks(hidden_parts=self._draft.common.looks.hidden_parts.union(hidden))

    def add_screen(
        self,
        name: str,
        heading: str = "",
        text: str = "",
        *,
        items: Mapping[str, str | Callable[[Any], object]] | None = None,
        draw: Callable[[Any, Any], object] | None = None,
    ) -> None:
        """Add a screen for `World.show_screen`. Play stands still behind it. The one named `title` opens first.

        A long `text` rolls. `items` is its menu: for each label, another screen's name, a function of the world, or
        one of `resume`, `back`, `restart`, `new_game`, `moves`, `controls`, `settings` and `quit`. `draw(hud, world)`
        draws more, under the words.
        """
        screen, screens = screen_of(name, heading, text, items, draw), self._draft.common.looks.screens
        if name in screens:
            raise QuarterstepError(f"this level already has a screen named {name!r}")
        self._draft.change_looks(screens={**screens, name: screen})

    def add_pause_item(self, label: str, does: str | Callable[[Any], object]) -> None:
        """Add an item to the pause menu. It `does` what an item of `add_screen` can."""
        item, items = menu_item(label, does), self._draft.common.looks.pause_items
        if label in items:
            raise QuarterstepError(f"the pause menu already has an item {label!r}")
        self._draft.change_looks(pause_items={**items, label: item})

    def keep_progress(self, save: PathLike) -> None:
        """Have `play` keep `world.progress` between runs: under a name in the user's folder, or in a file."""
        self._draft.save = save

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_reader": None}

    def __repr__(self) -> str:
        return f"<Level {self.name!r} under {self.rules} rules>"


def run_by_script(level: Level, entry: Script | Symbol, resolver: SymbolResolver, symbols: Mapping[str, Any]) -> None:
    """Make a level one that a script of its own defines. Its warps may lead to the levels among the symbols."""
    level._draft.run_by(entry, resolver, symbols)
    level._draft.joined = [value._draft for value in symbols.values() if isinstance(value, Level)]


def set_reader(level: Level, read: Callable[[], Level]) -> None:
    """Say how `load_again` is to read a level."""
    level._reader = read


def load_again(level: Level) -> Level:
    """A level as its files now are. Scenery that has gone missing since is an error."""
    fresh = level._reader() if level._reader else level
    for name, where in fresh._draft.resolver.missing.items():
        if name not in level._draft.resolver.missing:
            raise QuarterstepError(f"unknown name {name}", where=where, hint="is the export unfinished?")
    return fresh
