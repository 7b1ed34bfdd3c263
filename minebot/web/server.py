"""The page's addresses, and the guards in front of them."""

from __future__ import annotations

import hmac
import mimetypes
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from minebot.core.geometry import Box
from minebot.errors import MinebotError
from minebot.web import analyser, retry
from minebot.web.games import Games, NoSuchRecording
from minebot.web.marks import Data
from minebot.web.positions import Position
from minebot.web.review_page import filled
from minebot.web.uploads import MAX_UPLOAD_BYTES, TOO_LARGE, Readers, open_screen, open_upload

HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self';"
        " img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def make_app(secret: str, readers: Readers, games: Games, first: Data) -> Flask:
    """Everything lies under /SECRET/. A cookie would be sent to every other local server too."""
    app = Flask(__name__, static_url_path=f"/{secret}/static")
    app.config["MAX_CONTENT_LENGTH"] = MAX_UPLOAD_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]  # a review's figures have an order
    for suffix, kind in _TYPES.items():  # Windows' registry may call any of them plain text
        mimetypes.add_type(kind, suffix)
    _guard(app, secret)
    api = f"/{secret}/api"

    @app.get(f"/{secret}/")
    def page() -> str:
        # A page that had to ask for this would lose a click or a paste made meanwhile.
        served = {"first": first, "mostBytes": MAX_UPLOAD_BYTES, "tooLarge": TOO_LARGE}
        return filled("index.html", served)

    @app.post(f"{api}/open")
    def upload() -> Data:
        given, sides = request.args, request.args.getlist("region", int)
        part = Box(*sides) if len(sides) == 4 else None, given.get("board", None, int)
        return open_upload(given.get("name", "The file"), request.get_data(), readers, *part)

    @app.post(f"{api}/screen")
    def screen() -> Data:
        return open_screen(readers)

    @app.post(f"{api}/odds")
    def odds() -> Data:
        return analyser.odds(_supposed(), _position())

    @app.post(f"{api}/advice")
    def advice() -> Data:
        return analyser.advice(_supposed())

    @app.post(f"{api}/reason")
    def reason() -> Data:
        position = _supposed()
        return analyser.reason(position, position.cell(_sent("cell")))

    @app.post(f"{api}/play")
    def play() -> Data:
        position = _position()
        mines, cell = position.layout(_sent("layout")), position.cell(_sent("cell"))
        return retry.play(position, mines, cell, bool(_sent("bomb")))

    @app.post(f"{api}/mine-file")
    def mine_file() -> Data:
        return _position().as_mine_file()

    @app.get(f"{api}/runs")
    def runs() -> Data:
        return games.listing()

    @app.get(f"{api}/games")
    def figures() -> Data:
        return games.figures(request.args["run"], max(request.args.get("start", 0, int), 0))

    @app.get(f"{api}/review")
    def review() -> Data:
        return games.review(request.args["run"], request.args.get("game", 1, int))

    return app


def _guard(app: Flask, secret: str) -> None:
    @app.before_request
    def admit() -> None:
        # Checking Host stops DNS rebinding, and checking Origin stops other pages' requests.
        port = request.environ["SERVER_PORT"]
        suffix = "" if port == "80" else f":{port}"
        host = request.headers.get("Host")
        if host not in (HOST + suffix, f"localhost{suffix}"):
            abort(403, f"minebot answers only at {HOST}: open the address that it printed.")
        if request.headers.get("Origin") not in (None, f"http://{host}"):
            abort(403, "minebot answers only its own page: open the address that it printed.")
        given = request.path.removeprefix("/").partition("/")[0]
        if not hmac.compare_digest(given.encode(), secret.encode()):
            abort(
                403, "This address lacks today's secret: open the one that `minebot web` printed."
            )

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(MinebotError)
    def tell(error: MinebotError) -> Response:
        return _plain(str(error), 404 if isinstance(error, NoSuchRecording) else 422)

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        words = {413: f"This {TOO_LARGE}", 500: "minebot failed: its terminal says how."}
        return _plain(words.get(error.code or 500, str(error.description)), error.code or 500)


def _plain(message: str, status: int) -> Response:
    return Response(message.encode(errors="replace"), status, mimetype="text/plain")


def _sent(name: str) -> Any:
    sent = request.get_json()
    return sent.get(name) if isinstance(sent, dict) else None


def _position() -> Position:
    return Position.from_data(_sent("position"))


def _supposed() -> Position:
    return _position().supposing(_sent("supposed") or [])
