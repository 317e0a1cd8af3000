"""The camera that follows the character. It rises and swings round what is in its way before it closes in.

Its eye is on a boom from the character's chest. When the boom is short of room, now or where the character is going,
many other directions are priced, and the boom eases toward the cheapest.
"""

import math

import numpy as np

from quarterstep.character.catalog import Action, Does
from quarterstep.collision.surface_types import TYPE_IDS
from quarterstep.level.cameras import Follow
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array
from quarterstep.presentation.camera_subject import CHEST, SOARING, Subject
from quarterstep.presentation.camera_views import Viewpoint, Wishes, backward, half_view
from quarterstep.presentation.chase_view import ChaseView
from quarterstep.presentation.easing import Spring, smoothstep, wrapped

PITCH_RANGE = (-25.0, 80.0)

_DISTANCES = {"follow": 1000, "close": 600, "free_roam": 1250, "boss": 1600, "eight_directions": 1300}
_USUAL_PITCH, _PLANET_PITCH, _FALL_PITCH = 11, 60, 58
_PLANET_BACKING = 0.3  # The share by which it backs off on a small planet.
_STEEPEST = 86

_SWING_STEP = 15
_SWINGS = np.arange(-180, 180, _SWING_STEP)
_LIFTS = np.array([-75, -50, -30, -16, -8, 0, 10, 20, 32, 45, 60, 75])
_GRID_SWINGS, _GRID_LIFTS = (each.ravel().astype(float) for each in np.meshgrid(_SWINGS, _LIFTS, indexing="ij"))
_IS_LOWER = _GRID_LIFTS < 0
_PATH_SHARES = np.linspace(0.15, 0.85, 6)[:, None]

# Prices were tuned with benchmarks/camera.py. A quarter turn costs about as much as losing half of the room.
_GRID_PRICES = 0.55 * np.abs(_GRID_SWINGS / 90) ** 1.3 + 0.42 * np.abs(_GRID_LIFTS / 60) ** 1.3
_LOOKING_UP_PRICE = 0.015  # For each degree,
_WAVERING_PRICE = 0.15 / 90  # as is this.
_SCREENED_PRICE = 0.8

_AHEAD_TICKS = (7, 16)  # It looks at where the character will be after each of these.
_START_WEIGHTS = np.array([1, 0.7, 0.25, 0.25])  # Of the shortages at a boom's `starts` but the first.
_LIKELY = 32  # Directions that are always priced in full.
_ELBOW_ROOM = 110  # It also wants sight of points this far to either side, so that it gives corners a berth.
_ENOUGH = 0.62  # With this share of its distance, it is content.
_CRAMPED = 400  # Nearer than this, the lens widens to keep the character's size,
_WIDEST = 88  # up to so many degrees.
_LEAST_REACH = 120  # From the middle of the picture to its top, at the character, which is 160 tall.
_NEAREST = 190  # With less room than this, it cuts to a direction that has more.
_SHORTEST = 135  # Even if that puts the eye in a wall.
_DAWDLING = 14  # Units a tick.
_LONGEST_STEP = 90  # In one tick, inward.
_PATIENCE = 4  # Ticks for which it lets the character be hidden, rather than jump.
_LEISURE, _HASTE = 22.0, 7.0  # The ticks that a swing takes with room enough, and with none.
_LINGER = 14  # Ticks before it begins to ease out again.


def usual_pitch(subject: Subject) -> float:
    return _USUAL_PITCH + (_PLANET_PITCH - _USUAL_PITCH) * subject.curving


