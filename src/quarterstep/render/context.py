"""Gets an OpenGL context, or says what to install."""

import os
import sys
from typing import Any

import moderngl

from quarterstep.errors import QuarterstepError

# Given by name: the short names that the binding tries by default come only with development packages.
_LINUX_GL = {"libgl": "libGL.so.1"}
_LINUX_EGL = _LINUX_GL | {"backend": "egl", "libegl": "libEGL.so.1"}

_first_process: list[int] = []  # The id of the one that first asked for a context. A fork inherits this.


def opengl_is_inherited() -> bool:
    """Whether this process was forked from one that had used OpenGL. It then has a driver whose threads are gone."""
    return _first_process not in ([], [os.getpid()])


def refuse_inherited_opengl() -> None:
    if opengl_is_inherited():
        raise QuarterstepError(
            "a forked process cannot render, since its parent has already used OpenGL",
            hint='start it with "spawn", as in AsyncVectorEnv(..., context="spawn"), or fork before the first picture',
        )


def no_opengl(cause: object) -> QuarterstepError:
    hint = "install or update your graphics driver"
    if sys.platform == "linux":
        hint = (
            "install Mesa, which needs no graphics card: `apt install libgl1 libegl1 libgl1-mesa-dri` on Debian and "
            "Ubuntu, `dnf install mesa-libGL mesa-libEGL mesa-dri-drivers` on Fedora, `pacman -S mesa` on Arch"
        )
    return QuarterstepError(f"drawing needs OpenGL 3.3, which is not available ({cause})", hint=hint)


def _first_that_works(attempts: list[dict[str, Any]]) -> Any:
    causes = []
    for settings in attempts:
        try:
            return moderngl.create_context(require=330, **settings)
        except Exception as error:  # The binding raises plain `Exception`.
            causes.append(str(error))
    raise no_opengl(causes[0])


def windowless_context() -> Any:
    """A context that needs no window, and on Linux no display."""
    refuse_inherited_opengl()
    _first_process[:] = [os.getpid()]
    attempts = [_LINUX_EGL] if sys.platform == "linux" else [{}]
    if sys.platform == "linux" and os.environ.get("DISPLAY"):  # Without one, the binding would try whoever has :0.
        attempts.append(_LINUX_GL | {"libx11": "libX11.so.6"})
    return _first_that_works([settings | {"standalone": True} for settings in attempts])


def window_context() -> Any:
    """The context of the window that has just been opened."""
    _first_process[:] = [os.getpid()]
    moderngl.init_context()
    return moderngl.get_context()
