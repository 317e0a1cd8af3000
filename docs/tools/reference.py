"""Writes the API reference from the code: all that is exported, and every class of the engine that those hand out."""

import ast
import dataclasses
import functools
import inspect
import re
import sys
import textwrap
from typing import NamedTuple

import quarterstep as qs
import quarterstep.gym
from quarterstep.objects.fields import Field

MODULES = {name: value for name in qs.__all__ if inspect.ismodule(value := getattr(qs, name))} | {"gym": qs.gym}
# The engine makes these and hands them to a game, so they have no constructor in the page.
GIVEN = [
    qs.Area,
    qs.Body,
    qs.Camera,
    qs.CustomAction,
    qs.Down,
    qs.Gravity,
    qs.Height,
    qs.Hit,
    qs.Hud,
    qs.Instruction,
    qs.Model,
    qs.Object,
    qs.Player,
    qs.Progress,
    qs.Source,
    qs.Surface,
    qs.Terrain,
    qs.WallPush,
    qs.gym.EnvState,
    qs.gym.Step,
]


class Entry(NamedTuple):
    name: str
    form: str  # As it is written in the page.
    doc: str
    types: str  # The annotations of what it gives.


def is_ours(value):
    return inspect.isclass(value) and value.__module__.startswith("quarterstep.")


@functools.cache
def tree(thing):
    return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]


def call_form(name, node, owner):
    def parameter(argument, default=None):
        if isinstance(default, ast.Name):
            return f"{argument.arg}={getattr(sys.modules[owner.__module__], default.id)!r}"
        return argument.arg if default is None else f"{argument.arg}={ast.unparse(default)}"

    arguments = node.args
    listed = [*arguments.posonlyargs, *arguments.args]
    parts = list(map(parameter, listed, [None] * (len(listed) - len(arguments.defaults)) + arguments.defaults))
    parts += [f"*{arguments.vararg.arg}"] if arguments.vararg else ["*"] * bool(arguments.kwonlyargs)
    parts += map(parameter, arguments.kwonlyargs, arguments.kw_defaults)
    parts += [f"**{arguments.kwarg.arg}"] if arguments.kwarg else []
    gives = ast.unparse(node.returns).replace("'", "") if node.returns else "None"
    arrow = "" if gives in ("None", "Any") else f" -> {gives}"
    return f"{name}({', '.join(part for part in parts if part not in ('self', 'cls'))}){arrow}"


