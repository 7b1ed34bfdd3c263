import random
import re
import zlib

import pytest

from minebot.errors import MinebotError
from minebot.recording import reader
from minebot.recording.reader import Recording
from minebot.recording.review import review
from minebot.recording.verify import Verifier
from minebot.web.review_page import review_page
from tests.recording.runs import edit_log, of_type

ODD_VALUES = (None, -1, 0, 3, 10**30, 1e308, float("nan"), True, "", "../x", "\ud800", [], {}, [[]])


def frames_in(folder):
    recording = Recording(folder)
    games = map(recording.game, recording.game_numbers)
    return sum(1 for game in games for _ in recording.frames(game))


def test_a_log_cut_at_any_byte_replays_its_whole_steps(folder):
    log = (folder / "log.jsonl").read_bytes()
    for length in range(0, len(log), 211):
        (folder / "log.jsonl").write_bytes(log[:length])
        whole = log[: log.rfind(b"\n", 0, length) + 1].count(b'"type":"step"')
        if whole:
            assert frames_in(folder) == whole
        else:
            with pytest.raises(MinebotError, match="cut short"):
                Recording(folder)


def test_cut_frames_end_the_replay_early_and_say_so(folder, played, replay):
    frames = folder / "frames.bin"
    frames.write_bytes(frames.read_bytes()[:-1])
    assert frames_in(folder) == len(played.steps) - 1
    done = replay(folder, "--verify")
    assert (done.exit_code, "cut short" in done.stderr) == (0, True)


@pytest.mark.parametrize(
    ("kind", "change", "message"),
    [
        (None, {"version": 2}, "format version 2.*update minebot"),
        (None, {"format": "other"}, "not a minebot recording"),
        ("scene", {"skin_file": "../skins.yaml"}, "outside its own folder"),
        ("scene", {"parts": [[0, 0, 900_000, 900_000]]}, "more than 50,000,000 pixels"),
        ("step", {"rows": ["."]}, "damaged at line 5"),
        ("step", {"frame": [3, 40]}, "damaged at the frame of game 1, step 1"),
    ],
)
def test_a_bad_recording_gets_one_clear_line(folder, replay, kind, change, message):
    edit_log(folder, lambda records: of_type(records, kind)[0].update(change))
    done = replay(folder, "--verify")
    assert done.exit_code == 1
    assert re.search(message, done.stderr)
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("name", ["frames.bin", "log.jsonl", "skin-1"])
def test_a_link_cannot_lead_out_of_the_folder(folder, replay, name):
    (folder / name).symlink_to((folder / name).rename(folder.parent / name))
    assert "outside its own folder" in replay(folder, "--verify").stderr


def test_an_oversized_log_is_refused_unread(folder):
    with (folder / "log.jsonl").open("r+b") as log:
        log.truncate(reader.MAX_LOG_BYTES + 1)
    with pytest.raises(MinebotError, match="too large"):
        Recording(folder)


def test_a_frame_cannot_unpack_to_more_than_its_size(folder):
    bomb = zlib.compress(bytes(20_000_000))
    (folder / "frames.bin").write_bytes(bomb)
    edit_log(folder, lambda records: of_type(records, "step")[0].update(frame=[0, len(bomb)]))
    with pytest.raises(MinebotError, match="damaged at the frame"):
        frames_in(folder)


def spoil(records, chance):
    node = chance.choice(records)
    while True:
        key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (node[key] and isinstance(node[key], list | dict) and chance.random() < 0.7):
            node[key] = chance.choice(ODD_VALUES)
            return
        node = node[key]


def survives(folder, seed):
    log = (folder / "log.jsonl").read_bytes()
    edit_log(folder, lambda records: spoil(records, random.Random(seed)))
    try:
        recording = Recording(folder)
        reviews = [review(recording, number) for number in recording.game_numbers]
        review_page(recording, reviews).encode()
        list(Verifier(recording).differences(recording.game_numbers))
    except MinebotError:
        return False
    finally:
        (folder / "log.jsonl").write_bytes(log)
    return True


@pytest.mark.slow
def test_odd_values_give_a_result_or_a_message(folder):
    assert {survives(folder, seed) for seed in range(40)} == {True, False}
