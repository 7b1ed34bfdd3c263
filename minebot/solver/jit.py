"""Compiling with numba, and a disk cache that cannot go stale.

Numba's cache watches only the file that a function is in, so it would keep serving old code after a
callee or a constant elsewhere has changed. Here a kernel's name ends in a digest of all it uses.
"""

from __future__ import annotations

import contextlib
import ctypes.util
import functools
import hashlib
import inspect
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

import numpy as np

from minebot.errors import MinebotError

try:
    import numba
    from numba.core import event
except ImportError as error:
    if sys.platform != "win32" or ctypes.util.find_library("msvcp140"):
        raise
    raise MinebotError(
        "minebot's solver needs Microsoft's Visual C++ Redistributable, which this PC lacks: get it"
        " from https://learn.microsoft.com/cpp/windows/latest-supported-vc-redist and install it."
    ) from error

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_COMPILES_FAST = numba.__version__.startswith("0.68.")
_notice: ContextVar[Callable[[], None] | None] = ContextVar("notice", default=None)
_on_miss: ContextVar[Callable[[], bool]] = ContextVar("on_miss")


def kernel(function: Function) -> Function:
    """Compile on first use, and keep on disk. Python calls the result, and it may allocate."""
    compiled, lock = None, threading.Lock()

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal compiled
        if compiled is not None:
            return compiled(*arguments)
        with lock, event.install_listener("numba:compile", _Announcer()):
            compiled = compiled or _load(function, tuple(map(numba.typeof, arguments)))
        return compiled(*arguments)

    return cast(Function, call)


def inner(function: Function) -> Function:
    """A function that only compiled code calls, and that allocates nothing."""
    if not _COMPILES_FAST:
        return cast(Function, numba.njit(function, **_OPTIONS))
    from minebot.solver.fast_compile import InnerDispatcher

    return cast(Function, InnerDispatcher(function, _OPTIONS))


@contextlib.contextmanager
def announcing(notice: Callable[[], None]) -> Iterator[None]:
    """Call `notice` once, before the first kernel in this block that has to be compiled."""
    token = _notice.set(notice)
    try:
        yield
    finally:
        _notice.reset(token)


@contextlib.contextmanager
def on_cache_miss(wait: Callable[[], bool]) -> Iterator[None]:
    """For a kernel that is not on disk, `wait` says whether to look again instead of compiling."""
    token = _on_miss.set(wait)
    try:
        yield
    finally:
        _on_miss.reset(token)


class _Miss(Exception):
    pass


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        if notice := _notice.get():
            _notice.set(None)
            notice()

    def on_end(self, _: object) -> None:
        pass


def _load(function: Callable[..., Any], signature: tuple[Any, ...]) -> Any:
    function.__qualname__ = f"{function.__name__}_{_digest(function)}"
    try:
        compiled = numba.njit(function, cache=True, **_OPTIONS)
    except RuntimeError:  # no cache folder can be written
        compiled = numba.njit(function, **_OPTIONS)
    else:
        wait = _on_miss.get(None)
        while wait and not _loads_from_disk(compiled, signature) and wait():
            pass
    try:
        compiled.compile(signature)
    except (EOFError, pickle.UnpicklingError):  # a cache file was cut short
        compiled.recompile()  # which empties the cache
        compiled.compile(signature)
    return compiled


def _loads_from_disk(compiled: Any, signature: tuple[Any, ...]) -> bool:
    def refuse() -> None:
        raise _Miss

    with contextlib.suppress(_Miss, EOFError, pickle.UnpicklingError), announcing(refuse):
        compiled.compile(signature)
    return bool(compiled.signatures)


def _digest(function: Callable[..., Any]) -> str:
    """Changes with the code of a function, of any that it reaches, or a constant of theirs."""
    reached = [function]
    facts: list[object] = [_OPTIONS, np.__version__, numba.config.BOUNDSCHECK]
    for each in reached:
        facts.append(each.__defaults__)
        for value in _ingredients(each.__code__, each.__globals__):
            callee = inspect.unwrap(value) if callable(value) else None
            if not inspect.isfunction(callee) or callee.__module__.startswith(("numba", "numpy")):
                facts.append(_describe(value))
            elif callee not in reached:
                reached.append(callee)
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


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
        return f"{value.dtype}{value.shape}{value.tobytes()!r}"
    if isinstance(value, tuple):
        return repr([_describe(item) for item in value])
    if callable(value):
        members = getattr(value, "_fields", None) or getattr(value, "__members__", None)
        return f"{getattr(value, '__name__', '')}{members}"
    return repr(value)
