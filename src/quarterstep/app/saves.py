"""Keeps a world's progress between runs."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from quarterstep.app.storage import Report, Store, config_folder, indented
from quarterstep.envelope import Content, FileKind, convert
from quarterstep.errors import QuarterstepError
from quarterstep.files import PathLike
from quarterstep.objects.fields import plain

_FILE = FileKind("save", layout=indented)
_TICKS_BETWEEN_WRITES = 60  # Except for a star, which is written at once.


class _SavedGame(Struct):
    progress: dict[str, object]


def save_path(save: PathLike) -> Path:
    """Text with no dot or slash is a name, which stands for a file in the user's folder. All else is a path."""
    if not isinstance(save, str | os.PathLike) or not str(save).strip() or "\0" in str(save):
        raise QuarterstepError(f"a save is a name or a path, not {save!r:.80}", hint='write save="my-game"')
    if isinstance(save, str) and not re.search(r"[./\\]", save):
        return config_folder() / "saves" / (re.sub(r'[<>:"|?*\x00-\x1f]', "_", save) + ".json")
    return Path(os.path.expanduser(save)).absolute()  # noqa: PTH111 (never raises)


def stars_of(progress: Mapping[str, Any]) -> tuple[Any, ...]:
    stars = progress.get("stars")
    return stars if isinstance(stars, tuple) else ()


class Save:
    """Holds the progress as of the last tick that was played forward, with any stars that rewinding took back."""

    def __init__(self, path: Path, report: Report) -> None:
        self._store = Store(path, _FILE, report)
        self.progress: dict[str, Any] = self._store.read(_decode) or {}
        self._written, self._wait = self.progress, 0
        self._rewound_stars: tuple[Any, ...] = ()

    def follow(self, progress: Mapping[str, Any]) -> None:
        """Take note of a tick."""
        self.progress, self._wait = dict(progress), self._wait - 1
        self._rewound_stars = tuple(star for star in self._rewound_stars if star not in stars_of(progress))
        if self._rewound_stars:
            self.progress["stars"] = tuple(dict.fromkeys(self._rewound_stars + stars_of(progress)))
        if self._wait <= 0 or stars_of(self.progress) != stars_of(self._written):
            self.flush()

    def rewound(self, progress: Mapping[str, Any]) -> None:
        """Take note of a step back in time, which changes nothing in the file."""
        self._rewound_stars = tuple(star for star in stars_of(self.progress) if star not in stars_of(progress))

    def flush(self) -> None:
        if self.progress != self._written and self._store.write({"progress": self.progress}):
            self._written = self.progress
        self._wait = _TICKS_BETWEEN_WRITES

    def erase(self) -> None:
        self.progress, self._rewound_stars = {}, ()
        self.flush()


def _decode(content: Content) -> dict[str, Any]:
    progress = convert(content, _SavedGame).progress
    return {name: plain(f"progress[{name!r}]", value) for name, value in progress.items()}
