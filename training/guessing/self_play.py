"""Positions, each labelled with a better estimate of its chance to win than the network's own.

A game is followed with fresh layouts drawn as it goes. Its positions get TD(lambda) returns, which
carry far-off risks back. Around each guess, side branches get exact one-move backups, which have no
noise and teach the fine differences between rival guesses.
"""

import math

import numpy as np

from minebot.solver.counting.totals import (
    chance_of,
    deduce,
    draw_layout,
    random_below,
    random_fraction,
)
from minebot.solver.counting.workspace import (
    BORDER,
    SAFE,
    cell_at,
    checkpoint,
    clear,
    open_cell,
    rollback,
    set_cell,
    set_odds,
    thread_workspace,
)
from minebot.solver.guessing import has_safe_cell, solve_region
from minebot.solver.guessing.coin_flips import find_coin_flip
from minebot.solver.guessing.endgame import WHOLE_BOARD
from minebot.solver.guessing.features import extract_features
from minebot.solver.guessing.lookahead import list_moves, score_of
from minebot.solver.guessing.network import evaluate
from minebot.solver.guessing.search_state import NETWORK, SEARCH_STATE, Budget, aligned
from minebot.solver.jit import inner, kernel
from training.guessing.samples import Samples, room_for, store_sample

_NODES_A_POSITION = 80
_SPARE_POSITIONS = 3000
_GAME_WEIGHT = 0.3  # returns are noisier than backups
_SLACK = 0.04  # how much more than the least a weighed guess may cost
_HOPELESS = 0.92  # of the best score: below it, a rough figure will do
_RIVALS = 2  # a level of the candidates that a one-move search leaves alone


def play(
    network: np.ndarray, positions: int, seed: int, trace: float, log_layouts: float = math.inf
) -> Samples:
    """About so many positions, with at most so many layouts.

    `trace` is lambda: 1 trusts the outcome, 0 the network.
    """
    room = positions + _SPARE_POSITIONS
    samples = room_for(room, room * _NODES_A_POSITION)
    searches = aligned(SEARCH_STATE)
    searches["network"] = network.view(NETWORK)
    searches["budget"] = Budget(1000, 500_000, candidates=0, stages=0, lookahead_effort=0)
    count = _play(thread_workspace(), searches, samples, positions, seed, trace, log_layouts)
    return samples._replace(positions=samples.positions[:count])


@kernel
def _play(space, searches, samples, positions, seed, trace, log_layouts):
    work, search = space[0], searches[0]
    work.random = seed
    mined, steps = np.zeros(2000, np.int8), np.empty((_SPARE_POSITIONS, 4))
    count = 0
    while count < positions and samples.positions[count].first_node < positions * _NODES_A_POSITION:
        _start_game(work)
        _skip_ahead(work, search, mined, log_layouts)
        count = _play_game(work, search, samples, count, mined, steps, trace)
    return count


@inner
def _start_game(work):
    """Mostly the usual levels, and some boards of any size and density."""
    width, height, mines, first, reach = 30, 16, 99, 0, 0
    kind = random_fraction(work)
    if kind < 0.1:
        first, reach = 3, 1
    elif kind < 0.24:
        width, height, mines = 16, 16, 40
    elif kind < 0.42:
        width, height, mines = 9, 9, 10
    elif kind < 0.48:
        width, height = 6 + random_below(work, 31), 6 + random_below(work, 19)
        mines = int(width * height * (0.1 + 0.17 * random_fraction(work)))
    clear(work, height, width, mines)
    set_odds(work, 0.25)
    for row in range(first - reach, first + reach + 1):
        for column in range(first - reach, first + reach + 1):
            set_cell(work, cell_at(work, row, column), SAFE)


@inner
def _skip_ahead(work, search, mined, log_layouts):
    """Deal, and play by first impressions and good luck until few enough layouts remain."""
    deduce(work)
    draw_layout(work, mined)
    search.trail_start = 0
    while work.log_layouts > log_layouts:
        if has_safe_cell(work, search.trail_start):
            _open_safe_cells(work, search, mined)
        else:
            search.trail_start = work.trail_end
            extract_features(work, search, search.trail_start)
            list_moves(work, search, 1, 1, 0.0)
            _survive(work, mined, search.candidates[1, 0].cell)
        deduce(work)


@inner
def _survive(work, mined, cell):
    """Open a cell in doubt, on a new layout in which it is safe."""
    set_cell(work, cell, SAFE)
    deduce(work)
    draw_layout(work, mined)
    _show(work, mined, cell)


