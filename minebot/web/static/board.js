// Draws a board, as tiles or over a captured picture, with the marks of marks.py.
//
// A scene has `rows` of board text and a `pitch` in pixels. It may have a `backdrop` (`image`,
// `size`, and the cells' edges `xs` and `ys`), any of the marks, `rings`, and a `cursor`.
import { clamp, element, isSame } from "./dom.js";

const NO_MARK = -1, WRONG_FLAG = -2, FAR_FROM_CLUES = 2000, SURE = 1000;
export const RULER = 24;
const MARGIN = 6;
export const FONT = "Inter, system-ui, sans-serif";
const INK = "#1a2130"; // on the tints, which are pale in the dark too
const COST_BANDS = [[5, 135], [10, 55], [20, 28], [Infinity, 355]]; // tenths of a mine, and hue

// Signs are paths in a square of 10, so that they need no font.
const TICK = "M2.7 5.2L4.4 6.9L7.4 3.3", CROSS = "M3.3 3.3L6.7 6.7M6.7 3.3L3.3 6.7";
const ALARM = "M5 2.4V5.5M5 7.5V7.6", POLE = "M3.7 2.3V7.8", CLOTH = "M3.7 2L7.9 3.8L3.7 5.6Z";
const SPIKES = "M5 2.1V7.9M2.1 5H7.9M3.2 3.2L6.8 6.8M6.8 3.2L3.2 6.8", BALL = "M2.9 5a2.1 2.1 0 1 0 0-.01Z";

const expand = (runs) => runs.flatMap((value, i) => (i % 2 ? [] : Array(runs[i + 1]).fill(value)));
const expanded = new WeakMap();

function valueAt(runs, place) {
  if (!runs) return NO_MARK;
  if (!expanded.has(runs)) expanded.set(runs, expand(runs));
  return expanded.get(runs)[place];
}

// The colours of page.css, for today's light or dark.
export function palette() {
  const style = getComputedStyle(document.documentElement), known = {};
  return new Proxy(known, { get: (_, name) => (known[name] ??= style.getPropertyValue(`--${name}`).trim()) });
}

export function sized(canvas, width, height) {
  const ratio = window.devicePixelRatio || 1, pen = canvas.getContext("2d");
  const wanted = [Math.round(width * ratio), Math.round(height * ratio)];
  if (isSame(wanted, [canvas.width, canvas.height])) pen.reset();
  else [canvas.width, canvas.height] = wanted;
  pen.scale(ratio, ratio);
  return pen;
}

class Painter {
  constructor(pen) {
    Object.assign(this, { pen, colours: palette() });
  }

  patch({ x, y, width, height }, colour, radius = 0) {
    const { pen } = this;
    pen.fillStyle = colour;
    pen.beginPath();
    pen.roundRect(x, y, width, height, radius);
    pen.fill();
  }

  text(box, text, colour, size, weight = 600) {
    const { pen } = this, font = `${weight} ${size.toFixed(1)}px ${FONT}`;
    if (font !== this.font) pen.font = this.font = font;
    Object.assign(pen, { fillStyle: colour, textAlign: "center" });
    pen.fillText(text, box.x + box.width / 2, box.y + box.height / 2 + 0.36 * size, box.width);
  }

  sign(box, strokes, colour, weight = 1, filled = "", fill = colour) {
    const { pen } = this;
    pen.save();
    pen.transform(box.width / 10, 0, 0, box.height / 10, box.x, box.y);
    Object.assign(pen, { strokeStyle: colour, fillStyle: fill, lineWidth: weight, lineCap: "round", lineJoin: "round" });
    pen.stroke(new Path2D(strokes));
    if (filled) pen.fill(new Path2D(filled));
    pen.restore();
  }

  mine(box, colour) {
    this.sign(box, SPIKES, colour, 0.6, BALL);
    this.sign(box, "M4.3 4.3v.01", this.colours.panel, 0.9);
  }

  raised(box, colour) {
    const gap = box.width < 16 ? 0.5 : 1, face = inset(box, gap), radius = box.width / 7;
    this.patch(face, colour, radius);
    const lip = Math.max(box.height / 18, 1);
    this.patch({ ...face, y: face.y + face.height - lip, height: lip }, this.colours.lip, [0, 0, lip, lip]);
  }

