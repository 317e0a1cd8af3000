"""What is drawn over the game: counters, health, the race clock, titles, signs and notices."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from quarterstep.app.saves import stars_of
from quarterstep.app.timeline import REWIND_TICKS
from quarterstep.app.ui import hud_pictures as pictures
from quarterstep.app.ui.canvas import GOLD, PALE, Color, TextRun, with_keys
from quarterstep.app.ui.overlay import Overlay
from quarterstep.errors import warn
from quarterstep.state.body import WEDGE
from quarterstep.world import events
from quarterstep.world.frame import Frame

KeyLabel = Callable[[str], str | None]

_MARGIN = 16
_FADE, _POP = 0.3, 0.2  # Seconds, as are the next.
_NOTICE, _WARNING, _TITLE, _BANNER, _HINT, _FULL_HEALTH = 2.5, 12, 3.2, 4, 10, 1.5
_MOST_NOTICES, _LONGEST_SIGN = 4, 4000
_HINTS = "{move} Move    {jump} Jump    {help} Moves    {pause} Menu"
_AFTER_FAULT = "Fix the file and save it to go on, or rewind with {rewind} or restart with {restart}"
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


class Notices:
    """Short messages that come and go. They can be given before there is a window."""

    def __init__(self) -> None:
        self.showing: dict[str, tuple[float, Color]] = {}  # The seconds that each has left.

    def announce(self, text: str, seconds: float = _NOTICE, color: Color = PALE) -> None:
        self.showing = dict([*self.showing.items(), (text, (seconds, color))][-_MOST_NOTICES:])

    def warn(self, text: str) -> None:
        warn(text)
        self.announce(text, _WARNING, GOLD)

    def age(self, seconds: float) -> None:
        showing = list(self.showing.items())
        self.showing = {text: (left - seconds, color) for text, (left, color) in showing if left > seconds}


class Hud:
    """`label` names the key or button of an action."""

    def __init__(self, frame: Frame, notices: Notices, label: KeyLabel) -> None:
        self._frame = frame
        self._notices = notices
        self._label = label
        self._history: deque[Told] = deque(maxlen=REWIND_TICKS + 1)
        self._now = self._words_height = 0.0
        self._since: dict[str, tuple[object, float]] = {}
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
                    self._star_time = self._now
            if self.shows_details and (detail := detail_of(event)):
                self._notices.announce(detail)
        if told != self.told:
            self._history.append(told._replace(tick=self._frame.tick))

    def counters(self) -> dict[str, str]:
        """Those that the level uses."""
        progress = self._frame.progress
        counts = {
            "stars": len(stars_of(progress)) if isinstance(progress.get("stars"), tuple) else progress.get("stars"),
            "coins": progress.get("coins"),
            "red_coins": self.told.red_coins or None,
            "lives": progress.get("lives"),
        }
        return {name: f"{count:.9g}" for name, count in counts.items() if isinstance(count, int | float)}

    def draw(self, overlay: Overlay, seconds: float, *, paused: bool) -> None:
        """Under the menu, only the counters stay."""
        self._now += 0 if paused else seconds
        self._words_height = 0
        self._draw_counters(overlay)
        if not paused:
            self._draw_gauges(overlay)
            self._draw_headings(overlay)
            self._draw_words(overlay)

    def draw_notices(self, overlay: Overlay) -> None:
        player, rise = self._frame.player, _MARGIN + self._words_height
        notices = list(self._notices.showing.items())
        if self.shows_details:
            x, y, z = map(round, player.position)
            notices.append((f"{player.action}   speed {self._frame.body.speed:.1f}   at {x}, {y}, {z}", (1, PALE)))
        for text, (left, color) in reversed(notices):
            line = (TextRun(text),)
            rise += 4 + overlay.show(
                pictures.note, line, color, anchor=(0, 1), shift=(_MARGIN, -rise), opacity=left / _FADE
            )

    def draw_problem(self, overlay: Overlay, *, load_error: str, fault: str) -> None:
        if text := load_error or fault:
            heading = "The level cannot be loaded" if load_error else "The game has raised an error"
            advice = with_keys(_AFTER_FAULT if fault else _AFTER_LOAD_ERROR, self._label)
            overlay.show(pictures.problem, heading, text, advice, anchor=(0.5, 0), shift=(0, _MARGIN))

    def _place(self) -> tuple[str, int]:
        return self._frame.level_name, self._frame.area

    def _age(self, what: str, value: object, at_first: float = 0) -> float:
        """The seconds for which something has had this value."""
        known, since = self._since.setdefault(what, (value, self._now - at_first))
        if known != value:
            self._since[what] = value, (since := self._now)
        return self._now - since

    def _draw_counters(self, overlay: Overlay) -> None:
        down = _MARGIN - 4.0
        for name, count in self.counters().items():
            scale = 1 + 0.25 * max(1 - self._age(name, count, _POP) / _POP, 0)
            side, shift = (1, (-_MARGIN, _MARGIN - 4.0)) if name == "lives" else (0, (_MARGIN, down))
            down += overlay.show(pictures.counter, name, count, anchor=(side, 0), shift=shift, scale=scale)

    def _draw_gauges(self, overlay: Overlay) -> None:
        frame, wedges = self._frame, self._frame.body.health // WEDGE
        age = self._age("health", wedges, _FULL_HEALTH)
        opacity = 1 if wedges < pictures.FULL_WEDGES else (_FULL_HEALTH - age) / _FADE
        scale = 1 + 0.2 * max(1 - age / _POP, 0)
        overlay.show(pictures.gauge, wedges, anchor=(0.5, 0), shift=(0, _MARGIN), opacity=opacity, scale=scale)
        if frame.race_ticks:
            running = frame.race_is_running
            shift = -_MARGIN, _MARGIN + (46 if "lives" in frame.progress else 0)
            overlay.show(
                pictures.clock, clock_reading(frame.race_ticks, running=running), running, anchor=(1, 0), shift=shift
            )

    def _draw_headings(self, overlay: Overlay) -> None:
        name = self._frame.level_name
        age, won = self._age("level", name), self._now - self._star_time
        if won < _BANNER:
            scale = 1 - 0.5 * max(1 - won / _FADE, 0) ** 2
            overlay.show(pictures.banner, self._star, anchor=(0.5, 0.22), opacity=_fading(won, _BANNER), scale=scale)
        elif name != "level":  # It has no name of its own.
            shift = 0, 14 * max(1 - age / (2 * _FADE), 0) ** 2
            overlay.show(pictures.title, spoken(name), anchor=(0.5, 0.2), shift=shift, opacity=_fading(age, _TITLE))

    def _draw_words(self, overlay: Overlay) -> None:
        opacity = self._age("sign", self.told.sign) / _POP
        if self._frame.dialogue or self._frame.prompt:  # They have the foot of the screen.
            return
        if self.told.sign.strip():
            text = with_keys(self.told.sign.strip(), self._label)
            height = overlay.show(pictures.sign, text, anchor=(0.5, 1), shift=(0, -2 * _MARGIN), opacity=opacity)
            self._words_height = height + 1.5 * _MARGIN  # Notices keep above it.
        elif self._now < _HINT:
            hints, shift = with_keys(_HINTS, self._label), (-_MARGIN, -_MARGIN)
            overlay.show(pictures.note, hints, anchor=(1, 1), shift=shift, opacity=_fading(self._now, _HINT))


def _fading(age: float, life: float) -> float:
    return min(age, life - age) / _FADE
