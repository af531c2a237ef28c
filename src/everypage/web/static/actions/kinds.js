// For each kind of edit: how it is described, how it is sent, and what follows once it is saved.
import { documentPath, filePath, json, noticePath, pagePath, post, query } from "../api.js";
import { fullPageName, go, pageName, pagePlace } from "../place.js";
import { peek, reload, replace } from "../resources.js";
import { state } from "../state.js";
import { capitalised, counted } from "../wording.js";
import { ask, dismiss, say } from "./messages.js";

const signed = ({ reviewer, request }) => ({ reviewer, request });
const decide = (edit, decision) => post(pagePath(edit), { ...signed(edit), revision: edit.revision, ...decision });
const onPage = (edit) => pagePlace(edit.document, edit.page);
const inNotice = (tab) => (edit) => ({ view: "notice", document: edit.document, tab, start: edit.start, filter: edit.filter });
const isOnScreen = (edit) => state.place.view === "page" && pagePath(state.place) === pagePath(edit);

export const KINDS = {
  word: {
    said: (edit) => `“${edit.text}” for “${edit.before}” on ${pageName(edit)}`,
    place: onPage,
    send: (edit) => decide(edit, { action: "correct", box: edit.box, word: edit.word, before: edit.before, after: edit.text }),
    saved: pageSaved,
  },
  region: {
    said: (edit) => `“${edit.text}” on ${pageName(edit)}`,
    place: onPage,
    send: (edit) => decide(edit, { action: "type", box: edit.box, cell: edit.cell, after_word: edit.afterWord, text: edit.text }),
    saved: pageSaved,
  },
  approve: {
    said: (edit) => `the approval of ${pageName(edit)}`,
    place: onPage,
    send: (edit) => decide(edit, { action: "approve" }),
    saved: (edit, page) => concluded(edit, page, "is approved"),
  },
  rescan: {
    said: (edit) => `the request for a new scan of ${pageName(edit)}`,
    place: onPage,
    send: (edit) => decide(edit, { action: "rescan", note: edit.text }),
    saved: (edit, page) => concluded(edit, page, "waits for a new scan"),
  },
  scan: {
    said: (edit) => `the better scan of ${pageName(edit)}`,
    place: onPage,
    send: sendScan,
    saved(edit, page) {
      if (!page) return say(`${edit.file.name} was not used, so the page stays as it was.`, { topic: "decision" });
      reload((path) => path === filePath(edit.document));
      if (isOnScreen(edit)) Object.assign(state, { spot: null, turn: state.turn + 1 });
      pageSaved(edit, page);
      say(`${capitalised(fullPageName(edit))} was read from its better scan.`, { tone: "good", topic: "decision" });
    },
  },
  field: {
    said: (edit) => (edit.how === "remove" ? `removing “${edit.text}”` : `“${edit.text || "none"}” as the ${edit.label}`),
    place: inNotice("brief"),
    send({ field, index, how, revision, ...edit }) {
      const isConfirmed = how === "set" && index !== undefined && edit.text === edit.before;
      const change = { field, index, revision, how: isConfirmed ? "confirm" : how, value: edit.text };
      return post(`${documentPath(edit.document)}/fields`, { ...signed(edit), ...change });
    },
    saved: fieldSaved,
  },
  cell: {
    said: (edit) => `“${edit.text}” as the ${edit.column} of ${edit.row}`,
    place: inNotice("matrix"),
    send({ row, column, before, ...edit }) {
      return post(`${documentPath(edit.document)}/rows`, { ...signed(edit), row, column, before, text: edit.wording, value: edit.text });
    },
    saved(edit, { value }) {
      const isSame = (each) => each.document === edit.document && each.row === edit.row && each.column === edit.column;
      for (const later of state.edits.filter(isSame)) later.before = value;
      const row = peek(noticePath(edit.document))?.rows.find((each) => each.id === edit.row);
      if (row) row[edit.column] = value;
      else reload((path) => path === noticePath(edit.document));
    },
  },
  undo: {
    said: () => "taking a decision back",
    place: (edit) => ({ view: "history", document: edit.document }),
    send: (edit) => post(`${documentPath(edit.document)}/undo`, { ...signed(edit), event: edit.event }),
    async saved(edit, { page, what }) {
      state.saved = state.saved.filter((each) => each.document !== edit.document || each.event !== edit.event);
      if (state.edits.some((each) => each.kind === "undo" && each.stage === "waiting")) return; // the last one tells
      await reload();
      const isTyping = state.edits.some((each) => each.stage === "draft");
      if (state.place.view === "page" && state.place.document === edit.document && page && !isTyping) {
        go(pagePlace(edit.document, page));
      }
      const where = page ? ` on ${pageName({ ...edit, page })}` : "";
      const together = edit.count - state.saved.filter((each) => each.batch === edit.batch).length;
      say(edit.batch ? `Taken back: ${counted(together, "figure")}` : `Taken back${where}: ${what}`, { topic: "decision" });
    },
  },
};

