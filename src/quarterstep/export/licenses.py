"""Gathers the licences of all that an exported program holds."""

import platform
import re
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

LICENSES_FILE = "LICENSES.txt"

_A_LICENSE = re.compile(r"(licen[cs]e|copying|notice|lgpl)[^/]*(?<!\.py)(?<!\.pyc)$", re.IGNORECASE)
_RULE = "=" * 100
# These come inside pygame-ce's wheels or with Python, with no text of their own.
_NATIVE = {
    "SDL2": "SDL, SDL_image, SDL_mixer and SDL_ttf: Zlib licence, (c) Sam Lantinga, https://libsdl.org",
    "asound": "ALSA: LGPL 2.1 or later, https://www.alsa-project.org",
    "bz2": "bzip2: bzip2 licence, (c) Julian Seward, https://sourceware.org/bzip2",
    "crypto": "OpenSSL: Apache licence 2.0, (c) The OpenSSL Project Authors, https://www.openssl.org",
    "expat": "Expat: MIT licence, (c) Expat maintainers, https://libexpat.github.io",
    "ffi": "libffi: MIT licence, (c) Anthony Green, Red Hat and others, https://sourceware.org/libffi",
    "FLAC": "FLAC: 3-clause BSD licence, (c) Josh Coalson and the Xiph.Org Foundation, https://xiph.org/flac",
    "fluidsynth": "FluidSynth: LGPL 2.1 or later, https://www.fluidsynth.org",
    "mpg123": "mpg123: LGPL 2.1, https://www.mpg123.de",
    "ogg": "Ogg: 3-clause BSD licence, (c) Xiph.Org Foundation, https://xiph.org/ogg",
    "opus": "Opus and opusfile: 3-clause BSD licence, (c) Xiph.Org Foundation and others, https://opus-codec.org",
    "portmidi": "PortMidi: MIT licence, (c) Ross Bencina, Phil Burk and Roger Dannenberg, https://github.com/PortMidi",
    "sndfile": "libsndfile: LGPL 2.1 or later, https://libsndfile.github.io/libsndfile",
    "uuid": "libuuid: 3-clause BSD licence, (c) Theodore Ts'o, https://github.com/util-linux/util-linux",
    "vorbis": "Vorbis: 3-clause BSD licence, (c) Xiph.Org Foundation, https://xiph.org/vorbis",
    "wavpack": "WavPack: 3-clause BSD licence, (c) David Bryant, https://www.wavpack.com",
    "xmp": "libxmp: MIT licence, (c) Claudio Matsuoka and Hipolito Carraro Jr, https://xmp.sourceforge.net",
}
_FONT = "FreeSans Bold, from GNU FreeFont by way of pygame-ce: GNU GPL, https://www.gnu.org/software/freefont"


def licenses_text(modules: set[str], libraries: list[str]) -> str:
    """`modules` are the names of Python's, and `libraries` the file names of native ones."""
    providers = metadata.packages_distributions()
    names = {name for module in modules for name in providers.get(module.partition(".")[0], ())}
    names |= {"pyinstaller", *(each.name for each in metadata.distributions(name="quarterstep"))}
    sections = {f"Python {platform.python_version()}": _pythons()}
    if "quarterstep" not in names:  # It is run from a clone, without being installed.
        sections["quarterstep"] = (Path(__file__).parents[3] / "LICENSE").read_text("utf-8")
    for each in map(metadata.distribution, sorted(names, key=str.lower)):
        sections[f"{each.name} {each.version}"] = "\n\n".join(_texts_of(each))
    native = [
        note for key, note in _NATIVE.items() if any(name.removeprefix("lib").startswith(key) for name in libraries)
    ]
    sections["Other parts, whose source and full terms are at these addresses"] = "\n".join([*native, _FONT])
    heading = "This game is built with the following software. These terms do not cover the game's own files.\n\n"
    return heading + "\n".join(f"{_RULE}\n{title}\n{_RULE}\n\n{text}\n" for title, text in sections.items())


def _texts_of(distribution: metadata.Distribution) -> Iterator[str]:
    about = distribution.metadata
    for key in ("License-Expression", "License", "Home-page", "Project-URL"):
        yield from (f"{key}: {value}" for value in about.get_all(key, [])[:1])
    files = (Path(str(file.locate())) for file in distribution.files or () if _A_LICENSE.match(file.name))
    yield from dict.fromkeys(file.read_text("utf-8", "replace") for file in files if file.is_file())


def _pythons() -> str:
    places = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    files = (file for place in places for file in sorted(place.glob("LICENSE*.txt")))
    return next((file.read_text("utf-8", "replace") for file in files), "https://docs.python.org/3/license.html")
