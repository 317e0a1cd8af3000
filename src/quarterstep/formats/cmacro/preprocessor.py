"""The C preprocessor: includes, conditionals and macros."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import inside, project_root, read_text
from quarterstep.formats.cmacro.expressions import MAX_NESTING, Parser, evaluate
from quarterstep.formats.cmacro.tokens import TOKEN, is_name, lines

MAX_SOURCE_BYTES = 128 << 20  # Of a file with all that it includes.
MAX_INCLUDE_DEPTH = 32
MAX_INCLUDES = 20_000
MAX_EXPANSION = 1_000_000  # Tokens made by macros.

_DIRECTIVE = re.compile(r"#\s*(\w*)\s*(.*)", re.DOTALL)
_DEFINITION = re.compile(r"(\w+)(?:\(([^)]*)\))?(.*)", re.DOTALL)
_DEFINED = re.compile(r"\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))")


class Macro(NamedTuple):
    parameters: list[str] | None
    body: list[str]


@dataclass
class _Branch:
    source: Source
    live: bool
    taken: bool  # No later branch of this conditional can be live.
    had_else: bool = False


class Preprocessor:
    """Turns a file into `tokens` and their `sources`.

    `VERSION_US` is defined. A missing header is passed over, since levels are read by macro name and need none.
    Macros for which `keep` is true are never expanded, even if the source defines them.
    """

    def __init__(self, path: Path, keep: Callable[[str], bool], prelude: str = "") -> None:
        self.tokens: list[str] = []
        self.sources: list[Source] = []
        self._macros = {"VERSION_US": Macro(None, ["1"])}
        self._keep = keep
        self._root = project_root(path)
        self._open: list[Path] = []
        self._once: set[Path] = set()
        self._expanded = self._bytes = self._includes = 0
        for _, line in lines(prelude, ""):
            self._directive(line, [], path, Source(str(path)))
        self._read(path)

    def _read(self, path: Path) -> None:
        text = read_text(path, MAX_SOURCE_BYTES)
        self._bytes += len(text)
        self._open.append(path.resolve())
        name = str(path)
        branches: list[_Branch] = []
        tokens: list[str] = []
        sources: list[Source] = []
        for number, line in lines(text, name):
            if line[0] == "#":
                self._emit(tokens, sources)
                tokens, sources = [], []
                self._directive(line, branches, path, Source(name, number))
            elif not branches or branches[-1].live:
                found = TOKEN.findall(line)
                tokens += found
                sources += [Source(name, number)] * len(found)
        if branches:
            raise QuarterstepError(
                "this conditional has no #endif", where=branches[-1].source, hint="was the file cut short?"
            )
        self._emit(tokens, sources)
        self._open.pop()

    def _emit(self, tokens: list[str], sources: list[Source]) -> None:
        if not self._macros.keys().isdisjoint(tokens):
            tokens, sources = self._expand(tokens, sources, frozenset(), 0)
        self.tokens += tokens
        self.sources += sources

    def _directive(self, line: str, branches: list[_Branch], path: Path, source: Source) -> None:
        word, rest = _DIRECTIVE.match(line).groups()  # type: ignore[union-attr]
        live = not branches or branches[-1].live
        if word in ("if", "ifdef", "ifndef"):
            chosen = live and self._condition(word, rest, source)
            branches.append(_Branch(source, chosen, chosen or not live))
        elif word in ("elif", "else", "endif"):
            if not branches or (branches[-1].had_else and word != "endif"):
                raise QuarterstepError(f"this #{word} has no #if to belong to", where=source)
            branch = branches[-1]
            branch.live = (
                word != "endif" and not branch.taken and (word == "else" or self._condition("if", rest, source))
            )
            branch.taken, branch.had_else = branch.taken or branch.live, word == "else"
            if word == "endif":
                branches.pop()
        elif not live:
            return
        elif word == "define":
            self._define(rest, source)
        elif word == "undef":
            self._macros.pop(rest.strip(), None)
        elif word == "include":
            self._include(rest.strip(), path, source)
        elif word == "error":
            raise QuarterstepError(f"#error {rest}", where=source)
        elif word == "pragma" and rest.strip() == "once":
            self._once.add(self._open[-1])

    def _condition(self, word: str, text: str, source: Source) -> bool:
        if not text:
            raise QuarterstepError(f"#{word} needs a condition", where=source)
        if word != "if":
            return (text.split()[0] in self._macros) == (word == "ifdef")
        tokens = TOKEN.findall(_DEFINED.sub(lambda found: f" {int((found[1] or found[2]) in self._macros)} ", text))
        parser = Parser(*self._expand(tokens, [source] * len(tokens), frozenset(), 0), source)
        condition = parser.expression()
        if parser.tokens[parser.at]:
            raise parser.error("the end of the condition")
        return bool(evaluate(condition, defaultdict(int), source))

    def _define(self, text: str, source: Source) -> None:
        if not (match := _DEFINITION.match(text)):
            raise QuarterstepError("#define needs a name", where=source)
        if not self._keep(match[1]):
            parameters = None if match[2] is None else match[2].replace("...", "__VA_ARGS__").replace(",", " ").split()
            self._macros[match[1]] = Macro(parameters, TOKEN.findall(match[3]))

    def _include(self, text: str, path: Path, source: Source) -> None:
        if not text.startswith('"'):
            return  # A system header.
        name = text[1:].partition('"')[0].replace("\\", "/")
        places = [
            place
            for base in (path.parent, self._root, self._root / "include", self._root / "src")
            if inside(self._root, place := base / name)
        ]
        if not any(inside(self._root, base / name) for base in (path.parent, self._root)):
            raise QuarterstepError(f"the include {name!r} leaves the project's folder", where=source)
        if not (found := next((place for place in places if _is_file(place)), None)):
            if name.endswith(".h"):
                return
            raise QuarterstepError(f"cannot find the included file {name!r}", where=source)
        if found.resolve() in self._once:
            return
        self._includes += 1
        if len(self._open) >= MAX_INCLUDE_DEPTH:
            cause = "includes itself" if found.resolve() in self._open else f"is over {MAX_INCLUDE_DEPTH} includes deep"
            raise QuarterstepError(f"{name!r} {cause}", where=source)
        if self._includes > MAX_INCLUDES or self._bytes > MAX_SOURCE_BYTES:
            limit = f"{MAX_INCLUDES:,} files or {MAX_SOURCE_BYTES >> 20} MiB"
            raise QuarterstepError(f"with {name!r} the includes pass the limit of {limit}", where=source)
        self._read(found)

    def _expand(
        self, tokens: list[str], sources: list[Source], busy: frozenset[str], depth: int
    ) -> tuple[list[str], list[Source]]:
        out: list[str] = []
        places: list[Source] = []
        at = 0
        while at < len(tokens):
            name, source = tokens[at], sources[at]
            at += 1
            macro = None if name in busy else self._macros.get(name)
            if macro is None or (macro.parameters is not None and tokens[at : at + 1] != ["("]):
                out.append(name)
                places.append(source)
                continue
            if depth >= MAX_NESTING:
                raise QuarterstepError(f"the macro {name} is nested more than {MAX_NESTING} deep", where=source)
            arguments: dict[str, list[str]] = {}
            if macro.parameters is not None:
                arguments, at = _arguments(name, macro.parameters, tokens, at + 1, source)
            body = self._substitute(name, macro.body, arguments, source, busy, depth)
            body = self._expand(body, [source] * len(body), busy | {name}, depth + 1)[0]
            out += body
            places += [source] * len(body)
        return out, places

    def _substitute(
        self,
        name: str,
        body: list[str],
        arguments: dict[str, list[str]],
        source: Source,
        busy: frozenset[str],
        depth: int,
    ) -> list[str]:
        out: list[str] = []
        for before, token, after in zip(["", *body], body, [*body[1:], ""], strict=False):
            piece = arguments.get(token, [token])
            if token == "##" or (token == "#" and after in arguments):
                continue
            if before == "#" and token in arguments:
                piece = ['"' + " ".join(piece).replace('"', '\\"') + '"']
            elif before == "##" and out and piece and out[-1] != ",":
                piece = [out.pop() + piece[0], *piece[1:]]
            elif token in arguments and after != "##" and any(map(is_name, piece)):
                piece = self._expand(piece, [source] * len(piece), busy, depth + 1)[0]
            out += piece
            self._expanded += 1 + sum(1 + len(part) // 64 for part in piece)
            if self._expanded > 2 * MAX_EXPANSION:
                raise QuarterstepError(
                    f"with {name}, macros expand to more than {MAX_EXPANSION:,} tokens", where=source
                )
        return out


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _arguments(
    name: str, parameters: list[str], tokens: list[str], start: int, source: Source
) -> tuple[dict[str, list[str]], int]:
    """A macro's arguments by parameter, and where the call ends."""
    found: list[list[str]] = [[]]
    depth, variadic = 0, parameters[-1:] == ["__VA_ARGS__"]
    for at in range(start, len(tokens)):
        token = tokens[at]
        if token == ")" and depth == 0:
            found += [[]] * (variadic and len(found) == len(parameters) - 1)
            if len(found) != max(len(parameters), 1) or (found[0] and not parameters):
                raise QuarterstepError(f"{name} takes {len(parameters)} arguments, not {len(found)}", where=source)
            return dict(zip(parameters, found, strict=False)), at + 1
        depth += (token == "(") - (token == ")")
        if token == "," and depth == 0 and not (variadic and len(found) == len(parameters)):
            found.append([])
        else:
            found[-1].append(token)
    raise QuarterstepError(f"this call of {name} is never closed", where=source, hint="was the file cut short?")