// Gives nothing if the server asks first and the reviewer says no.
async function sendScan(edit, anyway = false) {
  const { file, reviewer, revision } = edit;
  try {
    return await json(`${pagePath(edit)}/scan?${query({ name: file.name, reviewer, revision, anyway })}`, { method: "POST", body: file });
  } catch (error) {
    if (!error.answer?.needs_anyway) throw error;
    const question = { title: `Use ${file.name} as ${pageName(edit)}?`, text: error.message };
    return (await ask({ ...question, choices: ["Use it anyway"], cancel: "Keep the page" })) && sendScan(edit, true);
  }
}

// Whatever else points into the page is moved along with its words.
function pageSaved(edit, page) {
  const figures = [...state.resources].flatMap(([path, { value }]) => (path.startsWith("figures") && value) || []);
  const targets = [...state.edits, ...figures, ...(state.spot ? [state.spot] : [])];
  for (const target of targets.filter((each) => each.page && pagePath(each) === pagePath(edit))) {
    // With a colleague's change in between, the revision stays behind, and an approval is refused.
    if (target.revision === page.previous) target.revision = page.revision;
    if (target.word !== undefined) follow(target, edit, page);
    if (target.afterWord !== undefined) target.afterWord = shifted(target.afterWord, edit, page);
  }
  replace(pagePath(edit), page);
  reload((path) => path === documentPath(edit.document));
}

const wordCount = (edit) => edit.text.split(/\s+/).filter(Boolean).length;

// The number that a word should have after an edit.
function shifted(word, edit, page) {
  if (edit.kind === "word") return word > edit.word ? word + wordCount(edit) - 1 : word;
  const [table, row, col] = edit.cell ?? [];
  const filled = page.tables[table]?.cells.find((cell) => cell.row === row && cell.col === col);
  return word >= (filled?.words[0] ?? edit.afterWord + 1) ? word + wordCount(edit) : word;
}

function follow(target, edit, page) {
  if (edit.kind === "word" && target.word === edit.word && target.before === edit.before) {
    target.savedAs = edit.text;
    const word = page.words[target.word];
    if (wordCount(edit) === 1 && word) Object.assign(target, { before: word.text, box: boxOf(word) });
    return;
  }
  const expected = shifted(target.word, edit, page);
  const isIt = (word) => word.text === target.before && String(boxOf(word)) === String(target.box);
  const places = page.words.flatMap((word, at) => (isIt(word) ? [at] : []));
  target.word = places.sort((a, b) => Math.abs(a - expected) - Math.abs(b - expected))[0] ?? expected;
}

export const boxOf = (word) => (word.x0 === null ? null : [word.x0, word.top, word.x1, word.bottom]);

export function waitingPages(summary) {
  return [...new Set(summary.tasks.filter((task) => task.state === "open" && task.kind !== "field").map((task) => task.page))];
}

export const waitingFields = (summary) => summary.tasks.filter((task) => task.state === "open" && task.kind === "field").map((task) => task.subject);

// The screen moves on only within the document, and only if the reviewer has not started typing.
function concluded(edit, page, outcome) {
  const summary = peek(documentPath(edit.document)) ?? { tasks: [] };
  summary.tasks = summary.tasks.filter((task) => task.kind === "field" || task.page !== edit.page); // until it is fetched again
  const others = waitingPages(summary);
  const next = others.find((each) => each > edit.page) ?? others[0];
  const isTyping = state.edits.some((each) => each.page && pagePath(each) === pagePath(edit));
  pageSaved(edit, page);
  dismiss("approval");
  say(`${capitalised(fullPageName(edit))} ${outcome}.`, { tone: "good", topic: "decision" });
  if (!isOnScreen(edit) || isTyping) return;
  if (next) go(pagePlace(edit.document, next));
  else state.spot = {};
}

function fieldSaved(edit, notice) {
  const { revision, said = [] } = notice.brief.find((each) => each.field === edit.field) ?? {};
  const isLater = (each) => each.document === edit.document && each.field === edit.field && each.revision === edit.revision;
  for (const later of state.edits.filter(isLater)) {
    // The values may have changed places. An edit to one that is gone stays behind, and is refused.
    const index = said[later.index] === later.before ? later.index : said.indexOf(later.before);
    if (later.index === undefined) later.revision = revision;
    else if (index >= 0) Object.assign(later, { index, revision });
  }
  replace(noticePath(edit.document), notice);
  reload((path) => path === documentPath(edit.document));
}
