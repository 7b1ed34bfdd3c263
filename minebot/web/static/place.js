// Where the person is, in the address and in the browser's history.
//
// The address holds the view and its settings. What is too large for an address, such as a position
// with its undo steps, is `held` in the history's entry, so that a reload and Back keep it too.
import { byId, clamp } from "./dom.js";

const VIEWS = ["analyser", "library", "review"];
// Browsers refuse more than about three entries' updates a second for long. A short burst is saved at
// once, since a reload takes the address from before `beforeunload`.
const SAVE_MS = 350, BURST_MS = 10 * SAVE_MS;

export const place = { view: "analyser", settings: {}, held: {} };
let show, timer = null, savedAt = -Infinity;

const addressOf = (view, settings) => `#/${view}${Object.keys(settings).length ? `?${new URLSearchParams(settings)}` : ""}`;

function write(method) {
  clearTimeout(timer);
  const now = performance.now();
  [timer, savedAt] = [null, clamp(savedAt + SAVE_MS, now - BURST_MS, now)];
  const address = addressOf(place.view, place.settings), { held } = place;
  held.lastSettings = { ...held.lastSettings, [place.view]: place.settings };
  try {
    history[method](held, "", address);
  } catch { // Firefox takes 16 MB
    const { session } = held;
    history[method]({ session: { ...session, sheet: { ...session.sheet, shot: undefined }, past: [], future: [] } }, "", address);
  }
}

const save = () => write("replaceState");

export function note({ settings, ...held }) {
  Object.assign(place, { settings: settings ?? place.settings, held: { ...place.held, ...held } });
  timer ??= setTimeout(save, savedAt + SAVE_MS - performance.now());
}

// A step that Back undoes. A view opens as it was left, unless it is given `settings`.
export function go(view, { settings = place.held.lastSettings?.[view] ?? {}, ...held } = {}) {
  save();
  Object.assign(place, { view, settings, held: { ...place.held, ...held } });
  write("pushState");
  window.scrollTo(0, 0);
  return arrive();
}

function arrive() {
  for (const view of VIEWS) byId(view).hidden = view !== place.view;
  for (const tab of byId("tabs").children) tab.ariaCurrent = tab.hash === `#/${place.view}` ? "page" : null;
  byId("review-tab").hidden = place.view !== "review" && !place.held.lastSettings?.review;
  return show(place);
}

function read() {
  clearTimeout(timer);
  timer = null;
  const [name, query] = location.hash.slice(2).split("?"), view = VIEWS.includes(name) ? name : "analyser";
  Object.assign(place, { view, settings: Object.fromEntries(new URLSearchParams(query)), held: history.state ?? place.held });
  return arrive();
}

export function start(listener) {
  show = listener;
  window.onpopstate = read;
  window.onbeforeunload = save;
  for (const tab of byId("tabs").children) {
    tab.onclick = (event) => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      if (!tab.ariaCurrent) go(tab.hash.slice(2));
    };
  }
  return read();
}
