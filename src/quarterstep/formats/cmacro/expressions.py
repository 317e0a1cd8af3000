"""C expressions and initialisers: parsing them, and working out constant ones."""

import operator
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

from quarterstep.errors import QuarterstepError, Source, suggest
from quarterstep.formats.cmacro.tokens import is_name

MAX_NESTING = 100


class Name(NamedTuple):
    text: str


class Call(NamedTuple):
    name: str
    arguments: tuple["Node", ...]
    source: Source


class Group(NamedTuple):
    """A list in braces."""

    items: tuple["Node", ...]
    source: Source


class Operation(NamedTuple):
    """An operator with one to three operands. A cast's operator is the name of its type."""

    symbol: str
    operands: tuple["Node", ...]


Node: TypeAlias = int | float | str | Name | Call | Group | Operation

_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {symbol: level for level, symbols in enumerate(_LEVELS, 1) for symbol in symbols.split()}
_WIDTHS = {"s8": 8, "u8": 8, "char": 8, "s16": 16, "u16": 16, "short": 16, "s32": 32, "u32": 32, "int": 32}
_CAST_WORDS = {*_WIDTHS, "s64", "u64", "f32", "f64", "float", "double", "long", "unsigned", "signed", "const", "void"}
_INTEGER = re.compile(r"(0[xX][0-9a-fA-F]+|0[bB][01]+|(0[0-7]*)|[1-9][0-9]*)[uUlL]{0,3}")
_FLOAT = re.compile(r"((?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))(?:[eE][+-]?[0-9]+)?)[fFlL]?")
_ESCAPES = {"n": 10, "t": 9, "r": 13, "0": 0}


class Parser:
    """Reads expressions from a list of tokens, which has a list of their places beside it.

    In braces, a macro that is not `known` may take any arguments and bring its own comma. If the text is `loose`, the
    commas between any macros may be missing or doubled.
    """

    def __init__(
        self,
        tokens: list[str],
        sources: list[Source],
        start: Source,
        known: Callable[[str], bool] = lambda name: True,
        *,
        loose: bool = False,
    ) -> None:
        self.tokens, self.sources, self.at = [*tokens, ""], [*sources, sources[-1] if sources else start], 0
        self._depth, self._known = 0, known
        self._loose = loose

    def error(self, expected: str) -> QuarterstepError:
        if not (found := self.tokens[self.at]):
            hint = "was the file cut short?"
            return QuarterstepError(f"the text ends where {expected} should be", where=self.sources[self.at], hint=hint)
        return QuarterstepError(f"expected {expected}, but found {found[:40]!r}", where=self.sources[self.at])

    def take(self, token: str) -> bool:
        if found := self.tokens[self.at] == token:
            self.at += 1
        return found

    def expect(self, token: str) -> None:
        if not self.take(token):
            raise self.error(repr(token))

    def expression(self) -> Node:
        token = self.tokens[self.at]
        if token.isdecimal() and token[0] != "0" and len(token) < 19 and self.tokens[self.at + 1] in (",", ")"):
            self.at += 1  # By far the commonest case.
            return int(token)
        self._descend()
        node = self._binary(1)
        if self.take("?"):
            chosen = self.expression()
            self.expect(":")
            node = Operation("?", (node, chosen, self.expression()))
        self._depth -= 1
        return node

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise QuarterstepError(f"this is nested more than {MAX_NESTING} deep", where=self.sources[self.at])

    def _items(self, closer: str) -> tuple[Node, ...]:
        items = []
        loose = self._loose and closer == "}"
        while not self.take(closer):
            if loose and self.take(","):
                continue
            if self.tokens[self.at] == "." and closer == "}":  # A designator, which is read by its position.
                self.at = min(self.at + 2, len(self.tokens) - 1)
                self.expect("=")
            foreign = closer == "}" and self._at_foreign_macro()
            items.append(self._foreign_macro() if foreign else self.expression())
            if (
                not self.take(",")
                and self.tokens[self.at] != closer
                and not ((foreign or loose) and is_name(self.tokens[self.at]))
            ):
                raise self.error(f"',' or {closer!r}")
        return tuple(items)

    def _at_foreign_macro(self) -> bool:
        token = self.tokens[self.at]
        return token.isupper() and self.tokens[self.at + 1] == "(" and not self._known(token)

    def _foreign_macro(self) -> Node:
        """One whose arguments are not constants comes with none."""
        start, depth = self.at, self._depth
        try:
            return self.expression()
        except QuarterstepError:
            opened = 0
            for end in range(start + 1, len(self.tokens)):
                if not (opened := opened + (self.tokens[end] == "(") - (self.tokens[end] == ")")):
                    self.at, self._depth = end + 1, depth
                    return Call(self.tokens[start], (), self.sources[start])
            raise

    def _binary(self, least: int) -> Node:
        left, depth = self._unary(), self._depth
        while (level := _PRECEDENCE.get(symbol := self.tokens[self.at], 0)) >= least:
            self.at += 1
            self._descend()
            left = Operation(symbol, (left, self._binary(level + 1)))
        self._depth = depth
        return left

    def _unary(self) -> Node:
        symbol = self.tokens[self.at]
        if symbol in ("-", "+", "~", "!", "&", "*"):
            self.at += 1
        elif symbol != "(" or not (symbol := self._cast()):
            return self._postfix(self._primary())
        self._descend()
        operand = self._unary()
        self._depth -= 1
        return -operand if symbol == "-" and isinstance(operand, int | float) else Operation(symbol, (operand,))

    def _cast(self) -> str:
        """The type of the cast that starts here, if one does."""
        end = self.at + 1
        while self.tokens[end] and (is_name(self.tokens[end]) or self.tokens[end] == "*"):
            end += 1
        words = self.tokens[self.at + 1 : end]
        if self.tokens[end] != ")" or not words or not (words[-1] == "*" or _CAST_WORDS.issuperset(words)):
            return ""
        self.at = end + 1
        return " ".join(words)

    def _primary(self) -> Node:
        token, source = self.tokens[self.at], self.sources[self.at]
        if not token or not (is_name(token) or token in "({" or token[0].isdigit() or len(token) > 1):
            raise self.error("a value")
        self.at += 1
        if token == "{":
            return Group(self._items("}"), source)
        if token == "(":
            inner = self.expression()
            self.expect(")")
            return inner
        if is_name(token):
            return Call(token, self._items(")"), source) if self.take("(") else Name(token)
        return _literal(token, source)

    def _postfix(self, node: Node) -> Node:
        depth = self._depth
        while self.tokens[self.at] in (".", "["):
            self._descend()
            if self.take("["):
                node = Operation("[", (node, self.expression()))
                self.expect("]")
            else:
                self.at += 1
                node = Operation(".", (node, self._primary()))
        self._depth = depth
        return node


