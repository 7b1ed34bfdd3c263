"""The person's recordings: which there are, each game's figures, and its review."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import Path

from minebot.recording import library
from minebot.recording.model import LOG_FILE, Game, RecordingError
from minebot.recording.reader import Recording
from minebot.recording.review import duration, flags_rules_of, outcome_of, review, three_bv_of
from minebot.rules import LEVELS
from minebot.web.marks import Data
from minebot.web.review_page import review_data

_GAMES_AT_ONCE = 100
_LEVEL_NAMES: dict[object, str] = {level: name.capitalize() for name, level in LEVELS.items()}


class NoSuchRecording(RecordingError):
    """The page asked for something that is not among the recordings."""


@dataclass(frozen=True)
class Games:
    parents: list[Path]

    def runs(self) -> dict[str, Path]:
        """By key, the latest first. The page names a key, so it can never name a path."""
        return {
            f"{self.parents.index(run.parent)}:{run.name}": run
            for run in reversed(library.runs_in(self.parents))
            if run.resolve().parent == run.parent.resolve()
        }

    def listing(self) -> Data:
        return {"runs": list(self.runs()), "folders": [str(path) for path in self.parents]}

    def figures(self, key: str, start: int) -> Data:
        """Some of a run's games from the `start`th on, and where the next ones start, if any do."""
        return _figures(self._open(key), start)

    def review(self, key: str, number: int) -> Data:
        run = self._open(key)
        library.choose_games(run, number)
        return review_data(run, [review(run, number)])

    def _open(self, key: str) -> Recording:
        folder = self.runs().get(key)
        if folder is None:
            raise NoSuchRecording("There is no such recording: choose one from the list.")
        return _indexed(folder, (folder / LOG_FILE).stat().st_size)


@lru_cache(maxsize=2000)
def _indexed(folder: Path, log_size: int) -> Recording:
    """A log is only ever appended to, so its size tells when it has to be read again."""
    return Recording(folder)


@lru_cache(maxsize=2000)
def _figures(run: Recording, start: int) -> Data:
    numbers, stop = run.game_numbers, start + _GAMES_AT_ONCE
    games, troubles = [], []
    for number in numbers[start:stop]:
        try:
            games.append(_figures_of(run, number))
        except RecordingError as error:
            troubles.append(f"Game {number} is left out. {error}")
    return {"games": games, "troubles": troubles, "next": stop if numbers[stop:] else None}


def _start_of(run: Recording, game: Game) -> str:
    """A recording that lacks it has each step's time since the run began."""
    with suppress(ValueError, OverflowError):
        began = datetime.fromisoformat(run.started) + timedelta(seconds=game.moments[0].seconds)
        return run.start_of(game.number) or began.isoformat()
    return ""


def _figures_of(run: Recording, number: int) -> Data:
    game = run.game(number)
    board, seconds = game.moments[-1].board, duration(game)
    total = board.assumed_mines if board.mine_count is None else board.mine_count
    size = f"{board.width}x{board.height}" + f"x{total}" * (total is not None)
    is_flags = flags_rules_of(game) is not None
    solved = None if is_flags else three_bv_of(game)
    return {
        "number": number,
        "level": "Flags"
        if is_flags
        else _LEVEL_NAMES.get((board.width, board.height, total), size),
        "started": _start_of(run, game),
        "player": "Sample" if run.is_sample else "You" if game.by_person else "minebot",
        "practice": game.is_practice,
        "outcome": outcome_of(game),
        "seconds": seconds,
        "pace": solved / seconds if solved is not None and seconds else None,
    }
