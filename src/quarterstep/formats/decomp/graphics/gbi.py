"""The names of the graphics interface: its constants, and its ready-made combiners."""

import re
from enum import IntEnum


class Mode(IntEnum):
    """Bits of the geometry mode."""

    ZBUFFER = 0x1
    SHADE = 0x4
    CULL_FRONT = 0x200
    CULL_BACK = 0x400
    FOG = 0x1_0000
    LIGHTING = 0x2_0000
    TEXTURE_GEN = 0x4_0000
    TEXTURE_GEN_LINEAR = 0x8_0000
    SHADING_SMOOTH = 0x20_0000
    # The dialects give these bits that mean other things elsewhere, so here they have bits of their own.
    PACKED_NORMALS = 1 << 24
    PACKED_NORMALS_EXT = 1 << 25


FORMATS = ("RGBA", "YUV", "CI", "IA", "I")
BITS = (4, 8, 16, 32)  # Of a texel, by its size's number.
MIRROR, CLAMP = 1, 2
PACKED = Mode.PACKED_NORMALS | Mode.PACKED_NORMALS_EXT
SNAKE_LEFT, SNAKE_LAST = 1, 0x40

CONSTANTS: dict[str, int] = {
    **{f"G_{mode.name}": int(mode) for mode in Mode},
    **{f"G_IM_FMT_{name}": number for number, name in enumerate(FORMATS)},
    **{f"G_IM_SIZ_{bits}b": number for number, bits in enumerate(BITS)},
    **{f"G_IM_SIZ_{bits}b_LOAD_BLOCK": max(number, 2) for number, bits in enumerate(BITS)},
    **{f"G_IM_SIZ_{bits}b_BYTES": bits // 8 for bits in BITS},
    **{f"G_IM_SIZ_{bits}b_{use}_BYTES": min(bits // 8, 2) for bits in BITS for use in ("LINE", "TILE")},
    **{f"G_IM_SIZ_{bits}b_SHIFT": max(2 - number, 0) for number, bits in enumerate(BITS)},
    **{f"G_IM_SIZ_{bits}b_INCR": max(16 // bits - 1, 0) for bits in BITS},
    **{f"LIGHT_{number}": number for number in range(1, 11)},
    **{f"NUMLIGHTS_{number}": max(number, 1) for number in range(10)},
    "G_CULL_BOTH": Mode.CULL_FRONT | Mode.CULL_BACK,
    "G_TX_LOADTILE": 7,
    "G_TX_MIRROR": MIRROR,
    "G_TX_CLAMP": CLAMP,
    "G_TEXTURE_IMAGE_FRAC": 2,
    "G_ON": 1,
    "G_SNAKE_LEFT": SNAKE_LEFT,
    "G_SNAKE_LAST": SNAKE_LAST,
    "G_TX_DXT_FRAC": 11,
    "G_TX_LDBLK_MAX_TXL": 2047,
    "G_MAXZ": 0x3FF,
    **dict.fromkeys(("G_OFF", "G_SNAKE_RIGHT", "G_CULL_NEITHER"), 0),
    **{f"G_TX_{name}": 0 for name in ("RENDERTILE", "WRAP", "NOMIRROR", "NOMASK", "NOLOD")},
    **dict.fromkeys(("G_CLIPPING", "G_LOD", "G_TEXTURE_ENABLE"), 0),  # These bits change nothing that is drawn.
}
# The names among the other modes, which are read as words.
OTHER_MODE_NAME = re.compile(
    r"G_(CYC_(1CYCLE|2CYCLE|COPY|FILL)|TF_(POINT|AVERAGE|BILERP)|TT_(NONE|RGBA16|IA16)|ZS_(PIXEL|PRIM)"
    r"|AC_(NONE|THRESHOLD|DITHER)|(PM|TP|TD|TL|TC|CK|CD|AD|BL|MDSFT|SETOTHERMODE)_\w+"
    r"|RM_(NOOP|PASS|ADD|VISCVG|OPA_CI|FOG_(SHADE|PRIM)_A"
    r"|(CUSTOM_)?(AA_|RA_)?(ZB_)?(OPA|XLU|TEX|SUB|PCL|CLD|OVL|DEC)_(SURF|DECAL|INTER|LINE|EDGE|TERR))2?)"
)

_T, _S, _E, _P, _C = "TEXEL0", "SHADE", "ENVIRONMENT", "PRIMITIVE", "COMBINED"


def _just(value: str) -> tuple[str, ...]:
    return "0", "0", "0", value


def _product(first: str, second: str) -> tuple[str, ...]:
    return first, "0", second, "0"


def _mix(start: str, end: str, share: str) -> tuple[str, ...]:
    return end, start, share, start


def _family(name: str, color: tuple[str, ...], **alphas: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    """Combiners of one colour, whose names differ at the `*` by their alpha."""
    return {
        f"G_CC_{name.replace('*', '' if part == 'plain' else part)}": color + alpha for part, alpha in alphas.items()
    }


def _modulating(stem: str) -> dict[str, tuple[str, ...]]:
    fades = {"FADE": _just(_E), "FADEA": _product(_T, _E)}
    return (
        _family(f"{stem}*", _product(_T, _S), plain=_just(_S), A=_product(_T, _S), DECALA=_just(_T), **fades)
        | _family(f"{stem}*_PRIM", _product(_T, _P), plain=_just(_P), A=_product(_T, _P), DECALA=_just(_T))
        | _family(f"{stem}*2", _product(_C, _S), plain=_just(_S), A=_product(_C, _S))
        | _family(f"{stem}*_PRIM2", _product(_C, _P), plain=_just(_P), A=_product(_C, _P))
    )


COMBINERS = {
    **_modulating("MODULATEI"),
    **_modulating("MODULATERGB"),
    **_family("MODULATE*", _product(_T, _S), FADE=_product(_E, _T)),
    **_family("PRIMITIVE*", _just(_P), plain=_just(_P)),
    **_family("SHADE*", _just(_S), plain=_just(_S), DECALA=_just(_T), FADEA=_just(_E)),
    **_family("DECAL*", _just(_T), RGB=_just(_S), RGBA=_just(_T), FADE=_just(_E), FADEA=_product(_T, _E)),
    **_family("FADE*", _product(_S, _E), plain=_product(_S, _E)),
    **_family("FADE*", _product(_T, _E), A=_product(_T, _E)),
    **_family("BLENDI*", _mix(_S, _E, _T), plain=_just(_S), A=_product(_T, _S), DECALA=_just(_T)),
    **_family("BLENDI*2", _mix(_S, _E, _C), plain=_just(_S), A=_product(_C, _S)),
    **_family("BLENDRGB*", _mix(_S, _T, "TEXEL0_ALPHA"), A=_just(_S), DECALA=_just(_T), FADEA=_just(_E)),
    **_family("BLENDPE*", _mix(_E, _P, _T), plain=_product(_T, _S), DECALA=_just(_T)),
    **_family("ADDRGB*", (_T, "0", _T, _S), plain=_just(_S), DECALA=_just(_T), FADE=_just(_E)),
    **_family("REFLECTRGB*", (_E, "0", _T, _S), plain=_just(_S), DECALA=_just(_T)),
    **_family("HILITERGB*", _mix(_S, _P, _T), plain=_just(_S), A=_mix(_S, _P, _T), DECALA=_just(_T)),
    **_family("HILITERGB*2", _mix(_C, _E, _T), plain=_just(_S), A=_mix(_C, _E, _T), DECALA=_just(_T), PASSA=_just(_C)),
    **_family("TRILERP*", _mix(_T, "TEXEL1", "LOD_FRACTION"), plain=_mix(_T, "TEXEL1", "LOD_FRACTION")),
    **_family("TEMPLERP*", _mix(_T, "TEXEL1", "PRIM_LOD_FRAC"), plain=_mix(_T, "TEXEL1", "PRIM_LOD_FRAC")),
    **_family("INTERFERENCE*", _product(_T, "TEXEL1"), plain=_product(_T, "TEXEL1")),
    **_family("*2", _just(_C), PASS=_just(_C), DECALRGB=_just(_S)),
}
COMBINER_INPUTS = frozenset(
    [f"{name}{part}" for name in (_T, "TEXEL1", _S, _P, _C) for part in ("", "_ALPHA")]
    + [_E, "ENV_ALPHA", "LOD_FRACTION", "PRIM_LOD_FRAC", "NOISE", "CENTER", "SCALE", "K4", "K5", "0", "1"]
)
