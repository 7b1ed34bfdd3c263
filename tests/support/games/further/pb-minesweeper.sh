#!/bin/sh
# npm pb-minesweeper 1.0.7, ISC; its own page; restart: click the face; outcome: the window title says "game: playing|won|lost"
set -eu
mkdir -p "${GAME_HOME:?}"
cd "$GAME_HOME"
[ -e package ] || npm pack --silent --ignore-scripts pb-minesweeper@1.0.7 | xargs tar xzf
cat package/dist/index.html - > package/dist/wrapper.html <<'HTML'
<script>let last, all = ""; setInterval(() => { const has = s => document.querySelector(`[class*=__${s}___]`); const now = (has("win") ? "won" : has("lose") ? "lost" : "playing"); if (now != last && now != "playing") all += now[0]; last = now; document.title = `game: ${now} [${all}]`; }, 5)</script>
HTML
rm -rf profile
[ "$(id -u)" = 0 ] && sandbox=--no-sandbox || sandbox=
exec chromium $sandbox --user-data-dir="$PWD/profile" --test-type --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --host-resolver-rules="MAP * ~NOTFOUND" \
    --window-position=40,10 --window-size=1280,970 "file://$PWD/package/dist/wrapper.html"
