"""Pages of our own, served on loopback and shown in Chromium."""

import http.server
import os
import shutil
import tempfile
import threading


def chromium_command(profile):
    program = shutil.which("chromium") or shutil.which("chromium-browser") or "chromium"
    quiet = (
        "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
        " --disable-component-update --disable-sync --no-default-browser-check --test-type"
        " --password-store=basic --disable-dev-shm-usage"
    )
    # Chromium refuses to run as root inside its sandbox.
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    return [program, *quiet.split(), *as_root, f"--user-data-dir={profile}"]


def seeded_random(seed):
    """A script that fixes a page's deals. `seed` is a number, or JavaScript that gives one."""
    step = "(state = state * 48271 % 2147483647) / 2147483647"
    return f"<script>{{let state = {seed}; Math.random = () => {step}}}</script>"


def open_page(display, files, zoom=1.0, has_bars=False, options=()):
    """Show `files["index.html"]` in a window that fills the display.

    Returns the process and a list that gains the body of each POST that the page makes.
    """
    posts = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.lstrip("/").partition("?")[0] or "index.html"
            kind = "text/javascript" if name.endswith(".js") else "text/html"
            self.send_response(200 if name in files else 404)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.end_headers()
            self.wfile.write(files.get(name, "").encode())

        def do_POST(self):
            posts.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    display.cleanups.callback(server.server_close)
    display.cleanups.callback(server.shutdown)
    profile = display.cleanups.enter_context(
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    )
    process = display.start(
        [
            *chromium_command(profile),
            f"--force-device-scale-factor={zoom}",
            *(options or ["--start-maximized"]),
            f"{'' if has_bars else '--app='}http://127.0.0.1:{server.server_port}/",
        ]
    )
    return process, posts
