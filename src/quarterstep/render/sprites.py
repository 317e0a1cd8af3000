"""Draws labels, and fills of one colour."""

from typing import Any

import numpy as np

from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.render import fonts
from quarterstep.render.shaders import Square

_LABEL_LETTERS = 36  # Pixels.
_LABEL_UNITS = 1.2  # For each pixel of its picture.
_AT_THE_BACK = matrices.affine(None, (0, 0, 1))

_PICTURE = """
uniform sampler2D image;
in vec2 uv;
out vec4 pixel;
void main() {
    pixel = texture(image, uv);
}
"""

_FILL = """
uniform vec4 color;
out vec4 pixel;
void main() {
    pixel = color;
}
"""


class SpritePainter:
    def __init__(self, context: Any) -> None:
        self._context = context
        self._picture = Square(context, _PICTURE)
        self._fill = Square(context, _FILL)
        self._labels: dict[str, Any] = {}

    def forget(self) -> None:
        self._labels.clear()

    def label(self, text: str, to_clip: Array) -> None:
        if not (texture := self._labels.get(text)):
            image = fonts.tag(text, _LABEL_LETTERS)
            texture = self._labels[text] = self._context.texture(image.size, 4, image.tobytes())
            texture.build_mipmaps()
        texture.use()
        self._picture.draw(placement=to_clip * (*np.multiply(texture.size, _LABEL_UNITS / 2), 1, 1))

    def fill(self, color: tuple[float, ...]) -> None:
        self._fill.draw(placement=_AT_THE_BACK, color=color)