  tile(box, symbol, ground) {
    const { colours } = this, { width } = box;
    if (symbol >= "0" && symbol <= "8") {
      this.patch(inset(box, 0.5), ground ?? colours.open, width / 14);
      if (symbol !== "0") this.text(box, symbol, colours[`digit${symbol}`], 0.6 * width, 700);
      return;
    }
    const own = { "*": colours.open, R: colours.red, B: colours.blue, "!": colours.warning }[symbol];
    if (symbol === "*") this.patch(inset(box, 0.5), ground ?? own, width / 14);
    else this.raised(box, ground ?? own ?? colours.covered);
    if (symbol === "*") this.mine(box, colours.text);
    if (symbol === "F" || symbol === "X") this.sign(box, POLE, colours.text, 0.6, CLOTH, colours.flag);
    if (symbol === "X") this.sign(box, "M2 2L8 8M8 2L2 8", colours.text, 0.7);
    if (symbol === "R" || symbol === "B") this.sign(box, POLE, colours.panel, 0.6, CLOTH);
    if (symbol === "?") this.text(box, "?", colours.text, 0.55 * width);
    if (symbol === "!") this.sign(box, ALARM, colours.panel, 1.1);
  }

  // The ground of a mark, and how to draw on it.
  look(odds, minesWanted) {
    const { colours } = this;
    if (odds === WRONG_FLAG) return [colours.warning, (box) => this.sign(box, ALARM, colours.panel, 1.2)];
    if (odds === 0 && minesWanted) return [colours.empty, (box) => this.sign(box, CROSS, colours.quiet, 0.8)];
    if (odds === 0) return [colours.safe, (box, on) => this.sign(box, TICK, on ?? "#fff", 1.05)];
    if (odds === SURE && minesWanted) return [colours.prize, (box) => this.mine(box, "#3a2b00")];
    if (odds === SURE) return [colours.mine, (box, on) => this.mine(inset(box, box.width / 14), on ?? colours.onMine)];
    const chance = (odds % FAR_FROM_CLUES) / SURE;
    const text = chance < 0.005 ? "<1" : chance >= 0.995 ? ">99" : String(Math.round(100 * chance));
    const risk = minesWanted ? Math.max(0.8 - 1.6 * chance, 0) : chance;
    const write = (box, _, size = 0.39) => this.text(box, text, INK, Math.max(size * box.width, 8), 500);
    return [`hsl(${58 * (1 - risk) ** 1.8} ${colours.tint})`, write];
  }

  cell(box, symbol, { odds, cost, isShaded, isDead, minesWanted }, isCaptured) {
    const { colours } = this;
    let [ground, write] = odds === NO_MARK ? [] : this.look(odds, minesWanted);
    if (cost !== NO_MARK) {
      ground = `hsl(${COST_BANDS.find(([limit]) => cost < limit)[1]} ${colours.tint})`;
      write = (at, _, size = 0.37) => this.text(at, (cost / 10).toFixed(1), INK, size * at.width, 500);
    }
    if (isDead) ground = colours.dead;
    const fill = isShaded ? colours.shade : ground, part = (share) => ({ ...box, width: share * box.width, height: share * box.height });
    if (isCaptured) {
      if (isShaded) this.patch(box, `${colours.shade}b0`);
      const corner = inset(part(0.6), 1);
      if (write) this.patch(corner, ground, corner.width / 4);
      write?.(corner, undefined, 0.62);
    } else if (!write) {
      this.tile(box, symbol, fill);
    } else if (symbol === "F") {
      this.raised(box, fill);
      this.sign(part(0.66), POLE, INK, 0.7, CLOTH, "#d41c2c");
      write({ ...part(0.62), x: box.x + 0.34 * box.width, y: box.y + 0.36 * box.height }, undefined, 0.52);
    } else {
      this.raised(box, fill);
      write(box, isShaded ? INK : undefined);
    }
  }

  ring(box, colour, { round = false, dashed = false, thin = false } = {}) {
    const { pen } = this, weight = clamp(box.width / 13, 1.6, 3) * (thin ? 0.7 : 1);
    pen.beginPath();
    if (round) pen.arc(box.x + box.width / 2, box.y + box.height / 2, box.width * 0.58, 0, 7);
    else pen.roundRect(box.x, box.y, box.width, box.height, Math.min(box.width / 6, 8));
    Object.assign(pen, { strokeStyle: this.colours.panel, lineWidth: weight * (thin ? 1.4 : 1.8) }).stroke();
    pen.setLineDash(dashed ? [2 * weight, 1.3 * weight] : []);
    Object.assign(pen, { strokeStyle: colour, lineWidth: weight }).stroke();
    pen.setLineDash([]);
  }

