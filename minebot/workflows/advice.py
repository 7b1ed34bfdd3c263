"""Advice on a file, on each new screenshot in a folder, or on the live screen. Sends no input."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from minebot.board import Board
from minebot.brain import Analysis, analyze, telling_of_compiling
from minebot.core import flags_rules
from minebot.core.boardtext import place_of
from minebot.core.geometry import Frame
from minebot.core.text import decode
from minebot.desktop.opening import using_desktop
from minebot.desktop.ports import Screen
from minebot.desktop.signals import interrupt, on_request_to_end
from minebot.display.overlay import Overlay, run_with_overlay
from minebot.display.presenter import Presenter
from minebot.errors import ImpossibleBoard, MinebotError, Stopped
from minebot.eyes import Observation, SearchOptions
from minebot.loop import Loop
from minebot.playing.adviser import Adviser
from minebot.playing.events import Listener
from minebot.playing.follower import Transition
from minebot.playing.tactics import RuleOptions
from minebot.playing.tracker import BoardTracker
from minebot.rules import Flags
from minebot.workflows.compiling import compiling_ahead, get_ready
from minebot.workflows.input_files import load_input, new_screenshots
from minebot.workflows.reading import read_frame
from minebot.workflows.remote import remote


def advise_on_file(
    name: str, search: Callable[[], SearchOptions], rules: RuleOptions, presenter: Presenter
) -> None:
    """`search` is called only for a picture, so that typed boards do not wait for the skins."""
    content = load_input(name)
    if isinstance(content, Frame):
        seen = read_frame(content, search(), presenter.say)
        board, text = seen.board, None
    else:
        seen, board, text = None, Board.from_text(content, rules.mines), content
        rules = rules.with_defaults(flags_rules.rules_said_in(decode(content)))
    with telling_of_compiling(presenter.say):
        analysis = _analysis(board, seen, text, rules)
        if analysis and presenter.options.explain:
            analysis.explain(presenter.options.explain)  # a cell off the board is an error here
        presenter.show(board, seen, analysis, repeat=True)


def advise_on_folder(
    folder: Path, search: SearchOptions, rules: RuleOptions, presenter: Presenter, once: bool
) -> None:
    screenshots = new_screenshots(folder, ignore=presenter.picture)
    presenter.say(f"Watching {folder} for new screenshots. Ctrl+C stops.")
    with presenter.redrawing(not once):
        for path in screenshots:
            try:
                advise_on_file(str(path), lambda: search, rules, presenter)
            except MinebotError as error:
                if once:
                    raise
                presenter.terminal.clear("Waiting for the next screenshot.")
                presenter.say(f"{path.name}: {error}")
            if once:
                return


def advise_on_screen(
    search: SearchOptions,
    rules: RuleOptions,
    presenter: Presenter,
    recorders: Sequence[Listener],
    once: bool,
    on_the_game: bool,
    asks_for_help: Callable[[], bool] = lambda: False,
    trace: Callable[[Transition], None] | None = None,
) -> None:
    listeners: list[Listener] = [presenter, *recorders]

    levels: deque[str] = deque(maxlen=1)
    if window := remote():
        listeners.append(window)
        window.follow("help", levels.append)

    def between_looks() -> None:
        if asks_for_help():
            presenter.step_help()
        if levels:
            presenter.set_level(levels.pop())

    def with_overlay(overlay: Overlay) -> None:
        if not overlay.is_see_through:
            presenter.say(
                "This desktop has no click-through windows: advice is shown beside the game."
            )
        presenter.overlay = overlay
        follow_game(
            search,
            rules,
            listeners,
            once,
            overlay.seeing_through,
            between_looks=between_looks,
            trace=trace,
        )

    with on_request_to_end(interrupt), presenter.redrawing(not once):
        if on_the_game:
            run_with_overlay(with_overlay)
        else:
            follow_game(search, rules, listeners, once, between_looks=between_looks, trace=trace)


def follow_game(
    search: SearchOptions,
    rules: RuleOptions,
    listeners: Sequence[Listener],
    once: bool = False,
    screen_of: Callable[[Screen], Screen] = lambda screen: screen,
    stop: threading.Event | None = None,
    between_looks: Callable[[], None] = lambda: None,
    trace: Callable[[Transition], None] | None = None,
) -> None:
    """Follow the game on the screen until `stop` is set, or for one position if `once`."""
    stopping = stop or threading.Event()

    def sleep(seconds: float) -> None:
        between_looks()
        if not compiler.is_busy:
            loop.strategy = rules.strategy
        if stopping.wait(seconds):
            raise Stopped("you closed the advice.")

    loop = Loop(listeners, rules.strategy)
    with (
        using_desktop(loop.say) as desktop,
        compiling_ahead(rules.rules_name, rules.strategy, loop.say) as compiler,
    ):
        tracker = BoardTracker(
            desktop._replace(screen=screen_of(desktop.screen)), search, loop.say, sleep
        )
        adviser = Adviser(tracker, rules, loop.emit, strict=once)
        adviser.trace, compiler.sleep = trace, sleep
        adviser.start()
        seen = tracker.read()
        get_ready(rules.rules_for(seen.board, seen.skin), rules.strategy, loop.say)
        if compiler.is_busy and rules.strategy == "best" and not once:
            loop.strategy = "safest"  # the person's game will not wait for us
            loop.say("minebot is still getting ready, so its first guesses are the safest cells.")
        loop.run(adviser, once=once)


def _analysis(
    board: Board, seen: Observation | None, text: bytes | None, options: RuleOptions
) -> Analysis | None:
    """None once the game is over. An impossible text is blamed on a line and a column."""
    if seen and seen.is_over:
        return None
    rules = options.rules_for(board, seen.skin, seen.panel) if seen else options.rules_for(board)
    if isinstance(rules, Flags) and board.mine_count is None:
        board = replace(board, assumed_mines=flags_rules.total_mines(board))
    try:
        return analyze(board, rules, options.strategy)
    except ImpossibleBoard as error:
        if text is None or not error.clues:
            raise
        raise ImpossibleBoard(f"{place_of(text, error.clues[0])}: {error}", error.clues) from None
