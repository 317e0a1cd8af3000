"""`Hud`: the calls by which a game, and the engine too, draws over the scene."""

from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

from PIL import Image

from quarterstep.app.ui import widgets
from quarterstep.app.ui.canvas import Color, KeyLabel, with_keys
from quarterstep.assets.patch import color_of
from quarterstep.errors import QuarterstepError, choice, number
from quarterstep.files import PathLike, found_path, looking_in
from quarterstep.formats.pictures import read_picture, read_typeface
from quarterstep.render.fonts import current_typeface
from quarterstep.script.instructions import caller

Pair = tuple[float, float]
T = TypeVar("T")

_ROWS = ("top_left", "top", "top_right"), ("left", "centre", "right"), ("bottom_left", "bottom", "bottom_right")
_ANCHORS = {name: (across / 2, down / 2) for down, row in enumerate(_ROWS) for across, name in enumerate(row)}
_MARGIN = 16
_LARGEST = 2000  # Units.
_MOST_LETTERS = 4000


class Layer(Protocol):
    """What a HUD is drawn on."""

    def show(
        self,
        paint: Callable[..., Image.Image],
        *content: Hashable,
        anchor: Pair,
        shift: Pair = (0, 0),
        opacity: float = 1,
        scale: float = 1,
    ) -> Pair: ...

    def veil(self, color: Color, opacity: float = 1) -> Pair: ...


class Hud:
    """What a function under `Level.hud` draws with, on each frame. Later calls cover earlier ones.

    Sizes are in units, of which any window holds at least 960 by 540, and all is drawn at the window's own resolution.
    An `anchor` is `top_left`, `top`, `top_right`, `left`, `centre`, `right`, `bottom_left`, `bottom` or `bottom_right`,
    and keeps 16 units from the edges. `offset` moves a thing right and down from there. Each call gives the width and
    the height of what it drew. A relative path is looked for beside the file that makes the call.
    """

    def __init__(self, layer: Layer, label: KeyLabel, clock: Callable[[], float]) -> None:
        self._layer = layer
        self._label = label
        self._clock = clock
        self._files: dict[tuple[object, str, str], Any] = {}

    @property
    def seconds(self) -> float:
        """For animating: how long the game has been played in this window, or a screen has been open."""
        return self._clock()

    def text(
        self,
        text: object,
        anchor: str = "top_left",
        *,
        offset: Pair = (0, 0),
        size: float = 24,
        color: str | Sequence[float] = "white",
        width: float = 920,
        font: PathLike | None = None,
        opacity: float = 1,
        scale: float = 1,
    ) -> Pair:
        """Draw text with a dark rim, in lines of at most `width`. A name such as `{jump}` shows as its key.

        `font` is a font file, in place of the game's. `scale` swells it about its middle, as for a moment's emphasis.
        """
        runs = with_keys(str(text)[:_MOST_LETTERS], self._label)
        typeface = current_typeface() if font is None else self._read(font, read_typeface)
        letters = number("size", size, 1, 300), _bytes_of(color), typeface
        lines = number("width", width, 1, _LARGEST), _place_of(anchor)[0]
        return self._show(widgets.text, (runs, *letters, *lines), anchor, offset, opacity, scale)

    def picture(
        self,
        image: PathLike | Image.Image | Callable[[float], Image.Image],
        anchor: str = "top_left",
        *,
        offset: Pair = (0, 0),
        height: float | None = None,
        opacity: float = 1,
        scale: float = 1,
    ) -> Pair:
        """Draw an image file, a Pillow image, or one of the built-in `star`, `coin`, `red_coin` and `heart`.

        Without a `height`, a pixel is a unit. For a drawing that is sharp at any size, give a function that takes the
        pixels to a unit and gives a Pillow image. An image is read once, so to change it give another.
        """
        tall = None if height is None else number("height", height, 1, _LARGEST)
        if isinstance(image, str) and image in widgets.ICONS:
            return self._show(widgets.icon, (image, tall), anchor, offset, opacity, scale)
        if callable(image):
            return self._show(widgets.drawing, (image, tall), anchor, offset, opacity, scale)
        pixels = image if isinstance(image, Image.Image) else self._read(image, read_picture)
        return self._show(widgets.photo, (widgets.Photo(pixels), tall), anchor, offset, opacity, scale)

    def bar(
        self,
        share: float,
        anchor: str = "top_left",
        *,
        offset: Pair = (0, 0),
        size: Pair = (240, 20),
        color: str | Sequence[float] = "#ff6260",
        opacity: float = 1,
    ) -> Pair:
        """Draw a bar that is empty at 0 or below, and full at 1 or above."""
        sides = _pair("size", size, 1)
        filled = round(min(max(number("share", share), 0), 1) * sides[0])
        return self._show(widgets.bar, (sides, filled, _bytes_of(color)), anchor, offset, opacity)

    def box(
        self,
        anchor: str = "centre",
        *,
        offset: Pair = (0, 0),
        size: Pair | None = None,
        color: str | Sequence[float] = "#1c1f44e0",
        opacity: float = 1,
    ) -> Pair:
        """Draw a plate with round corners, to go behind other things. Without a `size` it fills the window."""
        if size is None:
            return self._layer.veil(_bytes_of(color), number("opacity", opacity))
        return self._show(widgets.box, (_pair("size", size, 1), _bytes_of(color)), anchor, offset, opacity)

    def _show(
        self,
        paint: Callable[..., Image.Image],
        content: tuple[Hashable, ...],
        anchor: str,
        offset: Pair,
        opacity: float,
        scale: float = 1,
    ) -> Pair:
        (across, down), (right, lower) = _place_of(anchor), _pair("offset", offset, -1e6, 1e6)
        shift = right + _MARGIN * (1 - 2 * across), lower + _MARGIN * (1 - 2 * down)
        opacity, scale = number("opacity", opacity), number("scale", scale, 0, 100)
        return self._layer.show(paint, *content, anchor=(across, down), shift=shift, opacity=opacity, scale=scale)

    def _read(self, path: PathLike, read: Callable[[Path], T]) -> T:
        """Each file is read once."""
        author = caller().path
        if (key := (read, author, str(path))) not in self._files:
            with looking_in(Path(author).parent):
                self._files[key] = read(found_path(path))
        return self._files[key]


def _place_of(anchor: str) -> Pair:
    return _ANCHORS[choice("an anchor", anchor, _ANCHORS)]


def _pair(what: str, value: Pair, low: float, high: float = _LARGEST) -> Pair:
    try:
        first, second = value
    except (TypeError, ValueError):
        raise QuarterstepError(f"{what} must be two numbers, not {value!r:.60}") from None
    return number(what, first, low, high), number(what, second, low, high)


def _bytes_of(color: str | Sequence[float]) -> Color:
    return tuple(round(255 * part) for part in color_of(color))
