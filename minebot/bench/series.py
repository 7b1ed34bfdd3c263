"""Many classic games on all cores. Game i has seed `seed + i`, so a long series can be split up."""

from __future__ import annotations

import os
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

import numpy as np

from minebot.bench.classic import COUNTS_EXACTLY, play
from minebot.bench.efficiency import count_clicks
from minebot.bench.intervals import paired_interval, rate_interval
from minebot.brain import COMPILING, Strategy, built_in
from minebot.core.strategy import name_of
from minebot.rules import FirstClick, Level
from minebot.solver.jit import announcing


@dataclass
class Series:
    """One strategy, or two on the same boards, and the result so far."""

    level: Level
    first_click: FirstClick
    strategies: tuple[Strategy, ...]
    seed: int
    no_guess: bool = False
    style: str = "plain"
    outcomes: Counter[tuple[bool, ...]] = field(default_factory=Counter)
    cpu_seconds: list[float] = field(default_factory=lambda: [0.0, 0.0])
    efficiency_sums: list[float] = field(default_factory=lambda: [0.0, 0.0])
    """Over the games that each strategy won."""

    @property
    def games(self) -> int:
        return self.outcomes.total()

    @property
    def names(self) -> list[str]:
        return [name_of(strategy) for strategy in self.strategies]

    def won(self, player: int = 0) -> int:
        return sum(count for outcome, count in self.outcomes.items() if outcome[player])

    def warm_up(self, say: Callable[[str], None]) -> None:
        """Compile first, so that it is not counted as the cost of a game."""
        with announcing(lambda: say(COMPILING)):
            for strategy in self.strategies:
                play(Level(3, 3, 2), "safe", built_in(strategy), 0)
            count_clicks(np.zeros((1, 1), np.int8), [(0, 0)], efficient=False)

    def play(self, games: int, progress: Callable[[int], None], threads: int | None = None) -> None:
        """On Ctrl+C the games under way are finished, so that long ones are not left out."""
        lock, stop = threading.Lock(), threading.Event()
        seeds = iter(range(self.seed, self.seed + games))

        def keep_playing() -> None:
            while not stop.is_set():
                with lock:
                    seed = next(seeds, None)
                if seed is None:
                    return
                results = [self._timed_game(strategy, seed) for strategy in self.strategies]
                with lock:
                    self.outcomes[tuple(won for won, _, _ in results)] += 1
                    for player, (_, seconds, efficiency) in enumerate(results):
                        self.cpu_seconds[player] += seconds
                        self.efficiency_sums[player] += efficiency

        # A person's function need not be safe to call from two threads.
        threads = 1 if any(map(callable, self.strategies)) else min(threads or _cores(), games)
        with ThreadPoolExecutor(threads) as pool:
            try:
                running = {pool.submit(keep_playing) for _ in range(threads)}
                while running:
                    finished, running = wait(running, 0.1, FIRST_EXCEPTION)
                    for worker in finished:
                        worker.result()
                    with lock:
                        played = self.games
                    progress(played)
            finally:
                stop.set()

    def _timed_game(self, strategy: Strategy, seed: int) -> tuple[bool, float, float]:
        """Choosing chords is part of a game's cost. Merely counting plain clicks is not."""
        started, efficient = time.thread_time(), self.style == "efficient"
        game = play(self.level, self.first_click, strategy, seed, self.no_guess)
        ended, efficiency = time.thread_time(), 0.0
        if built_in(strategy) in COUNTS_EXACTLY and (game.won or efficient):
            survived = game.guesses if game.won else game.guesses[:-1]
            three_bv, clicks = count_clicks(game.digits, survived, efficient)
            efficiency = three_bv / clicks if game.won else 0.0
        return game.won, (time.thread_time() if efficient else ended) - started, efficiency

    def as_json(self) -> dict[str, object]:
        record = {"games": self.games, **self._score(0)}
        record |= {"level": str(self.level), "first_click": self.first_click, "seed": self.seed}
        record["style"] = self.style
        if len(self.strategies) > 1:
            lead, interval = self.lead()
            record["against"] = self._score(1) | {"lead": lead, "lead_interval": interval}
        return record

    def summary(self) -> str:
        lines = [
            f"{self.games:,} games of {self.level}, first click {self.first_click}, "
            f"{'no-guess boards, ' * self.no_guess}from seed {self.seed}"
        ]
        for player, strategy in enumerate(self.names):
            won = self.won(player)
            low, high = rate_interval(won, self.games)
            lines.append(
                f"{strategy}: won {won:,}, or {won / max(self.games, 1):.2%} (95% interval "
                f"{low:.2%} to {high:.2%}), at {self._cost(player):.2f} CPU ms a game"
            )
            if efficiency := self._efficiency(player):
                lines.append(
                    f"  in the {self.style} style, its wins were {efficiency:.1%} efficient"
                )
        if len(self.strategies) > 1:
            lead, (low, high) = self.lead()
            lines.append(
                f"{' minus '.join(self.names)}, on the same boards: {100 * lead:+.2f} points "
                f"(95% interval {100 * low:+.2f} to {100 * high:+.2f})"
            )
        return "\n".join(lines)

    def _score(self, player: int) -> dict[str, object]:
        return {
            "won": self.won(player),
            "interval": rate_interval(self.won(player), self.games),
            "cpu_ms_per_game": self._cost(player),
            "efficiency": self._efficiency(player),
            "strategy": self.names[player],
        }

    def _efficiency(self, player: int) -> float | None:
        total = self.efficiency_sums[player]
        return total / self.won(player) if total else None

    def _cost(self, player: int) -> float:
        return 1000 * self.cpu_seconds[player] / max(self.games, 1)

    def lead(self) -> tuple[float, tuple[float, float]]:
        only_first, only_second = self.outcomes[True, False], self.outcomes[False, True]
        lead = (only_first - only_second) / max(self.games, 1)
        return lead, paired_interval(only_first, only_second, self.games)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
