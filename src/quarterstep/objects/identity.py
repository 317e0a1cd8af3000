"""How a saved file names a behaviour that its level does not place, and how that name finds the behaviour again.

Each of the library's behaviours has an explicit id. A game's own goes by its name, and since two may share one, also by
its file, its line and a hash of its values: `Walker@game.py:12:8c1f02aa`. Only the name must match. The rest chooses
among behaviours of that name, so an edit to the class does not lose a saved game.
"""

import functools
import hashlib
import inspect
import itertools
import types
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from quarterstep.assets.model import FittedRig, Model, fitted_rig_of
from quarterstep.errors import QuarterstepError, Source
from quarterstep.script.instructions import Instruction, Script, scripts_named

_LIBRARY, _CLASSIC = "quarterstep.library.", "quarterstep.library.classic."
_DEEPEST = 5  # How far the hash looks into what a class holds.

Definition = type | Script
Namespace = Mapping[str, object]


class _Marks(NamedTuple):
    name: str
    file: str
    line: str
    values: str


_serials = itertools.count()
_classes: weakref.WeakValueDictionary[int, type] = weakref.WeakValueDictionary()  # In the order of their definition.
_marks: weakref.WeakKeyDictionary[type, _Marks] = weakref.WeakKeyDictionary()
_by_id: dict[str, type] = {}
_ids: dict[type, str] = {}


def script_name(behavior: type) -> str:
    """A game's own `Coin`, the library's and the one that stands in for the classic coin each have another."""
    module = behavior.__module__
    prefix = "classic." if module.startswith(_CLASSIC) else "library." if module.startswith(_LIBRARY) else ""
    return prefix + behavior.__qualname__


def give_ids(behaviors: Mapping[str, type]) -> None:
    _by_id.update(behaviors)
    _ids.update({behavior: id for id, behavior in behaviors.items()})


def note_class(behavior: type, script: Script, where: Source) -> None:
    """Call this as a class is defined, while the values that it closes over are those that it began with."""
    members = {name: member for name, member in vars(behavior).items() if not name.startswith(("__", "_blueprint"))}
    _marks[behavior] = _marks_of(script.name, where, [members, behavior.__bases__])
    _classes[next(_serials)] = behavior


def reference_to(behavior: Definition) -> str:
    if isinstance(behavior, type) and behavior in _ids:
        return _ids[behavior]
    name, *rest = _marked(behavior)
    return f"{name}@{':'.join(rest)}"


def latest_class(name: str) -> type | None:
    return _by_id.get(name) or next(reversed(_classes_named(name)), None)


def find(
    reference: str,
    linked: Collection[Definition],
    functions: Iterable[object],
    *,
    unless: Collection[Definition] = (),
    original: Definition | None = None,
) -> Definition | None:
    """The behaviour that a reference stands for, in a level that has linked those behaviours and has those functions.

    A file that has been run twice leaves two of each class, and the right one is beside the level's own code.
    Those in `unless` are known to have other names. `original` is the one that was saved, if that was in this process.
    """
    if reference in _by_id:
        return _by_id[reference]
    name, _, rest = reference.rpartition("@") if "@" in reference else (reference, "", "")
    file, line, values = [*rest.rsplit(":", 2), "", ""][:3]
    found: list[Definition] = _classes_named(name) or [
        each for each in scripts_named(name) if each.language in ("behavior", "")
    ]
    found = [each for each in found if each not in unless]
    beside = _namespaces_near([*linked, *functions])
    tests: list[Callable[[Definition], bool]] = [
        lambda each: _marked(each).file == file,
        lambda each: any(id(namespace) in beside for namespace in _namespaces(each)),
        lambda each: _marked(each).values == values,
        lambda each: _marked(each).line == line,
        lambda each: each is original,
    ]
    for test in tests:
        found = list(filter(test, found)) or found
    if values and len({_marked(each).values for each in found}) > 1:
        message = f"this was saved with one of several behaviours named {name!r}, and they have changed since"
        raise QuarterstepError(message, hint="give each a name of its own")
    return next(reversed([each for each in found if each in linked] or found), None)


def share_globals(first: Definition, second: Definition) -> bool:
    """Whether both have methods from the same run of one file."""
    return any(one is other for one in _namespaces(first) for other in _namespaces(second))


def _classes_named(name: str) -> list[Any]:
    alive = (reference() for reference in _classes.valuerefs())  # A copy, since other threads may define more.
    return [behavior for behavior in alive if behavior and _marks[behavior].name == name]


def _marked(behavior: Definition) -> _Marks:
    if isinstance(behavior, Script):
        return _marks_of(behavior.name, behavior.source, behavior.instructions)
    return _marks[behavior]


def _marks_of(name: str, where: Source, values: object) -> _Marks:
    text = repr(_described(values, _DEEPEST)).encode(errors="backslashreplace")
    file = Path(where.path).name.replace("@", "")
    return _Marks(name, file, str(where.line), hashlib.sha256(text).hexdigest()[:8])


def _described(value: object, depth: int) -> object:
    """What tells one value from another, and is the same in every process."""
    if isinstance(value, float):
        return f"{value:.9g}"
    if isinstance(value, int | str | bytes | None):
        return value
    if isinstance(value, type):  # The library's insides change from release to release, so only an id counts.
        return _ids.get(value) or (_marks[value].values if value in _marks else value.__qualname__)
    if isinstance(value, np.ndarray | np.generic):
        return value.shape, f"{np.abs(value).sum():.6g}" if value.dtype.kind in "fiu" else ""
    if isinstance(value, Model | FittedRig):  # Its insides are the engine's, and grow as clips are played.
        return (fitted_rig_of(value) if isinstance(value, Model) else value).name
    if isinstance(value, Instruction):
        return value.op, _described(value.args, depth)
    if isinstance(value, property):
        return _described(getattr(value, "default", value.fget), depth)
    if not depth or isinstance(value, types.ModuleType | set | frozenset):
        return type(value).__name__
    if isinstance(value, types.FunctionType):
        held = [value.__defaults__, value.__kwdefaults__, *_closed_over(value)]
        if value.__name__ == "<lambda>":  # It has no name to be known by.
            held += [value.__code__.co_names, [each for each in value.__code__.co_consts if each is not None]]
        return value.__name__, [_described(each, depth - 1) for each in held]
    if isinstance(value, functools.partial):
        return _described([value.func, value.args, value.keywords], depth)
    if isinstance(value, tuple | list):
        return [_described(item, depth - 1) for item in value[:64]]
    members = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    return [(_described(name, 0), _described(each, depth - 1)) for name, each in itertools.islice(members.items(), 64)]


def _closed_over(function: types.FunctionType) -> Iterator[object]:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        if name != "__class__" and cell != types.CellType():  # A cell is empty until its variable is assigned.
            yield cell.cell_contents


def _namespaces(value: object) -> list[Namespace]:
    """The globals of a function, or of the functions of a class."""
    members = vars(value).values() if isinstance(value, type) else [value]
    return [member.__globals__ for member in members if inspect.isfunction(member)]


def _namespaces_near(values: Iterable[object]) -> set[int]:
    """The identities of these values' globals, and of the globals of the modules, classes and functions in those."""
    own = {id(namespace): namespace for value in values for namespace in _namespaces(value)}
    named = [value for namespace in own.values() for value in list(namespace.values())]
    modules = {id(vars(value)) for value in named if inspect.ismodule(value)}
    return {*own, *modules, *(id(namespace) for value in named for namespace in _namespaces(value))}
