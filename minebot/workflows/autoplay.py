"""Autoplay, from finding the board to the last result."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from minebot.board import Tile
from minebot.brain import warm_up
from minebot.core.settings import is_first_time
from minebot.core.text import counted
from minebot.desktop.brake import Question
from minebot.desktop.opening import using_desktop
from minebot.desktop.ports import Window
from minebot.display.overlay import overlay_here
from minebot.errors import Interrupted, MinebotError
from minebot.eyes import Observation, SearchOptions
from minebot.hands import Hands
from minebot.loop import Loop
from minebot.playing.autoplayer import Autoplayer
from minebot.playing.events import Listener, Result
from minebot.playing.follower import Transition
from minebot.playing.tactics import RuleOptions
from minebot.playing.tracker import BoardTracker
from minebot.playing.trust import is_listed, with_program
from minebot.skins.model import Skin
from minebot.skins.store import free_name, save_skin
from minebot.workflows.commentary import Commentary
from minebot.workflows.consent import (
    Asking,
    ConsentOptions,
    agree_on_board,
    controlling,
    count_down,
)
from minebot.workflows.remote import remote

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
    trace: Callable[[Transition], None] | None = None
    shows_reasons: bool = False


def play_on_screen(search: SearchOptions, run: Run) -> None:
    with (
        using_desktop(run.say, plays=True) as desktop,
        controlling(desktop, run.consent, run.say) as hands,
    ):
        tracker = BoardTracker(desktop, search, run.say, hands.brake.sleep)
        with overlay_here() if run.shows_reasons else contextlib.nullcontext() as overlay:
            autoplay(run, tracker, hands, Commentary(overlay, run.rules.style) if overlay else None)


def autoplay(
    run: Run, tracker: BoardTracker, hands: Hands, commentary: Commentary | None = None
) -> None:
    """Play the board that `tracker` has found, or will."""

    def person() -> Asking | None:
        """Even with --yes, a game that is new to minebot has somebody there to confirm it."""
        is_new = tracker.has_board and tracker.reader.skin.is_unnamed
        return Asking(tracker, hands.brake) if is_new or not run.consent.yes else None

    player = Autoplayer(
        tracker, hands, run.rules, person, flag_mines=run.flag_mines, fast=run.fast, delay=run.delay
    )
    player.trace, tracker.may_ask = run.trace, not run.consent.yes
    if commentary:
        player.before_acting = lambda seen, analysis: commentary.show_turn(
            seen, analysis, player.clicker.delay, hands.brake.sleep
        )
    if window := remote():
        window.follow("delay", player.set_delay)
    player.start(lambda: _get_consent(run, tracker, hands))
    watchers: list[Listener | None] = [commentary, window]
    loop = Loop([*run.listeners, *filter(None, watchers)], run.rules.strategy)
    try:
        loop.run(player, run.games)
        with contextlib.suppress(Interrupted):
            player.tidy_up()
    finally:
        run.finish(loop.results)
        _offer_to_keep(player.skin, hands, run, any(each.outcome == "won" for each in loop.results))
    if unfinished := [result for result in loop.results if result.outcome == "stopped"]:
        raise MinebotError(
            f"{counted(len(unfinished), 'game has', 'games have')} no known outcome, as"
            f" {unfinished[0].evidence}: leave the game alone while minebot plays, and"
            " answer if it asks."
        )


def _get_consent(run: Run, tracker: BoardTracker, hands: Hands) -> None:
    brake, seen, rules = hands.brake, tracker.read(), run.rules
    hands.check_keys(seen.skin.controls.gestures)
    _check_rules(seen, run)
    warm_up(rules.rules_for(seen.board, seen.skin), rules.strategy, run.say, rules.style)
    brake.idle(0)  # the person may have stopped us while we compiled
    run.say(_describe(seen, tracker.desktop.windows.at(seen.grid.box.centre)))
    if not run.consent.is_own_game and is_first_time("best-times"):
        run.say("minebot's wins may enter this game's own list of best times, under your name.")
    if side := tracker.doubted_side:
        agree_on_board(tracker, hands, f"Check that the board ends at its {side} edge")
    elif seen.skin.is_unnamed:
        agree_on_board(tracker, hands, "This game is new to minebot")
    elif not (run.consent.yes or run.consent.is_own_game):
        count_down(brake)
    tracker.commit()


def _describe(seen: Observation, window: Window | None) -> str:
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
    if window and window.program and seen.skin.programs and not is_listed(window, seen.skin):
        name = f"a game that looks like {name}"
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


def _offer_to_keep(skin: Skin, hands: Hands, run: Run, has_won: bool) -> None:
    """A game that was learnt while playing need not be learnt again.

    In minebot's window only Stop ends play, and nothing is asked after that. There a win will do.
    """
    brake = hands.brake
    if skin.origin or not (skin.is_usable and 0 in skin.tiles) or run.consent.yes:
        return
    name = free_name("my-game" if skin.is_unnamed else skin.name)
    brake.release_mouse()
    prompt = f"Press {brake.pause_key.upper()} to keep what was learnt, as the skin {name}."
    question = Question("Shall minebot remember this game?", {brake.pause_key: "Remember it"})
    if brake.is_pulled:
        is_wanted = has_won and skin.is_unnamed and bool(remote())
    else:
        keys = [brake.pause_key]
        is_wanted = bool(brake.await_answer(keys, _OFFER_SECONDS, prompt, question=question))
    if is_wanted:
        file = save_skin(with_program(replace(skin, name=name), hands.game.window))
        run.say(f"Saved the skin {name} in {file}")
