"""Writes small glTF models."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

SQUARE = np.array([(-5, 0, -5), (-5, 0, 5), (5, 0, 5), (5, 0, -5)], "<f4")


def png(rows):
    data = io.BytesIO()
    Image.fromarray(np.array(rows, np.uint8)).save(data, "PNG")
    return data.getvalue()


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def square_model(**changes):
    """A document with a 10 metre floor, and its buffer. Positions and texture coordinates are interleaved."""
    vertices = np.column_stack([SQUARE, SQUARE[:, ::2] / 10 + 0.5]).astype("<f4").tobytes()
    buffer = vertices + np.array([0, 1, 2, 0, 2, 3], "<u2").tobytes()
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2"},
            {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 80, "byteStride": 20},
            {"buffer": 0, "byteOffset": 80, "byteLength": 12},
        ],
        "buffers": [{"byteLength": len(buffer)}],
    }
    return document | changes, buffer


def textured_model(uri, **material):
    document, buffer = square_model(
        images=[{"uri": uri}], textures=[{"source": 0, "sampler": 0}], samplers=[{"magFilter": 9728}]
    )
    document["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}} | material]
    document["meshes"][0]["primitives"][0]["material"] = 0
    return document, buffer


def write_model(path, document, buffer):
    if path.suffix == ".gltf":
        document["buffers"][0].setdefault("uri", data_uri(buffer))
        path.write_text(json.dumps(document))
    else:
        text = json.dumps(document).encode()
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer), b"BIN\0") + buffer
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
    return path
