#!/bin/sh
# Debian xbomb, GPL 2 (X11); squares, 8x8, 10 mines; restart: its Start button; it tells no verdict
# title: ^XBomb
set -eu
mkdir -p "${GAME_HOME:?}"
cd "$GAME_HOME"
if [ ! -e root ]; then
    apt-get download -qq xbomb
    dpkg-deb -x xbomb_*.deb root
fi
HOME=$PWD XAPPLRESDIR=$PWD/root/etc/X11/app-defaults exec root/usr/games/xbomb -square -1
