"""The rules of two-player Flags that can be told from the board alone."""

from __future__ import annotations

import re
from typing import cast

from minebot.board import Board, Cell, Tile
from minebot.rules import FLAGS_LEVEL, BombRule, Flags, Player, opponent_of

BOMB_SIDE = 5
FLAG_OF: dict[Player, Tile] = {"red": Tile.RED, "blue": Tile.BLUE}


def score(board: Board, player: Player) -> int:
    return board.count(FLAG_OF[player])


def has_found_mines(board: Board) -> bool:
    """Whether either player has scored, which marks a board as one of Flags."""
    return any(score(board, player) for player in FLAG_OF)


def total_mines(board: Board) -> int:
    """The known total, else the assumed one, else the standard game's share of the cells."""
    if board.mine_count is not None:
        return board.mine_count
    if board.assumed_mines is not None:
        return board.assumed_mines
    density = FLAGS_LEVEL.mines / (FLAGS_LEVEL.width * FLAGS_LEVEL.height)
    return max(round(density * board.tiles.size), FLAGS_LEVEL.mines * bool(board.open_sides))


def rules_said_in(text: str) -> Flags | None:
    """The line with which the page ends a board text of Flags. exports.js writes it."""
    said = re.search(r"Flags: (red|blue) to move; bombs (behind|always|off); bombs left:(.*)", text)
    if not said:
        return None
    me: Player = "red" if said[1] == "red" else "blue"
    return Flags(me, me in said[3], opponent_of(me) in said[3], cast(BombRule, said[2]))


def mines_to_win(total: int) -> int:
    return total // 2 + 1


def winner(board: Board) -> Player | None:
    """Whoever holds more than half of the mines."""
    goal = mines_to_win(total_mines(board))
    return next((player for player in FLAG_OF if score(board, player) >= goal), None)


def is_over(board: Board) -> bool:
    """Whether somebody has won, or an even total has been shared out in a draw."""
    return winner(board) is not None or int(board.shown_mines.sum()) >= total_mines(board)


def bomb_allowed(rule: BombRule, lead: int) -> bool:
    """Whether a player who is `lead` mines ahead may drop a bomb that they still have."""
    return rule == "always" or (rule == "behind" and lead < 0)


def may_bomb(board: Board, rules: Flags) -> bool:
    """Whether `rules.me` may drop a bomb now."""
    lead = score(board, rules.me) - score(board, opponent_of(rules.me))
    return rules.my_bomb and bomb_allowed(rules.bomb, lead)


def bomb_area(board: Board, centre: Cell, rule: BombRule) -> tuple[slice, slice]:
    """The rows and the columns that a bomb aimed at `centre` opens."""
    return bomb_span(centre[0], board.height, rule), bomb_span(centre[1], board.width, rule)


def bomb_span(centre: int, length: int, rule: BombRule) -> slice:
    """A bomb's reach along one axis. An edge clips it under "always", else shifts it inward."""
    start = centre - BOMB_SIDE // 2
    if rule != "always":
        start = max(min(start, length - BOMB_SIDE), 0)
    return slice(max(start, 0), min(start + BOMB_SIDE, length))
