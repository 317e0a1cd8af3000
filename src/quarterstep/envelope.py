"""The envelope of every saved file: a JSON object with a `format` and a `version`, beside its content.

Each kind of file is a `FileKind`, with its own version and migrations. Content is checked against a typed structure by
`convert`. Text is parsed by the standard library and not by msgspec, since a field may hold NaN.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from quarterstep.errors import QuarterstepError, Source, T
from quarterstep.files import PathLike, checked_path, decode_text, read_bytes, write_atomically

# Raised when the same inputs may give another run. Version 2 made objects' arithmetic the same on every platform, and
# under free rules it keeps the body out of moving solids and off the rims of triangles. Version 3 corrected the moves
# under SM64's rules, and gave more of a level folder's objects behaviours.
RULES_VERSION = 3
UNCORRECTED_RULES_VERSION = 2  # The last whose moves had no corrections.

Content = dict[str, Any]

# What a decoder raises when it meets a value that it did not expect. msgspec's errors are ValueErrors.
_DAMAGE = (LookupError, TypeError, ValueError, OverflowError, RecursionError, AttributeError)


class DamagedFileError(QuarterstepError):
    """A file is not JSON, or its content is refused. An unreadable, newer or foreign one is not damaged."""


class Document(NamedTuple):
    """What a file holds. `version` is that of `content`, after any migrations."""

    content: Content
    version: int
    rules_version: int


def _compact(document: Content) -> str:
    return json.dumps(document, separators=(",", ":"))


@dataclass(frozen=True)
class FileKind:
    """One kind of saved file, such as a replay."""

    name: str
    version: int = 1  # The one that is written, and the newest that is read.
    migrations: Mapping[int, Callable[[Content], Content]] = field(default_factory=dict)  # From a version to the next.
    has_rules_version: bool = False
    layout: Callable[[Content], str] = _compact
    format: str = ""  # What its files call themselves, if that is not "quarterstep" and its name.
    hint: str = ""  # What to do about a file that cannot be used.

    def save(self, path: PathLike, content: Content, *, rules_version: int = RULES_VERSION) -> None:
        header: Content = {"format": self._format, "version": self.version}
        if self.has_rules_version:
            header["rules_version"] = rules_version
        write_atomically(path, self.layout(header | content).encode() + b"\n")

    def load(self, path: PathLike, decode: Callable[[Document], T]) -> T:
        """What `decode` makes of a file. Whatever goes wrong is raised as a QuarterstepError that names the file."""
        where = Source(str(path))
        data = read_bytes(checked_path(path))
        try:
            return decode(self._open(_parse(data, where)))
        except _UnsuitableError as error:
            raise QuarterstepError(error.message, where=where, hint=error.hint) from None
        except QuarterstepError as error:
            raise DamagedFileError(error.message, where=where, hint=error.hint or self.hint) from None
        except json.JSONDecodeError as error:
            message = f"this {self.name} file is cut short, or is not JSON: {error.msg}"
            raise DamagedFileError(message, where=Source(str(path), error.lineno), hint=self.hint) from None
        except _DAMAGE as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise DamagedFileError(f"this {self.name} file is damaged: {cause}", where=where, hint=self.hint) from None

    def upgraded(self, content: Content, version: int) -> tuple[Content, int]:
        """Content of some version, brought as far forward as the migrations go, and the version that it then has."""
        _check_version("format", version, self.version)
        while version in self.migrations:
            content = self.migrations[version](content)
            version += 1
        return content, version

    @property
    def _format(self) -> str:
        return self.format or f"quarterstep {self.name}"

    def _open(self, content: object) -> Document:
        if not isinstance(content, dict) or content.pop("format", None) != self._format:
            raise _UnsuitableError(f"this is not a Quarterstep {self.name} file", hint=self.hint)
        version = _check_version("format", content.pop("version"), self.version)
        rules_version = RULES_VERSION
        if self.has_rules_version:
            rules_version = _check_version("rules", content.pop("rules_version"), RULES_VERSION)
        return Document(*self.upgraded(content, version), rules_version)


def convert(content: object, structure: type[T]) -> T:
    """`content` as a typed structure. The error for a wrong value names its place, such as `$.inputs[3][0]`."""
    import msgspec  # Not at the top, since that would slow every import of Quarterstep.

    return msgspec.convert(content, structure)


class _UnsuitableError(QuarterstepError):
    """A file may well be sound, but is of another kind or from a newer release."""


def _parse(data: bytes, where: Source) -> object:
    text = decode_text(data, where)
    if "\ufffd" in text:  # It is written as an escape, so here it stands for a byte that could not be read.
        raise QuarterstepError("this file is not in UTF-8", hint="save it as UTF-8")
    return json.loads(text)


def _check_version(what: str, version: object, newest: int) -> int:
    if type(version) is not int or version < 1:
        raise QuarterstepError(f"the {what} version must be a whole number above zero, not {version!r:.40}")
    if version > newest:
        message = f"this has {what} version {version}, and this release reads up to {newest}"
        raise _UnsuitableError(message, hint="upgrade Quarterstep")
    return version
