"""Turns LLVM text into machine code. The disk cache is keyed by that text, so it is never stale."""

import contextlib
import hashlib
from collections.abc import Iterable
from typing import Any

import llvmlite.binding as llvm
from numba.core.compiler_lock import global_compiler_lock

from quarterstep.numeric import cache
from quarterstep.numeric.progress import Progress

_KEPT_MODULES = 200  # Of all levels together.
_WORTH_SHOWING = 200_000  # Characters of text. Less than this takes under a second.


class MachineCode:
    """The code stays loaded while this lives."""

    def __init__(self, text: str, exported: Iterable[str]) -> None:
        with global_compiler_lock:
            key = hashlib.sha256(f"{llvm.llvm_version_info} {_processor()} {text}".encode()).hexdigest()[:32]
            if not (code := cache.load("behaviours", key)):
                cache.store("behaviours", key, code := _compiled(text), _KEPT_MODULES)
            self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._engine.finalize_object()
            self.addresses: dict[str, int] = {name: self._engine.get_function_address(name) for name in exported}


def _processor() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _machine() -> Any:
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(*_processor(), opt=1, reloc=relocation, codemodel="jitdefault", jit=True)


def _compiled(text: str) -> bytes:
    machine, is_long = _machine(), len(text) > _WORTH_SHOWING
    with Progress("Compiling behaviours", 3) if is_long else contextlib.nullcontext() as progress:
        module = llvm.parse_assembly(text)
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=1))
        if progress:
            progress.advance()
        builder.getModulePassManager().run(module, builder)
        if progress:
            progress.advance()
        return bytes(machine.emit_object(module))
