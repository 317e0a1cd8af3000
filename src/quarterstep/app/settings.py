"""What a player can choose, for all games alike."""

from dataclasses import dataclass, field
from typing import Any, Self

from quarterstep.app.input.bindings import Bindings
from quarterstep.app.storage import Report, Store, config_folder
from quarterstep.errors import choice, instance, integer
from quarterstep.render.quality import QUALITIES

# The least, the most and the step of each percentage.
RANGES = {"music": (0, 100, 10), "effects": (0, 100, 10), "camera_speed": (25, 250, 25)}
_SWITCHES = ("invert_x", "invert_y", "full_screen")


@dataclass
class Settings:
    music: int = 70
    effects: int = 80
    camera_speed: int = 100
    invert_x: bool = False
    invert_y: bool = False
    quality: str = "auto"
    full_screen: bool = False
    bindings: Bindings = field(default_factory=Bindings)

    def encode(self) -> dict[str, Any]:
        return vars(self) | {"bindings": self.bindings.encode()}

    @classmethod
    def decode(cls, document: dict[str, Any]) -> Self:
        """What is not mentioned has its default."""
        data = cls().encode() | document
        values: dict[str, Any] = {name: integer(name, data[name], low, high) for name, (low, high, _) in RANGES.items()}
        values |= {name: instance(name, data[name], bool) for name in _SWITCHES}
        quality = choice("quality", data["quality"], QUALITIES)
        return cls(**values, quality=quality, bindings=Bindings.decode(data["bindings"]))


class SettingsFile:
    def __init__(self, report: Report) -> None:
        self._store = Store(config_folder() / "settings.json", "settings", report)
        self.settings = self._store.read(Settings.decode) or Settings()
        self._written = self.settings.encode()

    def flush(self) -> None:
        """Write the settings if they have changed."""
        if (now := self.settings.encode()) != self._written:
            self._store.write(now)
            self._written = now
