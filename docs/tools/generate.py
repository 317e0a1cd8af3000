"""Makes the parts of the docs that come from the engine: `python docs/tools/generate.py [--pictures]`."""

import itertools
import re
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from reference import reference

import quarterstep as qs
from quarterstep import gravity
from quarterstep.collision.surface_types import TYPES, Grip, Trait
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.presentation.effects import Effects
from quarterstep.render.screenshot import take_picture
from quarterstep.script.tables import MACROS
from quarterstep.world.frame import Frame

DOCS = Path(__file__).parents[1]
GENERATED = re.compile(r"(?<=<!-- generated -->\n).*(?=<!-- end -->)", re.DOTALL)


def surface_table():
    lines = ["| Id | Name | Grip | Effect |", "|---|---|---|---|"]
    for (grip, effect), group in itertools.groupby(
        TYPES.values(), lambda info: (info.traits & Trait.GRIP, info.effect)
    ):
        infos = list(group)
        separator = " to " if len(infos) > 3 else ", "
        shown = [infos[0], infos[-1]] if len(infos) > 3 else infos
        ids, names = separator.join(f"0x{i.id:02X}" for i in shown), separator.join(f"`{i.name}`" for i in shown)
        lines.append(f"| {ids} | {names} | {Grip(grip).name.lower().replace('_', ' ') if grip else ''} | {effect} |")
    return "\n".join(lines) + "\n"


def command_tables():
    tables = []
    for language, title in (("level", "Level scripts"), ("geo", "Geo layouts"), ("behavior", "Behaviour scripts")):
        lines = [f"### {title}", "", "| Opcode | Macros |", "|---|---|"]
        for opcode, macros in itertools.groupby(MACROS[language].values(), lambda macro: macro.opcode):
            calls = (f"`{macro.name}({', '.join(operand.name for operand in macro.operands)})`" for macro in macros)
            lines.append(f"| 0x{opcode:02X} | {', '.join(calls)} |")
        tables.append("\n".join(lines) + "\n")
    return "\n".join(tables)


def pages():
    """Each page that has a generated part, with the text that it should have."""
    makers = {"surfaces": surface_table, "scripts": command_tables, "api": reference}
    for name, make in makers.items():
        path = DOCS / f"{name}.md"
        yield path, make().join(GENERATED.split(path.read_text(encoding="utf-8")))


def circle(radius):
    return [(radius * np.sin(turn), radius * np.cos(turn)) for turn in np.linspace(0, 2 * np.pi, 60)]


ZIGZAG = [(-420, -150), (-120, 200), (120, -180), (420, 150)]
BOX = [(-260, -170), (260, -170), (260, 170), (-260, 170), (-260, -170)]

# Each field, and the lines that show its shape in the plane z = 0.
FIELDS = {
    "point": (gravity.Point(range=560), [circle(12)]),
    "parallel-sphere": (gravity.Parallel(range=520), [circle(12)]),
    "parallel-box": (gravity.Parallel((0.5, 1, 0), size=(1000, 760, 1000)), [circle(12)]),
    "parallel-cylinder": (gravity.Parallel(centre=(0, -480, 0), radius=330, height=960), [[(-330, -480), (330, -480)]]),
    "cube": (gravity.Cube((0, 0, 0), (520, 340, 500), range=330), [BOX]),
    "disk": (gravity.Disk((0, 0, 0), 280, range=320), [[(-280, 0), (280, 0)]]),
    "ring": (gravity.Ring((0, 0, 0), 370, width=70, range=240), [[(-370, 0), (-300, 0)], [(300, 0), (370, 0)]]),
    "segment": (gravity.Segment((-240, -240, 0), (240, 240, 0), range=320), [[(-240, -240), (240, 240)]]),
    "wire": (gravity.Wire([(x, y, 0) for x, y in ZIGZAG], range=200), [ZIGZAG]),
    "cone": (gravity.Cone((0, -240, 0), 320, 520, range=290), [[(-320, -240), (320, -240), (0, 280), (-320, -240)]]),
}


