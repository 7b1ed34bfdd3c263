// The mouse, fingers and keys on the analyser's board.
import { byId, clamp, isSame } from "./dom.js";
import {
  changed, cursor, flagAt, isCovered, isFlags, playAt, redo, setCells, state, stepTotal, subject, suppose, symbolAt,
  takeBack, undo,
} from "./state.js";

const REST_MS = 110;
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

// Using a tool where it has been used already takes it off again.
function toggled(cell, symbol) {
  const isDoubtful = state.sheet.shot?.doubtful.some((each) => isSame(each, cell));
  return symbolAt(cell) === symbol && !isDoubtful ? "." : symbol;
}

function press(cell) {
  const { tool, sheet } = state;
  if (sheet.retry) return tool === "F" ? flagAt(cell) : playAt(cell, tool === "bomb");
  if (tool === "ask") return changed({ chosen: cell });
  setCells([cell], toggled(cell, tool));
}

// The cells that a quick drag passed over between two events.
function line([row, column], [lastRow, lastColumn]) {
  const steps = Math.max(Math.abs(lastRow - row), Math.abs(lastColumn - column), 1);
  return Array.from({ length: steps + 1 }, (_, step) => (
    [Math.round(row + ((lastRow - row) * step) / steps), Math.round(column + ((lastColumn - column) * step) / steps)]));
}

let restTimer;

// A pointer that comes back to a board takes the keys back from the settings' fields.
export function point(cell, { pointerType }) {
  clearTimeout(restTimer);
  if (pointerType === "touch") return;
  if (!isSame(cell, state.hovered)) changed({ hovered: cell });
  if (!cell) return;
  if (byId("setup").contains(document.activeElement)) byId("grid").focus({ preventScroll: true, focusVisible: false });
  restTimer = setTimeout(() => changed({ restedOn: cell }), REST_MS);
}

function listenToPointer(view) {
  const { frame } = view;
  let stroke = null, wasStroke = false;

  function extend(cell) {
    const cells = line(stroke.last, cell).filter((each) => !stroke.isFlagging || isCovered(symbolAt(each)));
    stroke.hasChanged = setCells(cells, stroke.symbol, stroke.hasChanged) || stroke.hasChanged;
    stroke.last = cell;
  }

  frame.onpointerdown = (event) => {
    const cell = view.cellAt(event), isFlagging = event.button === 2 && !isFlags();
    // A finger's drag is for scrolling, and only a tap sets a cell.
    const paints = event.button === 0 && state.tool !== "ask" && event.pointerType !== "touch";
    wasStroke = Boolean(cell) && !state.sheet.retry && (paints || isFlagging);
    if (cell && isFlagging && state.sheet.retry) flagAt(cell);
    if (!wasStroke) return;
    stroke = { symbol: toggled(cell, isFlagging ? "F" : state.tool), last: cell, isFlagging, hasChanged: false };
    frame.setPointerCapture(event.pointerId);
    changed({ chosen: null });
    extend(cell);
  };
  frame.onpointermove = (event) => {
    const cell = view.cellAt(event);
    if (stroke && cell && !isSame(cell, stroke.last)) extend(cell);
    point(cell, event);
  };
  frame.onpointerup = frame.onpointercancel = () => { stroke = null; };
  frame.onpointerleave = (event) => point(null, event);
  frame.oncontextmenu = (event) => event.preventDefault();
  frame.onclick = (event) => {
    const cell = view.cellAt(event);
    if (!cell || wasStroke) return;
    if (state.tool === "ask" && !state.sheet.retry && isSame(cell, state.chosen)) changed({ chosen: null });
    else press(cell);
  };
}

function symbolFor(key) {
  if (/^[0-8]$/.test(key)) return key;
  const own = isFlags() ? { r: "R", b: "B" } : { f: "F", m: "*" };
  return { ".": ".", delete: ".", backspace: ".", ...own }[key];
}

// What a key does, if anything.
function commandFor(event, view) {
  const key = event.key.toLowerCase(), cell = cursor(), { retry } = state.sheet;
  if (event.ctrlKey || event.metaKey) return { z: event.shiftKey ? redo : undo, y: redo }[key];
  if (state.isArmed && /^[0-8m]$/.test(key)) return () => suppose(cursor() ?? subject(), key === "m" ? "*" : key);
  if (key === "s" && state.isHelping) return () => changed({ isArmed: !state.isArmed });
  if (key === "escape") {
    if (state.isArmed) return () => changed({ isArmed: false });
    return state.sheet.supposed.length ? () => takeBack() : () => changed({ chosen: null, restedOn: null });
  }
  const isOnBoard = [view.frame, document.body].includes(event.target);
  if (ARROWS[event.key] && isOnBoard) return () => moveCursor(ARROWS[event.key], view);
  if ((key === "enter" || key === " ") && isOnBoard) return cell && (() => press(cell));
  if (retry) return key === "f" && cell && (() => flagAt(cell));
  if (key === "+" || key === "=" || key === "-") return () => stepTotal(key === "-" ? -1 : 1);
  // Even with no cell to set, the key must not pick an entry of a list that still has the focus.
  const symbol = symbolFor(key);
  return symbol && (() => cell && setCells([cell], /[0-8.]/.test(symbol) ? symbol : toggled(cell, symbol)));
}

function moveCursor(step, view) {
  const { rows } = state.sheet.position, last = [rows.length - 1, rows[0].length - 1];
  const chosen = cursor()?.map((place, axis) => clamp(place + step[axis], 0, last[axis])) ?? [0, 0];
  changed({ chosen, hovered: null });
  view.reveal(chosen);
}

export function listen(view) {
  listenToPointer(view);
  document.addEventListener("keyup", ({ key, target }) => key === "Tab" && target === view.frame && !cursor() && moveCursor([0, 0], view));
  document.addEventListener("keydown", (event) => {
    const isElsewhere = document.querySelector("dialog[open], :popover-open") || (
      event.target.matches("[type=number]") && !event.ctrlKey && !event.metaKey);
    if (event.key === "Enter" && event.target.matches("[type=number]")) view.frame.focus({ preventScroll: true });
    const command = !byId("analyser").hidden && !isElsewhere && !event.altKey && commandFor(event, view);
    if (!command) return;
    event.preventDefault();
    command();
  });
}
