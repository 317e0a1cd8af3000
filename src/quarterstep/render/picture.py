"""Pictures of a world, drawn without a window."""

import io
from pathlib import Path

from PIL import Image

from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import write_atomically
from quarterstep.render.context import windowless_context
from quarterstep.render.renderer import Renderer
from quarterstep.world.view import Shot
from quarterstep.world.world import World

LARGEST_SIDE = 8192
_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".bmp": "BMP"}


def take_picture(world: World, shot: Shot, size: tuple[int, int]) -> Image.Image:
    context = windowless_context()
    try:
        samples = min(4, context.max_samples)
        frame = context.framebuffer(context.renderbuffer(size, samples=samples), context.depth_renderbuffer(size, samples=samples))
        frame.use()
        Renderer(context, world).draw(shot, size)
        flat = context.framebuffer(context.renderbuffer(size))
        context.copy_framebuffer(flat, frame)
        return Image.frombytes("RGB", size, flat.read()).transpose(Image.Transpose.FLIP_TOP_BOTTOM)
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
