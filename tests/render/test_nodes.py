"""Each type of geo node that draws, by its pixels.

Pictures are 100 pixels square. The usual camera is 1000 in front of the origin and sees 90 degrees, so that a pixel is
20 units there. Boxes are left, top, right and bottom, in pixels.
"""

import numpy as np
import pytest
from support import REST, floor, hold, level_of, quad, random_inputs

import quarterstep as qs
from quarterstep import geo
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.render.screenshot import take_picture
from quarterstep.script.names import Layer
from quarterstep.world.frame import Frame

pytestmark = pytest.mark.usefixtures("opengl")

raw = qs.op.raw
RED, GREEN, BLUE = (1, 0, 0), (0, 1, 0), (0, 0, 1)
WHITE_FILL = raw("GEO_BACKGROUND_COLOR", 0xFFFF)
MIDDLE = (40, 40, 60, 60)


def card(color=RED, x=(-200, 200), y=(-200, 200), z=0):
    """A rectangle that faces +z."""
    return quad((x[0], y[0], z), (x[1], y[0], z), (x[1], y[1], z), (x[0], y[1], z)).colored(color)


def shown(mesh, layer=Layer.OPAQUE):
    return raw("GEO_DISPLAY_LIST", layer, mesh)


def under(node, *children):
    return node, raw("GEO_OPEN_NODE"), children, raw("GEO_CLOSE_NODE")


def screen(*children, area=(160, 120, 160, 120)):
    return under(raw("GEO_NODE_SCREEN_AREA", 0, *area), *children)


def seen(*children, depth=1, degrees=90, near=100, far=20000, eye=(0, 0, 1000), focus=(0, 0, 0), steer=None):
    camera = under(raw("GEO_CAMERA", 0, *eye, *focus, steer), *children)
    return under(raw("GEO_ZBUFFER", depth), under(raw("GEO_CAMERA_FRUSTUM", degrees, near, far), camera))


def world_with(layout, *commands, models=()):
    """A world with one area, whose floor is at y = -500 and is not drawn, and in which the character is not drawn."""
    entry = qs.Script(
        "level",
        raw("INIT_LEVEL"),
        [raw("LOAD_MODEL_FROM_GEO", key, qs.Script(key, model, raw("GEO_END"))) for key, model in dict(models).items()],
        raw("AREA", 1, qs.Script("layout", layout, raw("GEO_END"))),
        raw("TERRAIN", floor(-500)),
        commands,
        raw("END_AREA"),
        raw("MARIO_POS", 1, 0, 3000, -500, 3000),
        raw("CALL", 0, "lvl_init_or_update"),
        raw("CALL_LOOP", 1, "lvl_init_or_update"),
    )
    return qs.World(qs.load_script(entry=entry))


def stage(*children, **camera):
    return world_with(screen(seen(*children, **camera)))


def with_object(model, at=(0, 0, 0), *, animations=(), backdrop=(), **camera):
    """A world with an object of this model, and the object."""
    world = stage(backdrop, raw("GEO_RENDER_OBJ"), **camera)
    thing = world.spawn(type("Thing", (qs.Behavior,), {"model": model, "animations": animations}), at)
    world.step()
    return world, thing


def picture(world, eye=(0, 0, 1000), focus=(0, 0, 0)):
    """The eye and focus are those of the game's camera."""
    shot = CameraRig(Frame(world)).now._replace(eye=np.array(eye, float), focus=np.array(focus, float))
    return np.asarray(take_picture(Frame(world), shot, (100, 100))).astype(int)


def box_of(mask):
    rows, columns = np.nonzero(mask)
    return (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) if mask.any() else None


def where(world, color=RED, **camera):
    """The box round all of a primary colour; None if there is none."""
    pixels, channel = picture(world, **camera), np.argmax(color)
    return box_of((pixels[..., channel] > 90) & (np.delete(pixels, channel, axis=2).max(axis=2) < 40))


def test_a_display_list_is_drawn_but_only_under_a_master_list():
    mesh = card(x=(0, 400), y=(200, 800))
    assert where(stage(shown(mesh))) == (50, 10, 70, 40)
    camera = under(raw("GEO_CAMERA", 0, 0, 0, 1000, 0, 0, 0, None), shown(mesh))
    assert where(world_with(screen(under(raw("GEO_CAMERA_FRUSTUM", 90, 100, 20000), camera)))) is None


