"""Advice drawn on the real game, and the screen as it would be without that drawing."""

from __future__ import annotations

import contextlib
import queue
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import cv2
import numpy as np
from PIL import Image

from minebot.board import Mask
from minebot.core.geometry import Box, Frame, Grid
from minebot.desktop.ports import Screen
from minebot.desktop.screen import RealScreen
from minebot.desktop.system import ui_scale
from minebot.display import theme
from minebot.display.advice import Advice
from minebot.display.annotations import Layer, draw_caption, draw_marks, ring_weight
from minebot.display.picture import annotate, to_image, to_pixels
from minebot.errors import MinebotError, Stopped
from minebot.vision.cells import cut
from minebot.vision.changes import changed_pixels, mask_of

if TYPE_CHECKING:
    from minebot.desktop.overlay import OverlayWindow

T = TypeVar("T")

_IDLE_SECONDS = 0.04
_RAISE_SECONDS = 1.0
_LINGER_SECONDS = 1.0
"""How long a game may take to paint over the marks that we have taken down."""
_LIFT_SECONDS = 0.15
_WINDOW_FRAME = 48
"""Room for an ordinary window's title bar and shadow."""


class _Drawing(NamedTuple):
    picture: Frame
    solid: Mask

    @classmethod
    def of(cls, layer: Layer) -> _Drawing:
        solid = np.asarray(layer.image.getchannel("A")) > 0
        return cls(Frame(to_pixels(layer.image), layer.box.left, layer.box.top), solid)


class _Unmarked:
    def __init__(self, grab: Callable[[Box | None], Frame]) -> None:
        self._grab = grab

    def grab(self, box: Box | None = None) -> Frame:
        return self._grab(box)


