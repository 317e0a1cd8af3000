"""The source leans on nothing that differs between systems or graphics drivers, where a run here would not show it."""

import ast
import re

import pytest
from support import ROOT

SOURCES = sorted(path for folder in ("src", "examples") for path in (ROOT / folder).rglob("*.py"))
RISING_BY_CONTRACT = ("low", "high")  # The edges in the body of `fade_out`.


def reversed_edges(text):
    """The calls of GLSL's `smoothstep`, and of our `fade_out`, whose edges are not two numbers that rise."""

    def rise(low, high):
        try:
            return float(low) < float(high)
        except ValueError:
            return (low, high) == RISING_BY_CONTRACT

    strings = (node.value for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Constant))
    pattern = r"(?<!float )\b(?:smoothstep|fade_out)\s*\(\s*([^,]*),?\s*([^,]*)"
    calls = (call for each in strings if isinstance(each, str) for call in re.finditer(pattern, each))
    return [call[0] for call in calls if not rise(*call.groups())]


def default_encodings(text):
    """The calls that read or write text in the system's own encoding, which on Windows is seldom UTF-8."""

    def is_one(call):
        name, given = ast.unparse(call.func), {each.arg: each.value for each in call.keywords}
        if "encoding" in given:
            return False
        if name == "open" or name.endswith(".open"):
            mode = given.get("mode") or next(iter(call.args[name == "open" :]), ast.Constant("r"))
            is_text = isinstance(mode, ast.Constant) and re.fullmatch(r"[rwxat+]+", str(mode.value))
            return bool(is_text) and name != "document.open"  # That one is a glTF file.
        arguments_before = {"read_text": 0, "write_text": 1, "FileHandler": 2}.get(getattr(call.func, "attr", ""))
        return "text" in given if name.startswith("subprocess.") else len(call.args) == arguments_before

    return [ast.unparse(node) for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call) and is_one(node)]


@pytest.mark.parametrize(
    ("find", "sign"), [(reversed_edges, "smoothstep|fade_out"), (default_encodings, r"open\(|_text\(|text=|Handler")]
)
def test_the_source_has_none(find, sign):
    texts = {path: text for path in SOURCES if re.search(sign, text := path.read_text("utf-8"))}
    assert texts
    assert [(path.name, found) for path, text in texts.items() if (found := find(text))] == []


@pytest.mark.parametrize(
    ("find", "wrong", "right"),
    [
        (reversed_edges, "'smoothstep(1.0, 0.76, radius)'", "'smoothstep(-0.1, 0.76, radius)'"),
        (reversed_edges, "'x * fade_out(0.5, 0.5, radius)'", "'x * fade_out(0.0, 0.5, radius)'"),
        (reversed_edges, "f'smoothstep({edge}, 0.5, x)'", "smoothstep(share)"),
        (default_encodings, "path.read_text()", "path.read_text('utf-8')"),
        (default_encodings, "path.write_text(text)", "path.write_text(text, encoding='utf-8')"),
        (default_encodings, "open(name)", "open(name, 'rb')"),
        (default_encodings, "path.open('w')", "Image.open(path)"),
        (default_encodings, "subprocess.run(call, text=True)", "subprocess.run(call, encoding='utf-8')"),
    ],
)
def test_a_planted_one_is_found(find, wrong, right):
    assert (len(find(wrong)), find(right)) == (1, [])
