"""Makes the two skinned creatures of `examples/lantern`, as an artist would in Blender."""

import json
import math
import struct
from pathlib import Path

import numpy as np
from PIL import ImageColor

from quarterstep import Mesh

FOLDER = Path(__file__).parents[2] / "examples" / "lantern"
X, Y, Z = np.eye(3)
INK, GLOW = "#1b2145", "#7df3ff"
KEYS = 13  # In each clip.
COMPONENTS = {"float32": 5126, "uint8": 5121, "uint16": 5123}


class Creature:
    """Its bones are given as (name, parent's name, place). It faces +z."""

    def __init__(self, *bones):
        self.names = [name for name, _, _ in bones]
        self.parents = [parent for _, parent, _ in bones]
        self.places = np.array([place for _, _, place in bones], float)
        self.corners = {False: [], True: []}  # By whether they glow.
        self.clips = []
        self.file = {"accessors": [], "bufferViews": []}
        self.buffer = b""

    def add(self, mesh, color, *bones, glows=False):
        """Each corner is weighted to the two nearest of these bones."""
        points, joints = (
            mesh.triangles.reshape(-1, 3),
            np.array([self.names.index(name) for name in (*bones, bones[0])]),
        )
        gaps = np.linalg.norm(points[:, None] - self.places[joints], axis=2)
        gaps[:, -1] = 1e6  # A second bone with no weight, in case there is only one.
        nearest = np.argsort(gaps, axis=1)[:, :2]
        first, second = np.take_along_axis(gaps, nearest, axis=1).T ** 3
        share = np.round(255 * second / (first + second))
        linear = np.round(65535 * (np.array(ImageColor.getcolor(color, "RGBA")) / 255) ** 2.2)
        columns = points, np.tile(linear, (len(points), 1)), joints[nearest], share, 255 - share
        self.corners[glows].append(np.column_stack(columns))

    def animate(self, name, seconds, pose):
        """`pose(share)` gives, by bone, an axis, the degrees about it, and a shift."""
        self.clips.append((name, seconds, [pose(key / (KEYS - 1)) for key in range(KEYS)]))

    def save(self, name):
        nodes = [{"name": bone} for bone in self.names]
        for number, parent in enumerate(self.parents):
            nodes[number]["translation"] = self._offset(number).tolist()
            if parent:
                nodes[self.names.index(parent)].setdefault("children", []).append(number)
        unbind = np.tile(np.eye(4), (len(nodes), 1, 1))
        unbind[:, 3, :3] = -self.places
        matte = {"pbrMetallicRoughness": {"metallicFactor": 0}, "doubleSided": True}
        self.file |= {
            "asset": {"version": "2.0"},
            "extensionsUsed": ["KHR_materials_unlit"],
            "scenes": [{"nodes": [0, len(nodes)]}],
            "skins": [{"joints": list(range(len(nodes))), "inverseBindMatrices": self._array(unbind, "MAT4")}],
            "nodes": [*nodes, {"name": name, "mesh": 0, "skin": 0}],
            "materials": [matte, matte | {"extensions": {"KHR_materials_unlit": {}}}],
            "meshes": [{"primitives": [self._primitive(glows) for glows in self.corners]}],
            "animations": [self._animation(*clip) for clip in self.clips],
        }
        text = json.dumps(self.file | {"buffers": [{"byteLength": len(self.buffer)}]}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.buffer), b"BIN")
        header = struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.buffer))
        (FOLDER / f"{name}.glb").write_bytes(header + chunks + self.buffer)

    def _offset(self, bone):
        return self.places[bone] - (self.places[self.names.index(self.parents[bone])] if self.parents[bone] else 0)

    def _array(self, values, shape, dtype="float32", **more):
        values = np.asarray(values).astype(dtype)
        self.file["bufferViews"].append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": values.nbytes})
        self.buffer += values.tobytes() + bytes(-values.nbytes % 4)
        view = len(self.file["bufferViews"]) - 1
        self.file["accessors"].append(
            {"bufferView": view, "componentType": COMPONENTS[dtype], "count": len(values), "type": shape, **more}
        )
        return view

    def _primitive(self, glows):
        rows, indices = np.unique(np.concatenate(self.corners[glows]).round(2), axis=0, return_inverse=True)
        points, padding = rows[:, :3].astype("float32"), np.zeros((len(rows), 2))
        attributes = {
            "POSITION": self._array(points, "VEC3", min=points.min(axis=0).tolist(), max=points.max(axis=0).tolist()),
            "COLOR_0": self._array(rows[:, 3:7], "VEC4", "uint16", normalized=True),
            "JOINTS_0": self._array(np.hstack([rows[:, 7:9], padding]), "VEC4", "uint8"),
            "WEIGHTS_0": self._array(np.hstack([rows[:, 9:], padding]), "VEC4", "uint8", normalized=True),
        }
        return {"attributes": attributes, "indices": self._array(indices, "SCALAR", "uint16"), "material": int(glows)}

    def _animation(self, name, seconds, poses):
        times = self._array(np.linspace(0, seconds, KEYS), "SCALAR", min=[0], max=[seconds])
        channels, samplers = [], []
        for bone in poses[0]:
            node, keys = self.names.index(bone), [pose[bone] for pose in poses]
            halves = [(axis, math.radians(degrees) / 2) for axis, degrees, _ in keys]
            turns = self._array([(*(axis * math.sin(half)), math.cos(half)) for axis, half in halves], "VEC4")
            shifts = self._array([self._offset(node) + shift for _, _, shift in keys], "VEC3")
            for path, values in (("rotation", turns), ("translation", shifts)):
                channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
                samplers.append({"input": times, "output": values})
        return {"name": name, "channels": channels, "samplers": samplers}


