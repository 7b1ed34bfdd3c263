"""Autoplay, from finding the board to the last result."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from minebot.board import Tile
from minebot.brain import warm_up
from minebot.core.settings import key_name
from minebot.core.text import counted
from minebot.desktop.brake import Brake
from minebot.desktop.system import open_desktop
from minebot.errors import Interrupted, MinebotError
from minebot.eyes import Observation, SearchOptions
from minebot.hands import Hands
from minebot.loop import Loop
from minebot.playing.autoplayer import Autoplayer
from minebot.playing.events import Listener, Result
from minebot.playing.tactics import RuleOptions
from minebot.playing.tracker import BoardTracker
from minebot.playing.trust import has_played_in, is_games_own
from minebot.workflows.consent import ConsentOptions, ask_about, controlling, count_down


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
    desktop = open_desktop()
    with controlling(desktop, run.consent, run.say) as hands:
        tracker = BoardTracker(desktop, search, run.say, hands.brake.sleep)
        tracker.wait_for_board(search.wait)
        autoplay(run, tracker, hands)


def autoplay(run: Run, tracker: BoardTracker, hands: Hands) -> None:
    """Play the board that `tracker` has found."""
    brake, seen = hands.brake, tracker.look()
    tracker.commit()
    _refuse_clashing_keys(seen, brake)
    _check_rules(seen, run)
    warm_up(run.rules.rules_for(seen.board, seen.skin), run.rules.strategy, run.say)
    brake.idle(0)  # the person may have stopped us while we compiled
    run.say(_describe(seen))
    if seen.skin.is_unnamed:
        _confirm(seen, hands, "No skin knows this game")
    elif not run.consent.yes and _may_be_a_picture(seen, tracker):
        _confirm(seen, hands, "This may be only a picture of a finished game")
    elif not run.consent.yes:
        count_down(brake)
    # The person had time to move the window, and we click only a board that we have just seen.
    tracker.wait_for_board(tracker.search.wait)
    loop = Loop(run.listeners, run.rules.strategy)
    try:
        player = Autoplayer(tracker, hands, run.rules, run.flag_mines, run.fast, run.delay)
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


def _refuse_clashing_keys(seen: Observation, brake: Brake) -> None:
    controls = seen.skin.controls
    chords = [
        gesture for gesture in controls.restart + controls.dismiss if isinstance(gesture, str)
    ]
    pressed = {key_name(key) for chord in chords for key in chord.split("+")}
    for option, key in (("--panic-key", brake.panic_key), ("--pause-key", brake.pause_key)):
        if key in pressed:
            raise MinebotError(
                f"minebot itself presses {key.upper()} in this game: choose another {option}."
            )


def _confirm(seen: Observation, hands: Hands, doubt: str) -> None:
    agree, cancel = hands.brake.pause_key.upper(), hands.brake.panic_key.upper()
    prompt = (
        f"{doubt}. Press {agree} if the outlined grid is the game, and minebot will play it."
        f" {cancel} cancels, and later stops play."
    )
    if not ask_about(seen.grid, seen.frame, hands.brake, prompt):
        raise MinebotError(
            f"{doubt}, and the board was not confirmed, so no input was sent: start again, and"
            f" press {agree}."
        )
    hands.trust(clicks=True)
