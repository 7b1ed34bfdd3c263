"""Listing, playing back, verifying and exporting recordings. Sends no input."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from minebot.brain import COMPILING
from minebot.core.files import write_atomically
from minebot.core.text import counted
from minebot.recording import library, trace
from minebot.recording.model import FRAMES_FILE, LOG_FILE, RecordingError, Source
from minebot.recording.playback import animate, play_back
from minebot.recording.reader import Recording
from minebot.recording.replay_file import READERS
from minebot.recording.review import layout_file, review
from minebot.recording.verify import Verifier
from minebot.skins.store import pick_skins
from minebot.solver.jit import announcing
from minebot.web.review_page import check_page_size, review_page

Say = Callable[[str], None]
OnJson = Callable[[Mapping[str, object]], None]


@dataclass(frozen=True)
class ReplayOptions:
    """With no output, no `verify`, no `review` and no `on_json`, the games are played back."""

    game: int | None = None
    speed: float = 1
    paused: bool = False
    verify: bool = False
    review: bool = False
    html: Path | None = None
    gif: Path | None = None
    mbf: Path | None = None
    force: bool = False
    skin: str | None = None
    skins_file: Path | None = None

    @property
    def outputs(self) -> list[Path]:
        return [path for path in (self.html, self.gif, self.mbf) if path]


def replay(
    name: str,
    parents: list[Path],
    options: ReplayOptions,
    say: Say,
    on_json: OnJson | None,
    on_review: Say,
) -> None:
    if trace.is_trace(Path(name)):
        _replay_trace(Path(name), say, on_json)
        return
    _check_free(options.outputs, options.force)
    source = library.open_source(name, parents)
    numbers = library.choose_games(source, options.game)
    if not source.is_whole:
        say(f"{source.title} was cut short, so it ends at its last whole step.")
    on_figures = None if options.verify else on_json
    with announcing(lambda: say(COMPILING)):
        if options.html or on_figures or options.review:
            on_summary = on_review if options.review and not on_json else say
            _review(source, numbers, options, say, on_summary, on_figures)
        others = "; --game N chooses another" if len(numbers) > 1 else ""
        for path, export in (options.mbf, layout_file), (options.gif, partial(animate, source)):
            if path:
                _write(path, export(source.game(numbers[-1])), options.force)
                say(f"Wrote {path} (game {numbers[-1]}{others})")
        if options.verify:
            _verify(source, numbers, options, say, on_json)
        elif not (options.outputs or on_json or options.review):
            play_back(source, numbers, options.speed, options.paused)


def _review(
    source: Source,
    numbers: list[int],
    options: ReplayOptions,
    say: Say,
    on_summary: Say,
    on_json: OnJson | None,
) -> None:
    if options.html:
        check_page_size(numbers)
    reviews = []
    for number in numbers:
        reviewed = review(source, number)
        on_summary(reviewed.summary())
        if on_json:
            on_json(reviewed.as_json())
        if options.html:
            reviews.append(reviewed)
    if options.html:
        _write(options.html, review_page(source, reviews).encode(), options.force)
        say(f"Wrote {options.html}")


def _verify(
    source: Source, numbers: list[int], options: ReplayOptions, say: Say, on_json: OnJson | None
) -> None:
    if not isinstance(source, Recording):
        raise RecordingError("A replay file holds no frames to verify: review it with --html OUT.")
    skin = pick_skins(options.skin, options.skins_file, say)[0] if options.skin else None
    verifier, found = Verifier(source, skin), []
    for difference in verifier.differences(numbers):
        found.append(difference)
        say(f"Game {difference.game}, step {difference.step}: {difference.text}")
    faults = sum(difference.is_fault for difference in found)
    if on_json:
        counts = {"games": len(numbers), "steps": verifier.steps, "ok": not faults}
        on_json(counts | {"differences": [vars(difference) for difference in found]})
    scope = f"{counted(verifier.steps, 'step')} of {counted(len(numbers), 'game')}"
    if faults:
        raise RecordingError(f"{counted(faults, 'fault')} in {scope}: see them with --html OUT.")
    noted = f" Only {counted(len(found), 'guess differs', 'guesses differ')}." if found else ""
    say(f"Verified {scope}: every reading and every safe cell agrees.{noted}")


def _check_free(paths: Sequence[Path], force: bool) -> None:
    """Even `force` overwrites no recording and no replay file."""
    places = [Path(os.path.realpath(path)) for path in paths]
    for path, place in zip(paths, places, strict=True):
        if places.count(place) > 1:
            raise RecordingError(f"{path} is named twice: give each output a file of its own.")
        if not os.path.lexists(place):
            continue
        if place.name in (LOG_FILE, FRAMES_FILE) or place.suffix.lower() in READERS:
            raise RecordingError(f"{path} holds recorded games: choose another name.")
        if not force:
            raise RecordingError(f"{path} exists already: choose another name, or add --force.")


def _write(path: Path, data: bytes, force: bool) -> None:
    _check_free([path], force)
    try:
        write_atomically(path, data)
    except OSError as error:
        raise RecordingError(f"Cannot write {path}: {error.strerror}. Choose another.") from None


def _replay_trace(folder: Path, say: Say, on_json: OnJson | None) -> None:
    differences = 0
    for number, then, now in trace.replay(folder):
        differences += then != now
        if on_json:
            on_json({"round": number, "then": then, "now": now})
        else:
            say(f"{number}: {now}" + f" (it was: {then})" * (then != now))
    if differences:
        raise RecordingError(
            f"Today {counted(differences, 'round goes', 'rounds go')} differently."
        )
