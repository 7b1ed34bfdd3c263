// The analyser's board, the screenshot beside it, and the controls around them.
import { BoardView, paintTile, pitchToFit } from "./board.js";
import { byId, clamp, counted, element, isSame, loadImage, longName, onLookChange } from "./dom.js";
import { listen, point } from "./editing.js";
import {
  RULES, amend, changed, commit, confirmAll, cursor, explanation, isFlags, onChange, redo, resize, shownRows, state, symbolAt, undo,
} from "./state.js";

export const TILE_NAMES = {
  ".": "Covered", F: "Flag", "*": "Mine", R: "Red's mine", B: "Blue's mine",
  "?": "Question mark", X: "Wrong flag", "!": "Unreadable",
};
const SMALLEST_PITCH = 20, SMALLEST_WITH_SHOT = 14, LARGEST_PITCH = 60, SCROLLING_PITCH = 28, ZOOM_STEP = 1.25;
const SWITCHES = { "with-odds": "isHelping", "with-costs": "showsCosts", "with-mines": "showsMines" };
const SHOT_SHARE = 0.6; // of the board's pitch, where there is no room for two of one size

const grid = new BoardView(byId("grid")), shotView = new BoardView(byId("shot"));
let zoom = 1, toolsShown = "", picture = {}, sizeShown = "", adviceShown = null;

const nameOf = (symbol) => TILE_NAMES[symbol] ?? symbol;
const cellsShowing = (rows, symbol) => rows.flatMap(
  (line, row) => [...line].flatMap((each, column) => (each === symbol ? [[row, column]] : [])));

// The letters of the table's rows: a cell's own in the reason, or else one that the reason leaves free.
export function guessLabels() {
  const { guesses = [], labels = [] } = state.advice ?? {};
  const free = [..."pqrstuvwxyzabcdefghijkmno"].filter((letter) => !labels.some((label) => label[2] === letter));
  return guesses.map(({ cell }) => labels.find((label) => isSame(label, cell)) ?? [...cell, free.shift()]);
}

export function scene() {
  const { sheet, odds, advice, isHelping } = state, { retry } = sheet;
  const showsMines = retry && state.showsMines;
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
    move: advice?.move, bomb: advice?.bomb, dead: advice?.dead, costs: state.showsCosts && advice?.costs,
    clues: odds?.clues ?? why.clues, shaded: why.shaded, labels: why.guesses ? [...why.labels, ...guessLabels()] : why.labels,
  };
}

// The pitch that fills the window, and whether the screenshot goes below the board for it.
function arrangement(rows, hasShot) {
  const boards = byId("boards"), width = boards.clientWidth, isNarrow = byId("stage").offsetWidth === byId("analyser").offsetWidth;
  const room = window.innerHeight - (boards.getBoundingClientRect().top + window.scrollY) - byId("setup").offsetHeight - 72;
  const height = isNarrow ? Math.max(window.innerHeight / 2, 390) : room, fit = (across, down) => pitchToFit({ rows }, across, down);
  const widest = fit(width, Infinity);
  if (!hasShot || isNarrow) {
    const pitch = widest < SMALLEST_PITCH ? SCROLLING_PITCH : clamp(fit(width, height), SMALLEST_PITCH, LARGEST_PITCH);
    return { pitch, isStacked: true, share: SHOT_SHARE };
  }
  // Both must be in the window, even if that makes them small.
  const [best] = [
    { pitch: fit(width / 2 - 10, height), isStacked: false, share: 1 },
    { pitch: fit((width - 50) / (1 + SHOT_SHARE), height), isStacked: false, share: SHOT_SHARE },
    { pitch: fit(width, (height - 16) / (1 + SHOT_SHARE)), isStacked: true, share: SHOT_SHARE },
  ].sort((a, b) => b.pitch * b.share ** 0.2 - a.pitch * a.share ** 0.2);
  return { ...best, pitch: clamp(best.pitch, SMALLEST_WITH_SHOT, LARGEST_PITCH) };
}

