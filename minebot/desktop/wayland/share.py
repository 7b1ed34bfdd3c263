"""The shared window, as a screen and as the only window. Its top left pixel is the origin."""

from __future__ import annotations

import contextlib
import os
import queue
import re
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Literal

from minebot.core.files import write_atomically
from minebot.core.folders import data_folder
from minebot.core.geometry import Box, Frame, Point
from minebot.desktop.ports import Abilities, Pointer, Window
from minebot.desktop.system import NoDisplay
from minebot.desktop.wayland.pipewire import Picture, VideoStream, library
from minebot.desktop.wayland.portal import Declined, Options, Portal, PortalError
from minebot.errors import MinebotError, Stopped

_MONITOR, _WINDOW = 1, 2
_KEYBOARD_AND_POINTER = 3
_CURSOR_HIDDEN, _CURSOR_AS_METADATA = 1, 4
_UNTIL_REVOKED = 2
_TOKEN = r"[\w-]+"
_FIRST_FRAME_SECONDS, _RESTART_SECONDS = 30, 3
_ENDED = "you stopped the sharing, or closed the game."
_XEPHYR = "run the game and minebot inside Xephyr (see docs/wayland.md)."
_WITHOUT = f"use `minebot advise --watch FOLDER` on screenshots, or {_XEPHYR}"


