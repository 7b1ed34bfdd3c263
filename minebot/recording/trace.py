"""A run's changes of state, with the game's whole window, to be worked out again offline.

A folder holds `trace.jsonl`, with a line for each round, and the pictures and skins that it names.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from minebot.board import Board, cells_of
from minebot.brain import analyze
from minebot.core.controls import Action
from minebot.core.geometry import Frame, Grid
from minebot.core.images import encode_png, load_picture
from minebot.errors import BoardError
from minebot.eyes import BoardReader
from minebot.playing import machine
from minebot.playing.account import Account, Capture, Kind, Position
from minebot.playing.findings import examine
from minebot.playing.follower import Transition
from minebot.playing.machine import Do, Phase, State
from minebot.playing.outcome import Verdict, outcome_of
from minebot.recording.model import RecordingError
from minebot.recording.schema import Record
from minebot.rules import Classic, Flags
from minebot.skins.model import Skin
from minebot.skins.store import read_skins_file, save_skin

LOG = "trace.jsonl"
_FACTS = "me is_shared is_page is_own is_trusted may_need_flags has_reacted unanswered is_over"


def is_trace(folder: Path) -> bool:
    return (folder / LOG).is_file()


class Tracer:
    def __init__(self, folder: Path) -> None:
        if is_trace(folder):
            raise RecordingError(f"{folder} holds a trace already: give --trace another folder.")
        self._folder, self._rounds = folder, 0
        self._skins: dict[Skin, str] = {}

    def __call__(self, transition: Transition) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            line = json.dumps(self._record(transition), default=lambda number: number.item())
            with (self._folder / LOG).open("a", encoding="utf-8") as log:
                log.write(line + "\n")
        except OSError as error:
            raise RecordingError(
                f"Cannot write in {self._folder} ({error.strerror}): give --trace another folder."
            ) from None

    def _record(self, transition: Transition) -> Record:
        state, account, (capture, found, verdict), waited, plays, do, window, is_answer = transition
        self._rounds += 1
        name = f"{self._rounds:04}-{state.phase.value}-{found.kind.name.lower()}.png"
        (self._folder / name).write_bytes(encode_png(window.pixels))
        return {
            "concluded": _conclusion(state, found.kind, verdict, do),
            "state": [
                state.phase.value,
                state.tries,
                state.resumes and state.resumes.value,
                state.was_covered,
            ],
            "waited": waited,
            "plays": plays,
            "answer": [found.kind.value, verdict] if is_answer else None,
            "window": [name, window.left, window.top],
            "is_at_rest": capture.window is not None,
            "frame": self._picture(capture.frame),
            "dialog": self._picture(capture.dialog),
            "obstacle": capture.obstacle,
            "glimpsed": capture.glimpsed,
            "position": self._position(account.position),
            "fresh": account.fresh and self._position(account.fresh),
            "earlier": self._picture(account.earlier),
            "analysed": account.analysis and _board(account.analysis.board),
            "sent": account.sent,
            **{fact: getattr(account, fact) for fact in _FACTS.split()},
        }

    def _position(self, position: Position) -> Record:
        seen, skin = position.seen, position.reader.skin
        if skin not in self._skins:
            self._skins[skin] = f"skin-{len(self._skins) + 1}.yaml"
            save_skin(skin, self._folder / self._skins[skin])
        return {
            "skin": self._skins[skin],
            "grid": seen.grid.edges,
            "frame": self._picture(seen.frame),
            "board": _board(seen.board),
            "state": seen.state,
            "opened": cells_of(position.opened & ~seen.board.opened),
            "hidden": cells_of(position.hidden),
            "doubtful_guess": position.doubtful_guess,
            "has_hints": position.has_hints,
        }

    def _picture(self, frame: Frame | None) -> list[Any] | None:
        if frame is None or not frame.box.area:
            return None
        file = self._folder / f"part-{hashlib.sha256(frame.pixels.tobytes()).hexdigest()[:12]}.png"
        if not file.exists():
            file.write_bytes(encode_png(frame.pixels))
        return [file.name, frame.left, frame.top]


def replay(folder: Path) -> Iterator[tuple[int, str, str]]:
    """For each round: its number, what was concluded, and what is today."""
    for number, line in enumerate((folder / LOG).read_bytes().splitlines(), 1):
        try:
            record = json.loads(line)
            yield number, str(record["concluded"]), _concluded_today(folder, record)
        except (ValueError, LookupError, TypeError, BoardError) as error:
            raise RecordingError(
                f"{folder / LOG}, line {number} is damaged ({error}): make the trace again."
            ) from None


def load_round(folder: Path, record: Record) -> tuple[Account, Capture]:
    def picture(entry: Any) -> Frame:
        name, left, top = entry
        return Frame(load_picture(folder / Path(name).name).pixels, int(left), int(top))

    def position(entry: Record) -> Position:
        (skin,) = read_skins_file(folder / Path(entry["skin"]).name).values()
        board = _board_from(entry["board"])
        reader = BoardReader(skin, Grid(*map(tuple, entry["grid"])), board.mine_count)
        seen = replace(reader.read(picture(entry["frame"])), board=board, state=entry["state"])
        opened, hidden = board.opened, np.zeros_like(board.opened)
        for mask, cells in (opened, entry["opened"]), (hidden, entry["hidden"]):
            for row, column in cells:
                mask[row, column] = True
        guess = entry["doubtful_guess"]
        doubtful = guess and (guess[0], guess[1])
        return Position(reader, seen, opened, hidden, doubtful, entry["has_hints"])

    rules = Flags(record["me"]) if record["me"] else Classic()
    account = Account(
        position(record["position"]),
        record["analysed"] and analyze(_board_from(record["analysed"]), rules, "safest"),
        tuple(Action(kind, (row, column)) for kind, (row, column) in record["sent"]),
        record["fresh"] and position(record["fresh"]),
        record["earlier"] and picture(record["earlier"]),
        **{fact: record[fact] for fact in _FACTS.split()},
    )
    window = picture(record["window"]) if record["is_at_rest"] else None
    dialog = record["dialog"] and picture(record["dialog"])
    capture = Capture(picture(record["frame"]), window, dialog, record["obstacle"])
    return account, capture._replace(glimpsed=tuple(map(tuple, record.get("glimpsed", ()))))


def _concluded_today(folder: Path, record: Record) -> str:
    phase, tries, resumes, was_covered = record["state"]
    state = State(Phase(phase), tries, resumes and Phase(resumes), was_covered)
    if record["answer"]:
        kind, verdict = (
            Kind(record["answer"][0]),
            record["answer"][1] and Verdict(*record["answer"][1]),
        )
    else:
        account, capture = load_round(folder, record)
        found = examine(account, capture)
        kind, verdict = found.kind, outcome_of(account, capture, found)
    outcome = verdict.outcome if verdict else None
    _, do = machine.step(state, kind, outcome, record["waited"], record["plays"])
    return _conclusion(state, kind, verdict, do)


def _conclusion(state: State, kind: Kind, verdict: Verdict | None, do: Do) -> str:
    outcome = f", {verdict.outcome} as {verdict.evidence}" if verdict else ""
    return f"{state.phase.value}: {kind.value}{outcome}, so {do.value}"


def _board(board: Board) -> list[Any]:
    return [board.rows, *board.totals, *board.open_sides]


def _board_from(entry: list[Any]) -> Board:
    rows, mine_count, assumed, *open_sides = entry
    return Board(Board.from_rows(rows).tiles, mine_count, assumed, tuple(open_sides))
