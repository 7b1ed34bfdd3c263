"""Learning a game by playing it: a loss on purpose, and a win if it can."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

import cv2
import numpy as np

from minebot import brain
from minebot.board import Board, Cell, Tile, cells_of, count_around
from minebot.calibration.camera import Camera, touched
from minebot.calibration.counters import counter_from_flag
from minebot.calibration.endings import is_covered_up, learn_loss, learn_win, watch_ending
from minebot.calibration.marking import METHODS, try_marking
from minebot.calibration.notebook import Notebook
from minebot.calibration.restarting import Ask, Restarts
from minebot.core.controls import Action, Controls
from minebot.errors import ImpossibleBoard, Interrupted, MinebotError
from minebot.hands import Hands
from minebot.rules import FirstClick
from minebot.skins.model import Skin
from minebot.vision.evidence import Shot
from minebot.vision.teaching import remembering

Ending = Literal["won", "lost"]

_TIME_FOR_A_WIN = 35
_MOST_GAMES = 8
_USUAL_DENSITY = 0.15
_MOST_STALLS = 10
_LATE = 0.3
"""The share of a board that is still undecided when the next clicks might win."""
_ENOUGH_OPEN = 120
_PACES_MS = (0, 15, 40, 100, 250)


class Trial:
    """`run` plays a few games through `hands`, and returns `skin` with what they taught."""

    def __init__(
        self,
        skin: Skin,
        hands: Hands,
        camera: Camera,
        say: Callable[[str], None],
        ask: Ask | None = None,
        mines: int | None = None,
    ) -> None:
        self._notebook = Notebook(skin)
        self._hands, self._camera = hands, camera
        self._say = say
        self._restarts = Restarts(self._notebook, hands, say, ask)
        self._mines = self._given_mines = mines
        self._untried = list(METHODS)
        self._can_flag = False
        self._has_won = self._has_lost = False
        self._has_banner = False
        self._opens_cells_itself = False
        self._first_clicks: list[tuple[int, int]] = []
        """The tile that each game's first click showed, and how many neighbours it had."""
        self._deadline = time.monotonic() + _TIME_FOR_A_WIN

    def run(self) -> Skin:
        endings: list[Ending] = []
        for _ in range(_MOST_GAMES):
            endings.append(self._play_game())
            self._say(f"Game {len(endings)} was {endings[-1]}.")
            has_lost = self._notebook.knows(Tile.MINE) or endings[-2:] == ["lost", "lost"]
            enough = has_lost and self._wants_no_win() and self._knows_the_basics()
            if not self._restarts.restart(self._is_new) or enough:
                break
        return self._finished()

    @property
    def _controls(self) -> Controls:
        return self._notebook.skin.controls

    def _wants_no_win(self) -> bool:
        return self._has_won or time.monotonic() > self._deadline

    def _wants_to_lose(self, undecided: int) -> bool:
        """The loss comes first, late in the game: a win often brings a dialog that ends it all."""
        if self._wants_no_win():
            return True
        is_late = undecided < _LATE * self._board.tiles.size or self._knows_enough_digits()
        return is_late and not self._has_lost

    def _knows_enough_digits(self) -> bool:
        return self._board.opened.sum() > _ENOUGH_OPEN and 4 in self._notebook.skin.tiles

    def _knows_the_basics(self) -> bool:
        return {0, 1, 2} <= self._notebook.skin.tiles and (self._can_flag or not self._untried)

    def _play_game(self) -> Ending:
        self._hands.park()
        self._shot = self._camera.settled(self._camera.shoot(), patience=0.2, quiet=0.3)
        self._board = self._notebook.read(self._shot)
        if self._board.count(Tile.MINE):
            return "lost"
        stalls, least_covered = 0, self._board.tiles.size
        while stalls < _MOST_STALLS:
            self._notebook.keep(self._shot, self._board)
            if ending := self._step():
                return ending
            covered = self._board.count(Tile.COVERED)
            stalls = 0 if covered < least_covered else stalls + 1
            least_covered = min(covered, least_covered)
        raise MinebotError(
            "The game's answers to clicks make no sense, so nothing was saved: check the outlined"
            " grid, or calibrate from screenshots with --image."
        )

    def _step(self) -> Ending | None:
        analysis = self._analysis()
        bare = self._board.showing(Tile.COVERED)
        safe = [cell for cell in analysis.safe if bare[cell]]
        mines = [cell for cell in analysis.mines if bare[cell]]
        if safe and self._untried and not self._can_flag and self._notebook.knows(Tile.COVERED):
            self._try_marking(safe[0])
            return None
        can_lose = 1 < len(mines) < bare.sum() and self._knows_the_basics()
        if can_lose and self._wants_to_lose(int(bare.sum()) - len(safe) - len(mines)):
            return self._lose(mines, safe)
        if safe:
            return self._open(safe, proved=True)
        if len(mines) == bare.sum():
            return self._finish_win(mines, len(analysis.mines))
        return self._open([self._guess(analysis)], proved=False)

    def _guess(self, analysis: brain.Analysis) -> Cell:
        """Corners open an area most often. Later games begin inland, to see if they always do."""
        board = self._board
        if not board.opened.any() and self._knows_the_basics():
            return board.height // 3, board.width // 3
        bare = board.showing(Tile.COVERED)
        chances = np.where(bare, analysis.probabilities + 0.003 * count_around(bare), np.inf)
        return cells_of(chances == chances.min())[0]

    def _analysis(self) -> brain.Analysis:
        try:
            return brain.analyze(Board(self._board.tiles, self._mines), strategy="safest")
        except ImpossibleBoard as error:
            if self._mines != self._given_mines:
                # What answered the flag was not the mine counter, or was misread.
                self._mines = self._given_mines
                self._notebook.skin = replace(self._notebook.skin, counters=())
                return self._analysis()
            raise MinebotError(
                "What the game shows breaks the rules of Minesweeper, so nothing was saved: check"
                " --mines and the outlined grid, or calibrate from screenshots with --image."
            ) from error

    def _open(self, cells: list[Cell], proved: bool) -> Ending | None:
        before, board = self._shot, self._board
        shot = self._click_all(cells if self._hands.is_trusted else cells[:1])
        if not touched(before, shot).any() and not self._hands.has_dialog():
            # The first click may only have woken the game, or it is slow.
            shot = self._click_all(cells[:1], patience=1.5)
        if not touched(before, shot).any() and not self._hands.has_dialog():
            raise MinebotError(
                "The board does not answer clicks, so nothing was saved: it is a picture, or the"
                " game is paused or over. Start a new game and try again."
            )
        self._hands.trust(clicks=True)
        shot, now = self._read_at_rest(shot)
        if self._is_interrupted(shot):
            return self._end("won" if proved else "lost")
        if not board.opened.any() and not board.count(Tile.UNREADABLE):
            self._first_clicks.append((now.tiles[cells[0]], len(list(now.neighbours(cells[0])))))
        if not proved and (now.count(Tile.MINE) or self._is_scattered(shot, now)):
            return self._end("lost")
        missed = [cell for cell in cells if not touched(before, shot)[cell]]
        if missed and self._controls.click_ms < _PACES_MS[-1]:
            slower = next(pace for pace in _PACES_MS if pace > self._controls.click_ms)
            self._notebook.set_controls(click_ms=slower)
            self._hands.hold(self._camera.grid, self._controls)
        tiles = now.tiles.copy()
        if not missed and now.count(Tile.COVERED) >= board.count(Tile.COVERED):
            # It changed, yet reads as covered: nothing can be learnt by clicking it again.
            tiles[tuple(np.transpose(cells))] = Tile.UNREADABLE
        self._shot, self._board = shot, Board(tiles)
        return None

    def _read_at_rest(self, shot: Shot) -> tuple[Shot, Board]:
        """Read again if the board moves on: an animation that only paused looks like an ending."""
        for _ in range(4):
            board = self._board if self._is_interrupted(shot) else self._notebook.read(shot)
            looks_over = self._is_interrupted(shot) or self._is_scattered(shot, board)
            last, shot = shot, self._camera.settled(shot, 0.8 * looks_over, quiet=0.4)
            if not touched(last, shot).any():
                return last, board
        return shot, self._notebook.read(shot)

    def _is_scattered(self, shot: Shot, now: Board) -> bool:
        """Whether cells changed here and there without opening, as when mines are shown."""
        changed = self._board.covered & touched(self._shot, shot) & ~now.showing(Tile.FLAG)
        parts = cv2.connectedComponents(changed.astype(np.uint8))[0] - 1
        return parts > 1 and bool((changed & ~now.opened).any())

    def _click_all(self, cells: Sequence[Cell], patience: float = 0.6) -> Shot:
        return self._perform([Action("open", cell) for cell in cells], patience)

    def _perform(self, actions: Sequence[Action], patience: float = 0.6) -> Shot:
        try:
            for action in actions:
                self._hands.perform(action, self._controls.flag[0])
            self._hands.park()
        except Interrupted:
            if not self._hands.has_dialog():
                raise
        return self._camera.settled(self._shot, patience)

    def _is_interrupted(self, shot: Shot) -> bool:
        return self._hands.has_dialog() or is_covered_up(self._shot, self._board, shot)

    def _try_marking(self, safe: Cell) -> None:
        bare = cells_of(self._board.showing(Tile.COVERED))
        other_shade = [cell for cell in bare if (sum(cell) + sum(safe)) % 2][-1:]
        notebook, grid = self._notebook, self._camera.grid
        found = try_marking(
            self._hands, self._camera, notebook, self._untried.pop(0), safe, other_shade
        )
        if found:
            self._can_flag = True
            notebook.set_controls(flag=(found.method,))
            self._say(f"A {found.method.replace('-', ' ')} plants a flag.")
            flags = self._board.count(Tile.FLAG)
            if counted := counter_from_flag(found.without, found.with_flag, grid, flags):
                notebook.skin = replace(notebook.skin, counters=counted[:1])
                self._mines = self._mines or counted[1]
        self._look_again()

    def _look_again(self) -> None:
        self._shot = self._camera.shoot()
        self._board = self._notebook.read(self._shot)

    def _flag(self, cells: Sequence[Cell]) -> None:
        self._perform([Action("mark", cell) for cell in cells])

    def _lose(self, mines: list[Cell], safe: list[Cell]) -> Ending:
        """With one flag right and one wrong, to see what becomes of each."""
        if self._can_flag:
            self._flag([mines[-1], *safe[-1:]])
            self._look_again()
        self._click_all(mines[:1])
        return self._end("lost")

    def _finish_win(self, unflagged: list[Cell], total: int) -> Ending:
        """Only mines are left. If the game still takes a flag, it is waiting for them."""
        needs_flags = False
        if unflagged and self._can_flag:
            self._flag(unflagged[:1])
            needs_flags = bool(
                self._notebook.recognise(self._camera.shoot()).tiles[unflagged[0]] == Tile.FLAG
            )
            if needs_flags and not self._notebook.knows(Tile.MINE) and len(unflagged) > 1:
                self._look_again()
                self._note_win(needs_flags, total)
                self._click_all(unflagged[1:2])
                return self._end("lost")
            if needs_flags:
                self._flag(unflagged[1:])
        self._note_win(needs_flags, total)
        return self._end("won")

    def _note_win(self, needs_flags: bool, total: int) -> None:
        self._has_won = True
        self._notebook.set_controls(win_needs_flags=needs_flags)
        if total == np.count_nonzero(~self._board.opened):
            self._mines = self._mines or total

    def _end(self, ending: Ending) -> Ending:
        if ending == "lost":
            self._restarts.close_dialogs()  # they may hide every mine
        end, clear = watch_ending(self._camera, self._shot, self._board)
        self._has_banner |= self._is_interrupted(self._camera.shoot())
        if ending == "lost":
            self._has_lost |= self._knows_the_basics()
            learn_loss(self._notebook, self._shot, self._board, end, clear)
        else:
            self._has_won = True
            analysis = self._analysis()
            if len(analysis.safe) + len(analysis.mines) == np.count_nonzero(~self._board.opened):
                self._mines = self._mines or len(analysis.mines)
            learn_win(self._notebook, end, clear, analysis.probabilities > 0.999)
        return ending

    def _is_new(self) -> bool:
        board = self._notebook.new_game(self._camera.shoot(), self._shot, self._board)
        self._opens_cells_itself |= board is not None and board.opened.sum() > 3
        return board is not None

    def _finished(self) -> Skin:
        times = self._camera.settling_times
        settle_ms = (
            min(round(1000 * float(np.percentile(times, 75)), -1) + 30, 2000) if times else 50
        )
        controls = replace(self._controls, settle_ms=settle_ms, first_click=self._first_click())
        if not self._has_won:
            # Flagging the last mines needlessly does no harm, unless a banner is then in the way.
            controls = replace(controls, win_needs_flags=self._can_flag and not self._has_banner)
        skin = replace(self._notebook.skin, controls=controls)
        if self._mines and not skin.counters:
            skin = remembering(skin, self._camera.grid, self._mines)
        return skin

    def _first_click(self) -> FirstClick:
        tiles = {tile for tile, _ in self._first_clicks}
        if self._opens_cells_itself or Tile.MINE in tiles:
            return "any"
        by_luck = (1 - _USUAL_DENSITY) ** sum(around for _, around in self._first_clicks)
        return "opening" if tiles == {0} and by_luck < 0.2 else "safe"