def attribute_form(cls, name, annotation):
    member = inspect.getattr_static(cls, name, None)
    if isinstance(member, Field):
        return f"{name} = {getattr(getattr(member.default, 'behavior', None), '__name__', repr(member.default))}"
    fields = {field.name: field for field in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else {}
    has_default = name in fields and fields[name].default is not dataclasses.MISSING
    kind = re.sub(r"^ClassVar\[(.*)\]$", r"\1", annotation)
    return name + f": {kind}" * (kind not in ("", "Any")) + (f" = {fields[name].default!r}" if has_default else "")


def own_entries(cls, shown_in):
    body = tree(cls).body
    for node, after in zip(body, [*body[1:], None], strict=True):
        if isinstance(node, ast.FunctionDef):
            decorators, gives = list(map(ast.unparse, node.decorator_list)), ast.unparse(node.returns or ast.Pass())
            if any(decorator.endswith("property") for decorator in decorators):
                settable = " It can be set." * bool(getattr(vars(cls)[node.name], "fset", None))
                doc = (doc := ast.get_docstring(node)) and doc + settable
                yield Entry(node.name, f"{node.name}: {gives}".replace("'", ""), doc, gives)
            elif not any(decorator.endswith((".setter", "overload")) for decorator in decorators):
                owner = f"{shown_in.__name__}." * ("classmethod" in decorators)
                yield Entry(node.name, call_form(owner + node.name, node, cls), ast.get_docstring(node), gives)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            annotation = ast.unparse(node.annotation).replace("'", "") if isinstance(node, ast.AnnAssign) else ""
            target = node.target if annotation else node.targets[0]
            doc = inspect.cleandoc(after.value.value) if isinstance(after, ast.Expr) else None
            for name in (each.id for each in ast.walk(target) if isinstance(each, ast.Name)):
                slot = vars(cls).get(name)
                said = doc or (vars(slot).get("__doc__") if type(slot).__name__ == "Slot" else None)
                yield Entry(name, attribute_form(shown_in, name, annotation), said, annotation)


def bases(cls, shown):
    """The classes whose members are listed with this one, and the nearest that have a section of their own."""
    listed = [base for base in cls.__mro__[1:] if base in shown]
    folded = [base for base in cls.__mro__ if is_ours(base) and not any(issubclass(each, base) for each in listed)]
    return folded, [base for base in listed if not any(each is not base and issubclass(each, base) for each in listed)]


def entries(cls, shown):
    """A member that only overrides one that is described elsewhere is left out, unless it is a field or says more."""
    folded, parents = bases(cls, shown)
    found = {}
    for entry in (entry for owner in reversed(folded) for entry in own_entries(owner, cls)):
        if not entry.name.startswith("_"):
            found[entry.name] = entry._replace(doc=entry.doc or found.get(entry.name, entry).doc)
    for name, entry in found.items():
        if entry.doc or not any(hasattr(base, name) for base in cls.__mro__ if base not in (*folded, tuple)):
            yield entry
        elif isinstance(inspect.getattr_static(cls, name, None), Field):
            yield entry._replace(doc=f"As for [`{parents[0].__name__}`](#{anchor(parents[0], shown)}).")


def exported():
    """The name of each class and function that can be imported."""
    names = {getattr(qs, name): name for name in qs.__all__ if name not in MODULES}
    return names | {getattr(each, name): f"{key}.{name}" for key, each in MODULES.items() for name in each.__all__}


def surface():
    """Those, and then the classes that they give."""
    shown = exported()
    for thing in (waiting := list(shown)):
        if inspect.isclass(thing):
            given = [(owner, entry) for owner in filter(is_ours, thing.__mro__) for entry in own_entries(owner, owner)]
            texts = [(owner, entry.types) for owner, entry in given if not entry.name.startswith("_")]
        else:
            texts = [(thing, ast.unparse(tree(thing).returns))]
        for owner, text in texts:
            for found in map(vars(sys.modules[owner.__module__]).get, re.findall(r"\w+", text)):
                if is_ours(found) and found not in shown:
                    shown[found] = found.__name__
                    waiting.append(found)
    return shown


def anchor(thing, shown):
    return shown[thing].lower().replace(".", "")


def paragraphs(doc, indent=""):
    return f"\n\n{indent}".join(" ".join(part.split()) for part in doc.split("\n\n"))


def constructor(cls, shown):
    """Only a class that a game makes for itself has one."""
    if cls in GIVEN or issubclass(cls, (qs.Behavior, qs.Snapshot)):
        return None
    if dataclasses.is_dataclass(cls):
        given = inspect.signature(cls).parameters.values()
        listed = [str(each.replace(annotation=each.empty)) for each in given if each.kind != each.KEYWORD_ONLY]
        return f"{shown[cls]}({', '.join(listed + ['*', '...'] * (len(listed) < len(given)))})"
    for owner in bases(cls, shown)[0]:
        if made := next((node for node in tree(owner).body if getattr(node, "name", "") == "__init__"), None):
            return call_form(shown[cls], made, owner)
    return None


def section(thing, shown):
    doc = paragraphs(ast.get_docstring(tree(thing)) or "")
    if not inspect.isclass(thing):
        return [f"### {shown[thing]}", f"`{call_form(shown[thing], tree(thing), thing)}`", doc]
    parents = ", ".join(f"[`{base.__name__}`](#{anchor(base, shown)})" for base in bases(thing, shown)[1])
    made = constructor(thing, shown)
    members = [
        f"- `{each.form}`  \n  {paragraphs(each.doc, '  ')}" if each.doc else f"- `{each.form}`"
        for each in entries(thing, shown)
    ]
    return [
        f"### {shown[thing]}",
        made and f"`{made}`",
        doc,
        parents and f"It has all that {parents} has.",
        "\n".join(members),
    ]


def reference():
    shown, public = surface(), exported()
    groups = {"quarterstep": [thing for thing, name in public.items() if "." not in name and thing not in GIVEN]}
    groups["What those give you"] = GIVEN
    for key in MODULES:
        groups[f"quarterstep.{key}"] = [thing for thing, name in public.items() if name.startswith(f"{key}.")]
    index, parts = ["| Part | Has |", "|---|---|"], []
    for title, things in groups.items():
        links = ", ".join(f"[{shown[thing].rpartition('.')[2]}](#{anchor(thing, shown)})" for thing in things)
        index.append(f"| {title} | {links} |")
        module = MODULES.get(title.partition(".")[2])
        parts += [f"## {title}", module and paragraphs(inspect.getdoc(module))]
        parts += [part for thing in things for part in section(thing, shown)]
    return "\n\n".join(filter(None, ["\n".join(index), *parts])) + "\n"


def undescribed():
    """What has no docstring. A plain attribute needs none if its class's docstring names it."""
    shown = surface()
    for thing, name in shown.items():
        if not (doc := ast.get_docstring(tree(thing))):
            yield name
        for entry in entries(thing, shown) if inspect.isclass(thing) else ():
            if not entry.doc and f"`{entry.name}`" not in (doc or ""):
                yield f"{name}.{entry.name}"
