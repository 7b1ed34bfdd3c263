#!/bin/sh
# Debian ace-of-penguins, GPL 2 (X11); 32x32; restart: F2 or the penguin; it tells no verdict
# title: [Mm]inesweeper
set -eu
mkdir -p "${GAME_HOME:?}"
cd "$GAME_HOME"
if [ ! -e root ]; then
    apt-get download -qq ace-of-penguins
    dpkg-deb -x ace-of-penguins_*.deb root
fi
LD_LIBRARY_PATH=$(dirname "$(find root -name 'libcards.so*' | head -n 1)") exec root/usr/games/ace-minesweeper
