"""Today's eyes and brain, run on a recording's frames and compared with what was recorded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from minebot.board import SYMBOLS, Board, Cell, Mask, Tile, cells_of, name_cell
from minebot.brain import Analysis
from minebot.eyes import BoardReader, Observation
from minebot.recording.model import Decision, Moment, RecordingError, Scene
from minebot.recording.moves import analysis_of
from minebot.recording.reader import Recording
from minebot.skins.model import Skin
from minebot.skins.store import read_skins_file

Kind = Literal["reading", "safe", "guess"]
_CELLS_NAMED = 3


@dataclass(frozen=True)
class Difference:
    game: int
    step: int
    """Counted from 1."""
    kind: Kind
    text: str

    @property
    def is_fault(self) -> bool:
        """Two guesses may differ and both be sound."""
        return self.kind != "guess"


class Verifier:
    """Reads with the skins that were saved in the recording, unless it is given one."""

    def __init__(self, recording: Recording, skin: Skin | None = None) -> None:
        self._recording = recording
        self._given_skin = skin
        self._skins: dict[str, Skin] = {}
        self._reader: BoardReader | None = None
        self.steps = 0

    def differences(self, numbers: Sequence[int]) -> Iterator[Difference]:
        for number in numbers:
            game = self._recording.game(number)
            if game.moments[-1].scene is None:
                continue  # the built-in game's own clicks, which no eyes have read
            final = game.moments[-1].board
            pictures = zip(game.moments, self._recording.frames(game), strict=True)
            for step, (moment, (frame, _)) in enumerate(pictures, 1):
                reader = self._reader_for(moment)
                # The loop reads until the picture is steady, and the reader needs a second frame.
                reader.read(frame)
                today = _with_remembered(reader, reader.read(frame), moment)
                if moment is game.moments[-1] and game.result and game.result.inferred:
                    today = replace(today, state=moment.state)
                for kind, text in _compare(moment, today, final):
                    yield Difference(number, step, kind, text)
                self.steps += 1

    def _reader_for(self, moment: Moment) -> BoardReader:
        assert moment.scene
        skin, grid, reader = self._skin_of(moment.scene), moment.scene.grid, self._reader
        mines = moment.board.mine_count if moment.total_source == "given" else None
        if reader is None or (reader.skin, reader.grid, reader.mines) != (skin, grid, mines):
            reader = self._reader = BoardReader(skin, grid, mines)
        return reader

    def _skin_of(self, scene: Scene) -> Skin:
        if self._given_skin:
            return self._given_skin
        if scene.skin_file not in self._skins:
            skins = read_skins_file(self._recording.inside(scene.skin_file))
            if scene.skin not in skins:
                raise RecordingError(
                    f"{self._recording.folder} lacks its skin {scene.skin!r}: give one with --skin."
                )
            self._skins[scene.skin_file] = skins[scene.skin]
        return self._skins[scene.skin_file]


def _with_remembered(reader: BoardReader, today: Observation, moment: Moment) -> Observation:
    tiles = today.board.tiles.copy()
    for cell in moment.remembered:
        tiles[cell] = moment.board.tiles[cell]
    return reader.filled(today, tiles)


def _compare(moment: Moment, today: Observation, final: Board) -> Iterator[tuple[Kind, str]]:
    for text in _reading_differences(moment, today):
        yield "reading", text
    if moment.decision is None:
        return
    analysis = analysis_of(moment)
    if analysis is None:
        yield "safe", "No layout of mines fits the board, yet a move was chosen."
        return
    same_size = final.tiles.shape == moment.board.tiles.shape
    mines = (final if same_size else moment.board).shown_mines
    for text in _safety_faults(moment.decision, analysis, mines):
        yield "safe", text
    then = moment.decision.move
    if then and then not in analysis.safe and (now := analysis.move) and now != then:
        yield "guess", f"The move was {name_cell(then)}; today it is {name_cell(now)}."


def _reading_differences(moment: Moment, today: Observation) -> Iterator[str]:
    then, now = moment.board, today.board
    if cells := cells_of(then.tiles != now.tiles):
        changes = [
            f"{name_cell(cell)} was {SYMBOLS[then.tiles[cell]]} and is {SYMBOLS[now.tiles[cell]]}"
            for cell in cells[:_CELLS_NAMED]
        ]
        yield f"Read differently today: {'; '.join(changes)}{_and_more(cells)}."
        return
    if moment.state != today.state:
        yield f"The game was read as {moment.state}, and today as {today.state}."
    # Otherwise the total is remembered from frames that the recording need not hold.
    counter_is_read = moment.decision and not (then.count(Tile.UNREADABLE) or moment.remembered)
    if counter_is_read and moment.total_source == "counter" and then.mine_count != now.mine_count:
        yield f"The mine total was {then.mine_count}, and today is {now.mine_count or 'unknown'}."
    if moment.panel != today.panel:
        yield "The turn or the bombs are read differently today."


def _safety_faults(decision: Decision, analysis: Analysis, mines: Mask) -> Iterator[str]:
    proved = set(analysis.safe)
    if struck := [cell for cell in sorted(proved.union(decision.safe)) if mines[cell]]:
        yield f"Called safe, but shown later to be a mine: {_named(struck)}."
    elif unproved := [cell for cell in decision.safe if cell not in proved]:
        yield f"Called safe, but not proved today: {_named(unproved)}."


def _named(cells: Sequence[Cell]) -> str:
    return "; ".join(map(name_cell, cells[:_CELLS_NAMED])) + _and_more(cells)


def _and_more(cells: Sequence[Cell]) -> str:
    return f"; and {len(cells) - _CELLS_NAMED} more" if len(cells) > _CELLS_NAMED else ""