def test_the_root_sets_the_viewport():
    world = world_with(screen(seen(WHITE_FILL, shown(card())), area=(240, 60, 80, 60)))
    assert (box_of(picture(world).any(axis=2)), where(world)) == ((50, 0, 100, 50), (70, 20, 80, 30))


@pytest.mark.parametrize(("percent", "box"), [(100, (10, 50, 50, 90)), (200, (5, 75, 25, 95))])
@pytest.mark.parametrize("z", [0, -1])
def test_orthographic_drawing_is_in_screen_units(percent, box, z):
    flat = under(raw("GEO_NODE_ORTHO", percent), shown(card(x=(32, 160), y=(24, 120), z=z)))
    assert where(world_with(screen(under(raw("GEO_ZBUFFER", 0), flat)))) == box


def test_perspective_has_a_field_of_view_and_near_and_far_planes():
    assert where(stage(shown(card(z=-1000)))) == (45, 45, 55, 55)
    assert where(stage(shown(card()), degrees=53.13)) == (30, 30, 70, 70)
    assert [where(stage(shown(card()), **planes)) for planes in ({"near": 1100}, {"far": 900})] == [None, None]


@pytest.mark.parametrize(
    ("depth", "layer", "on_top"),
    [(1, Layer.OPAQUE, RED), (1, Layer.ALPHA, RED), (0, Layer.OPAQUE, BLUE), (0, Layer.ALPHA, RED)],
)
def test_a_master_list_draws_by_depth_or_else_by_layer_and_then_in_order(depth, layer, on_top):
    world = stage(shown(card(RED, z=100), layer), shown(card(BLUE)), depth=depth)
    assert np.argmax(picture(world)[50, 50]) == np.argmax(on_top)


def test_a_translucent_layer_blends_over_a_solid_one_that_is_written_later():
    world = stage(shown(card((1, 0, 0, 0.5), z=100), Layer.TRANSPARENT), shown(card(BLUE)))
    red, green, blue = picture(world)[50, 50]
    assert min(red, blue) > 70 > green


def test_a_master_list_without_a_depth_buffer_draws_over_an_earlier_one():
    world = world_with(screen(seen(shown(card(RED, z=100))), seen(shown(card(BLUE)), depth=0)))
    assert where(world, BLUE) == MIDDLE


def test_a_camera_is_fixed_or_steered_or_the_games():
    aside = {"eye": (400, 200, 1000), "focus": (400, 200, 0)}
    assert where(stage(shown(card()), **aside)) == (20, 50, 40, 70)
    assert where(stage(shown(card()), steer=lambda world: tuple(aside.values()))) == (20, 50, 40, 70)
    assert where(stage(shown(card()), steer="geo_camera_main"), **aside) == (20, 50, 40, 70)
    assert where(stage(shown(card())), **aside) == MIDDLE


@pytest.mark.parametrize(("distance", "color"), [(999, RED), (1000, BLUE), (1999, BLUE), (2000, (0, 0, 0))])
def test_level_of_detail(distance, color):
    world = stage(geo.within(1000, card(RED)), geo.within(2000, card(BLUE), beyond=1000), eye=(0, 0, distance))
    assert tuple(picture(world)[50, 50] > 90) == color


def test_a_switch_draws_one_child():
    colors = RED, GREEN, BLUE
    world, thing = with_object(geo.switch(*map(card, colors)))
    for thing.look, color in enumerate(colors):
        assert tuple(picture(world)[50, 50] > 90) == color


@pytest.mark.parametrize(("room", "color"), [(0, RED), (1, RED), (2, GREEN), (3, BLUE)])
def test_a_switch_by_room_draws_the_players(room, color):
    rooms = under(raw("GEO_SWITCH_CASE", 3, "geo_switch_area"), [shown(card(each)) for each in (RED, GREEN, BLUE)])
    world = world_with(screen(seen(rooms)), raw("ROOMS", (room, room)))
    world.step()
    assert tuple(picture(world)[50, 50] > 90) == color


def test_the_room_that_the_eye_is_in_is_drawn_too():
    cards = [shown(card(color).moved((x, 0, 0))) for color, x in ((RED, -600), (GREEN, 0), (BLUE, 600))]
    world = world_with(screen(seen(under(raw("GEO_SWITCH_CASE", 3, "geo_switch_area"), cards))), raw("ROOMS", (1, 3)))
    world.step()
    a, b = (np.mean(world.terrain.surface(index).vertices, axis=0) for index in (0, 1))
    world.player.place(a)
    world.step()
    for eye, has_blue in ((a, False), (b, True)):
        row = picture(world, eye=np.add(eye, (0, 300, 0)))[45] > 90
        assert [any((row == color).all(axis=1)) for color in (RED, GREEN, BLUE)] == [True, False, has_blue]


