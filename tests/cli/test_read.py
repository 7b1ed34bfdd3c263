import json
import random
import struct
import zlib

import pytest
from click.testing import CliRunner
from PIL import Image

from minebot.cli import cli
from minebot.core.images import PictureError, load_picture
from minebot.skins.store import save_skin
from tests.support.screens import DATA, screen, shipped

PICTURE = DATA / "screens" / "xdemineur" / "new-game.png"
SHOWN = screen("xdemineur/new-game")


def run(*arguments):
    return CliRunner().invoke(cli, [str(word) for word in arguments])


def test_prints_board_text_and_says_where_the_total_is_from():
    done = run("read", PICTURE)
    assert done.stdout == f"{SHOWN.board}\n"
    assert "xdemineur, 12x9" in done.stderr and "13 mines by its counter" in done.stderr


def test_json():
    record = json.loads(run("read", PICTURE, "--json", "--mines", 20).stdout)
    expected = {"rows": SHOWN.board.rows, "box": list(SHOWN.grid.box), "state": "playing"}
    assert record.items() >= (expected | {"skin": "xdemineur", "mine_count": 20}).items()


def test_an_assumed_total_stays_out_of_the_board_text():
    done = run("read", PICTURE, "--region", ",".join(map(str, SHOWN.grid.box)))
    assert done.stdout.split() == SHOWN.board.rows
    assert "13 mines only assumed" in done.stderr


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("alpha.png", "RGBA"),
        ("Снимок экрана 地雷.png", "P"),
        ("shot.jpg", "RGB"),
        ("print.jpg", "CMYK"),
        ("shot.webp", "RGB"),
        ("shot.bmp", "RGB"),
        ("shot.gif", "P"),
    ],
)
def test_screenshots_as_people_save_them(name, mode, tmp_path):
    Image.open(PICTURE).convert(mode).save(tmp_path / name)
    assert run("read", tmp_path / name).stdout.split()[-9:] == SHOWN.board.rows


def test_an_alpha_channel_of_zeros_is_ignored(tmp_path):
    image = Image.open(PICTURE)
    image.putalpha(0)
    image.save(tmp_path / "clear.png")
    assert (load_picture(tmp_path / "clear.png").pixels == SHOWN.frame.pixels).all()


@pytest.mark.parametrize("side", [8000, 60_000])
def test_an_oversized_picture_is_refused_by_its_header(side, tmp_path):
    data = bytearray(PICTURE.read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "huge.png").write_bytes(data)
    assert "crop it" in run("read", tmp_path / "huge.png").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.png"], "Cannot read missing.png"),
        ([DATA], "Cannot read"),
        ([__file__], "is no picture"),
        ([PICTURE, "--skin", "nope"], "no skin 'nope'"),
        ([PICTURE, "--skin", "winemine"], "No board was found"),
        ([PICTURE, "--skins", "missing.yaml"], "Cannot read missing.yaml"),
        ([PICTURE, "--region", "900,0,10,10"], "outside"),
        ([DATA / "obscured" / "kmines-lostdialog.png"], "obscured"),
    ],
)
def test_each_failure_is_one_line(arguments, message):
    done = run("read", *arguments)
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert message in done.stderr


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "bmp", "gif", "tiff"])
def test_damaged_pictures_load_or_give_a_clear_error(suffix, tmp_path, rounds=40):
    file, rng, refused = tmp_path / f"shot.{suffix}", random.Random(0), 0
    Image.open(PICTURE).crop((0, 0, 60, 60)).save(file)
    original = file.read_bytes()
    for _ in range(rounds):
        data = bytearray(original[: rng.choice([None, rng.randrange(1, len(original))])])
        for _ in range(3):
            data[rng.randrange(min(len(data), 120))] = rng.randrange(256)
        file.write_bytes(data)
        try:
            assert load_picture(file).pixels.shape[2] == 3
        except PictureError:
            refused += 1
    assert refused


def test_skins_lists_each_with_its_origin(tmp_path):
    save_skin(shipped()["kmines"])
    extra = save_skin(shipped()["classic"], tmp_path / "friend.yaml")
    records = map(json.loads, run("skins", "--json", "--skins", extra).stdout.splitlines())
    origins = {record["name"]: record["origin"] for record in records}
    assert [origins[name] for name in ("winemine", "kmines", "classic")] == [
        "shipped",
        "user",
        "file",
    ]
    assert f"(file: {extra})" in run("skins", "--skins", extra).stdout
