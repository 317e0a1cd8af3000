"""Images in the forms and sizes that models come with."""

import io

import numpy as np
import pytest
from PIL import Image

from quarterstep.formats import textures


def decoded(image, **options):
    data = io.BytesIO()
    image.save(data, **{"format": "PNG"} | options)
    warnings = []
    return textures.decode(data.getvalue(), "it", warnings.append), warnings


@pytest.mark.parametrize(("options", "alpha"), [({}, 255), ({"format": "TIFF"}, 255), ({"transparency": 0x8000}, 0)])
def test_sixteen_bit_grey_is_scaled_and_not_clipped(options, alpha):
    pixels, _ = decoded(Image.fromarray(np.array([[0x0100, 0x8000, 0xFFFF]], np.uint16)), **options)
    assert pixels.tolist() == [[[1, 1, 1, 255], [128, 128, 128, alpha], [255, 255, 255, 255]]]


def test_our_limit_holds_in_place_of_pillows(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    pixels, warnings = decoded(Image.new("1", (textures.MAX_TEXTURE_SIDE, 8)))
    assert (pixels.shape, warnings, Image.MAX_IMAGE_PIXELS) == ((1, 2048, 4), [], 100)
    pixels, warnings = decoded(Image.new("1", (textures.MAX_TEXTURE_SIDE + 1, 8)))
    assert (pixels, warnings) == (None, ["the texture it is left out: it is over 16384 pixels wide or high"])


def test_clear_pixels_keep_their_colour_when_scaled_down():
    pixels, _ = decoded(Image.new("RGBA", (4096, 2), (200, 100, 50, 0)))
    assert pixels[0, 0].tolist() == [200, 100, 50, 0]
