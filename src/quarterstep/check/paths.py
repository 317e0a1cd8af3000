"""Files as a report names them: from the root of their project, so that it reads the same on any machine."""

import contextlib
import functools
import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path

from quarterstep.errors import Source
from quarterstep.files import inside, project_root

_LEADING_PATH = re.compile(r".+?(?=(:\d+)?: )")


class ProjectPaths:
    """`level` is the file or the folder that was opened. A lone file is in no project, and keeps the path given."""

    def __init__(self, level: Path) -> None:
        self.level = level
        self._root = _root_of(level)
        self._name = functools.cache(self._relative)

    def of(self, source: Source) -> Source:
        return Source(self._name(source.path), source.line)

    @contextlib.contextmanager
    def shortening_warnings(self) -> Iterator[None]:
        """Meanwhile, the path with which a warning begins is named in the same way."""
        log = logging.getLogger("quarterstep")
        log.addFilter(self._shorten)
        try:
            yield
        finally:
            log.removeFilter(self._shorten)

    def _shorten(self, record: logging.LogRecord) -> bool:
        label, separator, text = record.getMessage().partition(": ")
        record.msg = label + separator + _LEADING_PATH.sub(lambda path: self._name(path[0]), text, count=1)
        record.args = ()
        return True

    def _relative(self, path: str) -> str:
        file = Path(path)
        if self._root and os.path.lexists(file) and inside(self._root, file):
            return file.resolve().relative_to(self._root).as_posix()
        return path


def _root_of(level: Path) -> Path | None:
    if level.is_dir():
        return project_root(next(level.glob("levels/*/"), level) / "script.c")
    root = project_root(level)
    return None if root == level.resolve().parent else root
