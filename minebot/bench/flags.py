"""The Flags player against a baseline, with no screen. Each layout is played from both seats."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from minebot.brain import analyze
from minebot.controls import Action
from minebot.game.field import deal
from minebot.game.flags import FlagsGame
from minebot.rules import FLAGS_LEVEL, BombRule, Level
from minebot.solver.flags.baselines import Baseline, careful, greedy
from minebot.solver.odds import find_odds

BASELINES: dict[str, Baseline] = {"greedy": greedy, "careful": careful}
_Z_95 = 1.96


@dataclass
class MatchReport:
    level: Level
    against: str
    bomb: BombRule
    games: int = 0
    won: int = 0
    drawn: int = 0
    move_seconds: list[float] = field(default_factory=list)
    """The CPU time of each of our moves that was not a sure mine."""
    cpu_seconds: float = 0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the win rate."""
        middle = self.won + _Z_95**2 / 2
        reach = _Z_95 * math.sqrt(self.won * (1 - self.won / self.games) + _Z_95**2 / 4)
        size = self.games + _Z_95**2
        return max((middle - reach) / size, 0), min((middle + reach) / size, 1)

    def as_json(self) -> dict[str, object]:
        mean, longest = self._move_ms()
        return {
            "level": str(self.level),
            "against": self.against,
            "bomb": self.bomb,
            "games": self.games,
            "won": self.won,
            "drawn": self.drawn,
            "interval": [round(end, 5) for end in self.interval],
            "cpu_ms_per_game": round(1000 * self.cpu_seconds / self.games, 3),
            "cpu_ms_per_move": round(mean, 3),
            "longest_move_ms": round(longest, 3),
        }

    def summary(self) -> str:
        (low, high), (mean, longest) = self.interval, self._move_ms()
        draws = f", drew {self.drawn:,}" if self.drawn else ""
        return (
            f"Flags on {self.level} against {self.against}, bomb {self.bomb}:"
            f" won {self.won:,} of {self.games:,} ({self.won / self.games:.1%},"
            f" 95% interval {low:.1%} to {high:.1%}){draws}.\n"
            f"A move that needed thought took {mean:.1f} ms of CPU, and {longest:.0f} ms at most."
        )

    def _move_ms(self) -> tuple[float, float]:
        seconds = self.move_seconds or [0]
        return 1000 * sum(seconds) / len(seconds), 1000 * max(seconds)


def run_matches(
    games: int,
    seed: int = 0,
    level: Level = FLAGS_LEVEL,
    against: str = "greedy",
    bomb: BombRule = "behind",
    strategy: str = "best",
    progress: Callable[[int], None] | None = None,
) -> MatchReport:
    """We play red, and start every other game. `progress` is told how many are done."""
    report = MatchReport(level, against, bomb)
    for number in range(games):
        layout, seat = divmod(number, 2)
        rng = np.random.default_rng([seed, layout])
        game = FlagsGame(deal(level, rng), bomb, "blue" if seat else "red")
        while not game.over:
            if game.turn == "red":
                game.play(_our_move(game, strategy, report))
            else:
                board = game.board
                game.play(BASELINES[against](board, game.rules, find_odds(board).chances, rng))
        report.games += 1
        report.won += game.winner == "red"
        report.drawn += game.winner is None
        if progress:
            progress(report.games)
    return report


def _our_move(game: FlagsGame, strategy: str, report: MatchReport) -> Action:
    start = time.process_time()
    analysis = analyze(game.board, game.rules, strategy)
    assert analysis.move is not None, "a game that is not over has a move"
    seconds = time.process_time() - start
    report.cpu_seconds += seconds
    if analysis.bomb or analysis.risk < 1:
        report.move_seconds.append(seconds)
    return Action("bomb" if analysis.bomb else "open", analysis.move)
