"""What the eyes tell of a game, besides its cells."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from minebot.rules import Player

State = Literal["fresh", "playing", "won", "lost"]
TotalSource = Literal["given", "counter", "remembered", "level", "unknown"]


@dataclass(frozen=True)
class Panel:
    """What a Flags game shows beside its board. None where the skin cannot tell."""

    turn: Player | None = None
    red_bomb: bool | None = None
    blue_bomb: bool | None = None
