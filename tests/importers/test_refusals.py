"""What would hang the reader, or lead it out of the project, is refused by name."""

import random

import pytest
from folders import COVE, HALL, copied, lone_level
from support import REST, hold, symlink

import quarterstep as qs

DRAWS = "GEO_DISPLAY_LIST(1, first),"


def refusal(folder):
    with pytest.raises(qs.QuarterstepError) as caught:
        qs.load(folder)
    assert caught.value.where
    return str(caught.value)


def test_files_that_include_each_other(tmp_path):
    folder = lone_level(tmp_path, data='#include "a.inc.c"')
    (folder / "a.inc.c").write_text('#include "b.inc.c"\n')
    (folder / "b.inc.c").write_text('\n#include "a.inc.c"\n')
    assert "b.inc.c:2" in (text := refusal(folder))
    assert "a.inc.c" in text


def test_files_that_each_include_the_next_twice(tmp_path):
    folder = lone_level(tmp_path, data='#include "0.inc.c"')
    for n in range(30):
        (folder / f"{n}.inc.c").write_text(f'#include "{n + 1}.inc.c"\n' * 2 * (n < 29))
    assert "include" in refusal(folder)


@pytest.mark.parametrize("body", ["M{n} M{n}", "TWICE(TWICE(M{n}))"])
def test_a_macro_bomb(tmp_path, body):
    macros = "".join(f"#define M{n + 1} {body.format(n=n)}\n" for n in range(40))
    data = f"#define TWICE(x) x x\n#define M0 gsDPPipeSync(),\n{macros}const Gfx first[] = {{ M40 }};"
    assert "with M40, macros" in (text := refusal(lone_level(tmp_path, scene=DRAWS, data=data)))
    assert "leveldata.c:43" in text


@pytest.mark.parametrize("call", ["gsSPDisplayList", "gsSPBranchList"])
def test_display_lists_that_call_themselves(tmp_path, call):
    data = f"const Gfx first[] = {{ {call}(second) }};\nconst Gfx second[] = {{ {call}(first) }};"
    assert "first calls second calls first" in refusal(lone_level(tmp_path, scene=DRAWS, data=data))


@pytest.mark.parametrize(("calls", "lists", "words"), [(2, 50, "reaches over"), (1, 3000, "deep")])
def test_display_lists_that_multiply_or_nest_too_far(tmp_path, calls, lists, words):
    data = "".join(f"const Gfx list{n}[] = {{ {f'gsSPDisplayList(list{n + 1}),' * calls} }};\n" for n in range(lists))
    data += f"const Gfx list{lists}[] = {{ gsSPEndDisplayList() }};"
    assert words in refusal(lone_level(tmp_path, scene="GEO_DISPLAY_LIST(1, list0),", data=data))


def test_a_layout_or_a_level_script_that_never_ends(tmp_path):
    assert "geo.c:" in refusal(lone_level(tmp_path / "a", scene="GEO_BRANCH(0, yard_geo),"))
    assert "script.c" in refusal(lone_level(tmp_path / "b", area="JUMP(level_yard_entry),"))


@pytest.mark.parametrize("way", ["relative", "absolute", "link"])
def test_an_include_that_leaves_the_tree(tmp_path, way):
    (secret := tmp_path / "secret.inc.c").write_text("const Gfx first[] = { gsSPEndDisplayList() };")
    name = {"relative": "../../../secret.inc.c", "absolute": secret, "link": "secret.inc.c"}[way]
    folder = lone_level(tmp_path / "project/levels", scene=DRAWS, data=f'#include "{name}"')
    if way == "link":
        symlink(folder / "secret.inc.c", secret)
    assert "leveldata.c:1" in (text := refusal(folder))
    assert "secret.inc.c" in text


def test_a_texture_whose_string_leaves_the_tree(tmp_path):
    (tmp_path / "secret.png").touch()
    data = """u8 texels[] = "../secret"; Vtx dots[] = { {{{0, 0, 0}, 0, {0, 0}, {0, 0, 0, 0}}} };
        Gfx first[] = { gsDPSetCombineMode(G_CC_DECALRGB, G_CC_DECALRGB), gsDPSetTextureImage(0, 2, 1, texels),
            gsDPLoadBlock(0, 0, 0, 9, 0), gsSPVertex(dots, 1, 0), gsSP1Triangle(0, 0, 0, 0) };"""
    with pytest.raises(qs.QuarterstepError, match="leaves the project's folder"):
        qs.load(lone_level(tmp_path, scene="GEO_DISPLAY_LIST(1, first),", data=data))


def test_a_texture_that_leaves_the_tree(tmp_path):
    folder = copied(HALL, tmp_path)
    (tmp_path / "secret.png").write_bytes(b"")
    symlink(folder / "0.rgba16.png", tmp_path / "secret.png")
    assert "0.rgba16" in refusal(folder)


@pytest.mark.parametrize("seed", range(6))
def test_a_damaged_level_plays_or_is_refused_with_a_place(tmp_path, seed):
    chance, folder = random.Random(seed), copied((HALL, COVE)[seed % 2], tmp_path)
    scraps = ["", ",", "(", ")", "{", "}", "-1", "99999999999", "NULL", "1.5", '"', "/*", "\n#if 0\n", "x", "&", "\0"]
    outcomes = set()
    for _ in range(20):
        path = chance.choice(sorted(folder.rglob("*.c")))
        text = path.read_text()
        at = chance.randrange(len(text))
        path.write_text(text[:at] + chance.choice(scraps) + text[at + chance.choice((0, 1, 3, 30, 10**6)) :])
        try:
            hold(qs.World(qs.load(folder)), REST, 3)
            outcomes.add("played")
        except qs.QuarterstepError as error:
            assert error.where, error
            outcomes.add("refused")
        path.write_text(text)
    assert outcomes == {"played", "refused"}
