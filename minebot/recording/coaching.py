"""What a person can learn from a classic game: where time and clicks went, and what to practise."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import dist
from statistics import median
from typing import NamedTuple

from minebot.board import Cell, Tile, name_cell
from minebot.core.text import counted
from minebot.display.feedback import RatedMove
from minebot.recording.model import Game
from minebot.recording.moves import analysis_of
from minebot.solver.explain import easiest, name_pattern

Costs = dict[str, float]
"""The seconds that each topic cost."""

_SHOWN = 3
_SHORTEST_PAUSE = 0.5
_CLOSE = 3
_PAUSES_STUDIED = 12
_SECONDS_PER_RISK = 30
"""What a mistake is taken to cost, for each unit of risk, to rank it beside lost time."""
_DRILLS = {name: name for name in ("1-1", "1-2", "1-2-1", "1-2-2-1", "hole")}
_DRILLS["mine counting"] = "counting"
_LESSONS = {
    "basic": "Scanning for clues that already have all their mines.",
    "reduction": "Taking known mines off a clue: `minebot game --drill reduction`.",
    "longer": "Longer chains of logic: `minebot game --no-guess` always has one to find.",
    "guess": "Guessing sooner once nothing is left to prove.",
    "worse guess": "Choosing the safer guess: `minebot advise --overlay` shows the odds.",
    "chords": "Chording (a click on a number whose mines are flagged) where it opens"
    " several cells for one flag or none.",
    "flags": "Planting only the flags that you will chord with.",
    "idle": "Clicking only where something will open.",
}


@dataclass(frozen=True)
class Remark:
    text: str
    step: int | None = None
    """The moment that it is about, from 0."""
    cell: Cell | None = None
    """The safe cell that it names."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Section:
    title: str
    remarks: Sequence[Remark]


class Pace(NamedTuple):
    three_bv: int
    solved: int
    seconds: float
    clicks: int
    clicks_are_estimated: bool
    """Where only the screen was watched, clicks that changed nothing cannot be counted."""
    zini: int
    wasted_clicks: int | None
    """The clicks beyond the ZiNi of the part that was cleared. None where they are estimated."""

    @property
    def per_second(self) -> float | None:
        return self.solved / self.seconds if self.seconds else None

    @property
    def efficiency(self) -> float | None:
        return self.solved / self.clicks if self.clicks else None


def coach(game: Game, plays: Sequence[RatedMove | None], pace: Pace | None) -> list[Section]:
    costs: Costs = defaultdict(float)
    inferred = " (inferred from the boards)" * game.was_watched
    sections = [
        Section("Longest pauses", list(_pauses(game, plays, costs))[:_SHOWN]),
        Section(f"Patterns missed{inferred}", list(_missed(game, plays, costs))[: 2 * _SHOWN]),
        Section("Wasted clicks", list(_clicks(game, pace, costs)) if pace else []),
    ]
    dearest = sorted(costs, key=lambda topic: -costs[topic])[:_SHOWN]
    lessons = [Remark(_lesson(topic)) for topic in dearest]
    return [section for section in (Section("To practise", lessons), *sections) if section.remarks]


def _lesson(topic: str) -> str:
    if topic in _LESSONS:
        return _LESSONS[topic]
    name = topic.capitalize() if topic == "mine counting" else f"The {topic} pattern"
    return f"{name}: `minebot game --drill {_DRILLS[topic]}`."


def _findable(game: Game, step: int, play: RatedMove | None) -> tuple[str, str, Cell | None]:
    """What there was to find near the next click, or else anywhere: topic, words and cell."""
    analysis = analysis_of(game.moments[step])
    if analysis is None or not analysis.safe:
        return "guess", "nothing was proved safe", None
    near = play.cell if play else game.moments[step].last_move
    close = [cell for cell in analysis.safe if near and dist(cell, near) < _CLOSE]
    cells = [near] if near and near in close else close or analysis.safe
    cell = easiest(analysis.board, cells, analysis.mines, near)
    why = analysis.explain(cell)
    if why.pattern:
        topic, means = why.pattern, name_pattern(why.pattern, why.is_reduced)
        topic = topic if topic in _DRILLS else "reduction" if why.is_reduced else "longer"
    elif why.kind == "contradiction":
        topic, means = "longer", "a contradiction"
    elif any(len(step.clues) == 3 and step.shared for step in why.steps):
        topic, means = "longer", "three clues together"
    else:
        topic, means = "basic", "a satisfied clue"
    return topic, f"{means} proved {name_cell(cell)} safe", cell


