#!/bin/sh
# PyPI minegauler 4.2.0, GPL-3.0 (PyQt6; needs Debian libxcb-cursor0); 8x8, 10 mines; restart: F2 or the face; a record opens a second window; outcome: the window title says "game: playing|won|lost"
# title: ^Minegauler|^game
set -eu
mkdir -p "${GAME_HOME:?}"
cd "$GAME_HOME"
if [ ! -e installed ]; then
    python3 -m venv venv
    venv/bin/pip install -q --disable-pip-version-check --no-compile --only-binary :all: minegauler==4.2.0
    touch installed
fi
cat > start.py <<'PY'
import os, random
from minegauler.app import __main__ as app, frontend, highscores
from minegauler.app.frontend import highscores as table

highscores._post_highscore_to_remote = lambda score: None  # it would send each win to a public ranking
size = table.QSize
table.QSize = lambda w, h: size(int(w), int(h))  # or its high-score window crashes it on Python 3.10+
update = frontend.MinegaulerGUI.update_game_state
def updated(gui, state):
    gui.setWindowTitle("game: " + {"WON": "won", "LOST": "lost"}.get(state.name, "playing"))
    update(gui, state)
frontend.MinegaulerGUI.update_game_state = updated
reset = frontend.MinegaulerGUI.reset
frontend.MinegaulerGUI.reset = lambda gui: (gui.setWindowTitle("game: playing"), reset(gui))[1]
random.seed(os.environ.get("SEED"))
app.main()
PY
export SDL_AUDIODRIVER=dummy
exec venv/bin/python start.py
