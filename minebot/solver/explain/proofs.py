"""The simplest argument for a proved cell, and the proved cell with the simplest argument."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice, product
from math import inf

from minebot.board import Board, Cell, Mask, Tile, cells_of, count_around
from minebot.core.text import counted
from minebot.solver import KNOWN_SAFE
from minebot.solver.counting import tally
from minebot.solver.counting.workspace import IMPOSSIBLE
from minebot.solver.explain.deduction import PATTERN_COST, Clue, Clues, Deducer, Deduction
from minebot.solver.explain.narration import Letters, OutOfLetters, claim, narrate
from minebot.solver.explain.refute import Refuter
from minebot.solver.explain.wording import CLUE_LETTERS, Explanation, ProofStep
from minebot.solver.odds import find_odds

_REACH, _WIDE_REACH = 48, 400
"""How many of the nearest clues are searched for one cell's proof, and for the easiest cell."""
_SEARCHES = (8, PATTERN_COST), (14, PATTERN_COST + 1), (_REACH, inf)
_MOST_TRIALS = 200
_MOST_PACKINGS = 5000
_MOST_TOTALS = 40
_HARD_CELLS_TRIED = 6
_COUNTING_COST, _SEARCH_COST = 6, 50


def prove(board: Board, cell: Cell, mine: bool, mines: Collection[Cell] = ()) -> Explanation:
    """For a cell that is known to be proved. Flags on the proved `mines` need no argument."""
    flagged = frozenset(() if board.tiles[cell] == Tile.FLAG else _flagged(board, mines))
    proof = _on_the_board(_argue(Clues(board, flagged), cell, mine), board)
    if proof.kind == "total":
        return proof
    relied_on = flagged & {near for clue in proof.clues for near in board.neighbours(clue)}
    bare = Clues(board)
    for flag in sorted(relied_on):
        evident = [clue.place for clue in bare.touching(flag) if clue.need == len(clue.cells)]
        support = Explanation("", (evident[0],)) if evident else _argue(bare, flag, mine=True)
        proof = replace(
            proof,
            clues=tuple(dict.fromkeys(proof.clues + support.clues)),
            kind="total" if support.kind == "total" else proof.kind,
        )
    return proof


def easiest(
    board: Board, wanted: Sequence[Cell], mines: Collection[Cell], near: Cell | None = None
) -> Cell:
    """The one of some proved cells that is easiest to see, and then nearest to `near`."""

    def distance(cell: Cell) -> int:
        return (cell[0] - near[0]) ** 2 + (cell[1] - near[1]) ** 2 if near else 0

    if len(wanted) == 1:
        return wanted[0]
    wanted, flagged = sorted(wanted, key=distance), _flagged(board, mines)
    basic = _basically_safe(board, flagged)
    if cell := next((cell for cell in wanted if basic[cell]), None):
        return cell
    clues = islice(Clues(board, flagged).outwards_from(*wanted), _WIDE_REACH)
    costs: dict[Cell, float] = {}
    for found in Deducer(clues).deductions():
        if costs and int(found.cost) > min(costs.values()):
            break
        costs = dict.fromkeys((found.mines | found.safe) & set(wanted), found.cost) | costs
    if not costs:
        hard = wanted[:_HARD_CELLS_TRIED]
        costs = {cell: prove(board, cell, cell in mines, mines).difficulty for cell in hard}
    return min(costs, key=lambda cell: (int(costs[cell]), distance(cell), costs[cell], cell))


def _on_the_board(proof: Explanation, board: Board) -> Explanation:
    """Cells beyond an open side cannot be shaded or lettered, so the words tell of them."""
    if not board.open_sides:
        return proof

    def shown(cells: Iterable[Cell]) -> tuple[Cell, ...]:
        return tuple(at for at in cells if 0 <= at[0] < board.height and 0 <= at[1] < board.width)

    steps = tuple(
        replace(step, mines=shown(step.mines), safe=shown(step.safe), shared=shown(step.shared))
        for step in proof.steps
    )
    labels = {cell: proof.labels[cell] for cell in shown(proof.labels)}
    if (steps, labels) != (proof.steps, proof.labels):
        steps += (ProofStep("Some of these cells lie beyond the edge, where the board may go on."),)
    return replace(proof, steps=steps, labels=labels)


