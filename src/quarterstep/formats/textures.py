"""Finds and decodes the files that a model refers to."""

import io
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

import numpy as np

from quarterstep.errors import QuarterstepError
from quarterstep.files import inside, project_root, read_bytes
from quarterstep.numeric.records import Array

MAX_TEXTURE_SIDE = 16384
_DRAWN_SIDE = 2048  # Larger textures are scaled down to this.
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TGA", "GIF", "TIFF", "DDS")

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
    from PIL import Image, UnidentifiedImageError

    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if max(image.size) > MAX_TEXTURE_SIDE:
                raise ValueError(f"it is over {MAX_TEXTURE_SIDE} pixels wide or high")
            rgba = image.convert("RGBA")
        rgba.thumbnail((_DRAWN_SIDE, _DRAWN_SIDE))
        return np.asarray(rgba)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = "it is not an image in a known format" if isinstance(error, UnidentifiedImageError) else error
        warn(f"the texture {name} is left out: {cause}")
        return None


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
