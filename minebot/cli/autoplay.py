"""One run of autoplay, as `play` and `demo` both tell it."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from pathlib import Path

from minebot.board import Tile
from minebot.cli import options
from minebot.cli.live import warm_up_for
from minebot.cli.output import print_json, tell
from minebot.cli.replay import tell_of_recording
from minebot.desktop.brake import Brake
from minebot.errors import Interrupted, MinebotError
from minebot.events import Event, GameEnded, Listener, Notice, Result
from minebot.hands import Hands
from minebot.loop import Loop
from minebot.playing.autoplayer import Autoplayer
from minebot.playing.lookout import Lookout
from minebot.playing.position import Sight
from minebot.playing.tactics import Thinking
from minebot.playing.trust import has_played_in, is_games_own
from minebot.recording import Recorder
from minebot.settings import key_name
from minebot.text import counted

_COUNTDOWN_SECONDS = 3
_CONSENT_SECONDS = 60


@dataclass(frozen=True)
class Run:
    games: int
    thinking: Thinking
    flag_mines: bool
    delay: float
    record: Path | None
    no_record: bool
    as_json: bool
    yes: bool
    command: str = "play"
    fast: bool = False


def autoplay(run: Run, lookout: Lookout, hands: Hands) -> None:
    """Play the board that `lookout` has found. The summary comes however the run ends."""
    brake, sight = hands.brake, lookout.look()
    lookout.sleep, hands.delay = brake.idle, run.delay
    lookout.commit()
    _refuse_clashing_keys(sight, brake)
    _check_rules(sight, run.thinking)
    warm_up_for(sight, run.thinking, tell)
    brake.idle(0)  # the person may have stopped us while we compiled
    tell(_describe(sight))
    if lookout.is_improvised:
        _confirm(sight, brake, "No skin knows this game")
        hands.trust(clicks=True)
    elif not run.yes and _may_be_a_picture(sight, lookout):
        _confirm(sight, brake, "This may be only a picture of a finished game")
        hands.trust(clicks=True)
    elif not run.yes:
        _count_down(brake)
    # The person had time to move the window, and we click only a board that we have just seen.
    lookout.wait_for_board(lookout.looking.wait)
    with Recorder(run.record, run.command, tell) as recorder:
        listeners: list[Listener] = [_narrate] if run.no_record else [_narrate, recorder]
        loop = Loop(listeners, run.thinking.strategy)
        try:
            player = Autoplayer(lookout, hands, run.thinking, run.flag_mines, run.fast)
            loop.run(player, run.games)
            with contextlib.suppress(Interrupted):
                player.tidy_up()
        finally:
            _summarise(loop.results, recorder.path, run.as_json)
    if abandoned := sum(result.outcome == "stopped" for result in loop.results):
        raise MinebotError(
            f"{counted(abandoned, 'game was', 'games were')} left unfinished, as another board"
            " appeared in mid-game: leave the game alone while minebot plays."
        )


def _may_be_a_picture(sight: Sight, lookout: Lookout) -> bool:
    """A finished board cannot answer a click, and starting another takes a key."""
    grid = sight.view.grid
    window = lookout.desktop.windows.at(grid.box.centre)
    if window is None or sight.reading.state not in ("won", "lost"):
        return False
    return not (is_games_own(window, grid, sight.view.skin) or has_played_in(window, grid))


def _describe(sight: Sight) -> str:
    board = sight.board
    if board.mine_count is not None:
        total = counted(board.mine_count, "mine")
    elif sight.reading.state in ("won", "lost") and sight.view.skin.counters:
        total = "a finished game"  # whose counter says nothing, though the next game's will
    elif board.assumed_mines is not None:
        total = f"{board.assumed_mines} mines assumed (--mines makes it certain)"
    else:
        total = "mine total unknown (--mines gives it)"
    return f"Found {sight.reading.skin}: {board.width}x{board.height}, {total}."


def _check_rules(sight: Sight, thinking: Thinking) -> None:
    """One game seeks the mines that the other avoids, so the wrong rules throw a game away."""
    skin = sight.view.skin
    rules = thinking.rules_for(sight.board, skin).name
    shows_found_mines = bool(skin.tiles & {Tile.RED, Tile.BLUE})
    if rules != skin.rules and shows_found_mines != (rules == "flags"):
        raise MinebotError(
            f"The skin {skin.name} is for {skin.rules} rules, so nothing was clicked: leave out"
            f" --rules {rules}, or teach this game with `minebot calibrate NAME --rules {rules}`."
        )
    if rules == "classic" and (note := options.ignored_in_classic()):
        tell(note)


def _refuse_clashing_keys(sight: Sight, brake: Brake) -> None:
    controls = sight.view.skin.controls
    chords = [
        gesture for gesture in controls.restart + controls.dismiss if isinstance(gesture, str)
    ]
    pressed = {key_name(key) for chord in chords for key in chord.split("+")}
    for option, key in (("--panic-key", brake.panic_key), ("--pause-key", brake.pause_key)):
        if key in pressed:
            raise MinebotError(
                f"minebot itself presses {key.upper()} in this game: choose another {option}."
            )


def _count_down(brake: Brake) -> None:
    tell(
        f"Taking the mouse in {_COUNTDOWN_SECONDS} seconds. To stop: press"
        f" {brake.panic_key.upper()}, move the mouse, or press Ctrl+C."
        f" {brake.pause_key.upper()} pauses."
    )
    brake.idle(_COUNTDOWN_SECONDS)


def _confirm(sight: Sight, brake: Brake, doubt: str) -> None:
    from minebot.display.overlay import Overlay, run_with_overlay

    prompt = (
        f"{doubt}. Press {brake.pause_key.upper()} if the outlined grid is the game, and minebot"
        f" will play it. {brake.panic_key.upper()} cancels, and later stops play."
    )

    def ask(overlay: Overlay) -> bool:
        overlay.outline(sight.view.grid, sight.frame)
        return bool(brake.await_answer([brake.pause_key], _CONSENT_SECONDS, prompt))

    if not run_with_overlay(ask):
        raise MinebotError(
            f"{doubt}, and the board was not confirmed, so no input was sent: start again, and"
            f" press {brake.pause_key.upper()}."
        )
    brake.idle(0.3)  # for the game to paint over the outline


def _narrate(event: Event) -> None:
    if isinstance(event, Notice):
        tell(event.text)
    elif isinstance(event, GameEnded):
        result = event.result
        blame = " on a cell called safe" if result.lost_on_safe else ""
        tell(
            f"Game {event.game}: {result.outcome}{blame} after {result.seconds:.2f} s,"
            f" {counted(result.clicks, 'click')}, {counted(result.guesses, 'guess', 'guesses')}."
        )


def _summarise(results: list[Result], recording: Path | None, as_json: bool) -> None:
    won, lost = (sum(result.outcome == end for result in results) for end in ("won", "lost"))
    if results:
        tell(f"Won {won} of {counted(len(results), 'game')}, lost {lost}.")
    tell_of_recording(recording)
    if as_json:
        print_json(
            {
                "games": len(results),
                "won": won,
                "lost": lost,
                "lost_on_safe": sum(result.lost_on_safe for result in results),
                "recording": str(recording) if recording else None,
                "results": [
                    {
                        "outcome": result.outcome,
                        "seconds": round(result.seconds, 3),
                        "clicks": result.clicks,
                        "guesses": result.guesses,
                    }
                    for result in results
                ],
            }
        )
