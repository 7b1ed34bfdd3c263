"""The last check of `minebot doctor`: the real eyes, hands and panic key, on a game of our own."""

from __future__ import annotations

import sys
from collections.abc import Callable

from minebot.board import Tile
from minebot.core.controls import Action
from minebot.core.text import counted
from minebot.desktop.ports import Desktop
from minebot.errors import MinebotError, Stopped
from minebot.eyes import SearchOptions
from minebot.hands import Hands, Trust
from minebot.playing.tracker import BoardTracker
from minebot.skins.store import pick_skins
from minebot.workflows.consent import ConsentOptions, controlling
from minebot.workflows.own_game import own_game

_GAME = ("--level", "beginner", "--seed", "1")
_CELL = 4, 4
_CLICK_SECONDS, _KEY_SECONDS, _PERSON_SECONDS = 5, 3, 20


def try_out(desktop: Desktop, panic_key: str | None, say: Callable[[str], None]) -> str:
    """What was shown to work. Raises with the step that did not."""
    search = SearchOptions(pick_skins("minebot", None), may_guess=False)
    say("Now a trial with one click: let go of the mouse.")
    with (
        controlling(desktop, ConsentOptions(yes=True, panic_key=panic_key), say) as hands,
        own_game(_GAME, desktop, search, say, hands.brake.sleep) as (_, tracker),
    ):
        tracker.commit()
        opened = _click_once(tracker, hands)
        return f"read a 9x9 game, opened {opened}, and {_hear_panic_key(hands)}"


def _click_once(tracker: BoardTracker, hands: Hands) -> str:
    hands.attach(tracker.reader.grid, tracker.reader.skin.controls)
    hands.park()
    board = tracker.settle(lambda _: 0.5, _CLICK_SECONDS).board
    if board.tiles.shape != (9, 9) or not board.covered.all() or board.mine_count != 10:
        raise MinebotError(
            "The new game was misread: turn off any colour filter or magnifier, and try again."
        )
    # The click that brings a window forward need not reach it.
    for tries in "one click", "a second click":
        hands.perform(Action("open", _CELL))
        hands.park()
        seen = tracker.settle(
            lambda seen: 0.2 if seen.board.opened[_CELL] else _CLICK_SECONDS, _CLICK_SECONDS
        )
        if seen.board.opened[_CELL]:
            opened = f"{counted(int(seen.board.opened.sum()), 'cell')} with {tries}"
            break
    else:
        raise MinebotError(
            "The click did not reach its cell: close any program that remaps or guards the mouse,"
            " and try again."
        )
    if seen.board.count(Tile.UNREADABLE):
        raise MinebotError(
            "The opened cells cannot be read: turn off any colour filter, and try again."
        )
    return opened


def _hear_panic_key(hands: Hands) -> str:
    """Only a person's press shows that the key needs no Fn, so we send it only with none there."""
    brake = hands.brake
    key, is_attended = brake.panic_key, bool(sys.stdin and sys.stdin.isatty())
    name = brake.panic_name
    if brake.shortcut is not None and not (name and is_attended):
        return f"has {name} as its panic key" if name else "has no panic key"
    brake.release_mouse()
    try:
        if is_attended:
            brake.say(f"Press the panic key, {name}. You have {_PERSON_SECONDS} s.")
        else:
            hands.raise_trust(Trust.KEYS)
            hands.press_keys(key)
        brake.idle(_PERSON_SECONDS if is_attended else _KEY_SECONDS)
    except Stopped:
        if not brake.was_panic_key:
            raise
        return f"heard {name}" + ("" if is_attended else ", which minebot sent itself")
    raise MinebotError(
        f"The game was read and clicked, but {name} was not heard: on a laptop try it with"
        " Fn, on a Mac turn off the terminal's Secure Keyboard Entry, or choose another"
        " --panic-key."
    )
