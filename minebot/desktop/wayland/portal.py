"""Talking to the XDG desktop portal over D-Bus."""

from __future__ import annotations

import concurrent.futures
import contextlib
import itertools
import queue
import time
from collections.abc import Callable
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, Message, Properties, new_method_call
from jeepney.io.threading import DBusRouter, RouterClosed, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from minebot.core.text import printable
from minebot.errors import MinebotError

Options = dict[str, tuple[str, Any]]
"""Each value with its D-Bus signature."""

_NAME, _PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
_REPLY_SECONDS = 25
_ANSWER_SECONDS = 120
_CANCELLED = 1


class PortalError(MinebotError):
    """Its text is only the cause: the caller knows the remedy."""


class Declined(PortalError):
    """The person cancelled the dialog, or left it unanswered."""


class Portal:
    """One connection. Whatever the portal has granted to it ends when it is closed."""

    def __init__(self) -> None:
        self.sleep: Callable[[float], None] = time.sleep
        """How a dialog is waited for."""
        try:
            self._connection = open_dbus_connection(enable_fds=True, auth_timeout=_REPLY_SECONDS)
        except (KeyError, OSError, RuntimeError, ValueError) as error:
            raise PortalError("there is no D-Bus session") from error
        self._router = DBusRouter(self._connection)
        self._tokens = (f"minebot{number}" for number in itertools.count())

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._router.close()
        self._connection.close()

    def property(self, interface: str, name: str = "version") -> int:
        """0 if the portal lacks it."""
        try:
            return int(self._send(Properties(_address(interface)).get(name))[0][1])
        except PortalError:
            return 0

    def call(self, method: str, signature: str, *arguments: object) -> tuple[Any, ...]:
        """`method` is given with its interface, as in ScreenCast.Start."""
        interface, _, name = method.rpartition(".")
        return self._send(new_method_call(_address(interface), name, signature, arguments))

    def request(
        self, method: str, signature: str, *arguments: object, options: Options | None = None
    ) -> dict[str, Any]:
        """A call that is answered by a signal, perhaps after a dialog. Returns its results."""
        token = next(self._tokens)
        sender = self._connection.unique_name[1:].replace(".", "_")
        path = f"{_PATH}/request/{sender}/{token}"
        answers = self.signals("Request", path)
        options = {**(options or {}), "handle_token": ("s", token)}
        self.call(method, signature + "a{sv}", *arguments, options)
        deadline = time.monotonic() + _ANSWER_SECONDS
        try:
            while answers.empty():
                if time.monotonic() > deadline:
                    raise Declined(f"not answered within {_ANSWER_SECONDS} s")
                self.sleep(0.01)
        finally:
            if answers.empty():
                with contextlib.suppress(PortalError):  # this takes the dialog down
                    self._send(new_method_call(_address("Request", path), "Close"))
        code, results = answers.get().body
        if code:
            raise Declined("cancelled") if code == _CANCELLED else PortalError(f"{method} failed")
        return {name: value for name, (_, value) in results.items()}

    def create_session(self, interface: str) -> str:
        options = {"session_handle_token": ("s", next(self._tokens))}
        results = self.request(f"{interface}.CreateSession", "", options=options)
        return str(results["session_handle"])

    def signals(self, interface: str, path: str = _PATH) -> queue.Queue[Message]:
        """A queue that gets them from now on."""
        rule = MatchRule(type="signal", interface=_address(interface).interface, path=path)
        bus = DBusAddress("/org/freedesktop/DBus", *["org.freedesktop.DBus"] * 2)
        heard: queue.Queue[Message] = queue.Queue()
        self._router.filter(rule, queue=heard)
        self._send(new_method_call(bus, "AddMatch", "s", (rule.serialise(),)))
        return heard

    def _send(self, message: Message) -> tuple[Any, ...]:
        try:
            reply = self._router.send_and_get_reply(message, timeout=_REPLY_SECONDS)
            return tuple(unwrap_msg(reply))
        except DBusErrorResponse as error:
            cause = str(error.data[0] if error.data else error.name)
            raise PortalError(printable(cause.partition("\n")[0])) from error
        except (OSError, RouterClosed, concurrent.futures.TimeoutError) as error:
            raise PortalError("the portal does not answer") from error


def _address(interface: str, path: str = _PATH) -> DBusAddress:
    name = interface if "." in interface else f"org.freedesktop.portal.{interface}"
    return DBusAddress(path, _NAME, name)
