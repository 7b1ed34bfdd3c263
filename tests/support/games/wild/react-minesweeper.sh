#!/bin/sh
# npm react-minesweeper 1.0.2, MIT; its own demo page; 10x10, each cell a mine with chance 15% (no total, no counter); restart: click the face above the board, or F5; outcome: the window title says "game: playing|won|lost"
set -eu
mkdir -p "${GAME_HOME:?}"
cd "$GAME_HOME"
[ -e node_modules/react-minesweeper ] || npm install --silent --prefix . --ignore-scripts --legacy-peer-deps --no-audit --no-fund react-minesweeper@1.0.2
demo=node_modules/react-minesweeper/demo/dist
echo "<script>let state = ${SEED:-0}; if (state) Math.random = () => (state = state * 48271 % 2147483647) / 2147483647</script>" > $demo/wrapper.html
cat $demo/index.html - >> $demo/wrapper.html <<'HTML'
<script>let last, all = ""; setInterval(() => { const has = s => document.querySelector(s); const now = (has(".minesweeper_won") ? "won" : has(".minesweeper_lost") ? "lost" : "playing"); if (now != last && now != "playing") all += now[0]; last = now; document.title = `game: ${now} [${all}]`; }, 5)</script>
HTML
rm -rf profile
[ "$(id -u)" = 0 ] && sandbox=--no-sandbox || sandbox=
exec chromium $sandbox --user-data-dir="$PWD/profile" --test-type --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --host-resolver-rules="MAP * ~NOTFOUND , EXCLUDE localhost , EXCLUDE 127.0.0.1" \
    --window-position=40,10 --window-size=1280,970 "file://$PWD/$demo/wrapper.html"
