"""Judging the answer to autoplay's clicks: new tiles are learnt, and endings recognised."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from minebot.board import Board, Cell, Mask, Tile, cells_of
from minebot.brain import Analysis
from minebot.core.controls import Action
from minebot.core.geometry import Box, Frame
from minebot.eyes import Observation
from minebot.playing.changes import newly_unreadable
from minebot.playing.events import Outcome
from minebot.playing.outcome import (
    hidden_ending,
    infer_ending,
    shows_loss_in_part,
    uncovered_by,
    was_uncovered_by_a_loss,
    was_uncovered_by_a_win,
)
from minebot.playing.supervisor import Supervisor, unanswered
from minebot.playing.tactics import Tactics
from minebot.rules import Classic
from minebot.skins.store import is_shipped
from minebot.vision.buttons import announced_outcome, read_labels
from minebot.vision.labelling import Names
from minebot.vision.occlusion import is_obscured, under_banner

_SILENCES_AFTER_A_LOSS = 3


class Move(NamedTuple):
    """The input that was `sent`, and what it was decided on."""

    before: Observation
    analysis: Analysis | None
    sent: Sequence[Action]
    right_clicks: bool
    """Whether its marks were right clicks, which can only plant a flag."""


class Judge:
    def __init__(self, supervisor: Supervisor, tactics: Tactics) -> None:
        self._supervisor = supervisor
        self._tracker, self._hands = supervisor.tracker, supervisor.hands
        self._tactics = tactics
        self._safely_opened: set[Cell] = set()
        self.opened: Mask = np.zeros((), np.bool_)
        """The cells that our clicks have opened in this game, readable or not."""
        self._held: set[Cell] = set()
        self._guess: Cell | None = None
        """The last cell to answer, if it was not proved safe."""
        self._silences = 0

    def judge(
        self, move: Move, seen: Observation, around: Frame | None = None
    ) -> tuple[Observation, Outcome | None]:
        """The board with what could be learnt of it, and how the game stands.

        `around` shows the game as the board went from sight: a message may not stay for long.
        """
        before, analysis, sent, _ = move
        board, is_new = seen.board, newly_unreadable(seen.board, before.board)
        vouched = self._with_proved_digits(move, board, _vouched(move, board))
        opened = self.opened = _opened_by(move, board) | self.opened
        has_news = is_new.any() or (vouched != Tile.UNREADABLE).any()
        if has_news or (0 not in seen.skin.tiles and sent) or self._opened_unseen(move, seen):
            uncovered = uncovered_by(sent, before.board, board)
            board = self._tracker.reader.second_opinion(seen, vouched, opened, uncovered).board
        if seen.skin.rules == "classic" and was_uncovered_by_a_loss(before.board, sent, board):
            mines = ~board.opened & before.board.showing(Tile.COVERED) & ~seen.board.covered
            shown = np.where(mines & ~under_banner(mines), Tile.MINE, board.tiles)
            return self._tracker.learn_tiles(seen, Board(shown)), "lost"
        if fatal := self._fatal_cell(move, board):
            tiles = np.where(is_obscured(is_new), seen.board.tiles, board.tiles)
            tiles[fatal] = Tile.UNREADABLE if is_obscured(is_new) else Tile.MINE
            learnt = self._tracker.learn_tiles(seen, Board(tiles))
            return learnt if is_new.any() else seen, "lost"
        adds_nothing = board == seen.board or is_obscured(before.board.opened & is_new)
        if not (adds_nothing or self._hands.has_dialog()):
            seen = self._tracker.learn_tiles(seen, board)
        seen = self._with_lone_zeros(move, seen)
        unreadable = newly_unreadable(seen.board, before.board)
        # What lies over a board may have something on it that looks like a mine.
        is_in_doubt = is_obscured(unreadable) and analysis and analysis.safe
        if (outcome := self._tactics.outcome(seen)) and not is_in_doubt:
            return seen, "won" if was_uncovered_by_a_win(sent, seen.board) else outcome
        if not (analysis and unreadable.any()):
            return seen, None
        outcome = infer_ending(analysis, sent, seen.board)
        # What a guess has brought to light may be mines that no skin knows: the game may say so.
        if is_obscured(unreadable) or (not analysis.safe and not seen.skin.tiles >= {Tile.MINE}):
            return seen, outcome or self.hidden_ending(move, around, board)
        still_needs_flags = seen.skin.controls.win_needs_flags and seen.board.count(Tile.COVERED)
        return seen, None if outcome == "won" and still_needs_flags else outcome

    def hidden_ending(
        self, move: Move, around: Frame | None = None, glimpsed: Board | None = None
    ) -> Outcome | None:
        """The board is behind a dialog, dimmed, or gone. `glimpsed` is what can be made out."""
        analysis, dialog = move.analysis, self._hands.dialog()
        if not (analysis and self._hands.is_trusted and self._supervisor.earlier):
            return None
        words = read_labels(around or self._supervisor.surroundings())
        words += read_labels(self._tracker.desktop.screen.grab(dialog.content)) if dialog else []
        announced = announced_outcome(words, read_labels(self._supervisor.earlier))
        if not move.sent:  # a dialog may come up only after we have looked again
            return announced if dialog else None
        if glimpsed and (glimpsed.showing(Tile.MINE) & analysis.board.covered).sum() > 2:
            announced = announced or "lost"
        if glimpsed and dialog and self._shows_loss_beside(dialog.box, move, glimpsed):
            announced = announced or "lost"
        is_final = bool(dialog) and not self._hands.has_right_clicked
        return hidden_ending(analysis, move.sent, announced, is_final)

    def _shows_loss_beside(self, dialog: Box, move: Move, glimpsed: Board) -> bool:
        seen = self._tracker.look()
        # A win may plant flags, and the guess may show a digit that only the networks know.
        if not move.analysis or Tile.FLAG not in seen.skin.tiles:
            return False
        now = Board(np.where(glimpsed.opened, glimpsed.tiles, seen.board.tiles))
        hidden = [(seen.grid.cell_box(cell) & dialog).area for cell in np.ndindex(seen.grid.shape)]
        in_sight = np.reshape(hidden, seen.grid.shape) == 0
        return shows_loss_in_part(move.analysis, move.sent, now, in_sight)

    def _fatal_cell(self, move: Move, now: Board) -> Cell | None:
        """A cell that our click left unreadable, if it was a mine or the game has since stopped."""
        analysis, unreadable = move.analysis, now.showing(Tile.UNREADABLE)
        opened = [cell for kind, cell in move.sent if kind == "open"]
        if not (analysis and opened and isinstance(analysis.rules, Classic)):
            return None
        if any(now.tiles[cell] != Tile.COVERED for cell in opened):
            self._guess = None if analysis.probabilities[opened[0]] == 0 else opened[0]
            self._silences = 0
        else:
            self._silences += 1
        guess = self._guess
        if guess is None or not unreadable[guess] or unreadable.mean() > 0.3:
            return None
        is_mine = opened == [guess] and guess in analysis.mines
        return guess if is_mine or self._silences >= _SILENCES_AFTER_A_LOSS else None

    def _with_proved_digits(self, move: Move, now: Board, tiles: Names) -> Names:
        """A safe cell that we opened earlier shows a digit, which its proved neighbours give."""
        analysis, before = move.analysis, move.before.board
        if analysis is None or not isinstance(analysis.rules, Classic):
            return tiles
        unread = before.showing(Tile.UNREADABLE) & now.showing(Tile.UNREADABLE)
        safe = set(analysis.safe)
        for cell in self._safely_opened.intersection(cells_of(unread)):
            closed = {each for each in before.neighbours(cell) if not before.opened[each]}
            closed -= safe | self._safely_opened
            if closed and closed <= set(analysis.mines):
                tiles[cell] = len(closed)
        self._safely_opened |= safe & {cell for kind, cell in move.sent if kind == "open"}
        return tiles

    def _with_lone_zeros(self, move: Move, seen: Observation) -> Observation:
        """A cell that still looks held down, when a later click has had its answer, is a 0."""
        is_known = self._supervisor.is_familiar and is_shipped(seen.skin)
        if is_known or seen.is_over or not seen.board.count(Tile.UNREADABLE):
            return seen
        held = set(cells_of(self._tracker.reader.held_down(seen)))
        opened = {cell for kind, cell in move.sent if kind == "open"}
        has_answered = any(seen.board.tiles[cell] != Tile.COVERED for cell in opened)
        if has_answered and (held & self._held) - opened:
            self._supervisor.adapt(partial_floods=True)
            return self._tracker.reader.read(seen.frame)
        self._held |= held & opened
        return seen

    def _opened_unseen(self, move: Move, seen: Observation) -> bool:
        """Whether a cell answered our click, yet still reads as it did: a look too like another."""
        boxes = (seen.grid.cell_box(cell) for _, cell in unanswered(move.before, seen, move.sent))
        return not self._supervisor.is_familiar and any(
            not np.array_equal(seen.frame.crop(box).pixels, move.before.frame.crop(box).pixels)
            for box in boxes
        )


def _vouched(move: Move, now: Board) -> Names:
    """What our own input proves: a right click plants a flag, whatever that looks like."""
    tiles, before = np.full_like(now.tiles, Tile.UNREADABLE), move.before.board
    is_new = newly_unreadable(now, before)
    if move.right_clicks and is_new.sum() <= len(move.sent):
        for kind, cell in move.sent:
            if kind == "mark" and is_new[cell] and before.tiles[cell] == Tile.COVERED:
                tiles[cell] = Tile.FLAG
    return tiles


def _opened_by(move: Move, now: Board) -> Mask:
    """The cells that our clicks must have opened: all that changed, if it hangs together."""
    before, analysis = move.before.board, move.analysis
    changed = newly_unreadable(now, before) | (now.opened & ~before.opened)
    clicks = [cell for kind, cell in move.sent if kind == "open"]
    areas = cv2.connectedComponents(changed.view(np.uint8))[1]
    clicked = changed & np.isin(areas, [areas[cell] for cell in clicks])
    is_plain = len(clicks) == len(move.sent) and not (changed & ~(clicked & before.covered)).any()
    # An opening leaves the mines covered. A loss may uncover every cell.
    is_plain &= now.count(Tile.COVERED) > 0
    return clicked & bool(is_plain and analysis and not set(clicks) & set(analysis.mines))