  letter(box, letter) {
    // Where four cells meet, it covers the number of none.
    const side = clamp(0.38 * box.width, 10, 20), { colours } = this;
    const chip = { x: box.x + box.width - 0.58 * side, y: box.y - 0.42 * side, width: side, height: side };
    this.patch(inset(chip, -1), colours.panel, side / 3);
    this.patch(chip, letter < "a" ? colours.clue : colours.text, side / 4);
    this.text({ ...chip, y: chip.y - (letter < "a" ? 0 : side / 8) }, letter, colours.panel, 0.82 * side, 700);
  }

  rulers(edges, port, cursor, pitch) {
    const { colours } = this, every = pitch >= 18 ? 1 : 5;
    const strips = [{ ...port, width: RULER - MARGIN }, { ...port, height: RULER - MARGIN }];
    [edges.ys, edges.xs].forEach((along, axis) => {
      this.patch(strips[axis], colours.panel);
      const [start, length] = axis ? ["x", "width"] : ["y", "height"];
      for (const index of visible(along, port[start] + RULER, port[length])) {
        const isCurrent = index === cursor?.[axis];
        const box = { ...strips[axis], [start]: along[index], [length]: along[index + 1] - along[index] };
        if (((index + 1) % every === 0 || isCurrent) && box[start] + box[length] / 2 > port[start] + RULER)
          this.text(box, index + 1, isCurrent ? colours.text : colours.quiet, 10.5, isCurrent ? 700 : 400);
      }
    });
  }
}

const inset = ({ x, y, width, height }, by) => (
  { x: x + by, y: y + by, width: width - 2 * by, height: height - 2 * by });

const visible = (edges, start, length) => [...edges.keys()].filter(
  (index) => edges[index + 1] > start && edges[index] < start + length);

// The cells' edges, and the size of the whole with its rulers.
export function measure({ rows, pitch, backdrop }) {
  const even = (count) => Array.from({ length: count + 1 }, (_, index) => index);
  const { xs, ys, size } = backdrop
    ?? { xs: even(rows[0].length), ys: even(rows.length), size: [rows[0].length, rows.length] };
  const zoom = (pitch * (xs.length - 1)) / (xs.at(-1) - xs[0]), place = (edge) => RULER + edge * zoom;
  const [width, height] = size.map((side) => Math.round(place(side)) + MARGIN);
  return { xs: xs.map(place), ys: ys.map(place), width, height, zoom };
}

// The largest pitch at which a scene fits.
export function pitchToFit(scene, width, height) {
  const around = RULER + MARGIN, unit = measure({ ...scene, pitch: 100 });
  return Math.floor(100 * Math.min((width - around) / (unit.width - around), (height - around) / (unit.height - around)));
}

const boxIn = ({ xs, ys }, [row, column], [lastRow, lastColumn] = [row, column]) => (
  { x: xs[column], y: ys[row], width: xs[lastColumn + 1] - xs[column], height: ys[lastRow + 1] - ys[row] });

// Only what lies in `port` is drawn, so that the largest board costs no more than a screenful.
// `drawn` notes how each cell looks on this canvas, and one that still looks so is left alone.
export function paintCells(pen, scene, edges, port, drawn = new Map()) {
  const painter = new Painter(pen), { panel } = painter.colours, { rows, backdrop, minesWanted } = scene;
  const places = (cells = []) => new Set(cells.map((cell) => cell && cell[0] * rows[0].length + cell[1]));
  const [shaded, dead] = [places(scene.shaded), places(scene.dead)];
  // The cells away from the clues share one chance, which only those that are spoken of show.
  const named = places([scene.cursor, ...scene.labels ?? []]);
  if (!drawn.size) painter.patch(port, panel);
  if (!drawn.size && backdrop) {
    pen.imageSmoothingEnabled = edges.zoom * window.devicePixelRatio < 1.9;
    pen.drawImage(backdrop.image, RULER, RULER, ...backdrop.size.map((side) => side * edges.zoom));
  }
  const columns = visible(edges.xs, port.x, port.width);
  for (const row of visible(edges.ys, port.y, port.height)) {
    for (const column of columns) {
      const place = row * rows[0].length + column, odds = valueAt(scene.odds, place), symbol = rows[row][column];
      const marks = {
        odds: odds > FAR_FROM_CLUES && scene.farChance && !named.has(place) ? NO_MARK : odds,
        cost: valueAt(scene.costs, place), isShaded: shaded.has(place), isDead: dead.has(place), minesWanted,
      };
      const look = String([symbol, ...Object.values(marks)]), box = boxIn(edges, [row, column]);
      if (drawn.get(place) === look) continue;
      if (drawn.has(place) && !backdrop) painter.patch(box, panel);
      drawn.set(place, look);
      painter.cell(box, symbol, marks, Boolean(backdrop));
    }
  }
}

