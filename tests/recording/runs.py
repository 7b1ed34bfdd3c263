"""Games of the built-in table, seen by the real eyes and written by the real recorder."""

import json

import numpy as np

from minebot.brain import analyze
from minebot.core.controls import Action
from minebot.core.geometry import Frame
from minebot.eyes import BoardReader
from minebot.game.table import Table
from minebot.playing.events import GameEnded, Result, Step
from minebot.recording.recorder import Recorder
from minebot.rules import Classic, Level
from minebot.skins.store import load_skins

DESKTOP = (201, 3, 197)
MARGIN = 50


def layout(*rows):
    return np.array([[symbol == "*" for symbol in row] for row in rows])


class Run:
    def __init__(self, parent, command="play", rules=None, level=None, **table):
        self.rules = rules or Classic()
        self.table = Table(level or Level(9, 9, 10), self.rules, **table)
        skin = load_skins()["minebot" if self.rules.name == "classic" else "minebot-flags"]
        self.view = BoardReader(skin, self.table.grid)
        self.warnings, self.steps = [], []
        self.recorder = Recorder(parent, command, self.warnings.append)
        self.command, self.game, self.clicks = command, 1, 0

    def look(self):
        drawn = self.table.draw()
        desktop = np.full(np.add(drawn.shape, (2 * MARGIN, 2 * MARGIN, 0)), DESKTOP, np.uint8)
        desktop[MARGIN:-MARGIN, MARGIN:-MARGIN] = drawn
        frame = Frame(desktop, -MARGIN, -MARGIN)
        return frame, self.view.read(frame)

    def step(self, *cells, lands_on=None, seen=None):
        """Record the position, and open the cells: by default, those that the brain chooses."""
        _, reading = seen or self.look()
        analysis = None
        if self.table.state in ("fresh", "playing"):
            analysis = analyze(reading.board, self.rules, "safest")
            cells = cells or analysis.safe or [analysis.move]
        for cell in lands_on or cells:
            self.table.click(*self.table.grid.centre(cell))
        actions = tuple(Action("open", cell) for cell in cells if self.command != "advise")
        self.clicks += len(actions)
        self.steps.append(Step(self.game, len(self.steps) / 2, reading, analysis, actions))
        self.recorder(self.steps[-1])

    def finish_game(self):
        while self.table.state in ("fresh", "playing"):
            self.step()
        self.step()
        self.recorder(GameEnded(self.game, Result(self.table.state, 2.0, self.clicks, 0)))
        self.game, self.clicks = self.game + 1, 0
        self.table.new_game()

    def close(self, games=1):
        for _ in range(games):
            self.finish_game()
        self.recorder.close()
        return self.recorder.path


def edit_log(folder, change):
    """Rewrite a log after `change` has altered its list of records."""
    log = folder / "log.jsonl"
    records = [json.loads(line) for line in log.read_text().splitlines()]
    change(records)
    log.write_text("".join(json.dumps(record) + "\n" for record in records))


def of_type(records, kind):
    return [record for record in records if record.get("type") == kind]
