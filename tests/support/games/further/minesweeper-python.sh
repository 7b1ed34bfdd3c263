#!/bin/sh
# PyPI minesweeper-python 0.0.4, MIT (Tk); 16x16; restart: its button, which opens a new window; it tells no verdict
# title: ^Minesweeper
set -eu
mkdir -p "${GAME_HOME:?}"
cd "$GAME_HOME"
if [ ! -e installed ]; then
    python3 -m venv venv
    venv/bin/pip install -q --disable-pip-version-check --no-compile --only-binary :all: minesweeper-python==0.0.4 numpy
    touch installed
fi
exec venv/bin/python -c 'from minesweeper import minesweeper; minesweeper.start()'
