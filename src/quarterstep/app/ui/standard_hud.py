"""The built-in HUD: counters, health, the race clock, titles, signs and notices. It draws as a game's own does."""

import math
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PIL import Image

from quarterstep.app.saves import stars_of
from quarterstep.app.timeline import REWIND_TICKS
from quarterstep.app.ui import hud_pictures as pictures
from quarterstep.app.ui.canvas import PALE, KeyLabel, TextRun, with_keys
from quarterstep.app.ui.hud import Hud
from quarterstep.app.ui.notices import Notices
from quarterstep.app.ui.widgets import ICON_SIDE
from quarterstep.state.body import WEDGE
from quarterstep.world import events
from quarterstep.world.frame import Frame

_GAP = 16
_ICONS = {"stars": "star", "coins": "coin", "red_coins": "red_coin", "lives": "heart"}
_FADE, _POP = 0.3, 0.2  # Seconds, as are the next.
_TITLE, _BANNER, _HINT, _FULL_HEALTH = 3.2, 4, 10, 1.5
_LONGEST_SIGN = 4000
_POWER_COLORS = {"wing": "#ff8a5c", "metal": "#cfd8ea", "vanish": "#9be3ff"}
_POWER_DROP = 92  # Below the lives and the race clock.
_LAST_POWER_TICKS = 90
_HINTS = "{move} Move    {jump} Jump    {help} Moves    {pause} Menu"
_AFTER_FAULT = "Fix the file and save it to go on, or rewind with {rewind} or restart with {restart}"
_WITHOUT_REWIND = "Fix the file and save it to go on, or restart with {restart}"
_AFTER_LOAD_ERROR = "The last good level is still running. Fix the file and save it to go on with the new one."
_SURFACE_CUES = (
    events.CameraModeChanged,
    events.Died,
    events.InstantWarp,
    events.LookUpSpot,
    events.MusicCue,
    events.PaintingEntered,
    events.PaintingRippled,
    events.TimerStarted,
    events.TimerStopped,
    events.WarpFloor,
)


def detail_of(event: events.Event) -> str | None:
    """Tell a game's maker of a death, and of what a surface asks for, since nothing else would show it."""
    return repr(event).removesuffix("()") if isinstance(event, _SURFACE_CUES) else None


def spoken(name: object) -> str:
    """A name as a heading: `castle_grounds` becomes `Castle Grounds`, and one with capitals stays as it is."""
    text = "" if name is None else str(name)
    return " ".join(word.capitalize() for word in text.replace("_", " ").split()) if text.islower() else text


