"""Calibration, from the evidence to the saved skin."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from minebot.board import Board
from minebot.brain import warm_up
from minebot.calibration.by_playing import FLAG_METHODS, Trial
from minebot.calibration.by_watching import Spectator
from minebot.calibration.from_screenshots import learn_from_pictures
from minebot.core.boardtext import MAX_TEXT_BYTES
from minebot.core.files import write_atomically
from minebot.core.geometry import Box, Grid
from minebot.core.images import encode_png, load_picture
from minebot.core.settings import DEFAULT_PANIC_KEY, remembered_panic_key
from minebot.desktop.listening import overhear
from minebot.desktop.opening import using_desktop
from minebot.desktop.system import NoDisplay
from minebot.display.tile_sheet import draw_sheet
from minebot.errors import MinebotError
from minebot.eyes import SearchOptions
from minebot.loop import Loop
from minebot.playing.adviser import Adviser
from minebot.playing.scene import ANY_DIALOG
from minebot.playing.tactics import RuleOptions
from minebot.playing.tracker import BoardTracker
from minebot.playing.trust import with_program
from minebot.rules import Classic, RulesName
from minebot.skins.model import Skin
from minebot.skins.store import check_name, entries_in, load_skins, save_skin, user_skins_file
from minebot.vision.skin_builder import calibrate_labelled
from minebot.workflows.consent import (
    SHOWING_SECONDS,
    Asking,
    ConsentOptions,
    agree_on_board,
    controlling,
    ways_to_stop,
)

_IDLE_SECONDS = 120
_UNATTENDED_SECONDS = 15


@dataclass(frozen=True)
class CalibrationOptions:
    """With no `images`, the screen is learnt from: by playing if `auto`, else by watching."""

    name: str
    say: Callable[[str], None]
    consent: ConsentOptions
    auto: bool = False
    images: Sequence[Path] = ()
    boards: Sequence[str] = ()
    """What the first images show: board text, or files of it."""
    rules: RulesName | None = None
    region: Box | None = None
    mines: int | None = None
    wait: float = 30
    file: Path | None = None
    add: bool = False
    force: bool = False


class _LessonOver(Exception):
    pass


def calibrate(options: CalibrationOptions, meanings: Mapping[int, str]) -> tuple[Skin, Grid | None]:
    """The skin, saved, and the live board that it was learnt on. `meanings` correct its tiles."""
    only_corrects = bool(meanings) and not options.images and not options.auto
    skin, grid = _starting_skin(options, options.add or only_corrects), None
    if options.images:
        skin = _from_images(skin, options)
    elif not only_corrects:
        skin, grid = (_by_playing if options.auto else _by_watching)(skin, options)
        skin = skin if options.mines is None else skin.with_total(grid, options.mines)
    skin = skin.corrected(meanings)
    if not (options.boards or skin.is_usable):
        raise MinebotError(
            "That is too little to learn from, so nothing was saved: it takes a game in progress,"
            " with covered cells, an open area and several digits. Add such a screenshot with"
            " --image, or let minebot play with --auto."
        )
    file = save_skin(skin, options.file, force=options.force or options.add or only_corrects)
    return replace(skin, origin=file), grid


def write_sheet(skin: Skin, file: Path) -> None:
    try:
        write_atomically(file, encode_png(draw_sheet(skin)))
    except OSError as error:
        raise MinebotError(
            f"Cannot write {file}: {error.strerror}. Choose another --sheet."
        ) from None


def review(saved: Skin, skin: Skin, is_attended: bool, say: Callable[[str], None]) -> None:
    """Let the person correct the tiles of `skin`, and store it if it then differs from `saved`."""
    file = "" if saved.origin == user_skins_file() else f' --skins "{saved.origin}"'
    say(f"To correct a tile: minebot calibrate {skin.name}{file} --tile NUMBER=MEANING")
    try:
        from minebot.display.dialogs import review_sheet

        skin = review_sheet(skin, None if is_attended else _UNATTENDED_SECONDS)
    except (NoDisplay, ImportError):
        say("There is no window to show the tiles in: --sheet OUT.png saves them as a picture.")
    if skin is not saved:
        say(f"Saved your changes in {save_skin(skin, saved.origin, force=True)}")


def _starting_skin(options: CalibrationOptions, add: bool) -> Skin:
    """The skin to extend if `add`, else a blank one. A taken name is refused at once."""
    name, target = options.name, options.file or user_skins_file()
    check_name(name)
    there = entries_in(target) if target.exists() else {}
    if not add:
        if name in there and not options.force:
            raise MinebotError(
                f"{target} already has a skin {name!r}: use --add to extend it, or --force."
            )
        return Skin.blank(name, options.rules or "classic")
    skin = load_skins(target if there else None).get(name)
    if skin is None:
        raise MinebotError(
            f"There is no skin {name!r} to change: make it first, without --add, or name its file"
            " with --skins."
        )
    if options.rules not in (None, skin.rules):
        raise MinebotError(f"The skin {name!r} is for {skin.rules} rules: leave out --rules.")
    return replace(skin, origin=None)  # so that nothing is saved before the end


def _from_images(skin: Skin, options: CalibrationOptions) -> Skin:
    pictures = [(str(path), load_picture(path)) for path in options.images]
    for (_, frame), text in zip(pictures, options.boards, strict=False):
        board = _board_from(text)
        board = Board(board.tiles, options.mines or board.mine_count)
        skin = calibrate_labelled(skin, frame, board, options.region)
    unlabelled = dict(pictures[len(options.boards) :])
    return (
        learn_from_pictures(skin, unlabelled, options.region, options.mines) if unlabelled else skin
    )


def _board_from(text: str) -> Board:
    """The board in a file of that name, or else in the text itself."""
    if not os.path.isfile(text):  # noqa: PTH113 - Path raises on a board too long for a name
        if text.endswith(".txt"):
            raise MinebotError(f"There is no file {text}: give --board a board's text or its file.")
        return Board.from_text(text.replace("\\n", "\n"))
    try:
        with Path(text).open("rb") as file:
            return Board.from_text(file.read(MAX_TEXT_BYTES + 1))
    except OSError as error:
        raise MinebotError(f"Cannot read {text}: {error.strerror}. Check --board.") from None


def _search_for(skin: Skin, options: CalibrationOptions) -> SearchOptions:
    skins = [skin] if skin.templates else []
    return SearchOptions(
        skins,
        options.mines,
        options.region,
        wait=options.wait,
        rules=skin.rules,
        is_pointed_at=bool(options.region),
    )


def _named_as(skin: Skin, found: Skin) -> Skin:
    """What was found on the screen, under the name and with the controls of the skin in hand."""
    if found.name == skin.name:
        return found
    if skin.templates:
        return replace(skin, templates=(*skin.templates, *found.templates))
    return replace(found, name=skin.name, origin=None)


def _by_playing(skin: Skin, options: CalibrationOptions) -> tuple[Skin, Grid]:
    if skin.rules == "flags":
        raise MinebotError(
            "A two-player game is learnt by watching or from pictures: leave out --auto."
        )
    asks = not options.consent.yes
    with (
        using_desktop(options.say, plays=True) as desktop,
        controlling(desktop, options.consent, options.say) as hands,
    ):
        brake = hands.brake
        tracker = BoardTracker(desktop, _search_for(skin, options), options.say, brake.sleep)
        trial = Trial(tracker, hands, Asking(tracker, brake, asks))
        tracker.may_ask = asks

        def confirm() -> None:
            if asks:
                agree_on_board(tracker, hands, "minebot has found a game")
            found = _named_as(skin, tracker.reader.skin)
            methods = skin.controls.flag if skin.templates else FLAG_METHODS
            tracker.use_skin(replace(found, controls=replace(found.controls, flag=methods)))
            tracker.commit()
            warm_up(Classic(), "safest", options.say)
            options.say(f"Playing to learn. {ways_to_stop(brake)}")

        trial.player.start(confirm)
        learnt = _named_as(skin, trial.run())
        if not (asks or hands.game.is_page):  # a high score may bring a dialog only later
            buttons = tuple(dict.fromkeys((*learnt.controls.buttons, ANY_DIALOG)))
            learnt = replace(learnt, controls=replace(learnt.controls, buttons=buttons))
        return with_program(learnt, hands.game.window), tracker.reader.grid


def _by_watching(skin: Skin, options: CalibrationOptions) -> tuple[Skin, Grid]:
    stop_key = options.consent.panic_key or remembered_panic_key() or DEFAULT_PANIC_KEY
    with using_desktop(options.say) as desktop, overhear(desktop.abilities) as heard:
        wants_restart = desktop.abilities.hears_input and not options.consent.yes
        last_input: tuple[object, float] = None, time.monotonic()

        def sleep(seconds: float) -> None:
            nonlocal last_input
            time.sleep(seconds)
            spectator.between_looks()
            if (doings := (len(heard), spectator.last and spectator.last.board)) != last_input[0]:
                last_input = doings, time.monotonic()
            idle = SHOWING_SECONDS if spectator.has_seen_a_game else _IDLE_SECONDS
            is_done = spectator.has_seen_a_restart if wants_restart else spectator.has_seen_a_game
            if (
                is_done
                or time.monotonic() > last_input[1] + idle
                or any(each.name == stop_key for each in heard)
            ):
                raise _LessonOver

        def confirm() -> None:
            tracker.use_skin(_named_as(skin, tracker.reader.skin))
            tracker.commit()

        tracker = BoardTracker(desktop, _search_for(skin, options), options.say)
        adviser = Adviser(tracker, RuleOptions("safest"), lambda event: None, strict=False)
        adviser.start(confirm)
        grid, spectator = tracker.reader.grid, Spectator(tracker, adviser, heard)
        where = " in this terminal" * (not desktop.abilities.hears_input)
        options.say(
            f"Watching the {grid.columns}x{grid.rows} board at {grid.box.left},{grid.box.top}. Play"
            f" a game to its end, and plant some flags on the way. {stop_key.upper()}{where}, or"
            f" {_IDLE_SECONDS} s without a move, ends the lesson early."
        )
        tracker.sleep = sleep
        with contextlib.suppress(_LessonOver):
            Loop([spectator], "safest").run(adviser)
    return with_program(_named_as(skin, spectator.finished_skin()), adviser.game.window), grid
