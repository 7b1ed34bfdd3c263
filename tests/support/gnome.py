"""A private, headless GNOME on Wayland, and a stand-in for the person who sits at it."""

import contextlib
import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from jeepney import (
    DBusAddress,
    DBusErrorResponse,
    message_bus,
    new_method_call,
)
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from minebot.core.folders import cache_folder
from minebot.core.geometry import Box
from minebot.core.images import load_picture
from tests.support.commands import minebot_env, wait_for
from tests.support.display import Display, end

SETTINGS = """
[org/gnome/desktop/interface]
enable-animations=false
enable-hot-corners=false
cursor-blink=false
[org/gnome/desktop/background]
picture-options='none'
# The usual blue would pass for a lit button, where a dialog is yet to be painted.
primary-color='#404040'
[org/gnome/desktop/session]
idle-delay=uint32 0
[org/gnome/desktop/notifications]
show-banners=false
[org/gnome/shell]
welcome-dialog-last-shown-version='999'
[org/gnome/mutter]
center-new-windows=true
experimental-features=['scale-monitor-framebuffer']
"""
# With no service folders, a bus starts nothing by itself.
BUS = """<busconfig><type>session</type><listen>{address}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""
X_SOCKETS = Path("/tmp/.X11-unix")
DIALOG = "^(Remote desktop|Screen Share)"
DIALOG_PARTS = {"row": (250, 156), "switch": (417, 222), "share": (457, 11), "cancel": (45, 23)}
"""Where they are in a dialog that is 500 wide."""
ROW_HEIGHT = 55
MONITORS = (800, 640), (1680, 1050)
"""One is on at a time. Drawing is done in software, so the small one is much quicker."""
LOGICAL, PHYSICAL = 1, 2
REMOTE = "org.gnome.Mutter.RemoteDesktop"
ESCAPE, SHIFT = 0xFF1B, 0xFFE1
NO_DEVICES = "".join(f"{kind}_monitor.enabled = false\n" for kind in ("alsa", "v4l2", "libcamera"))


class Mines(NamedTuple):
    process: subprocess.Popen
    window: str
    scores: Path

    def wins(self):
        """By the game's own list, which it writes once its dialog of best times is closed."""
        return sum(len(file.read_text().splitlines()) for file in self.scores.glob("*"))


