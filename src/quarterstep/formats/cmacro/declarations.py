"""Finds the initialised data in a C file."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from quarterstep.errors import Source
from quarterstep.formats.cmacro.expressions import Node, Parser
from quarterstep.formats.cmacro.preprocessor import Preprocessor
from quarterstep.formats.cmacro.tokens import is_name

_QUALIFIERS = {"static", "const", "volatile", "extern", "struct", "ALIGNED8", "ALIGNED16", "UNUSED"}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Declaration(NamedTuple):
    """`type name[] = value;`"""

    type: str
    name: str
    value: Node
    source: Source


def read_declarations(path: Path, keep: Callable[[str], bool] = lambda name: False) -> list[Declaration]:
    """The declarations that have an initialiser, in order. Functions and all else are passed over.

    Macros for which `keep` is true stay calls, even if the file or a header defines them.
    """
    text = Preprocessor(path, keep)
    parser = Parser(text.tokens, text.sources, Source(str(path)))
    declarations = []
    words: list[str] = []
    while token := parser.tokens[parser.at]:
        source = parser.sources[parser.at]
        parser.at += 1
        if token == "=" and words:
            declarations.append(
                Declaration(words[-2] if len(words) > 1 else "int", words[-1], parser.expression(), source)
            )
            if not parser.take(","):
                parser.take(";")
                words = []
            del words[-1:]
        elif token in _CLOSERS:
            _skip(parser, token)
            words = [] if token == "{" else words
        elif token == ";":
            words = []
        elif is_name(token) and token not in _QUALIFIERS:
            words.append(token)
    return declarations


def _skip(parser: Parser, opener: str) -> None:
    depth = 1
    while depth:
        if not (token := parser.tokens[parser.at]):
            raise parser.error(repr(_CLOSERS[opener]))
        depth += (token == opener) - (token == _CLOSERS[opener])
        parser.at += 1
