// What the analyser holds, its history, and the server's answers about it.
//
// A `sheet` is never changed, only replaced. It has the `position` of positions.py and the
// `supposed` cells, and may have the `shot` that it was read from, or a `retry` with the real mines.
// A `session` is a sheet with its undo steps and its switches: all that a reload and Back keep.
import { Latest, ask } from "./api.js";
import { isSame } from "./dom.js";
import { tell } from "./notices.js";
import { note } from "./place.js";

const MOST_UNDOS = 1000, KEPT_CELLS = 400_000;
const SESSION = ["id", "sheet", "past", "future", "tool", "chosen", "isHelping", "showsMines", "showsCosts"];
const ADVICE_MS = 30, STALE_MS = 120, SLOW_MS = 2000;
export const RULES = {
  classic: { name: "classic", first_click: "safe" },
  flags: { name: "flags", me: "red", my_bomb: true, their_bomb: true, bomb: "behind" },
};

export const state = {
  odds: null, advice: null, reason: null,
  isCounting: false, isSlow: false, isArmed: false,
  hovered: null, restedOn: null, pointedOut: null,
};

const listeners = [], sessions = new Map();
let isDue = false, timers = [], askedAbout = null, moves = Promise.resolve();

export const onChange = (listener) => listeners.push(listener);

export function changed(changes = {}) {
  Object.assign(state, changes);
  if (SESSION.some((key) => key in changes)) keep();
  askWhy();
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    for (const listener of listeners) listener();
  });
}

function keep() {
  const session = Object.fromEntries(SESSION.map((key) => [key, state[key]])), { rows } = state.sheet.position;
  sessions.set(state.id, session);
  const steps = Math.min(Math.ceil(KEPT_CELLS / rows.length / rows[0].length), 200);
  note({ session: { ...session, past: session.past.slice(-steps), future: session.future.slice(-steps) } });
}

export const newSession = ({ position, shot, retry }, tool = "ask") => ({
  id: Math.random(), sheet: { position, shot, retry, supposed: [] }, past: [], future: [],
  tool, chosen: null, isHelping: !retry, showsMines: false, showsCosts: false,
});

// An entry of the history may be older than the last change to its session.
export function resume(stored) {
  if (stored.id === state.id) return keep();
  const { sheet, chosen, ...rest } = sessions.get(stored.id) ?? stored;
  Object.assign(state, rest, { sheet: null });
  become(sheet);
  changed({ chosen });
}

export function withCells(rows, cells) {
  const changedRows = [...rows];
  for (const [row, column, symbol] of cells)
    changedRows[row] = changedRows[row].slice(0, column) + symbol + changedRows[row].slice(column + 1);
  return changedRows;
}

// In Flags, a supposed mine goes to whoever is to move by then, as each miss passes the turn.
export function shownRows() {
  const { position: { rows, rules }, supposed } = state.sheet;
  let isRed = rules.me === "red";
  return withCells(rows, supposed.map(([row, column, symbol]) => {
    if (symbol !== "*") isRed = !isRed;
    return [row, column, symbol === "*" && isFlags() ? "BR"[Number(isRed)] : symbol];
  }));
}

export const symbolAt = ([row, column], rows = state.sheet.position.rows) => rows[row]?.[column];
export const isCovered = (symbol) => ".F?".includes(symbol);
export const isFlags = () => state.sheet.position.rules.name === "flags";
export const cursor = () => state.chosen ?? state.hovered;

// The cell whose reason is shown. A pointer that only passes on its way to a button asks nothing.
export function subject() {
  const { chosen, restedOn, advice } = state;
  return [chosen, restedOn].find((cell) => cell && isCovered(symbolAt(cell, shownRows()))) ?? advice?.move ?? null;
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
  if (before && !sheet.retry !== !before.retry) Object.assign(state, { isHelping: !sheet.retry, tool: "ask" });
  advising.drop();
  timers.forEach(clearTimeout);
  // The old odds stay for a moment, or every edit would flicker.
  timers = [setTimeout(() => changed({ odds: null }), STALE_MS), whenSlow()];
  changed({ sheet, restedOn: state.hovered, advice: null, isCounting: true, isSlow: false, isArmed: false });
  counting.ask(question());
}

// Changes

// With `amends`, this and the change before are undone as one.
export function commit(sheet, amends = false) {
  if (!amends) state.past = [...state.past.slice(-MOST_UNDOS), state.sheet];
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

export function load(sheet, tool) {
  Object.assign(state, { odds: null, hovered: null, chosen: null, tool, isHelping: true });
  commit(newSession(sheet).sheet);
}

export const emptySheet = (width, height, total, rules = "classic") => (
  { position: { rows: Array(height).fill(".".repeat(width)), total, rules: RULES[rules] } });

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

// An unreadable cell was read as nothing that could be confirmed.
export function confirmAll() {
  const { shot } = state.sheet;
  commit({ ...state.sheet, shot: { ...shot, doubtful: shot.doubtful.filter((cell) => symbolAt(cell) === "!") } });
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
  commit({ ...state.sheet, supposed: [...state.sheet.supposed, [...cell, symbol]] });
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
