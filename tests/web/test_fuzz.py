"""Damaged uploads and requests get an answer or a plain refusal. FUZZ_INPUTS=N tries N of each."""

import copy
import io
import json
import os
import random
from collections import Counter

import numpy as np
import pytest
from PIL import Image

from minebot.eyes import SearchOptions, read_picture
from minebot.game.field import encode_mbf
from minebot.web.games import Games
from minebot.web.server import make_app
from minebot.web.uploads import Readers
from tests.support.damage import damaged
from tests.support.screens import DATA, shipped

pytestmark = pytest.mark.slow

INPUTS = int(os.environ.get("FUZZ_INPUTS", 40))
ODD_VALUES = (None, -1, 0, 1, 3, 0.5, 10**30, float("nan"), True, "", "*", "\ud800", [], {}, [[]])
RAWVF = (
    b"Player: P\nSquareSize: 16\nBoard:\n00*00\n00000\n0000*\nEvents:\n"
    b"0.00 lc 1 3 (8 40)\n0.00 lr 1 3 (8 40)\n1.50 lc 3 1 (40 8)\n1.50 lr 3 1 (40 8)\n"
)
CLASSIC = {"name": "classic", "first_click": "safe"}
FLAGS = {"name": "flags", "me": "red", "my_bomb": True, "their_bomb": True, "bomb": "always"}


def screenshot(kind):
    file = io.BytesIO()
    Image.open(DATA / "screens/winemine/beginner.png").convert("RGB").save(file, kind)
    return file.getvalue()


UPLOADS = {
    "board.txt": lambda: b"6x4x5\n001...\n012F..\n01....\n01?...\n",
    "board.mine": lambda: b"5x3x2\nHFHHH\n11211\n00000\n",
    "layout.mbf": lambda: encode_mbf(np.eye(5, 7, dtype=bool)),
    "game.rawvf": lambda: RAWVF,
    "shot.png": lambda: screenshot("PNG"),
    "shot.jpg": lambda: screenshot("JPEG"),
}


@pytest.fixture(scope="module")
def post():
    """Gives the status. An exception in the server comes through, and fails the test."""
    search = SearchOptions(list(shipped().values()))
    app = make_app("s", Readers(lambda frame, *_: read_picture(frame, search), None), Games([]), {})
    app.testing = True
    client = app.test_client()

    def send(path, **body):
        answer = client.post(f"/s/api/{path}", **body)
        kinds = {200: "application/json", 422: "text/plain"}
        assert answer.mimetype == kinds.get(answer.status_code), (body, answer.text)
        # Python would write and read NaN, and the page could not.
        data = json.loads(answer.text, parse_constant=pytest.fail) if answer.is_json else {}
        if position := data.get("position"):
            send("odds", json={"position": position})
        return answer.status_code

    return send


@pytest.mark.parametrize("name", UPLOADS)
def test_damaged_uploads(post, name):
    whole = UPLOADS[name]()
    assert post(f"open?name={name}", data=whole) == 200
    count = INPUTS // 5 if name.startswith("shot") else INPUTS
    uploads = [whole[:9], *(damaged(whole, random.Random(seed)) for seed in range(count))]
    statuses = Counter(post(f"open?name={name}", data=upload) for upload in uploads)
    assert statuses[422]


def with_an_odd_value(whole, chance):
    changed = part = copy.deepcopy(whole)
    while True:
        key = chance.choice(list(part) if isinstance(part, dict) else range(len(part)))
        if not isinstance(part[key], dict | list) or chance.random() < 0.2:
            part[key] = chance.choice(ODD_VALUES)
            return changed
        part = part[key]


@pytest.mark.parametrize("rules", [CLASSIC, FLAGS], ids=["classic", "flags"])
@pytest.mark.parametrize("path", ["odds", "advice", "reason", "play", "mine-file"])
def test_damaged_requests(post, path, rules):
    whole = {
        "position": {"rows": ["1...", "....", "...."], "total": 3, "assumed": None, "rules": rules},
        "supposed": [[2, 3, "1"]],
        "layout": [".*..", "....", "*.*."],
        "cell": [1, 1],
        "bomb": False,
    }
    assert post(path, json=whole) == 200
    requests = (with_an_odd_value(whole, random.Random(seed)) for seed in range(INPUTS))
    assert Counter(post(path, json=request) for request in requests)[422]
