// Taking a position away: as text, as a .mine file, or as a picture.
import { ask } from "./api.js";
import { FONT, RULER, measure, paintCells, paintOverlay, palette } from "./board.js";
import { byId, clamp, counted, element } from "./dom.js";
import { attempt, tell } from "./notices.js";
import { scene } from "./stage.js";
import { explanation, isFlags, state, symbolAt } from "./state.js";

const LONGEST_SIDE = 4000, NARROWEST = 640, PADDING = 16, LINE = 28;

// flags_rules.py reads this line back.
function flagsLine({ me, bomb, my_bomb, their_bomb }) {
  const left = ["red", "blue"].filter((player) => (player === me ? my_bomb : their_bomb));
  return `Flags: ${me} to move; bombs ${bomb}; bombs left: ${left.join(" and ") || "none"}`;
}

export function boardText() {
  const { rows, total, rules } = state.sheet.position;
  const header = Number.isInteger(total) ? [`${rows[0].length}x${rows.length}x${total}`] : [];
  return `${[...header, ...rows, ...isFlags() ? [flagsLine(rules)] : []].join("\n")}\n`;
}

const doubts = () => state.sheet.shot?.doubtful.filter((cell) => symbolAt(cell) !== "!").length;

// A sentence on what a format leaves out of this position, if anything.
export function losses(format, ...more) {
  const { supposed, position: { total, assumed } } = state.sheet;
  const lost = [
    ...more, supposed.length && "your suppositions", doubts() && `the doubt about ${counted(doubts(), "cell")}`,
    !Number.isInteger(total) && assumed && `the assumed total of ${assumed}`,
  ].filter(Boolean);
  return lost.length ? `${format} cannot hold ${lost.join("; nor ")}.` : "";
}

export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function wrapped(pen, text, width) {
  const lines = [];
  for (const word of text.split(" ")) {
    if (lines.length && pen.measureText(`${lines.at(-1)} ${word}`).width <= width) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

function picture() {
  const marks = scene(), { rows } = marks, canvas = element("canvas"), pen = canvas.getContext("2d");
  const whole = { ...marks, pitch: clamp(Math.floor(LONGEST_SIDE / Math.max(rows.length, rows[0].length)), 20, 48) };
  const edges = measure(whole), width = Math.max(edges.width, NARROWEST), colours = palette();
  const supposed = [...byId("suppositions").children].map((item) => `${item.firstChild.textContent}.`);
  const words = [...supposed, byId("details").textContent, ...explanation()?.reason ?? []];
  const warnings = [byId("caveats").textContent, doubts() && `The reading of ${counted(doubts(), "cell")} is in doubt.`];
  const paragraphs = (byId("findings").hidden ? [] : [byId("summary").textContent, ...words, ...warnings]).filter(Boolean);
  const fontOf = (index) => `${index ? "18px" : "650 22px"} ${FONT}`;
  const lines = paragraphs.flatMap((text, index) => (
    wrapped(Object.assign(pen, { font: fontOf(index) }), text, width - RULER).map((line) => [line, fontOf(index)])));
  [canvas.width, canvas.height] = [width + 2 * PADDING, edges.height + LINE * lines.length + 3 * PADDING];
  Object.assign(pen, { fillStyle: colours.panel }).fillRect(0, 0, canvas.width, canvas.height);
  lines.forEach(([line, font], index) => Object.assign(pen, { font, fillStyle: colours.text })
    .fillText(line, PADDING + RULER, edges.height + 1.5 * PADDING + LINE * (index + 1)));
  pen.translate(PADDING, PADDING);
  for (const paint of [paintCells, paintOverlay]) paint(pen, whole, edges, { x: 0, y: 0, width: edges.width, height: edges.height });
  return new Promise((resolve) => canvas.toBlob(resolve));
}

byId("as-picture").onclick = () => attempt("", picture, (png) => save("position.png", png));
byId("as-mine").onclick = () => attempt(
  "", () => ask("mine-file", { position: state.sheet.position }), (file) => {
    save("position.mine", file.text);
    tell(losses("A .mine file", ...file.losses));
  });
