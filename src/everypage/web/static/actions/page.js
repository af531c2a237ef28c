// What a reviewer does on a page: moving among its doubts, correcting, and the verdict.
import { documentPath, pagePath } from "../api.js";
import { go, pageName, pagePlace } from "../place.js";
import { peek } from "../resources.js";
import { draw, state } from "../state.js";
import { counted, TYPE_THE_UNREAD, UNREAD } from "../wording.js";
import { allSent, discard, editOf, editsOn, isPending, keyOf, send, submit, textOf, type } from "./edits.js";
import { boxOf } from "./kinds.js";
import { ask, complain, dismiss, say } from "./messages.js";

const MARGIN_POINTS = 18; // nearer to the edge than printers print, so the strip covers no text
const TYPED_LINE_POINTS = 16; // a line of ordinary type, with its leading
const ZOOMS = [0.5, 0.75, 1, 1.5, 2, 3, 4];

const shownPage = () => (state.place.view === "page" ? peek(pagePath(state.place)) : undefined);
const here = () => ({ document: state.place.document, page: state.place.page, revision: shownPage().revision });
const isTyped = (edit) => ["word", "region"].includes(edit.kind);

export function wordTarget(word) {
  const { text, ...found } = shownPage().words[word];
  return { ...here(), kind: "word", word, box: boxOf(found), before: text };
}

export const regionTarget = (where) => ({ ...here(), kind: "region", ...where });

// The doubts that nobody has dealt with, in reading order.
export function openDoubts() {
  const dealtWith = new Set([...editsOn(state.place).filter(isPending).map(keyOf), ...state.passed]);
  return allDoubts().filter((doubt) => !dealtWith.has(keyOf(doubt)));
}

function allDoubts() {
  return shownPage().doubts.map(({ word, box, message }) => ({ ...(word === null ? regionTarget({ box }) : wordTarget(word)), message }));
}

// Until the reviewer chooses, the spot is an unsaved edit, a place that was linked to, or the first doubt.
export function currentSpot() {
  const page = shownPage();
  if (state.spot) return state.spot.kind ? refreshed(state.spot) : null;
  const unsaved = editsOn(state.place).find((edit) => isTyped(edit) && !isPending(edit));
  if (unsaved) return refreshed(unsaved);
  const [x0, top, x1, bottom] = (state.place.at ?? "").split(",").map(Number);
  const linked = page.words.findIndex((w) => w.x0 !== null && w.x0 >= x0 && w.x1 <= x1 && w.top >= top && w.bottom <= bottom);
  if (linked >= 0) return wordTarget(linked);
  return page.status === "trusted" ? null : (openDoubts()[0] ?? null);
}

// A colleague's change may have moved the word or replaced it. What stands there now is shown.
function refreshed(spot) {
  if (spot.kind === "region") return regionTarget({ box: spot.box, cell: spot.cell, afterWord: spot.afterWord });
  const at = numberNow(spot);
  return at < 0 ? null : wordTarget(at);
}

function numberNow({ word, box }) {
  const { words } = shownPage();
  const isThere = (each) => each && String(boxOf(each)) === String(box);
  return isThere(words[word]) ? word : words.findIndex(isThere);
}

// A page that is fetched again may number its words anew. What is typed stays with its word.
export function renumberEdits() {
  const boxed = shownPage() ? editsOn(state.place).filter((edit) => edit.kind === "word" && edit.box) : [];
  for (const edit of boxed) if (numberNow(edit) >= 0) edit.word = numberNow(edit);
}

export const choose = (spot) => draw({ spot: spot ? { ...spot } : {}, textFrom: null, turn: state.turn + 1 });

export function typeInSpot(text) {
  const spot = currentSpot();
  state.spot = { ...spot };
  type(spot, text);
}

function doubtBeside(spot, step) {
  const open = new Set(openDoubts().map(keyOf));
  const doubts = step > 0 ? allDoubts() : allDoubts().reverse();
  const own = doubts.findIndex((doubt) => spot && keyOf(doubt) === keyOf(spot));
  const from = own >= 0 ? own + 1 : Math.max(0, doubts.findIndex((doubt) => (doubt.word - spot?.word) * step > 0));
  const round = [...doubts.slice(from), ...doubts.slice(0, own >= 0 ? own : from)];
  return round.find((doubt) => open.has(keyOf(doubt)));
}

export function stepDoubt(step) {
  const spot = currentSpot();
  choose(doubtBeside(spot, step) ?? spot);
}

export function stepWord(step) {
  const count = shownPage().words.length;
  const from = currentSpot()?.word ?? (step > 0 ? -1 : 0);
  if (count) choose(wordTarget((from + step + count) % count));
}

