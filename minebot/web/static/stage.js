// The analyser's board, the screenshot beside it, and the controls around them.
import { BoardView, paintTile, pitchToFit } from "./board.js";
import { byId, clamp, counted, element, isSame, loadImage, longName, onLookChange } from "./dom.js";
import { listen } from "./editing.js";
import {
  RULES, amend, changed, commit, cursor, explanation, isFlags, onChange, redo, resize, shownRows, state, symbolAt, undo,
} from "./state.js";

export const TILE_NAMES = {
  ".": "Covered", F: "Flag", "*": "Mine", R: "Red's mine", B: "Blue's mine",
  "?": "Question mark", X: "Wrong flag", "!": "Unreadable",
};
const SMALLEST_PITCH = 20, LARGEST_PITCH = 60, SCROLLING_PITCH = 28, ZOOM_STEP = 1.25;
const SHOT_SHARE = 0.6; // of the board's pitch, where the screenshot stands below it

const grid = new BoardView(byId("grid")), shotView = new BoardView(byId("shot"));
let zoom = 1, toolsShown = "", picture = {}, sizeShown = "", adviceShown = null;

const nameOf = (symbol) => TILE_NAMES[symbol] ?? symbol;
const cellsShowing = (rows, symbol) => rows.flatMap(
  (line, row) => [...line].flatMap((each, column) => (each === symbol ? [[row, column]] : [])));

// The letters of the table's rows, of which the reason itself has the first.
export const guessLabels = () => (state.advice?.guesses ?? []).map(({ cell }, index) => [...cell, "pqrstu"[index]]);

export function scene() {
  const { sheet, odds, advice, isHelping } = state, { retry } = sheet;
  const showsMines = retry && byId("with-mines").checked;
  const rings = [
    { cells: showsMines ? cellsShowing(retry.layout, "*") : [], colour: "bad", round: true, thin: true },
    { cells: retry?.exploded ?? [], colour: "bad", isFilled: true },
    { cells: sheet.shot?.doubtful ?? [], colour: "warning", dashed: true },
    { cells: sheet.supposed.map((each) => each.slice(0, 2)), colour: "supposed", dashed: true, isFilled: true },
    { cells: odds?.clash ?? [], colour: "bad", isFilled: true },
  ];
  const plain = { rows: shownRows(), rings };
  if (!isHelping || retry?.outcome) return plain;
  const { safe = [], mines = [] } = odds?.follows ?? {}, why = explanation() ?? {};
  rings.unshift({ cells: [...safe, ...mines], colour: "supposed", thin: true });
  return {
    ...plain, odds: odds?.odds, farChance: odds?.farChance, minesWanted: odds?.minesWanted,
    move: advice?.move, bomb: advice?.bomb, dead: advice?.dead, costs: byId("with-costs").checked && advice?.costs,
    clues: why.clues, shaded: why.shaded, labels: why.guesses ? [...why.labels, ...guessLabels()] : why.labels,
  };
}

// The pitch that fills the window, and whether the screenshot goes below the board for it.
function arrangement(rows, hasShot) {
  const boards = byId("boards"), width = boards.clientWidth, isNarrow = byId("stage").offsetWidth === byId("analyser").offsetWidth;
  const room = window.innerHeight - (boards.getBoundingClientRect().top + window.scrollY) - byId("setup").offsetHeight - 72;
  const height = isNarrow ? Math.max(window.innerHeight / 2, 390) : room, fit = (across, down) => pitchToFit({ rows }, across, down);
  const widest = fit(width, Infinity), beside = fit(width / 2 - 10, height - 40);
  const alone = fit(width, hasShot && !isNarrow ? (height - 56) / (1 + SHOT_SHARE) : height);
  const isStacked = !hasShot || beside < Math.max(alone, SMALLEST_PITCH);
  const pitch = widest < SMALLEST_PITCH ? SCROLLING_PITCH : clamp(isStacked ? alone : beside, SMALLEST_PITCH, LARGEST_PITCH);
  return { pitch, isStacked };
}

function drawBoards() {
  const { shot, position: { rows } } = state.sheet, marked = state.pointedOut ?? cursor();
  const size = `${rows[0].length}x${rows.length}`;
  if (size !== sizeShown) [sizeShown, zoom] = [size, 1];
  const fitted = arrangement(rows, Boolean(shot));
  const pitch = Math.round(fitted.pitch * zoom);
  byId("zoom-out").disabled = pitch <= 11;
  byId("zoom-in").disabled = pitch >= 90;
  byId("boards").classList.toggle("stacked", fitted.isStacked);
  byId("shot-figure").hidden = !shot;
  grid.show({ ...scene(), pitch, cursor: marked });
  grid.frame.classList.toggle("painting", state.tool !== "ask" && !state.sheet.retry);
  grid.frame.classList.toggle("scrolls", grid.scrolls);
  grid.frame.ariaBusy = state.isCounting;
  if (!state.isCounting && adviceShown !== (state.advice ?? state.odds)) {
    adviceShown = state.advice ?? state.odds;
    const focus = state.odds?.clash?.[0] ?? state.advice?.move;
    if (focus && !marked && state.tool === "ask" && !state.sheet.retry) grid.reveal(focus);
  }
  if (shot) drawShot(shot, fitted.isStacked ? pitch * SHOT_SHARE : pitch, marked);
}