@inner
def _play_game(work, search, samples, count, mined, steps, trace):
    """A step holds: its sample or -1, the network's value, its backup or -1, and its trace."""
    length = 0
    while True:
        value = _look(work, search)
        if not work.unknown:
            break
        steps[length, 0], steps[length, 1], steps[length, 2] = -1, value, -1
        length += 1
        is_early = work.trail_end < 12  # the same few positions come up again and again
        is_stuck = not has_safe_cell(work, search.trail_start)
        if random_fraction(work) < (1 if is_stuck and not is_early else 0.3):
            steps[length - 1, 0] = count
            count = store_sample(search, samples, count, _GAME_WEIGHT)
        if not is_stuck:
            _open_safe_cells(work, search, mined)
            continue
        search.trail_start = work.trail_end
        sample = samples.positions[int(steps[length - 1, 0])]  # the spare last one if none was made
        cell, score, is_exact = _best_move(work, search, 6, sample)
        is_greedy = not is_exact
        if not is_exact:
            _look(work, search)
            rivals = list_moves(work, search, _RIVALS, 10, 0.08)
            if random_fraction(work) < 0.15:
                cell, is_greedy = _draw_rival(work, search, rivals), False
            for _ in range(2 if is_early else 8):
                count = _branch(
                    work, search, samples, count, mined, _draw_rival(work, search, rivals)
                )
            deduce(work)
            flip = find_coin_flip(work, search)
            if flip and flip != cell:
                cell, is_greedy = flip, False
        deduce(work)
        safety = 1 - chance_of(work, cell)
        survival = safety**0.6  # late positions are rarer than their worth
        survives = random_fraction(work) < survival
        steps[length - 1, 2] = score
        steps[length - 1, 3] = trace**3 * safety / survival if is_greedy and survives else 0
        if not survives:
            break
        _survive(work, mined, cell)
    _label_game(samples, steps, length, trace)
    return count


@inner
def _label_game(samples, steps, length, trace):
    label = next_value = next_backup = 1.0
    for index in range(length - 1, -1, -1):
        value, backup = steps[index, 1], steps[index, 2]
        if backup >= 0:
            label = backup + steps[index, 3] * (label - next_value)
        else:
            label, backup = trace * label + (1 - trace) * next_backup, value
        next_value, next_backup = value, backup
        if steps[index, 0] >= 0:
            samples.positions[int(steps[index, 0])].label = label


@inner
def _branch(work, search, samples, count, mined, cell):
    """Try a guess on a random layout, and label the first few positions that follow."""
    deduce(work)
    draw_layout(work, mined)
    if mined[cell]:
        return count
    mark, trail_start = checkpoint(work), search.trail_start
    for _ in range(3):
        _show(work, mined, cell)
        _look(work, search)
        if not work.unknown:
            break
        count = store_sample(search, samples, count, 1.0)
        position = samples.positions[count - 1]
        if search.graph.none_proves < 0.2:
            position.label = _run_on(work, search, mined)
            break
        is_stuck = not search.graph.one_safe
        cell, position.label, _ = _best_move(work, search, 3, position)
        if is_stuck:
            break
    rollback(work, mark)
    search.trail_start = trail_start
    return count


@inner
def _run_on(work, search, mined):
    """The value after two rounds of opening every safe cell."""
    value = 1.0
    for _ in range(2):
        if work.unknown and has_safe_cell(work, search.trail_start):
            _open_safe_cells(work, search, mined)
            value = _look(work, search)
    return value


@inner
def _best_move(work, search, most, position):
    """In the position just described: the cell, its score, and whether that is exact.

    The guesses weighed are noted in the `position`. One is drawn from further down the list.
    """
    if not has_safe_cell(work, search.trail_start) and solve_region(work, search, WHOLE_BOARD):
        best = search.candidates[0, search.weighed - 1]
        return best.cell, best.score, True
    listed = list_moves(work, search, 1, 24, 1.0)
    count = 1
    while count < min(most, listed) and _lag(search, count) < _SLACK:
        count += 1
    if count < listed and random_fraction(work) < 0.6:
        outsider = count + int(random_fraction(work) ** 2.5 * (listed - count))
        search.candidates[1, count] = search.candidates[1, outsider]
        count += 1
    for rank in range(count):
        node = search.candidates[1, rank].node
        position.moves[rank].node, position.moves[rank].cost = node, search.nodes[node].cost
    position.move_count = count
    cell, score, log_layouts = 0, 0.0, work.log_layouts
    for rank in range(count):
        move = search.candidates[1, rank]
        value = score_of(work, search, move, log_layouts, 1, 0.0, _HOPELESS * score)
        position.moves[rank].log_score = math.log(value)
        if value > score:
            cell, score = move.cell, value
    return cell, score, False


@inner
def _lag(search, rank):
    return search.candidates[1, rank].cost - search.candidates[1, 0].cost


@inner
def _draw_rival(work, search, rivals):
    return search.candidates[_RIVALS, int(random_fraction(work) ** 1.5 * rivals)].cell


@inner
def _look(work, search):
    deduce(work)
    if not work.unknown:
        return 1.0
    extract_features(work, search, search.trail_start)
    return evaluate(search)


@inner
def _open_safe_cells(work, search, mined):
    start, search.trail_start = search.trail_start, work.trail_end
    for position in range(start, search.trail_start):
        if work.trail[position] > 0 and work.state[work.trail[position]] == SAFE:
            _show(work, mined, work.trail[position])


@inner
def _show(work, mined, cell):
    digit = 0
    for index in range(8):
        if work.state[cell + work.around[index]] != BORDER:
            digit += mined[cell + work.around[index]]
    open_cell(work, cell, digit)
