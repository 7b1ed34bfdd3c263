// What the analyser holds, its history, and the server's answers about it.
//
// A `sheet` is never changed, only replaced. It has the `position` of positions.py and the
// `supposed` cells, and may have the `shot` that it was read from, or a `retry` with the real mines.
import { Latest, ask } from "./api.js";
import { isSame } from "./dom.js";
import { tell } from "./notices.js";

const MOST_UNDOS = 1000;
const ADVICE_MS = 30, STALE_MS = 120, SLOW_MS = 2000;
export const RULES = {
  classic: { name: "classic", first_click: "safe" },
  flags: { name: "flags", me: "red", my_bomb: true, their_bomb: true, bomb: "behind" },
};

export const state = {
  sheet: null, past: [], future: [],
  odds: null, advice: null, reason: null,
  isCounting: false, isSlow: false, isHelping: true, isArmed: false,
  hovered: null, chosen: null, pointedOut: null, tool: "ask",
};

const listeners = [];
let isDue = false, timers = [], askedAbout = null, moves = Promise.resolve();

export const onChange = (listener) => listeners.push(listener);

export function changed(changes = {}) {
  Object.assign(state, changes);
  askWhy();
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    for (const listener of listeners) listener();
  });
}

export function withCells(rows, cells) {
  const changedRows = [...rows];
  for (const [row, column, symbol] of cells)
    changedRows[row] = changedRows[row].slice(0, column) + symbol + changedRows[row].slice(column + 1);
  return changedRows;
}

export const shownRows = () => withCells(state.sheet.position.rows, state.sheet.supposed);
export const symbolAt = ([row, column], rows = state.sheet.position.rows) => rows[row]?.[column];
export const isCovered = (symbol) => ".F?".includes(symbol);
export const isFlags = () => state.sheet.position.rules.name === "flags";
export const cursor = () => state.hovered ?? state.chosen;

// The cell whose reason is shown. Passing over an open cell asks nothing.
export function subject() {
  const { hovered, chosen, advice } = state;
  return [hovered, chosen].find((cell) => cell && isCovered(symbolAt(cell, shownRows()))) ?? advice?.move ?? null;
}

// The words and the letters to show. The move's come with the advice.
export const explanation = () => (isSame(subject(), state.advice?.move) ? state.advice : state.reason);

// The server's answers

const question = () => ({ position: state.sheet.position, supposed: state.sheet.supposed });
const isPossible = () => Boolean(state.odds?.odds) && !state.isCounting;

const whenSlow = () => setTimeout(() => changed({ isSlow: true }), SLOW_MS);

const counting = new Latest("odds", (odds) => {
  timers.forEach(clearTimeout);
  changed({ odds, isCounting: false, isSlow: false });
  // The search starts once the odds are on the screen, so that it cannot slow them.
  timers = isPossible() ? [setTimeout(() => advising.ask(question()), ADVICE_MS), whenSlow()] : [];
});
const advising = new Latest("advice", (advice) => {
  timers.forEach(clearTimeout);
  changed({ advice, isSlow: false });
});
const explaining = new Latest("reason", (reason) => changed({ reason }));

function askWhy() {
  const cell = state.sheet && isPossible() && state.isHelping ? subject() : null;
  if (isSame(cell, askedAbout)) return;
  [askedAbout, state.reason] = [cell, null];
  if (cell) explaining.ask({ ...question(), cell });
  else explaining.drop();
}

function become(sheet) {
  const before = state.sheet, { rows } = sheet.position;
  const isAlike = before?.position.rows.length === rows.length && before.position.rows[0].length === rows[0].length;
  if (!isAlike) Object.assign(state, { odds: null, hovered: null, chosen: null, pointedOut: null });
  if (Boolean(sheet.retry) !== Boolean(before?.retry)) Object.assign(state, { isHelping: !sheet.retry, tool: "ask" });
  advising.drop();
  timers.forEach(clearTimeout);
  // The old odds stay for a moment, or every edit would flicker.
  timers = [setTimeout(() => changed({ odds: null }), STALE_MS), whenSlow()];
  changed({ sheet, advice: null, isCounting: true, isSlow: false, isArmed: false });
  counting.ask(question());
}

