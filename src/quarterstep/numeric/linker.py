"""Joins an entry's kernels, optimises them together, and assembles them into an object file."""

import functools
import os
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from quarterstep.numeric import cache
from quarterstep.numeric.declarations import BASELINE, Kernel, Processor
from quarterstep.numeric.wrapper import wrapper_text


@functools.cache
def own_processor() -> Processor:
    """This machine's, unless `NUMBA_CPU_NAME` names another."""
    if name := os.environ.get("NUMBA_CPU_NAME"):
        return BASELINE._replace(name=name)
    try:
        return Processor(llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM cannot list the features on every system.
        return Processor(llvm.get_host_cpu_name(), "")


def toolchain(processor: Processor) -> str:
    """What machine code depends on, besides its source."""
    return f"{llvmlite.__version__} {llvm.llvm_version_info} {llvm.get_process_triple()} {processor}"


def target_machine(processor: Processor, level: int) -> Any:
    """For code that is loaded at any address, and reaches everything by its whole address."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(*processor, opt=level, reloc=relocation, codemodel="jitdefault", jit=True)


def object_code(root: Kernel, parts: list[bytes], processor: Processor) -> bytes:
    """`parts` is the bitcode of the root's closure. The file defines the entry and its wrapper, and nothing else."""
    machine = target_machine(processor, 3)
    *callees, module = map(llvm.parse_bitcode, parts)
    module.get_function(cache.part_name_of(root)).name = cache.name_of(root)
    wrapper = llvm.parse_assembly(wrapper_text(root))
    wrapper.triple, wrapper.data_layout = module.triple, module.data_layout
    for part in (*reversed(callees), wrapper):
        module.link_in(part)
    exported = cache.name_of(root), cache.wrapper_name_of(root)
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in exported:
            value.linkage = "internal"  # Lets LLVM change calling conventions, inline sole calls and drop the rest.
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization = False  # No loop here is long and regular enough to be worth it.
    options.slp_vectorization = False
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
    return bytes(machine.emit_object(module))
