"""A level as the files that it was read from. Behaviours are compiled from their source, so that is how they travel."""

import functools
import hashlib
import tempfile
import weakref
from pathlib import Path
from typing import Any

from quarterstep.errors import QuarterstepError
from quarterstep.files import is_file
from quarterstep.importers.loading import DEMO_FOLDER, load
from quarterstep.level.area import draft_of
from quarterstep.level.level import Level
from quarterstep.numeric.once import lock_of


class LevelFiles:
    def __init__(self, level: Level) -> None:
        draft = draft_of(level)
        if not draft.opened_as:
            raise QuarterstepError(
                f"workers cannot be sent the level {level.name!r}, since it is not as a file has it",
                hint="build it in a .py file of its own, and open that with qs.load",
            )
        paths = [path for path in draft.files() if not path.is_relative_to(DEMO_FOLDER)]
        self._arguments = draft.opened_as
        self._folders = [path for path in paths if path.is_dir()]
        self._files = {path: path.read_bytes() for path in paths if is_file(path)}
        self._digest = hashlib.sha256(repr(self._arguments).encode() + b"".join(self._files.values())).digest()

    def __hash__(self) -> int:
        return hash(self._digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LevelFiles) and self._digest == other._digest

    def level(self) -> Level:
        """A process keeps the last that it opened, with its machine code."""
        with lock_of(LevelFiles):
            return self._loaded()

    @functools.lru_cache(1)  # noqa: B019 (it is meant to keep one)
    def _loaded(self) -> Level:
        """The originals are used if they are here, since a game's own code may read more files beside them."""
        if all(is_file(path) and path.read_bytes() == data for path, data in self._files.items()):
            return load(**self._arguments)
        copies = tempfile.TemporaryDirectory(prefix="quarterstep-")

        def copy_of(value: Any) -> Any:
            return Path(copies.name, *value.parts[1:]) if isinstance(value, Path) else value

        for folder in [*self._folders, *(path.parent for path in self._files)]:
            copy_of(folder).mkdir(parents=True, exist_ok=True)
        for path, data in self._files.items():
            copy_of(path).write_bytes(data)
        level = load(**{name: copy_of(value) for name, value in self._arguments.items()})
        weakref.finalize(level, copies.cleanup)
        return level
