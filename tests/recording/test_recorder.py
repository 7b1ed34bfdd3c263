import errno
from dataclasses import replace

import numpy as np

from minebot.recording import recorder
from minebot.recording.reader import Recording
from minebot.recording.review import advice_at
from tests.recording.runs import DESKTOP, Run


def test_every_step_comes_back_exactly(played):
    recording = Recording(played.recorder.path)
    assert recording.is_whole
    assert recording.game_numbers == [1, 2]
    for number in (2, 1):
        game = recording.game(number)
        steps = [step for step in played.steps if step.game == number]
        for step, moment, (frame, _) in zip(
            steps, game.moments, recording.frames(game), strict=True
        ):
            assert (moment.board, moment.actions) == (step.seen.board, step.actions)
            if step.analysis:
                assert advice_at(moment).why.text == step.analysis.reason
            for part in step.seen.parts:
                assert np.array_equal(frame.crop(part).pixels, step.seen.frame.crop(part).pixels)
            assert not (frame.pixels == DESKTOP).all(axis=2).any()


def test_what_the_overlay_covers_is_not_kept(tmp_path):
    run = Run(tmp_path, seed=3)
    frame, reading = run.look()
    marked = replace(frame, hidden=np.zeros(frame.pixels.shape[:2], bool))
    corner = reading.grid.cell_box((2, 3))._replace(width=9, height=7)
    marked.crop(corner).pixels[:] = 77
    marked.crop(corner).hidden[:] = True
    run.step(seen=(marked, replace(reading, frame=marked)))
    recording = Recording(run.close())
    (first, _), (second, _), *_ = recording.frames(recording.game(1))
    assert not first.crop(corner).pixels.any()
    assert first.crop(reading.grid.box).hidden.sum() == corner.area
    assert not second.crop(reading.grid.box).hidden.any()


def test_runs_in_the_same_second_do_not_share_a_folder(tmp_path):
    runs = [Run(tmp_path, seed=3) for _ in range(3)]
    for run in runs:
        run.step()
    assert len({run.close(games=0) for run in runs}) == 3


def test_a_run_that_saw_nothing_leaves_nothing(tmp_path):
    assert Run(tmp_path / "runs").close(games=0) is None
    assert not (tmp_path / "runs").exists()


def test_a_folder_that_cannot_be_made_gives_one_warning(tmp_path):
    (tmp_path / "file").touch()
    run = Run(tmp_path / "file" / "runs", seed=3)
    assert run.close() is None
    assert len(run.warnings) == 1
    assert "--record" in run.warnings[0]


def test_a_disk_that_fills_up_gives_one_warning_and_keeps_the_whole_steps(tmp_path, monkeypatch):
    def write_half(file, data):
        file.write(data[: len(data) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    run = Run(tmp_path, seed=3)
    run.step()
    assert run.recorder.path
    monkeypatch.setattr(recorder, "_write_all", write_half)
    recording = Recording(run.close())
    assert len(run.warnings) == 1
    assert "No space left" in run.warnings[0]
    assert len(list(recording.frames(recording.game(1)))) == 1


def test_a_large_folder_is_pointed_out(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "LARGE_FOLDER_BYTES", 1000)
    run = Run(tmp_path, seed=3)
    assert run.close().exists()
    assert "Delete those that you do not need" in run.warnings[0]
