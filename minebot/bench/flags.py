"""The Flags player against a baseline, with no screen. Each layout is played from both seats."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from minebot.bench.intervals import rate_interval
from minebot.board import Board
from minebot.brain import analyze
from minebot.core.controls import Action
from minebot.game.baselines import Baseline, careful, greedy, lookahead
from minebot.game.field import deal
from minebot.game.flags import FlagsGame
from minebot.rules import FLAGS_LEVEL, BombRule, Flags, Level, Player
from minebot.solver.odds import find_odds

BASELINES: dict[str, Baseline] = {"greedy": greedy, "careful": careful, "lookahead": lookahead}


@dataclass
class Matches:
    """A series of games and its results so far, which stay valid if it is interrupted."""

    level: Level = FLAGS_LEVEL
    against: str = "greedy"
    bomb: BombRule = "behind"
    strategy: str = "best"
    seed: int = 0
    games: int = 0
    won: int = 0
    drawn: int = 0
    move_seconds: list[float] = field(default_factory=list)
    """The CPU time of each of our moves that was not a sure mine."""
    cpu_seconds: float = 0

    def play(self, games: int, progress: Callable[[int], None] | None = None) -> None:
        """`progress` is told how many games are done."""
        for _ in range(games):
            winner = self._play_one()
            self.games += 1
            self.won += winner == "red"
            self.drawn += winner is None
            if progress:
                progress(self.games)

    def as_json(self) -> dict[str, object]:
        mean, longest = self._move_ms()
        return {
            "level": str(self.level),
            "against": self.against,
            "bomb": self.bomb,
            "games": self.games,
            "won": self.won,
            "drawn": self.drawn,
            "interval": [round(end, 5) for end in rate_interval(self.won, self.games)],
            "cpu_ms_per_game": round(1000 * self.cpu_seconds / max(self.games, 1), 3),
            "cpu_ms_per_move": round(mean, 3),
            "longest_move_ms": round(longest, 3),
        }

    def summary(self) -> str:
        (low, high), (mean, longest) = rate_interval(self.won, self.games), self._move_ms()
        draws = f", drew {self.drawn:,}" if self.drawn else ""
        return (
            f"Flags on {self.level} against {self.against}, bomb {self.bomb}:"
            f" won {self.won:,} of {self.games:,} ({self.won / max(self.games, 1):.1%},"
            f" 95% interval {low:.1%} to {high:.1%}){draws}.\n"
            f"A move that needed thought took {mean:.1f} ms of CPU, and {longest:.0f} ms at most."
        )

    def _move_ms(self) -> tuple[float, float]:
        seconds = self.move_seconds or [0]
        return 1000 * sum(seconds) / len(seconds), 1000 * max(seconds)

    def _play_one(self) -> Player | None:
        """We play red, and start every other game."""
        layout, seat = divmod(self.games, 2)
        rng = np.random.default_rng([self.seed, layout])
        game = FlagsGame(deal(self.level, rng), self.bomb, "blue" if seat else "red")
        baseline = BASELINES[self.against]
        while not game.over:
            board = game.board
            if game.turn == "red":
                game.play(self._our_move(board, game.rules))
            else:
                game.play(baseline(board, game.rules, find_odds(board).chances, rng))
        return game.winner

    def _our_move(self, board: Board, rules: Flags) -> Action:
        start = time.process_time()
        analysis = analyze(board, rules, self.strategy)
        assert analysis.move is not None, "a game that is not over has a move"
        seconds = time.process_time() - start
        self.cpu_seconds += seconds
        if analysis.bomb or analysis.risk < 1:
            self.move_seconds.append(seconds)
        return Action("bomb" if analysis.bomb else "open", analysis.move)