class Gnome(Display):
    """Of a `Display`'s methods, those that start programs work here."""

    def __init__(self, folder):
        super().__init__(folder)
        self._portal = None

    def __enter__(self):
        with self.cleanups:
            self._make_home()
            self._start_daemons()
            self.cleanups = self.cleanups.pop_all()
        return self

    @contextlib.contextmanager
    def clearing_up(self):
        """What is started within the block ends with it, and minebot then remembers nothing."""
        lasting, self.cleanups = self.cleanups, contextlib.ExitStack()
        try:
            with self.cleanups:
                yield
        finally:
            self.cleanups = lasting
            self.set_scale(1)
            if self._portal.poll() is not None:
                self.start_portal()
            shutil.rmtree(self.folder / "data" / "minebot", ignore_errors=True)
            wait_for(lambda: not self.windows("^(?!gnome-shell$)"), "the windows to close")

    def input_sessions(self):
        """The sessions in which Mutter takes input from a program."""
        path = "/org/gnome/Mutter/RemoteDesktop/Session"
        (xml,) = self.call(REMOTE, path, "org.freedesktop.DBus.Introspectable.Introspect")
        return re.findall(r'<node name="(.*?)"', xml)

    def stop_sharing(self):
        """What a click on the top bar's button does. To move there would stop minebot first."""
        self.evaluate("Main.panel.statusArea.screenSharing._stopSharing()")

    def call(self, name, path, method, signature=None, *arguments):
        interface, _, member = method.rpartition(".")
        address = DBusAddress(path, name, interface or name)
        message = new_method_call(address, member, signature, arguments)
        return unwrap_msg(self.bus.send_and_get_reply(message, timeout=60))

    def evaluate(self, script):
        """The value of some JavaScript in the shell."""
        is_done, value = self.call("org.gnome.Shell", "/org/gnome/Shell", "Eval", "s", script)
        assert is_done, value
        return json.loads(value or "null")

    def windows(self, title):
        """The windows on show whose title matches a regular expression, as expressions."""
        actors = "global.get_window_actors().filter(actor => actor.visible)"
        shown = self.evaluate(f"{actors}.map(({{meta_window: w}}) => [w.get_id(), w.title])")
        return [
            f"global.display.list_all_windows().find(window => window.get_id() == {number})"
            for number, name in shown
            if re.search(title, name or "")
        ]

    def window_box(self, window):
        """In the shell's units."""
        return Box(
            *self.evaluate(f"let r = {window}.get_frame_rect(); [r.x, r.y, r.width, r.height]")
        )

    def is_reached(self, window, point):
        """Whether a click there would reach the window, once that has been raised."""
        actor = f"global.stage.get_actor_at_pos(1, {point[0]}, {point[1]})"
        return self.evaluate(
            f"{window}.raise(); {window}.get_compositor_private().contains({actor})"
        )

    def set_scale(self, scale, fractional=False, is_large=False):
        """With `fractional`, GNOME counts in other units, at whole scales too."""
        name, path = "org.gnome.Mutter.DisplayConfig", "/org/gnome/Mutter/DisplayConfig"
        serial, monitors, *_ = self.call(name, path, "GetCurrentState")
        size = MONITORS[is_large or scale > 1]
        (connector, *_), (mode, *_), _ = next(each for each in monitors if each[1][0][1:3] == size)
        layout = [(0, 0, scale, 0, True, [(connector, mode[0], {})])]
        units = {"layout-mode": ("u", LOGICAL if fractional else PHYSICAL)}
        signature, for_now = "uua(iiduba(ssa{sv}))a{sv}", 1
        self.call(name, path, "ApplyMonitorsConfig", signature, serial, for_now, layout, units)

    def capture(self, box=None):
        file = self.folder / "screen.png"
        name, path = "org.gnome.Shell.Screenshot", "/org/gnome/Shell/Screenshot"
        if box:
            scale = self.evaluate(
                "imports.gi.St.ThemeContext.get_for_stage(global.stage).scale_factor"
            )
            area = [value // scale for value in box[:2]]
            self.call(name, path, "ScreenshotArea", "iiiibs", *area, *box[2:], False, str(file))
        else:
            self.call(name, path, "Screenshot", "bbs", False, False, str(file))
        return load_picture(file)

    def _make_home(self):
        # A socket's path has room for 108 bytes, and pytest's folders are longer.
        self.runtime = Path(tempfile.mkdtemp(prefix="gnome-"))
        self.cleanups.callback(shutil.rmtree, self.runtime, ignore_errors=True)
        for name, text in {
            "glib-2.0/settings/keyfile": SETTINGS,
            "wireplumber/bluetooth.lua.d/90-enable-all.lua": "",
            "wireplumber/main.lua.d/60-no-devices.lua": NO_DEVICES,
        }.items():
            file = self.folder / "config" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        theirs = re.compile("(WAYLAND_)?DISPLAY|XAUTHORITY|PIPEWIRE_|XDG_|GDK_|GTK_")
        self.env = {name: value for name, value in minebot_env().items() if not theirs.match(name)}
        self.env |= {
            "HOME": str(self.folder),
            "XDG_CONFIG_HOME": str(self.folder / "config"),
            "XDG_DATA_HOME": str(self.folder / "data"),
            "XDG_CACHE_HOME": str(cache_folder().parent),
            "XDG_RUNTIME_DIR": str(self.runtime),
            "XDG_CURRENT_DESKTOP": "GNOME",
            "XDG_SESSION_TYPE": "wayland",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.runtime}/session",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.runtime}/system",
            "GSETTINGS_BACKEND": "keyfile",
            "LIBGL_ALWAYS_SOFTWARE": "1",
            "GSK_RENDERER": "cairo",
            "NO_AT_BRIDGE": "1",
            "GTK_A11Y": "none",
            "GIO_USE_VFS": "local",
            "LANG": "C.UTF-8",
        }

    def _start_daemons(self):
        for bus in ("session", "system"):  # the shell insists on a system bus; an empty one does
            config = self.runtime / f"{bus}.conf"
            config.write_text(BUS.format(address=self.env[f"DBUS_{bus.upper()}_BUS_ADDRESS"]))
            self._daemon("dbus-daemon", "--nofork", f"--config-file={config}")
            wait_for((self.runtime / bus).exists, f"the {bus} bus")
        self.bus = self.cleanups.enter_context(self.connect())
        self._daemon("pipewire")
        wait_for((self.runtime / "pipewire-0").exists, "PipeWire")
        self._daemon("wireplumber")
        # Mutter would make this folder under our umask, and then refuse it.
        with contextlib.suppress(FileExistsError):
            X_SOCKETS.mkdir()
            X_SOCKETS.chmod(0o1777)
        monitors = [f"--virtual-monitor={width}x{height}" for width, height in MONITORS]
        # The last option lets a test ask the shell where its windows are.
        options = "--wayland --headless --sm-disable --wayland-display wayland-0 --unsafe-mode"
        log = self._daemon("gnome-shell", *options.split(), *monitors)
        wait_for(lambda: re.search("Shell started|-ERROR", log.read_text()), "GNOME Shell", 120)
        assert "-ERROR" not in log.read_text(), log.read_text()
        self.set_scale(1)
        self.evaluate("Main.overview.hide()")  # there, no window gets a click
        self.env |= {
            "WAYLAND_DISPLAY": "wayland-0",
            "GDK_BACKEND": "wayland",
            "DISPLAY": re.search(r"public X11 display (:\d+)", log.read_text())[1],
            "XAUTHORITY": str(next(self.runtime.glob(".mutter-Xwaylandauth.*"))),
        }
        for program, name in (
            ("xdg-permission-store", "org.freedesktop.impl.portal.PermissionStore"),
            ("xdg-desktop-portal-gnome", "org.freedesktop.impl.portal.desktop.gnome"),
        ):
            self._daemon(f"/usr/libexec/{program}")
            self.wait_for_name(name)
        self.start_portal()

    def start_portal(self, env=None):
        """The front end, which looks for its back ends only as it starts."""
        name = "org.freedesktop.portal.Desktop"
        if self._portal:
            end(self._portal)
            wait_for(lambda: not self._has_owner(name), "the portal to end")
        self._portal = self.start(["/usr/libexec/xdg-desktop-portal"], env)
        self.wait_for_name(name)

    def start_mines(self, size="small"):
        """Native GNOME Mines, with a list of best times of its own."""
        data = Path(tempfile.mkdtemp(dir=self.folder))
        env = {"XDG_DATA_HOME": str(data), "GSETTINGS_BACKEND": "memory"}
        process = self.start(["/usr/games/gnome-mines", f"--{size}"], env)
        return Mines(process, self.wait_for_window("^Mines$"), data / "gnome-mines" / "scores")

    def connect(self):
        return open_dbus_connection(self.env["DBUS_SESSION_BUS_ADDRESS"], auth_timeout=30)

    def wait_for_name(self, name):
        wait_for(lambda: self._has_owner(name), name)

    def _has_owner(self, name):
        return self.bus.send_and_get_reply(message_bus.NameHasOwner(name)).body[0]

    def _daemon(self, *command):
        log = self.folder / f"{Path(command[0]).name}.log"
        with log.open("a") as file:
            self.start(command, stdout=file, stderr=file)
        return log


