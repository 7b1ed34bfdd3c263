"""Learning a game by watching a person play it. Sends no input."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from minebot.board import Board, Cell, Tile, cells_of, count_around
from minebot.calibration.camera import Camera, redrawn, touched
from minebot.calibration.counters import counter_from_game
from minebot.calibration.endings import is_covered_up, learn_loss, watch_ending
from minebot.calibration.notebook import Notebook
from minebot.core.controls import FlagMethod
from minebot.desktop.listening import Input
from minebot.desktop.ports import Windows
from minebot.skins.model import Skin
from minebot.vision.evidence import Shot
from minebot.vision.marks import plain_deductions
from minebot.vision.teaching import is_usable

_LONG_PRESS = 0.45
_LONGEST_PAUSE = 120
_MOST_VIEWS = 30


class Spectator:
    """`heard` grows with the person's input. Pressing `stop_key` ends the watch early."""

    def __init__(
        self, skin: Skin, camera: Camera, windows: Windows, heard: Sequence[Input], stop_key: str
    ) -> None:
        self._notebook = Notebook(skin)
        self._camera, self._windows = camera, windows
        self._heard, self._stop_key = heard, stop_key
        self._clicks_seen = 0
        self.saw_the_end = False
        self._views: list[Shot] = []
        """The game's whole window after each of the last moves, for finding the counter."""
        self._shot = camera.shoot()
        self._board = self._notebook.read(self._shot, self._under_pointer())
        self._notebook.keep(self._shot, self._board)

    def watch(self, say: Callable[[str], None]) -> Skin:
        """Follow games until one has ended and taught enough."""
        moved_at = time.monotonic()
        while time.monotonic() - moved_at < _LONGEST_PAUSE:
            if any(each.name == self._stop_key for each in self._heard):
                break
            shot = self._camera.settled(self._shot, patience=0.3, quiet=0.1)
            if touched(self._shot, shot).any() and not self._windows.pointer().held:
                moved_at = time.monotonic()
                known, was_over = self._notebook.skin.tiles, self.saw_the_end
                self._follow(shot)
                if self._notebook.skin.tiles - known:
                    say(f"Kinds of tile known: {len(self._notebook.skin.tiles)}.")
                if (
                    self.saw_the_end
                    and is_usable(self._notebook.skin)
                    and 0 in self._notebook.skin.tiles
                ):
                    break
                if self.saw_the_end and not was_over:
                    say("That game was too short to learn from: play another.")
        skin = self._notebook.skin
        if skin.counters:
            return skin
        boards = [self._notebook.recognise(view) for view in self._views]
        counter = counter_from_game(self._views, boards)
        return replace(skin, counters=(counter,) if counter else ())

    def sees_new_game(self) -> bool:
        return self._notebook.new_game(self._camera.shoot(), self._shot, self._board) is not None

    def _follow(self, shot: Shot) -> None:
        notebook, before, last = self._notebook, self._shot, self._board
        window = self._windows.at(shot.grid.box.centre)
        view = Shot(self._camera.screen.grab(window.box if window else None), shot.grid)
        covered_again = notebook.recognise(shot).showing(Tile.COVERED)[last.opened]
        has_restarted = covered_again.sum() > 0.3 * len(covered_again)
        clicks = [each for each in self._heard if each.point][self._clicks_seen :]
        self._clicks_seen += len(clicks)
        has_blown_up = False
        if has_restarted or not is_covered_up(before, last, shot):
            self._note_mark(shot, clicks)
            board = notebook.read(shot, self._under_pointer())
            has_blown_up = not has_restarted and self._shows_mines(shot, board, len(clicks))
            if not has_blown_up and not board.count(Tile.MINE):
                notebook.keep(shot, board)
                self._views = [] if has_restarted else [*self._views[-_MOST_VIEWS:], view]
                self._shot, self._board = shot, board
                self.saw_the_end = notebook.skin.rulebook.state_of(board) in ("won", "lost")
                return
            notebook.vouch(shot, dict.fromkeys(cells_of(board.showing(Tile.MINE)), Tile.MINE))
        end, clear = watch_ending(self._camera, before, last)
        is_nearly_won = self._was_nearly_won()
        # What a win plants on the mines may be flags that have not been seen yet.
        if has_blown_up or notebook.knows(Tile.FLAG) or not is_nearly_won:
            learn_loss(notebook, before, last, end, clear)
        # Without mines or a nearly clear board, a menu or another window has only passed over.
        if has_blown_up or is_nearly_won or notebook.recognise(end).count(Tile.MINE):
            self._shot, self.saw_the_end = self._camera.shoot(), True

    def _shows_mines(self, shot: Shot, board: Board, clicks: int) -> bool:
        """Whether more covered cells got an unknown mark than the person's clicks account for."""
        notebook = self._notebook
        may_be_a_win = not notebook.knows(Tile.FLAG) and not board.count(Tile.COVERED)
        if notebook.skin.rules == "flags" or may_be_a_win:
            return False
        marked = self._board.showing(Tile.COVERED) & redrawn(self._shot, shot)
        marked &= ~board.opened & ~board.showing(Tile.COVERED)
        marked &= notebook.recognise(shot).showing(Tile.UNREADABLE)
        # They may be digits that cannot be named yet, unless proved mines or far from any opening.
        proved = marked & plain_deductions(board.tiles.astype(int))[0]
        shore = marked & (count_around(board.opened) > 0)
        inland = marked & ~shore & (count_around(shore) == 0)
        return bool(board.opened.any() and (proved | inland).sum() > clicks + 1)

    def _was_nearly_won(self) -> bool:
        mines, _ = plain_deductions(self._board.tiles.astype(int))
        return int((~self._board.opened & ~mines).sum()) <= 3

    def _note_mark(self, shot: Shot, clicks: Sequence[Input]) -> None:
        """A covered cell that changes all alone under a special click has been flagged."""
        changed = cells_of(redrawn(self._shot, shot) & self._board.covered)
        if len(clicks) != 1 or len(changed) != 1 or not (method := _flag_method(clicks[0])):
            return
        cell, was = changed[0], self._board.tiles[changed[0]]
        now = self._notebook.recognise(shot).tiles[cell]
        # A slow or modified click opens a cell in many games, but the right button never does.
        if now == Tile.UNREADABLE and method == "right-click" and was != Tile.QUESTION:
            if was == Tile.COVERED and not self._notebook.knows(Tile.FLAG):
                self._notebook.vouch(shot, {cell: Tile.FLAG})
        elif now == Tile.FLAG and was == Tile.COVERED:
            self._notebook.set_controls(flag=(method,))

    def _under_pointer(self) -> list[Cell]:
        """Many games light up that cell, some just like a zero."""
        grid, point = self._camera.grid, self._windows.pointer().point
        cells = ((row, column) for row in range(grid.rows) for column in range(grid.columns))
        return [cell for cell in cells if grid.cell_box(cell).contains(point)]


def _flag_method(click: Input) -> FlagMethod | None:
    by_modifier: dict[str, FlagMethod] = {
        "ctrl": "ctrl-click",
        "shift": "shift-click",
        "alt": "alt-click",
    }
    if click.name == "right":
        return "right-click"
    if click.modifiers:
        return by_modifier[click.modifiers[0]]
    return "long-press" if click.held > _LONG_PRESS else None
