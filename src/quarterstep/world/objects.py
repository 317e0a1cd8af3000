"""The level's moving objects."""

from quarterstep.collision.geometry import Pose
from quarterstep.errors import QuarterstepError, number, sides, triple
from quarterstep.numeric.vectors import Triple, Vec

LEAST_SCALE, MOST_SCALE = 1e-3, 1e3


class Object:
    """A named mesh. Set its pose, and it moves there during the next tick, carrying whatever stands on it."""

    def __init__(self, name: str, pose: Pose) -> None:
        self._name, self._pose, self._removed = name, pose, False

    @property
    def name(self) -> str:
        return self._name

    @property
    def position(self) -> Vec:
        return self._current().position

    @position.setter
    def position(self, position: Triple) -> None:
        self._pose = self._current()._replace(position=triple("position", position))

    @property
    def rotation(self) -> Vec:
        """Pitch, yaw and roll in degrees. Roll about z is applied first, then pitch about x, then yaw about y."""
        return self._current().rotation

    @rotation.setter
    def rotation(self, degrees: Triple) -> None:
        self._pose = self._current()._replace(rotation=triple("rotation", degrees))

    @property
    def scale(self) -> Vec:
        """Along its own axes. One number sets all three."""
        return self._current().scale

    @scale.setter
    def scale(self, factors: float | Triple) -> None:
        x, y, z = (number("scale", factor, LEAST_SCALE, MOST_SCALE) for factor in sides("scale", factors))
        self._pose = self._current()._replace(scale=(x, y, z))

    def _current(self) -> Pose:
        if self._removed:
            raise QuarterstepError(f"the object {self._name!r} is no longer in the world")
        return self._pose

    def __repr__(self) -> str:
        return f"<Object {self._name!r}>"
