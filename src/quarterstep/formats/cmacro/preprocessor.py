"""The C preprocessor's directives: includes, conditionals and definitions."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import inside, is_file, note, read_text
from quarterstep.formats.cmacro.expressions import Parser, evaluate
from quarterstep.formats.cmacro.macros import Macros
from quarterstep.formats.cmacro.tokens import TOKEN, sections
from quarterstep.numeric.once import once_property

MAX_SOURCE_BYTES = 256 << 20  # Of a file with all that it includes.
MAX_INCLUDE_DEPTH = 32
MAX_INCLUDES = 5000

_DIRECTIVE = re.compile(r"#\s*(\w*)\s*(.*)", re.DOTALL)
_DEFINED = re.compile(r"\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))")
_SYSTEM_HEADER = re.compile(r"(^|/)(PR/|libc/|ultra64\.h)")
_OWN_FOLDER = re.compile(r"^levels/[^/]+/")


class Text(NamedTuple):
    """Source between directives, and the clock of the macros that apply to it."""

    text: str
    source: Source
    clock: int


class Absent(NamedTuple):
    """An include whose file is not there, as when a build makes it. It would be at one of the `places`."""

    name: str
    places: tuple[Path, ...]
    source: Source


class End(NamedTuple):
    """The end of a file."""

    path: str


Piece = Text | Absent | End


@dataclass
class _Branch:
    source: Source
    live: bool
    taken: bool  # No later branch of this conditional can be live.
    had_else: bool = False


@dataclass(frozen=True)
class SourceTree:
    """Where includes are looked for. They never come from outside `root`.

    `folder` is a level's, which its includes call `levels/<name>` even if it has been moved or renamed. A directive
    that fails in a file for which `excused` is true is passed over, since it may rest on what a build would define.
    A `loose` tree is not read by a C compiler, but by something that does not mind stray or missing commas.
    """

    root: Path
    folder: Path | None = None
    excused: Callable[[Path], bool] = lambda path: False
    loose: bool = False

    @once_property
    def _bases(self) -> tuple[Path, ...]:
        return self.root, self.root / "include", self.root / "src"

    @once_property
    def _real_root(self) -> Path:
        return self.root.resolve()

    def holds(self, real: Path) -> bool:
        """Whether a path that has no links in it lies in the tree."""
        return real.parts[: len(self._real_root.parts)] == self._real_root.parts

    def could_hold(self, name: str, beside: Path) -> bool:
        """Whether a file that is not there would lie in the tree, where a build or a user may yet put it."""
        plain = ".." not in name and not os.path.isabs(name)  # noqa: PTH117 (a tree has thousands of these)
        return plain or inside(self.root, beside / name) or inside(self.root, self.root / name)

    def places(self, name: str, beside: Path) -> list[Path]:
        places = [base / name for base in (beside, *self._bases)]
        if self.folder and _OWN_FOLDER.match(name):
            places.append(self.folder / _OWN_FOLDER.sub("", name))
        return places


class Preprocessor:
    """Gives the live text of files. A missing header is passed over, since levels are read by macro name.

    Headers in `known` have been read into the macros already.
    """

    def __init__(self, tree: SourceTree, macros: Macros, known: frozenset[Path] = frozenset()) -> None:
        self.read_files: set[Path] = set()
        self._tree, self._macros, self._once = tree, macros, set(known)
        self._open: list[Path] = []
        self._bytes = self._includes = 0

    def read(self, path: Path, real: Path | None = None) -> Iterator[Piece]:
        text, name = read_text(path, MAX_SOURCE_BYTES), str(path)
        self._bytes += len(text)
        self._open.append(real or path.resolve())
        self.read_files.add(self._open[-1])
        branches: list[_Branch] = []
        for number, section in sections(text, name):
            source, live = Source(name, number), not branches or branches[-1].live
            if section[0] != "#":
                if live:
                    yield Text(section, source, self._macros.clock)
                continue
            word, rest = _DIRECTIVE.match(section).groups()  # type: ignore[union-attr]
            if word in ("if", "ifdef", "ifndef", "elif", "else", "endif"):
                self._branch(word, rest, branches, source)
            elif live and word == "include":
                yield from self._include(rest.strip(), path, source)
            elif live:
                self._obey(word, rest.strip(), source)
        if branches:
            hint = "was the file cut short?"
            raise QuarterstepError("this conditional has no #endif", where=branches[-1].source, hint=hint)
        self._open.pop()
        yield End(name)

    def _obey(self, word: str, rest: str, source: Source) -> None:
        if word == "define":
            self._macros.define(rest, source)
        elif word == "undef":
            self._macros.undefine(rest)
        elif word == "error" and not self._tree.excused(self._open[-1]):
            raise QuarterstepError(f"#error {rest}", where=source)
        elif word == "pragma" and rest == "once":
            self._once.add(self._open[-1])

    def _branch(self, word: str, rest: str, branches: list[_Branch], source: Source) -> None:
        if word in ("if", "ifdef", "ifndef"):
            live = not branches or branches[-1].live
            chosen = live and self._condition(word, rest, source)
            branches.append(_Branch(source, chosen, chosen or not live))
        elif not branches or (branches[-1].had_else and word != "endif"):
            raise QuarterstepError(f"this #{word} has no #if to belong to", where=source)
        elif word == "endif":
            branches.pop()
        else:
            branch = branches[-1]
            branch.live = not branch.taken and (word == "else" or self._condition("if", rest, source))
            branch.taken, branch.had_else = branch.taken or branch.live, word == "else"

    def _is_defined(self, name: str) -> bool:
        return self._macros.find(name, self._macros.clock) is not None

    def _condition(self, word: str, text: str, source: Source) -> bool:
        if not text.strip():
            raise QuarterstepError(f"#{word} needs a condition", where=source)
        if word != "if":
            return self._is_defined(text.split()[0]) == (word == "ifdef")
        tokens = TOKEN.findall(_DEFINED.sub(lambda found: f" {int(self._is_defined(found[1] or found[2]))} ", text))
        parser = Parser(*self._macros.expand(tokens, [source] * len(tokens), self._macros.clock), source)
        try:
            condition = parser.expression()
            if parser.tokens[parser.at]:
                raise parser.error("the end of the condition")
            return bool(evaluate(condition, defaultdict(int), source))
        except QuarterstepError:
            if self._tree.excused(self._open[-1]):
                return False
            raise

    def _include(self, text: str, path: Path, source: Source) -> Iterator[Piece]:
        name = text[1:].partition('"')[0].replace("\\", "/")
        if not text.startswith('"') or _SYSTEM_HEADER.search(name):
            return
        places = self._tree.places(name, path.parent)
        found = next(filter(is_file, places), None)
        real = found and found.resolve()
        if not (self._tree.holds(real) if real else self._tree.could_hold(name, path.parent)):
            if self._tree.excused(self._open[-1]):
                return
            raise QuarterstepError(f"the include {name!r} leaves the project's folder", where=source)
        if not (found and real):
            if not name.endswith(".h"):
                note(places[-1] if len(places) > 4 else places[0])
                yield Absent(name, tuple(places), source)
        elif real not in self._once:
            self._count(name, real, source)
            yield from self.read(found, real)

    def _count(self, name: str, real: Path, source: Source) -> None:
        self._includes += 1
        if len(self._open) >= MAX_INCLUDE_DEPTH or self._open.count(real) > 2:
            cause = "includes itself" if real in self._open else f"is over {MAX_INCLUDE_DEPTH} includes deep"
            raise QuarterstepError(f"{name!r} {cause}", where=source)
        if self._includes > MAX_INCLUDES or self._bytes > MAX_SOURCE_BYTES:
            limit = f"{MAX_INCLUDES:,} files or {MAX_SOURCE_BYTES >> 20} MiB"
            raise QuarterstepError(f"with {name!r} the includes pass the limit of {limit}", where=source)