class Overlay:
    """What the worker of `run_with_overlay` draws with. Each call returns once it is on screen."""

    def __init__(self, window: OverlayWindow) -> None:
        self.is_see_through = window.is_see_through
        self._screen, self._knows_places = window.screen, window.knows_places
        self._orders: queue.Queue[tuple[_Drawing, threading.Event]] = queue.Queue()
        self._shown: _Drawing | None = None
        self._wanted: _Drawing | None = None
        self._under: Frame | None = None
        """What the marks lie on."""
        self._watched, self._reach, self._changed_at = Box(0, 0, 0, 0), 0, 0.0
        self._taken_down: list[tuple[float, _Drawing]] = []
        self._ordinary_box: Box | None = None
        self._is_closed = False

    def show(self, advice: Advice, frame: Frame, grid: Grid, keep_clear: Box) -> bool:
        """Mark the cells, and tell if the reason found room outside `keep_clear`."""
        if not self.is_see_through:
            self._show_beside(annotate(advice, frame, grid), keep_clear)
            return True
        box = grid.box.grown(ring_weight(grid))
        size = round(min(max(0.45 * grid.cell_size, 14 * ui_scale()), 20 * ui_scale()))
        taken = keep_clear.grown(size) | box.grown(round(grid.cell_size))
        caption = self._caption(advice, taken, size, grid.box)
        layer = self._layer(box | caption[1] if caption else box)
        draw_marks(layer, advice, grid)
        if caption:
            layer.stamp(caption[0], *caption[1][:2])
        self._wanted, self._watched, self._reach = (
            _Drawing.of(layer),
            box,
            round(grid.cell_size / 2) + 2,
        )
        self._under = Frame(cut(frame, layer.box).pixels.copy(), *layer.box[:2])
        self._put_up(self._wanted)
        return caption is not None

    def outline(self, grid: Grid, frame: Frame) -> None:
        """Trace a grid's lines, for the person to confirm."""
        layer = Layer(grid.box.grown(4))
        if not self.is_see_through:
            part = frame.crop(layer.box)
            layer.stamp(to_image(part.pixels).convert("RGBA"), *part.box[:2])
        box = grid.box
        for x in grid.x_edges:
            layer.frame(Box(round(x), box.top, 1, box.height), theme.CLUE, 1)
        for y in grid.y_edges:
            layer.frame(Box(box.left, round(y), box.width, 1), theme.CLUE, 1)
        layer.frame(layer.box, theme.INK, 1)
        layer.frame(box.grown(3), theme.MOVE, 3)
        if self.is_see_through:
            self._put_up(_Drawing.of(layer))
        else:
            self._show_beside(layer.image, box)

    def clear(self) -> None:
        self._wanted = None
        if self._shown and self._shown.solid.any():
            layer = Layer(self._shown.picture.box)
            self._put_up(_Drawing.of(layer))

    def refresh(self) -> None:
        """Keep the window drawn while nothing new is shown. `serve` does that by itself."""

    def seeing_through(self, screen: Screen) -> Screen:
        """A screen that shows what it would without us, so that no mark can change a reading."""
        if not self._knows_places:  # a frame shows the game's window alone
            return screen
        return _Unmarked(lambda box: self._unmarked(screen, box))

    def serve(self, window: OverlayWindow, until: Future[T]) -> None:
        """The main thread's part: draw what is ordered until the work is done."""
        raised_at = time.monotonic()
        try:
            while not until.done():
                try:
                    drawing, done = self._orders.get(timeout=_IDLE_SECONDS)
                except queue.Empty:
                    window.pump()
                else:
                    window.show(*drawing)
                    self._track(window)
                    done.set()
                self._track(window)
                if window.was_closed:
                    raise Stopped("you closed the advice window.")
                if time.monotonic() > raised_at + _RAISE_SECONDS:
                    window.stay_on_top()
                    raised_at = time.monotonic()
        finally:
            self._is_closed = True

    def _track(self, window: OverlayWindow) -> None:
        if not self.is_see_through:
            self._ordinary_box = window.box

    def _unmarked(self, screen: Screen, box: Box | None) -> Frame:
        """Under each mark stands what was last seen there. Where that may have changed, the mark
        is lifted for a moment."""
        self._check_open()
        if self._ordinary_box:
            frame = screen.grab(box)
            whole = replace(frame, hidden=np.zeros(frame.pixels.shape[:2], np.bool_))
            _hidden_in(whole, self._ordinary_box.grown(_WINDOW_FRAME))[:] = True
            return whole
        frame = self._once_repainted(screen, box)
        if not (self._shown and self._wanted and self._under):
            return frame
        place = self._shown.picture.box
        changed = changed_pixels(frame, self._under, place) & ~self._shown.solid
        changed &= mask_of(self._watched, place)
        if changed.any():
            self._changed_at = time.monotonic()
            reach = np.ones((2 * self._reach + 1,) * 2, np.uint8)
            near = cv2.dilate(changed.view(np.uint8), reach) > 0
            if (near & self._shown.solid).any():
                self._put_up(self._shown._replace(solid=self._shown.solid & ~near))
                frame = self._once_repainted(screen, box)
        frame = replace(frame, pixels=frame.pixels.copy())
        ours, under = (
            _hidden_in(replace(self._under, hidden=self._shown.solid), frame.box),
            self._under.crop(frame.box),
        )
        part = frame.crop(place).pixels
        np.copyto(under.pixels, part, where=~ours[..., None])
        part[:] = under.pixels
        if self._shown is not self._wanted and time.monotonic() > self._changed_at + _LIFT_SECONDS:
            self._put_up(self._wanted)
        return frame

    def _once_repainted(self, screen: Screen, box: Box | None) -> Frame:
        """A game takes a moment to paint over the marks that we have taken down."""
        while True:
            frame = screen.grab(box)
            lingers = False
            for until, (picture, gone) in self._taken_down:
                spots = gone & mask_of(frame.box, picture.box)
                is_ours = ~changed_pixels(frame, picture, picture.box)[spots]
                lingers |= time.monotonic() < until and is_ours.size > 0 and is_ours.mean() > 0.5
            if not lingers:
                self._taken_down = []
                return frame
            time.sleep(_IDLE_SECONDS / 8)

    def _draw(self, drawing: _Drawing) -> None:
        done = threading.Event()
        self._orders.put((drawing, done))
        while not done.wait(_IDLE_SECONDS):
            self._check_open()

    def _put_up(self, drawing: _Drawing) -> None:
        self._draw(drawing)
        old, self._shown = self._shown, drawing
        if old and self.is_see_through:
            stays = (
                cut(
                    Frame(drawing.solid[..., None].view(np.uint8), *drawing.picture.box[:2]),
                    old.picture.box,
                ).pixels[..., 0]
                > 0
            )
            self._taken_down.append(
                (time.monotonic() + _LINGER_SECONDS, old._replace(solid=old.solid & ~stays))
            )
            del self._taken_down[:-3]

    def _check_open(self) -> None:
        if self._is_closed:
            raise Stopped("the overlay was closed.")

    def _layer(self, needed: Box) -> Layer:
        """Moving the window makes it blink, so it only grows while the board stays where it is."""
        if self._shown:
            grown = self._shown.picture.box | needed
            if grown.area < 1.5 * needed.area:
                return Layer(grown)
        return Layer(needed)

    def _caption(
        self, advice: Advice, taken: Box, size: int, board: Box
    ) -> tuple[Image.Image, Box] | None:
        """The words, on the first side of the game that has room for them."""
        screen, home = self._screen, RealScreen.left_out
        widest, narrowest = 21 * size, 11 * size
        end = home.left if home.area and home.left > board.left else screen.right
        start = home.right if home.area and home.left <= board.left else screen.left
        for room, on_right in (end - taken.right, True), (taken.left - start, False):
            if room >= narrowest:
                image = draw_caption(advice, min(room, widest), size)
                left = taken.right if on_right else taken.left - image.width
                top = max(min(board.top, screen.bottom - image.height), screen.top)
                return image, Box(left, top, *image.size)
        image = draw_caption(advice, max(board.width, widest), size)
        for top in taken.bottom, taken.top - image.height:
            if screen.top <= top <= screen.bottom - image.height:
                return image, Box(board.left, top, *image.size)
        return None

    def _show_beside(self, image: Image.Image, keep_clear: Box) -> None:
        screen, taken = self._screen, keep_clear.grown(_WINDOW_FRAME + 8)
        top = max(min(keep_clear.top, screen.bottom - image.height - _WINDOW_FRAME), screen.top)
        on_left = Box.between(screen.left, top, taken.left, screen.bottom)
        rooms = [
            Box.between(taken.right, top, screen.right, screen.bottom),
            on_left,
            Box.between(keep_clear.left, taken.bottom, screen.right, screen.bottom),
        ]
        if not self._knows_places:  # other windows tend to open in the middle
            corner = screen.right - 0.3 * screen.width, screen.top + 2 * _WINDOW_FRAME
            rooms = [Box.between(*corner, screen.right, screen.bottom)]
            if (rooms[0] & RealScreen.left_out).area:
                rooms = [rooms[0]._replace(left=screen.left)]
        room = max(
            rooms, key=lambda box: min(box.width / image.width, box.height / image.height, 1)
        )
        image.thumbnail((max(room.width, 200), max(room.height, 200)), Image.Resampling.LANCZOS)
        left = taken.left - image.width if room is on_left else room.left
        picture = Frame(to_pixels(image), left, room.top)
        self._put_up(_Drawing(picture, np.ones(picture.pixels.shape[:2], np.bool_)))


