"""What a program can do besides `analyze`: read a board, benchmark a strategy, and play."""

from __future__ import annotations

import io
import os
import sys
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from minebot.bench.classic import LOGIC
from minebot.bench.intervals import rate_interval
from minebot.bench.series import Series
from minebot.board import Board
from minebot.brain import Strategy, check_strategy
from minebot.core.geometry import Box
from minebot.core.images import decode_picture, frame_from_array, load_picture
from minebot.core.status import State
from minebot.core.text import printable
from minebot.eyes import SearchOptions
from minebot.playing.events import Event, Listener, Notice, Result
from minebot.playing.tactics import RuleOptions
from minebot.recording.recorder import Recorder
from minebot.rules import Classic, FirstClick, Level, RulesName
from minebot.skins.store import pick_skins
from minebot.workflows.reading import read_frame, read_screen

Region = tuple[int, int, int, int]


@dataclass(frozen=True)
class Reading:
    """`box` is the board's left, top, width and height in the picture or on the screen."""

    board: Board
    box: Box
    state: State
    rules: RulesName
    skin: str


@dataclass(frozen=True)
class Benchmark:
    """`lead` is the win rate less the other strategy's. Both intervals are of 95%."""

    games: int
    won: int
    win_rate: float
    interval: tuple[float, float]
    against_won: int
    lead: float
    lead_interval: tuple[float, float]
    summary: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self.summary


def read(
    picture: Any = None,
    *,
    mines: int | None = None,
    skin: str | None = None,
    region: Region | None = None,
    board_number: int | None = None,
    wait: float = 30,
) -> Reading:
    """The board in a picture: a path, a file's bytes, or an RGB array. With none, the screen's."""
    search = _search(mines, skin, region, board_number, wait)
    if picture is None:
        seen = read_screen(search, _say)
    elif isinstance(picture, str | os.PathLike):
        seen = read_frame(load_picture(os.fspath(picture)), search, _say)
    elif isinstance(picture, bytes | bytearray):
        seen = read_frame(decode_picture(io.BytesIO(picture), "This data"), search, _say)
    else:
        seen = read_frame(frame_from_array(picture), search, _say)
    return Reading(seen.board, seen.grid.box, seen.state, seen.skin.rules, seen.skin.name)


def benchmark(
    strategy: Strategy = "best",
    level: str | tuple[int, int, int] = "expert",
    games: int = 1000,
    *,
    against: Strategy = "best",
    first_click: FirstClick = "safe",
    seed: int = 0,
) -> Benchmark:
    """Play both strategies on the same deals, without a screen."""
    for each in strategy, against:
        if not callable(each) and each not in list(LOGIC):
            raise ValueError(f"a strategy is a function or one of {', '.join(LOGIC)}, not {each!r}")
    _check_count("games", games, 1)
    _check_count("seed", seed, 0)
    size = Level.parse("x".join(map(str, level)) if isinstance(level, tuple | list) else str(level))
    series = Series(size, Classic(first_click).first_click, (strategy, against), seed)
    series.warm_up(_say)
    series.play(games, lambda played: None)
    rate = series.won() / games, rate_interval(series.won(), games)
    return Benchmark(games, series.won(), *rate, series.won(1), *series.lead(), series.summary())


def play(
    games: int = 1,
    strategy: Strategy = "best",
    *,
    yes: bool = False,
    delay: float = 0,
    record: bool = True,
    mines: int | None = None,
    skin: str | None = None,
    region: Region | None = None,
    board_number: int | None = None,
    wait: float = 30,
) -> list[Result]:
    """Play the game on the screen, as `minebot play` does. Raises `Stopped` if the person does."""
    # Only this function can reach the mouse.
    from minebot.workflows.autoplay import Run, play_on_screen
    from minebot.workflows.consent import ConsentOptions

    _check_count("games", games, 1)
    check_strategy(strategy, "classic")
    search, results = _search(mines, skin, region, board_number, wait), list[Result]()
    with Recorder(None, "play", _say) as recorder:
        listeners: list[Listener] = [_tell_notices, recorder] if record else [_tell_notices]
        rules, consent = RuleOptions(strategy, mines=mines), ConsentOptions(yes)
        run = Run(games, rules, consent, _say, listeners, results.extend, delay=delay)
        play_on_screen(search, run)
    return results


def _search(
    mines: int | None, skin: str | None, region: Region | None, choice: int | None, wait: float
) -> SearchOptions:
    _check_count("mines", mines or 0, 0)
    box = None if region is None else Box(*map(int, region))
    return SearchOptions(pick_skins(skin, None, _say), mines, box, choice, wait, not skin)


def _check_count(name: str, value: Any, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number from {least} up, not {value!r}")


def _tell_notices(event: Event) -> None:
    if isinstance(event, Notice):
        _say(event.text)


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
