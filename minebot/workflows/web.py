"""Serving the local page. Sends no input."""

from __future__ import annotations

import logging
import os
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from waitress.server import create_server

from minebot.brain import telling_of_compiling, warm_up
from minebot.errors import MinebotError
from minebot.eyes import SearchOptions
from minebot.recording.reader import Recording
from minebot.recording.review import review
from minebot.skins.store import pick_skins
from minebot.web.games import Games
from minebot.web.marks import Data
from minebot.web.review_page import review_data
from minebot.web.server import HOST, make_app
from minebot.web.uploads import MAX_UPLOAD_BYTES, TOO_LARGE, Readers, open_upload
from minebot.workflows.reading import read_frame, read_screen
from minebot.workflows.remote import remote

Say = Callable[[str], None]

_THREADS = 32
"""A count that the page no longer wants still runs to its end, and must leave others a thread."""
_SCREEN_SECONDS = 4


def serve(
    file: Path | None,
    port: int,
    parents: list[Path],
    skins_file: Path | None,
    opens_at: str | None,
    on_address: Say,
    say: Say,
) -> None:
    """Until Ctrl+C. Port 0 is any free one. `opens_at` is where in the page a browser is sent."""

    def search() -> SearchOptions:  # each time, as a skin may have been learnt meanwhile
        return SearchOptions(pick_skins(None, skins_file), wait=_SCREEN_SECONDS)

    pick_skins(
        None, skins_file, say
    )  # a broken skins file is told now, and not at the first screenshot
    readers = Readers(
        lambda frame, region, choice: read_frame(
            frame, replace(search(), region=region, choice=choice), lambda _: None
        ),
        lambda: read_screen(search(), lambda _: None),
    )
    with telling_of_compiling(say):
        first = _open(file, readers) if file else {}
    secret = secrets.token_urlsafe(16)
    app = make_app(secret, readers, Games(parents), first)
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise MinebotError(
            f"Cannot listen on port {port}: {cause}. Choose another, or leave out --port."
        ) from None
    # Waitress would bind with SO_REUSEADDR, which on Windows lets a second server share the port.
    server = create_server(
        app, sockets=[listener], threads=_THREADS, max_request_body_size=MAX_UPLOAD_BYTES + 1
    )
    address = f"http://{HOST}:{listener.getsockname()[1]}/{secret}/"
    on_address(address)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # A request gives up the interpreter at every kernel. Beside a slow one, it would wait the
    # default 5 ms each time to get it back.
    sys.setswitchinterval(0.0002)
    threading.Thread(target=warm_up, kwargs={"say": say}, daemon=True).start()
    if opens_at is not None:

        def browse(_: object = None) -> None:
            threading.Thread(target=_browse, args=(address + opens_at, say), daemon=True).start()

        browse()
        if window := remote():
            window.follow("again", browse)
    server.run()
    raise KeyboardInterrupt  # which waitress catches, to return


def _open(file: Path, readers: Readers) -> Data:
    try:
        if file.is_dir():
            run = Recording(file)
            return {"review": review_data(run, [review(run, run.game_numbers[-1])])}
        with file.open("rb") as opened:
            content = opened.read(MAX_UPLOAD_BYTES + 1)
    except OSError as error:
        raise MinebotError(f"Cannot read {file}: {error.strerror}. Check the path.") from None
    if len(content) > MAX_UPLOAD_BYTES:
        raise MinebotError(f"{file} {TOO_LARGE}")
    return open_upload(file.name, content, readers)


def _browse(address: str, say: Say) -> None:
    # Importing OpenCV points this at its own plugins, which crash KDE's opener of addresses.
    os.environ.pop("QT_QPA_PLATFORM_PLUGIN_PATH", None)
    if not webbrowser.open(address):
        say(f"No browser could be opened, so type this address into one: {address}")