def blob(radii, centre):
    return Mesh.sphere(1, detail=3 if np.max(radii) > 14 else 2).scaled(radii).moved(centre)


def wave(share):
    return math.sin(math.tau * share)


def grub():
    spine = ["tail", "hips", "middle", "chest", "head"]
    places = [(0, 26, -84), (0, 32, -44), (0, 36, 0), (0, 40, 40), (0, 68, 72)]
    creature = Creature(("root", None, (0, 0, 0)), *zip(spine, ["root"] * 5, places, strict=True))
    for number, (x, y, z) in enumerate(places[:-1]):
        creature.add(blob((y, y, y * 0.95), (x, y, z)), ("#8a63d2", "#b99af5")[number % 2], *spine)
        spike = Mesh.cylinder(9, 26, (0, 2 * y + 8, z), top=0, sides=5)
        creature.add(spike, GLOW, spine[number], glows=True)
        for side in (-1, 1):
            creature.add(blob((11, 8, 10), (side * y * 0.7, 7, z)), "#ffc53d", spine[number])
    creature.add(blob((44, 40, 40), places[-1]), "#f4673a", "head")
    creature.add(blob((14, 6, 6), (0, 50, 106)), INK, "head")
    for side in (-1, 1):
        creature.add(blob((13, 14, 9), (side * 18, 74, 104)), "white", "head", glows=True)
        creature.add(blob((6, 8, 5), (side * 16, 72, 111)), INK, "head")
        creature.add(Mesh.box((28, 7, 10)).rotated(Z, side * 22).moved((side * 18, 88, 106)), INK, "head")
        creature.add(
            Mesh.cylinder(3, 40, (0, 20, 0), sides=4).rotated(Z, -side * 25).moved((side * 16, 100, 72)), INK, "head"
        )
        creature.add(blob(8, (side * 33, 137, 72)), GLOW, "head", glows=True)

    def ripple(height):
        def pose(share):
            lags = {bone: share - number / 5 for number, bone in enumerate(spine)}
            return {
                bone: (X, height * wave(lag + 0.25) / 2, height * max(wave(lag), 0) * Y) for bone, lag in lags.items()
            }

        return pose

    creature.animate("Idle", 1.6, ripple(6))
    creature.animate("Crawl", 0.6, ripple(28))
    creature.animate(
        "Tumble", 0.6, lambda share: {"root": (Z, 180 * min(1.5 * share, 1), (75 * share + 130 * wave(share / 2)) * Y)}
    )
    return creature


