"""Whose window is where, on X11."""

from __future__ import annotations

import contextlib
import os
from typing import Any, Literal

from Xlib import X, Xatom, display, error
from Xlib.protocol.event import ClientMessage

from minebot.core.geometry import Box, Point
from minebot.desktop.ports import Button, Pointer, Window
from minebot.desktop.system import NoDisplay, quiet_xlib, reporting_lost_display

_BUTTON_MASKS: dict[Button, int] = {"left": X.Button1Mask, "right": X.Button3Mask}
_MAX_DIALOG_DEPTH = 8


class X11Windows:
    """A window manager wraps each program's window, the client, in a frame of its own."""

    def __init__(self) -> None:
        try:
            with quiet_xlib():
                self._display = display.Display()
        except (error.DisplayError, error.XauthError, error.ConnectionClosedError, OSError) as e:
            raise NoDisplay(
                f"The display {os.environ['DISPLAY']} cannot be opened: run this from a desktop"
                " session, or check DISPLAY and XAUTHORITY."
            ) from e
        # Windows close at any moment, and a request about one of those is no fault.
        self._display.set_error_handler(lambda *_: None)
        self._root = self._display.screen().root
        # We ask before every click. The answers hold until the server reports any change.
        self._root.change_attributes(event_mask=X.SubstructureNotifyMask)
        self._known: dict[int, Window] = {}

    def at(self, point: Point) -> Window | None:
        with reporting_lost_display(), contextlib.suppress(error.XError):
            frame = self._root.translate_coords(self._root, *point).child
            return self._recall(frame) if frame else None
        return None

    def focused(self) -> Window | None:
        with reporting_lost_display(), contextlib.suppress(error.XError):
            focus = self._display.get_input_focus().focus
            if focus == X.PointerRoot:
                return self.at(self.pointer().point)
            if not isinstance(focus, int) and focus.id != self._root.id:
                return self._recall(focus)
        return None

    def state_of(self, window: Window) -> Literal["shown", "hidden", "closed"]:
        with reporting_lost_display(), contextlib.suppress(error.XError):
            viewable = self._handle(window.id).get_attributes().map_state == X.IsViewable
            return "shown" if viewable else "hidden"
        return "closed"

    def activate(self, window: Window) -> None:
        with reporting_lost_display():
            client = self._handle(window.id)
            if self._property(self._root, "_NET_SUPPORTING_WM_CHECK"):
                from_a_tool = 2
                request = ClientMessage(
                    window=client,
                    client_type=self._display.get_atom("_NET_ACTIVE_WINDOW"),
                    data=(32, [from_a_tool, X.CurrentTime, 0, 0, 0]),
                )
                self._root.send_event(
                    request, event_mask=X.SubstructureRedirectMask | X.SubstructureNotifyMask
                )
            else:
                self._display.set_input_focus(client, X.RevertToPointerRoot, X.CurrentTime)
            self._display.sync()

    def pointer(self) -> Pointer:
        with reporting_lost_display():
            state = self._root.query_pointer()
        held = frozenset(button for button, mask in _BUTTON_MASKS.items() if state.mask & mask)
        return Pointer((state.root_x, state.root_y), held)

    def listed(self) -> set[int]:
        """The programs' windows that the window manager has put up."""
        with reporting_lost_display():
            atom = self._display.get_atom("_NET_CLIENT_LIST")
            clients = self._root.get_full_property(atom, Xatom.WINDOW)
        return set(clients.value if clients else ())

    def _recall(self, part: Any) -> Window:
        """The top-level window that `part` is, or lies in."""
        for _ in range(self._display.pending_events()):
            self._display.next_event()
            self._known.clear()
        if part.id not in self._known:
            self._known[part.id] = self._describe(self._frame_of(part))
        return self._known[part.id]

    def _describe(self, frame: Any) -> Window:
        shape, client = frame.get_geometry(), self._client_in(frame) or frame
        box = Box(shape.x, shape.y, shape.width, shape.height)
        owner = self._opener_of(frame) or self._owner_of(client)
        # The first name is the instance's, which a browser takes from the page.
        program = (client.get_wm_class() or ("",))[-1].lower()
        return Window(client.id, owner, box, program, frame.translate_coords(client, 0, 0).y)

    def _frame_of(self, window: Any) -> Any:
        while (parent := window.query_tree().parent).id != self._root.id:
            window = parent
        return window

    def _client_in(self, frame: Any) -> Any:
        generation = [frame]
        for _ in range(3):
            for window in generation:
                if self._property(window, "WM_STATE"):
                    return window
            generation = [child for window in generation for child in window.query_tree().children]
        return None

    def _opener_of(self, frame: Any) -> int | None:
        """A menu names no owner. It is taken for the focused window's, if one program made both."""
        focus = self._display.get_input_focus().focus
        if isinstance(focus, int) or not frame.get_attributes().override_redirect:
            return None
        if not self._share_a_program(focus.id, frame.id):
            return None
        opener = self._client_in(self._frame_of(focus))
        return self._owner_of(opener) if opener else None

    def _owner_of(self, client: Any) -> int:
        for _ in range(_MAX_DIALOG_DEPTH):
            parent = client.get_full_property(Xatom.WM_TRANSIENT_FOR, X.AnyPropertyType)
            if not parent or not parent.value or parent.value[0] in (X.NONE, self._root.id):
                break
            client = self._handle(parent.value[0])
        if self._is_a_dialog(client):  # Tk names no owner if the program's first window is hidden
            siblings = (each for each in self.listed() if self._share_a_program(each, client.id))
            owners = [each for each in siblings if not self._is_a_dialog(self._handle(each))]
            return max(owners, default=int(client.id))
        return int(client.id)

    def _is_a_dialog(self, client: Any) -> bool:
        types = self._property(client, "_NET_WM_WINDOW_TYPE")
        return bool(types) and self._display.get_atom("_NET_WM_WINDOW_TYPE_DIALOG") in types.value

    def _share_a_program(self, one: int, other: int) -> bool:
        serial_bits: int = self._display.display.info.resource_id_mask
        return one | serial_bits == other | serial_bits

    def _property(self, window: Any, name: str) -> Any:
        return window.get_full_property(self._display.get_atom(name), X.AnyPropertyType)

    def _handle(self, window_id: int) -> Any:
        return self._display.create_resource_object("window", int(window_id))