class FollowCamera:
    def __init__(self, settings: Follow) -> None:
        self._settings = settings
        self._heading: float | None = None
        self._swing = Spring(0.0)  # Degrees round from the heading,
        self._lift = Spring(0.0)  # and up from the pitch.
        self._goal = 0.0, 0.0
        self._length = Spring(0.0)
        self._full_length = 1.0
        self._wanted = Spring(0.0)
        self._diving = Spring(0.0)
        self._leading = Spring(1.0)
        self._squeeze = Spring(0.0)
        self._ticks = self._lingering = self._hidden_for = 0
        self._eye = np.zeros(3)
        self._chase = ChaseView()

    @property
    def swing(self) -> float:
        """The degrees by which the picture is turned from the heading."""
        return wrapped(self._swing.value)

    def pitch(self, subject: Subject) -> float:
        return usual_pitch(subject) if self._settings.pitch is None else self._settings.pitch

    def update(self, subject: Subject, wishes: Wishes) -> Viewpoint:
        fov, is_first = self._settings.fov or wishes.fov, self._heading is None
        distance, diving = self._distance(subject) * wishes.zoom, _diving_pitch(subject)
        diving += _pitch_for_lag(subject, wishes.heading)
        if is_first:
            self._wanted.value, self._diving.value = distance, diving
        self._absorb(wishes.heading)
        pitch = self.pitch(subject) + wishes.tilt + self._diving.pull(diving, 8)
        pitch += max(_FALL_PITCH - pitch, 0) * subject.falling
        wanted = self._wanted.pull(distance, 8)
        leading = self._leading.pull(1 - smoothstep((abs(self._goal[0]) + abs(self._goal[1])) / 40), 12)
        boom = _Boom(subject, subject.aim(half_view(fov, wanted), leading), wishes.heading, pitch, wanted)
        if is_first:
            self._jump_to(boom, self._cheapest(boom, from_here=False))
        else:
            self._steer(boom)
        span = boom.span(self._swing.value, self._lift.value)
        self._full_length = math.hypot(*span)
        share = max(self._length.value, _SHORTEST) / self._full_length
        self._eye = subject.lines.pushed_clear(subject.chest + span * share)
        fov += self._widen(fov, math.dist(self._eye, subject.chest), wanted, at_once=is_first)
        usual = Viewpoint(self._eye, subject.chest + boom.aim * share, subject.up, fov)
        view = self._chase.over(usual, subject, wishes.zoom)
        return view if view is usual else _framed(view, subject.chest)

    def _widen(self, fov: float, length: float, wanted: float, *, at_once: bool) -> float:
        widening = _widening(fov, half_view(fov, min(_CRAMPED, 0.8 * wanted)), length)
        self._squeeze.pull(widening, 3 if widening > self._squeeze.value else 14)
        self._squeeze.value = max(widening if at_once else self._squeeze.value, _widening(fov, _LEAST_REACH, length))
        return self._squeeze.value

    def _distance(self, subject: Subject) -> float:
        usual = _DISTANCES[subject.frame.camera_mode] * (1 + _PLANET_BACKING * subject.curving)
        return self._settings.distance or usual

    def _absorb(self, heading: float) -> None:
        """A turn of the heading toward where the picture has already swung moves the picture no further."""
        turn = 0.0 if self._heading is None else wrapped(heading - self._heading)
        self._heading = heading
        self._swing.value = swing = self.swing
        if turn * swing > 0:
            absorbed = math.copysign(min(abs(turn), abs(swing)), swing)
            self._swing.value -= absorbed
            self._goal = self._goal[0] - absorbed, self._goal[1]

    def _jump_to(self, boom: "_Boom", goal: tuple[float, float]) -> None:
        self._goal = goal
        self._swing, self._lift = Spring(goal[0]), Spring(goal[1])
        self._length = Spring(boom.room(*goal))
        self._hidden_for = 0

    def _steer(self, boom: "_Boom") -> None:
        self._ticks += 1
        if self._ticks % 2 or self._hidden_for:  # The search is most of the camera's work.
            self._goal = self._cheapest(boom, from_here=True)
        swing, lift = self._goal
        swing = self._swing.value + wrapped(swing - self._swing.value)
        ticks = _LEISURE
        if any(self._goal):
            least = min(boom.rooms_at(self._swing.value, self._lift.value))
            ticks -= (_LEISURE - _HASTE) * math.sqrt(max(1 - least / (_ENOUGH * boom.wanted), 0))
        self._swing.pull(swing, ticks)
        self._lift.pull(lift, ticks)
        self._reel(boom, swing, lift, ticks)

    def _reel(self, boom: "_Boom", swing: float, lift: float, ticks: float) -> None:
        """Set the boom's length, for the direction that it now has and those that it is about to have."""
        now = self._swing.value, self._lift.value
        span, room = boom.span(*now), boom.room(*now)
        self._length.value *= math.hypot(*span) / self._full_length  # It keeps its share as the full length changes.
        target = room
        for ahead, start in zip(_AHEAD_TICKS, boom.starts[1:], strict=False):
            share = 1 - math.exp(-ahead / ticks)
            later = boom.span(now[0] + (swing - now[0]) * share, now[1] + (lift - now[1]) * share)
            target = min(target, max(boom.subject.lines.room(start, later), _CRAMPED) + 14 * (ahead - _AHEAD_TICKS[0]))
        target = max(target, min(_CRAMPED, self._length.value))
        is_closing = target < self._length.value - 1
        self._lingering = _LINGER if is_closing and target < boom.wanted * 0.95 else max(self._lingering - 1, 0)
        if self._lingering and not is_closing and self._length.value > _CRAMPED:
            target = self._length.value
        length = self._length.pull(target, 6 if is_closing else 16)
        if room >= max(length, _NEAREST):
            self._hidden_for = 0
        else:
            self._recover(boom, span, room)

    def _recover(self, boom: "_Boom", span: Array, room: float) -> None:
        """Something is in the way after all. Step in past it, wait a moment for it to go by, or cut."""
        length = self._length.value
        is_a_step = length <= room or (length - room <= _LONGEST_STEP and room >= _NEAREST)
        eye = boom.subject.chest + span * (length / math.hypot(*span))
        if not is_a_step and self._hidden_for < _PATIENCE and boom.subject.lines.joins(self._eye, eye):
            self._hidden_for += 1
        elif room >= _NEAREST or boom.room(*self._goal) < room + _LONGEST_STEP:
            self._length.value = min(length, room)
            self._hidden_for = 0
        else:
            self._jump_to(boom, self._nearest_with_room(boom))

    def _nearest_with_room(self, boom: "_Boom") -> tuple[float, float]:
        rooms = boom.subject.lines.rooms(boom.subject.chest, boom.grid_spans())
        away = np.hypot(wrapped(_GRID_SWINGS - self._swing.value), _GRID_LIFTS - self._lift.value)
        best = int(np.argmin(away - np.minimum(rooms, 1.5 * _NEAREST)))
        return float(_GRID_SWINGS[best]), float(_GRID_LIFTS[best])

    def _cheapest(self, boom: "_Boom", *, from_here: bool) -> tuple[float, float]:
        """The swing and the lift to make for."""
        is_home = abs(self._swing.value) + abs(self._lift.value) < 10
        if is_home and (boom.is_content() or boom.is_not_looked_over()):
            return 0.0, 0.0
        spans = boom.grid_spans()
        rooms = boom.subject.lines.rooms(boom.subject.chest, spans)
        shortages = boom.shortage(rooms)
        costs = shortages + _GRID_PRICES + _LOOKING_UP_PRICE * np.maximum(-(boom.pitch + _GRID_LIFTS), 0) * _IS_LOWER
        if from_here:
            costs += self._travel_prices(shortages)
        # The other prices take most of the rays. They only add, so they are found only for directions that can win.
        order = np.argsort(costs)
        likely, others = order[:_LIKELY], order[_LIKELY:]
        costs[likely] += boom.further_prices(spans[likely], rooms[likely])
        if len(others := others[costs[others] <= costs[likely].min()]):
            costs[others] += boom.further_prices(spans[others], rooms[others])
        best = int(np.argmin(costs))
        return float(_GRID_SWINGS[best]), float(_GRID_LIFTS[best])

    def _travel_prices(self, shortages: Array) -> Array:
        """For each direction: the shortage of room on the way there, and a little for a change of mind."""
        swing, lift = self._swing.value, self._lift.value
        turns, rises = wrapped(_GRID_SWINGS - swing), _GRID_LIFTS - lift
        columns = np.rint((swing + turns * _PATH_SHARES + 180) / _SWING_STEP).astype(int) % len(_SWINGS)
        rows = np.rint(np.interp(lift + rises * _PATH_SHARES, _LIFTS, np.arange(len(_LIFTS)))).astype(int)
        on_the_way = shortages[columns * len(_LIFTS) + rows].mean(axis=0)
        from_goal = np.hypot(wrapped(_GRID_SWINGS - self._goal[0]), _GRID_LIFTS - self._goal[1])
        prices: Array = np.minimum(np.hypot(turns, rises) / 45, 1.5) * on_the_way + _WAVERING_PRICE * from_goal
        return prices


