"""One round of the state machine's work, on pictures alone."""

from dataclasses import replace

from minebot.brain import analyze
from minebot.core.controls import Action
from minebot.playing.account import Account, Capture, Position
from minebot.playing.findings import examine
from minebot.playing.outcome import outcome_of


def account_of(reader, frame, *clicks, **facts):
    """After these clicks on the board in `frame`. With none, a person plays."""
    seen = reader.read(frame)
    sent = tuple(Action("open", cell) for cell in clicks)
    account = Account(Position.of(reader, seen), analyze(seen.board), sent, None, frame)
    return replace(account, is_shared=not clicks, **facts)


def concluded(account, window, dialog=None):
    """What is found in a window at rest, and the verdict if there is one."""
    capture = Capture(window, window, dialog)
    found = examine(account, capture)
    return found, outcome_of(account, capture, found)
