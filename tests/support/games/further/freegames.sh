#!/bin/sh
# PyPI freegames 2.5.3, Apache 2.0 (turtle); 8x8, up to 8 mines; restart: run it again; it tells no verdict
# title: Turtle
set -eu
mkdir -p "${GAME_HOME:?}"
cd "$GAME_HOME"
if [ ! -e installed ]; then
    python3 -m venv venv
    venv/bin/pip install -q --disable-pip-version-check --no-compile --only-binary :all: freegames==2.5.3
    touch installed
fi
exec venv/bin/python -m freegames.minesweeper