def test_a_layouts_functions_are_given_the_world_and_the_object_themselves():
    given = []
    switch = raw("GEO_SWITCH_CASE", 1, lambda world, subject, count: given.append((world, subject)))
    world, thing = with_object(under(switch, shown(card())), backdrop=geo.generated(given.append))
    picture(world)
    assert given == [world, (world, thing)]


@pytest.mark.parametrize(
    ("command", "box"),
    [
        (("GEO_NODE_START",), (50, 40, 70, 50)),
        (("GEO_TRANSLATE", 1, -600, 200, 0), (20, 30, 40, 40)),
        (("GEO_TRANSLATE_NODE", 1, -600, 200, 0), (20, 30, 40, 40)),
        (("GEO_ROTATE", 1, 0, 0, 90), (40, 30, 50, 50)),
        (("GEO_ROTATION_NODE", 1, 180, 0, 0), (50, 50, 70, 60)),
        (("GEO_ROTATE_Y", 1, 180), (30, 40, 50, 50)),
        (("GEO_TRANSLATE_ROTATE", 1, -600, 200, 0, 0, 0, 90), (10, 20, 20, 40)),
        (("GEO_SCALE", 1, 0x20000), (50, 30, 90, 50)),
        (("GEO_ANIMATED_PART", 1, -600, 200, 0, None), (20, 30, 40, 40)),
    ],
)
def test_a_transform_moves_its_children_and_its_own_list_and_not_its_siblings(command, box):
    mesh, (macro, *operands) = card(x=(0, 400), y=(0, 200)), command
    world = stage(under(raw(*command), shown(mesh)), shown(card(BLUE, y=(-800, -400))))
    assert (where(world), where(world, BLUE)) == (box, (40, 70, 60, 90))
    if macro not in ("GEO_NODE_START", "GEO_ANIMATED_PART"):
        assert where(stage(raw(f"{macro}_WITH_DL", *operands, mesh))) == box


def test_an_animation_turns_each_joint_and_moves_the_first():
    arm = geo.joint((0, 0, 0), card(RED, (0, 400), (0, 100)), geo.joint((400, 0, 0), card(BLUE, (0, 200), (0, 100))))
    bend = qs.Animation([[(0, 0, 0), (0, 0, 0)], [(0, 0, 90), (0, 0, 90)]], [(0, 0, 0), (-200, 0, 0)])
    world, _ = with_object(arm, animations=[bend])
    straight, bent = ((50, 45, 70, 50), (70, 45, 80, 50)), ((35, 30, 40, 50), (30, 30, 40, 35))
    for red, blue in (straight, bent, straight):
        assert where(world, BLUE) == blue
        assert where(world)[::3] == red[::3]
        world.step()


@pytest.mark.parametrize("eye", [(1000, 0, 0), (0, 0, -1000), (-600, 800, 0)])
def test_a_billboard_faces_the_camera(eye):
    mesh = card(x=(0, 400), y=(0, 200))
    assert where(stage(geo.billboard(mesh), eye=eye)) == (50, 40, 70, 50)
    assert where(stage(shown(mesh), eye=eye)) != (50, 40, 70, 50)


def test_a_billboard_keeps_the_scale_of_its_object():
    world, thing = with_object(geo.billboard(card()), eye=(1000, 0, 0))
    thing.scale = 2
    assert where(world) == (30, 30, 70, 70)


@pytest.mark.parametrize("shape", ["circle", "square"])
def test_a_shadow_lies_on_the_floor_below_its_object(shape):
    ground = shown(floor(-500).colored("white"))
    world, _ = with_object(geo.shadow(800, shape=shape), (400, -300, 0), backdrop=ground, eye=(0, 500, 1))
    light = picture(world).sum(axis=2)
    dark = light < 0.85 * light[50, 20]
    assert box_of(dark) == pytest.approx((50, 30, 90, 70), abs=2)
    assert dark[32, 52] == (shape == "square")


