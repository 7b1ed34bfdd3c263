"""A Minesweeper bot that reads the screen, works out exact mine odds, and advises or plays."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from minebot.board import Board
    from minebot.brain import Analysis, analyze
    from minebot.errors import BoardError, ImpossibleBoard, MinebotError
    from minebot.rules import Classic, Flags

__version__ = "0.1.0"
__all__ = [
    "Analysis",
    "Board",
    "BoardError",
    "Classic",
    "Flags",
    "ImpossibleBoard",
    "MinebotError",
    "analyze",
]

_HOMES = {
    "Analysis": "brain",
    "Board": "board",
    "BoardError": "errors",
    "Classic": "rules",
    "Flags": "rules",
    "ImpossibleBoard": "errors",
    "MinebotError": "errors",
    "analyze": "brain",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `minebot --help` pays for neither numpy nor numba.
    if name not in _HOMES:
        raise AttributeError(f"module 'minebot' has no attribute {name!r}")
    return getattr(import_module(f"minebot.{_HOMES[name]}"), name)
