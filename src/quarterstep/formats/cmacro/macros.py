"""Macros: what each name has been defined as, and when; and their expansion."""

import bisect
import re
from collections.abc import Callable

from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.cmacro.expressions import MAX_NESTING
from quarterstep.formats.cmacro.tokens import TOKEN, is_name
from quarterstep.numeric.once import once_property

MAX_EXPANSION = 1_000_000  # Tokens that macros may make, beyond `_GROWTH` for each token of the source.

_GROWTH = 16
_DEFINITION = re.compile(r"(\w+)(?:\(([^)]*)\))?(.*)", re.DOTALL)
_ASSEMBLES_BYTES = re.compile(r"\b(?:CMD_(?:[BHWF]+|PTR)|BC_[A-Z0-9]+|_SHIFTL)\s*\(")


class MacroDefinition:
    def __init__(self, parameters: str | None, text: str) -> None:
        self.parameters = (
            None if parameters is None else parameters.replace("...", "__VA_ARGS__").replace(",", " ").split()
        )
        self.text = text

    @once_property
    def body(self) -> list[str]:
        return TOKEN.findall(self.text)


class Macros:
    """Text is expanded only when it is needed, so each definition is kept with the `clock` at which it was made.

    Levels are read by the names of their commands. So a macro is never expanded if `keep` is true of its name, or if it
    assembles bytes; and those of the `fixed` table cannot be redefined.
    """

    def __init__(
        self, keep: Callable[[str], bool], fixed: dict[str, MacroDefinition], base: "Macros | None" = None
    ) -> None:
        self.clock, self.keep, self._fixed, self._base = 0, keep, fixed, base
        self._history: dict[str, list[tuple[int, MacroDefinition | None]]] = {}
        self._allowance = 2 * MAX_EXPANSION

    def extended(self) -> "Macros":
        """A table that starts with all that this one has."""
        return Macros(self.keep, self._fixed, self)

    def define(self, text: str, source: Source) -> None:
        name, macro = parse_definition(text, source)
        is_command = macro.parameters is not None and _ASSEMBLES_BYTES.search(macro.text)
        if not self.keep(name) and not is_command:
            self._set(name, macro)

    def undefine(self, name: str) -> None:
        self._set(name, None)

    def _set(self, name: str, macro: MacroDefinition | None) -> None:
        self.clock += 1
        self._history.setdefault(name, []).append((self.clock, macro))

    def find(self, name: str, clock: int) -> MacroDefinition | None:
        if fixed := self._fixed.get(name):
            return fixed
        if (history := self._history.get(name)) and history[0][0] <= clock:
            return history[bisect.bisect_right(history, clock, key=lambda change: change[0]) - 1][1]
        return self._base.find(name, self._base.clock) if self._base else None

    def constants(self) -> list[str]:
        """The names that this table itself now defines, without parameters."""
        return [
            name for name, changes in self._history.items() if (macro := changes[-1][1]) and macro.parameters is None
        ]

    def expand(self, tokens: list[str], sources: list[Source], clock: int) -> tuple[list[str], list[Source]]:
        if not any(self.find(token, clock) for token in set(tokens)):
            return tokens, sources
        self._allowance += _GROWTH * len(tokens)
        return _Expansion(self, clock).run(tokens, sources, frozenset(), 0)

    def spend(self, count: int, name: str, source: Source) -> None:
        self._allowance -= count
        if self._allowance < 0:
            raise QuarterstepError(f"with {name}, macros expand to more than {MAX_EXPANSION:,} tokens", where=source)


def parse_definition(text: str, source: Source) -> tuple[str, MacroDefinition]:
    if not (match := _DEFINITION.match(text)):
        raise QuarterstepError("#define needs a name", where=source)
    return match[1], MacroDefinition(match[2], match[3])


class _Expansion:
    def __init__(self, macros: Macros, clock: int) -> None:
        self._macros, self._clock = macros, clock
        self._known: dict[str, MacroDefinition | None] = {}
        self._written = ""  # The macro in the source that is being expanded.

    def run(
        self, tokens: list[str], sources: list[Source], busy: frozenset[str], depth: int
    ) -> tuple[list[str], list[Source]]:
        out: list[str] = []
        places: list[Source] = []
        at, known = 0, self._known
        while at < len(tokens):
            name, source = tokens[at], sources[at]
            at += 1
            if name not in known:
                known[name] = self._macros.find(name, self._clock)
            macro = known[name]
            if macro is None or name in busy or (macro.parameters is not None and tokens[at : at + 1] != ["("]):
                out.append(name)
                places.append(source)
                continue
            if not depth:
                self._written = name
            if depth >= MAX_NESTING:
                message = f"with {self._written}, macros are nested more than {MAX_NESTING} deep"
                raise QuarterstepError(message, where=source)
            arguments: dict[str, list[str]] = {}
            if macro.parameters is not None:
                arguments, at = _arguments(name, macro.parameters, tokens, at + 1, source)
            body = self._substitute(macro.body, arguments, source, busy, depth)
            body = self.run(body, [source] * len(body), busy | {name}, depth + 1)[0]
            out += body
            places += [source] * len(body)
        return out, places

    def _substitute(
        self,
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
                piece = self.run(piece, [source] * len(piece), busy, depth + 1)[0]
            out += piece
            self._macros.spend(1 + sum(1 + len(part) // 64 for part in piece), self._written, source)
        return out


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
