// For each kind of edit: how it is described, how it is sent, and what follows once it is saved.
import { documentPath, json, noticePath, pagePath, post, query } from "../api.js";
import { go, pagePlace } from "../place.js";
import { peek, reload, replace } from "../resources.js";
import { state } from "../state.js";
import { dismiss, say } from "./messages.js";

const signed = ({ reviewer, request }) => ({ reviewer, request });
const decide = (edit, decision) => post(pagePath(edit), { ...signed(edit), revision: edit.revision, ...decision });
const onPage = (edit) => pagePlace(edit.document, edit.page);
const inNotice = (tab) => (edit) => ({ view: "notice", document: edit.document, tab, start: edit.start });
const isOnScreen = (edit) => state.place.view === "page" && pagePath(state.place) === pagePath(edit);

export const KINDS = {
  word: {
    said: (edit) => `“${edit.text}” for “${edit.before}” on page ${edit.page}`,
    place: onPage,
    send: (edit) => decide(edit, { action: "correct", box: edit.box, word: edit.word, before: edit.before, after: edit.text }),
    saved: pageSaved,
  },
  region: {
    said: (edit) => `“${edit.text}” on page ${edit.page}`,
    place: onPage,
    send: (edit) => decide(edit, { action: "type", box: edit.box, cell: edit.cell, text: edit.text }),
    saved: pageSaved,
  },
  approve: {
    said: (edit) => `the approval of page ${edit.page}`,
    place: onPage,
    send: (edit) => decide(edit, { action: "approve" }),
    saved: (edit, page) => concluded(edit, page, "is approved"),
  },
  rescan: {
    said: (edit) => `the request for a new scan of page ${edit.page}`,
    place: onPage,
    send: (edit) => decide(edit, { action: "rescan", note: edit.text }),
    saved: (edit, page) => concluded(edit, page, "waits for a new scan"),
  },
  scan: {
    said: (edit) => `the better scan of page ${edit.page}`,
    place: onPage,
    send({ file, reviewer, revision, ...edit }) {
      return json(`${pagePath(edit)}/scan?${query({ name: file.name, reviewer, revision })}`, { method: "POST", body: file });
    },
    saved(edit, page) {
      if (isOnScreen(edit)) Object.assign(state, { spot: null, turn: state.turn + 1 });
      pageSaved(edit, page);
      say(`Page ${edit.page} of ${edit.name} was read from its better scan.`, { tone: "good", topic: "decision" });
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
      await reload();
      const isTyping = state.edits.some((each) => each.stage === "draft");
      if (state.place.view === "page" && state.place.document === edit.document && page && !isTyping) {
        go(pagePlace(edit.document, page));
      }
      say(`Taken back${page ? ` on page ${page}` : ""}: ${what}`, { topic: "decision" });
    },
  },
};

// Whatever else points into the page is moved along with its words.
function pageSaved(edit, page) {
  const figures = [...state.resources].flatMap(([path, { value }]) => (path.startsWith("figures") && value) || []);
  const targets = [...state.edits, ...figures, ...(state.spot ? [state.spot] : [])];
  for (const target of targets.filter((each) => each.page && pagePath(each) === pagePath(edit))) {
    // With a colleague's change in between, the revision stays behind, and an approval is refused.
    if (target.revision === page.previous) target.revision = page.revision;
    if (target.word !== undefined) follow(target, edit, page);
  }
  replace(pagePath(edit), page);
  reload((path) => path === documentPath(edit.document));
}

function follow(target, edit, page) {
  const count = edit.text.split(/\s+/).filter(Boolean).length;
  if (edit.kind === "word" && target.word === edit.word && target.before === edit.before) {
    target.savedAs = edit.text;
    const word = page.words[target.word];
    if (count === 1 && word) Object.assign(target, { before: word.text, box: boxOf(word) });
    return;
  }
  let expected = target.word;
  if (edit.kind === "word" && target.word > edit.word) expected += count - 1;
  if (edit.cell) {
    const [table, row, col] = edit.cell;
    const filled = page.tables[table].cells.find((cell) => cell.row === row && cell.col === col);
    if (target.word >= filled?.words[0]) expected += count;
  }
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
  say(`Page ${edit.page} of ${edit.name} ${outcome}.`, { tone: "good", topic: "decision" });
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
