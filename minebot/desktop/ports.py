"""What the loop is handed: a screen, windows and a mouse. All speak in captured pixels."""

from __future__ import annotations

from typing import Literal, NamedTuple, Protocol

from minebot.core.geometry import Box, Frame, Point

Button = Literal["left", "right"]


class Window(NamedTuple):
    """A top-level window. `owner` is the window whose dialog or menu it is, else its own id."""

    id: int
    owner: int
    box: Box
    program: str = ""
    """Its program's name in lower case, if the desktop tells. Never the title."""
    title_bar: int = 0
    """Its height, where the desktop tells."""

    @property
    def content(self) -> Box:
        return Box.between(
            self.box.left, self.box.top + self.title_bar, self.box.right, self.box.bottom
        )


class Pointer(NamedTuple):
    point: Point
    held: frozenset[Button] = frozenset()


class Screen(Protocol):
    def grab(self, box: Box | None = None) -> Frame:
        """All monitors, or as much of `box` as lies on them."""


class Windows(Protocol):
    def at(self, point: Point) -> Window | None:
        """The window that a click here would reach."""

    def focused(self) -> Window | None:
        """The window that a key would reach."""

    def state_of(self, window: Window) -> Literal["shown", "hidden", "closed"]: ...

    def activate(self, window: Window) -> None:
        """Ask for the window to get the focus. The desktop may refuse."""

    def pointer(self) -> Pointer: ...


class Mouse(Protocol):
    """All input. Advise mode is never handed one."""

    def move(self, point: Point) -> None: ...

    def click(self, point: Point, button: Button) -> None: ...

    def button_down(self, point: Point, button: Button) -> None: ...

    def button_up(self, point: Point, button: Button) -> None: ...

    def scroll_down(self, point: Point) -> None:
        """One notch of the wheel."""

    def key_down(self, key: str) -> None: ...

    def key_up(self, key: str) -> None: ...


class Abilities(NamedTuple):
    """What a back end can do, so that nothing above it need ask which one it is."""

    sees_screen: bool = True
    """False where it sees only one shared window, and cannot tell or change where that lies."""
    hears_input: bool = True
    """False where it hears only the terminal's keys, and the shortcuts that the desktop grants."""
    scale: float = 1
    """Captured pixels per unit of the mouse."""
    lag: float = 0
    """The seconds by which a capture may be behind the game."""


class Desktop(NamedTuple):
    """All that can be looked at without touching anything."""

    screen: Screen
    windows: Windows
    abilities: Abilities = Abilities()