export function saveSpot() {
  const spot = currentSpot();
  if (!spot) return;
  const next = doubtBeside(spot, 1);
  const isDoubt = openDoubts().some((doubt) => keyOf(doubt) === keyOf(spot));
  if (textOf(spot).includes(UNREAD)) return complain(TYPE_THE_UNREAD, "unread");
  dismiss("unread");
  if (spot.kind === "region" && !textOf(spot).trim()) {
    discard(editOf(spot));
    state.passed.add(keyOf(spot));
  } else if (isDoubt || editOf(spot)) submit(spot);
  choose(next);
}

export function restoreSpot() {
  const spot = currentSpot();
  if (spot && editOf(spot)) discard(editOf(spot));
}

export function startTyping() {
  const page = shownPage();
  const spot = currentSpot();
  if (!page.width) return choose(spot?.kind === "region" ? spot : regionTarget({ afterWord: spot?.word }));
  choose(openDoubts().find((doubt) => doubt.kind === "region") ?? regionTarget({ box: lastLineOf(page) }));
}

// A strip along the foot of the page, whichever way the page lies.
function lastLineOf({ width, height, rotation }) {
  const [near, far] = [MARGIN_POINTS, MARGIN_POINTS + TYPED_LINE_POINTS];
  return {
    0: [near, height - far, width - near, height - near],
    90: [near, near, far, height - near],
    180: [near, near, width - near, far],
    270: [width - far, near, width - near, height - near],
  }[rotation];
}

export function canConclude() {
  const isUnderWay = editsOn(state.place).some((edit) => !isTyped(edit) && isPending(edit));
  return Boolean(shownPage()) && !state.resources.get(pagePath(state.place)).isFresh && !isUnderWay;
}

// What is still in the box is part of the verdict, and goes before it.
function conclude(verdict) {
  for (const edit of editsOn(verdict).filter((each) => isTyped(each) && each.stage === "draft")) {
    if (edit.kind === "region" && !edit.text.trim()) discard(edit);
    else send(edit);
  }
  const failed = editOf(verdict);
  if (failed) discard(failed);
  if (verdict.text) type(verdict, verdict.text);
  submit(verdict);
}

export async function approve() {
  if (!canConclude() || (shownPage().reviewer && !editsOn(state.place).length)) return;
  const unread = shownPage().words.findIndex((word, at) => (editsOn(state.place).length ? textOf(wordTarget(at)) : word.text).includes(UNREAD));
  if (unread >= 0) {
    complain(`Part of this page is still unread. Type what it says in place of the ${UNREAD}, or ask for a new scan.`, "unread");
    return choose(wordTarget(unread));
  }
  dismiss("unread");
  const left = openDoubts().filter((doubt) => !editOf(doubt)).length;
  const isEmpty = shownPage().status === "unread";
  const seen = { ...here(), kind: "approve" };
  state.spot = { ...currentSpot() };
  if (left || isEmpty) {
    const text = isEmpty ? "This page was not read in full." : `${counted(left, "doubt")} on this page ${left > 1 ? "were" : "was"} not checked.`;
    const question = { title: `Approve ${pageName(seen)}?`, text: `${text} Approving says that its text is right and complete.` };
    if (!(await ask({ ...question, choices: ["Approve anyway"], cancel: "Keep checking" }))) return;
    if (!shownPage() || pagePath(state.place) !== pagePath(seen)) return;
  }
  conclude({ ...here(), kind: "approve" });
}

export async function askForRescan() {
  if (!canConclude()) return;
  const place = pagePath(state.place);
  const question = { title: `Ask for a new scan of ${pageName(state.place)}?`, input: { label: "What is wrong with it (if you like)" } };
  const answer = await ask({ ...question, choices: ["Ask for a new scan"] });
  if (answer && shownPage() && pagePath(state.place) === place) conclude({ ...here(), kind: "rescan", text: answer.text });
}

export function giveScan(file) {
  const target = { ...here(), kind: "scan", file };
  if (editOf(target)) discard(editOf(target));
  submit(target);
}

export function turnPage(step) {
  const pages = peek(documentPath(state.place.document))?.pages ?? [];
  const next = pages[pages.findIndex((page) => page.number === state.place.page) + step];
  if (next) go(pagePlace(state.place.document, next.number));
}

export const zoom = (step) => draw({ zoom: ZOOMS[ZOOMS.indexOf(state.zoom) + step] ?? state.zoom });

export const lastSaved = () => state.saved.findLast((each) => [undefined, each.document].includes(state.place.document));

export async function undoLast() {
  await allSent();
  const last = lastSaved();
  if (!last) return say("There is nothing of yours to undo here. History lists every decision.", { topic: "decision" });
  const together = last.batch ? state.saved.filter((each) => each.batch === last.batch) : [last];
  for (const each of together.toReversed()) submit({ kind: "undo", ...each, count: together.length });
}
