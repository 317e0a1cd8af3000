"""Finds the initialised data in a C file, and parses it only when it is asked for."""

import re
from collections import ChainMap
from dataclasses import dataclass, field
from pathlib import Path

from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.cmacro.expressions import Name, Node, Parser, evaluate
from quarterstep.formats.cmacro.macros import Macros
from quarterstep.formats.cmacro.preprocessor import Absent, End, Preprocessor, SourceTree, Text
from quarterstep.formats.cmacro.tokens import STRING, tokenize

_QUALIFIER = re.compile(r"static|const|volatile|extern|struct|unsigned|signed|UNUSED|ALIGNED\w*|__\w+")
_BRACKETED = re.compile(r"\[[^\]]*\]|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)")
_LANDMARK = re.compile(r"[={;]|\b([A-Z_][A-Z_0-9]*+)\s*+\(")
_TO_SEMICOLON = re.compile(rf"(?:[^;\"']++|{STRING}|[\"'])*+")
_BRACE = re.compile(rf"[{{}}]|{STRING}")
_PARENTHESIS = re.compile(rf"[()]|{STRING}")
_ENUM = re.compile(r"\benum\b[\w\s]*$")
_WORD = re.compile(r"[^\W\d]\w*")


@dataclass(eq=False)
class Declaration:
    """`type name[] = value;`"""

    type: str
    name: str
    source: Source
    unit: "Unit" = field(repr=False)
    static: bool = False
    texts: list[Text] = field(default_factory=list, repr=False)  # Of its value.
    absent: list[Absent] = field(default_factory=list, repr=False)  # Includes in its value, such as a texture's.

    def parse(self) -> Node:
        parser = self.unit.parser(self.texts, self.source)
        value = parser.expression()
        if parser.tokens[parser.at] not in ("", ","):
            raise parser.error("';'")
        return value

    def place_of(self, name: str, *, whole: bool = True) -> Source:
        """Where a name is first written in its value: as a whole word, or else also as a part of one."""
        for text in self.texts:
            if found := re.search(rf"\b{re.escape(name)}\b" if whole else re.escape(name), text.text):
                return Source(text.source.path, text.source.line + text.text.count("\n", 0, found.start()))
        return self.source