class Person:
    """A second mouse and keyboard, by Mutter's own API, which asks nobody and is for tests only."""

    def __init__(self, gnome):
        self._gnome = gnome
        (self._session,) = gnome.call(REMOTE, "/org/gnome/Mutter/RemoteDesktop", "CreateSession")
        self._send("Start")
        # The first event of each kind only makes the device.
        self._send("NotifyPointerMotionRelative", "dd", 0, 0)
        self.press(SHIFT)

    def close(self):
        with contextlib.suppress(DBusErrorResponse):  # "stop sharing" ends this session too
            self._send("Stop")

    def move(self, point):
        seat = "imports.gi.Clutter.get_default_backend().get_default_seat()"
        self._gnome.evaluate(f"{seat}.warp_pointer{tuple(point)}")
        wait_for(lambda: self._gnome.evaluate("global.get_pointer()")[:2] == list(point), point)
        self.nudge(1, 0)  # windows are not told of a warp

    def nudge(self, dx, dy):
        self._send("NotifyPointerMotionRelative", "dd", dx, dy)

    def click(self, point, button="left"):
        self.move(point)
        for is_down in (True, False):
            self._send("NotifyPointerButton", "ib", 272 + (button == "right"), is_down)

    def press(self, keysym):
        for is_down in (True, False):
            self._send("NotifyKeyboardKeysym", "ub", keysym, is_down)

    def answer(self, choice="share", interaction=True):
        """Work the portal's dialog, whose list must begin with the game."""
        gnome = self._gnome
        dialog = gnome.wait_for_window(DIALOG)
        has_switch = bool(gnome.windows("Remote desktop"))

        def place(part):
            box, (x, y) = gnome.window_box(dialog), DIALOG_PARTS[part]
            y += ROW_HEIGHT * len(gnome.windows("^minebot: home")) * (part == "switch")
            return box.left + x * box.width // 500, box.top + y * box.width // 500

        def is_lit(part):
            blue, _, red = map(int, gnome.capture(Box(*place(part), 1, 1)).pixels[0, 0])
            return blue - red > 120

        def click_until(part, is_done):
            """A dialog that has only just opened may miss a click."""
            for _ in range(5):
                wait_for(lambda: gnome.is_reached(dialog, place(part)), "the dialog to show")
                self.click(place(part))
                with contextlib.suppress(TimeoutError):
                    return wait_for(is_done, part, 4)
            raise TimeoutError(f"the dialog's {part} does not answer")

        if choice == "share":
            click_until("row", lambda: is_lit("share"))
            if has_switch and interaction:
                click_until("switch", lambda: is_lit("switch"))
        click_until(choice, lambda: not gnome.windows(DIALOG))

    def close_dialog(self, title):
        dialog = self._gnome.wait_for_window(title)
        wait_for(lambda: self._gnome.evaluate(f"{dialog}.has_focus()"), "the dialog's focus")
        self.press(ESCAPE)

    def _send(self, method, *arguments):
        self._gnome.call(REMOTE, self._session, f"{REMOTE}.Session.{method}", *arguments)
