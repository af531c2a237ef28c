// Starts the app: one state, drawn one way, at the place that the URL names.
import { restoreEdits, storeEdits } from "./actions/edits.js";
import { dismissPassing } from "./actions/messages.js";
import { renumberEdits } from "./actions/page.js";
import { addFiles, look } from "./actions/uploads.js";
import { takeToken } from "./api.js";
import { patch } from "./dom.js";
import { onKey } from "./keys.js";
import { arrive } from "./place.js";
import { settleResources } from "./resources.js";
import { drawWith, hasUnsaved } from "./state.js";
import { frame } from "./views/frame.js";

drawWith(() => {
  renumberEdits();
  patch(document.body, frame());
  settleResources();
  storeEdits();
});

// The second click of a double click would land on whatever the first one brought up.
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button:not(.repeats), a")) return;
  event.preventDefault();
  event.stopPropagation();
}

function start() {
  takeToken();
  dismissPassing();
  arrive();
}

addEventListener("click", ignoreSecondClick, true);
addEventListener("keydown", onKey);
addEventListener("hashchange", start);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  addFiles([...event.dataTransfer.files]);
});
addEventListener("beforeunload", (event) => {
  if (hasUnsaved()) event.preventDefault();
});

restoreEdits();
start();
look();