class Share:
    """The person is asked at the first look. Only one that `plays` asks for mouse and keyboard."""

    abilities = Abilities(sees_screen=False, hears_input=False, lag=1)
    """A busy compositor has been seen to send a frame that late."""

    def __init__(self, say: Callable[[str], None], plays: bool, remembers: bool) -> None:
        self.session = ""
        self.node = 0
        self.cursor: Point | None = None
        """The last report, in the compositor's units. None while it is not on the window."""
        self.on_cursor: Callable[[Point], None] = self.note_pointer
        self._pointer: Point = -1, -1
        self._say, self._plays = say, plays
        self._interface = "RemoteDesktop" if plays else "ScreenCast"
        self._closings: queue.Queue[object] = queue.Queue()
        self._cleanups = contextlib.ExitStack()
        try:
            library()
            self.portal = Portal()
        except (OSError, PortalError) as error:
            cause = "PipeWire is not installed" if isinstance(error, OSError) else error
            raise NoDisplay(f"On this Wayland desktop {cause}: {_WITHOUT}") from error
        self._cleanups.callback(self.portal.close)
        self._sources = self.portal.property("ScreenCast", "AvailableSourceTypes")
        cursors = self.portal.property("ScreenCast", "AvailableCursorModes")
        self._cursor_mode = cursors & _CURSOR_AS_METADATA or cursors & _CURSOR_HIDDEN
        self.version = self.portal.property(self._interface)
        self._remembers = remembers and self.version >= (2 if plays else 4)
        if lack := self._lack():
            self.close()
            raise NoDisplay(f"This Wayland desktop {lack}: {_WITHOUT}")

    def close(self) -> None:
        self._cleanups.close()

    def forget(self) -> None:
        """Have the person asked again next time."""
        if self._remembers:
            with contextlib.suppress(OSError):
                self._token_file.unlink()

    @property
    def has_ended(self) -> bool:
        return not self._closings.empty()

    def check(self, patience: float = 0) -> None:
        """Raises if the sharing has ended. What that breaks may show before we are told."""
        deadline = time.monotonic() + patience
        while not self.has_ended and time.monotonic() < deadline:
            time.sleep(0.01)
        if self.has_ended:
            raise Stopped(_ENDED)

    @property
    def picture(self) -> Picture:
        stream = self._stream
        self.check(patience=2 if stream.failure else 0)
        if stream.failure:
            raise MinebotError(f"PipeWire's stream broke ({stream.failure}): start again.")
        assert stream.picture
        return stream.picture

    def note_pointer(self, point: Point) -> None:
        self._pointer = point

    def grab(self, box: Box | None = None) -> Frame:
        whole = Frame(self.picture.pixels)
        return whole.crop(box) if box else whole

    def at(self, point: Point) -> Window | None:
        """The picture shows nothing of what covers the window: only the mouse can find that out."""
        window = self.focused()
        return window if window.box.contains(point) else None

    def focused(self) -> Window:
        """Nothing tells who has the focus, so the mouse claims it before each key."""
        # The number is this run's, since another run may be given another window.
        return Window(os.getpid(), os.getpid(), self.picture.solid)

    def state_of(self, window: Window) -> Literal["shown", "hidden", "closed"]:
        self.check()
        return "shown"

    def activate(self, window: Window) -> None:
        """The portals have no way to."""

    def pointer(self) -> Pointer:
        return Pointer(self._pointer)

    def _lack(self) -> str | None:
        if not self._sources:
            return "has no portal that shares the screen (xdg-desktop-portal, with its back end)"
        if self._plays and not self.version:
            return "has no portal that lets a program click"
        # KDE lists windows among its sources, but offers only screens for remote control.
        has_windows = self._sources & _WINDOW and "KDE" not in os.getenv("XDG_CURRENT_DESKTOP", "")
        if self._plays and not (has_windows and self._cursor_mode == _CURSOR_AS_METADATA):
            return "cannot share one window with its cursor, so clicks might reach another"
        return None

    @cached_property
    def _stream(self) -> VideoStream:
        try:
            self._ask()
            (fd,) = self.portal.call("ScreenCast.OpenPipeWireRemote", "oa{sv}", self.session, {})
            stream = VideoStream(fd.to_raw_fd(), self.node, self._hear_cursor)
        except Declined as error:
            raise MinebotError(
                f"The dialog was {error}, so minebot cannot see the game: start again, choose the"
                " game's window, and press Share."
            ) from None
        except (PortalError, OSError) as error:
            raise MinebotError(f"The game could not be shared ({error}): {_WITHOUT}") from error
        self._cleanups.callback(stream.close)
        deadline = time.monotonic() + _FIRST_FRAME_SECONDS
        restart_at = time.monotonic() + _RESTART_SECONDS
        while stream.picture is None:
            self.check()
            if time.monotonic() > restart_at:
                stream.restart()
                restart_at = time.monotonic() + _RESTART_SECONDS
            if stream.failure or time.monotonic() > deadline:
                self.forget()
                raise MinebotError(
                    f"PipeWire sent no picture ({stream.failure or 'it stayed silent'}): start"
                    f" again with the game in view, or {_WITHOUT}"
                )
            self.portal.sleep(0.01)
        return stream

    def _ask(self) -> None:
        portal, memory = self.portal, self._memory()
        self._say(self._announcement("restore_token" in memory))
        session = self.session = portal.create_session(self._interface)
        self._closings = portal.signals("Session", session)
        sources: Options = {"types": ("u", self._sources & _WINDOW or _MONITOR)}
        if self._cursor_mode:  # left out, wlroots would draw the pointer over the board
            sources["cursor_mode"] = "u", self._cursor_mode
        if self._plays:
            devices = {"types": ("u", _KEYBOARD_AND_POINTER), **memory}
            portal.request("RemoteDesktop.SelectDevices", "o", session, options=devices)
        else:
            sources |= memory
        portal.request("ScreenCast.SelectSources", "o", session, options=sources)
        granted = portal.request(f"{self._interface}.Start", "os", session, "")
        if not granted.get("streams"):
            raise Declined("closed with no window chosen")
        self.node, facts = granted["streams"][0]
        if self._plays and ~granted.get("devices", 0) & _KEYBOARD_AND_POINTER:
            raise MinebotError(
                "Remote interaction was left off, so minebot cannot click: start again, and turn on"
                ' "Allow remote interaction" in the dialog.'
            )
        if self._plays and facts.get("source_type", ("u", 0))[1] != _WINDOW:
            raise MinebotError(
                "A whole screen was shared, where nothing shows which window a click would reach:"
                f" start again and choose the game's window, or {_XEPHYR}"
            )
        if self._remembers and (token := granted.get("restore_token")):
            with contextlib.suppress(OSError):  # forgetting only means asking again
                self._token_file.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(self._token_file, token.encode())

    def _announcement(self, was_remembered: bool) -> str:
        if was_remembered:
            return (
                "Looking at the window that you shared before, or else the desktop asks for one."
                f" To choose another, delete {self._token_file}"
            )
        thing = "the game's window" if self._sources & _WINDOW else "the game's screen"
        switch = ', turn on "Allow remote interaction",' * self._plays
        return f"The desktop will ask what minebot may see: choose {thing}{switch} and press Share."

    def _memory(self) -> Options:
        """A token serves once, and the portal refuses one that is damaged."""
        if not self._remembers:
            return {}
        memory: Options = {"persist_mode": ("u", _UNTIL_REVOKED)}
        with contextlib.suppress(OSError, ValueError):
            if re.fullmatch(_TOKEN, token := self._token_file.read_text("ascii")):
                memory["restore_token"] = "s", token
        self.forget()
        return memory

    @property
    def _token_file(self) -> Path:
        return data_folder() / f"shared-to-{'play' if self._plays else 'look'}.txt"

    def _hear_cursor(self, cursor: Point | None) -> None:
        if cursor and cursor != self.cursor:
            self.on_cursor(cursor)
        self.cursor = cursor
