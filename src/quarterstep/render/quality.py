"""The levels of picture quality, and the automatic choice among them."""

from typing import Any

from quarterstep.errors import choice

QUALITIES = ("auto", "low", "medium", "high")
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


def resolved(context: Any, name: str) -> str:
    """`low`, `medium` or `high`."""
    if choice("the quality", name, QUALITIES) != "auto":
        return name
    return "low" if any(word in context.info["GL_RENDERER"].lower() for word in _SOFTWARE_RENDERERS) else "high"
