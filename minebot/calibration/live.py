"""Learning from the live screen: finding the board, asking the person, then playing or watching."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from minebot import brain
from minebot.calibration.by_watching import Spectator
from minebot.calibration.camera import Camera
from minebot.calibration.restarting import Request
from minebot.calibration.trial import Trial
from minebot.core.controls import Gesture
from minebot.core.geometry import Box, Frame, Grid
from minebot.core.settings import MODIFIERS
from minebot.desktop.brake import Brake
from minebot.desktop.listening import Input, overhear
from minebot.desktop.ports import Desktop, Window, Windows
from minebot.desktop.system import scale_of
from minebot.display.overlay import Overlay, run_with_overlay
from minebot.errors import MinebotError, Stopped
from minebot.hands import Hands
from minebot.rules import Classic
from minebot.skins.model import Area, Skin
from minebot.vision.finding import find_game, find_lineless_game, likely_grids
from minebot.vision.skin_fitting import align
from minebot.vision.teaching import remembering, with_restart

_DRAG_KEYS = {"shift", "f7"}
"""F7 is not announced, because browsers act on it."""
_NO_GESTURES = ("right", "tab", *MODIFIERS)
_ANSWER_SECONDS = 60
_SHOWING_SECONDS = 30


@dataclass(frozen=True)
class Sitting:
    """The circumstances of one live calibration. Without `asks`, it goes on alone where it can."""

    desktop: Desktop
    say: Callable[[str], None]
    asks: bool = True
    region: Box | None = None
    mines: int | None = None
    wait: float = 30


def learn_by_playing(skin: Skin, sitting: Sitting, hands: Hands) -> tuple[Skin, Grid]:
    brake = hands.brake
    grid = _wait_for_grid(skin, sitting, brake.sleep)
    if sitting.asks:
        grid = _agreed_grid(grid, skin, sitting, brake)
    brain.warm_up(Classic(), "safest", sitting.say)
    sitting.say(f"Playing to learn. {brake.panic_key.upper()} or moving the mouse stops it.")
    hands.hold(grid, skin.controls)
    camera = Camera(sitting.desktop.screen, grid, brake.sleep)
    ask = partial(_shown, sitting, grid, sitting.desktop.windows.at(grid.box.centre), brake)
    return Trial(skin, hands, camera, sitting.say, ask, sitting.mines).run(), grid


def learn_by_watching(skin: Skin, sitting: Sitting, stop_key: str) -> tuple[Skin, Grid]:
    screen, windows = sitting.desktop
    grid = _wait_for_grid(skin, sitting, time.sleep)
    game = windows.at(grid.box.centre)
    with overhear(scale_of(sitting.desktop)) as heard:
        spectator = Spectator(skin, Camera(screen, grid, time.sleep), windows, heard, stop_key)
        sitting.say(
            f"Watching {_describe(grid)}. Play a game to its end, and plant some flags on the way."
            f" {stop_key.upper()} ends the lesson early."
        )
        skin = spectator.watch(sitting.say)
        if spectator.saw_the_end and sitting.asks:
            sitting.say(
                "Now start a new game as you usually do, so that minebot can do the same."
                f" After {_SHOWING_SECONDS} s it goes on without."
            )
            shown = _gestures_until(spectator.sees_new_game, heard, grid, windows, game, time.sleep)
            skin = with_restart(skin, shown)
    if sitting.mines is not None:
        skin = remembering(skin, grid, sitting.mines)
    return skin, grid


def _wait_for_grid(skin: Skin, sitting: Sitting, sleep: Callable[[float], None]) -> Grid:
    """The same grid in two looks running, so that a window on its way forward is not taken."""
    deadline = time.monotonic() + sitting.wait
    last: Grid | None = None
    has_asked = False
    while True:
        frame = sitting.desktop.screen.grab()
        grid = _grid_in(frame, skin, sitting.region)
        if grid and last and grid.box == last.box:
            return grid
        if time.monotonic() > deadline and not (grid and last is None):
            raise MinebotError(
                "No board was found on the screen: bring a new game into full view, or say where"
                " it is with --region."
            )
        if grid is None and not has_asked:
            sitting.say(
                f"Waiting for a board: bring the game forward. You have {sitting.wait:g} s."
            )
            has_asked = True
        last = grid
        sleep(0.3)


def _grid_in(frame: Frame, skin: Skin, region: Box | None) -> Grid | None:
    game = find_game(frame, skin.rules, region) or find_lineless_game(frame, skin.rules, region)
    # Inside a region that the person chose, a grid need not look like a game.
    grids = (
        [game.shots[0].grid] if game else likely_grids(frame, skin.rules, region) if region else []
    )
    if not grids:
        return None
    return align(frame, grids[0], skin) if skin.looks else grids[0]


def _agreed_grid(grid: Grid, skin: Skin, sitting: Sitting, brake: Brake) -> Grid:
    screen = sitting.desktop.screen
    while True:
        frame = screen.grab()
        if run_with_overlay(partial(_consents, grid, frame, brake)):
            brake.sleep(0.2)
            return grid
        from minebot.display.dialogs import drag_region

        region = drag_region(frame)
        if other := region and _grid_in(frame, skin, region):
            grid = other
        else:
            sitting.say("No grid was found there.")
        brake.sleep(0.2)


def _consents(grid: Grid, frame: Frame, brake: Brake, overlay: Overlay) -> bool:
    """False if the person would rather drag out another grid."""
    overlay.outline(grid, frame)
    prompt = (
        f"Outlined: {_describe(grid)}. With the game in front, press {brake.pause_key.upper()}"
        f" to let minebot click in it, tap Shift to drag out another, or press"
        f" {brake.panic_key.upper()} to stop."
    )
    answers = {brake.pause_key, *_DRAG_KEYS} - {brake.panic_key}
    if key := brake.await_answer(answers, _ANSWER_SECONDS, prompt):
        return key == brake.pause_key
    raise Stopped("the outlined board was not confirmed, so nothing was clicked.")


def _shown(
    sitting: Sitting, grid: Grid, game: Window | None, brake: Brake, request: Request
) -> list[Gesture]:
    if not sitting.asks and not request.is_needed:
        return []
    brake.release_mouse()
    with overhear(scale_of(sitting.desktop)) as heard:
        sitting.say(
            f"Show minebot how to {request.task}: do it once, then let go of the mouse."
            f" After {_SHOWING_SECONDS} s it goes on without."
        )
        shown = _gestures_until(
            request.is_done, heard, grid, sitting.desktop.windows, game, brake.sleep
        )
    if shown:
        brake.sleep(1)
    return shown


def _gestures_until(
    is_done: Callable[[], bool],
    heard: Sequence[Input],
    grid: Grid,
    windows: Windows,
    game: Window | None,
    sleep: Callable[[float], None],
) -> list[Gesture]:
    """What the person does in the game from now until `is_done`. Empty if it never is."""
    gestures: list[Gesture] = []
    seen, deadline = len(heard), time.monotonic() + _SHOWING_SECONDS
    while game and time.monotonic() < deadline:
        sleep(0.15)
        inputs, focus = heard[seen:], windows.focused()
        seen += len(inputs)
        # What is typed into another window must not end up in a skin.
        if focus is None or focus.owner == game.owner:
            gestures += [_gesture(each, grid) for each in inputs if each.name not in _NO_GESTURES]
        if gestures and is_done():
            return gestures
    return []


def _gesture(done: Input, grid: Grid) -> Gesture:
    if done.point is None:
        return "+".join((*done.modifiers, done.name))
    return Area.of(Box(*done.point, 0, 0), grid).top_left


def _describe(grid: Grid) -> str:
    return f"the {grid.columns}x{grid.rows} board at {grid.box.left},{grid.box.top}"
