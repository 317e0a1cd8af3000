"""Reads the pictures and the fonts that a game gives for its HUD."""

import io
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageFont

from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import read_bytes
from quarterstep.formats.textures import decode


@dataclass(frozen=True, eq=False)
class Typeface:
    """The content of a font file."""

    data: bytes

    def at(self, size: float) -> ImageFont.FreeTypeFont:
        return ImageFont.truetype(io.BytesIO(self.data), size, layout_engine=ImageFont.Layout.BASIC)


def read_typeface(path: Path) -> Typeface:
    typeface = Typeface(read_bytes(path))
    try:
        typeface.at(20).getmask("Ag")
    except (OSError, ValueError):
        hint = "give a TrueType or OpenType font (.ttf or .otf)"
        raise QuarterstepError("this is not a font that can be scaled", where=Source(str(path)), hint=hint) from None
    return typeface


def read_picture(path: Path) -> Image.Image:
    """In RGBA."""
    if (pixels := decode(read_bytes(path), path.name, lambda _: None)) is None:
        hint = "give a PNG, JPEG or WebP image"
        raise QuarterstepError("this cannot be read as a picture", where=Source(str(path)), hint=hint)
    return Image.fromarray(pixels)
