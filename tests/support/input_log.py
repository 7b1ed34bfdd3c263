"""Every key and button that a display receives, as the X server itself reports it."""

import contextlib
import io
import threading
from typing import NamedTuple

from Xlib import XK, X, display, error
from Xlib.ext import record, xtest
from Xlib.protocol import rq

KINDS = {
    X.KeyPress: "key-down",
    X.KeyRelease: "key-up",
    X.ButtonPress: "button-down",
    X.ButtonRelease: "button-up",
    X.MotionNotify: "move",
}


class Input(NamedTuple):
    kind: str
    code: int
    ms: int
    """By the server's clock."""
    point: tuple[int, int]


class InputLog:
    def __init__(self, on):
        self.inputs = []
        with contextlib.redirect_stdout(io.StringIO()):
            self._control, self._stream = display.Display(on.name), display.Display(on.name)
        self._started = threading.Event()
        threading.Thread(target=self._record, daemon=True).start()
        assert self._started.wait(30)

    def of_kind(self, *kinds):
        return [entry for entry in self.inputs if entry.kind in kinds]

    @property
    def clicks(self):
        return len(self.of_kind("button-down"))

    def code_of(self, key):
        return self._control.keysym_to_keycode(XK.string_to_keysym(key))

    def press(self, key):
        for kind in (X.KeyPress, X.KeyRelease):
            xtest.fake_input(self._control, kind, self.code_of(key))
        self._control.sync()

    def presses_since(self, key):
        """The last press of a key, and the buttons and keys that went down after it."""
        presses = self.of_kind("key-down", "button-down")
        wanted = "key-down", self.code_of(key)
        last = max(index for index, entry in enumerate(presses) if entry[:2] == wanted)
        return presses[last], presses[last + 1 :]

    def is_anything_held(self):
        buttons_and_modifiers = self._control.screen().root.query_pointer().mask
        return bool(buttons_and_modifiers) or any(self._control.query_keymap())

    def _record(self):
        ranges = dict.fromkeys(("core_requests", "core_replies", "delivered_events"), (0, 0))
        ranges |= dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0))
        ranges |= {"errors": (0, 0), "client_started": False, "client_died": False}
        ranges["device_events"] = X.KeyPress, X.MotionNotify
        with contextlib.suppress(error.ConnectionClosedError):
            context = self._stream.record_create_context(0, [record.AllClients], [ranges])
            self._stream.record_enable_context(context, self._note)

    def _note(self, reply):
        self._started.set()
        data = reply.data
        while data:
            parser = rq.EventField(None)
            event, data = parser.parse_binary_value(data, self._stream.display, None, None)
            self.inputs.append(
                Input(KINDS[event.type], event.detail, event.time, (event.root_x, event.root_y))
            )
