"""Autoplay, from finding the board to the last result."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count

from minebot.board import Tile
from minebot.brain import warm_up
from minebot.core.text import counted
from minebot.desktop.system import using_desktop
from minebot.errors import Interrupted, MinebotError
from minebot.eyes import Observation, SearchOptions
from minebot.hands import Hands
from minebot.loop import Loop
from minebot.playing.autoplayer import Autoplayer
from minebot.playing.events import Listener, Result
from minebot.playing.tactics import RuleOptions
from minebot.playing.tracker import BoardTracker
from minebot.playing.trust import has_played_in, is_games_own, with_program
from minebot.skins.model import Skin
from minebot.skins.store import load_skins, save_skin
from minebot.workflows.consent import (
    Asking,
    ConsentOptions,
    agree_on_board,
    controlling,
    count_down,
    find_or_drag,
)

_OFFER_SECONDS = 15


@dataclass(frozen=True)
class Run:
    """What the person asked for, and where it is told. `finish` gets the results, come what may."""

    games: int
    rules: RuleOptions
    consent: ConsentOptions
    say: Callable[[str], None]
    listeners: Sequence[Listener]
    finish: Callable[[list[Result]], None]
    flag_mines: bool = False
    delay: float = 0
    fast: bool = False
    note_if_classic: str | None = None


def play_on_screen(search: SearchOptions, run: Run) -> None:
    with (
        using_desktop(run.say, plays=True) as desktop,
        controlling(desktop, run.consent, run.say) as hands,
    ):
        tracker = BoardTracker(desktop, search, run.say, hands.brake.sleep)
        find_or_drag(tracker, hands.brake, not run.consent.yes)
        try:
            autoplay(run, tracker, hands)
        finally:
            _offer_to_keep(tracker.reader.skin, hands, run)


def autoplay(run: Run, tracker: BoardTracker, hands: Hands) -> None:
    """Play the board that `tracker` has found."""
    brake, seen = hands.brake, tracker.look()
    hands.check_keys(seen.skin.controls.restart + seen.skin.controls.dismiss)
    _check_rules(seen, run)
    rules = run.rules
    warm_up(rules.rules_for(seen.board, seen.skin), rules.strategy, run.say, rules.style)
    brake.idle(0)  # the person may have stopped us while we compiled
    run.say(_describe(seen))
    if seen.skin.is_unnamed:
        agree_on_board(tracker, hands, "No skin knows this game")
    elif not run.consent.yes and _may_be_a_picture(seen, tracker):
        agree_on_board(tracker, hands, "This may be only a picture of a finished game")
    elif not run.consent.yes:
        count_down(brake)
    tracker.commit()
    # The person had time to move the window, and we click only a board that we have just seen.
    tracker.wait_for_board(tracker.search.wait)
    loop = Loop(run.listeners, run.rules.strategy)
    try:
        # Even with --yes, a game that had to be confirmed has somebody there to ask.
        person = Asking(tracker, hands) if seen.skin.is_unnamed or not run.consent.yes else None
        player = Autoplayer(tracker, hands, run.rules, run.flag_mines, run.fast, run.delay, person)
        loop.run(player, run.games)
        with contextlib.suppress(Interrupted):
            player.tidy_up()
    finally:
        run.finish(loop.results)
    if abandoned := sum(result.outcome == "stopped" for result in loop.results):
        raise MinebotError(
            f"{counted(abandoned, 'game was', 'games were')} left unfinished, as another board"
            " appeared in mid-game: leave the game alone while minebot plays."
        )


def _may_be_a_picture(seen: Observation, tracker: BoardTracker) -> bool:
    """A finished board cannot answer a click, and starting another takes a key."""
    grid = seen.grid
    window = tracker.desktop.windows.at(grid.box.centre)
    if window is None or seen.state not in ("won", "lost"):
        return False
    return not (is_games_own(window, grid, seen.skin) or has_played_in(window, grid))


def _describe(seen: Observation) -> str:
    board = seen.board
    if board.mine_count is not None:
        total = counted(board.mine_count, "mine")
    elif seen.state in ("won", "lost") and seen.skin.counters:
        total = "a finished game"  # whose counter says nothing, though the next game's will
    elif board.assumed_mines is not None:
        total = f"{board.assumed_mines} mines assumed (--mines makes it certain)"
    else:
        total = "mine total unknown (--mines gives it)"
    name = "the built-in game" if seen.skin.name in ("minebot", "minebot-flags") else seen.skin.name
    return f"Found {name}: {board.width}x{board.height}, {total}."


def _check_rules(seen: Observation, run: Run) -> None:
    """One game seeks the mines that the other avoids, so the wrong rules throw a game away."""
    skin = seen.skin
    rules = run.rules.rules_for(seen.board, skin).name
    shows_found_mines = bool(skin.tiles & {Tile.RED, Tile.BLUE})
    if rules != skin.rules and shows_found_mines != (rules == "flags"):
        raise MinebotError(
            f"The skin {skin.name} is for {skin.rules} rules, so nothing was clicked: leave out"
            f" --rules {rules}, or teach this game with `minebot calibrate NAME --rules {rules}`."
        )
    if rules == "classic" and run.note_if_classic:
        run.say(run.note_if_classic)
    if rules == "flags" and run.rules.style == "efficient":
        run.say("Flags has no chords, so --style efficient does nothing.")


def _offer_to_keep(skin: Skin, hands: Hands, run: Run) -> None:
    """A game that was learnt while playing need not be learnt again."""
    brake = hands.brake
    if (
        skin.origin
        or not hands.is_attached
        or not (skin.is_usable and 0 in skin.tiles)
        or brake.is_pulled
        or run.consent.yes
    ):
        return
    taken = load_skins()
    stem = "my-game" if skin.is_unnamed else skin.name
    name = next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in taken)
    brake.release_mouse()
    prompt = f"Press {brake.pause_key.upper()} to keep what was learnt, as the skin {name}."
    if brake.await_answer([brake.pause_key], _OFFER_SECONDS, prompt):
        file = save_skin(with_program(replace(skin, name=name), hands.window))
        run.say(f"Saved the skin {name} in {file}")
