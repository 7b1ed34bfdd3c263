"""A Minesweeper bot that reads the screen, works out exact mine odds, and advises or plays."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from minebot.api import Benchmark, Reading, benchmark, play, read
    from minebot.board import Board
    from minebot.brain import Analysis, analyze
    from minebot.errors import BoardError, ImpossibleBoard, MinebotError, Stopped, StrategyError
    from minebot.rules import Classic, Flags

__version__ = "0.2.0"
__all__ = [
    "Analysis",
    "Benchmark",
    "Board",
    "BoardError",
    "Classic",
    "Flags",
    "ImpossibleBoard",
    "MinebotError",
    "Reading",
    "Stopped",
    "StrategyError",
    "analyze",
    "benchmark",
    "play",
    "read",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `minebot --help` pays for neither numpy nor numba.
    for home in ("errors", "rules", "board", "brain", "api") if name in __all__ else ():
        if hasattr(module := import_module(f"minebot.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module 'minebot' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