def clock_reading(ticks: int, *, running: bool) -> str:
    minutes, hundredths = divmod(ticks * 100 // 30, 6000)
    reading = f"{minutes}:{hundredths // 100:02}.{hundredths % 100:02}"
    return reading[:-1] if running else reading


class Told(NamedTuple):
    """What only events have told of, as of a tick."""

    tick: int
    place: tuple[str, int]
    sign: str = ""
    red_coins: object = 0


@dataclass(frozen=True)
class _Picture:
    """One of `hud_pictures`, as a function of the pixels to a unit that is equal to another with the same content."""

    paint: Callable[..., Image.Image]
    content: tuple[Hashable, ...]

    def __call__(self, unit: float) -> Image.Image:
        return self.paint(unit, *self.content)


def _picture(paint: Callable[..., Image.Image], *content: Hashable) -> _Picture:
    return _Picture(paint, content)


class StandardHud:
    """`label` names the key or button of an action."""

    def __init__(self, frame: Frame, notices: Notices, label: KeyLabel) -> None:
        self._frame = frame
        self._notices = notices
        self._label = label
        self._history: deque[Told] = deque(maxlen=REWIND_TICKS + 1)
        self.seconds = 0.0  # Of play.
        self._words_height = 0.0
        self._since: dict[str, tuple[object, float]] = {}
        self._longest_power = 0
        self._star = ""
        self._star_time = -float(_BANNER)
        self.shows_details = False
        self.forget()

    @property
    def told(self) -> Told:
        return self._history[-1]

    def forget(self) -> None:
        """The area's objects have started afresh."""
        self._history.clear()
        self._history.append(Told(self._frame.tick, self._place()))

    def rewind(self) -> None:
        while len(self._history) > 1 and self.told.tick > self._frame.tick:
            self._history.pop()

    def tick(self, happened: Sequence[events.Event]) -> None:
        told = self.told if self.told.place == self._place() else Told(0, self._place())
        for event in happened:
            match event:
                case events.Emitted("say", _, text):
                    told = told._replace(sign="" if text is None else str(text)[:_LONGEST_SIGN])
                case events.Emitted("red_coin", _, count):
                    told = told._replace(red_coins=count)
                case events.Emitted("star", _, name):
                    self._star = spoken(name)
                    self._star_time = self.seconds
            if self.shows_details and (detail := detail_of(event)):
                self._notices.announce(detail)
        if told != self.told:
            self._history.append(told._replace(tick=self._frame.tick))

    def counters(self) -> dict[str, str]:
        """Those that the level uses, and has not hidden."""
        progress = self._frame.progress
        counts = {
            "stars": len(stars_of(progress)) if isinstance(progress.get("stars"), tuple) else progress.get("stars"),
            "coins": progress.get("coins"),
            "red_coins": self.told.red_coins or None,
            "lives": progress.get("lives"),
        }
        return {
            name: f"{count:.9g}"
            for name, count in counts.items()
            if isinstance(count, int | float) and self._shows(name)
        }

    def draw(self, hud: Hud, seconds: float, *, paused: bool) -> None:
        """Under the menu, only the counters stay."""
        self.seconds += 0 if paused else seconds
        self._words_height = 0
        self._draw_counters(hud)
        if not paused:
            self._draw_gauges(hud)
            self._draw_powers(hud)
            self._draw_headings(hud)
            self._draw_words(hud)

    def draw_notices(self, hud: Hud) -> None:
        player, rise = self._frame.player, self._words_height
        notices = list(self._notices.showing.items())
        if self.shows_details:
            x, y, z = map(round, player.position)
            notices.append((f"{player.action}   speed {self._frame.body.speed:.1f}   at {x}, {y}, {z}", (1, PALE)))
        for text, (left, color) in reversed(notices):
            note = _picture(pictures.note, (TextRun(text),), color)
            rise += 4 + hud.picture(note, "bottom_left", offset=(0, -rise), opacity=left / _FADE)[1]

    def draw_problem(self, hud: Hud, *, load_error: str, fault: str) -> None:
        if text := load_error or fault:
            heading = "The level cannot be loaded" if load_error else "The game has raised an error"
            after_fault = _WITHOUT_REWIND if "rewind" in self._frame.looks.withheld else _AFTER_FAULT
            advice = with_keys(after_fault if fault else _AFTER_LOAD_ERROR, self._label)
            hud.picture(_picture(pictures.problem, heading, text, advice), "top")

    def _shows(self, part: str) -> bool:
        return part not in self._frame.looks.hidden_parts

    def _place(self) -> tuple[str, int]:
        return self._frame.level_name, self._frame.area

    def _age(self, what: str, value: object, at_first: float = 0) -> float:
        """The seconds for which something has had this value."""
        known, since = self._since.setdefault(what, (value, self.seconds - at_first))
        if known != value:
            self._since[what] = value, (since := self.seconds)
        return self.seconds - since

    def _draw_counters(self, hud: Hud) -> None:
        down = -4.0
        for name, count in self.counters().items():
            scale = 1 + 0.25 * max(1 - self._age(name, count, _POP) / _POP, 0)
            if name == "lives":
                width, _ = hud.text(count, "top_right", offset=(0, -4), size=29, scale=scale)
                hud.picture(_ICONS[name], "top_right", offset=(-width, -4), scale=scale)
            else:
                hud.text(count, offset=(ICON_SIDE - 2, down), size=29, scale=scale)
                down += hud.picture(_ICONS[name], offset=(0, down), scale=scale)[1]

    def _draw_gauges(self, hud: Hud) -> None:
        frame, wedges = self._frame, self._frame.body.health // WEDGE
        age = self._age("health", wedges, _FULL_HEALTH)
        opacity = 1 if wedges < pictures.FULL_WEDGES else (_FULL_HEALTH - age) / _FADE
        if opacity > 0 and self._shows("health"):
            scale = 1 + 0.2 * max(1 - age / _POP, 0)
            hud.picture(_picture(pictures.gauge, wedges), "top", opacity=opacity, scale=scale)
        if frame.race_ticks and self._shows("clock"):
            running = frame.race_is_running
            clock = _picture(pictures.clock, clock_reading(frame.race_ticks, running=running), running)
            hud.picture(clock, "top_right", offset=(0, 46 if "lives" in self.counters() else 0))

    def _draw_powers(self, hud: Hud) -> None:
        """The names of the caps that are worn, over a bar of the time that they have left. It blinks near the end."""
        player = self._frame.player
        powers, left = player.powers, player.power_ticks
        self._longest_power = max(self._longest_power, left) if powers else 0
        if not (left and powers and self._shows("power")):
            return
        opacity = 0.45 if left < _LAST_POWER_TICKS and left % 10 < 5 else 1
        label = f"{' + '.join(map(spoken, powers))}  {math.ceil(left / 30)}"
        _, height = hud.text(label, "top_right", offset=(0, _POWER_DROP), size=20, opacity=opacity)
        share, color = left / self._longest_power, _POWER_COLORS[powers[0]]
        hud.bar(share, "top_right", offset=(0, _POWER_DROP + height), size=(150, 12), color=color, opacity=opacity)

    def _draw_headings(self, hud: Hud) -> None:
        name = self._frame.level_name
        age, won = self._age("level", name), self.seconds - self._star_time
        if won < _BANNER and self._shows("star_won"):
            scale = 1 - 0.5 * max(1 - won / _FADE, 0) ** 2
            banner = _picture(pictures.banner, self._star)
            hud.picture(banner, "top", offset=(0, 80), opacity=_fading(won, _BANNER), scale=scale)
        elif age < _TITLE and name != "level" and self._shows("banner"):  # "level" is no name of its own.
            drop = 72 + 14 * max(1 - age / (2 * _FADE), 0) ** 2
            hud.picture(_picture(pictures.title, spoken(name)), "top", offset=(0, drop), opacity=_fading(age, _TITLE))

    def _draw_words(self, hud: Hud) -> None:
        opacity = self._age("sign", self.told.sign) / _POP
        if self._frame.dialogue or self._frame.prompt:  # They are drawn in the same place.
            return
        if self.told.sign.strip() and self._shows("signs"):
            sign = _picture(pictures.sign, with_keys(self.told.sign.strip(), self._label))
            _, height = hud.picture(sign, "bottom", offset=(0, -_GAP), opacity=opacity)
            self._words_height = height + 1.5 * _GAP  # Notices keep above it.
        elif self.seconds < _HINT and self._shows("hints"):
            hints = _picture(pictures.note, with_keys(_HINTS, self._label))
            hud.picture(hints, "bottom_right", opacity=_fading(self.seconds, _HINT))


def _fading(age: float, life: float) -> float:
    return min(age, life - age) / _FADE
