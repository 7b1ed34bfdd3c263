// A game step by step, from the data of review_page.py.
import { BoardView, FONT, RULER, palette, pitchToFit, sized } from "./board.js";
import {
  button, byId, clamp, element, figureList, lettered, loadImage, onLookChange, percent, shortName, tableRow,
} from "./dom.js";

const MARK_COLOURS = { "needless guess": "red", "worse guess": "warning" };
const STEP_MS = 350;
const PLOT_LEFT = 40, PLOT_RIGHT = 8;

const reviewed = new BoardView(byId("board"));
let games = [], atlases, game, at = 0, timer = null, zoom = 1, proof = null, onStep;

// A remark brings the proof of the cell that it names, in place of the step's own.
const stepShown = () => ({ ...game.steps[at], ...proof });

// The board

function capturedFrame(index) {
  const sceneNumber = game.steps[index].scene, scene = game.scenes[sceneNumber];
  const squares = [];
  for (const step of game.steps.slice(0, index + 1).filter((step) => step.scene === sceneNumber))
    for (let i = 0; i < step.squares.length; i += 2) squares[step.squares[i]] = step.squares[i + 1];
  const image = document.createElement("canvas"), block = scene.block;
  [image.width, image.height] = scene.size;
  const pen = image.getContext("2d"), atlas = atlases[block], across = atlas.width / block;
  squares.forEach((number, place) => pen.drawImage(
    atlas, (number % across) * block, Math.floor(number / across) * block, block, block,
    scene.origin[0] + (place % scene.across) * block,
    scene.origin[1] + Math.floor(place / scene.across) * block, block, block));
  return { ...scene, image };
}

function drawBoard() {
  const step = stepShown(), { rows, move, bomb, play, clicked } = step;
  const played = { cells: clicked.length || !play ? clicked : [play.cell], colour: MARK_COLOURS[play?.mark] ?? "text" };
  const rated = game.ratings.filter((each) => each.step === at).map((each) => ({ cells: [each.cell], colour: each.player }));
  const scene = {
    ...(byId("show-odds").checked ? step : { rows, move, bomb }),
    costs: byId("show-costs").checked && step.costs,
    rings: [played, ...rated].map((ring) => ({ ...ring, round: true })),
    backdrop: game.scenes.length ? capturedFrame(at) : undefined,
  };
  const top = byId("board").getBoundingClientRect().top + window.scrollY;
  const room = Math.max(window.innerHeight - top - byId("timeline").offsetHeight - 40, 260 + RULER);
  const pitch = Math.round(zoom * clamp(pitchToFit(scene, byId("timeline").clientWidth, room), 16, 56));
  [byId("review-out").disabled, byId("review-in").disabled] = [pitch <= 11, pitch >= 90];
  reviewed.show({ ...scene, pitch });
  if (play || move) reviewed.reveal(play?.cell ?? move);
}

// The timeline

function plotBars() {
  if (game.ratings.length)
    return game.ratings.filter((move) => !move.bomb).map((move) => (
      { step: move.step, height: 1 - move.chance, colour: move.player, half: move.player === "red" ? 0 : 1 }));
  return game.steps.flatMap(({ play }, step) => (
    play ? [{ step, height: play.risk, colour: MARK_COLOURS[play.mark] ?? "blue" }] : []));
}

function drawPlot() {
  const { clientWidth: width, clientHeight: height } = byId("plot");
  const pen = sized(byId("plot"), width, height), bars = plotBars(), colours = palette();
  const top = bars.some((bar) => bar.height > 0.5) ? 1 : 0.5;
  const across = (width - PLOT_LEFT - PLOT_RIGHT) / Math.max(game.steps.length - 1, 1);
  const yOf = (risk) => height - 7 - (risk / top) * (height - 16);
  Object.assign(pen, { font: `11px ${FONT}`, textAlign: "right" });
  for (const risk of [0, top / 2, top]) {
    Object.assign(pen, { fillStyle: colours.line }).fillRect(PLOT_LEFT - 4, yOf(risk), width, 1);
    Object.assign(pen, { fillStyle: colours.quiet }).fillText(`${100 * risk}%`, 32, yOf(risk) + 4);
  }
  const thickness = clamp(across - 2, 2, 10);
  for (const bar of bars) {
    const tall = Math.max(yOf(0) - yOf(bar.height), 2);
    pen.fillStyle = colours[bar.height ? bar.colour : "safe"];
    const wide = bar.half === undefined ? thickness : thickness / 2;
    const left = PLOT_LEFT + bar.step * across - thickness / 2 + (bar.half ?? 0) * wide;
    pen.fillRect(left, yOf(0) - tall, wide, tall);
  }
  Object.assign(pen, { fillStyle: colours.move }).fillRect(PLOT_LEFT + at * across - 1, 0, 2, height);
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
        move.is_inferred ? `${move.player}, inferred` : move.player, shortName(move.cell),
        move.bomb ? `bomb, ${move.chance.toFixed(1)}` : percent(move.chance),
        move.miss_cost?.toFixed(2) ?? "", move.bomb ? move.hits : move.hits ? "hit" : "miss",
        (move.luck > 0 ? "+" : "") + move.luck.toFixed(2),
      ],
    }));
    return [["Player", "Cell", "Hit chance", "Miss cost", "Got", "Luck"], rows];
  }
  const rows = game.steps.flatMap(({ play }, step) => (play?.note ? [{
    step, className: play.mark.split(" ")[0],
    cells: [step + 1, shortName(play.cell), percent(play.risk), play.mark],
  }] : []));
  return [["Step", "Row, column", "Risk", "Kind"], rows];
}

