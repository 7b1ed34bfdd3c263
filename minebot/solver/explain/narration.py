"""A chain of deductions in players' words, with letters for the clues and the cells."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from minebot.board import Cell
from minebot.core.text import counted
from minebot.solver.explain.deduction import Clue, Deduction
from minebot.solver.explain.wording import (
    CELL_LETTERS,
    CLUE_LETTERS,
    Explanation,
    Kind,
    ProofStep,
    listed,
    subject,
)


class OutOfLetters(Exception):
    """An argument is too long to be told step by step."""


class Letters:
    """Gives each clue and each cell the next letter, as it is first mentioned."""

    def __init__(self) -> None:
        self.labels: dict[Cell, str] = {}
        self._capitals, self._small = iter(CLUE_LETTERS), iter(CELL_LETTERS)

    def clue(self, *clues: Clue) -> str:
        return listed(self._letter(clue.place, self._capitals) for clue in clues)

    def cells(self, cells: Iterable[Cell]) -> str:
        return listed(sorted([self._letter(cell, self._small) for cell in sorted(cells)]))

    def _letter(self, cell: Cell, letters: Iterator[str]) -> str:
        if cell not in self.labels:
            if (letter := next(letters, None)) is None:
                raise OutOfLetters
            self.labels[cell] = letter
        return self.labels[cell]


def claim(cell: Cell, mine: bool) -> str:
    return f"{subject(cell)} is {'a mine' if mine else 'safe'}"


def name_pattern(pattern: str, is_reduced: bool) -> str:
    """For example "a 1-2-1" or "a reduced 1-1"."""
    if pattern == "mine counting":
        return pattern
    return f"a {'reduced ' * is_reduced}{'hole pattern' if pattern == 'hole' else pattern}"


def narrate(proof: Deduction, cell: Cell) -> Explanation:
    """Raises OutOfLetters."""
    chain, letters = proof.chain(), Letters()
    summary, hardest = claim(cell, cell in proof.mines), None
    patterns = [step for step in chain if step.pattern]
    is_one_step = all(step.is_evident for step in chain[:-1])
    kind: Kind = "basic" if is_one_step and (patterns or len(proof.clues) < 2) else "chain"
    if any(step.rule == "refuted" for step in chain):
        kind, summary = "contradiction", f"{summary}, by contradiction"
    elif patterns:
        hardest = max(reversed(patterns), key=lambda step: step.own_cost)
        kind = "pattern" if kind == "basic" else kind
        name = name_pattern(hardest.pattern or "", hardest.is_reduced)
        link = "by" if hardest is proof else "starting from"
        summary += f", {link} {name} at {letters.clue(*_in_order(hardest))}"
    steps = tuple(_Narrator(chain, cell, letters).steps(hardest))
    clues = tuple(dict.fromkeys(clue.place for step in chain for clue in step.clues))
    pattern = (hardest.pattern, hardest.is_reduced) if hardest else (None, False)
    return Explanation(f"{summary}.", clues, kind, steps, letters.labels, *pattern, proof.cost)


def _in_order(step: Deduction) -> tuple[Clue, ...]:
    """The clues as the sentence takes them. A 1-1 starts from the one with no cell of its own."""
    return step.clues[::-1] if step.rule == "pair" and not step.mines else step.clues


class _Narrator:
    def __init__(self, chain: list[Deduction], target: Cell, letters: Letters) -> None:
        self._chain, self._target, self._letters = chain, target, letters
        self._used: dict[Deduction, set[Cell]] = {step: set() for step in chain}
        self._used[chain[-1]].add(target)
        self._supposing: dict[Deduction, set[Deduction]] = {}
        for step in chain:
            for cell, premise in step.premises.items():
                self._used[premise].add(cell)
            needed = (*step.premises.values(), *step.after)
            under = set[Deduction]().union(*(self._supposing[other] for other in needed))
            self._supposing[step] = {step} if step.rule == "suppose" else under - set(step.after)
        self._open_suppositions = 0
        self._is_one_shading = sum(len(step.clues) > 1 for step in chain) == 1

    def steps(self, named: Deduction | None) -> Iterator[ProofStep]:
        """The evident mines come first, in one breath."""
        evident = [step for step in self._chain[:-1] if step.is_evident]
        if evident:
            yield self._evident(evident)
        for step in self._in_telling_order(self._chain[-1], set(evident)):
            cells = self._used[step]
            shared = [a.cells & b.cells for a, b in zip(step.clues, step.clues[1:], strict=False)]
            intro = ""
            if step.pattern and step is not named:
                name = name_pattern(step.pattern, step.is_reduced)
                intro = f"{self._letters.clue(*_in_order(step))} make {name}. "
            yield ProofStep(
                intro + getattr(self, f"_{step.rule}")(step),
                tuple(clue.place for clue in step.clues),
                tuple(sorted(step.mines if step.rule == "row" else step.mines & cells)),
                tuple(sorted(step.safe & cells)),
                tuple(sorted({cell for part in shared for cell in part})),
                bool(self._supposing[step]),
            )

    def _in_telling_order(self, step: Deduction, told: set[Deduction]) -> Iterator[Deduction]:
        """What does not depend on a supposition is told before the supposition is made."""
        if step not in told:
            told.add(step)
            before = step.chain() if step.after else step.premises.values()
            certain = [each for each in before if self._supposing[each] <= self._supposing[step]]
            for earlier in (*certain, *step.after):
                yield from self._in_telling_order(earlier, told)
            yield step

    def _evident(self, steps: list[Deduction]) -> ProofStep:
        clues = [step.clues[0] for step in steps]
        mines = tuple(sorted({cell for clue in clues for cell in clue.cells}))
        names = self._letters.clue(*clues)
        result = "that cell is a mine" if len(mines) == 1 else "those cells are mines"
        if len(clues) > 1:
            text = f"{names} each touch only as many covered cells as they need mines, so {result}."
        else:
            text = self._filled(steps[0], result)
        return ProofStep(text, tuple(clue.place for clue in clues), mines)

    def _satisfied(self, step: Deduction) -> str:
        (clue,), name = step.clues, self._letters.clue(*step.clues)
        if clue.digit == 0:
            return f"{name} touches no mine, so {self._result(step)}."
        mines = "mine" if clue.digit == 1 else f"{clue.digit} mines"
        now = "now" if step.premises else "already"
        return f"{name} {now} has its {mines}, so {self._result(step)}."

    def _filled(self, step: Deduction, result: str | None = None) -> str:
        (clue,), name = step.clues, self._letters.clue(*step.clues)
        cells = counted(clue.need, "cell" if step.premises else "covered cell")
        room = f"{name} {'now ' * bool(step.premises)}has only {cells}"
        mines = counted(clue.need, "remaining mine" if step.is_reduced else "mine")
        return f"{room} for its {mines.removeprefix('1 ')}, so {result or self._result(step)}."

    def _pair(self, step: Deduction) -> str:
        small, big = step.clues
        a, b, shared = self._letters.clue(small), self._letters.clue(big), self._shared(small)
        own, mines = len(big.cells - small.cells), counted(small.need, "mine")
        if not own:
            why = f"{b} must put its {mines.removeprefix('1 ')} in {shared}. That satisfies {a} too"
        elif self._used[step] & step.safe:
            why = (
                f"{b} can put only {own} of its {big.need} mines outside {shared}, so"
                f" {small.need} must be in them. That satisfies {a}"
            )
        else:
            why = (
                f"{a} allows only {mines} in {self._shared(big)}. {b} needs {own} more, and has"
                f" just {counted(own, 'other cell')}"
            )
        return f"{self._reduction(step)}{why}, so {self._result(step)}."

    def _sum(self, step: Deduction) -> str:
        (one, middle, other), letters = step.clues, self._letters
        return (
            f"{self._reduction(step)}{letters.clue(one, other)} share no cell, and all their cells"
            f" touch {letters.clue(middle)}. Their {one.need} + {other.need} mines satisfy it, so"
            f" {self._result(step)}."
        )

    def _limit(self, step: Deduction) -> str:
        one, middle, other = step.clues
        a, b, c = map(self._letters.clue, step.clues)
        why = (
            f"{b} can have at most {counted(one.need, 'mine')} in the cells that it shares with"
            f" {a}, and {other.need} in those that it shares with {c}."
        )
        own = len(step.mines)
        why += f" With just {counted(own, 'other cell')}, it" if own else " With no other cell, it"
        why += f" needs them all to make {middle.need}"
        ends = [clue for clue in (one, other) if clue.cells & step.safe & self._used[step]]
        why += f". That satisfies {self._letters.clue(*ends)}" if ends else ""
        return f"{self._reduction(step)}{why}, so {self._result(step)}."

    def _row(self, step: Deduction) -> str:
        ends = self._letters.clue(step.clues[0], step.clues[-1])
        twos = self._letters.clue(*step.clues[1:-1])
        faced = ends if len(step.clues) == 3 else twos
        rule = f"In a {step.pattern}, the cells that face the {'1s' if faced is ends else '2s'}"
        rule += f" ({faced}) are mines"
        if self._used[step] & step.safe:
            rule += f". They satisfy {ends}"
        return f"{self._reduction(step)}{rule}, so {self._result(step)}."

    def _suppose(self, step: Deduction) -> str:
        (cell,), also = step.mines | step.safe, "also " * self._open_suppositions
        self._open_suppositions += 1
        return f"Suppose {also}that {self._cells({cell})} is {'a mine' if step.mines else 'safe'}."

    def _clash(self, step: Deduction) -> str:
        first, last = step.clues[0], step.clues[-1]
        a, b = self._letters.clue(first), self._letters.clue(last)
        if first is not last:
            own = len(last.cells - first.cells)
            rest = f"only {counted(own, 'other cell')}" if own else "no other cell"
            return (
                f"{self._reduction(step)}But {a} allows only {counted(first.need, 'mine')} in"
                f" {self._shared(last)}, and {b}, which needs {last.need}, has {rest}."
            )
        if first.need < 0:
            return f"But then {a}, a {first.digit}, touches {first.digit - first.need} mines."
        room = len(first.cells) + first.digit - first.need
        left = f"room for only {counted(room, 'mine')}" if room else "no room for a mine"
        return f"But then {a}, a {first.digit}, has {left}."

    def _refuted(self, step: Deduction) -> str:
        self._open_suppositions -= 1
        return f"That cannot be, so {self._result(step)}."

    def _shared(self, other: Clue) -> str:
        if self._is_one_shading:
            return "the shaded cells"
        return f"the cells that it shares with {self._letters.clue(other)}"

    def _reduction(self, step: Deduction) -> str:
        letters = self._letters
        if step.is_reduced:
            needs = listed(f"{letters.clue(clue)} needs {clue.need}" for clue in _in_order(step))
            if len({clue.need for clue in step.clues}) == 1:
                needs = f"{letters.clue(*_in_order(step))} each need {step.clues[0].need}"
            which = "known and supposed" if self._supposing[step] else "known"
            return f"Less the {which} mines, {needs}. "
        return ""

    def _result(self, step: Deduction) -> str:
        parts = []
        for cells, one, many in (step.mines, "a mine", "mines"), (step.safe, "safe", "safe"):
            if used := cells & self._used[step]:
                verb = f"is {one}" if len(used) == 1 else f"are {many}"
                parts.append(f"{self._cells(used)} {verb}")
        return " and ".join(parts)

    def _cells(self, cells: Iterable[Cell]) -> str:
        return "this cell" if set(cells) == {self._target} else self._letters.cells(cells)
