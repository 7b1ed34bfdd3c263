// The words beside the analyser's board: the verdict, a cell's reason, suppositions and guesses.
import { paintTile } from "./board.js";
import {
  button, byId, counted, element, isSame, letterChip, lettered, longName, onLookChange, percent, shortName, tableRow,
} from "./dom.js";
import { choose, guessLabels } from "./stage.js";
import { changed, commit, explanation, isFlags, onChange, shownRows, state, subject, suppose, takeBack } from "./state.js";

const RETRY_STATES = { won: "You won", lost: "You lost", drawn: "A draw" };
const SLOW = "Still working. On first use the solver is compiled, which can take a minute.";
const shown = new Map();

// Rebuilding a list that has not changed would take the keyboard's focus from it.
function fill(id, source, children) {
  if (shown.has(id) && shown.get(id) === source) return;
  shown.set(id, source);
  const hadFocus = byId(id).contains(document.activeElement);
  byId(id).replaceChildren(...children());
  if (hadFocus) byId("grid").focus({ preventScroll: true });
}

function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function drawSummary() {
  const { odds, advice, isSlow, sheet } = state, trouble = odds?.impossible ?? odds?.failure;
  const which = sheet.supposed.length ? "That cannot be" : "This position is impossible";
  const far = odds?.farChance ? `Cells away from the clues: ${percent(odds.farChance)} each.` : "";
  const cause = trouble?.replace(/^This position is impossible: (.)/, (_, first) => first.toUpperCase());
  say("summary", odds?.impossible ? which : trouble ? "No odds" : advice?.headline ?? odds?.headline ?? "Counting…");
  byId("summary").className = trouble ? "trouble" : "";
  say("details", cause ?? (isSlow ? SLOW : far));
  say("caveats", odds?.warnings?.join(" ") ?? "");
}

function drawSuppositions() {
  const { odds, sheet: { supposed } } = state, follows = odds?.follows;
  byId("supposing").hidden = !supposed.length;
  fill("suppositions", supposed, () => supposed.map((each) => {
    const what = /\d/.test(each[2]) ? `${each[2] === "8" ? "an" : "a"} ${each[2]}` : "a mine";
    const words = `Supposing ${what} at ${longName(each).toLowerCase()}`;
    return element("li", {}, words, button("Take back", () => takeBack(each)));
  }));
  const news = [[follows?.safe.length, "safe cell"], [follows?.mines.length, "mine"]].filter(([count]) => count);
  const proved = news.map(([count, noun]) => counted(count, `more ${noun}`)).join(" and ");
  say("follows", !follows ? "" : proved ? `That proves ${proved}, outlined on the board.` : "That proves nothing more.");
}

function outcomeButton(cell, symbol, chance) {
  const tile = element("canvas"), name = symbol === "*" ? "a mine" : symbol;
  paintTile(tile, symbol, 26);
  const face = [tile, element("small", {}, chance === null ? "" : percent(chance))];
  return button(face, () => suppose(cell, symbol), { ariaLabel: `Suppose ${name}`, title: `Suppose ${name}` });
}

function drawAnswer() {
  const { odds, advice, reason } = state, cell = subject(), why = explanation();
  const isOnlyTheHeadline = !cell && String(why?.reason) === `${advice?.headline}.`;
  byId("answer").hidden = !odds?.odds || (!why && state.isSlow) || isOnlyTheHeadline;
  byId("findings").ariaBusy = !why || (Boolean(cell) && !reason);
  byId("suppose").classList.toggle("is-armed", state.isArmed);
  say("suppose-title", state.isArmed ? "Type a number, or M for a mine" : cell ? `Suppose ${longName(cell).toLowerCase()} is` : "");
  if (why) {
    say("subject", !cell ? "" : isSame(cell, advice?.move) ? "Best move" : longName(cell));
    fill("why", why, () => lettered(why.reason ?? [why.failure], why.labels));
    byId("suppose").hidden = !cell;
    byId("to-move").hidden = !cell || !advice?.move || isSame(cell, advice.move);
  }
  byId("outcomes").inert = !reason;
  if (!reason) return;
  // A mine is always on offer, to show why it cannot be.
  const offered = Object.entries(reason.outcomes ?? {}).filter(([symbol, chance]) => chance !== 0 || symbol === "*");
  fill("outcomes", reason, () => offered.map(([symbol, chance]) => outcomeButton(cell, symbol, chance)));
}

function guessColumns({ winTitle, guesses }) {
  const share = (name) => (guess) => (guess[name] === null ? "–" : percent(guess[name]));
  const mines = (name) => (guess) => guess[name]?.toFixed(2).replace("-", "−") ?? "–";
  if (isFlags()) return [["Hit", share("chance")], ["Cost of a miss", mines("cost")], ["Net", mines("net")]];
  const columns = [["Risk", share("risk")], ["Progress", share("progress")]];
  return guesses.some(({ win }) => win !== null) ? [...columns, [winTitle, share("win")]] : columns;
}

function drawGuesses(isShown) {
  const { advice, odds } = state;
  byId("comparison").ariaBusy = !advice;
  if (advice || !odds?.odds || !isShown) byId("comparison").hidden = !(isShown && advice?.guesses);
  byId("guesses").inert = !advice;
  if (!advice?.guesses) return;
  const columns = guessColumns(advice), labels = guessLabels();
  byId("guesses").classList.toggle("unlettered", explanation() !== advice);
  fill("guesses-head", advice, () => [tableRow("th", ["Row, column", ...columns.map(([title]) => title)])]);
  fill("guesses", advice, () => advice.guesses.map((guess, index) => {
    const name = [letterChip(labels[index][2]), shortName(guess.cell), guess.is_dead ? element("small", {}, "dead") : ""];
    return tableRow("td", [button(name), ...columns.map(([, value]) => value(guess))], {
      onclick: () => choose(guess.cell),
      onpointerenter: () => changed({ pointedOut: guess.cell }), onpointerleave: () => changed({ pointedOut: null }),
    });
  }));
  say("guesses-key", isFlags()
    ? "The cost is the sure mines that a miss gives away. Net is the mines gained less those given away."
    : "Progress is the chance to survive and then have a safe cell. A dead cell can show only one number.");
}

function drawRetry({ title, outcome, note, isMistake }) {
  say("retry-title", title);
  const turn = isFlags() ? `Your move, as ${state.sheet.position.rules.me}` : "Your move";
  say("retry-state", RETRY_STATES[outcome] ?? turn);
  byId("retry-state").className = outcome ?? "";
  say("retry-note", note ?? "You are playing against the real mines. Tick Odds for help.");
  byId("retry-note").className = isMistake ? "warning" : "";
}

function draw() {
  if (!state.sheet) return;
  const { retry } = state.sheet, isShown = state.isHelping && !retry?.outcome;
  byId("retry").hidden = !retry;
  if (retry) drawRetry(retry);
  byId("findings").hidden = !isShown && !state.odds?.impossible;
  byId("legend").hidden = !isShown || Boolean(state.odds?.impossible);
  byId("legend").classList.toggle("of-flags", isFlags());
  byId("intro").hidden = Boolean(retry) || /[^.]/.test(shownRows().join(""));
  drawSummary();
  drawSuppositions();
  drawAnswer();
  drawGuesses(isShown);
}

byId("stop-retry").onclick = () => commit({ ...state.sheet, retry: undefined });
byId("to-move").onclick = () => changed({ chosen: null, restedOn: null });
onChange(draw);
onLookChange(() => shown.clear());
