"""The arguments for a proved cell, from the simplest to the most general."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from minebot.board import Board, Cell
from minebot.core.text import counted
from minebot.solver.explain.clues import Clue, Clues
from minebot.solver.explain.refute import Refuter
from minebot.solver.explain.wording import Explanation, Kind, listed, subject

_MOST_NAMED = 3


class _Argument(NamedTuple):
    kind: Kind
    because: str
    clues: Sequence[Clue]


def prove(board: Board, cell: Cell, mine: bool) -> Explanation:
    """The simplest argument for a cell that is known to be proved."""
    clues = Clues(board)
    claim = f"{subject(cell)} is {'a mine' if mine else 'safe'}"
    for argue in (_one_clue, _settled_neighbours, _two_clues, _several_clues):
        if argument := argue(clues, cell, mine):
            places = tuple(clue.place for clue in argument.clues)
            return Explanation(f"{claim}: {argument.because}.", places, argument.kind)
    kind: Kind = "set" if board.mine_count is None else "total"
    return Explanation(f"{claim}: {_whole_board(clues, cell, mine)}.", clues.all_places(), kind)


def _one_clue(clues: Clues, cell: Cell, mine: bool) -> _Argument | None:
    for clue in clues.touching(cell):
        if _settles(clue, mine):
            return _Argument("one clue", _completed(clue, mine), [clue])
    return None


def _settles(clue: Clue, as_mines: bool) -> bool:
    return clue.need == (len(clue.cells) if as_mines else 0)


def _completed(clue: Clue, mine: bool) -> str:
    """Say that a clue has all its mines, or only just the room for them."""
    if mine:
        more = "more " if clue.need < clue.digit else ""
        places = "one cell" if clue.need == 1 else f"{clue.need} cells"
        return f"{clue} needs {counted(clue.need, more + 'mine')} and has only {places} left"
    if clue.digit == 0:
        return f"{clue} touches no mine"
    return f"{clue} already touches its {'mine' if clue.digit == 1 else f'{clue.digit} mines'}"


def _settled_neighbours(clues: Clues, cell: Cell, mine: bool) -> _Argument | None:
    """The everyday step: a clue whose other neighbours are each settled by a single clue."""
    best: list[Clue] = []
    for clue in clues.touching(cell):
        wanted = len(clue.cells) - clue.need if mine else clue.need
        helpers = [other for other in clues.overlapping(clue) if _settles(other, not mine)]
        used, settled = [clue], set[Cell]()
        while helpers and len(settled) < wanted:
            gains = [len(other.cells & clue.cells - settled) for other in helpers]
            used.append(helpers.pop(gains.index(max(gains))))
            settled |= used[-1].cells & clue.cells
        if len(settled) == wanted and (not best or len(used) < len(best)):
            best = used
    return _chain(best, mine) if best else None


def _chain(clues: Sequence[Clue], mine: bool) -> _Argument:
    last, *helpers = clues
    shown = f"once {_named(helpers)} {'clears' if len(helpers) == 1 else 'clear'} the rest"
    because = f"{_completed(last, mine)}, {shown if mine else f'proved by {_named(helpers)}'}"
    return _Argument("two clues" if len(clues) == 2 else "chain", because, clues)


def _two_clues(clues: Clues, cell: Cell, mine: bool) -> _Argument | None:
    """Compare two clues: the one that needs more may have to use every cell of its own."""
    for near in clues.touching(cell):
        for far in clues.overlapping(near):
            big, small = (near, far) if mine else (far, near)
            if cell not in far.cells and big.need - small.need == len(big.cells - small.cells):
                return _Argument("two clues", _compared(big, small, mine), [near, far])
    return None


def _compared(big: Clue, small: Clue, mine: bool) -> str:
    shared = counted(small.need, "mine")
    own = len(big.cells - small.cells)
    if mine:
        rest = "only other cell is one" if own == 1 else f"{own} other cells are all mines"
        return f"{big} can share only {shared} with {small}, so its {rest}"
    least = "at least " if own else ""
    return f"{big} puts {least}{shared} in the cells it shares with {small}, which needs no more"


def _several_clues(clues: Clues, cell: Cell, mine: bool) -> _Argument | None:
    refuter = Refuter(cell, supposed_mine=not mine)
    core = refuter.few_clues(clues.outwards_from(cell))
    if core is None:
        return None
    known = refuter.forward_facts(core)
    for last in core:
        settled = sum(known.get(other) is (not mine) for other in last.cells)
        if cell in last.cells and settled == (len(last.cells) - last.need if mine else last.need):
            return _chain([last, *(clue for clue in core if clue is not last)], mine)
    supposing = "a safe cell here" if mine else "a mine here"
    if clash := refuter.direct_clash(core):
        others = [clue for clue in core if clue is not clash.clue]
        harm = f"leave {clash.clue} short" if clash.short else f"give {clash.clue} too many"
        because = f"{supposing} would {harm}, by way of {_named(others)}"
        return _Argument("contradiction", because, [clash.clue, *others])
    return _Argument("set", f"with {supposing}, {_named(core)} cannot all be right", core)


def _named(clues: Sequence[Clue]) -> str:
    if len(clues) > _MOST_NAMED:
        return f"{clues[0]} and {len(clues) - 1} more clues"
    return listed([str(clue) for clue in clues])


def _whole_board(clues: Clues, cell: Cell, mine: bool) -> str:
    board = clues.board
    supposing = "a safe cell here" if mine else "a mine here"
    if board.mine_count is None:
        return f"with {supposing}, no layout fits all the clues"
    total = counted(board.mine_count, "mine")
    if board.mine_count == board.shown_mines.sum():
        return f"the total is {total}, so none is left"
    if clues.touching(cell):
        return f"with {supposing}, no layout that fits the clues makes the total of {total}"
    if mine:
        return f"the total of {total} is reached only if every cell away from the clues is one"
    return f"the clues use up the total of {total}, which leaves none for the cells away from them"
