"""Lowers one kernel at a time to LLVM's IR. Only this module and `lowering` know Numba.

Left alone, Numba optimises and assembles each function together with everything that it calls, so the collision code
would be compiled again for every action. Here a kernel only declares what it calls, and `linker` does the rest.
"""

import contextlib
import enum
import functools
import types as python_types
from collections.abc import Hashable, Iterator
from typing import Any, cast, get_args

import numba
from numba import types
from numba.core import cgutils, codegen, compiler, typed_passes, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.extending import intrinsic, models, register_model
from numba.core.registry import cpu_target

from quarterstep.numeric import cache
from quarterstep.numeric.declarations import Kernel, SharedCode, kernel_of
from quarterstep.numeric.lowering import BUILT_INS, PRIMITIVES
from quarterstep.numeric.numba_check import check_numba
from quarterstep.numeric.records import STACK_ROWS, Record

check_numba()

# The rest of Numba's passes serve what kernels lack, such as closures and counted references, and double the time.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.NativeLowering,
)


def bitcode(kernel: Kernel) -> bytes:
    """One kernel's IR, neither optimised nor linked, under the name that its callers declare."""
    with global_compiler_lock:
        state = lowered(kernel)
        module = state.library._final_module
        for helper in dict.fromkeys(state.library._linking_libraries):
            module.link_in(helper._get_module_for_linking(), preserve=True)
        function = module.get_function(state.cr.fndesc.llvm_func_name)
        function.name = cache.part_name_of(kernel)
        if any(variable.name.startswith("numba.dynamic.globals") for variable in module.global_variables):
            raise TypeError(f"a table of {cache.name_of(kernel)} is too large to be a constant")
        return bytes(module.as_bitcode())


def lowered(kernel: Kernel) -> Any:
    """Numba's state when it has lowered a kernel: its types and its IR."""
    flags = compiler.Flags()
    flags.nrt = False
    flags.error_model = "numpy"
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    scope = {name: _stand_in(value) for name, value in cache.globals_of(kernel).items()}
    scope |= {"__name__": kernel.function.__module__} | BUILT_INS
    function = python_types.FunctionType(kernel.function.__code__, scope)
    signature = _signature(kernel)
    typing, target = cpu_target.typing_context, cpu_target.target_context
    with global_compiler_lock, _remembering_calls():
        library = _Part(target.codegen(), function.__name__)
        library.inlining = kernel.inlining
        pipeline = _Pipeline(typing, target, library, signature.args, signature.return_type, flags, {})
        return pipeline.compile_extra(function)


_type_call = types.Function.get_call_type


@functools.cache
def _call_type(function: Any, typing: Any, arguments: Any) -> Any:
    return _type_call(function, typing, arguments, {})


@contextlib.contextmanager
def _remembering_calls() -> Iterator[None]:
    """Numba would search its templates anew for every `+`, which takes a quarter of the time."""

    def type_call(function: Any, typing: Any, arguments: Any, keywords: Any) -> Any:
        if keywords:
            return _type_call(function, typing, arguments, keywords)
        return _call_type(function, typing, tuple(arguments))

    before, types.Function.get_call_type = types.Function.get_call_type, type_call
    try:
        yield
    finally:
        types.Function.get_call_type = before


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def _compile_core(self) -> Any:
        with compiler.ConfigStack().enter(self.state.flags):
            for step in _PASSES:
                step().run_pass(self.state)
        return self.state


class _Part(codegen.JITCodeLibrary):  # type: ignore[misc]
    inlining: str

    def add_ir_module(self, module: Any) -> None:
        """Once the IR has been parsed, an older llvmlite would put the attribute on the function's result."""
        function = next(each for each in module.functions if not each.is_declaration)  # Any helpers come after it.
        if self.inlining:
            function.attributes.add(self.inlining)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        """Left to the linker."""


class _Row(types.Record):  # type: ignore[misc]
    def __repr__(self) -> str:
        """Numba asks for this at every statement, and would spell out every field."""
        return "Record"


register_model(_Row)(models.RecordModel)


def _signature(kernel: Kernel) -> Any:
    def numba_type(hint: Any) -> Any:
        if parts := get_args(hint):
            return types.Tuple([numba_type(part) for part in parts])
        if isinstance(hint, type) and issubclass(hint, Record):
            return _record_type(hint.dtype)
        return {float: numba.from_dtype(kernel.real), int: types.int64, bool: types.boolean, None: types.none}[hint]

    return numba_type(kernel.result)(*map(numba_type, kernel.parameters))


@functools.cache
def _record_type(dtype: Any) -> Any:
    if dtype.names is None:
        return numba.from_dtype(dtype)
    fields = [(name, {"type": _record_type(kind), "offset": offset}) for name, (kind, offset) in dtype.fields.items()]
    return _Row(fields, dtype.itemsize, True)


def _stand_in(value: Any) -> Any:
    """What compiled code sees in place of a module-level value."""
    if callee := kernel_of(value):
        return _caller(callee, False)
    if isinstance(value, SharedCode):
        return _caller(value.kernel, True)
    if isinstance(value, python_types.FunctionType):
        return PRIMITIVES.get(value, value)
    if isinstance(value, type) and issubclass(value, Record | enum.IntEnum):
        return _namespace(cast(Hashable, value))
    return int(value) if isinstance(value, enum.IntEnum) else value


@functools.cache
def _caller(kernel: Kernel, is_entry: bool) -> Any:
    """A call with the declared signature. Numba converts the arguments, so each kernel is compiled only once."""
    signature = _signature(kernel)
    name = cache.name_of(kernel) if is_entry else cache.part_name_of(kernel)

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        convention, result = context.call_conv, signature.return_type
        kind = convention.get_function_type(result, signature.args)
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        status, value = convention.call_function(builder, function, result, signature.args, arguments)
        if not is_entry:
            with cgutils.if_unlikely(builder, status.is_error):
                builder.ret(status.code)
        return value

    # Numba reads the number of arguments from the typing function's own parameter list.
    names = ", ".join(f"a{index}" for index in range(len(signature.args)))
    return intrinsic(eval(f"lambda context, {names}: found", {"found": (signature, generate)}))


@functools.cache
def _namespace(owner: Any) -> python_types.ModuleType:
    """An enum or a record class as a module, whose attributes Numba takes for constants."""
    module = python_types.ModuleType(owner.__name__)
    if issubclass(owner, enum.IntEnum):
        vars(module).update({name: int(member) for name, member in owner.__members__.items()})
        return module
    record, size = _record_type(owner.dtype), owner.dtype.itemsize

    def at(typing: Any, address: Any, index: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            offset = builder.mul(arguments[1], cgutils.intp_t(size))
            row = builder.gep(builder.inttoptr(arguments[0], cgutils.voidptr_t), [offset])
            return builder.bitcast(row, context.get_value_type(record))

        return record(types.int64, types.int64), generate

    def stack(typing: Any) -> Any:
        def generate(context: Any, builder: Any, *_: Any) -> Any:
            space = cgutils.alloca_once(builder, cgutils.intp_t, size=-(-STACK_ROWS * size // 8))
            return builder.ptrtoint(space, cgutils.intp_t)

        return types.int64(), generate

    vars(module).update(at=intrinsic(at), stack=intrinsic(stack))
    return module
