"""Writes glTF scenes and characters, with custom properties in the forms that Blender's exporter gives them."""

import numpy as np
from models import write_model

import quarterstep as qs

CUBE = qs.Mesh.box(2)  # As Blender adds one.
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def turn(axis, degrees):
    half = np.radians(degrees) / 2
    return [*(np.array(axis) / np.linalg.norm(axis) * np.sin(half)).tolist(), float(np.cos(half))]


class Scene:
    def __init__(self):
        self.buffer = b""
        self.document = {"asset": {"version": "2.0", "generator": "Khronos glTF Blender I/O v4.2.57"}}
        self.document["scenes"] = [{"name": "Scene", "nodes": []}]

    def add(self, kind, item):
        self.document.setdefault(kind, []).append(item)
        return len(self.document[kind]) - 1

    def array(self, rows, dtype="<f4"):
        rows = np.array(rows, dtype).reshape(len(rows), -1)
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.buffer), "byteLength": rows.nbytes})
        self.buffer += rows.tobytes()
        kinds = {"componentType": 5126 if dtype == "<f4" else 5123, "type": _TYPES[rows.shape[1]]}
        return self.add("accessors", {"bufferView": view, "count": len(rows)} | kinds)

    def material(self, name, color=(1, 1, 1, 1), **extras):
        return self.add(
            "materials", {"name": name, "pbrMetallicRoughness": {"baseColorFactor": color}, "extras": extras}
        )

    def mesh(self, *parts, **extras):
        """Each part is a mesh, or a mesh and its material."""
        primitives = []
        for mesh, *material in (part if isinstance(part, tuple) else (part,) for part in parts):
            primitives.append({"attributes": {"POSITION": self.array(mesh.triangles.reshape(-1, 3))}})
            primitives[-1] |= {"material": material[0]} if material else {}
        return self.add("meshes", {"name": "Cube.001", "primitives": primitives, "extras": extras})

    def node(self, name, at=(0, 0, 0), mesh=None, *, scale=(1, 1, 1), rotation=(0, 0, 0, 1), parent=None, **extras):
        node = {"name": name, "translation": at, "scale": scale, "rotation": rotation, "extras": extras}
        if mesh is not None:
            node["mesh"] = self.mesh(mesh) if isinstance(mesh, qs.Mesh) else mesh
        index = self.add("nodes", node)
        holder = self.document["scenes"][0] if parent is None else self.document["nodes"][parent]
        holder.setdefault("nodes" if parent is None else "children", []).append(index)
        return index

    def animation(self, name, node, path, times, values, interpolation="LINEAR"):
        sampler = {"input": self.array(times), "output": self.array(values), "interpolation": interpolation}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        self.add("animations", {"name": name, "samplers": [sampler], "channels": [channel]})

    def write(self, path):
        return write_model(path, self.document | {"buffers": [{"byteLength": len(self.buffer)}]}, self.buffer)
