"""The function through which Python calls an entry: it unpacks the arguments and packs the result.

It needs nothing but Python's C interface, so compiled code runs without Numba. The entry itself has Numba's convention:
tuples are spread out, the result is written through a pointer, and what is returned is 0 unless it failed.
"""

from typing import Any, get_args

import numpy as np
from llvmlite import ir

from quarterstep.numeric.cache import name_of, wrapper_name_of
from quarterstep.numeric.declarations import Kernel

_BYTE, _INT, _LONG = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_DOUBLE, _VOID, _POINTER = ir.DoubleType(), ir.VoidType(), ir.PointerType()
_NULL = _POINTER(None)


def wrapper_text(kernel: Kernel) -> str:
    """LLVM's text of a `METH_FASTCALL` function."""
    return str(_Wrapper(kernel).module)


class _Wrapper:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._real = ir.FloatType() if kernel.real is np.float32 else _DOUBLE
        self.module = ir.Module()
        kind = ir.FunctionType(_POINTER, [_POINTER, _POINTER, _LONG])
        function = ir.Function(self.module, kind, wrapper_name_of(kernel))
        self._builder = builder = ir.IRBuilder(function.append_basic_block())
        result = builder.alloca(self._type_of(kernel.result))
        error = builder.alloca(_LONG)

        _, given, count = function.args
        wanted = len(kernel.parameters)
        self._raise_if(builder.icmp_signed("!=", count, _LONG(wanted)), "TypeError", f"takes {wanted} arguments")
        arguments = []
        for index, hint in enumerate(kernel.parameters):
            place = builder.gep(given, [_LONG(index)], source_etype=_POINTER)
            arguments += self._unpacked(builder.load(place, typ=_POINTER), hint)

        thread = self._call(_POINTER, "PyEval_SaveThread") if kernel.threaded else None
        status = self._call(_INT, name_of(kernel), result, error, *arguments)
        status.attributes.add("noinline")
        if thread:
            self._call(_VOID, "PyEval_RestoreThread", thread)
        self._raise_if(builder.icmp_signed("!=", status, _INT(0)), "IndexError", "went outside a tuple or a range")
        builder.ret(self._packed(builder.load(result, typ=result.allocated_type), kernel.result))

    def _type_of(self, hint: Any) -> Any:
        if parts := get_args(hint):
            return ir.LiteralStructType([self._type_of(part) for part in parts])
        return {float: self._real, int: _LONG, bool: _BYTE, None: _LONG}[hint]

    def _unpacked(self, value: Any, hint: Any) -> list[Any]:
        builder = self._builder
        if parts := get_args(hint):
            size = self._checked(self._call(_LONG, "PyTuple_Size", value))
            self._raise_if(
                builder.icmp_signed("!=", size, _LONG(len(parts))), "TypeError", "got a tuple of a wrong size"
            )
            items = [self._call(_POINTER, "PyTuple_GetItem", value, _LONG(index)) for index in range(len(parts))]
            return [each for item, part in zip(items, parts, strict=True) for each in self._unpacked(item, part)]
        if hint is float:
            return [builder.fptrunc(self._checked(self._call(_DOUBLE, "PyFloat_AsDouble", value)), self._real)]
        if hint is bool:
            return [builder.trunc(self._checked(self._call(_INT, "PyObject_IsTrue", value)), _BYTE)]
        whole = self._made(self._call(_POINTER, "PyNumber_Long", value))
        number = self._call(_LONG, "PyLong_AsLongLong", whole)
        self._call(_VOID, "Py_DecRef", whole)
        return [self._checked(number)]

    def _packed(self, value: Any, hint: Any) -> Any:
        builder = self._builder
        if parts := get_args(hint):
            whole = self._made(self._call(_POINTER, "PyTuple_New", _LONG(len(parts))))
            for index, part in enumerate(parts):
                item = self._made(self._packed(builder.extract_value(value, index), part))
                self._call(_INT, "PyTuple_SetItem", whole, _LONG(index), item)
            return whole
        if hint is float:
            return self._call(_POINTER, "PyFloat_FromDouble", builder.fpext(value, _DOUBLE))
        if hint is bool:
            return self._call(_POINTER, "PyBool_FromLong", builder.zext(value, _LONG))
        if hint is int:
            return self._call(_POINTER, "PyLong_FromLongLong", value)
        none = self._variable("_Py_NoneStruct")
        self._call(_VOID, "Py_IncRef", none)
        return none

    def _checked(self, number: Any) -> Any:
        """Python gives -1 when it raises an error, and also for -1."""
        builder = self._builder
        compare = builder.fcmp_ordered if number.type == _DOUBLE else builder.icmp_signed
        with builder.if_then(compare("==", number, number.type(-1)), likely=False):
            raised = self._call(_POINTER, "PyErr_Occurred")
            with builder.if_then(builder.icmp_unsigned("!=", raised, _NULL)):
                builder.ret(_NULL)
        return number

    def _made(self, value: Any) -> Any:
        with self._builder.if_then(self._builder.icmp_unsigned("==", value, _NULL), likely=False):
            self._builder.ret(_NULL)
        return value

    def _raise_if(self, condition: Any, error: str, what: str) -> None:
        text = bytearray(f"{name_of(self._kernel)} {what}\0".encode())
        kind = ir.ArrayType(_BYTE, len(text))
        message = ir.GlobalVariable(self.module, kind, self.module.get_unique_name("message"))
        message.initializer, message.global_constant = kind(text), True
        with self._builder.if_then(condition, likely=False):
            exception = self._builder.load(self._variable(f"PyExc_{error}"), typ=_POINTER)
            self._call(_VOID, "PyErr_SetString", exception, message)
            self._builder.ret(_NULL)

    def _variable(self, name: str) -> Any:
        return self.module.globals.get(name) or ir.GlobalVariable(self.module, _BYTE, name)

    def _call(self, result: Any, name: str, *arguments: Any) -> Any:
        types = [_POINTER if isinstance(argument.type, ir.PointerType) else argument.type for argument in arguments]
        kind = ir.FunctionType(result, types)
        return self._builder.call(self.module.globals.get(name) or ir.Function(self.module, kind, name), arguments)
