#!/bin/sh
# PyPI minesweeper 0.1.4, MIT (Qt); 20x20, 40 mines; restart: its button; outcome: the window title says "game: playing|won|lost"
set -eu
mkdir -p "${GAME_HOME:?}"
cd "$GAME_HOME"
if [ ! -e installed ]; then
    python3 -m venv venv
    venv/bin/pip install -q --disable-pip-version-check --no-compile --no-deps minesweeper==0.1.4
    venv/bin/pip install -q --disable-pip-version-check --no-compile --only-binary :all: numpy PyQt5
    touch installed
fi
cat > start.py <<'PY'
import runpy
from unittest import mock
from PyQt5.QtWidgets import QWidget
from minesweeper import gui

gui.xrange = range
update = gui.GameWidget.update_grid
def told(grid):
    update(grid)
    QWidget.setWindowTitle(grid.window(), "game: " + ("lost", "won", "playing")[grid.ms_game.game_status])
gui.GameWidget.update_grid = told
gui.RemoteControlThread.control_start = lambda *_: None  # its remote control would listen on a port
show = QWidget.show
QWidget.show = lambda window: (window.setWindowTitle("game: playing"), show(window))
with mock.patch("socket.socket"):
    runpy.run_path("venv/bin/ms-gui.py", run_name="__main__")
PY
exec venv/bin/python start.py
