"""The reader of C-macro source, and of collision files."""

import codecs
import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import collision_text

import quarterstep as qs
from quarterstep.errors import Source
from quarterstep.formats.cmacro import Call, Group, Name, evaluate
from quarterstep.formats.collision_source import read_collision
from quarterstep.formats.decomp.sources import SourceFiles
from quarterstep.level.area import draft_of

TRIANGLE = (0, 0, 0), (0, 0, 500), (500, 0, 0)
GOOD = collision_text(
    [TRIANGLE, (*TRIANGLE, "SURFACE_ICE")], "    COL_WATER_BOX_INIT(1),\n    COL_WATER_BOX(0, -9, -9, 9, 9, 40),\n"
)


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    """Writes files into a new folder, and gives the first."""

    def write(content, name="collision.inc.c", **others):
        folder = tmp_path_factory.mktemp("source")
        for path, text in {name: content, **others}.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(text.encode() if isinstance(text, str) else text)
        return folder / name

    return write


def read_declarations(path):
    return list(SourceFiles.of_files([path]).units[0].declarations.values())


def value_of(path):
    return evaluate(read_declarations(path)[-1].parse(), {}, Source(str(path)))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0x1F + 010 + 0b11 + 7ul", 49),
        ("-7 / 2", -3),
        ("-7 % 2", -1),
        ("45.0000f + .5 + 1e1", 55.5),
        ("1 + 2 * 3 << 1 | 1", 15),
        ("(s16) 0xFFFF + (u8)-1", 254),
        ("~0 & 0xF0 ^ !0", 0xF1),
        ("2 > 1 ? 5 : 1 / 0", 5),
        ("0 && 1 / 0", 0),
        ("'A' - - 1", 66),
        ("8 - 4 - 2", 2),
    ],
)
def test_constant_expressions(write, text, value):
    assert value_of(write(f"int x = {text};")) == value


EXPRESSIONS = st.recursive(
    st.integers(0, 99).flatmap(lambda n: st.sampled_from([str(n), hex(n)])),
    lambda inner: st.one_of(
        st.tuples(inner, st.sampled_from(["+", "-", "*", "&", "|", "^"]), inner).map(" ".join),
        inner.map("({})".format),
        inner.map("- {}".format),
    ),
    max_leaves=8,
)


@given(EXPRESSIONS)
def test_expressions_agree_with_python_where_the_languages_agree(write, text):
    assert value_of(write(f"int x = /* ( */ {text} // )\n;")) == eval(text)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (
            "#ifdef VERSION_JP\nint x = 1;\n#elif defined(VERSION_US) && !OTHER\nint x = 2;\n#else\nint x = 3;\n#endif",
            2,
        ),
        ("#if 0\n#if 1\n#error no\n#else\ndon't\n#endif\n#else\nint x = 4;\n#endif", 4),
        ("#define A(x, y) ((x) * (y))\n#define B A(2, \\\n A(1, 3))\nint x = B;", 6),
        ("#define GLUE(a, b) a ## b\n#define N12 7\nint x = GLUE(N, 12);", 7),
        ("#define LAST(a, ...) __VA_ARGS__\n#define A 1\n#undef A\n#ifndef A\nint x = LAST(1, 8);\n#endif", 8),
        ("#define A 1 /* two\nlines */ + 8\nint x = A;", 9),
        ('#include <stdio.h>\n#include "sm64.h"\nvoid f(void) { int x = "}"; }\nextern int y[];\nint x = 10;', 10),
    ],
)
def test_the_preprocessor(write, text, value):
    assert value_of(write(text)) == value


def test_declarations_keep_calls_names_and_lines(write):
    path = write("/* a\nb */ ALIGNED8 static const Gfx list[2] = {\n  gsSPVertex (v + 2, /* n */ 4),\n {name},\n};")
    (found,) = read_declarations(path)
    call, group = found.parse().items
    assert (found.type, found.name, call.name, call.arguments[1], call.source.line) == (
        "Gfx",
        "list",
        "gsSPVertex",
        4,
        3,
    )
    assert (type(call), type(group), group.items) == (Call, Group, (Name("name"),))


def test_includes_are_found_beside_the_file_and_from_the_root(write):
    others = {"levels/a/one.inc.c": "#pragma once\n1 +", "levels/b/two.h": "#define TWO 2"}
    text = '#include "levels/b/two.h"\nint x =\n#include "one.inc.c"\n#include "one.inc.c"\nTWO;'
    assert value_of(write(text, "levels/a/main.c", **others)) == 3


@pytest.mark.parametrize(
    "content",
    [
        GOOD.replace("\n", "\r\n"),
        GOOD.replace("\n", "\r"),
        codecs.BOM_UTF8 + GOOD.encode(),
        GOOD.encode("utf-16"),
        "// Café\n".encode("cp1252") + GOOD.encode(),
        "/* 床 */".encode("shift_jis") + GOOD.encode(),
        GOOD.replace("\n", " ").replace("(", " ( ").replace("500", "0x1F4"),
        GOOD.replace("500", "500.0").replace("SURFACE_ICE", "46").replace(" ", "\t"),
        "#define COL_TRI(a, b, c) a, b, c\nconst s16 other[] = {1, 2};\n" + GOOD + collision_text([]),
    ],
)
def test_files_as_people_save_them(write, content):
    assert read_collision(write(content, "é dir/my level.c")) == read_collision(write(GOOD))


