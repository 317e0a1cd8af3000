"""The skies that an area can have, each with its light and fog."""

from dataclasses import dataclass
from typing import NamedTuple

from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec


@dataclass(frozen=True, eq=False)
class Panorama:
    """A skybox's picture. Its width is a whole turn, and its height reaches from 120 degrees above to 120 below."""

    pixels: Array  # (height, width, 4) bytes.


class Climate(NamedTuple):
    zenith: str
    horizon: str  # Also the colour of the fog.
    nadir: str
    sunlight: str  # Added to what faces the sun.
    skylight: str  # The light in the shade, from above
    bounce: str  # and from below.
    sun: Vec = (-0.6, 0.7, -0.38)  # The way to it.
    sun_disc: bool = True
    casts_shadows: bool = True
    cover: float = 0  # How much of the sky has clouds, from 0 to 1.
    clouds: tuple[str, str] = ("#ffffff", "#c3d8f2")  # In the light and in the shade.
    nebula: tuple[str, str] | None = None
    stars: bool = False
    picture: Panorama | None = None  # Drawn in place of all those.
    fog: float | None = None  # The distance at which all is lost in it. None goes by the size of the area.
    motes: str | None = None  # The particles that hang in the air.
    brightness: float = 1  # Scales all of its light.


_LOW_SUN = (-0.62, 0.36, 0.7)

CLIMATES = {
    "day": Climate("#3a86e8", "#cfe8fa", "#7db4ea", "#70603c", "#a2aecb", "#9a928e", cover=0.42),
    "sunset": Climate(
        *("#41408f", "#ffbf94", "#8a5a96", "#a8662c", "#c0a8c8", "#b08888", _LOW_SUN),
        cover=0.45,
        clouds=("#ffd9a8", "#b0669c"),
    ),
    "snow": Climate(
        *("#7fa3d1", "#e6eef8", "#c4d5ec", "#4a4436", "#b4c1de", "#aab2c6"), cover=0.7, fog=18000, motes="snow"
    ),
    "desert": Climate("#4f9bdc", "#fae6bd", "#e3bd85", "#78623a", "#aba9b8", "#ad9880", cover=0.15),
    "night": Climate(
        *("#0a0f2e", "#34407a", "#131a3d", "#38425c", "#7c86b5", "#5c608a"),
        cover=0.3,
        clouds=("#5a68a6", "#232b58"),
        stars=True,
    ),
    "space": Climate(
        *("#080a24", "#171545", "#070d26", "#6e6248", "#8e92b8", "#756ea3"),
        sun_disc=False,
        nebula=("#a03fb0", "#1f8fb8"),
        stars=True,
    ),
    "lava": Climate(
        *("#1c0d20", "#8f2f22", "#f0701e", "#574636", "#988ca6", "#e08a58"),
        sun_disc=False,
        cover=0.6,
        clouds=("#b8482a", "#2e1424"),
        fog=16000,
        motes="ember",
    ),
    "cave": Climate(
        *("#080a14", "#1c2438", "#0a0e1a", "#4a402c", "#969eb8", "#787890"),
        sun_disc=False,
        casts_shadows=False,
        fog=11000,
    ),
    "underwater": Climate(
        *("#58c0dc", "#1a6ba3", "#0a2c5c", "#34483e", "#86b4d1", "#5c86ad"), sun_disc=False, fog=5000, motes="speck"
    ),
}

# By the number of an SM64 background.
_BACKGROUNDS = {
    "OCEAN_SKY": "day",
    "FLAMING_SKY": "lava",
    "UNDERWATER_CITY": "underwater",
    "BELOW_CLOUDS": "day",
    "SNOW_MOUNTAINS": "snow",
    "DESERT": "desert",
    "HAUNTED": "night",
    "GREEN_SKY": "cave",
    "ABOVE_CLOUDS": "day",
    "PURPLE_SKY": "sunset",
}
_BY_ID: dict[object, str] = {
    key: sky for id, (name, sky) in enumerate(_BACKGROUNDS.items()) for key in (id, f"BACKGROUND_{name}")
}


def climate_under(picture: Panorama, name: object) -> Climate:
    """That of a layout's background, with a picture of its own."""
    climate = climate_named(name) or CLIMATES["day"]
    return climate._replace(picture=picture, stars=False, fog=None, motes=None)


def climate_named(name: object) -> Climate | None:
    """The climate that the operand of a layout's background stands for; None if it is not known."""
    if isinstance(name, Climate):
        return name
    if name in _BY_ID:
        return CLIMATES[_BY_ID[name]]._replace(fog=None, motes=None)  # Such a level brings its own fog and weather.
    return CLIMATES.get(name) if isinstance(name, str) else None
