"""Things that take the character elsewhere."""

from typing import Any, ClassVar

from quarterstep.errors import QuarterstepError, suggest
from quarterstep.library.models import carving, fixtures
from quarterstep.library.thing import Thing
from quarterstep.numeric.portable import distance, hypotenuse
from quarterstep.objects.fields import field
from quarterstep.objects.scripted import in_python
from quarterstep.world.player import Player
from quarterstep.world.world import World

_AT_THE_START = 8  # The character is this near to where it came in only when it has just done so.


def _destination(what: str, value: Any) -> Any:
    if not (isinstance(value, str) or (isinstance(value, tuple) and [type(part) for part in value] == [str, str])):
        raise QuarterstepError(f"a warp cannot lead to {value!r:.60}", hint="give an entrance's name, a Level, or both")
    return value


class Warp(Thing):
    """An unseen cylinder that warps whoever comes into it. Arriving inside one does not set it off."""

    to = field("", check=_destination)
    """The name of an entrance; another level; or a pair of a level and an entrance there."""
    radius = field(100.0)
    """Of the cylinder in which it acts."""
    _inside = field(False)

    wake_range = 3000
    _before_player = True
    _SPAN: ClassVar[tuple[float, float]] = -100, 160  # The heights of the feet at which they are inside.
    _TAKING = 1

    def start(self, world: World) -> None:
        self._check_destination(world)

    def update(self, world: World) -> None:
        if self.action == self._TAKING:
            if not self._services.warp_is_pending:
                self.action, self.holds_player, self._inside = 0, False, False
                self._reset()
            else:
                return
        was_inside, self._inside = self._inside, self._contains(world.player)
        if self._inside and not was_inside and not self._services.warp_is_pending:
            if distance(world.player.position, self._services.player_start) < _AT_THE_START:
                self.on_arrive(world)
            else:
                self.on_enter(world)

    def on_enter(self, world: World) -> None:
        """The character came in. By default it stops, and the warp begins."""
        world.emit("warp", self.position)
        world.player.speed = 0
        self._take(world)

    def on_arrive(self, world: World) -> None:
        """A warp or a respawn has put the character inside."""

    def _take(self, world: World) -> None:
        self._go(world)
        self.action, self.holds_player = self._TAKING, True

    def _reset(self) -> None:
        """Undo what taking the character did."""

    def _contains(self, player: Player) -> bool:
        x, y, z = (part / self.size for part in self.to_own(player.position))
        return hypotenuse.call(x, z, 0) < self.radius and self._SPAN[0] <= y <= self._SPAN[1]

    @in_python
    def _check_destination(self, world: World) -> None:
        level, entrance = self._place_names(world)
        if level not in self._services.levels:
            message = f"{self.name} leads to the level {level!r}, which is not joined to this one"
            raise QuarterstepError(message, where=self._source(), hint="give the Level itself")
        if self.to and not (entrance and self._services.levels.is_made(level)):
            return  # It is checked when it is taken, so that the level need not be made before then.
        if entrance not in (entrances := self._services.levels[level].entrances):
            message = f"{self.name} leads to the entrance {entrance!r}, which {level!r} does not have"
            raise QuarterstepError(message, where=self._source(), hint=suggest(entrance, entrances) or "set its `to`")

    def _place_names(self, world: World) -> tuple[str, str]:
        return (world.level_name, self.to) if isinstance(self.to, str) else self.to

    def _go(self, world: World) -> None:
        level, entrance = self._place_names(world)
        self._services.warp_to(level, entrance, self._source())


class Teleporter(Warp):
    """A pad that warps whoever stands still on it."""

    radius = 85.0
    model: ClassVar[Any] = fixtures.pad()
    _still = field(-1)  # How long the character has stood on it, if it walked on.
    _SPAN = -50, 100
    _PATIENCE = 8

    def on_enter(self, world: World) -> None:
        self._still = 0

    def update(self, world: World) -> None:
        super().update(world)
        if not self._inside:
            self._still = -1
        elif self._still >= 0:
            self._still = self._still + 1 if world.player.action == "idle" else 0
            if self._still >= self._PATIENCE:
                self._still = -1
                super().on_enter(world)


class Pipe(Warp):
    """Swallows whoever stands on its mouth. An entrance at its foot or on its top springs the character out."""

    radius = 80.0
    model = fixtures.pipe()
    collision = carving.drum(fixtures.PIPE_RADIUS, 0, fixtures.PIPE_HEIGHT, 8, carving.COPPER)
    _HEIGHT: ClassVar[float] = fixtures.PIPE_HEIGHT
    _SPAN = -10, _HEIGHT + 10
    _SPRING = 11, 44  # Forward and up.

    def on_enter(self, world: World) -> None:
        super().on_enter(world)
        self.solid = False
        world.player.start("fall")
        world.player.speed = 0
        world.player.move_to(self.to_world((0, self.to_own(world.player.position)[1], 0)))

    def on_arrive(self, world: World) -> None:
        player = world.player
        player.move_to(self.to_world((0, self._HEIGHT * self.size + 1, 0)))
        player.start("fall")
        player.speed, player.vertical_speed = self._SPRING[0] * self.size, self._SPRING[1]

    def _reset(self) -> None:
        self.solid = True
