#!/bin/sh
# PyPI PyMines 1.2.3 (pygame); 8x8, 10 mines; restart: F2 or the face; it tells no verdict
# title: ^PyMines
set -eu
mkdir -p "${GAME_HOME:?}"
cd "$GAME_HOME"
if [ ! -e installed ]; then
    python3 -m venv venv
    venv/bin/pip install -q --disable-pip-version-check --no-compile PyMines==1.2.3 pygame==2.6.1
    touch installed
fi
export SDL_AUDIODRIVER=dummy
exec venv/bin/python -m pymines.pymines