def _flagged(board: Board, mines: Collection[Cell]) -> list[Cell]:
    flags = cells_of(board.showing(Tile.FLAG))
    return list(set(flags).intersection(mines)) if flags else []


def _basically_safe(board: Board, flagged: list[Cell]) -> Mask:
    """Beside a clue that has all its mines, each of them flagged, shown or evident."""
    closed = _unknown(board) | board.shown_mines
    filled = board.opened & (count_around(closed) == board.tiles)
    mines = board.shown_mines | (closed & (count_around(filled) > 0))
    for cell in flagged:
        mines[cell] = True
    return ~mines & (count_around(board.opened & (count_around(mines) == board.tiles)) > 0)


def _unknown(board: Board) -> Mask:
    return board.covered | board.showing(Tile.UNREADABLE)


def _argue(clues: Clues, cell: Cell, mine: bool) -> Explanation:
    core = None
    proof = _forwards(clues, cell)
    if proof is None:
        core = Refuter(cell, supposed_mine=not mine).few_clues(clues.outwards_from(cell))
        if core is None:
            return _by_whole_board(clues.board, cell, mine)
        proof = _by_contradiction(core, cell, mine)
    if proof:
        with suppress(OutOfLetters):
            return narrate(proof, cell)
    used = core or [clue for step in (proof.chain() if proof else ()) for clue in step.clues]
    return _by_search(cell, mine, tuple(dict.fromkeys(clue.place for clue in used)))


def _forwards(clues: Clues, cell: Cell) -> Deduction | None:
    """Most proofs are short and near, so the search widens only when it has to."""
    for reach, limit in _SEARCHES:
        near = islice(clues.outwards_from(cell), reach)
        for found in Deducer(near, uses_patterns=limit > PATTERN_COST).deductions():
            if found.cost >= limit:
                break
            if cell in found.mines or cell in found.safe:
                return found
    return None


def _by_contradiction(core: list[Clue], cell: Cell, mine: bool) -> Deduction | None:
    """Suppose the opposite. Where that is not enough, try one more supposition inside it."""
    if len(core) > len(CLUE_LETTERS):
        return None
    trials, cells = count(), sorted({other for clue in core for other in clue.cells})

    def refute(
        known: Mapping[Cell, Deduction], cell: Cell, mine: bool, may_nest: bool
    ) -> Deduction | None:
        only, none = frozenset([cell]), frozenset[Cell]()
        mines, safe = (only, none) if mine else (none, only)
        supposition = Deduction("suppose", mines=safe, safe=mines)
        known = {**known, cell: supposition}
        while next(trials) < _MOST_TRIALS:
            deducer = Deducer(core, known)
            if clash := next((d for d in deducer.deductions() if d.rule == "clash"), None):
                return Deduction("refuted", mines=mines, safe=safe, after=(supposition, clash))
            known = deducer.known
            free = [other for other in cells if may_nest and other not in known]
            lemmas = [refute(known, *trial, False) for trial in product(free, (False, True))]
            lemma = min(filter(None, lemmas), key=lambda found: found.cost, default=None)
            if lemma is None:
                break
            known |= dict.fromkeys(lemma.mines | lemma.safe, lemma)
        return None

    certain = Deducer(core)
    if last := [found for found in certain.deductions() if cell in found.mines | found.safe]:
        return last[0]
    return refute(certain.known, cell, mine, may_nest=True)


def _by_search(cell: Cell, mine: bool, clues: tuple[Cell, ...]) -> Explanation:
    step = ProofStep(
        f"No short argument shows it. Every way to satisfy the {len(clues)} framed clues"
        f" {'puts a mine on' if mine else 'leaves out'} this cell.",
        clues,
    )
    return Explanation(
        f"{claim(cell, mine)}.", clues, "contradiction", (step,), difficulty=_SEARCH_COST
    )