def _literal(token: str, source: Source) -> Node:
    if len(token) < 70 and (match := _INTEGER.fullmatch(token)):
        return int(match[1], 8 if match[2] else 0)
    if match := _FLOAT.fullmatch(token):
        return float(match[1])
    if token[0] == '"':
        return token[1:-1]
    if token[0] == "'" and len(token) in (3, 4):
        return _ESCAPES.get(token[2], ord(token[2])) if token[1] == "\\" else ord(token[1])
    raise QuarterstepError(f"{token[:40]!r} is not a number", where=source)


def _divide(a: Any, b: Any) -> Any:
    if isinstance(a, float) or isinstance(b, float):
        return a / b
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _shift(a: int, b: int) -> int:
    if b > 64:
        raise OverflowError
    return a << b


_OPERATORS: dict[tuple[str, int], Callable[..., Any]] = {
    ("-", 1): operator.neg,
    ("+", 1): operator.pos,
    ("~", 1): operator.invert,
    ("!", 1): operator.not_,
    ("+", 2): operator.add,
    ("-", 2): operator.sub,
    ("*", 2): operator.mul,
    ("/", 2): _divide,
    ("%", 2): lambda a, b: a - b * _divide(a, b),
    ("<<", 2): _shift,
    (">>", 2): operator.rshift,
    ("&", 2): operator.and_,
    ("|", 2): operator.or_,
    ("^", 2): operator.xor,
    ("==", 2): operator.eq,
    ("!=", 2): operator.ne,
    ("<", 2): operator.lt,
    (">", 2): operator.gt,
    ("<=", 2): operator.le,
    (">=", 2): operator.ge,
}


def _convert(kind: str, value: float) -> float:
    words = kind.split()
    if {"f32", "f64", "float", "double"} & set(words):
        return float(value)
    bits = min((_WIDTHS.get(word, 64) for word in words), default=64)
    wrapped = int(value) % (1 << bits)
    return wrapped if kind[0] == "u" or wrapped < 1 << bits - 1 else wrapped - (1 << bits)


def evaluate(node: Node, names: Mapping[str, int], where: Source, what: str = "name", *, hints: bool = True) -> float:
    """The value of a constant expression, by C's rules. `what` says what an unknown name should have been."""
    if isinstance(node, int | float):
        return node
    if isinstance(node, Name):
        try:
            return names[node.text]
        except KeyError:
            hint = suggest(node.text, names) if hints else ""
            raise QuarterstepError(f"unknown {what} {node.text}", where=where, hint=hint) from None
    if (
        not isinstance(node, Operation)
        or node.symbol in (".", "[")
        or (node.symbol in "&*" and len(node.operands) == 1)
    ):
        shown = f"{node.name}(...)" if isinstance(node, Call) else "this"
        raise QuarterstepError(f"{shown} is not a constant number", where=where)

    def operand(index: int) -> float:
        return evaluate(node.operands[index], names, where, what, hints=hints)

    if node.symbol == "?":
        return operand(1 if operand(0) else 2)
    if node.symbol in ("&&", "||"):
        return int(bool(operand(0) and operand(1) if node.symbol == "&&" else operand(0) or operand(1)))
    values = [operand(index) for index in range(len(node.operands))]
    try:
        function = _OPERATORS.get((node.symbol, len(values)))
        result = function(*values) if function else _convert(node.symbol, values[0])
        return result if isinstance(result, float) else _convert("s64", result)
    except (ArithmeticError, TypeError, ValueError):
        shown = f" {node.symbol} ".join(map(str, values)) if len(values) > 1 else f"({node.symbol}) {values[0]}"
        raise QuarterstepError(f"cannot work out {shown}", where=where) from None
