"""Each move rated against what could be known, why a game was lost, and the same for Flags."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import Literal, NamedTuple

import numpy as np

from minebot.board import Board, Cell, Mask, Tile, cells_of, count_around, name_cell, with_floods
from minebot.brain import Analysis, analyze, before_a_guess
from minebot.core import flags_rules
from minebot.display.feedback import RatedMove, infer_move, rate_move
from minebot.errors import BoardError
from minebot.recording.model import Game, Moment
from minebot.rules import Flags, Player, opponent_of

VerdictKind = Literal[
    "forced guess", "avoidable guess", "misread", "moved board", "lost click", "unknown"
]

_FEWEST_BOMBED_PATCHES = 3
"""Without a panel that shows the bombs, this many separate misses at once mean a bomb."""


class Verdict(NamedTuple):
    kind: VerdictKind
    text: str


def steady_boards(moments: Sequence[Moment]) -> Iterator[Board]:
    """Each board, with a cell that was unreadable for a moment showing what it last did."""
    before = None
    for moment in moments:
        board = moment.board
        is_first = before is None or before.shape != board.tiles.shape
        fallback = Tile.COVERED if before is None or is_first else before
        before = np.where(board.showing(Tile.UNREADABLE), fallback, board.tiles)
        yield replace(board, tiles=before)


def analysis_of(moment: Moment, board: Board | None = None) -> Analysis | None:
    """Today's analysis, or None for a position that was misread so that nothing fits it."""
    try:
        analysis = analyze(board or moment.board, moment.rules, moment.strategy)
    except BoardError:
        return None
    # Autoplay may keep a safe cell that tells nothing for its last click.
    is_a_guess = moment.actions and moment.decision and not moment.decision.safe
    return before_a_guess(analysis) if is_a_guess else analysis


def rate_moves(game: Game, exploded: Cell | None) -> list[RatedMove | None]:
    """What was played from each moment. A person's clicks are worked out from the next board."""
    boards = list(steady_boards(game.moments))
    plays: list[RatedMove | None] = []
    for index, moment in enumerate(game.moments):
        opened = moment.cells_opened
        board = boards[index] if game.by_person else moment.board
        analysis = None if moment.state in ("won", "lost") else analysis_of(moment, board)
        after = game.moments[index + 1] if index + 1 < len(boards) else None
        play = None
        if analysis and opened:
            riskiest = max(opened, key=lambda cell: np.nan_to_num(analysis.probabilities[cell]))
            play = rate_move(analysis, riskiest, game.by_person)
        elif analysis and game.by_person and after and after.scene and not moment.actions:
            fatal = exploded if after.state == "lost" else None
            play, _ = infer_move(analysis, boards[index + 1], fatal)
        plays.append(play)
    return plays


def verdict_on_loss(game: Game, plays: Sequence[RatedMove | None]) -> Verdict:
    final = game.moments[-1].board
    playing = [i for i, moment in enumerate(game.moments) if moment.state in ("fresh", "playing")]
    acting = [i for i in playing if game.moments[i].cells_opened]
    if not playing or game.moments[playing[-1]].board.tiles.shape != final.tiles.shape:
        return Verdict("unknown", "The recording does not show the last move.")
    index = (acting or playing)[-1]
    last, play = game.moments[index], plays[index]
    scenes = last.scene, game.moments[-1].scene
    aimed_well = not any(final.shown_mines[cell] for cell in last.cells_opened)
    if last.actions and aimed_well and len({scene and scene.grid.box for scene in scenes}) > 1:
        return Verdict("moved board", "The board moved as a click was on its way to a safe cell.")
    if misread := _misreading(last, final):
        return Verdict("misread", misread)
    clicked = last.cells_opened
    maybe_mines = final.shown_mines | final.showing(Tile.UNREADABLE)
    if clicked and final.count(Tile.MINE) and not any(maybe_mines[cell] for cell in clicked):
        return Verdict(
            "lost click", "No cell that was aimed at holds a mine, so a click landed elsewhere."
        )
    if play is None or play.mark == "safe" or (not clicked and not maybe_mines[play.cell]):
        return Verdict("unknown", "The recording does not show which mine was opened.")
    if play.mark == "needless guess":
        return Verdict("avoidable guess", play.note)
    return Verdict("forced guess", play.note or "The first click was a mine.")


def _misreading(last: Moment, final: Board) -> str | None:
    """How the final board contradicts the one that the last move was chosen on."""
    board = last.board
    legible: Mask = ~final.showing(Tile.UNREADABLE)
    for cell in cells_of(board.opened & legible & (board.tiles != final.tiles))[:1]:
        was, now = board.rows[cell[0]][cell[1]], final.rows[cell[0]][cell[1]]
        return f"The cell at {name_cell(cell)} was read as {was}, but later as {now}."
    analysis = analysis_of(last)
    if analysis is None:
        return "No layout of mines fits the board as it was read."
    called_safe = last.decision.safe if last.decision else analysis.safe
    for cell in called_safe:
        if final.shown_mines[cell]:
            return (
                f"The cell at {name_cell(cell)} was called safe but holds a mine, "
                "so a clue or the mine total was misread."
            )
    return None


@dataclass(frozen=True)
class FlagsMove:
    """For a bomb, `chance` is the number of mines that it could expect."""

    step: int
    player: Player
    cell: Cell
    bomb: bool
    chance: float
    hits: int
    miss_cost: float | None
    is_inferred: bool = False
    """Whether the player is only the likelier one: a mine shows its colour, but a miss none."""

    @property
    def luck(self) -> float:
        return self.hits - self.chance


