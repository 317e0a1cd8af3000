"""What the compiler and its cache know of kernels and entries. `kernels` has the decorators that make them."""

import types
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np


@dataclass(frozen=True, eq=False)
class Kernel:
    """What the compiler needs to know of a kernel."""

    function: types.FunctionType  # With its float literals already of type `real`.
    real: type[np.floating[Any]]
    parameters: tuple[Any, ...]
    result: Any
    inlining: str = ""  # An LLVM attribute; with none, LLVM decides.
    threaded: bool = False  # As an entry, it lets other threads run Python meanwhile.


def kernel_of(value: object) -> Kernel | None:
    """The kernel behind a decorated function; None for anything else."""
    return getattr(value, "kernel", None) if isinstance(value, types.FunctionType) else None


class SharedCode:
    """A kernel with machine code of its own, which other kernels call and do not copy."""

    kernel: Kernel


class Processor(NamedTuple):
    """What code is compiled for, in LLVM's words."""

    name: str
    features: str


BASELINE = Processor("generic", "")  # Every processor of this machine's architecture can run it.
