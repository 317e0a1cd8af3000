"""Mupen64 movies, built here byte by byte from the format's description, and the companions of those that we write."""

import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import both_rules, floor, random_inputs, world_of

import quarterstep as qs
from quarterstep.cli.inputs import cue_inputs
from quarterstep.formats.m64 import movie_bytes, read_movie
from quarterstep.world.replay import _rows

SAMPLES = [bytes.fromhex(sample) for sample in ("8000f450", "60000005", "0000807f")]
ROWS = [(-12, 80, 1), (0, 5, 6), (-128, 127, 0)]
RESET, NOTHING = bytes.fromhex("00c00000"), bytes(4)


def movie(samples=SAMPLES, *, version=3, count=None, controllers=1, flags=None, start=2):
    header = bytearray(0x400 if version >= 3 else 0x200)
    struct.pack_into("<4sI", header, 0, b"M64\x1a", version)
    struct.pack_into("<BBxxIH", header, 0x14, 60, controllers, len(samples) if count is None else count, start)
    struct.pack_into("<I", header, 0x20, 2**controllers - 1 if flags is None else flags)
    return bytes(header) + b"".join(samples)


def beside(other):
    return [sample for first in SAMPLES for sample in (first, other)]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("movies") / "run.m64"

    def read(content):
        path.write_bytes(content)
        return read_movie(path)

    return read


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (movie(), ""),
        (movie(version=1), ""),
        (movie(version=2), ""),
        (movie(count=0), ""),
        (movie(flags=0), ""),
        (movie(flags=0x111), ""),
        (movie(beside(NOTHING), controllers=2), ""),
        (movie(beside(NOTHING), controllers=2, count=3), ""),
        (movie(beside(SAMPLES[0]), controllers=2), "only the first of its 2 controllers"),
        (movie(SAMPLES * 2, count=3), "the 12 bytes after its 3 samples"),
        (movie(count=9), "counts 9 samples, and it holds 3"),
        (movie(SAMPLES * 2)[:-9], "counts 6 samples, and it holds 3"),
        (movie() + b"\0", "the 1 bytes after"),
        (movie([*SAMPLES, RESET, *SAMPLES]), "resets the console after 3 of its 7 ticks"),
        (movie([*beside(NOTHING), NOTHING, RESET], controllers=2), "resets the console after 3 of its 4 ticks"),
        (movie([bytes.fromhex("9001f450"), *SAMPLES[1:]]), "presses Start and the C buttons"),
    ],
    ids=lambda value: value if isinstance(value, str) else "movie",
)
def test_forms_of_one_movie(read, content, warning):
    found = read(content)
    assert found.rows == ROWS
    assert [warning in each for each in found.warnings] == [True] * bool(warning)


def test_a_movie_keeps_to_the_limit_of_a_replay(read, monkeypatch):
    monkeypatch.setattr("quarterstep.formats.inputs_csv.MAX_TICKS", 3)
    assert read(movie(beside(NOTHING), controllers=2)).rows == ROWS
    with pytest.raises(qs.QuarterstepError, match=r"run\.m64: .*longer than 3 ticks"):
        read(movie(SAMPLES * 2))


def test_a_reset_before_any_input_is_an_empty_tick(read):
    assert read(movie([RESET, *SAMPLES])).rows == [(0, 0, 0), *ROWS]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a Mupen64 movie"),
        (b"\xd3\x20\xd5\x32" * 400, "music sequences"),
        (movie()[:6], "ends in its header, after 6 bytes"),
        (movie()[:0x300], "ends in its header"),
        (movie(version=4), "version 4"),
        (movie(controllers=9, flags=0), "9 controllers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "movie",
)
def test_faults(read, content, message):
    with pytest.raises(qs.QuarterstepError, match=rf"(?s)run\.m64: .*{message}"):
        read(content)


@settings(max_examples=150)
@given(st.dictionaries(st.integers(4, 0x24), st.integers(0, 255), max_size=4), st.integers(0, 40))
def test_a_damaged_movie_is_read_or_refused(read, changes, cut):
    content = bytearray(movie(SAMPLES * 3))
    for place, value in changes.items():
        content[place] = value
    try:
        rows = read(content[: len(content) - cut]).rows
    except qs.QuarterstepError as error:
        assert error.where
    else:
        assert all(qs.Input.raw(*row) for row in rows)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(-128, 127), st.integers(-128, 127), st.integers(0, 7))))
def test_what_is_written_is_read(read, rows):
    assert read(movie_bytes(rows, "été")) == (rows, "été", False, [])


def test_the_bytes_that_are_written():
    written, expected = movie_bytes(ROWS, ""), movie(start=2)
    assert (written[:8], written[0x14:0x222], written[0x400:]) == (expected[:8], expected[0x14:0x222], expected[0x400:])


def end_of(world, inputs):
    for held in inputs:
        world.step(held)
    return world.player.position


@both_rules
@pytest.mark.parametrize("name", ["run.m64", "RUN.M64", "run.csv"])
def test_a_companion_keeps_the_start_and_the_turns(tmp_path, caplog, rules, name):
    world, other = world_of(floor(), rules=rules), world_of(floor(), rules=rules)
    world.player.place((300, 200, 100), yaw=70)
    replay = qs.Replay(world.snapshot(), [qs.Input(turn=33), *random_inputs(1, 60)])
    replay.save(tmp_path / name)
    assert qs.Replay.load(tmp_path / name) == replay
    assert end_of(other, cue_inputs(other, tmp_path / name, None)) == end_of(world, replay.inputs)
    assert not caplog.text
    with pytest.raises(qs.QuarterstepError, match=rf"move {name}\.json away"):
        cue_inputs(world_of(floor(10)), tmp_path / name, None)


@pytest.mark.parametrize("follow", [False, True])
def test_a_movie_that_has_lost_its_companion_says_so_and_keeps_its_camera(tmp_path, caplog, follow):
    world, other, path = world_of(floor()), world_of(floor()), tmp_path / "run.m64"
    world.camera.follow, world.camera.heading = follow, 0 if follow else -123.4
    qs.Replay(world.snapshot(), inputs := random_inputs(2, 90)).save(path)
    (tmp_path / "run.m64.json").unlink()
    assert end_of(other, cue_inputs(other, path, None)) == end_of(world, inputs)
    assert "run.m64.json is missing" in caplog.text


def test_an_edited_movie_is_played_as_edited(tmp_path, caplog):
    start = world_of(floor()).snapshot()
    qs.Replay(start, [qs.Input(turn=90)]).save(tmp_path / "run.m64")
    (tmp_path / "run.m64").write_bytes(movie())
    replay = qs.Replay.load(tmp_path / "run.m64")
    assert (replay.start, _rows(replay.inputs), [held.turn for held in replay.inputs]) == (start, ROWS, [90, 0, 0])
    assert "has been edited" in caplog.text


def test_an_emulators_movie_needs_a_start_and_converts_to_a_table(tmp_path, caplog):
    (path := tmp_path / "run.bin").write_bytes(movie(start=1))
    with pytest.raises(qs.QuarterstepError, match="no start"):
        qs.Replay.load(path)
    qs.Replay.load(path, start=world_of(floor()).snapshot()).save(tmp_path / "run.csv")
    assert (tmp_path / "run.csv").read_text() == "stick_x,stick_y,a,b,z\n-12,80,1,0,0\n0,5,0,1,1\n-128,127,0,0,0\n"
    assert "savestate" in caplog.text
