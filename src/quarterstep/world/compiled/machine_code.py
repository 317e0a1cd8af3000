"""Turns LLVM text into machine code. The disk cache is keyed by that text, so it is never stale."""

import contextlib
import hashlib
from collections.abc import Iterable

import llvmlite.binding as llvm

from quarterstep.numeric import cache, linker
from quarterstep.numeric.loader import LoadedByLlvm
from quarterstep.numeric.progress import Progress

_KEPT_MODULES = 200  # Of all levels together.
_WORTH_SHOWING = 200_000  # Characters of text. Less than this takes under a second.


class MachineCode(LoadedByLlvm):
    """The code stays loaded while this lives."""

    def __init__(self, text: str, exported: Iterable[str]) -> None:
        key = hashlib.sha256(f"{linker.toolchain(linker.own_processor())} {text}".encode()).hexdigest()[:32]
        if not (code := cache.load("behaviours", key)):
            cache.store("behaviours", key, code := _compiled(text), _KEPT_MODULES)
        super().__init__([code], exported)


def _compiled(text: str) -> bytes:
    machine, is_long = linker.target_machine(linker.own_processor(), 1), len(text) > _WORTH_SHOWING
    with Progress("Compiling behaviours") if is_long else contextlib.nullcontext() as progress:
        module = llvm.parse_assembly(text)
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=1))
        if progress:
            progress.show(1 / 3)
        builder.getModulePassManager().run(module, builder)
        if progress:
            progress.show(2 / 3)
        code = bytes(machine.emit_object(module))
        if progress:
            progress.show(1)
        return code
