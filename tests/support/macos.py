"""A stand-in for macOS on an X display: `python -m tests.support.macos MODULE [ARGUMENTS]`.

The real pyautogui and pynput run their Mac code on it. It has only the calls that are made, and
these habits, each from Apple's manual, a library's source or its issue tracker:

- A capture is in Display P3, and shows the pointer.
- The window list has the pointer, the menu bar, a Dock that spans the screen, and, ahead of the
  front window, that program's toolbar and a tiling tool's border.
- Tk takes the signals over, and a key listener that starts after Tk kills the process.
- Without a permission nothing fails: input is dropped, a tap is None, and a capture is blank.

MAC_FAULTS may list `screen`, `accessibility` and `monitoring`, which are then denied; `deaf`, for
taps that deliver nothing; and `stubborn`, for programs that ignore a request to come forward.
"""

import contextlib
import ctypes
import functools
import importlib
import io
import os
import queue
import runpy
import signal
import struct
import sys
import sysconfig
import threading
import tkinter
from collections import namedtuple
from types import ModuleType, SimpleNamespace
from unittest import mock

import cv2
import mss
import numpy as np
import Xlib.threaded  # noqa: F401
from PIL import ImageCms
from Xlib import XK, X, display, error
from Xlib.ext import record
from Xlib.protocol import event, rq

FAULTS = os.environ.get("MAC_FAULTS", "").split()
TRACE_TRAP = 133
P3_PRIMARIES = {
    b"rXYZ": (0.5151, 0.2412, -0.0011),
    b"gXYZ": (0.2920, 0.6922, 0.0419),
    b"bXYZ": (0.1571, 0.0666, 0.7841),
}
SRGB_TO_P3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]])
KEYS = dict(enumerate("asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k;\\,/nm")) | {
    0x24: "Return",
    0x35: "Escape",
    0x78: "F2",
    0x60: "F5",
    0x64: "F8",
    0x65: "F9",
    0x37: "Super_L",
    0x38: "Shift_L",
    0x3A: "Alt_L",
    0x3B: "Control_L",
}
FLAGS = {0x37: 1 << 20, 0x38: 1 << 17, 0x3A: 1 << 19, 0x3B: 1 << 18}
BUTTON_EVENTS = {
    1: (X.ButtonPress, 1),
    2: (X.ButtonRelease, 1),
    3: (X.ButtonPress, 3),
    4: (X.ButtonRelease, 3),
}
MOVED, KEY_DOWN, KEY_UP, FLAGS_CHANGED = 5, 10, 11, 12
Point = namedtuple("Point", "x y")
Event = namedtuple("Event", "kind point code flags", defaults=(None, 0, 0))


def in_display_p3(pixels):
    """Pixels in OpenCV's order, as a wide-gamut Mac captures them."""
    level = np.arange(256, dtype=np.float32) / 255
    to_linear = np.where(level > 0.04045, ((level + 0.055) / 1.055) ** 2.4, level / 12.92)
    light = cv2.transform(to_linear[pixels], SRGB_TO_P3[::-1, ::-1].copy())
    coded = np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)
    return (255 * coded).round().clip(0, 255).astype(np.uint8)


