"use strict";

// Text from the recording is only ever assigned to textContent.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

const NO_MARK = -1, WRONG_FLAG = -2, FAR_FROM_CLUES = 2000;
const COLOURS = {
  ink: "#11151c", line: "#2b3342", quiet: "#94a0b2", slate: "#424e62", text: "#e2e8f0",
  safe: "#6efa6e", mine: "#d01c2c", prize: "#ffcd28", move: "#ff50e1", clue: "#1e8cff",
  warning: "#ffb02e", shade: "#b4f0ff99", red: "#ff6b6b", blue: "#6ea8ff", white: "#ffffff",
};
const MARK_COLOURS = { "needless guess": COLOURS.red, "worse guess": COLOURS.warning };
const COST_BANDS = [[5, "#46d76e"], [10, "#ffeb50"], [20, "#ff911e"], [Infinity, "#ff5a6e"]];
const RULER = 22;
const STEP_MS = 350;
const PLOT_LEFT = 40, PLOT_RIGHT = 8;

const atlases = {};
let game, at = 0, timer = null;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

const percent = (chance) => `${(100 * chance).toFixed(1)}%`;
const cellName = ([row, column]) => `${row + 1}, ${column + 1}`;
const expand = (runs) => runs.flatMap((value, i) => (i % 2 ? [] : Array(runs[i + 1]).fill(value)));

function sized(canvas, width, height) {
  const ratio = window.devicePixelRatio || 1;
  canvas.width = Math.round(width * ratio);
  canvas.height = Math.round(height * ratio);
  const pen = canvas.getContext("2d");
  pen.scale(ratio, ratio);
  return pen;
}

// The board

function capturedFrame(index) {
  const sceneNumber = game.steps[index].scene, scene = game.scenes[sceneNumber];
  const squares = [];
  for (const step of game.steps.slice(0, index + 1).filter((step) => step.scene === sceneNumber))
    for (let i = 0; i < step.squares.length; i += 2) squares[step.squares[i]] = step.squares[i + 1];
  const frame = document.createElement("canvas"), block = scene.block;
  [frame.width, frame.height] = scene.size;
  const pen = frame.getContext("2d"), atlas = atlases[block], across = atlas.width / block;
  squares.forEach((number, place) => pen.drawImage(
    atlas, (number % across) * block, Math.floor(number / across) * block, block, block,
    scene.origin[0] + (place % scene.across) * block,
    scene.origin[1] + Math.floor(place / scene.across) * block, block, block));
  return frame;
}

function zoomFor(scene) {
  const [width, height] = scene.size;
  const room = Math.max(window.innerHeight - byId("frame").offsetTop - 190, 320);
  const fit = Math.min((byId("frame").clientWidth - RULER) / width, room / height, 56 / scene.block);
  return Math.max(fit, Math.min(10 / scene.block, 1));
}

function badge(pen, box, text, ink, ground, inLowerRight = false) {
  const size = Math.max(box.width * 0.34, 7);
  pen.font = `bold ${size}px system-ui, sans-serif`;
  const width = Math.max(pen.measureText(text).width + size * 0.3, size * 1.2), height = size * 1.15;
  const x = inLowerRight ? box.x + box.width - width - 1 : box.x + 1;
  const y = inLowerRight ? box.y + box.height - height - 1 : box.y + 1;
  pen.fillStyle = ground;
  pen.beginPath();
  pen.roundRect(x, y, width, height, size / 5);
  pen.fill();
  Object.assign(pen, { fillStyle: ink, textAlign: "center", textBaseline: "alphabetic" });
  pen.fillText(text, x + width / 2, y + size * 0.93);
}

// A proof is drawn, not typed, so that it needs no font with such signs.
function sign(pen, box, strokes, ink, ground) {
  const side = box.width * 0.46;
  pen.fillStyle = ground;
  pen.beginPath();
  pen.roundRect(box.x + 1, box.y + 1, side, side, side / 4);
  pen.fill();
  pen.save();
  pen.translate(box.x + 1, box.y + 1);
  pen.scale(side / 10, side / 10);
  Object.assign(pen, { strokeStyle: ink, lineWidth: 1.3, lineCap: "round" });
  pen.stroke(new Path2D(strokes));
  pen.restore();
}

const TICK = "M2.2 5.2L4.2 7.2L7.8 2.9", CROSS = "M3 3L7 7M7 3L3 7", ALARM = "M5 2V5.6M5 7.9V8";
const MINE = "M5 1.6V8.4M1.6 5H8.4M2.7 2.7L7.3 7.3M7.3 2.7L2.7 7.3M3.3 5a1.7 1.7 0 1 0 0-.01";

