"""Following a level's files, errors in a game's own code, and the ways back to a start."""

import pytest
from support import FORWARD, REST

import quarterstep as qs
from quarterstep.app.hot_reload import Watcher
from quarterstep.app.session import Session
from quarterstep.cli.options import Opening
from quarterstep.level.area import draft_of

GAME = """
import quarterstep as qs
from sizes import WIDTH

class Bomb(qs.Behavior):
    def wait(self, world):
        world.progress["ticks"] = world.tick
        assert world.tick != FUSE, "bang"

    script = qs.op.loop(wait)

level, course = qs.Level("hub"), qs.Level("course", tuning=qs.Tuning(coyote_ticks=WIDTH // 4000))
cave = course.area(2)
for area in (level, course, cave):
    area.add(qs.Mesh.box((WIDTH, 100, 9000)), at=(0, -50, 0))
    area.set_start((0, 0, 0))
cave.add_entrance("mouth", (500, 0, 0))
level.add_warp((0, 0, 300), (course, "mouth"))
level.add_object(Bomb, (900, 0, 0))
FUSE = -1
"""


class Desk:
    def __init__(self, folder, **options):
        self.game, self.sizes = folder / "game.py", folder / "sizes.py"
        self.game.write_text(GAME)
        self.sizes.write_text("WIDTH = 4000")
        self.world = qs.World(qs.load(folder))
        self.session = Session(self.world, pytest.fail, **{"records": True, "reloads": True} | options)
        self.watcher = Watcher(self.session.level)

    def save(self, file, text):
        file.write_text(text)
        self.watcher.look()
        assert self.watcher.take() is None
        self.watcher.look()
        return self.session.reload(self.watcher.take())

    def play(self, held, ticks):
        for _ in range(ticks):
            self.session.step(held)

    def check_recording(self):
        recording, other = self.session.timeline.recording, qs.World(qs.load(self.game))
        other.restore(recording.start)
        for held in recording.inputs:
            other.step(held)
        assert other.snapshot() == self.world.snapshot()


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


def test_a_reload_in_another_level_keeps_the_place_and_the_timeline_stays_sound(desk):
    world = desk.world
    desk.play(FORWARD, 70)
    before = world.player.position, world.camera.heading, dict(world.progress)
    assert desk.save(desk.sizes, "WIDTH = 12000")
    assert (world.level_name, world.area, world.tuning.coyote_ticks) == ("course", 2, 3)
    assert (world.player.position, world.camera.heading, world.progress) == before
    desk.play(FORWARD, 5)
    assert sum(desk.session.rewind() for _ in range(9)) == 5
    desk.play(FORWARD, 5)
    desk.check_recording()


@pytest.mark.parametrize("reloads", [False, True])
def test_restarting_and_leaving_a_course(desk, reloads):
    world, session = desk.world, desk.session
    desk.play(FORWARD, 70)
    won = dict(world.progress)
    assert not reloads or desk.save(desk.sizes, "WIDTH = 12000")
    session.restart()
    desk.play(REST, 20)
    assert (session.away, world.area, world.player.position) == (True, 2, pytest.approx((500, 0, 0), abs=1))
    desk.check_recording()
    session.leave_course()
    assert (world.level_name, world.player.position, world.progress) == ("hub", pytest.approx((0, 0, 0), abs=1), won)
    desk.play(FORWARD, 5)
    desk.check_recording()


@pytest.mark.parametrize("text", ["WIDTH = ", "", "WIDTH = 'wide'", "raise SystemExit(3)"])
def test_a_broken_file_leaves_the_last_good_level_running(desk, text, capsys):
    desk.play(FORWARD, 3)
    before = desk.world.snapshot()
    assert not desk.save(desk.sizes, text)
    assert desk.session.load_error in capsys.readouterr().err
    assert (bool(desk.session.load_error), desk.world.snapshot(), desk.session.rewind()) == (True, before, True)
    assert desk.save(desk.sizes, "WIDTH = 5000")
    assert not desk.session.load_error


def test_nothing_is_loaded_while_a_file_is_being_written(desk):
    for length in range(1, 5):
        desk.game.write_text(GAME[: 50 * length])
        desk.watcher.look()
    assert desk.watcher.take() is None
    assert desk.save(desk.game, GAME + "\n")
    desk.watcher.look()
    assert desk.watcher.take() is None


def test_a_tick_that_raises_is_undone_until_a_save_mends_it(desk):
    assert desk.save(desk.game, GAME + "FUSE = 3")
    desk.play(FORWARD, 4)
    assert (desk.session.fault, desk.world.tick) == (f"{desk.game}:8: wait raised AssertionError: bang", 2)
    desk.check_recording()
    assert desk.save(desk.game, GAME)
    desk.play(FORWARD, 4)
    assert (desk.session.fault, desk.world.tick) == ("", 6)


def test_without_reloading_an_exception_is_raised(tmp_path):
    desk = Desk(tmp_path, reloads=False)
    assert desk.save(desk.game, GAME + "FUSE = 2")
    with pytest.raises(qs.QuarterstepError, match="bang"):
        desk.play(REST, 3)


def test_a_start_from_the_command_line_outlasts_a_reload():
    session = Session(world := Opening("playground", start="100,0,-300").world(), print)
    assert session.reload(qs.load("playground"))
    session.restart()
    assert world.player.position == (100, 0, -300)


def test_a_reload_ends_a_replay(tmp_path):
    qs.Replay(Desk(tmp_path).world.snapshot(), [FORWARD] * 50).save(tmp_path / "run.json")
    desk = Desk(tmp_path, replay=tmp_path / "run.json")
    desk.play(REST, 3)
    assert desk.save(desk.sizes, "WIDTH = 12000")
    assert not desk.session.timeline.playing_back
    desk.session.restart()
    desk.play(REST, 3)
    assert desk.world.player.speed == 0


def test_a_level_with_another_name_is_played_from_its_start(desk):
    desk.play(FORWARD, 10)
    assert desk.save(desk.game, GAME.replace('"hub"', '"another"'))
    assert (desk.world.level_name, desk.world.player.position) == ("another", (0, 0, 0))
    desk.play(FORWARD, 5)
    desk.check_recording()


def test_a_misspelt_attribute_gets_a_hint(desk):
    assert not desk.save(desk.game, GAME.replace("level.add_warp", "level.add_wrap"))
    assert "did you mean add_warp?" in desk.session.load_error


def test_a_levels_file_finds_its_models_beside_it(tmp_path, monkeypatch):
    (folder := tmp_path / "game").mkdir()
    (folder / "game.py").write_text(
        "import quarterstep as qs\nlevel = qs.Level()\n"
        "level.add(qs.load_mesh('near.obj') + qs.load_mesh('far.obj').moved((0, 50, 0)))\n"
    )
    for path in (folder / "near.obj", tmp_path / "far.obj"):
        path.write_text("v 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\n")
    (tmp_path / "near.obj").write_text("not this one")
    monkeypatch.chdir(tmp_path)
    assert {folder / "near.obj", tmp_path / "far.obj"} < set(draft_of(qs.load("game")).files())
