"""Playing on from a position against its real mines. In Flags, minebot is the opponent."""

from __future__ import annotations

from minebot.board import Cell, Mask, Tile, cells_of, name_cell
from minebot.brain import analyze
from minebot.core import flags_rules
from minebot.core.controls import Action
from minebot.core.text import counted
from minebot.display.advice import score_line
from minebot.display.feedback import rate_move
from minebot.errors import BoardError
from minebot.game.classic import ClassicGame
from minebot.game.field import Minefield, level_of
from minebot.game.flags import FlagsGame
from minebot.rules import Flags, opponent_of
from minebot.web.analyser import analysis_of
from minebot.web.marks import Data
from minebot.web.positions import Position


def play(position: Position, mines: Mask, cell: Cell, is_bomb: bool) -> Data:
    """Open a covered cell, chord on a digit, or drop the bomb."""
    if isinstance(position.rules, Flags):
        action = Action("bomb" if is_bomb else "open", cell)
        return _play_flags(position, position.rules, mines, action)
    game = ClassicGame(level_of(mines), layout=mines)
    _set_up(game.field, position)
    before = game.board
    game.play(Action("chord" if before.opened[cell] else "open", cell))
    after = Position(game.board, position.rules)
    struck = game.exploded or [
        near
        for near in ([cell] if before.covered[cell] else before.neighbours(cell))
        if before.covered[near] and after.board.opened[near]
    ]
    note, is_mistake = "", False
    if struck:
        analysis = analysis_of(Position(before, position.rules))
        riskiest = max(struck, key=lambda near: analysis.probabilities[near])
        rated = rate_move(analysis, riskiest, by_person=True)
        note, is_mistake = rated.note, rated.is_mistake
    return {
        "position": after.as_data(),
        "outcome": game.state if game.over else None,
        "exploded": game.exploded,
        "note": note,
        "isMistake": is_mistake,
    }


def _play_flags(position: Position, rules: Flags, mines: Mask, action: Action) -> Data:
    game, them = FlagsGame(mines, rules.bomb, rules.me), opponent_of(rules.me)
    _set_up(game.field, position)
    game.scores = {player: flags_rules.score(game.board, player) for player in game.scores}
    game.has_bomb = {rules.me: rules.my_bomb, them: rules.their_bomb}
    if action.kind == "bomb" and not game.may_bomb:
        raise BoardError("You may not drop a bomb now: open a cell.")
    game.play(action)
    score, note = game.scores[them], ""
    while game.turn == them and not game.over:
        kind, cell = analyze(game.board, game.rules).actions[0]
        game.play(Action(kind, cell))
        last = "its bomb" if kind == "bomb" else "its last move"
        found = counted(game.scores[them] - score, "mine")
        note = f"{them.capitalize()} found {found}, with {last} at {name_cell(cell)}."
    mine = Flags(rules.me, game.has_bomb[rules.me], game.has_bomb[them], rules.bomb)
    outcome = {rules.me: "won", them: "lost", None: "drawn"}[game.winner]
    return {
        "position": Position(game.board, mine).as_data(),
        "outcome": outcome if game.over else None,
        "note": f"{note} {score_line(game.board)}.".lstrip(),
    }


def _set_up(field: Minefield, position: Position) -> None:
    """The digits come from the mines, so that one which was misread does not spoil the retry."""
    board = position.board
    field.tiles[board.showing(Tile.FLAG)] = Tile.FLAG
    found = board.shown_mines & field.mines
    field.tiles[found] = board.tiles[found]
    for cell in cells_of(board.opened & ~field.mines):
        field.reveal(cell)
