"""A desktop in memory: one window that fills the screen, and a mouse that clicks in it."""

from __future__ import annotations

from typing import Literal, Protocol

from minebot.core.geometry import Box, Frame, Pixels, Point
from minebot.desktop.ports import Button, Desktop, Pointer, Window


class Program(Protocol):
    def draw(self) -> Pixels: ...

    def click(self, x: int, y: int, button: Button) -> None: ...

    def key(self, name: str) -> None: ...


class SimulatedDesktop:
    """The screen, the windows and the mouse in one."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._point: Point = (0, 0)
        self._box = Frame(program.draw()).box

    @property
    def desktop(self) -> Desktop:
        return Desktop(self, self)

    def grab(self, box: Box | None = None) -> Frame:
        whole = Frame(self.program.draw())
        self._box = whole.box
        part = whole.crop(box or whole.box)
        return Frame(part.pixels.copy(), part.left, part.top)

    def at(self, point: Point) -> Window | None:
        return self.focused() if self._box.contains(point) else None

    def focused(self) -> Window | None:
        return Window(1, 1, self._box, "minebot")

    def state_of(self, window: Window) -> Literal["shown", "hidden", "closed"]:
        return "shown"

    def activate(self, window: Window) -> None:
        """The only window always has the focus."""

    def pointer(self) -> Pointer:
        return Pointer(self._point)

    def move(self, point: Point) -> None:
        self._point = point

    def click(self, point: Point, button: Button) -> None:
        self.move(point)
        self.program.click(*point, button)

    def button_down(self, point: Point, button: Button) -> None:
        self.move(point)

    def button_up(self, point: Point, button: Button) -> None:
        self.click(point, button)

    def scroll_down(self, point: Point) -> None:
        self.move(point)

    def key_down(self, key: str) -> None:
        self.program.key(key)

    def key_up(self, key: str) -> None:
        """Keys act as they go down."""
