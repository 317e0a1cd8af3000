"""Loaded models on objects: their clips, their state, and what is attached to them."""

import numpy as np
import pytest
from scenes import Scene, turn
from support import REST, floor, hold, level_of

import quarterstep as qs
from quarterstep import Mesh, geo, library, op
from quarterstep.assets.rig import PosedRig, points_of
from quarterstep.objects.identity import reference_to
from quarterstep.presentation.actors import sight_of
from quarterstep.presentation.animator import Animator
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.presentation.model_animator import ModelAnimator
from quarterstep.presentation.shadow_receivers import ShadowReceivers
from quarterstep.scene.traversal import traverse
from quarterstep.world.compiled.program import program_of
from quarterstep.world.frame import Frame

UPRIGHT, BOWED = turn((1, 0, 0), 0), turn((1, 0, 0), 90)
AHEAD = (0, 0, 600)
BADGE = Mesh.box(10)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    """A post, 2 tall, whose upper half bows. Beside it is a mug."""
    scene = Scene()
    scene.node("Legs", mesh=Mesh.box((0.2, 1, 0.2), (0, 0.5, 0)))
    chest = scene.node("Chest", (0, 1, 0), Mesh.box((0.2, 1, 0.2), (0, 0.5, 0)))
    scene.node("Top", (0, 1, 0), parent=chest)
    scene.node("Handle", mesh=Mesh.box(0.2, (6, 1, 0)), parent=scene.node("Mug", mesh=Mesh.box(0.2, (5, 1, 0))))
    scene.animation("Rig|Bow", chest, "rotation", [0, 1], [UPRIGHT, BOWED])
    scene.animation("Idle", chest, "rotation", [0, 1], [UPRIGHT, UPRIGHT])
    scene.animation("Running", chest, "rotation", [0, 0.2], [BOWED, BOWED])
    return scene.write(tmp_path_factory.mktemp("models") / "post.glb")


@pytest.fixture(scope="module")
def post(file):
    return qs.load_model(file, height=200, hide=["Mug"])


class Badge(qs.Behavior):
    model = BADGE


def world_with(model, **members):
    level = level_of(floor())
    level.add_object(type("Post", (qs.Behavior,), {"model": model, **members}), AHEAD)
    return qs.World(level)


def draws_of(world):
    frame = Frame(world)
    stance, shot = Animator(frame).stance(1), CameraRig(frame).now
    sight = sight_of(frame, shot, (64, 64), 1, stance, ShadowReceivers(frame), ModelAnimator(frame))
    return [draw for each in traverse(frame.graph, sight) for draw in each.draws]


def posed_in(world):
    return next(draw.what for draw in draws_of(world) if isinstance(draw.what, PosedRig))


def bow(world):
    """In degrees."""
    posed = posed_in(world)
    _, y, z = posed.nodes[posed.rig.names.index("Chest"), :3, 1]
    return round(np.degrees(np.arctan2(z, y)))


def badges(world):
    same = (draw for draw in draws_of(world) if isinstance(draw.what, Mesh) and len(draw.what) == len(BADGE))
    return [draw.matrix[:3, 3].round().tolist() for draw in same if np.ptp(draw.what.triangles) == 10]


def test_it_is_fitted_without_what_is_hidden(post, file):
    posed = posed_in(world_with(post))
    points = points_of(posed.rig.skins, posed.bones)
    assert np.allclose([points.min(axis=0), points.max(axis=0)], [(-10, 0, -10), (10, 200, 10)])
    posed = posed_in(world_with(qs.load_model(file, scale=10)))
    assert points_of(posed.rig.skins, posed.bones).max() == pytest.approx(61)
    assert (post.clips, "Handle" in post.nodes) == ({"Rig|Bow": 30, "Idle": 30, "Running": 6}, True)


def test_the_character_can_hide_nodes_and_play_a_clip_of_its_file_for_an_action(file):
    level = level_of(floor())
    level.add_action(act := qs.action(airborne=False, clip="Bow")(lambda body: None))
    level.set_character(file, hide=["Mug"])
    world = qs.World(level)
    world.player.start(act)
    hold(world, REST, 15)
    assert (len(posed_in(world).rig.skins), 30 < bow(world) < 60) == (2, True)


def test_pip_spins_for_an_action_and_a_missing_clip_is_told_of_once(capsys):
    level = level_of(floor())

    @qs.action(airborne=False, clip="spin")
    def whirl(body):
        pass

    @qs.action(airborne=False, clip="spinn")
    def slip(body):
        pass

    level.add_action(whirl)
    level.add_action(slip)
    animator = Animator(Frame(world := qs.World(level)))
    backward = {}
    for action in (whirl, slip):
        world.player.start(action)
        aheads = [(animator.tick(world.step(REST)), animator.stance(1).posture.turns[0][2, 2])[1] for _ in range(24)]
        backward[action.name] = min(aheads[12:]) < -0.9
    assert backward == {"whirl": True, "slip": False}
    assert capsys.readouterr().err.count("no clip 'spinn' for the action slip; did you mean spin?") == 1