class Unit:
    """A translation unit. `base` is one that holds headers which it shares with others.

    `absent` lists the includes that were not found, and `cut` the declarations whose file ends inside them.
    """

    def __init__(self, tree: SourceTree, macros: Macros, base: "Unit | None" = None) -> None:
        self.macros = macros
        self._loose = tree.loose
        self.declarations: dict[str, Declaration] = {}
        self.enums: ChainMap[str, int] = base.enums.new_child() if base else ChainMap()
        self.absent: list[Absent] = []
        self.cut: list[Declaration] = []
        known = frozenset(path for path in base.files if "defines" not in path.name) if base else frozenset[Path]()
        self._preprocessor = Preprocessor(tree, macros, known)
        self._head = ""  # Of the statement so far.
        self._open: Declaration | None = None  # Whose value is being collected.
        self._depth = 0  # Of the braces that are being passed over.
        self._enum: list[Text] | None = None

    @property
    def files(self) -> set[Path]:
        return self._preprocessor.read_files

    def read(self, path: Path) -> "Unit":
        for piece in self._preprocessor.read(path):
            if isinstance(piece, Text):
                self._scan(piece)
            elif isinstance(piece, Absent):
                (self._open.absent if self._open else self.absent).append(piece)
            elif isinstance(piece, End) and self._open and self._open.source.path == piece.path:
                if (
                    sum(text.text.count("{") - text.text.count("}") for text in self._open.texts)
                    or not self._open.texts
                ):
                    self.cut.append(self._open)
                self._open = None
        self._head, self._depth, self._enum = "", 0, None
        return self

    def parser(self, texts: list[Text], start: Source) -> Parser:
        """A parser of this text, with its macros expanded."""
        tokens: list[str] = []
        sources: list[Source] = []
        for text in texts:
            found, places = self.macros.expand(*tokenize(text.text, text.source), text.clock)
            tokens += found
            sources += places
        return Parser(tokens, sources, start, self.macros.keep, loose=self._loose)

    def _scan(self, piece: Text, *, expands: bool = True) -> None:
        text, at, (path, line) = piece.text, 0, piece.source
        while at < len(text):
            start = Text("", Source(path, line), piece.clock)
            if self._open:
                end = self._collect(self._open, text, at, start)
            elif self._depth:
                end = self._pass_over(text, at, start)
            else:
                end = self._read_head(text, at, start, expands)
            at, line = end, line + text.count("\n", at, end)

    def _collect(self, declaration: Declaration, text: str, at: int, start: Text) -> int:
        end = _TO_SEMICOLON.match(text, at).end()  # type: ignore[union-attr]
        if (value := text[at:end]).strip():
            declaration.texts.append(start._replace(text=value))
        if end < len(text):
            self._open = None
        return end

    def _pass_over(self, text: str, at: int, start: Text) -> int:
        """Go through the body of a function, a struct or an enum."""
        end = len(text)
        for brace in _BRACE.finditer(text, at):
            self._depth += (brace[0] == "{") - (brace[0] == "}")
            if not self._depth:
                end = brace.end()
                break
        if self._enum is not None:
            self._enum.append(start._replace(text=text[at:end]))
            if not self._depth:
                self._read_enum(self.parser(self._enum, start.source))
                self._enum = None
        return end

    def _read_head(self, text: str, at: int, start: Text, expands: bool) -> int:
        if not (found := _LANDMARK.search(text, at)):
            self._head += text[at:]
            return len(text)
        self._head += text[at : found.start()]
        source = Source(start.source.path, start.source.line + text.count("\n", at, found.start()))
        if found[1]:
            macro = self.macros.find(found[1], start.clock) if expands else None
            if macro and "=" in macro.text:  # It makes declarations.
                end = _closing_parenthesis(text, found.end())
                call = Text(text[found.start() : end], source, start.clock)
                self._scan(call._replace(text=" ".join(self.parser([call], source).tokens)), expands=False)
                return end
            self._head += found[0]
            return found.end()
        head, self._head = self._head[-2000:], ""
        if found[0] == "=":
            self._open = self._declare(head, source)
        elif found[0] == "{":
            self._depth, self._enum = 1, [] if _ENUM.search(head) else None
        return found.end()

    def _declare(self, head: str, source: Source) -> Declaration:
        words = _WORD.findall(_BRACKETED.sub(" ", head))
        *_, kind, name = "int", "", *(word for word in words if not _QUALIFIER.fullmatch(word))
        declaration = Declaration(kind or "int", name, source, self, "static" in words)
        self.declarations.setdefault(name, declaration)
        return declaration

    def _read_enum(self, parser: Parser) -> None:
        """A member whose value cannot be worked out is left out, with those that count on from it."""
        following: int | None = 0
        try:
            while not parser.take("}"):
                source, member = parser.sources[parser.at], parser.expression()
                if parser.take("="):
                    following = _whole_or_none(parser.expression(), self.enums, source)
                if following is not None and isinstance(member, Name):
                    self.enums[member.text], following = following, following + 1
                parser.take(",")
        except QuarterstepError:
            return


def _whole_or_none(node: Node, names: ChainMap[str, int], source: Source) -> int | None:
    try:
        return int(evaluate(node, names, source, hints=False))
    except (QuarterstepError, ArithmeticError, ValueError):
        return None


def _closing_parenthesis(text: str, at: int) -> int:
    depth = 1
    for found in _PARENTHESIS.finditer(text, at):
        depth += (found[0] == "(") - (found[0] == ")")
        if not depth:
            return found.end()
    return len(text)