def test_objects_are_drawn_by_the_object_parent_as_they_are_placed():
    placed = raw("OBJECT", "flag", -400, 200, 0, 0, 0, 90, 0, "bhvStaticObject")
    models = {"flag": shown(card(x=(0, 400), y=(0, 200)))}
    worlds = [world_with(screen(seen(inner)), placed, models=models) for inner in (raw("GEO_RENDER_OBJ"), WHITE_FILL)]
    for world in worlds:
        world.step()
    assert [where(world) for world in worlds] == [(20, 20, 30, 40), None]


@pytest.mark.parametrize(("radius", "drawn"), [(300, False), (700, True)])
def test_an_object_is_culled_by_its_radius(radius, drawn):
    model = under(raw("GEO_CULLING_RADIUS", radius), shown(card(x=(-1700, -1300))))
    placed = raw("OBJECT", "long", 1500, 0, 0, 0, 0, 0, 0, "bhvStaticObject")
    world = world_with(screen(seen(raw("GEO_RENDER_OBJ"))), placed, models={"long": model})
    world.step()
    assert where(world) == (MIDDLE if drawn else None)


class Crate(qs.Behavior):
    model = qs.Mesh.box(60, (0, 30, 0)).colored(GREEN)
    script = qs.op.carryable()


def test_a_carried_object_is_drawn_in_the_hands():
    level = level_of(floor().colored("white"))
    level.add_object(Crate, (0, 0, 70))
    world, side = qs.World(level), {"eye": (-500, 100, 0), "focus": (0, 100, 0)}
    hold(world, REST, 3)
    on_the_floor = where(world, GREEN, **side)
    world.step(qs.Input(attack=True))
    hold(world, REST, 30)
    assert world.held
    in_hand = where(world, GREEN, **side)
    assert in_hand[0] > 50
    assert (on_the_floor[3], in_hand[3]) == pytest.approx((72, 59), abs=2)


def test_a_generated_node_is_asked_for_each_picture():
    world = stage(geo.generated(lambda world: card().moved((200 * world.tick, 0, 0)) if world.tick < 2 else None))
    assert [(where(world), world.step())[0] for _ in range(3)] == [MIDDLE, (50, 40, 70, 60), None]


def backed_by(background, layout):
    """The background in an orthographic list of its own, or in the scene's."""
    flat = under(raw("GEO_ZBUFFER", 0), under(raw("GEO_NODE_ORTHO", 100), background))
    return world_with(screen(flat, seen(shown(card())))) if layout == "apart" else stage(shown(card()), background)


@pytest.mark.parametrize("layout", ["apart", "together"])
def test_a_background_colour_fills_all_that_is_behind(layout):
    world = backed_by(raw("GEO_BACKGROUND_COLOR", 31 << 6 | 16 << 1 | 1), layout)
    assert (picture(world)[::99, ::99] == (0, 255, 132)).all()
    assert where(world) == MIDDLE


@pytest.mark.parametrize("layout", ["apart", "together"])
def test_the_sky_is_behind_all_and_is_palest_at_the_horizon(layout):
    world = backed_by(raw("GEO_BACKGROUND", "sky", "geo_skybox_main"), layout)
    top, horizon, bottom = np.delete(picture(world), range(35, 65), axis=1)[[0, 50, 99]].min(axis=1)  # Between clouds.
    assert (np.argmax(top), where(world)) == (2, MIDDLE)
    assert horizon[0] > bottom[0] > top[0] > 50


class Spinner(qs.Behavior):
    model = geo.shadow(200, geo.switch(geo.joint((0, 0, 0), geo.billboard(card())), card(BLUE)))
    animations = (qs.Animation([[(0, 10 * frame, 0)] for frame in range(7)]),)

    def wander(self, world):
        self.move(forward=10 * world.random())

    script = qs.op.loop(wander)


@pytest.mark.parametrize("rules", ["classic", "free"])
def test_drawing_changes_no_state(rules):
    level = level_of(floor(), rules=rules)
    level.add_object(Spinner, (0, 100, 300))
    level.add_object(Crate, (0, 0, 70))
    drawn, undrawn = qs.World(level), qs.World(level)
    for tick, held in enumerate(random_inputs(3, 40)):
        assert drawn.step(held) == undrawn.step(held)
        if tick % 8 == 0:
            before = drawn.snapshot()
            assert where(drawn, eye=(0, 300, 2000))
            assert drawn.snapshot() == before
    assert drawn.snapshot() == undrawn.snapshot()