// What lies over the cells: rings, letters and rulers.
export function paintOverlay(pen, scene, edges, port) {
  const painter = new Painter(pen), { colours } = painter, boxOf = (...cells) => boxIn(edges, ...cells);
  for (const cell of scene.clues ?? []) painter.ring(inset(boxOf(cell), 1), colours.clue, { thin: true });
  for (const { cells, colour, isFilled, ...style } of scene.rings ?? []) {
    for (const box of cells.map((cell) => boxOf(cell))) {
      if (isFilled) painter.patch(box, `${colours[colour]}40`, box.width / 6);
      painter.ring(box, colours[colour], style);
    }
  }
  if (scene.bomb) painter.ring(boxOf(...scene.bomb), colours.warning);
  if (scene.move) painter.ring(boxOf(scene.move), colours.move);
  if (scene.cursor) painter.ring(inset(boxOf(scene.cursor), isSame(scene.cursor, scene.move) ? -3 : 0), colours.text);
  for (const [row, column, letter] of scene.labels ?? []) painter.letter(boxOf([row, column]), letter);
  painter.rulers(edges, port, scene.cursor ?? scene.move, scene.pitch);
}

export function paintTile(canvas, symbol, side) {
  const painter = new Painter(sized(canvas, side, side)), box = { x: 0, y: 0, width: side, height: side };
  painter.tile(box, symbol);
  if (symbol === "0") painter.text(box, "0", painter.colours.quiet, 0.5 * side, 400);
}

// A board in a frame that scrolls. The canvas stays put and is redrawn.
export class BoardView {
  constructor(frame) {
    this.frame = frame;
    [this.canvas, this.cells] = [element("canvas"), element("canvas")];
    this.sheet = element("div", {}, this.canvas);
    frame.append(this.sheet);
    frame.addEventListener("scroll", () => this.draw());
  }

  show(scene) {
    Object.assign(this, { scene, edges: measure(scene) });
    Object.assign(this.sheet.style, { width: `${this.edges.width}px`, height: `${this.edges.height}px` });
    this.draw();
  }

  draw() {
    const { frame, edges, scene } = this;
    const width = Math.min(frame.clientWidth, edges.width), height = Math.min(frame.clientHeight, edges.height);
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    const port = { x: frame.scrollLeft, y: frame.scrollTop, width, height };
    if (!width || !height) return;
    const setting = [scene.backdrop?.image, String([...Object.values(port), edges.width, edges.height, scene.pitch, palette().panel, devicePixelRatio])];
    if (!isSame(setting, this.setting)) {
      Object.assign(this, { setting, drawn: new Map(), cellPen: sized(this.cells, width, height) });
      this.cellPen.translate(-port.x, -port.y);
    }
    paintCells(this.cellPen, scene, edges, port, this.drawn);
    const pen = sized(this.canvas, width, height);
    pen.drawImage(this.cells, 0, 0, width, height);
    pen.translate(-port.x, -port.y);
    paintOverlay(pen, scene, edges, port);
  }

  cellAt({ clientX, clientY }) {
    const { left, top, right, bottom } = this.canvas.getBoundingClientRect(), { frame, edges } = this;
    if (clientX < left + RULER || clientY < top + RULER || clientX > right || clientY > bottom) return null;
    const cell = [[edges.ys, clientY - top + frame.scrollTop], [edges.xs, clientX - left + frame.scrollLeft]]
      .map(([along, place]) => along.findIndex((edge) => edge > place) - 1);
    return Math.min(...cell) < 0 ? null : cell;
  }

  reveal([row, column]) {
    const { frame, edges: { xs, ys } } = this, near = 2.5 * this.scene.pitch;
    frame.scrollLeft = clamp(frame.scrollLeft, xs[column + 1] + near - frame.clientWidth, xs[column] - near - RULER);
    frame.scrollTop = clamp(frame.scrollTop, ys[row + 1] + near - frame.clientHeight, ys[row] - near - RULER);
  }
}
