"""Many classic games on all cores. Game i has seed `seed + i`, so a long series can be split up."""

from __future__ import annotations

import os
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from minebot.bench.classic import wins_game
from minebot.bench.intervals import paired_interval, rate_interval
from minebot.brain import COMPILING
from minebot.rules import FirstClick, Level
from minebot.solver.jit import announcing


@dataclass
class Series:
    """One strategy, or two on the same boards, and the result so far."""

    level: Level
    first_click: FirstClick
    strategies: tuple[str, ...]
    seed: int
    no_guess: bool = False
    outcomes: Counter[tuple[bool, ...]] = field(default_factory=Counter)
    cpu_seconds: list[float] = field(default_factory=lambda: [0.0, 0.0])

    @property
    def games(self) -> int:
        return self.outcomes.total()

    def won(self, player: int = 0) -> int:
        return sum(count for outcome, count in self.outcomes.items() if outcome[player])

    def warm_up(self, say: Callable[[str], None]) -> None:
        """Compile first, so that it is not counted as the cost of a game."""
        with announcing(lambda: say(COMPILING)):
            for strategy in self.strategies:
                wins_game(Level(3, 3, 2), "safe", strategy, 0)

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
                    self.outcomes[tuple(won for won, _ in results)] += 1
                    for player, (_, seconds) in enumerate(results):
                        self.cpu_seconds[player] += seconds

        threads = min(threads or _cores(), games)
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

    def _timed_game(self, strategy: str, seed: int) -> tuple[bool, float]:
        started = time.thread_time()
        won = wins_game(self.level, self.first_click, strategy, seed, self.no_guess)
        return won, time.thread_time() - started

    def as_json(self) -> dict[str, object]:
        record = {"games": self.games, **self._score(0)}
        record |= {"level": str(self.level), "first_click": self.first_click, "seed": self.seed}
        if len(self.strategies) > 1:
            lead, interval = self._lead()
            record["against"] = self._score(1) | {"lead": lead, "lead_interval": interval}
        return record

    def summary(self) -> str:
        lines = [
            f"{self.games:,} games of {self.level}, first click {self.first_click}, "
            f"{'no-guess boards, ' * self.no_guess}from seed {self.seed}"
        ]
        for player, strategy in enumerate(self.strategies):
            won = self.won(player)
            low, high = rate_interval(won, self.games)
            lines.append(
                f"{strategy}: won {won:,}, or {won / max(self.games, 1):.2%} (95% interval "
                f"{low:.2%} to {high:.2%}), at {self._cost(player):.2f} CPU ms a game"
            )
        if len(self.strategies) > 1:
            lead, (low, high) = self._lead()
            lines.append(
                f"{' minus '.join(self.strategies)}, on the same boards: {100 * lead:+.2f} points "
                f"(95% interval {100 * low:+.2f} to {100 * high:+.2f})"
            )
        return "\n".join(lines)

    def _score(self, player: int) -> dict[str, object]:
        return {
            "won": self.won(player),
            "interval": rate_interval(self.won(player), self.games),
            "cpu_ms_per_game": self._cost(player),
            "strategy": self.strategies[player],
        }

    def _cost(self, player: int) -> float:
        return 1000 * self.cpu_seconds[player] / max(self.games, 1)

    def _lead(self) -> tuple[float, tuple[float, float]]:
        only_first, only_second = self.outcomes[True, False], self.outcomes[False, True]
        lead = (only_first - only_second) / max(self.games, 1)
        return lead, paired_interval(only_first, only_second, self.games)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