function drawOdds(pen, box, odds, minesWanted) {
  const { ink, white } = COLOURS;
  if (odds === NO_MARK) return;
  if (odds === WRONG_FLAG) return sign(pen, box, ALARM, ink, COLOURS.warning);
  if (odds === 0)
    return minesWanted ? sign(pen, box, CROSS, ink, COLOURS.quiet) : sign(pen, box, TICK, ink, COLOURS.safe);
  if (odds === 1000)
    return sign(pen, box, MINE, minesWanted ? ink : white, minesWanted ? COLOURS.prize : COLOURS.mine);
  const chance = (odds % FAR_FROM_CLUES) / 1000;
  const text = chance < 0.005 ? "<1" : chance >= 0.995 ? ">99" : String(Math.round(100 * chance));
  const risk = minesWanted ? Math.max(0.8 - 1.6 * chance, 0) : chance;
  badge(pen, box, text, ink, `hsl(${110 * (1 - risk) ** 2.5} 95% 79%)`);
}

function ring(pen, box, colour, round = false) {
  const weight = Math.max(Math.min(box.width, 48) / 13, 2);
  pen.beginPath();
  if (round) pen.arc(box.x + box.width / 2, box.y + box.height / 2, box.width * 0.4, 0, 7);
  else pen.rect(box.x - weight / 2, box.y - weight / 2, box.width + weight, box.height + weight);
  for (const [strokeStyle, lineWidth] of [[COLOURS.ink, weight + 2], [colour, weight]])
    Object.assign(pen, { strokeStyle, lineWidth }).stroke();
}

function drawRulers(pen, scene, zoom, height) {
  const every = scene.block * zoom >= 18 ? 1 : 5;
  const middles = (edges) => edges.slice(1).map((edge, i) => [i + 1, (zoom * (edge + edges[i])) / 2])
    .filter(([number]) => number % every === 0);
  Object.assign(pen, {
    font: "11px system-ui, sans-serif", fillStyle: COLOURS.quiet, textAlign: "center", textBaseline: "middle",
  });
  for (const [number, x] of middles(scene.xs)) pen.fillText(number, x, height + RULER / 2);
  for (const [number, y] of middles(scene.ys)) pen.fillText(number, -RULER / 2, y);
}

function drawBoard() {
  const step = game.steps[at], scene = game.scenes[step.scene], zoom = zoomFor(scene);
  const [width, height] = scene.size.map((side) => side * zoom);
  const pen = sized(byId("board"), width + RULER, height + RULER), columns = scene.xs.length - 1;
  Object.assign(byId("board").style, { width: `${width + RULER}px`, height: `${height + RULER}px` });
  pen.translate(RULER, 0);
  drawRulers(pen, scene, zoom, height);
  pen.imageSmoothingEnabled = zoom * window.devicePixelRatio < 1.9;
  pen.drawImage(capturedFrame(at), 0, 0, width, height);

  const boxOf = ([row, column], [lastRow, lastColumn] = [row, column]) => ({
    x: scene.xs[column] * zoom, width: (scene.xs[lastColumn + 1] - scene.xs[column]) * zoom,
    y: scene.ys[row] * zoom, height: (scene.ys[lastRow + 1] - scene.ys[row]) * zoom,
  });
  const eachCell = (runs, draw) => expand(runs).forEach(
    (value, i) => draw(boxOf([Math.floor(i / columns), i % columns]), value));
  for (const cell of step.clicked.length || !step.play ? step.clicked : [step.play.cell])
    ring(pen, boxOf(cell), MARK_COLOURS[step.play?.mark] ?? COLOURS.white, true);
  for (const move of game.ratings.filter((move) => move.step === at))
    ring(pen, boxOf(move.cell), COLOURS[move.player], true);
  if (byId("show-odds").checked) {
    Object.assign(pen, { strokeStyle: COLOURS.clue, lineWidth: 2 });
    for (const box of step.clues.map((cell) => boxOf(cell)))
      pen.strokeRect(box.x + 1, box.y + 1, box.width - 2, box.height - 2);
    pen.fillStyle = COLOURS.shade;
    for (const box of step.shaded.map((cell) => boxOf(cell))) pen.fillRect(box.x, box.y, box.width, box.height);
    eachCell(step.odds, (box, odds) => (odds > FAR_FROM_CLUES && step.farChance)
      || drawOdds(pen, box, odds, step.minesWanted));
    for (const [row, column, letter] of step.labels)
      badge(pen, boxOf([row, column]), letter, COLOURS.white, letter < "a" ? COLOURS.clue : COLOURS.ink, true);
  }
  if (byId("show-costs").checked && step.costs)
    eachCell(step.costs, (box, tenths) => tenths === NO_MARK
      || badge(pen, box, (tenths / 10).toFixed(1), COLOURS.ink, COST_BANDS.find(([limit]) => tenths < limit)[1], true));
  if (step.bomb) ring(pen, boxOf(...step.bomb), COLOURS.warning);
  if (step.move) ring(pen, boxOf(step.move), COLOURS.move);
}

