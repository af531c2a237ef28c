// What surrounds every screen: the header, the state of the server, messages and questions.
import { download, remove } from "../actions/documents.js";
import { isPending } from "../actions/edits.js";
import { waitingFields, waitingPages } from "../actions/kinds.js";
import { askName } from "../actions/messages.js";
import { lastSaved, undoLast } from "../actions/page.js";
import { isRunning } from "../actions/uploads.js";
import { documentPath, filePath } from "../api.js";
import { h } from "../dom.js";
import { adjust, noticePlace, pagePlace } from "../place.js";
import { use } from "../resources.js";
import { hasUnsaved, state } from "../state.js";
import { counted } from "../wording.js";
import { figuresView } from "./figures.js";
import { historyView, removalsView } from "./history.js";
import { noticeView } from "./notice.js";
import { pageView } from "./page.js";
import { boxesShown, button, link, loaded, note, tabs } from "./parts.js";
import { queueView } from "./queue.js";
import { questionView, tray } from "./tray.js";

const WHOLE_STORE = { queue: queueView, figures: figuresView, removals: removalsView };
const ONE_DOCUMENT = { page: pageView, figures: figuresView, notice: noticeView, history: historyView };
const TROUBLES = {
  stopped: "everypage has stopped. What was saved is safe. Start it again, and open the link that it prints.",
  refusing: "Open the link that everypage printed when it started. This tab then carries on by itself.",
};
const DOWNLOADS = {
  Document: {
    "export/pdf": "Searchable PDF", "export/xlsx": "Tables (Excel)", "export/text": "Text", "export/md": "Markdown",
    "export/html": "Web page", original: "The original file",
  },
  Notice: {
    "matrix/xlsx": "Matrix (Excel)", "matrix/csv": "Matrix (CSV)", "matrix/md": "Brief and matrix (Markdown)",
    "matrix/ics": "Deadlines (calendar)", "matrix/json": "Notice (JSON)",
  },
  "For other programs": {
    "export/json": "JSON", "export/chunks": "Chunks (JSON lines)", "export/graph": "Graph", "export/hocr": "hOCR",
    "export/alto": "ALTO", audit: "Audit record",
  },
};

export function frame() {
  boxesShown.clear();
  const { view, document } = state.place;
  const summary = document ? use(documentPath(document)) : null;
  const screen = summary ? loaded(summary, documentScreen) : (WHOLE_STORE[view] ?? queueView)();
  return [
    header(summary?.value),
    state.server !== "up" && h("p.trouble", { role: "alert" }, TROUBLES[state.server]),
    h("main", { key: `${view} ${document}` }, screen),
    tray(),
    state.question && questionView(state.question),
  ];
}

function documentScreen(summary) {
  const view = ONE_DOCUMENT[state.place.view] ?? pageView;
  if (view !== pageView || (state.place.page && state.place.view === "page")) return view(summary);
  queueMicrotask(() => adjust({ view: "page", page: firstPage(summary) }));
  return note("Loading…");
}

const firstPage = (summary) => waitingPages(summary)[0] ?? summary.pages[0].number;

function header(summary) {
  const running = state.jobs.filter(isRunning).length + state.transfers.filter((each) => !each.error).length;
  const isSaving = state.edits.some(isPending) || state.transfers.some((each) => !each.error);
  return h("header", {},
    link(["every", h("b", {}, "page")], { view: "queue" }, { class: "brand", "aria-label": "everypage: the queue" }),
    state.place.view !== "queue" && link("‹ Queue", { view: "queue" }, { class: "back" }),
    h("h1", { id: "name", title: summary?.name }, summary?.name),
    summary && documentTabs(summary),
    running > 0 && state.place.view !== "queue" && link(`Reading ${counted(running, "file")}`, { view: "queue" }, { class: "back" }),
    h("span", { id: "saving", role: "status" }, isSaving ? "Saving…" : hasUnsaved() ? "Not saved" : "All saved"),
    state.place.view !== "queue" && button("Undo", undoLast, { disabled: !lastSaved(), title: "Take back your last decision (Ctrl+Z)" }),
    summary && downloads(summary),
    summary && button("Remove", () => remove(summary)),
    button(state.reviewer || "No name", () => askName(), { id: "reviewer", title: "Change who is reviewing" }),
  );
}

function documentTabs(summary) {
  const document = summary.id;
  const entries = [
    { name: "Pages", count: waitingPages(summary).length || undefined, place: pagePlace(document, firstPage(summary)) },
    { name: "Figures", place: { view: "figures", document } },
    { name: "Notice", count: waitingFields(summary).length || undefined, place: noticePlace(document) },
    { name: "History", place: { view: "history", document } },
  ];
  return tabs("This document", entries.map((entry) => ({ ...entry, isCurrent: entry.place.view === state.place.view })));
}

function downloads(summary) {
  const item = ([what, label]) => button(label, () => download(summary.id, what), { popovertarget: "downloads" });
  const formats = use(filePath(summary.id)).value?.formats ?? [];
  const canBeMade = ([what]) => !what.startsWith("export/") || formats.includes(what.replace("export/", ""));
  const group = ([name, items]) => h("section", {}, h("h3", {}, name), Object.entries(items).filter(canBeMade).map(item));
  return h("div", {},
    h("button", { popovertarget: "downloads" }, "Download"),
    h("div", { id: "downloads", popover: true }, Object.entries(DOWNLOADS).map(group)),
  );
}
