"""One run of autoplay, as `play` and `demo` both tell it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from minebot.cli import options
from minebot.cli.output import print_json, tell, tell_of_recording
from minebot.core.text import counted
from minebot.playing.events import Event, GameEnded, Notice, Result
from minebot.playing.tactics import RuleOptions
from minebot.recording.recorder import Recorder
from minebot.recording.trace import Tracer
from minebot.workflows.autoplay import Run
from minebot.workflows.consent import ConsentOptions


@contextlib.contextmanager
def run_from(given: Mapping[str, Any], rules: RuleOptions, command: str) -> Iterator[Run]:
    with Recorder(given["record"], command, tell) as recorder:
        yield Run(
            given["games"],
            rules,
            ConsentOptions(given["yes"], given["panic_key"], given["pause_key"]),
            tell,
            [_narrate] if given["no_record"] else [_narrate, recorder],
            lambda results: _summarise(results, recorder.path, given["as_json"]),
            given["flag_mines"],
            given["delay"] or 0,
            given["fast"],
            options.ignored_in_classic(),
            Tracer(given["trace"]) if given.get("trace") else None,
            given.get("overlay", False),
        )


def _narrate(event: Event) -> None:
    if isinstance(event, Notice):
        tell(event.text)
    elif isinstance(event, GameEnded):
        result = event.result
        blame = " on a cell called safe" if result.lost_on_safe else ""
        blame += f" ({result.evidence})" * (result.inferred or result.outcome == "stopped")
        tell(
            f"Game {event.game}: {result.outcome}{blame} after {result.seconds:.2f} s,"
            f" {counted(result.clicks, 'click')}, {counted(result.guesses, 'guess', 'guesses')}."
        )


def _summarise(results: list[Result], recording: Path | None, as_json: bool) -> None:
    won, lost = (sum(result.outcome == end for result in results) for end in ("won", "lost"))
    if results:
        tell(f"Won {won} of {counted(len(results), 'game')}, lost {lost}.")
    tell_of_recording(recording)
    if as_json:
        print_json(
            {
                "games": len(results),
                "won": won,
                "lost": lost,
                "lost_on_safe": sum(result.lost_on_safe for result in results),
                "recording": str(recording) if recording else None,
                "results": [
                    {
                        "outcome": result.outcome,
                        "seconds": round(result.seconds, 3),
                        "clicks": result.clicks,
                        "guesses": result.guesses,
                        "inferred": result.inferred,
                        "evidence": result.evidence,
                    }
                    for result in results
                ],
            }
        )
