"""Finds the places where source reaches round its own layers."""

import ast
import graphlib
from collections import defaultdict

_TYPED_NAMES = ("world", "pool", "host")
_OF_NAMED_TUPLES = ("_asdict", "_field_defaults", "_fields", "_make", "_replace")


def modules_of(root):
    """The syntax tree of each module of the package at `root`, by its dotted name with any `.__init__`."""
    paths = sorted(root.rglob("*.py"))
    return {
        ".".join(path.relative_to(root.parent).with_suffix("").parts): ast.parse(path.read_bytes()) for path in paths
    }


def _nodes(modules):
    return ((name, node) for name, tree in modules.items() for node in ast.walk(tree))


def _source_of(name, node):
    """The absolute name of what a `from` statement imports from."""
    above = name.split(".")[: -node.level] if node.level else []
    return ".".join([*above, *filter(None, [node.module])])


def circle(modules):
    """Modules that import each other in a circle, wherever in them the imports stand; empty if none do."""
    by_import_name = {name.removesuffix(".__init__"): name for name in modules}
    imports = defaultdict(set)
    for name, node in _nodes(modules):
        if isinstance(node, ast.Import):
            imports[name] |= {by_import_name.get(alias.name) for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            source = _source_of(name, node)
            imports[name] |= {by_import_name.get(f"{source}.{a.name}", by_import_name.get(source)) for a in node.names}
    try:
        graphlib.TopologicalSorter({name: sorted(filter(None, others)) for name, others in imports.items()}).prepare()
    except graphlib.CycleError as error:
        return error.args[1][::-1]
    return []


def _names_in(node):
    return {getattr(part, "id", None) or getattr(part, "attr", None) for part in ast.walk(node)}


def _is_opcode(node):
    return "opcode" in (getattr(node, "id", None), getattr(node, "attr", None))


def _holds_a_number(node):
    """Whether it is a literal number, or a collection or a pattern with one."""
    if isinstance(node, ast.Tuple | ast.List | ast.Set | ast.pattern):
        return any(map(_holds_a_number, ast.iter_child_nodes(node)))
    return isinstance(node, ast.Constant) and type(node.value) is int


def bare_opcodes(modules):
    """Where an opcode is compared or matched with a number."""
    found = []
    for name, node in _nodes(modules):
        if isinstance(node, ast.Compare) and any(map(_is_opcode, sides := [node.left, *node.comparators])):
            found += [f"{name}:{side.lineno}" for side in sides if _holds_a_number(side)]
        elif isinstance(node, ast.Match) and _is_opcode(node.subject):
            found += [f"{name}:{case.pattern.lineno}" for case in node.cases if _holds_a_number(case.pattern)]
    return found


def untyped_worlds(modules):
    """Where a parameter or an attribute named `world`, `pool` or `host` is just `Any`."""
    found = []
    for name, node in _nodes(modules):
        if isinstance(node, ast.arg | ast.AnnAssign) and node.annotation:
            declared = {node.arg} if isinstance(node, ast.arg) else _names_in(node.target)
            kinds = ast.unparse(node.annotation).strip("'").removeprefix("typing.").split(" | ")
            if "Any" in kinds and declared.intersection(_TYPED_NAMES):
                found.append(f"{name}:{node.lineno}")
    return found


def _on_self(attribute):
    return getattr(attribute.value, "id", None) in ("self", "cls")


def _defined_by(node):
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name
    if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and _on_self(node):
        return node.attr
    return node.id if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) else None


def _used_by(node):
    if isinstance(node, ast.Attribute) and not _on_self(node):
        return [node.attr]
    if isinstance(node, ast.ImportFrom):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.Call) and getattr(node.func, "id", None) in ("getattr", "hasattr", "setattr"):
        return [word.value for word in node.args[1:2] if isinstance(word, ast.Constant)]
    return []


def private_uses(modules):
    """Where a private name is used in a top-level package, and only another one defines it."""
    owners = defaultdict(set)
    for name, node in _nodes(modules):
        owners[_defined_by(node)].add(name.split(".")[1])
    return [
        f"{name}:{node.lineno} {used}"
        for name, node in _nodes(modules)
        for used in _used_by(node)
        if used.startswith("_") and not used.startswith("__") and used not in _OF_NAMED_TUPLES
        if owners[used] and name.split(".")[1] not in owners[used]
    ]
