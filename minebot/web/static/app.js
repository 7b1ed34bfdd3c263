// The page as a whole: its three views, and the ways to get a position in.
import { ask } from "./api.js";
import { byId, clamp } from "./dom.js";
import { boardText, save } from "./exports.js";
import "./findings.js";
import { showLibrary } from "./library.js";
import { abandon, attempt, curtain, tell } from "./notices.js";
import { redrawReview, showReview } from "./review.js";
import { changed, load, loadEmpty, state } from "./state.js";

const VIEWS = ["analyser", "library", "review"];
const KEPT = `sheet ${location.pathname}`;
const start = await ask("start");

// Views

function route() {
  const wanted = location.hash.slice(2);
  const view = VIEWS.includes(wanted) && !(wanted === "review" && byId("review-tab").hidden) ? wanted : "analyser";
  for (const each of VIEWS) byId(each).hidden = each !== view;
  for (const tab of byId("tabs").children) tab.ariaCurrent = tab.hash === `#/${view}` ? "page" : null;
  byId("export").disabled = view !== "analyser";
  if (view === "library") showLibrary(reviewGame).catch((error) => tell(error.message));
  redrawReview();
  changed();
}

function go(view) {
  if (!byId(view).hidden) return;
  history.pushState(null, "", `#/${view}`);
  route();
  window.scrollTo(0, 0);
}

function offerRetry(game, at) {
  const { rows, settings, isOver } = game.steps[at], position = { rows, ...settings }, { layout } = game;
  const isKnown = layout?.length === rows.length && layout[0].length === rows[0].length;
  const onward = (sheet) => () => {
    load(sheet);
    go("analyser");
  };
  byId("retry-here").disabled = isOver || !isKnown;
  byId("no-retry").textContent = isKnown ? "" : "This game never showed all its mines, so it cannot be played on.";
  byId("analyse-here").onclick = onward({ position });
  if (!isKnown) return;
  const total = layout.join("").split("*").length - 1;
  byId("retry-here").onclick = onward({ position: { ...position, total }, retry: { layout, title: `Retry from step ${at + 1}` } });
}

// Getting a position in

async function use({ review, position, shot, layout }) {
  if (review) {
    byId("review-tab").hidden = false;
    go("review");
    return showReview(review, offerRetry);
  }
  load({ position, shot, retry: layout && { layout, title: "A mine layout" } });
  go("analyser");
}

const reviewGame = ({ run, number }) => attempt(
  "Reviewing the game…", () => ask(`review?${new URLSearchParams({ run, game: number })}`),
  (review) => use({ review: { ...review, title: `${review.title}, game ${number}` } }));

async function upload(content, name) {
  if (content.size > start.mostBytes) throw new Error(`${name} ${start.tooLarge}`);
  return ask(`open?${new URLSearchParams({ name })}`, content);
}

const openFile = (file) => attempt(`Reading ${file.name}…`, () => upload(file, file.name), use);

function receive(transfer) {
  const [file] = transfer.files, text = transfer.getData("text/plain");
  if (file) openFile(file);
  else if (text) attempt("", () => upload(new Blob([text]), "The text"), use);
}

// The page's own board is hidden first, or that is what would be found.
async function readScreen() {
  await new Promise((resolve) => setTimeout(resolve, 250));
  return ask("screen", {});
}

const isTyping = (event) => event.target.matches?.("textarea, [type=number]");
let dragTimer;

document.onpaste = (event) => isTyping(event) || receive(event.clipboardData);
document.oncopy = (event) => {
  if (isTyping(event) || String(getSelection()) || byId("analyser").hidden) return;
  event.preventDefault();
  event.clipboardData.setData("text/plain", boardText());
};
document.ondragover = (event) => {
  event.preventDefault();
  curtain("Drop a screenshot, a board, a layout or a replay", "dropping");
  clearTimeout(dragTimer);
  dragTimer = setTimeout(curtain, 400);
};
document.ondrop = (event) => {
  event.preventDefault();
  clearTimeout(dragTimer);
  curtain();
  byId("text-dialog").close();
  receive(event.dataTransfer);
};
byId("open").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  if (target.files.length) openFile(target.files[0]);
  target.value = "";
};
byId("read-screen").onclick = () => attempt("Looking for a game on the screen. Bring it into view.", readScreen, use, "");
byId("new-menu").addEventListener("click", (event) => {
  const choice = event.target.closest("button");
  if (!choice) return;
  abandon();
  loadEmpty(...choice.value.split("x").map(Number), choice.name || "classic");
  go("analyser");
});

// Board text

const note = (text, className = "") => Object.assign(byId("text-note"), { textContent: text, className });
const noteTrouble = (error) => note(error.message, "lost");

byId("as-text").onclick = () => {
  byId("text").value = boardText();
  note("");
  byId("text-dialog").showModal();
  byId("text").select();
};
byId("copy-text").onclick = () => navigator.clipboard.writeText(byId("text").value).then(() => note("Copied.", "won"), noteTrouble);
byId("save-text").onclick = () => save("position.txt", byId("text").value);
byId("close-text").onclick = () => byId("text-dialog").close();
byId("load-text").onclick = () => upload(new Blob([byId("text").value]), "The text")
  .then(use).then(() => byId("text-dialog").close(), noteTrouble);

// Starting

for (const menu of document.querySelectorAll("[popover]")) {
  menu.addEventListener("click", () => menu.hidePopover(), { capture: true });
  menu.addEventListener("beforetoggle", () => {
    const { right, bottom } = menu.previousElementSibling.getBoundingClientRect();
    const width = parseFloat(getComputedStyle(menu).width);
    Object.assign(menu.style, { top: `${bottom + 6}px`, left: `${clamp(right - width, 8, innerWidth - width - 8)}px` });
  });
}
byId("advice").before(byId("onward").content);
window.onpopstate = route;
// A reload keeps the position. The screenshot may be larger than the browser would store.
window.onpagehide = () => sessionStorage.setItem(KEPT, JSON.stringify({ ...state.sheet, shot: undefined }));

const kept = JSON.parse(sessionStorage.getItem(KEPT));
if (kept) load(kept);
else if (start.first.position) await use(start.first);
else loadEmpty(16, 16, 40);
if (start.first.review) await use(start.first);
route();
