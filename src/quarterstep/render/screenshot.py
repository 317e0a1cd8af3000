"""Pictures of a world, drawn without a window."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from quarterstep.collision.surface_types import Trait, traits_of
from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import write_atomically
from quarterstep.level.script_writer import FIELD_OF_VIEW
from quarterstep.numeric.matrices import normalized
from quarterstep.presentation.camera_rig import Shot
from quarterstep.render.context import windowless_context
from quarterstep.render.effects import Effects
from quarterstep.render.renderer import Extra, Renderer
from quarterstep.scene.graph import Kind
from quarterstep.scene.traversal import spread_of
from quarterstep.world.frame import Frame

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".bmp": "BMP"}


def take_picture(
    frame: Frame, shot: Shot, size: tuple[int, int], *, show: Effects | None = None, extras: Sequence[Extra] = ()
) -> Image.Image:
    """With a `show` that has followed the world's last ticks, the picture has their particles."""
    context = windowless_context()
    try:
        target = context.framebuffer(context.renderbuffer(size))
        target.use()
        Renderer(context, frame, quality="high", show=show).draw(shot, size, extras=extras)
        return Image.frombytes("RGB", size, target.read()).transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    finally:
        context.gc_mode = None  # What is left goes with the context.
        context.release()


def whole_level(frame: Frame, near: Shot, size: tuple[int, int]) -> Shot:
    """The character as in `near`, seen from just far enough above to show all that is solid."""
    baked, up = frame.baked, np.array([0.0, 1.0, 0.0])
    points, backdrop = [near.feet[None] + (0, 160, 0), near.feet[None]], Trait.FALL_OUT | Trait.CAMERA_ONLY
    points += [np.array([position]) for position in frame.object_positions()]
    for piece in [piece for piece in baked.content.pieces if piece.solid] or baked.content.pieces:
        corners = piece.mesh.triangles[traits_of(piece.types) & backdrop == 0].reshape(-1, 3)
        points.append(corners + (piece.position or 0))
    back = normalized((0.3, 0.55, -0.8))
    right = normalized(np.cross(up, back))
    basis = np.array([right, np.cross(back, right), back])
    seen = np.concatenate(points) @ basis.T
    spread = 0.92 * np.array(spread_of(_field_of_view(frame), *size))
    # Each pair of the frustum's sides is slid in until it touches.
    ahead, behind = ((side * seen[:, :2] + spread * seen[:, 2:]).max(axis=0) for side in (1, -1))
    eye = np.append((ahead - behind) / 2, ((ahead + behind) / (2 * spread)).max() + 100)
    focus = eye - (0, 0, eye[2] - seen[:, 2].max())
    return near._replace(eye=eye @ basis, focus=focus @ basis, up=up)


def _field_of_view(frame: Frame) -> float:
    nodes = graph.walk() if (graph := frame.graph) else []
    return next((node.operands["degrees"] for node in nodes if node.kind == Kind.PERSPECTIVE), FIELD_OF_VIEW)


def picture_format(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        hint = f"end its name with one of {', '.join(_FORMATS)}"
        raise QuarterstepError("this is not the name of a picture", where=Source(str(path)), hint=hint)
    return _FORMATS[path.suffix.lower()]


def save_picture(image: Image.Image, path: Path) -> None:
    data = io.BytesIO()
    image.save(data, picture_format(path))
    write_atomically(path, data.getvalue())