class _OverlayHere(Overlay):
    def __init__(self, window: OverlayWindow) -> None:
        super().__init__(window)
        self._window = window

    def refresh(self) -> None:
        self._window.pump()

    def _draw(self, drawing: _Drawing) -> None:
        self._window.show(*drawing)


@contextlib.contextmanager
def overlay_here() -> Iterator[Overlay]:
    """An overlay for the main thread to draw on by itself, now and then."""
    with contextlib.closing(_open_window()) as window:
        yield _OverlayHere(window)


def _open_window() -> OverlayWindow:
    try:
        from minebot.desktop.overlay import OverlayWindow
    except ImportError:
        raise MinebotError(
            "The overlay needs Tk: install it (on Debian, the package python3-tk)."
        ) from None
    return OverlayWindow()


def _hidden_in(frame: Frame, box: Box) -> Mask:
    hidden = frame.crop(box).hidden
    assert hidden is not None
    return hidden


def run_with_overlay(work: Callable[[Overlay], T]) -> T:
    """Run `work` on a thread of its own, since Tk needs the main one. Its errors are raised here.

    After Ctrl+C, the worker's next call to the overlay raises Stopped.
    """
    window = _open_window()
    overlay = Overlay(window)
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work(overlay))
        except BaseException as error:
            outcome.set_exception(error)

    # A daemon, so that a worker which waits for the keyboard cannot keep the program alive.
    worker = threading.Thread(target=run, name="overlay worker", daemon=True)
    worker.start()
    try:
        overlay.serve(window, outcome)
    finally:
        window.close()
        worker.join(timeout=2)
    return outcome.result()
