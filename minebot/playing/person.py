"""The person at the screen, who is asked at every dead end."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from minebot.core.geometry import Box
from minebot.desktop.inputs import Input
from minebot.playing.events import Outcome


class Person(Protocol):
    """Each question gives up after a while, and then has no answer."""

    def points_out(self, cause: str, seconds: float, is_found: Callable[[], bool]) -> Box | None:
        """Where the board is, unless it is found first."""

    def approves(self, box: Box | None, question: str, is_likely: bool) -> bool:
        """Whether minebot may use the control that is outlined there."""

    def helps(self, request: str, is_done: Callable[[], bool]) -> bool:
        """Whether they did as they were asked."""

    def tells_outcome(self, is_moot: Callable[[], bool]) -> Outcome | None: ...

    def overheard(self) -> AbstractContextManager[Sequence[Input]]:
        """A list that grows with their keys and clicks."""
