import io
import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

from minebot.display.terminal import Terminal
from minebot.recording.playback import Playback
from minebot.recording.reader import Recording
from tests.recording.runs import edit_log, of_type


def test_recordings_are_listed_and_last_is_the_latest(folder, replay):
    (folder.parent / "broken").mkdir()
    (folder.parent / "broken" / "log.jsonl").write_text("[]\n")
    older = shutil.copytree(folder, folder.parent / "older")
    edit_log(older, lambda records: records[0].update(started="2020-01-01T00:00:00+00:00"))
    listed = replay("--record", folder.parent).stdout
    assert listed.splitlines()[-1].startswith(str(folder))
    assert "2 games" in listed
    assert "broken is not a minebot recording" in listed
    second = replay("last", "--record", folder.parent, "--game", 2).stdout
    assert ("Game 1" in second, "Game 2" in second) == (False, True)


def test_a_pipe_gets_every_step_as_plain_text(folder, played, replay):
    edit_log(folder, lambda log: of_type(log, "step")[0]["decision"].update(reason="\x1b[2J[red]"))
    text = replay(folder).stdout
    assert text.count(", step ") == len(played.steps)
    assert "\\x1b[2J[red]" in text
    assert "\x1b" not in text


def test_keys_pause_step_and_change_game(folder):
    output, waits = io.StringIO(), []
    keys = iter([None, " ", "right", "left", "n", "+", " ", "q"])

    def read_key(seconds):
        waits.append(seconds)
        return next(keys)

    Playback(Recording(folder), [1, 2], Terminal(output), speed=1, paused=False).run(read_key)
    places = [line.split(" of ")[0] for line in output.getvalue().splitlines() if ", step" in line]
    assert places == [f"Game 1, step {step}" for step in (1, 2, 2, 3, 2)] + ["Game 2, step 1"] * 3
    assert waits == [0.5, 0.5, None, None, None, None, None, 0.25]


def test_playback_waits_at_the_end_so_that_the_last_move_can_be_seen_again(folder):
    output, keys = io.StringIO(), ["q", "left"]
    playback = Playback(Recording(folder), [1], Terminal(output), speed=1, paused=False)
    playback.run(lambda seconds: None if seconds else keys.pop())
    steps = len(Recording(folder).game(1).moments)
    assert f"step {steps - 1} of" in output.getvalue().split(f"step {steps} of")[-1]


def misread(step):
    step["rows"][8] = "F" + step["rows"][8][1:]


@pytest.mark.parametrize(
    ("change", "status", "kinds"),
    [
        (lambda step: None, 0, set()),
        (misread, 1, {"reading"}),
        (lambda step: step.update(mine_count=11), 1, {"reading"}),
        (lambda step: step["decision"].update(safe=[[4, 4]]), 1, {"safe"}),
        (lambda step: step["decision"].update(move=[4, 3]), 0, {"guess"}),
    ],
)
def test_verify_fails_on_a_reading_or_a_safe_cell_but_not_on_a_guess(
    folder, replay, change, status, kinds
):
    edit_log(folder, lambda records: change(of_type(records, "step")[0]))
    done = replay(folder, "--verify", "--json")
    assert done.exit_code == status
    assert {each["kind"] for each in json.loads(done.stdout)["differences"]} == kinds


def test_verify_needs_no_skin_but_the_recorded_one(folder, replay, monkeypatch):
    monkeypatch.setenv("MINEBOT_NO_SHIPPED_SKINS", "1")
    assert replay(folder, "--verify").exit_code == 0


def test_a_gif_has_a_frame_for_each_step_and_overwrites_only_when_forced(folder, played, replay):
    assert replay(folder, "--gif", "game.gif", "--game", 1).exit_code == 0
    with Image.open("game.gif") as gif:
        assert gif.n_frames == sum(step.game == 1 for step in played.steps)
    assert "--force" in replay(folder, "--gif", "game.gif").stderr
    assert replay(folder, "--gif", "game.gif", "--force").exit_code == 0


def test_a_game_that_is_not_there_is_refused(folder, replay):
    assert "this holds games 1 to 2" in replay(folder, "--game", 3).stderr


@pytest.mark.parametrize(
    ("outputs", "cause"),
    [
        (["--html", "page", "--gif", "missing/game.gif"], "there is no folder missing"),
        (["--html", "page", "--gif", "runs/../page", "--force"], "named twice"),
        (["--html", "page", "--mbf", "runs/copy/frames.bin", "--force"], "holds recorded games"),
    ],
)
def test_a_bad_output_is_refused_before_anything_is_written(folder, replay, outputs, cause):
    done = replay(folder, *outputs)
    assert (done.exit_code, Path("page").exists()) == (1, False)
    assert cause in done.stderr


def test_a_wrong_place_is_named(folder, replay):
    assert f"give one, such as {folder}" in replay(folder.parent, "--verify").stderr
    assert "no recordings in elsewhere" in replay("last", "--record", "elsewhere").stderr


def test_a_skins_file_that_will_not_be_used_is_mentioned(folder, replay):
    assert "Ignoring --skins" in replay(folder, "--verify", "--skins", "mine.yaml").stderr
    assert "Ignoring" not in replay(folder, "--verify", "--skin", "minebot").stderr
