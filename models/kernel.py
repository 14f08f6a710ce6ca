"""The decorator that compiles a function with Numba."""

import hashlib
import inspect
import logging
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

_HELPER = {"_nrt": False, "no_cfunc_wrapper": True}
_IMPORT = re.compile(r"^from (tingfeng[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile on first use, and keep the result on disk where there is a place to write."""
    # Numba notices edits to a kernel's own file only, but it files the result under this name.
    function.__qualname__ += f"_{_digest(function.__module__)}"
    compiled = numba.njit(function, error_model="numpy", nogil=True)
    try:
        compiled.enable_caching()
    except RuntimeError:
        _say("No folder is writable, so each start compiles the kernels. Set NUMBA_CACHE_DIR to keep them.")
    return cast(Function, compiled)


@cache
def _digest(module: str) -> str:
    """Of a module's source, and of every module that it can take a helper or a constant from."""
    sources, waiting = dict[str, str](), [module]
    while waiting:
        if (name := waiting.pop()) in sys.modules and name not in sources:
            sources[name] = Path(inspect.getfile(sys.modules[name])).read_text(encoding="utf-8")
            for package, names in _IMPORT.findall(sources[name]):
                waiting += [package, *(f"{package}.{part}" for part in re.findall(r"\w+", names))]
    return hashlib.sha256("".join(sources.values()).encode()).hexdigest()[:12]


def inline(function: Function) -> Function:
    """A small helper that is compiled into the kernels that call it. It must allocate nothing."""
    # Numba's own inlining would count references to each array argument, atomically, in the caller's loop.
    return cast(Function, numba.njit(function, error_model="numpy", forceinline=True, **_HELPER))


def subroutine(function: Function) -> Function:
    """As `inline`, for a helper that is too large or too rarely reached to be worth a copy at each call."""
    return cast(Function, numba.njit(function, error_model="numpy", **_HELPER))


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address, number = (
            builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t),
            ir.IntType(32),
        )
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
        instruction = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(instruction, [address, number(0), number(3), number(1)])  # For reading, to keep, data.

    return numba.void(array, index), generate


prefetch: Callable[[Any, Any], None] = intrinsic(_prefetch)
"""In a kernel, `prefetch(array, flat_index)` starts to bring an element into the cache. It cannot fault."""


@cache
def _say(message: str) -> None:
    logging.getLogger(__name__).warning(message)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("tingfeng."):
            _say("Compiling Tingfeng's kernels for this machine, which takes some seconds, once.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