def _by_whole_board(board: Board, cell: Cell, mine: bool) -> Explanation:
    unknown = _unknown(board)
    places = tuple(cells_of(board.opened & (count_around(unknown) > 0)))
    chances = find_odds(replace(board, mine_count=None, assumed_mines=None)).chances
    if board.mine_count is None or chances[cell] in (0, 1):
        return _by_search(cell, mine, places)
    found, free = chances == 1, unknown & (chances > 0) & (chances < 1)
    left, letters = board.mine_count - int(found.sum()), Letters()
    clues = Clues(board, cells_of(found))
    safe = frozenset(cells_of(unknown & (chances == 0)))
    live = [clues.at(place).less(frozenset(), safe) for place in places]
    first = ProofStep(
        f"Besides the {found.sum()} known, {counted(left, 'mine is', 'mines are')} left"
        if found.any()
        else f"There {'is' if left == 1 else 'are'} {counted(left, 'mine')}",
        mines=tuple(cells_of(found & unknown)),
    )
    first = replace(first, text=f"{first.text}, in {counted(int(free.sum()), 'cell')}.")
    groups = _packing(live, cell, mine, int(free.sum()) - left if mine else left)
    if groups is None:
        last = ProofStep(_count_range(board, cell, mine, left, int(free.sum())))
    else:
        shaded = tuple(sorted(cell for clue in groups for cell in clue.cells))
        text = _count_groups(groups, letters, mine, left)
        last = ProofStep(text, tuple(clue.place for clue in groups), shared=shaded)
    return Explanation(
        f"{claim(cell, mine)}, by mine counting.",
        places,
        "total",
        (first, last),
        letters.labels,
        "mine counting",
        difficulty=_COUNTING_COST + (_COUNTING_COST if groups is None else len(groups) / 2),
    )


def _packing(clues: list[Clue], cell: Cell, mine: bool, goal: int) -> list[Clue] | None:
    """Clues apart from the cell and each other that take all the mines, or all the safe cells."""
    weights = {
        clue: len(clue.cells) - clue.need if mine else clue.need
        for clue in {clue.cells: clue for clue in reversed(clues)}.values()
        if clue.cells and cell not in clue.cells
    }

    def packings(options: list[Clue], rest: int, chosen: list[Clue]) -> Iterator[list[Clue] | None]:
        yield None if rest else sorted(chosen)
        if 0 < rest <= sum(map(weights.__getitem__, options)) and len(chosen) < len(CLUE_LETTERS):
            for index, clue in enumerate(options):
                apart = [other for other in options[index + 1 :] if not other.cells & clue.cells]
                yield from packings(apart, rest - weights[clue], [*chosen, clue])

    options = sorted(weights, key=lambda clue: (-weights[clue], len(clue.cells), clue.place))
    tried = islice(packings(options[:_REACH], goal, []), _MOST_PACKINGS)
    return next((groups for groups in tried if groups is not None), None)


def _count_groups(groups: list[Clue], letters: Letters, mine: bool, left: int) -> str:
    if not groups:
        return f"So every one of them is {'a mine' if mine else 'safe'}."
    held = sum(clue.need for clue in groups)
    text = f"{letters.clue(*groups)} needs {held} in the shaded cells."
    if len(groups) > 1:
        terms = " + ".join(str(clue.need) for clue in groups)
        text = f"{letters.clue(*groups)} share no cell, so the shaded cells hold {terms} = {held}."
    if not mine:
        return f"{text} That leaves none, so every other cell is safe."
    rest = counted(left - held, "other cell")
    return f"{text} That leaves {left - held} for the {rest}, so this cell is a mine."


def _count_range(board: Board, cell: Cell, mine: bool, left: int, cells: int) -> str:
    """How many mines the opposite would take."""
    assert board.mine_count is not None
    tiles, known = board.tiles.copy(), board.mine_count - left
    tiles[cell] = KNOWN_SAFE if mine else Tile.MINE
    totals = range(cells + 1 if cells <= _MOST_TOTALS else 0)
    fits = [total for total in totals if tally(tiles, known + total).status != IMPOSSIBLE]
    start = f"If this cell were {'safe' if mine else 'a mine'},"
    if fits and fits[0] > left:
        return f"{start} it would take at least {counted(fits[0], 'mine')} to satisfy the clues."
    if fits and fits[-1] < left:
        return f"{start} the clues would leave room for only {counted(fits[-1], 'mine')}."
    return f"{start} no way to satisfy the clues would use exactly {counted(left, 'mine')}."
