// Everything typed or decided is an edit, from its first key until the server has it.
// Its stage goes from "draft" to "waiting" to "sending", and then it is gone or has "failed".
import { CONFLICT, documentPath, LOCKED } from "../api.js";
import { fullPageName } from "../place.js";
import { peek, reload } from "../resources.js";
import { draw, state } from "../state.js";
import { capitalised } from "../wording.js";
import { KINDS } from "./kinds.js";
import { complain } from "./messages.js";

const NAMED_BY = ["kind", "document", "page", "word", "box", "cell", "afterWord", "field", "index", "how", "row", "column", "event"];
const DOUBLE_PRESS_MS = 300; // nobody compares a word with its close-up more quickly
let sending = Promise.resolve();
let lastEnter = -Infinity;

export const keyOf = (target) => JSON.stringify(NAMED_BY.map((name) => target[name] ?? null));
export const isPending = (edit) => ["waiting", "sending"].includes(edit?.stage);
export const editOf = (target) => state.edits.findLast((edit) => keyOf(edit) === keyOf(target));
export const editsOn = ({ document, page }) => state.edits.filter((e) => e.document === document && e.page === page);
export const textOf = (target) => editOf(target)?.text ?? target.before ?? "";
export const allSent = () => sending;

// The second of two quick Enters would confirm something that nobody has looked at.
export function isDoublePress(event, target) {
  const isQuick = event.repeat || event.timeStamp - lastEnter < DOUBLE_PRESS_MS;
  lastEnter = event.timeStamp;
  return isQuick && editOf(target)?.stage !== "draft";
}

// A draft keeps the target as it was at its first key, so that a later change by others is noticed.
function draftOf(target) {
  const known = editOf(target);
  if (known?.stage === "draft") return known;
  const { name, encrypted } = peek(documentPath(target.document)) ?? target;
  const edit = { ...target, name, encrypted, text: textOf(target), stage: "draft" };
  if (known?.stage === "failed") forget(known);
  state.edits.push(edit);
  return edit;
}

const forget = (edit) => (state.edits = state.edits.filter((each) => each !== edit));

export function type(target, text) {
  const wasPending = state.edits.some((each) => isPending(each) && keyOf(each) === keyOf(target));
  const edit = draftOf(target);
  edit.text = text;
  if (text === (target.before ?? "") && !wasPending) forget(edit);
  draw();
}

export function discard(edit) {
  if (!isPending(edit)) forget(edit);
  draw({ turn: state.turn + (state.place.view === "page" ? 1 : 0) });
}

export function submit(target) {
  const known = editOf(target);
  if (isPending(known)) return;
  // One whose answer was cut off goes again under its name, and so cannot be applied twice.
  send(known?.stage === "failed" && known.status !== CONFLICT ? known : draftOf(target));
}

// What one press decides, one Undo takes back.
export function submitTogether(targets) {
  const batch = crypto.randomUUID();
  for (const target of targets) {
    submit(target);
    editOf(target).batch = batch;
  }
}

export function send(edit) {
  edit.request ??= crypto.randomUUID();
  Object.assign(edit, { reviewer: state.reviewer, stage: "waiting", error: null });
  sending = sending.then(() => deliver(edit)).catch(reportError);
  draw();
}

async function deliver(edit) {
  const kind = KINDS[edit.kind];
  if (edit.kind === "approve" && editsOn(edit).some((each) => each.stage === "failed")) {
    forget(edit);
    return complain(`${capitalised(fullPageName(edit))} was not approved, because a change to it was not saved.`, "approval");
  }
  edit.stage = "sending";
  let answer;
  try {
    answer = await kind.send(edit);
  } catch (error) {
    Object.assign(edit, { stage: "failed", error: error.message, status: error.status });
    // With nothing typed there is nothing to keep, and the box must show what now stands.
    if (error.status === CONFLICT && edit.text === (edit.before ?? "")) {
      forget(edit);
      complain(`Not saved: ${kind.said(edit)}. ${error.message}`, edit.kind === "approve" ? "approval" : undefined);
    }
    draw();
    if ([CONFLICT, LOCKED].includes(error.status)) await reload();
    return;
  }
  forget(edit);
  if (answer?.event) state.saved.push({ document: edit.document, event: answer.event, batch: edit.batch });
  await kind.saved(edit, answer);
  draw();
}

// Edits outlast a reload of the tab, but a locked document's never reach the browser's storage.
export function storeEdits() {
  const kept = state.edits.filter((edit) => !edit.encrypted && edit.kind !== "scan");
  sessionStorage.edits = JSON.stringify(kept);
}

export function restoreEdits() {
  const interrupted = { stage: "failed", status: 0, error: "The tab was reloaded before everypage answered." };
  state.edits = JSON.parse(sessionStorage.edits ?? "[]").map((edit) => (isPending(edit) ? { ...edit, ...interrupted } : edit));
}
