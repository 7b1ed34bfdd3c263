"""The window that holds the game, its dialogs, and what lies in the way. Sends no input."""

from __future__ import annotations

import re

import numpy as np

from minebot.core.geometry import Grid
from minebot.desktop.ports import Window, Windows
from minebot.errors import Interrupted

_BROWSERS = re.compile(
    "chrom|fox|safari|edge|opera|brave|vivaldi|browser|epiphany|librewolf|falkon|konqueror"
    "|^zen|^arc$|kagi|duckduckgo|perplexity|openai.atlas|whale|floorp|yandex"
)
_LEAST_SHARE = 0.1


def is_browser(window: Window) -> bool:
    """Only to know what its keys do. No window is trusted for being missing from this list."""
    return bool(_BROWSERS.search(window.program))


class GameWindow:
    """The first board that is attached decides which window is the game's."""

    def __init__(self, windows: Windows) -> None:
        self.windows = windows
        self.had_focus = False
        self._window: Window | None = None

    @property
    def is_attached(self) -> bool:
        return self._window is not None

    @property
    def window(self) -> Window:
        assert self._window
        return self._window

    @property
    def is_page(self) -> bool:
        """Whether the game is only a part of what its window shows, as in a browser."""
        return is_browser(self.window) or self.grid.box.area < _LEAST_SHARE * self.window.box.area

    def attach(self, grid: Grid, window: Window | None = None) -> None:
        """`window` is another that the game's program has opened for this board."""
        self._window = window or self._window or self.windows.at(grid.box.centre)
        if self._window is None:
            raise Interrupted("The board is in no window that can be clicked.")
        self.grid = grid

    def follow(self, may_reopen: bool) -> bool:
        """Note that the window has moved or changed its size, and say whether it has.

        Between games, a program `may_reopen` it: close or hide it, and open another in its place.
        """
        old = self.window
        is_gone = may_reopen and self.windows.state_of(old) != "shown"
        for new in (self.windows.focused(), self.windows.at(self.grid.box.centre)):
            is_new = is_gone and new and self._is_successor(new)
            if new and (new.id == old.id or is_new):
                self.attach(self.grid.moved(*np.subtract(new.box, old.box)[:2].tolist()), new)
                break
        return self.window != old

    def obstacle(self, needs_focus: bool = True) -> str | None:
        """What keeps us from the board, apart from the game's own dialogs."""
        game, state = self.window, self.windows.state_of(self.window)
        if state != "shown":
            return f"The game's window was {'closed' if state == 'closed' else 'minimised'}."
        others = {each for each in self._over_board() if each and each.id != game.id}
        if not all(self.is_dialog(each) or self._is_successor(each) for each in others):
            return "The game is covered by another window."
        if needs_focus and self.had_focus and not (self.has_focus() or self.second_window()):
            return "Another window took the focus."
        return None

    def dialog(self) -> Window | None:
        """The game's dialog or menu: with the focus, over the board, or at the pointer."""
        x, y = self.windows.pointer().point
        near = [self.windows.at((x + dx, y + dy)) for dx in (-8, 8) for dy in (-8, 8)]
        return next(
            filter(self.is_dialog, [self.windows.focused(), *self._over_board(), *near]), None
        )

    def is_dialog(self, window: Window | None) -> bool:
        """The game may itself have an owner, a hidden one, which then owns its dialogs too."""
        game = self.window
        if window is None or game.id == window.id:
            return False
        return window.id != window.owner == game.owner

    def second_window(self) -> Window | None:
        """Another window of the game's program that has the focus, such as its high scores."""
        focus = self.windows.focused()
        is_other = focus and focus.id != self.window.id and not self.is_dialog(focus)
        return focus if focus and is_other and self._is_successor(focus) else None

    def has_focus(self) -> bool:
        focus = self.windows.focused()
        has_focus = bool(focus and focus.id == self.window.id) or self.is_dialog(focus)
        self.had_focus |= has_focus
        return has_focus

    def is_closed(self) -> bool:
        return self.windows.state_of(self.window) == "closed"

    def _is_successor(self, window: Window) -> bool:
        """Whether it is the game's window, or another that the same program has opened."""
        game = self.window
        is_alike = bool(game.program) and window.program == game.program and not self.is_page
        return window.id == game.id or (is_alike and window.owner == window.id)

    def _over_board(self) -> set[Window | None]:
        grid = self.grid
        rows, columns = (0, grid.rows // 2, grid.rows - 1), (0, grid.columns // 2, grid.columns - 1)
        points = (grid.centre((row, column)) for row in rows for column in columns)
        return {self.windows.at(point) for point in points if self.window.box.contains(point)}