def _pauses(game: Game, plays: Sequence[RatedMove | None], costs: Costs) -> Iterator[Remark]:
    """A click's time ends the look at its board, and a watched board's time begins it."""
    moments = game.moments
    gaps = {
        step - game.was_watched: moments[step].seconds - moments[step - 1].seconds
        for step in range(1, len(moments))
        if moments[step - 1].state == "playing" or not game.was_watched
    }
    gaps = {step: gap for step, gap in gaps.items() if moments[step].state == "playing"}
    usual = median(gaps.values()) if gaps else 0
    for step in sorted(gaps, key=lambda step: -gaps[step])[:_PAUSES_STUDIED]:
        if gaps[step] >= max(2 * usual, _SHORTEST_PAUSE):
            topic, words, cell = _findable(game, step, plays[step])
            costs[topic] += gaps[step] - usual
            yield Remark(f"{gaps[step]:.1f} s at step {step + 1}: {words}.", step, cell)


def _missed(game: Game, plays: Sequence[RatedMove | None], costs: Costs) -> Iterator[Remark]:
    mistakes = [(step, play) for step, play in enumerate(plays) if play and play.is_mistake]
    for step, play in sorted(mistakes, key=lambda mistake: -mistake[1].risk):
        topic, words, cell = _findable(game, step, play)
        is_needless = play.mark == "needless guess"
        costs[topic if is_needless else "worse guess"] += _SECONDS_PER_RISK * play.risk
        if is_needless and topic != "guess":
            deed = f"took a risk of {play.risk:.0%}" if play.risk < 1 else "opened a proved mine"
            yield Remark(f"Step {step + 1}: you {deed}, but {words}.", step, cell)


def _clicks(game: Game, pace: Pace, costs: Costs) -> Iterator[Remark]:
    if not pace.wasted_clicks:
        return
    done = [
        (step, *action) for step, moment in enumerate(game.moments) for action in moment.actions
    ]
    board = game.moments[0].board
    chorded = {near for _, kind, cell in done if kind == "chord" for near in board.neighbours(cell)}
    flags = sum(kind == "mark" and cell not in chorded for _, kind, cell in done)
    chords = sorted(_missed_chords(game), reverse=True)
    saved, idle = sum(saving for saving, _, _ in chords), max(pace.clicks - len(done), 0)
    yield Remark(f"You took {pace.clicks} clicks, {pace.wasted_clicks} more than ZiNi.")
    for topic, count, words in (
        ("idle", idle, f"{counted(idle, 'click')} changed nothing."),
        ("flags", flags, f"{counted(flags, 'click')} went on flags that no chord used."),
        ("chords", saved, f"Missed chords would have saved {counted(saved, 'click')}."),
    ):
        if count:
            costs[topic] += count * pace.seconds / pace.clicks
            yield Remark(words)
    for saving, step, clue in chords[:_SHOWN]:
        words = f"a chord at {name_cell(clue)} would have saved {counted(saving, 'click')}"
        yield Remark(f"Step {step + 1}: {words}.", step)


def _missed_chords(game: Game) -> Iterator[tuple[int, int, Cell]]:
    """The clicks saved, the step and the clue, for chords whose mines were proved at the time."""
    opens = [
        (step, cell)
        for step, moment in enumerate(game.moments)
        for kind, cell in moment.actions
        if kind == "open"
    ]
    to_come = {cell for _, cell in opens}
    for step, cell in opens:
        board = game.moments[step].board
        analysis = analysis_of(game.moments[step]) if cell in to_come else None
        options = []
        for clue in board.neighbours(cell):
            around = set(board.neighbours(clue))
            mines = around.intersection(analysis.mines) if analysis else set()
            if analysis and board.tiles[clue] == len(mines) > 0:
                flags = sum(board.tiles[mine] != Tile.FLAG for mine in mines)
                options.append((len(around & to_come) - 1 - int(flags), clue))
        saving, clue = max(options, default=(0, cell))
        to_come -= set(board.neighbours(clue)) if saving > 0 else {cell}
        if saving > 0:
            yield saving, step, clue