BOMB = "#define A0 x x\n" + "".join(f"#define A{n} A{n - 1} A{n - 1}\n" for n in range(1, 40)) + "A39"


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("COL_TRI(0, 1, 2)", "COL_TRI(0, 1, 6)", 11, "vertex 6, but there are 6"),
        ("COL_TRI(0, 1, 2)", "COL_TRI(0, -1, 2)", 11, "vertex -1"),
        ("COL_TRI(0, 1, 2)", "COL_TRI(0, 1)", 11, "takes 3 arguments, not 2"),
        ("COL_TRI(0, 1, 2)", "COL_TRY(0, 1, 2)", 11, "did you mean COL_TRI"),
        ("COL_TRI(0, 1, 2),", "COL_TRI(0, 1, 2)", 12, "expected ','"),
        ("VERTEX_INIT(6)", "VERTEX_INIT(7)", 3, "count of 7, but 6"),
        ("VERTEX_INIT(6)", "VERTEX_INIT(2000000000)", 3, "but 6"),
        ("SURFACE_ICE, 1", "SURFACE_ICE, 0", 12, "count of 0, but 1"),
        ("SURFACE_ICE", "SURFACE_ICY", 12, "did you mean SURFACE_ICE"),
        ("SURFACE_ICE", "0x41", 12, "not a surface type"),
        ("(0, 0, 500)", "(0, 0, 1e999)", 5, "not a finite number"),
        ("(0, 0, 500)", "(0, NAN, 500)", 5, "unknown name NAN"),
        ("(0, 0, 500)", "(0, 0, 99999999999)", 5, "too large"),
        ("(0, 0, 500)", "(0, 0, 5 / 0)", 5, "cannot work out"),
        ("(0, 0, 500)", "(0, 0, 1 << 999999999999)", 5, "cannot work out"),
        ("(0, 0, 500)", "(0, 0, 09)", 5, "not a number"),
        ("(0, 0, 500)", "(0, 0, " + "(" * 5000, 5, "nested"),
        ("(0, 0, 500)", "(0, 0, " + "1+" * 5000 + "1)", 5, "nested"),
        ("    COL_END(),\n", "", 16, "without COL_END"),
        ("COL_INIT(),", "COL_INIT(), /*", 2, "never closed"),
        ("    COL_INIT(),", "#if 1", 2, "no #endif"),
        ("    COL_INIT(),", "#else", 2, "no #if"),
        ("    COL_INIT(),", '#include "collision.inc.c"', 2, "includes itself"),
        ("    COL_INIT(),", '#include "../../outside.c"', 2, "leaves the project"),
        ("    COL_INIT(),", '#include "/etc/passwd"', 2, "leaves the project"),
        ("    COL_INIT(),", '#include "gone.inc.c"', 2, "cannot find"),
        ("    COL_INIT(),", BOMB, 42, "macros expand"),
        ("COL_INIT()", "\0", 2, "not a text file"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_faults_name_the_line_and_the_cause(write, old, new, line, message):
    path = write(GOOD.replace(old, new, 1))
    with pytest.raises(qs.QuarterstepError, match=message) as caught:
        qs.load(path)
    assert str(caught.value).startswith(f"{path}:{line}: ")


def test_a_file_cut_anywhere_is_refused(write):
    path = write("")
    for length in range(GOOD.rindex("}")):
        path.write_text(GOOD[:length])
        with pytest.raises(qs.QuarterstepError):
            qs.load(path)


@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(st.integers(0, len(GOOD)), st.integers(0, 4), st.text("#(){},.-/*\"'\\\n?[ 09xé_&=", max_size=4)),
        max_size=4,
    )
)
def test_damage_gives_a_level_or_a_clear_error(write, edits):
    text = GOOD
    for place, removed, added in edits:
        text = text[:place] + added + text[place + removed :]
    with contextlib.suppress(qs.QuarterstepError):
        assert len(qs.World(qs.load(write(text))).terrain) <= 2


def test_a_vertex_that_overflows_wraps_with_a_warning(write):
    level = qs.load(write(GOOD.replace("(0, 0, 500)", "(0, 0, 32792)", 1)))
    assert qs.World(level).terrain.surface(0).vertices[1] == (0, 0, -32744)
    assert ":5: COL_VERTEX(0, 0, 32792) does not fit" in level.warnings[0]


def test_a_projects_own_surface_names(write):
    header = {"include/surface_terrains.h": "enum SurfaceTypes { SURFACE_X = 0x50, /* , */ SURFACE_GOO };"}
    level = qs.load(write(GOOD.replace("SURFACE_ICE", "SURFACE_GOO"), "levels/a/collision.inc.c", **header))
    assert qs.World(level).terrain.surface(1).type == 0x51
    assert "ordinary ground" in level.warnings[0]


@pytest.mark.parametrize(
    ("reach", "tree", "options", "bounds"),
    [
        (8192, {}, {}, 8192),
        (9000, {}, {}, 16384),
        (20000, {}, {}, 32768),
        (9000, {}, {"bounds": 8192}, 8192),
        (9000, {"src/engine/surface_collision.h": "#define LEVEL_BOUNDARY_MAX  0x2000 // 8192"}, {}, 8192),
        (500, {"include/config/config_world.h": "#define EXTENDED_BOUNDS_MODE 1"}, {}, 16384),
        (500, {"include/config/config_world.h": "#define EXTENDED_BOUNDS_MODE 3"}, {"bounds": 16384}, 16384),
        (500, {"main.lua": ""}, {}, 32768),
    ],
)
def test_bounds_follow_the_tree_or_the_data(write, reach, tree, options, bounds):
    level = qs.load(write(GOOD.replace("500", str(reach)), "levels/a/areas/1/collision.inc.c", **tree), **options)
    assert draft_of(level).bake().geometry.rules.bounds == bounds
    assert (qs.World(level).terrain.find_floor(reach - 99, 0, 1).surface is None) == (reach > bounds)
