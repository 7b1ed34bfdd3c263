// Telling the person that something takes time, or went wrong.
import { byId } from "./dom.js";

let latestTask = null;

export function tell(message = "") {
  byId("notice").hidden = !message;
  byId("notice-text").textContent = message;
}

export function curtain(text = "", className = "passing") {
  Object.assign(byId("curtain"), { hidden: !text, className });
  byId("curtain-text").textContent = text;
}

// Fetch something and use it, unless the person has asked for something else by then.
export async function attempt(words, fetching, use, className = "passing") {
  const task = latestTask = {};
  tell();
  curtain(words, className);
  try {
    const result = await fetching();
    if (task === latestTask) await use(result);
  } catch (error) {
    if (task === latestTask) tell(error.message);
  }
  if (task === latestTask) curtain();
}

export function abandon() {
  latestTask = null;
  tell();
  curtain();
}

byId("dismiss").onclick = () => tell();