def wing_layers(length, breadth, color):
    """Flat ovals along +x, each thicker than the last so that it shows on both sides: a rim, the wing and its eye."""
    rim, eye = np.array([length, breadth]), np.array([breadth, breadth]) / 2
    layers = (
        (rim, 1, "#2c2460"),
        (rim * 0.88, 1, color),
        (eye, 1.3, "#fff3dc"),
        (eye * 0.7, 1.3, INK),
        (eye * 0.4, 1.3, GLOW),
    )
    for number, ((along, across), out, paint) in enumerate(layers):
        yield Mesh.cylinder(1, 3 + 2 * number, sides=12).scaled((along, 1, across)).moved((out * length, 0, 0)), paint


def moth():
    sides = {"left": 1, "right": -1}
    creature = Creature(
        ("body", None, (0, 60, 0)),
        ("head", "body", (0, 76, 46)),
        ("tail", "body", (0, 50, -70)),
        *((name, "body", (side * 20, 84, 0)) for name, side in sides.items()),
        *((f"{name}_tip", name, (side * 130, 84, 0)) for name, side in sides.items()),
    )
    creature.add(blob((38, 38, 42), (0, 60, 0)), "#5a4a9c", "body")
    creature.add(blob((48, 46, 22), (0, 66, 22)).lumpy(7, 14), "#fff3dc", "body")
    for number in range(4):
        creature.add(
            blob(34 - 6 * number, (0, 52 - 7 * number, -36 - 22 * number)),
            ("#b99af5", "#5a4a9c")[number % 2],
            "body",
            "tail",
        )
    creature.add(blob((33, 30, 28), (0, 74, 52)), "#3b2f73", "head")
    for name, side in sides.items():
        bones = name, f"{name}_tip"
        creature.add(blob((13, 15, 9), (side * 16, 76, 73)), "#ffc53d", "head", glows=True)
        creature.add(Mesh.box((28, 8, 12)).rotated(Z, side * 24).moved((side * 15, 90, 74)), INK, "head")
        plume = blob((11, 34, 3), (0, 34, 0)).rotated(Z, -side * 28).moved((side * 10, 96, 56))
        creature.add(plume, "#fff3dc", "head")
        for z in (-14, 10, 32):
            creature.add(Mesh.cylinder(3, 34, (side * 18, 17, z), top=6, sides=4), INK, "body")
        for length, breadth, turn, lift, color in ((100, 56, -18, 84, "#8a63d2"), (70, 44, 40, 76, "#d2639f")):
            for oval, paint in wing_layers(length, breadth, color):
                placed = oval.rotated(Y, turn).moved((20, lift, 0)).scaled((side, 1, 1))
                creature.add(placed, paint, *bones, glows=paint == GLOW)

    def beating(middle, swing, body):
        def pose(share):
            wings = {name: (Z, side * (middle + swing * wave(share)), 0) for name, side in sides.items()}
            tips = {f"{name}_tip": (Z, side * swing * 0.6 * wave(share - 0.15), 0) for name, side in sides.items()}
            return wings | tips | {"tail": (X, 8 * wave(share), 0), "head": (Z, 0, 0)} | body(share)

        return pose

    creature.animate("Idle", 0.8, beating(14, 30, lambda share: {"body": (X, -32, (40 - 8 * wave(share)) * Y)}))
    creature.animate("Dive", 0.3, beating(48, 12, lambda share: {"body": (X, 18, 10 * Y)}))
    creature.animate(
        "Dazed",
        1.0,
        beating(-16, 3, lambda share: {"body": (Y, 5 * wave(share), -14 * Y), "head": (Z, 22 * wave(share), 0)}),
    )
    return creature


if __name__ == "__main__":
    grub().save("grub")
    moth().save("moth")
