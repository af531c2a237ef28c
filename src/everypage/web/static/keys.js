// The keyboard. No letter by itself is a command, so typing can never approve or mark anything.
import { editOf } from "./actions/edits.js";
import * as page from "./actions/page.js";
import { pagePath } from "./api.js";
import { peek } from "./resources.js";
import { state } from "./state.js";

const ON_A_PAGE = {
  "Ctrl+Enter": page.approve,
  ArrowDown: () => page.stepDoubt(1),
  ArrowUp: () => page.stepDoubt(-1),
  "Alt+ArrowDown": () => page.stepWord(1),
  "Alt+ArrowUp": () => page.stepWord(-1),
  PageDown: () => page.turnPage(1),
  PageUp: () => page.turnPage(-1),
  "Alt+KeyN": page.askForRescan,
  "Alt+KeyW": page.startTyping,
  "Alt+Equal": () => page.zoom(1),
  "Alt+Minus": () => page.zoom(-1),
  Escape: page.restoreSpot,
};
const REPEATING = /Arrow|Page/;

function nameOf(event) {
  const key = event.altKey ? event.code : event.key; // with Alt, a Mac gives other letters
  return `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}${event.shiftKey ? "Shift+" : ""}${key}`;
}

export function onKey(event) {
  if (state.question || event.isComposing || event.defaultPrevented) return;
  const name = nameOf(event);
  const command = name === "Ctrl+z" ? undoFor(event.target) : commandFor(name, event.target);
  if (!command) return;
  event.preventDefault();
  if (!event.repeat || REPEATING.test(name)) command();
}

// While there is typing to undo, the key is the box's own.
function undoFor(element) {
  const isTyping = element.matches("input, textarea") && (!element.matches(".edit") || element.matches(".draft, .failed"));
  return isTyping ? null : page.undoLast;
}

function commandFor(name, element) {
  if (state.place.view !== "page" || element.matches("input, select")) return null;
  if (name.startsWith("Page")) return ON_A_PAGE[name];
  if (!peek(pagePath(state.place))) return null;
  const isInLines = element.id === "entry" && editOf(page.currentSpot())?.text.includes("\n");
  if (isInLines && name.startsWith("Arrow")) return null;
  if (/^(Shift\+)?\S$/u.test(name)) document.getElementById("entry")?.focus();
  return ON_A_PAGE[name];
}