function fillMoves() {
  const [headings, rows] = moveTable();
  byId("moves").hidden = !rows.length;
  byId("moves-head").replaceChildren(tableRow("th", headings));
  byId("moves-body").replaceChildren(...rows.map(({ step, className, cells: [first, ...rest] }) => (
    tableRow("td", [button(first), ...rest], { className, step, onclick: () => seek(step) }))));
}

// Commands stand between backquotes.
const withCode = (text) => text.split("`").map((part, i) => (i % 2 ? element("code", {}, part) : part));

function fillFigures() {
  byId("figures").replaceChildren(...figureList([["Outcome", game.outcome, game.outcome], ...Object.entries(game.figures)]));
  const goTo = (step, ownProof) => () => {
    seek(step, ownProof);
    byId("board").scrollIntoView({ block: "nearest" });
  };
  byId("coaching").replaceChildren(...game.coaching.map(({ title, remarks }) => element(
    "section", { className: "card" }, element("h3", {}, title),
    ...remarks.map(({ step, text, proof: own }) => (step === null ? element("p", {}, ...withCode(text)) : button(text, goTo(step, own)))))));
  byId("verdict").hidden = !game.verdict;
  byId("verdict-kind").textContent = game.verdict?.kind ?? "";
  byId("verdict-text").textContent = game.verdict?.text ?? "";
}

function show(index, ownProof = null) {
  [at, proof] = [clamp(index, 0, game.steps.length - 1), ownProof];
  const step = stepShown();
  byId("scrubber").value = at;
  byId("position").textContent = `Step ${at + 1} of ${game.steps.length}, ${step.seconds.toFixed(2)} s`;
  byId("headline").textContent = step.headline;
  byId("reason").replaceChildren(...lettered(step.reason, step.labels));
  byId("far").textContent = step.farChance ? `Cells away from the clues: ${percent(step.farChance)} each.` : "";
  byId("note").textContent = step.play?.note ?? "";
  byId("note").className = step.play?.mark.split(" ")[0] ?? "";
  byId("warnings").textContent = step.warnings.join(" ");
  for (const row of byId("moves-body").children) row.ariaCurrent = row.step === at ? "step" : null;
  const current = byId("moves-body").querySelector("[aria-current]");
  const list = byId("moves"), below = (current?.offsetTop ?? list.scrollTop) - list.scrollTop;
  if (below < 0 || below > list.clientHeight - 40) list.scrollTop += below - 80;
  drawBoard();
  drawPlot();
  onStep?.(game, at);
}

// Moving about

function setPlaying(playing) {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = playing ? "Pause" : "Play";
  if (!playing) return;
  if (at === game.steps.length - 1) show(0);
  const goesOn = () => at < game.steps.length - 1 && !byId("review").hidden;
  timer = setInterval(() => (goesOn() ? show(at + 1) : setPlaying(false)), STEP_MS);
}

export function seek(index, ownProof) {
  setPlaying(false);
  show(index, ownProof);
}

function openGame(index) {
  if (!games[index]) return;
  [game, zoom] = [games[index], 1];
  game.steps.forEach((step, i) => { step.rows = step.rows.map((row, y) => row ?? game.steps[i - 1].rows[y]); });
  [...byId("games").children].forEach((tab, i) => { tab.ariaCurrent = i === index ? "page" : null; });
  byId("scrubber").max = game.steps.length - 1;
  byId("costs-label").hidden = !game.steps.some((step) => step.costs);
  byId("plot-title").textContent = game.ratings.length ? "Risk of a miss" : "Risk of each move";
  byId("review-key").classList.toggle("of-flags", game.steps.some((step) => step.minesWanted));
  fillFigures();
  fillMoves();
  seek(0);
}

const KEYS = {
  ArrowLeft: () => seek(at - 1), ArrowRight: () => seek(at + 1),
  Home: () => seek(0), End: () => seek(Infinity), " ": () => setPlaying(!timer),
  n: () => openGame(games.indexOf(game) + 1), p: () => openGame(games.indexOf(game) - 1),
};

function onKey(event) {
  const isControlsOwn = event.target.closest("dialog") || (event.key === " " && event.target.matches("button, [type=checkbox]"));
  if (!KEYS[event.key] || isControlsOwn || event.ctrlKey || event.altKey || event.metaKey) return;
  if (!game || byId("review").hidden) return;
  event.preventDefault();
  KEYS[event.key]();
}

function redrawReview() {
  if (game && !byId("review").hidden) show(at, proof);
}

// `listener` is told the game and the step's number, whenever a step is shown.
export async function showReview(data, listener) {
  const sheets = Object.entries(data.atlases).map(async ([block, src]) => [block, await loadImage(src)]);
  [atlases, games, onStep] = [Object.fromEntries(await Promise.all(sheets)), data.games, listener];
  byId("review-title").textContent = data.title;
  byId("games").hidden = games.length < 2;
  byId("games").replaceChildren(...games.map(({ number, outcome }, index) => (
    button(`Game ${number}: ${outcome}`, () => openGame(index), { className: outcome }))));
  openGame(0);
}

byId("scrubber").oninput = (event) => seek(Number(event.target.value));
byId("plot").onpointerdown = byId("plot").onpointermove = scrubPlot;
byId("back").onclick = KEYS.ArrowLeft;
byId("forward").onclick = KEYS.ArrowRight;
byId("play").onclick = KEYS[" "];
byId("verdict").onclick = () => seek(game.steps.findLastIndex((step) => step.play));
byId("show-odds").onchange = byId("show-costs").onchange = redrawReview;
for (const [id, factor] of [["review-in", 1.25], ["review-out", 0.8]]) {
  byId(id).onclick = () => {
    zoom *= factor;
    redrawReview();
  };
}
onLookChange(redrawReview);
document.addEventListener("keydown", onKey);
