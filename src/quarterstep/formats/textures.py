"""Finds and decodes the files that a model refers to."""

import contextlib
import io
import threading
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path, PureWindowsPath

import numpy as np
from PIL import Image, UnidentifiedImageError

from quarterstep.errors import QuarterstepError
from quarterstep.files import inside, project_root, read_bytes
from quarterstep.numeric.records import Array

GAMMA = 2.2  # Files give linear colours, which are sRGB ones to this power.
MAX_TEXTURE_SIDE = 16384
_DRAWN_SIDE = 2048  # Larger textures are scaled down to this.
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TGA", "GIF", "TIFF", "DDS")
_PILLOW_LIMIT_LOCK = threading.Lock()

Warn = Callable[[str], None]


def find_beside(model: Path, name: str) -> Path | None:
    """The file that a model means by `name`, if it is in the project's tree.

    Exports often hold another machine's path or letter case, so the bare name is tried too, beside the model and in
    a `textures` folder there.
    """
    root, bare = project_root(model), PureWindowsPath(name).name
    for parts in (name.replace("\\", "/").split("/"), [bare], ["textures", bare]):
        place = model.parent
        try:
            for part in filter(None, parts):
                if not (place / part).exists() and inside(root, place):
                    part = next((entry.name for entry in place.iterdir() if entry.name.lower() == part.lower()), part)
                place /= part
            if inside(root, place) and place.is_file():
                return place
        except (OSError, ValueError):
            continue
    return None


def decode(data: bytes, name: str, warn: Warn) -> Array | None:
    """An image as RGBA bytes; None, with a warning, if it cannot be read."""
    try:
        with _our_pixel_limit(), Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if max(image.size) > MAX_TEXTURE_SIDE:
                raise Image.DecompressionBombError
            rgba = _eight_bit(image).convert("RGBA")
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        cause = f"it is over {MAX_TEXTURE_SIDE} pixels wide or high"
    except UnidentifiedImageError:
        cause = "it is not an image in a known format"
    except (OSError, ValueError, SyntaxError, NotImplementedError) as error:
        cause = str(error)
    else:
        return np.dstack([_shrunk(rgba.getchannel(channel)) for channel in "RGBA"])
    warn(f"the texture {name} is left out: {cause}")
    return None


@contextlib.contextmanager
def _our_pixel_limit() -> Iterator[None]:
    """Pillow's own limit is lower than ours, and can be set only for the whole process."""
    with _PILLOW_LIMIT_LOCK, warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
        usual = Image.MAX_IMAGE_PIXELS
        Image.MAX_IMAGE_PIXELS = MAX_TEXTURE_SIDE**2
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = usual


def _eight_bit(image: Image.Image) -> Image.Image:
    """Pillow scales 16-bit colour down by itself, but would clip 16-bit grey."""
    if not image.mode.startswith("I"):
        return image
    values = np.asarray(image)
    grey = Image.fromarray((values >> 8).clip(0, 255).astype(np.uint8))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(values != image.info["transparency"]))
    return grey


def _shrunk(channel: Image.Image) -> Array:
    """Channels are scaled apart, or clear pixels would lose the colour that an opaque material shows."""
    channel.thumbnail((_DRAWN_SIDE, _DRAWN_SIDE))
    return np.asarray(channel)


def with_alpha(pixels: Array, alpha: Array) -> Array:
    """A texture with another alpha channel. The smaller of the two is stretched to fit."""
    size = max(pixels.shape[1], alpha.shape[1]), max(pixels.shape[0], alpha.shape[0])
    return np.dstack([np.asarray(Image.fromarray(part).resize(size)) for part in (pixels[..., :3], alpha)])


def load(model: Path, name: str, warn: Warn) -> Array | None:
    """The texture that a model names; None, with a warning, if it is missing or cannot be read."""
    if not (path := find_beside(model, name)):
        warn(f"the texture {name} is left out: it is not in the project's folder")
        return None
    try:
        return decode(read_bytes(path), name, warn)
    except QuarterstepError as error:
        warn(f"the texture {name} is left out: {error.message}")
        return None