function drawBoards() {
  const { shot, position: { rows } } = state.sheet, marked = state.pointedOut ?? cursor();
  const size = `${rows[0].length}x${rows.length}`;
  if (size !== sizeShown) [sizeShown, zoom] = [size, 1];
  byId("shot").hidden = byId("shot-bar").hidden = !shot;
  const fitted = arrangement(rows, Boolean(shot));
  const pitch = Math.round(fitted.pitch * zoom);
  byId("zoom-out").disabled = pitch <= 11;
  byId("zoom-in").disabled = pitch >= 90;
  byId("boards").classList.toggle("stacked", fitted.isStacked);
  grid.show({ ...scene(), pitch, cursor: marked });
  grid.frame.classList.toggle("painting", state.tool !== "ask" && !state.sheet.retry);
  grid.frame.ariaBusy = state.isCounting;
  if (!state.isCounting && adviceShown !== (state.advice ?? state.odds)) {
    adviceShown = state.advice ?? state.odds;
    const focus = state.odds?.clash?.[0] ?? state.advice?.move;
    if (focus && !marked && state.tool === "ask" && !state.sheet.retry) grid.reveal(focus);
  }
  if (shot) drawShot(shot, pitch * fitted.share, marked);
}

function drawShot(shot, pitch, marked) {
  if (picture.address !== shot.backdrop.picture) {
    const loading = picture = { address: shot.backdrop.picture };
    loadImage(shot.backdrop.picture).then((image) => { loading.image = image; changed(); });
  }
  const doubts = shot.doubtful.length;
  byId("doubts").textContent = doubts ? `${counted(doubts, "cell")} in doubt.` : "No cell is in doubt.";
  byId("doubts").className = doubts ? "warning" : "";
  byId("next-doubt").hidden = !doubts;
  byId("confirm-all").hidden = shot.doubtful.filter((cell) => symbolAt(cell) !== "!").length < 2;
  if (!picture.image) return;
  const rings = [{ cells: shot.doubtful, colour: "warning", dashed: true }];
  const whole = { rows: state.sheet.position.rows, backdrop: { ...shot.backdrop, image: picture.image }, rings, cursor: marked };
  const fitting = pitchToFit(whole, byId("boards").clientWidth, Infinity);
  shotView.show({ ...whole, pitch: Math.max(Math.min(pitch, fitting), 8) });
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
  for (const [id, name] of Object.entries(SWITCHES)) byId(id).checked = state[name];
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
for (const [id, name] of Object.entries(SWITCHES)) byId(id).onchange = ({ target }) => changed({ [name]: target.checked });
byId("total").onchange = ({ target }) => target.reportValidity() && amend({ total: target.value ? Number(target.value) : null });
byId("width").onchange = byId("height").onchange = () => {
  const sides = [byId("width"), byId("height")];
  if (sides.every((side) => side.reportValidity())) resize(...sides.map((side) => Number(side.value)));
};
byId("rules").onchange = ({ target }) => amend({ rules: RULES[target.value] });
byId("flags-rules").onchange = ({ target }) => amend(
  { rules: { ...state.sheet.position.rules, [target.name]: target.type === "checkbox" ? target.checked : target.value } });
byId("close-shot").onclick = () => commit({ ...state.sheet, shot: undefined });
byId("confirm-all").onclick = confirmAll;
byId("next-doubt").onclick = () => {
  const { doubtful } = state.sheet.shot;
  choose(doubtful[(doubtful.findIndex((cell) => isSame(cell, state.chosen)) + 1) % doubtful.length]);
};
shotView.frame.onpointermove = (event) => point(shotView.cellAt(event), event);
shotView.frame.onpointerleave = (event) => point(null, event);
shotView.frame.onclick = (event) => shotView.cellAt(event) && choose(shotView.cellAt(event));
listen(grid);
onChange(draw);
onLookChange(() => {
  toolsShown = "";
  changed();
});
