"""The guards and the answers of a running `minebot web`."""

import http.client
import json
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlsplit

import pytest

from minebot import Board, analyze
from minebot.web import analyser
from minebot.web.games import Games
from minebot.web.server import make_app
from tests.support.commands import MINEBOT, minebot_env, run_minebot, wait_for
from tests.support.positions import all_layouts

pytestmark = pytest.mark.slow


def position(text):
    board = Board.from_text(text)
    return {"rows": board.rows, "total": board.mine_count, "rules": {"name": "classic"}}


def request(address, path="", body=None, **headers):
    """The status, the text and the headers. A `path` from "/" leaves out the secret."""
    url = urlsplit(address)
    connection = http.client.HTTPConnection(url.netloc)
    if isinstance(body, dict | list):
        body, headers = json.dumps(body), {"Content-Type": "application/json", **headers}
    target = path if path.startswith("/") else url.path + path
    connection.request("GET" if body is None else "POST", target, body, headers)
    with connection.getresponse() as response:
        answer = response.status, response.read().decode(), response.headers
    connection.close()
    return answer


def test_the_page_may_load_only_from_its_own_server(address):
    status, page, headers = request(address)
    assert (status, urlsplit(address).hostname) == (200, "127.0.0.1")
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "//" not in page


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's table of sockets")
def test_it_listens_on_loopback_only(address):
    port = f":{urlsplit(address).port:04X}"
    with open("/proc/net/tcp") as table:  # noqa: PTH123
        rows = [line.split() for line in table]
    assert [row[1] for row in rows if row[1].endswith(port) and row[3] == "0A"] == [
        f"0100007F{port}"
    ]


@pytest.mark.parametrize(
    "path", ["/", "/api/runs", "/static/app.js", "/wrong/", "/%C3%A9/api/runs"]
)
def test_nothing_is_served_without_the_secret(address, path):
    status, text, _ = request(address, path)
    assert status == 403
    assert "secret" in text
    assert urlsplit(address).path not in text


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Host", "localhost:PORT", 200),
        ("Host", "other.example:PORT", 403),
        ("Host", "127.0.0.1.other.example:PORT", 403),
        ("Host", "127.0.0.1:1", 403),
        ("Origin", "http://127.0.0.1:PORT", 200),
        ("Origin", "http://other.example", 403),
        ("Origin", "http://127.0.0.1:1", 403),
        ("Origin", "null", 403),
    ],
)
def test_only_its_own_host_and_origin_are_admitted(address, header, value, status):
    headers = {header: value.replace("PORT", str(urlsplit(address).port))}
    assert request(address, "api/runs", **headers)[0] == status
    assert request(address, "api/open", "1.\n..", **headers)[0] == status


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(address):
    assert request(address, "api/open", b"", **{"Content-Length": "20000001"})[0] == 413
    status, text, _ = request(address, "api/open", b"." * 20_000_000)
    assert (status, "too long for a board" in text) == (422, True)


def test_no_path_leads_out_of_the_recordings(address, recordings):
    runs = json.loads(request(address, "api/runs")[1])["runs"]
    assert [request(address, f"api/games?run={quote(run)}")[0] for run in runs] == [200, 200]
    for run in "0:../outside", "../outside", f"0:{recordings.parent / 'outside'}", "0:link":
        for kind in "games", "review":
            assert request(address, f"api/{kind}?run={quote(run)}")[0] == 404
    assert request(address, "static/../server.py")[0] == 404
    assert request(address, "static/..%2Fserver.py")[0] == 404


@pytest.mark.parametrize(
    ("path", "change"),
    [
        ("odds", {"position": None}),
        ("odds", {"position": position("1.") | {"rows": []}}),
        ("odds", {"position": position("1.") | {"rows": ["." * 201]}}),
        ("odds", {"position": position("1.") | {"total": "1"}}),
        ("odds", {"position": position("1.") | {"rules": {"name": "flags", "me": "green"}}}),
        ("odds", {"supposed": [[0, 1, "z"]]}),
        ("reason", {"cell": [-1, 0]}),
        ("play", {"cell": [0, 1], "layout": ["..*"]}),
        ("mine-file", {}),
    ],
)
def test_a_malformed_request_gets_a_plain_refusal(address, path, change):
    status, _, headers = request(address, f"api/{path}", {"position": position("1.")} | change)
    assert (status, headers.get_content_type()) == (422, "text/plain")


def test_the_chances_of_a_cells_numbers_and_the_dead_cells_match_enumeration(address):
    text = "4x3x3\n.1..\n...2\n...1"
    board, asked = Board.from_text(text), {"position": position(text)}
    layouts, dead = all_layouts(board), []
    for cell in [(y, x) for y in range(3) for x in range(4) if board.covered[y, x]]:
        near = set(board.neighbours(cell))
        shown = ["*" if cell in mines else str(len(mines & near)) for mines in layouts]
        outcomes = json.loads(request(address, "api/reason", asked | {"cell": cell})[1])["outcomes"]
        assert outcomes == pytest.approx({key: shown.count(key) / len(shown) for key in outcomes})
        dead += [list(cell)] * (len(set(shown)) == 2 and "*" in shown)
    assert json.loads(request(address, "api/advice", asked)[1])["dead"] == dead != []


def test_a_slow_position_does_not_hold_up_the_next(monkeypatch):
    entered, release = threading.Event(), threading.Event()

    def slowly(board, rules):
        if board.mine_count == 2:
            entered.set()
            release.wait(60)
        return analyze(board, rules)

    def odds(text):
        body = {"position": position(text)}
        return app.test_client().post("/secret/api/odds", json=body).json["headline"]

    monkeypatch.setattr(analyser, "analyze", slowly)
    app = make_app("secret", None, Games([]), {})
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(odds, "3x2x2\n1..\n...")
        entered.wait()
        assert odds("3x2x1\n1..\n...") == "2 cells are safe"
        assert not slow.done()
        release.set()


def test_the_command_opens_a_browser_on_its_file_and_stops_at_ctrl_c(tmp_path):
    (tmp_path / "board.mine").write_text("3x2x1\n1HH\nHHH\n")
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o755)
    with subprocess.Popen(
        [*MINEBOT, "web", tmp_path / "board.mine"],
        env=minebot_env(BROWSER=str(browser)),
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            line = server.stdout.readline()
            assert wait_for(lambda: opened.exists() and opened.read_text(), "the browser") == line
            data = re.search('type="application/json">(.*)</script>', request(line.strip(), "")[1])
            first = json.loads(data[1])["first"]
            assert first["position"]["rows"] == ["1..", "..."]
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 130


def test_a_port_in_use_and_a_missing_file_are_told():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = run_minebot("web", "--no-browser", "--port", taken.getsockname()[1])
    missing = run_minebot("web", "--no-browser", "missing.png")
    assert (busy.returncode, busy.stdout, missing.returncode, missing.stdout) == (1, "", 1, "")
    assert "leave out --port" in busy.stderr
    assert "Cannot read missing.png" in missing.stderr
