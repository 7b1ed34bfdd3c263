#!/bin/sh
# Debian nbsdgames 5-4, CC0 (curses, in xterm, mouse); 8x8, 10 mines; restart: run it again; outcome: only the text under the board
# title: ^nbmines
set -eu
mkdir -p "${GAME_HOME:?}"
cd "$GAME_HOME"
if [ ! -e root ]; then
    apt-get download -qq nbsdgames=5-4
    dpkg-deb -x nbsdgames_*.deb root
fi
exec xterm -T nbmines -fa "DejaVu Sans Mono" -fs 14 -geometry 80x24 -e root/usr/games/nbmines
