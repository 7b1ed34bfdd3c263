// The mouse, fingers and keys on the analyser's board.
import { byId, clamp, isSame } from "./dom.js";
import {
  changed, cursor, flagAt, isCovered, isFlags, playAt, redo, setCells, state, stepTotal, subject, suppose, symbolAt,
  takeBack, undo,
} from "./state.js";

const WHEEL_ORDER = ".012345678";
const NOTCH = 100, WHEEL_LULL_MS = 120;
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
    // On a board that scrolls, a finger's drag is for scrolling, and only a tap sets a cell.
    const paints = event.button === 0 && state.tool !== "ask" && !(event.pointerType === "touch" && view.scrolls);
    wasStroke = Boolean(cell) && !state.sheet.retry && (paints || isFlagging);
    if (cell && isFlagging && state.sheet.retry) flagAt(cell);
    if (!wasStroke) return;
    stroke = { symbol: toggled(cell, isFlagging ? "F" : state.tool), last: cell, isFlagging, hasChanged: false };
    frame.setPointerCapture(event.pointerId);
    extend(cell);
  };
  frame.onpointermove = (event) => {
    const cell = view.cellAt(event);
    if (stroke && cell && !isSame(cell, stroke.last)) extend(cell);
    if (event.pointerType !== "touch" && !isSame(cell, state.hovered)) changed({ hovered: cell });
  };
  frame.onpointerup = frame.onpointercancel = () => { stroke = null; };
  frame.onpointerleave = () => changed({ hovered: null });
  frame.oncontextmenu = (event) => event.preventDefault();
  frame.onclick = (event) => {
    const cell = view.cellAt(event);
    if (!cell || wasStroke) return;
    if (state.tool === "ask" && !state.sheet.retry && isSame(cell, state.chosen)) changed({ chosen: null });
    else press(cell);
  };
}

// Calls `step` with 1 or -1 for each notch of a wheel, or for as much travel on a touchpad.
function onWheel(target, isWanted, step) {
  let travel = 0, lastTime = -Infinity;
  target.addEventListener("wheel", (event) => {
    if (event.ctrlKey || !event.deltaY || state.sheet.retry || !isWanted(event)) return;
    event.preventDefault();
    travel = event.timeStamp - lastTime > WHEEL_LULL_MS ? NOTCH : travel + Math.abs(event.deltaY);
    lastTime = event.timeStamp;
    if (travel < NOTCH) return;
    travel = 0;
    step(-Math.sign(event.deltaY), event);
  }, { passive: false });
}

function listenToWheel(view) {
  const isOnCell = (event) => view.cellAt(event) && (!view.scrolls || isSame(view.cellAt(event), state.chosen));
  onWheel(view.frame, isOnCell, (step, event) => {
    const cell = view.cellAt(event), now = Math.max(WHEEL_ORDER.indexOf(symbolAt(cell)), 0);
    if (WHEEL_ORDER[now + step]) setCells([cell], WHEEL_ORDER[now + step]);
  });
  onWheel(byId("total"), () => true, stepTotal);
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
  if (state.isArmed && /^[0-8m]$/.test(key)) return () => suppose(subject(), key === "m" ? "*" : key);
  if (key === "s" && state.isHelping) return () => changed({ isArmed: !state.isArmed });
  if (key === "escape") {
    if (state.isArmed) return () => changed({ isArmed: false });
    return state.sheet.supposed.length ? () => takeBack() : () => changed({ chosen: null });
  }
  const isOnBoard = [view.frame, document.body].includes(event.target);
  if (ARROWS[event.key] && isOnBoard) return () => moveCursor(ARROWS[event.key], view);
  if ((key === "enter" || key === " ") && isOnBoard) return cell && (() => press(cell));
  if (retry) return key === "f" && cell && (() => flagAt(cell));
  if (key === "+" || key === "=" || key === "-") return () => stepTotal(key === "-" ? -1 : 1);
  const symbol = symbolFor(key);
  return symbol && cell && (() => setCells([cell], /[0-8.]/.test(symbol) ? symbol : toggled(cell, symbol)));
}

function moveCursor(step, view) {
  const { rows } = state.sheet.position, last = [rows.length - 1, rows[0].length - 1];
  const chosen = cursor()?.map((place, axis) => clamp(place + step[axis], 0, last[axis])) ?? [0, 0];
  changed({ chosen, hovered: null });
  view.reveal(chosen);
}

export function listen(view) {
  listenToPointer(view);
  listenToWheel(view);
  view.frame.onfocus = () => view.frame.matches(":focus-visible") && !cursor() && moveCursor([0, 0], view);
  document.addEventListener("keydown", (event) => {
    const isElsewhere = event.target.matches("select, [type=number]") || document.querySelector("dialog[open], :popover-open");
    const command = !byId("analyser").hidden && !isElsewhere && !event.altKey && commandFor(event, view);
    if (!command) return;
    event.preventDefault();
    command();
  });
}
