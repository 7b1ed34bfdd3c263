"""A game's life as one pure function, for autoplay, advice and live calibration alike.

finding -> confirming -> playing -> ended -> restarting -> playing ...
               any phase that cannot go on -> asking -> back to it
"""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from minebot.playing.account import Kind
from minebot.playing.events import Outcome

PATIENCE = 5.0
"""Seconds without progress before a question is asked."""
MOST_TRIES = 5


class Phase(Enum):
    FINDING = "finding"
    CONFIRMING = "confirming"
    PLAYING = "playing"
    ENDED = "ended"
    RESTARTING = "restarting"
    ASKING = "asking"


class Do(Enum):
    WAIT = "wait"
    CONFIRM = "have the board confirmed"
    BEGIN = "begin a game"
    MOVE = "move"
    FOLLOW = "follow the board"
    CLEAR = "clear the way"
    REPORT = "report the outcome"
    RESTART = "take a step towards a new game"
    ASK_FOR_BOARD = "ask where the board is"
    ASK_TO_OPEN = "ask for a cell to be opened"
    ASK_TO_CLEAR = "ask for the board to be brought back"
    ASK_OUTCOME = "ask how the game went"
    ASK_TO_RESTART = "ask for a new game"


class State(NamedTuple):
    phase: Phase = Phase.FINDING
    tries: int = 0
    """Rounds in a row that brought no progress."""
    resumes: Phase | None = None
    """The phase that a question has interrupted."""
    was_covered: bool = False


def step(
    state: State, found: Kind, outcome: Outcome | None, waited: float, plays: bool
) -> tuple[State, Do]:
    """`waited` is the seconds since the last progress. Unless minebot `plays`, the person does."""
    phase, tries = (state.resumes, 0) if state.resumes else (state.phase, state.tries)
    was_asked, is_late = state.resumes is not None, tries > 0 and waited > PATIENCE
    is_stuck = is_late and tries >= MOST_TRIES

    def again(do: Do) -> tuple[State, Do]:
        return State(phase, tries + 1, was_covered=found is Kind.COVERED), do

    def ask(do: Do) -> tuple[State, Do]:
        return State(Phase.ASKING, resumes=phase), do

    if phase is Phase.FINDING:
        if found is Kind.NO_BOARD:
            return ask(Do.ASK_FOR_BOARD)
        return State(Phase.CONFIRMING), Do.CONFIRM
    if found is Kind.MOVED:
        return ask(Do.ASK_TO_CLEAR) if is_stuck and plays else again(Do.FOLLOW)
    if phase is Phase.CONFIRMING:
        if outcome and plays:
            return State(Phase.RESTARTING), Do.RESTART
        return (State(Phase.ENDED), Do.REPORT) if outcome else (State(Phase.PLAYING), Do.BEGIN)
    if phase is Phase.PLAYING and outcome and (outcome != "stopped" or was_asked):
        return State(Phase.ENDED), Do.REPORT
    if found is Kind.FRESH:
        return State(Phase.PLAYING), Do.BEGIN
    if found is Kind.ANSWERED:
        return State(Phase.PLAYING), Do.MOVE
    if not plays:
        return (State(phase), Do.WAIT) if found is Kind.UNCHANGED else ask(Do.ASK_TO_CLEAR)
    if phase is not Phase.PLAYING:
        if is_late:
            return ask(Do.ASK_TO_RESTART)
        return State(Phase.RESTARTING, tries + 1), Do.RESTART
    if found is Kind.UNCHANGED:
        if state.was_covered:
            return State(phase, tries), Do.MOVE
        return ask(Do.ASK_TO_OPEN) if is_stuck else again(Do.MOVE)
    if is_late:
        return ask(Do.ASK_OUTCOME if outcome else Do.ASK_TO_CLEAR)
    return again(Do.CLEAR)
