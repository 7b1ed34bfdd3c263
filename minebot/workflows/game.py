"""`minebot game`: the window and its records.

What needs numba is imported late, so that the classic game starts at once.
"""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from minebot.desktop.signals import interrupt, on_request_to_end
from minebot.errors import MinebotError
from minebot.game.field import ClickLog, read_mbf
from minebot.game.table import Table
from minebot.rules import (
    FLAGS_LEVEL,
    LEVELS,
    SMALLEST_CELL_DRAWN,
    BombRule,
    Classic,
    FirstClick,
    Flags,
    Level,
    Player,
    Rules,
    RulesName,
)
from minebot.workflows.practice import DRILL_LEVEL, Practice

if TYPE_CHECKING:
    from minebot.recording.recorder import Recorder


@dataclass(frozen=True)
class GameOptions:
    """The options of `minebot game`. None stands for the usual choice."""

    level: Level | None
    seed: int | None
    first_click: FirstClick | None
    no_guess: bool
    drill: str | None
    layout: Path | None
    rules_name: RulesName | None
    against: str | None
    me: Player | None
    bomb: BombRule
    pace: int
    cell_size: int | None
    report: Path | None
    record: Path | None
    no_record: bool
    watched: str | None
    """Where the bot plays for a viewer: what stands in place of the player's controls."""


def open_game(
    options: GameOptions, say: Callable[[str], None], finish: Callable[[Path | None], None]
) -> None:
    """Returns once the window is closed. `finish` is given the recording, if there is one."""
    rules: Rules
    if options.rules_name == "flags":
        rules, level = Flags(options.me or "red", bomb=options.bomb), options.level or FLAGS_LEVEL
    else:
        rules = Classic("opening" if options.no_guess else options.first_click or "safe")
        level = options.level or (DRILL_LEVEL if options.drill else LEVELS["intermediate"])
    mines = read_mbf(options.layout) if options.layout else None
    on_finish = _report_to(options.report) if options.report else None
    practice = Practice(options.seed, say, keeps_times=not options.no_record)
    if options.no_guess:
        check_no_guess(level, say)
    with recording_clicks(options.record, say, finish) as on_log:
        table = Table(
            level,
            rules,
            options.seed,
            cell_size=SMALLEST_CELL_DRAWN,
            layout=mines,
            computer=practice.opponents[options.against or "medium"]
            if isinstance(rules, Flags)
            else None,
            paced=True,
            on_finish=on_finish,
            on_log=None if options.no_record else on_log,
            no_guess=options.no_guess,
            drill=options.drill,
        )
        open_window(table, practice, options)


def open_window(table: Table, practice: Practice, options: GameOptions) -> None:
    try:
        from minebot.game.window import GameWindow
    except ImportError:
        raise MinebotError(
            "The game's window needs Tk: install it (on Debian, the package python3-tk)."
        ) from None
    with on_request_to_end(interrupt):
        try:
            GameWindow(table, practice, options.cell_size, options.pace, options.watched).run()
        finally:
            table.abandon()


def check_no_guess(level: Level, say: Callable[[str], None]) -> None:
    """Deal one board now, so that the first click neither compiles nor fails."""
    from minebot.brain import telling_of_compiling
    from minebot.game.dealing import deal_no_guess

    with telling_of_compiling(say):
        deal_no_guess(level, 0, (level.height // 2, level.width // 2))


@contextlib.contextmanager
def recording_clicks(
    parent: Path | None, say: Callable[[str], None], finish: Callable[[Path | None], None]
) -> Iterator[Callable[[ClickLog], None]]:
    """Yields what records a game. `finish` is given the folder, if anything was recorded."""

    def start() -> Recorder:
        from minebot.recording.recorder import Recorder

        return Recorder(parent, "game", say)

    recorder, jobs = cache(start), list[Future[None]]()
    try:
        with ThreadPoolExecutor(1) as worker:
            yield lambda log: jobs.append(worker.submit(lambda: recorder()(log)))
    finally:
        if [job.result() for job in jobs]:
            recorder().close()
            finish(recorder().path)


def _report_to(path: Path) -> Callable[[dict[str, object]], None]:
    """A function that appends a verdict to the file. Fails at once if that cannot be written."""
    append = partial(_append, path)
    append("")
    return lambda verdict: append(json.dumps(verdict) + "\n")


def _append(path: Path, text: str) -> None:
    try:
        with path.open("a", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise MinebotError(f"Cannot write {path}: {error.strerror}. Choose another file.") from None
