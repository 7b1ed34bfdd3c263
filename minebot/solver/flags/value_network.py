"""The chance to win: a heuristic, corrected by a small multilayer perceptron.

`python -m training.flags` makes the weights.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebot.board import Mask
from minebot.solver import Floats
from minebot.solver.flags import features
from minebot.solver.flags.outcomes import Outcomes
from minebot.solver.flags.standing import Standing

WEIGHTS_FILE = Path(__file__).with_name("value_network.npz")

# A situation is a position's features followed by these.
MY_NEED, THEIR_NEED, HIDDEN, MY_BOMB, THEIR_BOMB, BOMB_ANY_TIME, MY_TURN = range(
    features.FEATURE_COUNT, features.FEATURE_COUNT + 7
)

_LONGEST_RACE = 52
"""The two needs at the start of a standard game. A longer race is scaled down to this."""
_BOMB_WORTH = 4.0
_BOMB_WORTH_IF_BEHIND = 2.5


class Batch(NamedTuple):
    """Situations as the network takes them. `result` is NaN unless the game is decided."""

    inputs: NDArray[np.float32]
    heuristic: Floats
    my_turn: Mask
    result: Floats


def situations(standing: Standing, outcomes: Outcomes, bombed: bool = False) -> Floats:
    """A row for each outcome of a move by the player whose standing this is."""
    rows = np.empty((len(outcomes.features), MY_TURN + 1))
    rows[:, :MY_NEED] = outcomes.features
    rows[:, MY_NEED:MY_TURN] = (*standing[:5], standing.rule == "always")
    rows[:, MY_NEED] -= outcomes.scored
    rows[:, HIDDEN] -= outcomes.scored
    rows[:, MY_TURN] = not bombed and outcomes.scored > 0
    if bombed:
        rows[:, MY_BOMB] = False
    return rows


class ValueNetwork:
    """One network for the player to move and one for the other, stacked in each array."""

    def __init__(self, weights: dict[str, Floats]) -> None:
        self.weights = weights

    def __call__(self, rows: Floats) -> Floats:
        """The chance to win in each situation. A draw counts as half."""
        return self.chances(as_batch(rows))

    def chances(self, batch: Batch) -> Floats:
        logits = batch.heuristic.copy()
        for turn in (0, 1):
            chosen = batch.my_turn == turn
            logits[chosen] += self.corrections(batch.inputs[chosen], turn)
        estimate = 1 / (1 + np.exp(-logits.clip(-30, 30)))
        return np.where(np.isnan(batch.result), estimate, batch.result)

    def scaled(self, inputs: NDArray[np.float32]) -> Floats:
        return ((inputs - self.weights["centre"]) / self.weights["scale"]).clip(-5, 5)

    def corrections(self, inputs: NDArray[np.float32], turn: int) -> Floats:
        weights, values = self.weights, self.scaled(inputs)
        for layer in "12":
            values = np.tanh(values @ weights["w" + layer][turn] + weights["b" + layer][turn])
        return np.asarray(values @ weights["w3"][turn] + weights["b3"][turn])[:, 0]


@cache
def trained_network() -> ValueNetwork:
    with np.load(WEIGHTS_FILE) as file:
        return ValueNetwork(dict(file))


def as_batch(rows: Floats) -> Batch:
    """The player to move is first credited with the sure mines."""
    column = rows.T
    my_turn, sure = column[MY_TURN] > 0, column[features.SURE]
    mine = column[MY_NEED] - sure * my_turn
    theirs = column[THEIR_NEED] - sure * ~my_turn
    result = np.where(column[HIDDEN] <= sure, 0.5, np.nan)
    result[theirs <= 0] = 0
    result[(mine <= 0) & (column[THEIR_NEED] > 0)] = 1
    result[column[MY_NEED] <= 0] = 1

    mine, theirs = _as_standard_race(np.maximum(mine, 1), np.maximum(theirs, 1))
    any_time, lead = column[BOMB_ANY_TIME], theirs - mine
    my_bomb, their_bomb = column[MY_BOMB], column[THEIR_BOMB]
    side = 2.0 * my_turn - 1
    worth = np.where(any_time, _BOMB_WORTH, _BOMB_WORTH_IF_BEHIND)
    edge = lead + worth * (my_bomb - their_bomb) + side * column[features.BEST_GAIN].clip(0, 3) / 2
    heuristic = 1.3 * edge / np.sqrt(mine + theirs + 2)

    i_may, they_may = (
        my_bomb * np.maximum(any_time, lead < 0),
        their_bomb * np.maximum(any_time, lead > 0),
    )
    movers_bomb = np.where(my_turn, my_bomb, their_bomb) * (1 - any_time)
    was_behind = side * (column[THEIR_NEED] - column[MY_NEED]) < 0
    bomb_yield = column[features.BOMB_YIELD]
    inputs = [
        heuristic.clip(-6, 6),
        np.sqrt(mine),
        np.sqrt(theirs),
        1 / mine,
        1 / theirs,
        np.tanh(lead / 3),
        my_bomb * any_time,
        their_bomb * any_time,
        my_bomb * (1 - any_time),
        their_bomb * (1 - any_time),
        i_may,
        they_may,
        movers_bomb * was_behind * np.minimum(sure, 4),
        i_may * (1 + np.tanh((bomb_yield - mine + 0.5) / 2.5)),
        they_may * (1 + np.tanh((bomb_yield - theirs + 0.5) / 2.5)),
        column[features.UNPROVED] / (column[features.UNKNOWN_CELLS] + 1),
        np.minimum(column[features.PASSES], 3),
        *column[features.BOMB_YIELD : features.UNKNOWN_CELLS],
        *np.sqrt(column[features.UNKNOWN_CELLS : features.FEATURE_COUNT] + 1),
    ]
    return Batch(np.array(inputs, np.float32).T, heuristic, my_turn, result)


def _as_standard_race(mine: Floats, theirs: Floats) -> tuple[Floats, Floats]:
    """A lead counts in proportion to the square root of what is left."""
    shrink = np.minimum(_LONGEST_RACE / (mine + theirs), 1)
    middle = (mine + theirs) * shrink / 2
    half_lead = ((theirs - mine) * np.sqrt(shrink) / 2).clip(1 - middle, middle - 1)
    return middle - half_lead, middle + half_lead
