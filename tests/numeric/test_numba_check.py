"""A Numba that lacks a private part which the compiler leans on is refused by name."""

import runpy

import pytest

from quarterstep import QuarterstepError
from quarterstep.numeric import compiler
from quarterstep.numeric.numba_check import PRIVATE_PARTS


@pytest.mark.parametrize(
    "part",
    [
        "numba.core.codegen.CPUCodeLibrary._optimize_functions",
        "numba.core.compiler.CompilerBase._compile_core",
        "numba.core.untyped_passes.ReconstructSSA",
    ],
)
def test_the_compiler_is_not_imported_without(part, monkeypatch):
    monkeypatch.delattr(part)
    with pytest.raises(QuarterstepError, match=rf"Numba \d.* lacks numba\S+{part.rpartition('.')[2]}\n"):
        runpy.run_path(compiler.__file__)


def test_every_override_and_every_pass_is_checked():
    checked = {(owner.rpartition(".")[2], name) for owner, names in PRIVATE_PARTS.items() for name in names.split()}
    classes = [each for each in vars(compiler).values() if isinstance(each, type)]
    used = {
        (each.__base__.__name__, name)
        for each in classes
        if each.__module__ == compiler.__name__
        for name, value in vars(each).items()
        if callable(value) and not name.startswith("__")
    }
    used |= {(each.__module__.rpartition(".")[2], each.__name__) for each in compiler._PASSES}
    assert ("JITCodeLibrary", "_optimize_functions") in used
    assert used <= checked