function drawShot(shot, pitch, marked) {
  if (picture.address !== shot.picture) {
    const loading = picture = { address: shot.picture };
    loadImage(shot.picture).then((image) => { loading.image = image; changed(); });
  }
  const doubts = shot.doubtful.length;
  byId("doubts").textContent = doubts ? `${counted(doubts, "cell")} in doubt.` : "No cell is in doubt.";
  byId("doubts").className = doubts ? "warning" : "";
  byId("next-doubt").hidden = !doubts;
  if (!picture.image) return;
  const rings = [{ cells: shot.doubtful, colour: "warning", dashed: true }];
  const whole = { rows: state.sheet.position.rows, backdrop: { ...shot, image: picture.image }, rings, cursor: marked };
  const fitting = pitchToFit(whole, byId("boards").clientWidth, Infinity);
  shotView.show({ ...whole, pitch: Math.max(Math.min(pitch, fitting), 10) });
  if (marked) shotView.reveal(marked);
}

function toolList() {
  if (state.sheet.retry) return isFlags() ? [["ask", "Open"], ["bomb", "Bomb"]] : [["ask", "Open"], ["F"]];
  return [["ask", "Ask"], ...[...`.012345678${isFlags() ? "RB" : "F*"}`].map((symbol) => [symbol])];
}

function drawTools() {
  const tools = toolList();
  if (!tools.some(([tool]) => tool === state.tool)) state.tool = "ask";
  if (String(tools) !== toolsShown) {
    toolsShown = String(tools);
    byId("tools").replaceChildren(...tools.map(([tool, word]) => {
      const name = word ?? nameOf(tool), face = word ?? element("canvas");
      if (!word) paintTile(face, tool, 30);
      const input = element("input", {
        type: "radio", name: "tool", value: tool, ariaLabel: name, onchange: () => changed({ tool, chosen: null }),
        // After a click, the arrow keys are for the board and not for the next tool.
        onclick: (event) => event.pointerType && grid.frame.focus({ preventScroll: true }),
      });
      return element("label", { className: word ? "worded" : "", title: name }, input, face);
    }));
  }
  for (const input of byId("tools").querySelectorAll("input")) input.checked = input.value === state.tool;
}

function hint() {
  const { retry } = state.sheet, cell = cursor();
  if (cell) return `${longName(cell)}: ${nameOf(symbolAt(cell, shownRows())).toLowerCase()}`;
  if (retry) return isFlags() ? "Click a cell to take it." : "Click to open or chord, and right-click to flag.";
  return state.tool === "ask" ? "Point at a cell, or tap it, for its reason." : "Click or drag to set cells.";
}

let sheetShown = null;

function drawSettings() {
  const { sheet } = state, { position: { rows, total, assumed, rules }, retry } = sheet;
  byId("undo").disabled = !state.past.length;
  byId("redo").disabled = !state.future.length;
  byId("with-odds").checked = state.isHelping;
  byId("hint").textContent = hint();
  if (sheet === sheetShown) return; // or a number that is half typed would be lost
  sheetShown = sheet;
  byId("shape").disabled = byId("flags-rules").disabled = Boolean(retry);
  byId("flags-rules").hidden = byId("with-costs-label").hidden = !isFlags();
  byId("with-mines-label").hidden = !retry;
  [byId("width").value, byId("height").value, byId("rules").value] = [rows[0].length, rows.length, rules.name];
  Object.assign(byId("total"), { value: total ?? "", max: rows.length * rows[0].length, placeholder: `${assumed ?? ""}?` });
  for (const field of isFlags() ? byId("flags-rules").elements : [])
    field[field.type === "checkbox" ? "checked" : "value"] = rules[field.name];
}

function draw() {
  if (!state.sheet || byId("analyser").hidden) return;
  drawTools();
  drawSettings();
  drawBoards();
}

export function choose(cell) {
  changed({ chosen: cell, hovered: null, pointedOut: null });
  grid.reveal(cell);
  grid.frame.focus({ preventScroll: true });
}

function zoomBy(factor) {
  zoom *= factor;
  changed();
}

byId("undo").onclick = undo;
byId("redo").onclick = redo;
byId("zoom-in").onclick = () => zoomBy(ZOOM_STEP);
byId("zoom-out").onclick = () => zoomBy(1 / ZOOM_STEP);
byId("with-odds").onchange = ({ target }) => changed({ isHelping: target.checked });
byId("with-costs").onchange = byId("with-mines").onchange = () => changed();
byId("total").onchange = ({ target }) => target.reportValidity() && amend({ total: target.value ? Number(target.value) : null });
byId("width").onchange = byId("height").onchange = () => {
  const sides = [byId("width"), byId("height")];
  if (sides.every((side) => side.reportValidity())) resize(...sides.map((side) => Number(side.value)));
};
byId("rules").onchange = ({ target }) => amend({ rules: RULES[target.value] });
byId("flags-rules").onchange = ({ target }) => amend(
  { rules: { ...state.sheet.position.rules, [target.name]: target.type === "checkbox" ? target.checked : target.value } });
byId("close-shot").onclick = () => commit({ ...state.sheet, shot: undefined });
byId("next-doubt").onclick = () => {
  const { doubtful } = state.sheet.shot;
  choose(doubtful[(doubtful.findIndex((cell) => isSame(cell, state.chosen)) + 1) % doubtful.length]);
};
shotView.frame.onpointermove = (event) => changed({ hovered: shotView.cellAt(event) });
shotView.frame.onpointerleave = () => changed({ hovered: null });
shotView.frame.onclick = (event) => shotView.cellAt(event) && choose(shotView.cellAt(event));
listen(grid);
onChange(draw);
onLookChange(() => {
  toolsShown = "";
  changed();
});