def test_a_clip_loops_or_ends(post):
    world = world_with(geo.shadow(100, post))
    thing = world.object("Post")
    thing.animate("Bow", blend=0)  # Before its first tick.
    hold(world, REST, 11)
    assert bow(world) == 30
    hold(world, REST, 30 * 12)
    assert bow(world) == 30
    ended = [(thing.animate(0, loop=False, blend=0), world.step(REST))[0] for _ in range(400)]
    assert (ended.index(True), all(ended[31:]), bow(world)) == (31, True, 90)
    assert not thing.animate("Rig|Bow", loop=False, restart=True, blend=0)
    assert bow(world) == 0


def test_a_blend_is_rewound_and_saved(post, tmp_path):
    world = world_with(post)
    hold(world, REST, 3)
    world.object("Post").animate("Running", blend=6)
    hold(world, REST, 2)
    world.snapshot().save(tmp_path / "blend.json")
    for _ in range(2):
        assert [(bow(world), world.step(REST))[0] for _ in range(6)] == [30, 45, 60, 75, 90, 90]
        world.restore(qs.Snapshot.load(tmp_path / "blend.json"))


def test_a_saved_name_of_a_behaviour_does_not_depend_on_what_its_model_has_played(file):
    model, names = qs.load_model(file), set()
    for _ in range(2):
        world = world_with(model)
        names.add(reference_to(type(world.object("Post"))))
        posed_in(world)
    assert len(names) == 1


def test_the_librarys_enemies_play_a_models_gaits(post):
    level = level_of(floor())
    level.add_object(library.Beetle.of(post), AHEAD)
    hold(world := qs.World(level), REST, 8)
    assert bow(world) == 90


def test_mistakes_are_named(post, file):
    world = world_with(post)
    thing, badge = world.object("Post"), world.spawn(Badge, AHEAD)
    world.attach(badge, thing, "Top")
    for mistake, words in (
        (lambda: thing.animate("Runing"), "post.glb has no animation 'Runing'\n  hint: did you mean Running"),
        (lambda: thing.animate(3), "has no animation 3"),
        (lambda: thing.animate(["Idle"]), "has no animation"),
        (lambda: thing.animate("Idle", blend=-1), "blend must be"),
        (lambda: badge.animate("Idle"), "Badge has no model from load_model"),
        (lambda: qs.load_model(file, hide=["Mugg"]), "post.glb: there is no node named 'Mugg'.*\n.*did you mean Mug"),
        (lambda: qs.load_model(file, hide=["Mug", "Legs", "Chest"]), "nothing is left"),
        (lambda: qs.load_model(file, height=9, scale=9), "not both"),
        (lambda: world.attach(badge, thing, "top"), "no node named 'top'\n  hint: did you mean Top"),
        (lambda: world.attach(badge, world.player, "Top"), "the character has no node"),
        (lambda: world.attach(thing, badge, 0), "cannot be attached to itself"),
    ):
        with pytest.raises(qs.QuarterstepError, match=words):
            mistake()


def test_an_attached_object_is_drawn_on_its_node_until_its_host_goes(post):
    world = world_with(post)
    thing, badge = world.object("Post"), world.spawn(Badge, (900, 0, 0))
    world.attach(badge, thing, "Top")
    thing.position = 100, 0, 600
    hold(world, REST, 2)
    before = world.snapshot()
    assert (badges(world), badge.position) == ([[100, 200, 600]], (100, 0, 600))
    thing.animate("Running", blend=0)
    hold(world, REST, 1)
    assert badges(world) == [[100, 100, 700]]
    thing.remove()
    hold(world, REST, 1)
    assert badges(world) == [[100, 0, 600]]
    world.restore(before)
    assert badges(world) == [[100, 200, 600]]


def test_an_object_rides_on_pip_and_on_a_joint_and_can_be_let_go():
    world = world_with(geo.joint((0, 300, 0), geo.joint((50, 0, 0), Mesh.box(20))))
    badge = world.spawn(Badge, (900, 0, 0))
    world.attach(badge, world.player, "right_hand")
    world.player.place((200, 0, 0))
    hold(world, REST, 2)
    [(x, y, _)] = badges(world)
    assert (badge.position, 140 < x < 180, 30 < y < 70) == ((200, 0, 0), True, True)
    world.attach(badge, world.object("Post"), 1)
    assert badges(world) == [[50, 300, 600]]
    world.attach(badge, None)
    hold(world, REST, 1)
    assert badges(world) == [[0, 0, 600]]


def test_compiled_behaviours_animate_attach_and_show_screens_alike(post):
    class Post(qs.Behavior):
        model = post

        def dress(self, world):
            world.attach(world.spawn(Badge, AHEAD), self, "Top")

        def act(self, world):
            self.move(3)
            if self.action == 0:
                self.animate("Running" if world.random() < 0.7 else "Idle", blend=3)
                self.action = int(self.timer > 9)
            elif self.animate("Bow", loop=False):
                self.action = 0
                world.show_screen("bowed")

        script = dress, op.loop(act)

    level = level_of(floor())
    level.add_screen("bowed")
    level.add_object(Post, AHEAD)
    python, compiled = qs.World(level), qs.World(level, compiled=True)
    assert not program_of(compiled._state).refusals
    assert hold(python, REST, 55) == hold(compiled, REST, 55) == [qs.events.ScreenShown("bowed")]
    assert python.snapshot() == compiled.snapshot()
