"""The failures that a person is told about: one message, naming the cause and the remedy."""

from collections.abc import Iterable


class MinebotError(Exception):
    """Something could not be done. The command line prints the message and exits with 1."""


class BoardError(MinebotError, ValueError):
    """A board, or the text of one, is malformed or too large."""


class ImpossibleBoard(BoardError):
    """No layout of mines fits the position. `clues` are the cells that clash."""

    def __init__(self, message: str, clues: Iterable[tuple[int, int]] = ()) -> None:
        super().__init__(message)
        self.clues = tuple(clues)


class StrategyError(MinebotError):
    """A person's own strategy cannot be loaded, has raised, or has named no cell to open."""


class Stopped(Exception):
    """The person stopped the bot. The command line exits with 130."""


class CannotRestart(MinebotError):
    """A game is over, and no way to the next is known."""


class Interrupted(MinebotError):
    """The game moved or went out of reach, so it must be found again before any more input."""


class Resumed(Interrupted):
    """The person paused the bot, and may have changed anything before letting it go on."""


class OffTarget(Exception):
    """The picture no longer shows what a click was aimed at, so the click was not made."""
