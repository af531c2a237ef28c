// A document as a notice: each item beside its place on the page.
import { editOf, submit } from "../actions/edits.js";
import { noticePath, pagePath, picturePath } from "../api.js";
import { h } from "../dom.js";
import { adjust, pagePlace } from "../place.js";
import { use } from "../resources.js";
import { state } from "../state.js";
import { capitalised, counted } from "../wording.js";
import { briefView } from "./brief.js";
import { editBox, link, loaded, note, pager, tabs } from "./parts.js";
import { chosen, viewer } from "./sheet.js";
import { textView } from "./text.js";

const ROWS_AT_ONCE = 50; // each key redraws them all
const OPENING_WORDS = 5; // of a quote; they find it on a page that has no boxes
const STATUSES = ["Not started", "In progress", "Done", "Not applicable"];
const TABS = {
  brief: { name: "Brief", view: briefView },
  checklist: { name: "Checklist", list: "documents", view: listView("documents", "No list of documents to submit was found.", requiredDocument) },
  criteria: { name: "Criteria", list: "criteria", view: listView("criteria", "No evaluation criteria were found.", criterion) },
  changes: { name: "Changes", list: "changes", view: listView("changes", "No amendment changes anything.", change) },
  matrix: { name: "Matrix", list: "requirements", view: matrixView },
};

export function noticeView({ id: document }) {
  return loaded(use(noticePath(document)), (notice) => screen(notice, document), "Working out the notice…");
}

function screen(notice, document) {
  const tab = Object.hasOwn(TABS, state.place.tab) ? state.place.tab : "brief";
  let selected;
  // Draws an item that can be chosen. Until one is, the first that stands on a page is shown.
  const item = (name, thing, content) => {
    const isCurrent = state.place.item ? name === state.place.item : !selected && Boolean(thing.page);
    if (isCurrent) selected = thing;
    const choose = () => name === state.place.item || adjust({ item: name });
    const where = thing.page && `${notice.files.length > 1 ? `${thing.file}, ` : ""}page ${thing.file_page ?? thing.page}`;
    const properties = { key: name, class: isCurrent && "chosen", tabindex: 0, onfocusin: choose, onclick: choose, reveal: isCurrent };
    return h("div.item", properties, content, h("p.where", {}, where));
  };
  const content = TABS[tab].view(notice, item);
  const entries = Object.entries(TABS).map(([name, { name: label, list }]) => (
    { name: label, count: notice[list]?.length, place: { view: "notice", document, tab: name }, isCurrent: name === tab }
  ));
  const isWhole = !notice.doubted_pages.length && !notice.warnings.length;
  return h("div.split.notice", {},
    h("section.listing", { id: "notice" },
      h("div.bar", {}, tabs("The notice", entries), tab === "matrix" && filterBox()),
      h("div.scrolls", { key: `${tab} ${state.place.start}` }, h("p.banner", { class: isWhole ? "trusted" : "review" }, notice.headline), content),
    ),
    selected?.page ? placeView(document, selected) : h("section.viewer", {}, note("Choose an item to see where it stands.")),
  );
}

function placeView(document, thing) {
  const place = pagePlace(document, thing.page);
  const shown = (page) => {
    if (!page.width) return quoteInText(page, thing.quote ?? thing.text);
    return viewer(page, use(picturePath(place, page.reading)), thing.box && chosen(thing.box, `${thing.box} ${state.zoom}`));
  };
  return h("div.place", {},
    h("div.bar", {}, h("span.soft", {}, `${thing.file}, page ${thing.file_page ?? thing.page}`), link("Correct this page", { ...place, at: thing.box })),
    loaded(use(pagePath(place)), shown),
  );
}

// A list's item is quoted with its lead-in, so the quote is also looked for by its end.
function quoteInText(page, quote) {
  const wanted = quote.split(/\s+/);
  const find = (part) => page.words.findIndex((_, at) => part.every((text, n) => page.words[at + n]?.text === text));
  const [opening, closing] = [wanted.slice(0, OPENING_WORDS), wanted.slice(-OPENING_WORDS)];
  const [start, count] = [wanted, closing, opening].map((part) => [find(part), part.length]).find(([at]) => at >= 0) ?? [0, 0];
  const wordAt = (at) => h("span", { class: at >= start && at < start + count && "quoted", reveal: at === start && quote }, page.words[at].text);
  return textView(page, wordAt, start);
}

function listView(list, none, describe) {
  return (notice, item) => (notice[list].length ? notice[list].map((thing, at) => item(String(at + 1), thing, describe(thing))) : note(none));
}

function requiredDocument({ name, page_limit: limit, format, quote }) {
  return [
    h("div.bar", {}, h("b", {}, name), limit && h("span.badge", {}, `At most ${counted(limit, "page")}`)),
    quote !== name && h("q", {}, quote),
    format.length > 0 && h("p.soft", {}, format.join(" ")),
  ];
}

function criterion({ name, points, quote }) {
  return [h("div.bar", {}, h("b", {}, name), points !== null && h("span.badge", {}, points)), quote !== name && h("q", {}, quote)];
}

function change({ label, before, after, quote }) {
  return [
    h("b", {}, capitalised(label)),
    h("p", {}, before !== null && h("del", {}, before), " ", after !== null && h("ins", {}, after)),
    ![before, after].includes(quote) && h("q", {}, quote),
  ];
}

function filterBox() {
  const oninput = ({ target }) => adjust({ filter: target.value, start: 0, item: null });
  return h("input", { id: "filter", type: "search", placeholder: "Filter", "aria-label": "Filter the matrix", value: state.place.filter ?? "", oninput });
}

function matrixView(notice, item) {
  const { start = 0, filter = "" } = state.place;
  const terms = filter.toLowerCase().split(/\s+/);
  const isFound = ({ row, requirement }) => {
    const text = [...Object.values(row), requirement.section, requirement.kind].join(" ").toLowerCase();
    return terms.every((term) => text.includes(term));
  };
  // A row may have lost its requirement.
  const found = notice.rows.map((row, at) => ({ row, at, requirement: notice.requirements[at] ?? {} })).filter(isFound);
  const line = ({ row, at, requirement }) => {
    const about = [requirement.section, requirement.kind, requirement.party === "awardee" && "after the award"].filter(Boolean);
    return item(row.id ?? `gone ${at}`, requirement, [
      h("div.bar", {}, h("b", {}, row.id), h("span.soft.about", {}, about.join(" · ")), row.check && h("span.badge.review", {}, row.check.toLowerCase())),
      h("p", {}, row.text),
      h("div.cells", {}, ["owner", "response", "status"].map((column) => cell(row, column))),
    ]);
  };
  return [
    h("datalist", { id: "statuses" }, STATUSES.map((value) => h("option", { value }))),
    found.slice(start, start + ROWS_AT_ONCE).map(line),
    filter && !found.length && note("No row has all of these words."),
    pager(start, ROWS_AT_ONCE, found.length),
  ];
}

// As in a spreadsheet, leaving a cell saves it.
function cell(row, column) {
  if (!row.id) return h("p", {}, row[column]);
  const { document, start, filter } = state.place;
  const target = { kind: "cell", document, row: row.id, wording: row.text, column, before: row[column], start, filter };
  const isLong = column === "response";
  return editBox(isLong ? "textarea" : "input", target, {
    placeholder: capitalised(column),
    "aria-label": `${capitalised(column)} of ${row.id}`,
    rows: isLong && 1,
    list: column === "status" && "statuses",
    onenter: () => editOf(target) && submit(target),
    onblur: () => editOf(target)?.stage === "draft" && submit(target),
  });
}
