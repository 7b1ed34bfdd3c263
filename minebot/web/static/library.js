// Your games: the list, the records, and the plot of progress.
import { ask } from "./api.js";
import { note, place } from "./place.js";
import { button, byId, element, figureList, onLookChange, percent, tableRow } from "./dom.js";

const PAGE = 50, TREND = 10, MOST_DOTS = 1000, ALL = "All";
const MEASURES = {
  pace: { value: (game) => (game.outcome === "won" ? game.pace : null), label: (value) => value.toFixed(2) },
  seconds: { value: (game) => (game.outcome === "won" ? game.seconds : null), label: (value) => `${Number(value.toFixed(2))} s` },
  wins: { value: (game) => ({ won: 1, lost: 0 })[game.outcome] ?? null, label: percent },
};

let games = [], rowsShown = PAGE, loading = null, onReview;

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function when(started, withTime = true) {
  const date = new Date(started), time = withTime ? { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" } : {};
  const year = date.getFullYear() === new Date().getFullYear() ? {} : { year: "numeric" };
  return Number.isNaN(date.getTime()) ? "" : date.toLocaleString([], { month: "short", day: "numeric", ...year, ...time });
}

// Fills a filter with what `among` offers, and keeps those of them that it selects.
function filtered(name, among) {
  const values = [ALL, ...new Set(among.map((game) => game[name]))];
  const value = values.includes(place.settings[name]) ? place.settings[name] : ALL;
  if (String([...byId(name).options].map((option) => option.value)) !== String(values))
    byId(name).replaceChildren(...values.map((each) => element("option", { value: each }, each)));
  byId(name).value = value;
  return among.filter((game) => value === ALL || game[name] === value);
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS(byId("progress").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// A round number for each of four steps up the axis.
function tickFor(most) {
  const power = 10 ** Math.floor(Math.log10(most / 4));
  return power * [1, 2, 2.5, 5, 10].find((factor) => 4 * factor * power >= most);
}

function drawProgress(counting) {
  const name = byId("measure").value, { value, label } = MEASURES[name], plot = byId("progress");
  const points = counting.filter((game) => value(game) !== null).reverse().slice(-MOST_DOTS), values = points.map(value);
  const { width, height } = plot.getBoundingClientRect(), left = 56, right = width - 14, bottom = height - 26;
  const tick = name === "wins" ? 0.25 : tickFor(Math.max(...values, 0.04));
  const x = (index) => left + 10 + (right - left - 20) * (points.length > 1 ? index / (points.length - 1) : 0.5);
  const y = (amount) => bottom - ((bottom - 10) * amount) / (4 * tick);
  const axis = [0, 1, 2, 3, 4].map((step) => step * tick).flatMap((amount) => [
    shape("line", { x1: left, x2: right, y1: y(amount), y2: y(amount) }),
    shape("text", { x: left - 8, y: y(amount) + 4, "text-anchor": "end" }, label(amount)),
  ]);
  const dates = [[points[0], left, "start"], [points.at(-1), right, "end"]].map(
    ([game, at, anchor]) => shape("text", { x: at, y: height - 6, "text-anchor": anchor }, when(game.started, false)));
  const dots = points.map((game, index) => Object.assign(
    shape("circle", { cx: x(index), cy: y(values[index]), r: points.length > 200 ? 2.5 : 4.5 },
      shape("title", {}, `${when(game.started)}, ${game.level}: ${name === "wins" ? game.outcome : label(values[index])}`)),
    { onclick: () => onReview(game) }));
  const trend = values.map((_, index) => mean(values.slice(Math.max(index + 1 - TREND, 0), index + 1)));
  plot.replaceChildren(...axis, ...dates, ...dots, shape("polyline", { points: trend.map((each, index) => [x(index), y(each)]).join(" ") }));
  plot.ariaLabel = `${byId("measure").selectedOptions[0].text}: from ${label(trend[0])} to ${label(trend.at(-1))}`;
}

function draw() {
  if (byId("library").hidden) return;
  byId("measure").value = place.settings.measure in MEASURES ? place.settings.measure : "pace";
  const chosen = filtered("level", filtered("player", games));
  // minebot's own pace would flatten a person's.
  const player = chosen.some((game) => game.player === "You") ? "You" : "minebot";
  const counting = chosen.filter((game) => game.player === player && !game.practice), won = counting.filter((game) => game.outcome === "won");
  const ended = counting.filter((game) => ["won", "lost", "drawn"].includes(game.outcome));
  byId("some-games").hidden = byId("filters").hidden = !games.length;
  const best = (name, pick) => won.map((game) => game[name]).filter((value) => value !== null)
    .reduce((a, b) => (a === null ? b : pick(a, b)), null)?.toFixed(2);
  const time = new Set(won.map((game) => game.level)).size === 1 && best("seconds", Math.min);
  byId("records").replaceChildren(...figureList([
    [player === "You" ? "Games by you" : "Games by minebot", counting.length], ["Won", won.length], ["Win rate", ended.length ? percent(won.length / ended.length) : "–"],
    ["Best 3BV/s", best("pace", Math.max) ?? "–"], ...time ? [["Best time", `${time} s`]] : [],
  ]));
  const hasPoints = counting.some((game) => MEASURES[byId("measure").value].value(game) !== null);
  if (hasPoints) drawProgress(counting);
  else byId("progress").replaceChildren();
  byId("progress-key").textContent = hasPoints
    ? `Each dot is a game by ${player.toLowerCase()}, and the line is the mean of the last ${TREND}. Practice is left out.` : "There is no such game to plot yet.";
  byId("played").replaceChildren(...chosen.slice(0, rowsShown).map((game) => tableRow("td", [
    button(when(game.started) || "Review", null, { title: `Review game ${game.number}` }), game.player, game.level,
    `${game.seconds.toFixed(2)} s`, game.pace?.toFixed(2) ?? "–",
    element("span", { className: game.outcome }, game.outcome), element("small", {}, `game ${game.number}${game.practice ? ", practice" : ""}`),
  ], { onclick: () => onReview(game) })));
  byId("more").hidden = chosen.length <= rowsShown;
}

async function gamesOf(run, troubles) {
  const found = [];
  for (let start = 0; start !== null;) {
    const part = await ask(`games?${new URLSearchParams({ run, start })}`);
    found.push(...part.games.map((game) => ({ ...game, run })));
    troubles.push(...part.troubles);
    start = part.next;
  }
  return found.reverse();
}

// The list fills from the latest run back, and can be used meanwhile.
export async function showLibrary(listener) {
  const task = loading = {}, fresh = [], troubles = [], isFirst = !games.length;
  onReview = listener;
  byId("library").ariaBusy = true;
  draw();
  const { runs, folders } = await ask("runs");
  let drawnAt = performance.now();
  for (const run of runs) {
    await gamesOf(run, troubles).then((found) => found.forEach((game) => fresh.push(game)), (error) => troubles.push(error.message));
    if (task !== loading) return;
    if (isFirst && performance.now() - drawnAt > 400) {
      [games, drawnAt] = [[...fresh], performance.now()];
      draw();
    }
  }
  byId("no-games").hidden = fresh.length > 0;
  byId("no-games").textContent = `There are no games in ${folders.join(" or ")} yet.`
    + " Every game that you play in minebot game, or with minebot advise running, is recorded and listed here.";
  byId("unread").replaceChildren(...[...new Set(troubles)].map((text) => element("p", {}, text)));
  if (JSON.stringify(fresh) !== JSON.stringify(games)) {
    games = fresh;
    draw();
  }
  byId("library").ariaBusy = false;
}

byId("played-head").append(tableRow("th", ["Review", "Player", "Level", "Time", "3BV/s", "Outcome", ""]));
byId("library").onchange = ({ target }) => {
  note({ settings: { ...place.settings, [target.id]: target.value } });
  rowsShown = PAGE;
  draw();
};
byId("more").onclick = () => {
  rowsShown += 4 * PAGE;
  draw();
};
onLookChange(draw);
