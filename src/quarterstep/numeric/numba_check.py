"""Checks that Numba still has the private parts that `compiler` leans on.

Were a method that it overrides renamed, nothing would fail: the override would only be passed over.
"""

import pkgutil

from quarterstep.errors import QuarterstepError

PRIVATE_PARTS = {
    "codegen.JITCodeLibrary": "_get_module_for_linking _optimize_functions add_ir_module",
    "compiler": "ConfigStack",
    "compiler.CompilerBase": "_compile_core compile_extra",
    "compiler.Flags": "error_model no_cfunc_wrapper no_compile no_cpython_wrapper nrt",
    "typed_passes": "NativeLowering NopythonTypeInference PreLowerStripPhis",
    "types.Function": "get_call_type",
    "untyped_passes": "FixupArgs IRProcessing ReconstructSSA TranslateByteCode",
}
"""For each module or class of `numba.core`, what the compiler overrides, sets or calls in it."""


def check_numba() -> None:
    wanted = (f"numba.core.{owner}.{name}" for owner, names in PRIVATE_PARTS.items() for name in names.split())
    if missing := [name for name in wanted if not _exists(name)]:
        version = pkgutil.resolve_name("numba:__version__")
        raise QuarterstepError(
            f"the engine cannot be compiled with Numba {version}, which lacks {', '.join(missing)}",
            hint="install Quarterstep again with pip, which chooses a version of Numba that it was tested with",
        )


def _exists(name: str) -> bool:
    try:
        pkgutil.resolve_name(name)
    except (AttributeError, ImportError):
        return False
    return True
