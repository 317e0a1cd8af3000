"""Pictures of a world, drawn without a window."""

import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import write_atomically
from quarterstep.presentation.camera_rig import Shot
from quarterstep.presentation.effects import Effects
from quarterstep.render.context import windowless_context
from quarterstep.render.renderer import Extra, Renderer
from quarterstep.world.frame import Frame

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".bmp": "BMP"}


def take_picture(
    frame: Frame, shot: Shot, size: tuple[int, int], *, effects: Effects | None = None, extras: Sequence[Extra] = ()
) -> Image.Image:
    """With `effects` that have followed the world's last ticks, the picture has their particles."""
    context = windowless_context()
    try:
        target = context.framebuffer(context.renderbuffer(size))
        target.use()
        Renderer(context, frame, quality="high", effects=effects).draw(shot, size, extras=extras)
        return Image.frombytes("RGB", size, target.read()).transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    finally:
        context.gc_mode = None  # What is left goes with the context.
        context.release()


def picture_format(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        hint = f"end its name with one of {', '.join(_FORMATS)}"
        raise QuarterstepError("this is not the name of a picture", where=Source(str(path)), hint=hint)
    return _FORMATS[path.suffix.lower()]


def save_picture(image: Image.Image, path: Path) -> None:
    data = io.BytesIO()
    image.save(data, picture_format(path))
    write_atomically(path, data.getvalue())
