"""Finds the syntax tree of a function, and makes sure that it is the code that Python would run."""

import ast
import functools
import linecache
import sysconfig
import types
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from quarterstep.world.compiled.values import UnsupportedError

Function = ast.FunctionDef | ast.Lambda

_PACKAGE = Path(__file__).parents[2]
_AS_A_GAME = ("library", "demo", "template")


class _Module(NamedTuple):
    nodes: dict[types.CodeType, Function]
    rebound: frozenset[str] = frozenset()  # The names in its `global` statements.
    assigned: frozenset[tuple[str, str]] = frozenset()  # The owner and name of each attribute that its functions set.


def tree_of(function: types.FunctionType) -> Function:
    module = _module_of(function)
    if function.__code__ not in module.nodes:
        raise UnsupportedError(f"{function.__name__} has no source file, or that has changed since it was run")
    return module.nodes[function.__code__]


def is_rebound(function: types.FunctionType, name: str) -> bool:
    return name in _module_of(function).rebound


def is_assigned(function: types.FunctionType, owner: type | types.ModuleType, name: str) -> bool:
    """Whether anything in this function's file sets an attribute of a class or of a module."""
    setters = [setter for setter, attribute in _module_of(function).assigned if attribute == name]
    if isinstance(owner, types.ModuleType):
        return any(function.__globals__.get(setter) is owner for setter in setters)
    class_names = {"cls", *(each.__name__ for each in owner.__mro__)}
    return not class_names.isdisjoint(setters)


def is_rebound_in(module: types.ModuleType, name: str) -> bool:
    """Whether one of a game's modules changes a variable of its own."""
    functions = [each for each in vars(module).values() if isinstance(each, types.FunctionType)]
    own = [each for each in functions if each.__globals__ is vars(module)]
    path = own[0].__code__.co_filename if own else None
    return path is not None and not is_engine(path) and not is_foreign(path) and is_rebound(own[0], name)


@functools.cache
def is_engine(path: str) -> bool:
    """Whether a file is the engine's own. The library and the game are compiled as any author's code is."""
    return Path(path).is_relative_to(_PACKAGE) and Path(path).relative_to(_PACKAGE).parts[0] not in _AS_A_GAME


@functools.cache
def is_foreign(path: str) -> bool:
    """Whether a file belongs to Python itself or to NumPy."""
    parts = Path(path).parts
    in_library = Path(path).is_relative_to(sysconfig.get_path("stdlib")) and "site-packages" not in parts
    return in_library or "numpy" in parts or path.startswith("<frozen")


@functools.lru_cache(4096)
def own_names(node: ast.AST) -> tuple[frozenset[str], bool]:
    """The local variables of a function, and whether it yields."""
    inner = list(_own_nodes(node))
    names = {each.id for each in inner if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
    names |= {each.arg for each in inner if isinstance(each, ast.arg)}
    names |= {each.name for each in inner if isinstance(each, ast.FunctionDef)}
    names |= {each.name for each in inner if isinstance(each, ast.MatchAs) and each.name}
    return frozenset(names), any(isinstance(each, ast.Yield | ast.YieldFrom) for each in inner)


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if isinstance(node, ast.comprehension) and child is node.target:
            continue
        yield child
        if not isinstance(child, Function):
            yield from _own_nodes(child)


def _module_of(function: types.FunctionType) -> _Module:
    path = function.__code__.co_filename
    if path not in _modules or (not is_engine(path) and function.__code__ not in _modules[path].nodes):
        linecache.checkcache(path)
        _modules[path] = _parsed(path, "".join(linecache.getlines(path, function.__globals__)))
    return _modules[path]


_modules: dict[str, _Module] = {}


def _parsed(path: str, text: str) -> _Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            codes = list(_codes_in(compile(tree, path, "exec", dont_inherit=True)))
    except SyntaxError:
        return _Module({})
    places: dict[tuple[str, int], list[Function]] = {}
    rebound: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            places.setdefault(
                (node.name, min([node.lineno, *(each.lineno for each in node.decorator_list)])), []
            ).append(node)
        elif isinstance(node, ast.Lambda):
            places.setdefault(("<lambda>", node.lineno), []).append(node)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            rebound.update(node.names)
    nodes = {}
    for code in codes:
        found = places.get((code.co_name, code.co_firstlineno), [])
        if len(found) > 1:  # Lambdas on one line are told apart by where their bodies are.
            spans = {(line, start, end) for line, _, start, end in code.co_positions()}
            bodies = [(node, node.body) for node in found if isinstance(node, ast.Lambda)]
            found = [node for node, body in bodies if (body.lineno, body.col_offset, body.end_col_offset) in spans]
        if len(found) == 1:
            nodes[code] = found[0]
    return _Module(nodes, frozenset(rebound), frozenset(_assigned_in(nodes.values())))


def _assigned_in(functions: Iterable[Function]) -> Iterator[tuple[str, str]]:
    for function in functions:
        for node in ast.walk(function):
            match node:
                case ast.Attribute(ast.Name(owner), name, ast.Store()):
                    yield owner, name
                case ast.Attribute(ast.Call(ast.Name("type")) | ast.Attribute(_, "__class__"), name, ast.Store()):
                    yield "cls", name


def _codes_in(code: types.CodeType) -> Iterator[types.CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield constant
            yield from _codes_in(constant)