class _Boom:
    """One tick's choice of places for the eye."""

    def __init__(self, subject: Subject, aim: Array, heading: float, pitch: float, wanted: float) -> None:
        self.subject = subject
        self.aim = aim
        self.pitch = pitch
        self.wanted = wanted
        self._heading = heading
        self._backing = 1 if subject.velocity @ backward(subject.axes, heading, 0) > 0 else 0
        side = backward(subject.axes, heading + 90, 0) * _ELBOW_ROOM
        moves = *(self._move_in(ticks) for ticks in _AHEAD_TICKS), side, -side
        self.starts = [subject.chest, *map(self._reached, moves)]  # The chest now and soon, and either side of it.

    def span(self, swing: float, lift: float) -> Array:
        """From the chest to the eye, at full length."""
        pitch = min(max(self.pitch + lift, -_STEEPEST), _STEEPEST)
        return self.aim + backward(self.subject.axes, self._heading + swing, pitch) * self.wanted

    def grid_spans(self) -> Array:
        """`span` for each direction that is priced."""
        yaws = np.radians(self._heading + _GRID_SWINGS)
        pitches = np.radians(np.clip(self.pitch + _GRID_LIFTS, -_STEEPEST, _STEEPEST))
        ways = np.array([-np.cos(pitches) * np.sin(yaws), np.sin(pitches), -np.cos(pitches) * np.cos(yaws)])
        spans: Array = self.aim + (self.subject.axes @ ways).T * self.wanted
        return spans

    def room(self, swing: float, lift: float) -> float:
        return self.subject.lines.room(self.subject.chest, self.span(swing, lift))

    def rooms_at(self, swing: float, lift: float) -> Array:
        span = self.span(swing, lift)
        return np.array([self.subject.lines.room(start, span) for start in self.starts])

    def shortage(self, rooms: Array) -> Array:
        """The price of having only so much room."""
        enough = _ENOUGH * self.wanted
        cramped = min(_CRAMPED, enough)
        return 1.3 * np.maximum(1 - rooms / enough, 0) ** 1.5 + 4 * np.maximum(1 - rooms / cramped, 0) ** 2

    def further_prices(self, spans: Array, from_chest: Array) -> Array:
        """For spans with so much room from the chest: what comes of the other starts, and of thin things."""
        rooms = np.array([from_chest, *(self.subject.lines.rooms(start, spans) for start in self.starts[1:])])
        prices: Array = _START_WEIGHTS @ self.shortage(rooms[1:]) + self.cutting_in(rooms)
        return prices + self.screening(spans, from_chest)

    def cutting_in(self, rooms: Array) -> Array:
        """The price of room that is about to be lost faster than the character moves, as when an edge comes between."""
        losses = [rooms[0] - rooms[n] - 1.1 * math.dist(self.starts[0], self.starts[n]) * self._backing for n in (1, 2)]
        prices: Array = np.clip(np.maximum(*losses) / self.wanted, 0, 0.3)
        return prices

    def screening(self, spans: Array, rooms: Array) -> Array:
        """The price of a thin thing in between. That counts only if the character is slow enough to stay behind it."""
        price = _SCREENED_PRICE * (1 - smoothstep(math.hypot(*self.subject.drift) / _DAWDLING))
        if not price:
            return np.zeros(len(spans))
        return np.where(self.subject.lines.rooms(self.subject.chest, spans, heeds_thin=True) < rooms, price, 0)

    def is_content(self) -> bool:
        rooms = self.rooms_at(0, 0)
        prices = self.cutting_in(rooms) + self.screening(self.span(0, 0)[None], rooms[:1])
        return bool(rooms.min() >= _ENOUGH * self.wanted and not prices.any())

    def is_not_looked_over(self) -> bool:
        """Whether what is behind is of the surface type that asks for that, and leaves room to close in."""
        hit = self.subject.frame.terrain.ray_cast(self.subject.chest, self.span(0, 0), self.wanted, camera=True)
        return bool(hit and hit.surface.type == TYPE_IDS["wall_misc"] and hit.distance > 1.4 * _NEAREST)

    def _move_in(self, ticks: int) -> Array:
        """Where the character is going. In the air it comes down, as far as the floor."""
        subject, body = self.subject, self.subject.frame.body
        if not body.does & Does.FLIES or body.action in SOARING:
            return subject.velocity * ticks
        up = subject.own_axes[:, 1]
        rise = float(subject.velocity @ up)
        height = max(rise * ticks - 2 * ticks * ticks, -75 * ticks, body.floor_height - body.y)
        return (subject.velocity - rise * up) * ticks + height * up

    def _reached(self, move: Array) -> Array:
        """The end of a move from the chest, short of any wall."""
        length = math.hypot(*move)
        if length < 1:
            return self.subject.chest
        return self.subject.chest + move * (self.subject.lines.room(self.subject.chest, move, 45) / length)