def display_p3_profile():
    """sRGB's ICC profile, with the primaries of Display P3 in place of its own."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag, primary in P3_PRIMARIES.items():
        (start,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, start + 8, *(round(65536 * each) for each in primary))
    return bytes(profile)


def connect():
    with contextlib.redirect_stdout(io.StringIO()):
        return display.Display()


class Quartz:
    kCGEventLeftMouseDown, kCGEventLeftMouseUp, kCGEventLeftMouseDragged = 1, 2, 6
    kCGEventRightMouseDown, kCGEventRightMouseUp, kCGEventRightMouseDragged = 3, 4, 7
    kCGEventOtherMouseDown, kCGEventOtherMouseUp, kCGEventOtherMouseDragged = 25, 26, 27
    kCGEventMouseMoved, kCGEventScrollWheel, NSSystemDefined = MOVED, 22, 14
    kCGEventKeyDown, kCGEventKeyUp, kCGEventFlagsChanged = KEY_DOWN, KEY_UP, FLAGS_CHANGED
    kCGEventFlagMaskCommand, kCGEventFlagMaskShift = FLAGS[0x37], FLAGS[0x38]
    kCGEventFlagMaskAlternate, kCGEventFlagMaskControl = FLAGS[0x3A], FLAGS[0x3B]
    kCGMouseButtonLeft, kCGMouseButtonRight = 0, 1
    kCGKeyboardEventKeycode, kCGEventSourceUnixProcessID = 9, 41
    kCGHIDEventTap, kCGSessionEventTap, kCGHeadInsertEventTap = 0, 1, 0
    kCGEventTapOptionDefault, kCGEventTapOptionListenOnly = 0, 1
    kCGWindowListOptionAll, kCGWindowListOptionOnScreenOnly, kCGNullWindowID = 0, 1, 0
    kCGEventSourceStateHIDSystemState, kCFRunLoopDefaultMode, kCFRunLoopRunTimedOut = 1, "", 3
    CGEventSetFlags = CGEventKeyboardSetUnicodeString = CFRunLoopStop = NSEvent = mock.Mock()
    CGRequestScreenCaptureAccess = CGRequestListenEventAccess = CGEventTapEnable = mock.Mock()

    def __init__(self):
        self._x, self._profile = connect(), display_p3_profile()
        self._x.set_error_handler(lambda *_: None)
        self._root = self._x.screen().root
        self._size = self._x.screen().width_in_pixels, self._x.screen().height_in_pixels
        self._keycodes = {
            code: self._x.keysym_to_keycode(XK.string_to_keysym(name))
            for code, name in KEYS.items()
        }
        self._taps, self._loops, self._flags = [], threading.local(), 0
        self._is_recording = threading.Event()
        threading.Thread(target=self._record, daemon=True).start()
        assert self._is_recording.wait(30)

    def CGPreflightScreenCaptureAccess(self):
        return "screen" not in FAULTS

    def CGPreflightListenEventAccess(self):
        return "monitoring" not in FAULTS

    def CGMainDisplayID(self):
        return 1

    def CGGetActiveDisplayList(self, most, displays, count):
        return 0, (1,), 1

    def CGDisplayBounds(self, number):
        width, height = self._size
        return SimpleNamespace(origin=Point(0, 0), size=SimpleNamespace(width=width, height=height))

    def CGDisplayCopyColorSpace(self, number):
        return SimpleNamespace(profile=self._profile)

    def CGColorSpaceCopyICCData(self, space):
        return memoryview(space.profile)

    def CGDisplayPixelsWide(self, number):
        return self._size[0]

    def CGDisplayPixelsHigh(self, number):
        return self._size[1]

    def CGWindowListCopyWindowInfo(self, option, relative_to):
        listed = []
        for frame in reversed(self._root.query_tree().children):
            with contextlib.suppress(error.XError):
                listed += self._facts(frame)
        if option == self.kCGWindowListOptionAll:
            return listed
        listed = [facts for facts in listed if facts["kCGWindowIsOnscreen"]]
        width, height = self._size
        for front in [facts for facts in listed if facts["kCGWindowLayer"] == 0][:1]:
            x, y, wide, high = front["kCGWindowBounds"].values()
            listed.insert(0, _window(4, front["kCGWindowOwnerPID"], 0, (0, 24, width, 81)))
            listed.insert(0, _window(5, 1, 0, (x - 6, y - 6, wide + 12, high + 12)))
        listed.append(_window(1, 1, 2147483630, (*np.subtract(self.pointer(), 4), 28, 40)))
        listed += [_window(2, 1, 24, (0, 0, width, 24)), _window(3, 2, 20, (0, 0, width, height))]
        return sorted(listed, key=lambda facts: -facts["kCGWindowLayer"])

    def CGEventCreate(self, source):
        return Event(0, self.pointer())

    def CGEventCreateMouseEvent(self, source, kind, point, button):
        return Event(kind, Point(*point))

    def CGEventCreateKeyboardEvent(self, source, code, is_down):
        return Event(KEY_DOWN if is_down else KEY_UP, code=code)

    def CGEventPost(self, tap, sent):
        if "accessibility" in FAULTS:
            return
        if sent.point:
            self._x.xtest_fake_input(X.MotionNotify, x=sent.point.x, y=sent.point.y)
        if sent.kind in BUTTON_EVENTS:
            self._x.xtest_fake_input(*BUTTON_EVENTS[sent.kind])
        elif not sent.point:
            kind = X.KeyPress if sent.kind == KEY_DOWN else X.KeyRelease
            self._x.xtest_fake_input(kind, self._keycodes[sent.code])
        self._x.sync()

    def CGEventSourceButtonState(self, state, button):
        return bool(self._root.query_pointer().mask & (X.Button1Mask, X.Button3Mask)[button])

    def CGEventSourceKeyState(self, state, code):
        held = int.from_bytes(bytes(self._x.query_keymap()), "little")
        return bool(held >> self._keycodes[code] & 1)

    def CGEventGetLocation(self, heard):
        return heard.point

    def CGEventGetType(self, heard):
        return heard.kind

    def CGEventGetFlags(self, heard):
        return heard.flags

    def CGEventGetIntegerValueField(self, heard, field):
        return heard.code if field == self.kCGKeyboardEventKeycode else 0

    def CGEventKeyboardGetUnicodeString(self, heard, *_):
        return 1, KEYS[heard.code]

    def CGEventMaskBit(self, kind):
        return 1 << kind

    def CGEventTapCreate(self, place, order, options, mask, handler, extra):
        return None if "monitoring" in FAULTS else (mask, handler, queue.SimpleQueue())

    def CFMachPortCreateRunLoopSource(self, allocator, tap, order):
        return tap

    def CFRunLoopGetCurrent(self):
        return self._loops

    def CFRunLoopAddSource(self, loop, tap, mode):
        loop.tap = tap
        self._taps.append(tap)

    def CFRunLoopRunInMode(self, mode, seconds, only_once):
        mask, handler, events = self._loops.tap
        with contextlib.suppress(queue.Empty):
            heard = events.get(timeout=seconds)
            if mask >> heard.kind & 1 and "deaf" not in FAULTS:
                handler(None, heard.kind, heard, None)
        return self.kCFRunLoopRunTimedOut

    def pointer(self):
        state = self._root.query_pointer()
        return Point(float(state.root_x), float(state.root_y))

    def program(self, process):
        """An NSRunningApplication. Process 1, the window server's and the border's, is none."""

        def activate(options):
            own = self.CGWindowListCopyWindowInfo(self.kCGWindowListOptionAll, 0)
            own = [facts for facts in own if facts["kCGWindowOwnerPID"] == process]
            for facts in [] if "stubborn" in FAULTS else own[:1]:
                request = event.ClientMessage(
                    window=facts["kCGWindowNumber"],
                    client_type=self._x.get_atom("_NET_ACTIVE_WINDOW"),
                    data=(32, [2, X.CurrentTime, 0, 0, 0]),
                )
                self._root.send_event(request, X.SubstructureRedirectMask)
                self._x.sync()

        running = SimpleNamespace(activateWithOptions_=activate, activationPolicy=lambda: 0)
        running.bundleIdentifier = lambda: "org.example.Probe"
        return None if process == 1 else running

    def _facts(self, frame):
        """An X client counts as a process. Openbox keeps each window one level inside its frame."""
        for client in frame.query_tree().children:
            if state := client.get_full_property(self._x.get_atom("_NET_WM_STATE"), 0):
                is_above = self._x.get_atom("_NET_WM_STATE_ABOVE") in state.value
                shape = frame.get_geometry()
                process = client.id & ~self._x.display.info.resource_id_mask
                box = shape.x, shape.y, shape.width, shape.height
                yield _window(client.id, process, 19 * is_above, box) | {
                    "kCGWindowOwnerName": (client.get_wm_class() or ("",))[-1],
                    "kCGWindowIsOnscreen": client.get_attributes().map_state == X.IsViewable,
                }

    def _record(self):
        stream, codes = connect(), {keycode: code for code, keycode in self._keycodes.items()}
        kinds = {sent: kind for kind, sent in BUTTON_EVENTS.items()}

        def note(reply):
            self._is_recording.set()
            data = reply.data
            while data:
                got, data = rq.EventField(None).parse_binary_value(data, stream.display, None, None)
                code = codes.get(got.detail)
                if got.type not in (X.KeyPress, X.KeyRelease):
                    kind = kinds.get((got.type, got.detail), MOVED)
                elif code in FLAGS:
                    self._flags &= ~FLAGS[code]
                    self._flags |= FLAGS[code] * (got.type == X.KeyPress)
                    kind = FLAGS_CHANGED
                else:
                    kind = KEY_DOWN if got.type == X.KeyPress else KEY_UP
                for *_, events in self._taps:
                    events.put(Event(kind, Point(got.root_x, got.root_y), code, self._flags))

        ranges = dict.fromkeys(("core_requests", "core_replies", "delivered_events"), (0, 0))
        ranges |= dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0))
        ranges |= {"errors": (0, 0), "client_started": False, "client_died": False}
        ranges["device_events"] = X.KeyPress, X.MotionNotify
        with contextlib.suppress(error.ConnectionClosedError):
            context = stream.record_create_context(0, [record.AllClients], [ranges])
            stream.record_enable_context(context, note)


def _window(number, process, layer, box):
    bounds = dict(zip(("X", "Y", "Width", "Height"), map(float, box), strict=True))
    facts = {"Number": number, "OwnerPID": process, "Layer": layer, "Bounds": bounds, "Alpha": 1}
    return {f"kCGWindow{name}": value for name, value in facts.items()}


def _module(name, source):
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update({n: getattr(source, n) for n in dir(source) if n[0] != "_"})


def _frameworks(quartz):
    def mouse_location():
        x, y = quartz.pointer()
        return Point(x, quartz.CGDisplayPixelsHigh(0) - y)

    _module("Quartz", quartz)
    programs = SimpleNamespace(runningApplicationWithProcessIdentifier_=quartz.program)
    app_kit = SimpleNamespace(NSEvent=SimpleNamespace(mouseLocation=mouse_location))
    app_kit.NSRunningApplication, app_kit.NSApplicationActivationPolicyRegular = programs, 0
    app_kit.NSApplicationActivateIgnoringOtherApps = 2
    _module("AppKit", app_kit)
    trust = SimpleNamespace(AXIsProcessTrusted=lambda: "accessibility" not in FAULTS)
    trust.AXIsProcessTrustedWithOptions, trust.kAXTrustedCheckOptionPrompt = mock.Mock(), ""
    _module("HIServices", trust)
    sys.modules.update(objc=mock.MagicMock(), CoreFoundation=mock.Mock())


def _captures(quartz):
    real_grab = mss.MSS.grab

    def grab(self, area):
        pixels = np.array(real_grab(self, area)) * np.uint8("screen" not in FAULTS)
        tip = np.subtract(quartz.pointer(), (area["left"], area["top"]))
        arrow = [np.add(tip, [(0, 0), (0, 17), (12, 12)]).astype(np.int32)]
        cv2.polylines(cv2.fillPoly(pixels, arrow, (0, 0, 0)), arrow, True, (255, 255, 255))
        pixels[..., :3] = in_display_p3(pixels[..., :3])
        return pixels

    mss.MSS.grab = grab


def _tk_and_listeners():
    real_start, libc = tkinter.Tk.__init__, ctypes.CDLL(None)
    with mock.patch("ctypes.cdll"), mock.patch("ctypes.c_void_p"):  # for Carbon
        carbon = importlib.import_module("pynput._util.darwin").CarbonExtra

    @functools.wraps(real_start)
    def start(*arguments, **options):
        real_start(*arguments, **options)
        for number in (signal.SIGINT, signal.SIGHUP, signal.SIGTERM):
            libc.signal(number, libc._exit)
        carbon.TISCopyCurrentKeyboardInputSource = lambda: os._exit(TRACE_TRAP)

    tkinter.Tk.__init__ = start


def main():
    # What chooses its own code by the platform must go on believing in Linux.
    for name in ("numba", "click", "rich.console", "filelock", "platformdirs", "urllib.request"):
        importlib.import_module(name)
    importlib.import_module("numba").njit(lambda: 0).targetctx.refresh()
    mss.MSS().close()
    sysconfig.get_config_vars()
    quartz = Quartz()
    _frameworks(quartz)
    _captures(quartz)
    sys.platform = "darwin"
    _tk_and_listeners()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