def rate_flags_moves(game: Game, rules: Flags) -> list[FlagsMove]:
    match = _Match(rules)
    boards = list(steady_boards(game.moments))
    ratings: list[FlagsMove] = []
    for step, (before, after) in enumerate(pairwise(boards)):
        if before.tiles.shape == after.tiles.shape:
            try:
                ratings += match.moves(step, game.moments[step : step + 2], before, after)
            except BoardError:
                continue  # a misread board: its moves go unrated
    return ratings


class _Match:
    """Rebuilds the moves between two boards: a player's hits from the surest down, then a miss."""

    def __init__(self, rules: Flags) -> None:
        self._rules = rules
        self._turn: Player | None = None
        self._has_bomb: dict[Player, bool] = dict.fromkeys(flags_rules.FLAG_OF, rules.bomb != "off")

    def moves(
        self, step: int, moments: Sequence[Moment], board: Board, after: Board
    ) -> Iterator[FlagsMove]:
        now, then = moments
        left = board.covered & ~after.covered & (after.opened | after.shown_mines)
        known = [action for action in now.actions if left[action.cell] or action.kind == "bomb"]
        shown_turn = now.panel.turn or (self._rules.me if known else None)
        self._turn = shown_turn or self._turn
        is_sure = shown_turn is not None
        while left.any():
            player = self._mover(left, after)
            analysis = analyze(board, self._rules_for(player))
            if known and player == shown_turn:
                kind, cell = known.pop(0)
                bomb = kind == "bomb"
            else:
                cell, bomb = self._likeliest_move(analysis, player, left, after, then)
            shown = self._shown_by(cell, bomb, left, after)
            move = self._rating(step, player, analysis, cell, bomb, shown & after.shown_mines)
            if move.hits or self._turn:  # else nothing tells whose miss it was
                yield replace(
                    move, is_inferred=not (move.hits or (is_sure and player == shown_turn))
                )
                keeps_turn = move.hits and not bomb
                self._turn, is_sure = (
                    player if keeps_turn else opponent_of(player),
                    bool(is_sure and keeps_turn),
                )
            board, left = (
                replace(board, tiles=np.where(shown, after.tiles, board.tiles)),
                left & ~shown,
            )
            self._has_bomb[player] &= not bomb

    def _mover(self, left: Mask, after: Board) -> Player:
        scorers = [
            player
            for player, flag in flags_rules.FLAG_OF.items()
            if after.showing(flag)[left].any()
        ]
        if self._turn and (self._turn in scorers or after.opened[left].any()):
            return self._turn
        return scorers[0] if scorers else "red"

    def _rules_for(self, player: Player) -> Flags:
        mine, theirs = self._has_bomb[player], self._has_bomb[opponent_of(player)]
        return replace(self._rules, me=player, my_bomb=mine, their_bomb=theirs)

    def _likeliest_move(
        self, analysis: Analysis, player: Player, left: Mask, after: Board, then: Moment
    ) -> tuple[Cell, bool]:
        hits = left & after.showing(flags_rules.FLAG_OF[player])
        centre = self._bomb_centre(player, left, after, then)
        if centre:
            hits[flags_rules.bomb_area(after, centre, self._rules.bomb)] = False
            if not hits.any():
                return centre, True
        misses = left & after.opened
        cells = cells_of(hits) or cells_of(misses & (after.tiles == 0)) or cells_of(misses)
        return max(cells or cells_of(left), key=lambda cell: analysis.probabilities[cell]), False

    def _bomb_centre(self, player: Player, left: Mask, after: Board, then: Moment) -> Cell | None:
        """The area that best explains what is left, if this player has dropped their bomb."""
        still_held = then.panel.red_bomb if player == "red" else then.panel.blue_bomb
        if not self._has_bomb[player] or still_held:
            return None
        zeros = left & (after.tiles == 0)
        unflooded = left & after.opened & ~zeros & (count_around(zeros) == 0)
        if still_held is None and unflooded.sum() < _FEWEST_BOMBED_PATCHES:
            return None
        evidence = unflooded * 2 + (left & ~after.showing(flags_rules.FLAG_OF[opponent_of(player)]))
        best, most = None, 0
        for centre in product(range(after.height), range(after.width)):
            area = flags_rules.bomb_area(after, centre, self._rules.bomb)
            if evidence[area].sum() > most and not after.covered[area].any():
                best, most = centre, evidence[area].sum()
        return best

    def _shown_by(self, cell: Cell, bomb: bool, left: Mask, after: Board) -> Mask:
        struck = np.zeros_like(left)
        struck[flags_rules.bomb_area(after, cell, self._rules.bomb) if bomb else cell] = True
        return left & with_floods(struck, left & (after.tiles == 0))

    def _rating(
        self, step: int, player: Player, analysis: Analysis, cell: Cell, bomb: bool, found: Mask
    ) -> FlagsMove:
        place = flags_rules.bomb_area(analysis.board, cell, self._rules.bomb) if bomb else cell
        chance = float(np.nansum(analysis.probabilities[place]))
        costs = None if bomb or chance == 1 else analysis.miss_cost
        cost = None if costs is None or np.isnan(costs[cell]) else float(costs[cell])
        return FlagsMove(step, player, cell, bomb, chance, int(found.sum()), cost)