def _widening(fov: float, reach: float, length: float) -> float:
    """The degrees to add to a field of view, for the picture to reach so far from its middle at the character."""
    return max(min(2 * math.degrees(math.atan2(reach, length)), _WIDEST) - fov, 0)


def _framed(view: Viewpoint, chest: Array) -> Viewpoint:
    """Keep the character in a view that looks along its course: by widening the lens, and then by turning."""
    ahead = normalized(view.focus - view.eye)
    top = normalized(view.up - ahead * (view.up @ ahead))
    span, distance = chest - view.eye, math.dist(chest, view.eye)
    body = math.atan2(CHEST, distance)
    rise = math.atan2(span @ top, span @ ahead)
    fov = max(view.fov + _widening(view.fov, _LEAST_REACH, distance), min(2 * math.degrees(abs(rise) + body), _WIDEST))
    half_angle = math.radians(fov / 2)
    ahead, top = _turned_to_within(max(half_angle - body, 0), span, ahead, top)
    ahead, _ = _turned_to_within(half_angle, span, ahead, np.cross(ahead, top))
    return Viewpoint(view.eye, view.eye + ahead * math.dist(view.focus, view.eye), top, fov)


def _turned_to_within(radians: float, span: Array, ahead: Array, side: Array) -> tuple[Array, Array]:
    """Two axes, turned in their plane by as little as brings the first so near to a span's direction."""
    angle = math.atan2(span @ side, span @ ahead)
    turn = angle - min(max(angle, -radians), radians)
    return ahead * math.cos(turn) + side * math.sin(turn), side * math.cos(turn) - ahead * math.sin(turn)


def _pitch_for_lag(subject: Subject, heading: float) -> float:
    """The picture's up trails the character's, which would put a runner back on the horizon of a small planet."""
    lag = -float(subject.own_axes[:, 1] @ backward(subject.axes, heading, 0))
    return min(max(math.degrees(lag), 0), 20) * subject.curving


def _diving_pitch(subject: Subject) -> float:
    """Deep under water it looks the way that the swimmer points."""
    body = subject.frame.body
    swims = body.does & (Does.SWIMS | Does.SUNK) == Does.SWIMS
    if swims and body.action != Action.PLUNGE and body.y < body.water_level - 300:
        return -12 - body.pitch * 120 / 0x10000
    return 0.0