def field_picture(field, lines, side=640):
    """A cut through a field: tinted where it applies, with arrows from the engine's own answers."""
    level = qs.Level()
    level.add_gravity(field)
    down = qs.World(level).gravity.at

    def pixel(x, y):
        return side / 2 + x / 2, side / 2 - y / 2

    steps = np.linspace(-side, side, 160)
    inside = np.array([[down((x, -y, 0)).source is not None for x in steps] for y in steps])
    tint = np.where(inside[..., None], (52, 60, 128), (20, 22, 48)).astype(np.uint8)
    image = Image.fromarray(tint).resize((side, side), Image.Resampling.BICUBIC)
    draw = ImageDraw.Draw(image)
    for line in lines:
        draw.line([pixel(*point) for point in line], (255, 197, 61), 9, "curve")
    for x, y in itertools.product(range(-550, 600, 100), repeat=2):
        if (way := complex(*down((x, y, 0)).direction[:2])) != 0:
            tail, *head = (complex(x, y) + way * offset for offset in (-32, 34, 4 + 15j, 4 - 15j))
            draw.line([pixel(tail.real, tail.imag), pixel(x + 8 * way.real, y + 8 * way.imag)], (190, 235, 255), 4)
            draw.polygon([pixel(point.real, point.imag) for point in head], (190, 235, 255))
    return image.resize((side // 2, side // 2), Image.Resampling.LANCZOS)


def objects_picture():
    """The objects example, from above and to one side, in the middle of a jump."""
    world = qs.World(qs.load(DOCS.parent / "examples" / "objects.py"))
    for tick in range(20):
        world.step(qs.Input(stick=(0, 1), jump=tick >= 13))
    shot = CameraRig(Frame(world)).now._replace(eye=np.array([-380.0, 560, -900]), focus=np.array([20.0, 190, 250]))
    return take_picture(Frame(world), shot, (1000, 560))


def library_picture():
    world = qs.World(qs.load(DOCS.parent / "examples" / "library.py"))
    for _ in range(25):
        world.step()
    shot = CameraRig(Frame(world)).now._replace(eye=np.array([0.0, 560, -1330]), focus=np.array([0.0, 60, 150]))
    return take_picture(Frame(world), shot, (1200, 600))


def followed(world, inputs):
    """The view and the show that have watched these inputs."""
    camera_rig, effects = CameraRig(Frame(world)), Effects(Frame(world))
    for held in inputs:
        camera_rig.update(events := world.step(held))
        effects.tick(events)
    return camera_rig, effects


def tutorial_pictures():
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / "tutorial.md").read_text(encoding="utf-8"), re.DOTALL)
    exec("\n".join(blocks[:-1]), game := {})
    camera_rig, effects = followed(
        world := qs.World(game["level"]), [qs.Input(stick=(0, 1), jump=t > 9) for t in range(17)]
    )
    shot = camera_rig.now._replace(eye=np.array([-2150.0, 2000, 500]), focus=np.array([0, 700, 1150]), up=np.eye(3)[1])
    yield "tutorial", take_picture(Frame(world), shot, (1100, 560), effects=effects)
    (world := qs.World(game["level"])).player.place(game["above"](game["HOME"], 1030, 70))
    camera_rig, effects = followed(world, [qs.Input()] * 139)
    shot = camera_rig.now._replace(eye=np.array([-1050.0, 950, 1450]), focus=np.array([0, 700, 1900]), up=np.eye(3)[1])
    yield "tutorial-moon", take_picture(Frame(world), shot, (1100, 460), effects=effects)


def blender_picture():
    world = qs.World(qs.load(DOCS.parent / "examples" / "blender" / "level.glb"))
    world.player.place((130, 0, -420), yaw=200)
    camera_rig, effects = followed(world, [qs.Input(jump=tick > 9) for tick in range(14)])
    shot = camera_rig.now._replace(eye=np.array([-120.0, 380, -1130]), focus=np.array([0.0, 230, 0]))
    return take_picture(Frame(world), shot, (1100, 560), effects=effects)


if __name__ == "__main__":
    for path, text in pages():
        path.write_text(text, encoding="utf-8")
    if "--pictures" in sys.argv:
        objects_picture().save(DOCS / "images" / "objects.png", optimize=True)
        library_picture().save(DOCS / "images" / "library.png", optimize=True)
        for name, picture in (*tutorial_pictures(), ("blender", blender_picture())):
            picture.save(DOCS / "images" / f"{name}.jpg", quality=88, subsampling=0)
        for name, (field, lines) in FIELDS.items():
            field_picture(field, lines).quantize(64).save(DOCS / "images" / f"{name}.png", optimize=True)