// The timeline

function plotBars() {
  if (game.ratings.length)
    return game.ratings.filter((move) => !move.bomb).map((move) => (
      { step: move.step, height: 1 - move.chance, colour: COLOURS[move.player],
        half: move.player === "red" ? 0 : 1 }));
  return game.steps.flatMap(({ play }, step) => (
    play ? [{ step, height: play.risk, colour: MARK_COLOURS[play.mark] ?? COLOURS.blue }] : []));
}

function drawPlot() {
  const { clientWidth: width, clientHeight: height } = byId("plot");
  const pen = sized(byId("plot"), width, height), bars = plotBars();
  const top = bars.some((bar) => bar.height > 0.5) ? 1 : 0.5;
  const across = (width - PLOT_LEFT - PLOT_RIGHT) / Math.max(game.steps.length - 1, 1);
  const yOf = (risk) => height - 7 - (risk / top) * (height - 16);
  Object.assign(pen, { font: "11px system-ui, sans-serif", textAlign: "right" });
  for (const risk of [0, top / 2, top]) {
    Object.assign(pen, { fillStyle: COLOURS.line }).fillRect(PLOT_LEFT - 4, yOf(risk), width, 1);
    Object.assign(pen, { fillStyle: COLOURS.quiet }).fillText(`${100 * risk}%`, 32, yOf(risk) + 4);
  }
  const thickness = Math.min(Math.max(across - 2, 2), 10);
  for (const bar of bars) {
    const tall = Math.max(yOf(0) - yOf(bar.height), 2);
    pen.fillStyle = bar.height ? bar.colour : COLOURS.safe;
    const wide = bar.half === undefined ? thickness : thickness / 2;
    const left = PLOT_LEFT + bar.step * across - thickness / 2 + (bar.half ?? 0) * wide;
    pen.fillRect(left, yOf(0) - tall, wide, tall);
  }
  Object.assign(pen, { fillStyle: COLOURS.move }).fillRect(PLOT_LEFT + at * across - 1, 0, 2, height);
}

function scrubPlot(event) {
  if (!event.buttons) return;
  const fraction = (event.offsetX - PLOT_LEFT) / (byId("plot").clientWidth - PLOT_LEFT - PLOT_RIGHT);
  seek(Math.round(fraction * (game.steps.length - 1)));
}

// The words

function moveTable() {
  if (game.ratings.length) {
    const rows = game.ratings.map((move) => ({
      step: move.step, className: move.player,
      cells: [
        move.is_inferred ? `${move.player}, inferred` : move.player, cellName(move.cell),
        move.bomb ? `bomb, ${move.chance.toFixed(1)}` : percent(move.chance),
        move.miss_cost?.toFixed(2) ?? "", move.bomb ? move.hits : move.hits ? "hit" : "miss",
        (move.luck > 0 ? "+" : "") + move.luck.toFixed(2),
      ],
    }));
    return [["Player", "Cell", "Hit chance", "Miss cost", "Got", "Luck"], rows];
  }
  const rows = game.steps.flatMap(({ play }, step) => (play?.note ? [{
    step, className: play.mark.split(" ")[0],
    cells: [step + 1, cellName(play.cell), percent(play.risk), play.mark],
  }] : []));
  return [["Step", "Row, column", "Risk", "Kind"], rows];
}

function fillMoves() {
  const [headings, rows] = moveTable(), head = element("tr", "");
  head.append(...headings.map((text) => element("th", text)));
  byId("moves").hidden = !rows.length;
  byId("moves-head").replaceChildren(head);
  byId("moves-body").replaceChildren(...rows.map(({ step, className, cells }) => {
    const row = element("tr", "", className);
    row.append(...cells.map((text) => element("td", text)));
    row.dataset.step = step;
    row.onclick = () => seek(step);
    return row;
  }));
}

