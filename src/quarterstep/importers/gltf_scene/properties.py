"""Custom properties as people type them into Blender, and as its exporter writes them."""

import contextlib
import math
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any, TypeVar

from quarterstep.errors import QuarterstepError, choice, number, suggest
from quarterstep.formats.gltf.scenes import Extras

T = TypeVar("T")

_SPELLINGS = {"behaviour": "behavior"}
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SHORTEST_SLIP = 4  # Shorter words are too like each other to guess at.


def word(text: str) -> str:
    """In the form of a Python name: `Sliding Platform.001` is `sliding_platform`."""
    return re.sub(r"[\s-]+", "_", re.sub(r"\.\d{3,}$", "", text.strip()).lower())


def as_text(value: Any) -> str:
    """Text, a number as it was typed, or the name of a data-block."""
    if isinstance(value, dict):
        return str(value["name"])
    if isinstance(value, list):
        raise QuarterstepError(f"it must be text, not {value!r:.60}", hint="set its type to String")
    return f"{value:g}" if isinstance(value, float) else str(value)


def as_number(value: Any) -> float:
    """An int if it is whole, since Blender makes each new property a float."""
    with contextlib.suppress(ValueError):
        value = float(value) if isinstance(value, str) else value
    if isinstance(value, str):
        raise QuarterstepError(f"{value!r} is not a number", hint="write it as 12.5, with no unit")
    return int(result) if (result := number("it", value)).is_integer() else result


def as_numbers(value: Any) -> list[float]:
    parts = re.split(r"[\s,;]+", value.strip("()[] ")) if isinstance(value, str) else value
    return [as_number(part) for part in (parts if isinstance(parts, list) else [parts])]


def as_flag(value: Any) -> bool:
    if isinstance(value, str) and word(value) in _FLAGS:
        return _FLAGS[word(value)]
    with contextlib.suppress(QuarterstepError):
        if (result := as_number(value)) in (0, 1):
            return bool(result)
    raise QuarterstepError(f"it is on or off, and cannot be {value!r:.60}", hint="make it a Boolean, or write 1 or 0")


def one_of(names: Collection[str]) -> Callable[[Any], str]:
    return lambda value: choice("it", word(as_text(value)), names)


def as_plain(value: Any) -> Any:
    """For a field that gives no sign of what it holds."""
    with contextlib.suppress(QuarterstepError):
        return as_numbers(value) if isinstance(value, list) else as_number(value)
    return value


def is_slip(typed: str, meant: str) -> bool:
    """Whether one letter after the first was added, dropped, changed or swapped with the next."""
    same = next((n for n, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), min(len(typed), len(meant)))
    a, b = typed[same:], meant[same:]
    slipped = a[1:] == b or a == b[1:] or a[1:] == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
    return slipped and same > 0 and typed != meant and len(meant) >= _SHORTEST_SLIP


class Properties:
    """Those of one thing. A later source overrides an earlier one, and an empty value is no value."""

    def __init__(self, *sources: Extras) -> None:
        self._given: dict[str, tuple[str, str, Any]] = {}
        self._asked: set[str] = set()
        for owner, values in sources:
            for name, value in values.items():
                is_group = isinstance(value, dict) and value.keys() != {"name", "type"}  # An add-on's settings.
                if not is_group and value is not None and str(value).strip():
                    self._given[_SPELLINGS.get(word(name), word(name))] = owner, name, value

    def __contains__(self, key: str) -> bool:
        self._asked.add(key)
        return key in self._given

    def read(self, key: str, convert: Callable[[Any], T], default: Any = None) -> T:
        if key not in self:
            return default
        with self.blaming(key):
            return convert(self._given[key][2])

    @contextlib.contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        """Put the names of a property and its owner in any error."""
        try:
            yield
        except QuarterstepError as error:
            raise QuarterstepError(f"{self.describe(key)}: {error.message}", hint=error.hint) from None

    def describe(self, key: str) -> str:
        owner, name, _ = self._given[key]
        return f"{owner}, property {name!r}"

    def refuse_slips(self) -> None:
        """A property that was not asked for is an add-on's, unless it is a slip for one that was and is missing."""
        missing = sorted({*self._asked, *_SPELLINGS} - self._given.keys())
        for key in self._given.keys() - self._asked:
            if meant := next((name for name in missing if is_slip(key, name)), None):
                hint = f"did you mean {meant}? If it is for another program, rename it"
                raise QuarterstepError(f"{self.describe(key)}: there is no such property", hint=hint)

    def unread(self, known: Collection[str]) -> Iterator[str]:
        """A warning for each name that was not asked for, unless it has a prefix, as an add-on's own would."""
        for key in sorted(self._given.keys() - self._asked):
            if key.isalpha() or any(name.partition("_")[0] == key.partition("_")[0] for name in known):
                yield f"{self.describe(key)} is ignored; {suggest(key, known) or 'it takes ' + ', '.join(known)}"


def in_order(name: str) -> list[Any]:
    """A key that sorts `Way`, `Way.001` and `Way.010`, or `Way 2` and `Way 10`, as people count."""
    return [(math.inf, part) if n % 2 == 0 else (int(part), "") for n, part in enumerate(re.split(r"(\d+)", name))]
