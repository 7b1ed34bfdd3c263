"""The review page: one HTML file that needs nothing else."""

from __future__ import annotations

import base64
import hashlib
import html
import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from minebot.recording.model import RecordingError, Source
from minebot.recording.page.atlas import Atlas
from minebot.recording.page.data import game_data
from minebot.recording.review import Review

MAX_GAMES = 200


def check_page_size(numbers: Sequence[int]) -> None:
    if len(numbers) > MAX_GAMES:
        raise RecordingError(f"A page holds at most {MAX_GAMES} games: choose one with --game N.")


def review_page(source: Source, reviews: Sequence[Review]) -> str:
    """Text from a recording travels as JSON and is set as text, so it can never become markup."""
    atlas = Atlas()
    games = [game_data(source, review, atlas) for review in reviews]
    data = json.dumps({"games": games, "atlases": atlas.sheets()}, separators=(",", ":"))
    script = _asset("review.js")
    return Template(_asset("review.html")).substitute(
        title=html.escape(source.title.encode(errors="replace").decode()),
        style=_asset("review.css"),
        data=data.replace("<", "\\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