// Changes

// With `amends`, this and the change before are undone as one.
export function commit(sheet, amends = false) {
  if (state.sheet && !amends) state.past = [...state.past.slice(-MOST_UNDOS), state.sheet];
  state.future = [];
  become(sheet);
}

function travel(from, to) {
  if (!from.length) return;
  to.push(state.sheet);
  become(from.pop());
}

export const undo = () => travel(state.past, state.future);
export const redo = () => travel(state.future, state.past);

export function load(sheet, tool = "ask") {
  Object.assign(state, { odds: null, hovered: null, chosen: null });
  commit({ supposed: [], ...sheet });
  changed({ tool, isHelping: !sheet.retry });
}

export function loadEmpty(width, height, total, rules = "classic") {
  load({ position: { rows: Array(height).fill(".".repeat(width)), total, rules: RULES[rules] } }, "1");
}

export const amend = (changes) => commit({ ...state.sheet, position: { ...state.sheet.position, ...changes } });

// Whether anything changed. A doubtful cell that is set to what it was read as is thereby confirmed.
export function setCells(cells, symbol, amends = false) {
  const { position, supposed, shot } = state.sheet;
  const isOther = (cell) => !cells.some((each) => isSame(each, cell));
  if (cells.every((cell) => symbolAt(cell) === symbol) && [...supposed, ...shot?.doubtful ?? []].every(isOther)) return false;
  commit({
    ...state.sheet,
    position: { ...position, rows: withCells(position.rows, cells.map((cell) => [...cell, symbol])) },
    supposed: supposed.filter(isOther),
    shot: shot && { ...shot, doubtful: shot.doubtful.filter(isOther) },
  }, amends);
  return true;
}

export function stepTotal(step) {
  const { rows, total, assumed } = state.sheet.position, next = (total ?? assumed ?? 0) + step;
  if (next >= 0 && next <= rows.length * rows[0].length) amend({ total: next });
}

export function resize(width, height) {
  const { position } = state.sheet;
  const rows = Array.from({ length: height }, (_, row) => (position.rows[row] ?? "").padEnd(width, ".").slice(0, width));
  commit({ position: { ...position, rows, assumed: null }, supposed: [] });
}

export function suppose(cell, symbol) {
  if (!cell || !isCovered(symbolAt(cell, shownRows()))) return;
  const mine = isFlags() ? state.sheet.position.rules.me[0].toUpperCase() : "*";
  commit({ ...state.sheet, supposed: [...state.sheet.supposed, [...cell, symbol === "*" ? mine : symbol]] });
}

export function takeBack(supposition = state.sheet.supposed.at(-1)) {
  if (supposition) commit({ ...state.sheet, supposed: state.sheet.supposed.filter((each) => each !== supposition) });
}

// Moves are made one after another, so that quick clicks are not lost.
function inTurn(move) {
  moves = moves.then(() => state.sheet.retry && !state.sheet.retry.outcome && move()).catch((error) => tell(error.message));
}

export const playAt = (cell, bomb = false) => inTurn(async () => {
  const { sheet } = state, { layout, title } = sheet.retry;
  const { position, ...result } = await ask("play", { position: sheet.position, layout, cell, bomb });
  if (state.sheet !== sheet || String(position.rows) === String(sheet.position.rows)) return;
  commit({ position, supposed: [], retry: { layout, title, ...result } });
  if (bomb) changed({ tool: "ask" });
});

export const flagAt = (cell) => inTurn(() => (
  isCovered(symbolAt(cell)) && !isFlags() && setCells([cell], symbolAt(cell) === "F" ? "." : "F")));
