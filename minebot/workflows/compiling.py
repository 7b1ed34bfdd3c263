"""The first compile, in a process of its own, while the person gets ready and play begins.

The odds come first, and the search for guesses, which takes twice as long, follows. A thread would
hold the interpreter's lock for so long that Windows drops the panic key's hook.
"""

from __future__ import annotations

import contextlib
import subprocess
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar

from minebot.brain import (
    PROGRESS_SECONDS,
    STILL_COMPILING,
    Strategy,
    built_in,
    warm_up,
    warm_up_proofs,
)
from minebot.rules import Classic, Flags
from minebot.solver.jit import on_cache_miss
from minebot.workflows.children import python_child

_PROGRAM = "import minebot as m, minebot.brain as b; b.warm_up(m.{}(), {!r}, style={!r})"
_current: ContextVar[Compiler | None] = ContextVar("compiler", default=None)


class _NotCompiled(Exception):
    pass


class Compiler:
    """The child fills numba's disk cache. A kernel that is not there yet is waited for."""

    def __init__(self, strategy: Strategy, say: Callable[[str], None], style: str) -> None:
        self.style = style
        self.sleep: Callable[[float], None] = time.sleep
        self._strategy, self._say = built_in(strategy), say
        self._running = contextlib.ExitStack()
        self._child: subprocess.Popen[bytes] | None = None
        self._rules_name = ""
        self._began = self._told = 0.0

    @property
    def is_busy(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def start(self, rules_name: str) -> None:
        """Load what these rules need, or else begin to compile it."""
        if rules_name == self._rules_name:
            return
        self._rules_name, rules = rules_name, Flags() if rules_name == "flags" else Classic()
        self.close()
        try:
            with on_cache_miss(_refuse):
                warm_up(rules, self._strategy, self._say, self.style)
        except _NotCompiled:
            program = _PROGRAM.format(type(rules).__name__, self._strategy, self.style)
            self._child = self._running.enter_context(python_child("-c", program))
            self._began = self._told = time.monotonic()
            self._say("Compiling the solver in the background. That happens once.")

    def wait(self) -> bool:
        """Wait a moment. False if the child has ended, so that nothing more will come."""
        if not self.is_busy:
            return False
        if time.monotonic() > self._told + PROGRESS_SECONDS:
            self._told = time.monotonic()
            self._say(STILL_COMPILING.format(self._told - self._began))
        self.sleep(0.2)
        return True

    def close(self) -> None:
        self._running.close()


@contextlib.contextmanager
def compiling_ahead(
    rules_name: str | None, strategy: Strategy, say: Callable[[str], None], style: str = "plain"
) -> Iterator[Compiler]:
    """Enter it as early as can be, on the thread that will use the brain."""
    with (
        contextlib.closing(Compiler(strategy, say, style)) as compiler,
        on_cache_miss(compiler.wait),
    ):
        token = _current.set(compiler)
        try:
            compiler.start(rules_name or "classic")
            yield compiler
        finally:
            _current.reset(token)


def get_ready(rules: Classic | Flags, strategy: Strategy, say: Callable[[str], None]) -> None:
    """Wait for what the first move needs, now that the game's rules are known."""
    if compiler := _current.get():
        compiler.start(rules.name)
    if compiler and compiler.is_busy and isinstance(rules, Classic):
        warm_up_proofs()
    else:
        warm_up(rules, strategy, say, compiler.style if compiler else "plain")


def _refuse() -> bool:
    raise _NotCompiled
