import itertools

import pytest

from minebot.playing.account import Kind
from minebot.playing.machine import PATIENCE, Do, Phase, State, step

LATE = PATIENCE + 1

# Who clicks, the phase, the tries, the finding, the outcome; the next phase, and what is done.
TABLE = """
bot    FINDING    0 NO_BOARD  -       ASKING     ASK_FOR_BOARD
bot    FINDING    0 FRESH     -       CONFIRMING CONFIRM
bot    CONFIRMING 0 UNCHANGED -       PLAYING    BEGIN
bot    CONFIRMING 0 UNCHANGED lost    RESTARTING RESTART
person CONFIRMING 0 UNCHANGED lost    ENDED      REPORT
bot    PLAYING    0 ANSWERED  -       PLAYING    MOVE
bot    PLAYING    0 ANSWERED  won     ENDED      REPORT
bot    PLAYING    0 COVERED   lost    ENDED      REPORT
bot    PLAYING    0 MOVED     -       PLAYING    FOLLOW
bot    PLAYING    9 MOVED     -       ASKING     ASK_TO_CLEAR
bot    PLAYING    0 FRESH     -       PLAYING    BEGIN
bot    PLAYING    0 UNCHANGED -       PLAYING    MOVE
bot    PLAYING    9 UNCHANGED -       ASKING     ASK_TO_OPEN
bot    PLAYING    0 COVERED   -       PLAYING    CLEAR
bot    PLAYING    9 COVERED   -       ASKING     ASK_TO_CLEAR
bot    PLAYING    9 CHANGED   -       ASKING     ASK_TO_CLEAR
bot    PLAYING    0 COVERED   stopped PLAYING    CLEAR
bot    PLAYING    9 COVERED   stopped ASKING     ASK_OUTCOME
person PLAYING    0 UNCHANGED -       PLAYING    WAIT
person PLAYING    0 COVERED   -       ASKING     ASK_TO_CLEAR
bot    ENDED      0 UNCHANGED -       RESTARTING RESTART
bot    ENDED      0 COVERED   -       RESTARTING RESTART
bot    RESTARTING 1 FRESH     -       PLAYING    BEGIN
bot    RESTARTING 9 COVERED   -       ASKING     ASK_TO_RESTART
person ENDED      0 UNCHANGED -       ENDED      WAIT
person ENDED      0 FRESH     -       PLAYING    BEGIN
person ENDED      0 ANSWERED  -       PLAYING    MOVE
"""


@pytest.mark.parametrize("row", TABLE.strip().splitlines(), ids=lambda row: " ".join(row.split()))
def test_transitions(row):
    who, phase, tries, found, outcome, then, do = row.split()
    state = State(Phase[phase], int(tries))
    after, done = step(state, Kind[found], outcome.strip("-") or None, LATE, who == "bot")
    assert (after.phase, done) == (Phase[then], Do[do])


def test_a_question_returns_to_the_phase_that_it_interrupted():
    asking, _ = step(State(Phase.RESTARTING, 9), Kind.COVERED, None, LATE, True)
    assert step(asking, Kind.COVERED, None, LATE, True) == (State(Phase.RESTARTING, 1), Do.RESTART)


def test_an_outcome_that_nobody_could_tell_is_reported_as_unknown():
    asking, _ = step(State(Phase.PLAYING, 9), Kind.COVERED, "stopped", LATE, True)
    assert step(asking, Kind.COVERED, "stopped", LATE, True)[1] is Do.REPORT


def every_input(plays):
    for phase, found, outcome, tries in itertools.product(
        set(Phase) - {Phase.ASKING}, Kind, (None, "won", "lost", "stopped"), (0, 9)
    ):
        yield phase, found, step(State(phase, tries), found, outcome, LATE, plays)[1]


def test_advice_is_never_told_to_send_input():
    assert not {Do.CLEAR, Do.RESTART} & {do for *_, do in every_input(plays=False)}


def test_after_an_ending_only_a_fresh_board_begins_a_game():
    ended = Phase.ENDED, Phase.RESTARTING
    kinds = {found for phase, found, do in every_input(True) if phase in ended and do is Do.BEGIN}
    assert kinds == {Kind.FRESH}


def test_clicks_that_only_bring_up_a_dialog_end_in_a_question():
    state, done = State(Phase.PLAYING), []
    for second, found in enumerate([Kind.COVERED, Kind.UNCHANGED] * 10):
        waited = second * (state.tries > 1)  # the follower starts the clock at the first try
        state, do = step(state, found, None, waited, True)
        done.append(do)
    assert Do.ASK_TO_CLEAR in done
