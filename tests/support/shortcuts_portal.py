"""A back end for the GlobalShortcuts portal, which GNOME has only from version 48.

It stands behind the real xdg-desktop-portal, and binds whatever it is asked to.
"""

import contextlib
import shutil
import threading
from pathlib import Path

from jeepney import (
    DBusAddress,
    HeaderFields,
    MessageType,
    message_bus,
    new_method_return,
    new_signal,
)

NAME = "org.freedesktop.impl.portal.desktop.shortcuts"
INTERFACE = "org.freedesktop.impl.portal.GlobalShortcuts"
PORTAL_FILE = f"[portal]\nDBusName={NAME}\nInterfaces={INTERFACE};\nUseIn=gnome\n"


@contextlib.contextmanager
def shortcuts_portal(gnome):
    """Yields a function that presses a bound key."""
    folder = gnome.folder / "portals"
    shutil.copytree(Path("/usr/share/xdg-desktop-portal/portals"), folder, dirs_exist_ok=True)
    (folder / "shortcuts.portal").write_text(PORTAL_FILE)
    bound, has_left = {}, threading.Event()

    def reply_to(call):
        method, results = call.header.fields[HeaderFields.member], {}
        if method == "GetAll":
            return new_method_return(call, "a{sv}", ({"version": ("u", 1)},))
        if method == "BindShortcuts":
            _, session, wishes, *_ = call.body
            keys = {name: wish["preferred_trigger"][1] for name, wish in wishes}
            bound.update({key: (session, name) for name, key in keys.items()})
            told = [(name, {"trigger_description": ("s", key)}) for name, key in keys.items()]
            results = {"shortcuts": ("a(sa{sv})", told)}
        if method == "Close":
            return new_method_return(call)
        return new_method_return(call, "ua{sv}", (0, results))

    def serve():
        while not has_left.is_set():
            with contextlib.suppress(TimeoutError):
                message = bus.receive(timeout=0.1)
                if message.header.message_type == MessageType.method_call:
                    bus.send(reply_to(message))

    def press(key):
        emitter = DBusAddress("/org/freedesktop/portal/desktop", interface=INTERFACE)
        for signal in ("Activated", "Deactivated"):
            bus.send(new_signal(emitter, signal, "osta{sv}", (*bound[key], 0, {})))

    with gnome.connect() as bus:
        bus.send_and_get_reply(message_bus.RequestName(NAME))
        server = threading.Thread(target=serve)
        server.start()
        try:
            gnome.start_portal({"XDG_DESKTOP_PORTAL_DIR": str(folder)})
            yield press
        finally:
            has_left.set()
            server.join()
