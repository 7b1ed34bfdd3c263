"""Compiling with numba, and a disk cache that cannot go stale.

Numba's own cache watches only the file that a function is in, so it keeps serving old code after a
callee or a constant elsewhere has changed. Here a kernel is filed under a digest of all it uses.
"""

from __future__ import annotations

import contextlib
import hashlib
import inspect
import os
import pickle
import sys
import uuid
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.core import caching, codegen, compiler, extending, registry, serialize, types

from minebot.core.folders import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_VERSIONS_KEPT = 6
_before_compiling: ContextVar[Callable[[], None] | None] = ContextVar("notice", default=None)


def kernel(function: Function) -> Function:
    """Compile on first use. Python and other kernels may call the result, and it may allocate."""
    return cast(Function, _Kernel(function, _nrt=True))


def inner(function: Function) -> Function:
    """A kernel that only other kernels call and that allocates nothing: quicker in every way."""
    return cast(Function, _Kernel(function, _nrt=False, no_cpython_wrapper=True))


@contextlib.contextmanager
def announcing(notice: Callable[[], None]) -> Iterator[None]:
    """Call `notice` once, before the first kernel in this block that has to be compiled."""
    token = _before_compiling.set(notice)
    try:
        yield
    finally:
        _before_compiling.reset(token)


class _Kernel(registry.CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        common = {"nopython": True, "nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
        pipeline = _InnerCompiler if options.get("no_cpython_wrapper") else compiler.Compiler
        super().__init__(function, targetoptions=common | options, pipeline_class=pipeline)
        self._cache = _DiskCache(self)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Otherwise every literal and every width of integer compiles the callee once more.
        return super().get_call_template(tuple(map(_widened, args)), kws)

    def _compile_for_args(self, *args: Any, **kws: Any) -> Any:
        if self.targetoptions.get("no_cpython_wrapper"):
            raise TypeError(f"{self.__name__} is an inner kernel: call it from another kernel")
        return super()._compile_for_args(*args, **kws)

    @cached_property
    def digest(self) -> str:
        """Changes with the code of this kernel, of any that it reaches, or a constant of theirs."""
        reached, facts = [self], []
        for each in reached:
            function = each.py_func
            facts += [function.__qualname__, repr(each.targetoptions), repr(function.__defaults__)]
            for value in _ingredients(function.__code__, function.__globals__):
                if not isinstance(value, _Kernel):
                    facts.append(_describe(value))
                elif value not in reached:
                    reached.append(value)
        return _digest(facts)


class _InnerCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.state.library = _DeferredLibrary(self.state.targetctx.codegen(), "inner")
        self.state.library.enable_object_caching()


class _DeferredLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Leaves optimising and machine code to the outer kernel that links this one in.

    Numba would do both at every level of the call tree, each time for all the code below.
    """

    _final_module: Any

    def _optimize_final_module(self) -> None:
        self._shared_module = module = self._final_module
        for function in module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = "linkonce_odr"
        names = [each.name for each in module.global_variables if "NumbaEnv" in each.name]
        stubs = "\n".join(f'@"{name}" = common global i64 0' for name in names)
        self._final_module = llvm.parse_assembly(
            f"{self._codegen._create_empty_module(self.name)}\n{stubs}"
        )


def _widened(kind: Any) -> Any:
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind.signed else kind


def _ingredients(code: CodeType, scope: dict[str, Any]) -> Iterator[object]:
    yield code.co_code, code.co_names
    for constant in code.co_consts:
        yield from _ingredients(constant, scope) if isinstance(constant, CodeType) else [constant]
    for value in (scope[name] for name in code.co_names if name in scope):
        if not isinstance(value, ModuleType):
            yield value
        elif value.__name__.startswith("minebot"):
            yield from (vars(value)[name] for name in code.co_names if name in vars(value))


def _describe(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, tuple):
        return repr([_describe(item) for item in value])
    if isinstance(value, extending._Intrinsic):
        return inspect.getsource(value._defn)
    if callable(value):
        members = getattr(value, "_fields", None) or getattr(value, "__members__", None)
        return f"{getattr(value, '__name__', '')}{members}"
    return repr(value)


def _digest(facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]


def _cache_folders() -> list[Path]:
    """Kernels are read from any of these, and written to the first that allows it."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen) / "minebot"]
    return [Path(__file__).parent / "__pycache__", cache_folder() / "kernels"]


class _DiskCache(caching.NullCache):  # type: ignore[misc]
    def __init__(self, owner: _Kernel) -> None:
        self._owner = owner
        self._stem = f"{owner.py_func.__module__}.{owner.py_func.__name__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        name = self._file_name(signature, context.codegen())
        for folder in _cache_folders():
            with contextlib.suppress(OSError):
                content = (folder / name).read_bytes()
                checksum, payload = content[:32], content[32:]
                if hashlib.sha256(payload).digest() == checksum:
                    return compiler.CompileResult._rebuild(context, *pickle.loads(payload))
        if notice := _before_compiling.get():
            _before_compiling.set(None)
            notice()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # it holds addresses of this process
            return
        payload = serialize.dumps(compiled._reduce())
        name = self._file_name(signature, compiled.codegen)
        for folder in _cache_folders():
            with contextlib.suppress(OSError):
                self._write(folder / name, hashlib.sha256(payload).digest() + payload)
                return

    def _write(self, file: Path, content: bytes) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_name(f"{uuid.uuid4().hex}.tmp")
        try:
            draft.write_bytes(content)
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
        versions = sorted(file.parent.glob(f"{self._stem}-*.kernel"), key=os.path.getmtime)
        for old in versions[:-_VERSIONS_KEPT]:
            old.unlink(missing_ok=True)

    def _file_name(self, signature: Any, generator: Any) -> str:
        platform = sys.version, numba.__version__, np.__version__, generator.magic_tuple()
        checks = numba.config.BOUNDSCHECK
        return f"{self._stem}-{_digest([self._owner.digest, signature, platform, checks])}.kernel"
