#!/bin/sh
# npm mui-minesweeper 1.0.2, ISC; 8x8, 10 mines; restart: the button under the board, or F5; outcome: the window title says "game: playing|won|lost"
set -eu
mkdir -p "${GAME_HOME:?}"
cd "$GAME_HOME"
if [ ! -e bundle.js ]; then
    npm pack --silent --ignore-scripts mui-minesweeper@1.0.2 | xargs tar xzf  # its own dependency list drags in a whole toolchain
    npm install --silent --prefix . --ignore-scripts --legacy-peer-deps --no-audit --no-fund esbuild@0.28.2 react@17.0.2 react-dom@17.0.2 \
        @mui/material@5.8.7 @mui/icons-material@5.8.4 @material-ui/core@4.12.4 @emotion/react@11.9.3 @emotion/styled@11.9.3
    cat > entry.js <<'JS'
import React from "react";
import ReactDOM from "react-dom";
import { Minesweeper } from "./package/index.js";
ReactDOM.render(React.createElement(Minesweeper), document.getElementById("app"));
JS
    node_modules/.bin/esbuild entry.js --bundle --minify --log-level=error --outfile=bundle.js \
        --alias:@mui/icons-material=@mui/icons-material/esm --alias:mui-minesweeper=./package/index.js
fi
cat > index.html <<'HTML'
<!doctype html><meta charset="utf-8"><div id="app"></div><script src="bundle.js"></script>
<script>let last, all = ""; setInterval(() => { const has = s => document.querySelector(s); const now = (has(".MuiAlert-filledSuccess") ? "won" : has(".MuiAlert-standardError") ? "lost" : "playing"); if (now != last && now != "playing") all += now[0]; last = now; document.title = `game: ${now} [${all}]`; }, 5)</script>
HTML
rm -rf profile
[ "$(id -u)" = 0 ] && sandbox=--no-sandbox || sandbox=
exec chromium $sandbox --user-data-dir="$PWD/profile" --test-type --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --host-resolver-rules="MAP * ~NOTFOUND , EXCLUDE localhost , EXCLUDE 127.0.0.1" \
    --window-position=40,10 --window-size=1280,970 "file://$PWD/index.html"