function fillFigures() {
  const outcome = ["Outcome", game.outcome, game.outcome];
  const figures = [outcome, ...Object.entries(game.figures)].map(([name, value, className]) => {
    const pair = element("div", "");
    pair.append(element("dt", name), element("dd", value, className));
    return pair;
  });
  byId("figures").replaceChildren(...figures);
  byId("coaching").replaceChildren(...game.coaching.map(({ title, remarks }) => {
    const section = element("section", "");
    section.append(element("h2", title), ...remarks.map(({ step, text }) => (step === null
      ? element("p", text) : Object.assign(element("button", text), { onclick: () => seek(step) }))));
    return section;
  }));
  byId("verdict").hidden = !game.verdict;
  byId("verdict-kind").textContent = game.verdict?.kind ?? "";
  byId("verdict-text").textContent = game.verdict?.text ?? "";
}

function show(index) {
  at = Math.min(Math.max(index, 0), game.steps.length - 1);
  const step = game.steps[at];
  byId("scrubber").value = at;
  byId("position").textContent = `Step ${at + 1} of ${game.steps.length}, ${step.seconds.toFixed(2)} s`;
  byId("headline").textContent = step.headline;
  byId("reason").textContent = step.reason;
  byId("far").textContent = step.farChance ? `Cells away from the clues: ${percent(step.farChance)} each.` : "";
  byId("note").textContent = step.play?.note ?? "";
  byId("note").className = step.play?.mark.split(" ")[0] ?? "";
  byId("warnings").textContent = step.warnings.join(" ");
  for (const row of byId("moves-body").children)
    row.ariaCurrent = Number(row.dataset.step) === at ? "step" : null;
  const current = byId("moves-body").querySelector("[aria-current]");
  const list = byId("moves"), below = (current?.offsetTop ?? list.scrollTop) - list.scrollTop;
  if (below < 0 || below > list.clientHeight - 40) list.scrollTop += below - 80;
  drawBoard();
  drawPlot();
}

// Moving about

function setPlaying(playing) {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = playing ? "Pause" : "Play";
  if (!playing) return;
  if (at === game.steps.length - 1) show(0);
  timer = setInterval(() => (at < game.steps.length - 1 ? show(at + 1) : setPlaying(false)), STEP_MS);
}

function seek(index) {
  setPlaying(false);
  show(index);
}

function openGame(index) {
  if (!data.games[index]) return;
  game = data.games[index];
  [...byId("games").children].forEach((tab, i) => { tab.ariaCurrent = i === index ? "page" : null; });
  byId("scrubber").max = game.steps.length - 1;
  byId("costs-label").hidden = !game.steps.some((step) => step.costs);
  byId("plot-title").textContent = game.ratings.length ? "Risk of a miss" : "Risk of each move";
  fillFigures();
  fillMoves();
  seek(0);
}

const KEYS = {
  ArrowLeft: () => seek(at - 1), ArrowRight: () => seek(at + 1),
  Home: () => seek(0), End: () => seek(Infinity), " ": () => setPlaying(!timer),
  n: () => openGame(data.games.indexOf(game) + 1), p: () => openGame(data.games.indexOf(game) - 1),
};

function onKey(event) {
  const isControlsOwn = event.key === " " && event.target.matches("button, [type=checkbox]");
  if (!KEYS[event.key] || isControlsOwn || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key]();
}

async function start() {
  await Promise.all(Object.entries(data.atlases).map(([block, src]) => new Promise((onload) => {
    atlases[block] = Object.assign(new Image(), { onload, src });
  })));
  byId("games").hidden = data.games.length < 2;
  byId("games").append(...data.games.map(({ number, outcome }, index) => Object.assign(
    element("button", `Game ${number}: ${outcome}`, outcome), { onclick: () => openGame(index) })));
  byId("scrubber").oninput = (event) => seek(Number(event.target.value));
  byId("plot").onpointerdown = byId("plot").onpointermove = scrubPlot;
  byId("back").onclick = KEYS.ArrowLeft;
  byId("forward").onclick = KEYS.ArrowRight;
  byId("play").onclick = KEYS[" "];
  byId("verdict").onclick = () => seek(game.steps.findLastIndex((step) => step.play));
  byId("show-odds").onchange = byId("show-costs").onchange = window.onresize = () => show(at);
  document.onkeydown = onKey;
  openGame(0);
}

start();
