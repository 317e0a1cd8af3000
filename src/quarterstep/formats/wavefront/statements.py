"""Splits a Wavefront `.obj` or `.mtl` file into statements."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import read_text
from quarterstep.formats.textures import find_beside

_COMMENT = re.compile(r"\s+#(\s.*)?$")  # After a name, which may itself have a `#`, as "Material #25" does.


class Statement(NamedTuple):
    path: Path
    line: int
    keyword: str
    rest: str

    @property
    def where(self) -> Source:
        return Source(str(self.path), self.line)

    @property
    def name(self) -> str:
        """The rest, as the name of a material."""
        return " ".join(_COMMENT.sub("", self.rest).split())

    @property
    def words(self) -> list[str]:
        """The rest, up to any comment."""
        return self.rest.partition("#")[0].split()

    def numbers(self, least: int) -> list[float]:
        try:
            values = [float(word) for word in self.rest.partition("#")[0].replace(",", ".").split()]
        except ValueError:
            values = []
        if len(values) < least:
            raise QuarterstepError(f"expected {least} numbers, but found {self.rest[:60]!r}", where=self.where)
        return values

    def file_name(self, text: str) -> str:
        """Part of the rest as the name of a file: all of it if there is such a file, or else up to any comment."""
        if find_beside(self.path, text.strip('"')):
            return text.strip('"')
        return re.split(r"\s+#", text)[0].strip('"')


def statements(path: Path) -> Iterator[Statement]:
    """A line that ends with a backslash, outside a comment, goes on in the next."""
    held = ""
    for number, line in enumerate([*read_text(path).split("\n"), ""], 1):
        line = line.rstrip()
        if line.endswith("\\") and "#" not in line:
            held += line[:-1] + " "
            continue
        words = (held + line).split(None, 1)
        held = ""
        if words and not words[0].startswith("#"):
            yield Statement(path, number, words[0], words[1].strip() if len(words) > 1 else "")
