"""Turns kernels into machine code. Only this module and `lowering` know Numba.

Left alone, Numba optimises and assembles each function together with everything that it calls, so the collision code
would be compiled again for every action. Here each kernel is only lowered to LLVM IR, and an entry links what it
needs and optimises once.
"""

import contextlib
import enum
import functools
import gc
import pickle
import types as python_types
from collections.abc import Callable, Hashable, Iterator
from typing import Any, cast, get_args

import llvmlite.binding as llvm
import numba
from numba import types
from numba.core import cgutils, codegen, compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.extending import intrinsic
from numba.core.registry import cpu_target

from quarterstep.numeric import cache
from quarterstep.numeric.declarations import Kernel, SharedCode, kernel_of
from quarterstep.numeric.lowering import BUILT_INS, PRIMITIVES
from quarterstep.numeric.progress import Progress
from quarterstep.numeric.records import STACK_ROWS, Record

_LINK_SHARE = 3  # Linking and optimising an entry takes about as long as lowering one in three of its kernels.


def machine_code(roots: list[Kernel]) -> list[Callable[..., Any]]:
    """A native function for each kernel, from the disk cache where possible.

    The `shared_code` of each must be ready, or come before it in the list.
    """
    with global_compiler_lock, _seldom_collecting(), contextlib.ExitStack() as display:
        context = cpu_target.target_context
        toolchain = f"{numba.__version__} {context.codegen().magic_tuple()}"
        keys = {root: cache.fingerprint(root, toolchain) for root in roots}
        saved = {root: cache.load(cache.name_of(root), key) for root, key in keys.items()}
        missing = {root: cache.closure(root)[:-1] for root in roots if not saved[root]}
        unlowered = {part for parts in missing.values() for part in parts}
        links = {root: 1 + len(parts) // _LINK_SHARE for root, parts in missing.items()}
        if missing:
            steps = len(unlowered) + sum(links.values())
            progress = display.enter_context(Progress("Compiling the engine (first start only)", steps))
        for root in roots:
            if data := saved[root]:
                result = compiler.CompileResult._rebuild(context, *pickle.loads(data))
            else:
                for part in (part for part in missing[root] if part in unlowered):
                    unlowered.remove(part)
                    lowered(part)
                    progress.advance()
                result = _link(root, missing[root])
                cache.store(cache.name_of(root), keys[root], pickle.dumps(result._reduce()))
                progress.advance(links[root])
            _alive.append(result)
            llvm.add_symbol(cache.name_of(root), result.library.get_pointer_to_function(result.fndesc.llvm_func_name))
        return [result.entry_point for result in _alive[-len(roots) :]]


@contextlib.contextmanager
def _seldom_collecting() -> Iterator[None]:
    """The garbage collector would take a tenth of the time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def shared_code(root: Kernel) -> list[SharedCode]:
    """The entries that a kernel calls."""
    values = (value for kernel in cache.closure(root) for value in cache.globals_of(kernel).values())
    return [value for value in values if isinstance(value, SharedCode)]


_alive: list[Any] = []  # An entry point does not keep its own code loaded.


class _Part(codegen.JITCodeLibrary):  # type: ignore[misc]
    """One kernel's IR, neither optimised nor linked."""

    def _optimize_functions(self, module: Any) -> None:
        """Left to the entry."""

    def finalize(self) -> None:
        self._finalized = True


class _Whole(codegen.JITCodeLibrary):  # type: ignore[misc]
    """An entry with all its parts."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = "internal"  # Lets LLVM change calling conventions and inline sole calls.
        # Numba would run the passes twice. No loop here is long and regular enough to be worth vectorising.
        passes, builder = self._codegen._module_pass_manager(loop_vectorize=False)
        passes.run(self._final_module, builder)


@functools.cache
def lowered(kernel: Kernel) -> Any:
    """Numba's result for one kernel alone: its types and its IR."""
    result = _compile(kernel, _Part(cpu_target.target_context.codegen(), kernel.function.__name__), entry=False)
    if kernel.inlining:
        result.library._final_module.get_function(result.fndesc.llvm_func_name).add_function_attribute(kernel.inlining)
    return result


def _link(root: Kernel, callees: list[Kernel]) -> Any:
    library = _Whole(cpu_target.target_context.codegen(), root.function.__name__)
    library.enable_object_caching()
    # The linker takes only what is already referred to, so callers come first and Numba's own helpers last.
    parts = [lowered(callee).library for callee in reversed(callees)]
    for needed in (*parts, *(helper for part in parts for helper in part._linking_libraries)):
        library.add_linking_library(needed)
    return _compile(root, library, entry=True)


def _compile(kernel: Kernel, library: Any, *, entry: bool) -> Any:
    flags = compiler.Flags()
    flags.nrt = False
    flags.error_model = "numpy"
    flags.no_rewrites = True
    flags.no_cfunc_wrapper = True
    flags.release_gil = kernel.threaded
    flags.no_compile = flags.no_cpython_wrapper = not entry
    scope = {name: _stand_in(value) for name, value in cache.globals_of(kernel).items()}
    scope |= {"__name__": kernel.function.__module__} | BUILT_INS
    function = python_types.FunctionType(kernel.function.__code__, scope)
    signature = _signature(kernel)
    with global_compiler_lock:
        return compiler.compile_extra(
            cpu_target.typing_context,
            cpu_target.target_context,
            function,
            signature.args,
            signature.return_type,
            flags,
            {},
            library=library,
        )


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
    return numba.from_dtype(dtype)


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

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        if not is_entry:
            return context.call_internal(builder, lowered(kernel).fndesc, signature, arguments)
        convention, result = context.call_conv, signature.return_type
        kind = convention.get_function_type(result, signature.args)
        function = cgutils.get_or_insert_function(builder.module, kind, cache.name_of(kernel))
        return convention.call_function(builder, function, result, signature.args, arguments)[1]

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
