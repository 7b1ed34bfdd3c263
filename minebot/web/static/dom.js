// Text from a file or a recording only ever becomes a text node.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (text, onclick, properties = {}) => (
  element("button", { type: "button", onclick, ...properties }, ...[text].flat()));

export const tableRow = (tag, cells, properties = {}) => (
  element("tr", properties, ...cells.map((cell) => element(tag, {}, cell))));

export const figureList = (figures) => figures.map(([name, value, className = ""]) => (
  element("div", {}, element("dt", {}, name), element("dd", { className }, value))));

// The letters that stand on the board look the same in the words.
export function lettered(paragraphs = [], labels = []) {
  const letters = new Set(labels.map((label) => label[2]));
  // A letter keeps its brackets and its comma, or a line could break between them.
  const mark = (word) => {
    const [, before, letter, after] = word.match(/^(\(?)(\w)([).,:;]*)$/) ?? [];
    return letters.has(letter) ? element("span", { className: "unbroken" }, before, letterChip(letter), after) : word;
  };
  // "A" before a small word that is no verb is the article, as in "A dead cell".
  const words = (text) => text.split(/(\(?\b(?:A(?! (?:dead|miss|new)\b)|[B-Za-z])\b[).,:;]*)/);
  return paragraphs.map((text) => element("p", {}, ...words(text).map(mark)));
}

export const letterChip = (letter) => (
  element("b", { className: letter < "a" ? "letter clue" : "letter" }, letter));

export function percent(chance) {
  if (chance > 1e-9 && chance < 0.001) return "<0.1%";
  if (chance < 1 - 1e-9 && chance > 0.999) return ">99.9%";
  return `${Number((100 * chance).toFixed(1))}%`;
}

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const shortName = ([row, column]) => `${row + 1}, ${column + 1}`;
export const longName = ([row, column]) => `Row ${row + 1}, column ${column + 1}`;
export const isSame = (a, b) => a?.[0] === b?.[0] && a?.[1] === b?.[1];
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export const loadImage = (src) => new Promise((resolve, onerror) => {
  const image = Object.assign(new Image(), { onload: () => resolve(image), onerror, src });
});

export function onLookChange(redraw) {
  window.addEventListener("resize", redraw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
}
