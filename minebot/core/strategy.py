"""A strategy of the person's own: loading it from a file, and asking it for a cell."""

from __future__ import annotations

import operator
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import wraps
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from minebot.board import Board, Cell
from minebot.errors import StrategyError

Chooser = Callable[[Board, Any], Any]
"""Takes a board and its analysis, and gives a row and a column."""


def name_of(strategy: str | Chooser) -> str:
    return strategy if isinstance(strategy, str) else getattr(strategy, "__name__", "yours")


def load_strategy(file: Path, name: str) -> Chooser:
    """What it prints goes to standard error, as standard output may hold JSON."""
    if not file.is_file():
        raise StrategyError(f"There is no file {file}: check the path in --strategy.")
    module = sys.modules["own_strategy"] = ModuleType("own_strategy")
    module.__file__ = str(file)
    sys.path.append(str(file.resolve().parent))  # for the modules beside it
    try:
        with redirect_stdout(sys.stderr):
            SourceFileLoader(module.__name__, str(file)).exec_module(module)
    except (Exception, SystemExit) as error:
        raise StrategyError(f"{file} cannot be run: {_describe(error, str(file))}") from error
    if not callable(function := getattr(module, name, None)):
        raise StrategyError(f"{file} has no function {name}: write `def {name}(board, analysis):`.")

    @wraps(function)
    def quietly(board: Board, analysis: Any) -> Any:
        with redirect_stdout(sys.stderr):
            return function(board, analysis)

    quietly.file = str(file)  # type: ignore[attr-defined]
    return quietly


def ask(strategy: Chooser, board: Board, analysis: Any) -> Cell:
    """The cell that it chooses, which is sure to be a covered one."""
    who = f"The strategy {name_of(strategy)}"
    try:
        answer = strategy(board, analysis)
    except (Exception, SystemExit) as error:
        code = getattr(strategy, "__code__", None)
        file = getattr(strategy, "file", code and code.co_filename)
        raise StrategyError(f"{who} failed: {_describe(error, file)}") from error
    try:
        row, column = map(operator.index, answer)
    except (TypeError, ValueError):
        raise StrategyError(
            f"{who} returned {repr(answer)[:60]}: return a row and a column, as two whole numbers."
        ) from None
    if not (0 <= row < board.height and 0 <= column < board.width):
        raise StrategyError(
            f"{who} returned {row, column}, which is off the board: return a row from 0 to"
            f" {board.height - 1}, and then a column from 0 to {board.width - 1}."
        )
    if not board.covered[row, column]:
        state = "open already" if board.opened[row, column] else "not a covered cell"
        raise StrategyError(
            f"{who} returned {row, column}, which is {state}: choose among `board.covered`."
        )
    return row, column


def _describe(error: BaseException, file: str | None) -> str:
    """The error, and the last line of the person's file that it passed through."""
    lines = [
        each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == file
    ]
    remedy = f"Correct line {lines[-1]} of {file}." if lines else "Correct it."
    return f"{type(error).__name__}: {str(error).rstrip('.')}. {remedy}"
