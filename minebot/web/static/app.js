// The page as a whole: its three views, and the ways to get a position in.
import { ask } from "./api.js";
import { chooseBoard } from "./choosing.js";
import { byId, clamp } from "./dom.js";
import { boardText, losses, save } from "./exports.js";
import "./findings.js";
import { showLibrary } from "./library.js";
import { abandon, attempt, curtain, tell } from "./notices.js";
import { go, note, place, start } from "./place.js";
import { seek, showReview } from "./review.js";
import { changed, emptySheet, load, newSession, resume, state } from "./state.js";

const served = JSON.parse(byId("data").textContent);
let reviewShown = null;

// Views

function show({ view, settings, held }) {
  abandon();
  resume(held.session ?? newSession(emptySheet(16, 16, 40), "1"));
  byId("export").disabled = view !== "analyser";
  byId("review").inert = true;
  if (view === "library") showLibrary(reviewGame).catch((error) => tell(error.message));
  if (view === "review") attempt("Reviewing the game…", () => reviewOf(settings, held), (review) => open(review, settings));
  changed();
}

async function reviewOf({ run, game, file }, { upload }) {
  const name = String([run, game, file]);
  if (reviewShown?.name === name && run) return reviewShown;
  if (!run && !upload) throw new Error("That review is no longer at hand: open its file again.");
  const review = run ? await ask(`review?${new URLSearchParams({ run, game })}`) : upload;
  return { ...review, name, title: run ? `${review.title}, game ${game}` : review.title };
}

async function open(review, { step }) {
  if (review !== reviewShown) await showReview(reviewShown = review, onStep);
  byId("review").inert = false;
  seek((Number(step) || 1) - 1);
}

const reviewGame = ({ run, number }) => go("review", { settings: { run, game: number } });

// A position that takes the place of a game, or a game that takes the place of a position, gets a
// history of its own, so that Undo never leads into another game. Back does.
function analyse(sheet, tool = "ask") {
  if (place.view === "analyser" && !sheet.retry && !state.sheet.retry) load(sheet, tool);
  else go("analyser", { session: newSession(sheet, tool) });
}

function onStep(game, at) {
  if (place.view === "review" && !byId("review").inert) note({ settings: { ...place.settings, step: at + 1 } });
  const { rows, settings, isOver } = game.steps[at], position = { rows, ...settings }, { layout } = game;
  const isKnown = layout?.length === rows.length && layout[0].length === rows[0].length;
  byId("retry-here").disabled = isOver || !isKnown;
  byId("no-retry").textContent = isKnown ? "" : "This game never showed all its mines, so it cannot be played on.";
  byId("analyse-here").onclick = () => analyse({ position });
  if (!isKnown) return;
  const total = layout.join("").split("*").length - 1;
  byId("retry-here").onclick = () => analyse({ position: { ...position, total }, retry: { layout, title: `Retry from step ${at + 1}` } });
}

// Getting a position in

function use({ review, position, shot, layout, choice }, file) {
  if (review) go("review", { settings: { file: review.title }, upload: review });
  else if (choice) chooseBoard(choice, (picture, part) => openFile(file ?? picture, part));
  else analyse({ position, shot, retry: layout && { layout, title: "A mine layout" } });
}

async function upload(content, name, part = []) {
  if (content.size > served.mostBytes) throw new Error(`${name} ${served.tooLarge}`);
  const bytes = await content.arrayBuffer().catch(() => {
    throw new Error(`${name} is a folder, or cannot be read: give one file. Your recordings are under Your games.`);
  });
  return ask(`open?${new URLSearchParams([["name", name], ...part])}`, new Blob([bytes]));
}

const openFile = (file, part) => attempt(`Reading ${file.name}…`, () => upload(file, file.name, part), (opened) => use(opened, file));
const openText = (text) => attempt("", () => upload(new Blob([text]), "The text"), use);

function receive(transfer) {
  const [file] = transfer.files, text = transfer.getData("text/plain");
  if (file) openFile(file);
  else if (text) openText(text);
}

// Where the browser will not hand over its clipboard, a long press in the text box still pastes.
async function paste() {
  const [item] = await navigator.clipboard.read(), type = item.types.find((each) => /^image|^text\/plain/.test(each));
  const content = await item.getType(type);
  if (type === "text/plain") openText(await content.text());
  else openFile(new File([content], "the pasted picture"));
}

// The page's own board is hidden first, or that is what would be found.
async function readScreen() {
  await new Promise((resolve) => setTimeout(resolve, 250));
  return ask("screen", {});
}

let dragTimer;

document.onpaste = (event) => {
  const { target, clipboardData } = event, isNumber = /^\s*\d{1,5}\s*$/.test(clipboardData.getData("text/plain"));
  if (!clipboardData.files.length && target.matches?.(isNumber ? "textarea, [type=number]" : "textarea")) return;
  event.preventDefault();
  byId("text-dialog").close();
  document.activeElement.blur();
  receive(clipboardData);
};
document.oncopy = (event) => {
  if (event.target.matches?.("textarea") || String(getSelection()) || place.view !== "analyser") return;
  event.preventDefault();
  event.clipboardData.setData("text/plain", boardText());
  tell(losses("Board text"));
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
byId("paste").onclick = () => paste().catch(() => editText("", "Paste the board here."));
byId("file").onchange = ({ target }) => {
  if (target.files.length) openFile(target.files[0]);
  target.value = "";
};
byId("read-screen").onclick = () => attempt("Looking for a game on the screen. Bring it into view.", readScreen, use, "");
byId("new-menu").addEventListener("click", (event) => {
  const choice = event.target.closest("button");
  if (!choice) return;
  abandon();
  analyse(emptySheet(...choice.value.split("x").map(Number), choice.name || "classic"), "1");
});

// Board text

const remark = (text, className = "") => Object.assign(byId("text-note"), { textContent: text, className });
const remarkOn = (error) => remark(error.message, "lost");

function editText(text, words) {
  byId("text").value = text;
  remark(words, "warning");
  byId("text-dialog").showModal();
  byId("text").select();
}

byId("as-text").onclick = () => editText(boardText(), losses("Board text"));
byId("copy-text").onclick = () => navigator.clipboard.writeText(byId("text").value).then(() => remark("Copied.", "won"), remarkOn);
byId("save-text").onclick = () => save("position.txt", byId("text").value);
byId("close-text").onclick = () => byId("text-dialog").close();
byId("load-text").onclick = () => upload(new Blob([byId("text").value]), "The text")
  .then(use).then(() => byId("text-dialog").close(), remarkOn);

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

const isFirstVisit = !history.state && !location.hash, { first } = served;
if (isFirstVisit && first.position && !first.layout) place.held.session = newSession(first);
start(show);
if (isFirstVisit && (first.review || first.layout || first.choice)) use(first);
