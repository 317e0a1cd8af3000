"""What a player can choose, for all games alike."""

from dataclasses import dataclass, field
from typing import Annotated, Self

from msgspec import Meta, Struct

from quarterstep.app.input.bindings import Bindings
from quarterstep.app.storage import Report, Store, config_folder, indented
from quarterstep.envelope import Content, FileKind, convert
from quarterstep.errors import choice
from quarterstep.render.quality import QUALITIES

# The least, the most and the step of each percentage.
RANGES = {"music": (0, 100, 10), "effects": (0, 100, 10), "camera_speed": (25, 250, 25), "field_of_view": (80, 160, 10)}

_FILE = FileKind("settings", layout=indented)


def _range_of(name: str) -> Meta:
    least, most, _ = RANGES[name]
    return Meta(ge=least, le=most)


@dataclass
class Settings:
    music: Annotated[int, _range_of("music")] = 70
    effects: Annotated[int, _range_of("effects")] = 80
    camera_speed: Annotated[int, _range_of("camera_speed")] = 100
    field_of_view: Annotated[int, _range_of("field_of_view")] = 100
    calm_camera: bool = False
    invert_x: bool = False
    invert_y: bool = False
    quality: str = "auto"
    full_screen: bool = False
    bindings: Bindings = field(default_factory=Bindings)

    def encode(self) -> Content:
        return vars(self) | {"bindings": self.bindings.encode()}

    @classmethod
    def decode(cls, content: Content) -> Self:
        """What is not mentioned has its default."""
        bindings = Bindings.decode(convert(content, _SavedBindings).bindings)
        settings = convert(content | {"bindings": bindings}, cls)
        choice("quality", settings.quality, QUALITIES)
        return settings


class _SavedBindings(Struct):
    bindings: dict[str, dict[str, list[str | None]]] = {}  # The names of controls, by device and action.


class SettingsFile:
    def __init__(self, report: Report) -> None:
        self._store = Store(config_folder() / "settings.json", _FILE, report)
        self.settings = self._store.read(Settings.decode) or Settings()
        self._written = self.settings.encode()

    def flush(self) -> None:
        """Write the settings if they have changed."""
        if (now := self.settings.encode()) != self._written:
            self._store.write(now)
            self._written = now
