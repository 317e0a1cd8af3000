"""Splits C source into directives and the text between them, and that text into tokens."""

import re
from collections.abc import Iterator

from quarterstep.errors import QuarterstepError, Source

STRING = r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+\'"""
TOKEN = re.compile(
    rf"[^\W\d]\w*|\.?\d(?:[eEpP][+-]|[\w.])*|{STRING}|\.\.\.|<<|>>|[<>=!]=|&&|\|\||\#\#|\S",
)
_COMMENT_OR_STRING = re.compile(rf"//(?:\\\n|[^\n])*+|/\*.*?\*/|/\*|{STRING}", re.DOTALL)
_HIDDEN_BREAK = "\0"  # A line end inside a comment or after a backslash: it counts, but does not end a directive.
_CONTINUATION = re.compile(r"\\[ \t]*\n")


def is_name(token: str) -> bool:
    return token[:1] == "_" or token[:1].isalpha()


def sections(text: str, path: str) -> Iterator[tuple[int, str]]:
    """Each directive, as one line that starts with `#`, and each stretch of text between them, with its first line's
    number. Comments are gone."""
    cleaned, done, number = _without_comments(text, path), 0, 1
    mark = cleaned.find("#")
    while mark >= 0:
        start = max(cleaned.rfind("\n", done, mark) + 1, done)
        end = found if (found := cleaned.find("\n", mark)) >= 0 else len(cleaned)
        if not cleaned[start:mark].strip(" \t\f\v" + _HIDDEN_BREAK):
            between, directive = cleaned[done:mark].replace(_HIDDEN_BREAK, "\n"), cleaned[mark:end]
            if between.strip():
                yield number, between
            number += between.count("\n")
            yield number, directive.replace(_HIDDEN_BREAK, " ")
            done, number = end, number + directive.count(_HIDDEN_BREAK)
        mark = cleaned.find("#", end)
    if cleaned[done:].strip():
        yield number, cleaned[done:].replace(_HIDDEN_BREAK, "\n")


def tokenize(text: str, start: Source) -> tuple[list[str], list[Source]]:
    """Tokens, and the place of each."""
    tokens: list[str] = []
    sources: list[Source] = []
    for number, line in enumerate(text.split("\n"), start.line):
        if found := TOKEN.findall(line):
            tokens += found
            sources += [Source(start.path, number)] * len(found)
    return tokens, sources


def _without_comments(text: str, path: str) -> str:
    def blank(match: re.Match[str]) -> str:
        found = match.group()
        if found == "/*":
            where = Source(path, text.count("\n", 0, match.start()) + 1)
            raise QuarterstepError("this comment is never closed", where=where, hint="end it with */")
        return " " + _HIDDEN_BREAK * found.count("\n") if found[0] == "/" else found

    if _HIDDEN_BREAK in text:
        raise QuarterstepError("this is not a text file", where=Source(path, text.count("\n", 0, text.index("\0")) + 1))
    cleaned = _COMMENT_OR_STRING.sub(blank, text) if "/" in text else text
    return _CONTINUATION.sub(_HIDDEN_BREAK, cleaned.replace("\ufeff", " ").replace("\u200b", ""))
