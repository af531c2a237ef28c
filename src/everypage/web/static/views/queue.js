// The home screen: what needs a person, and the files that are coming in.
import { remove } from "../actions/documents.js";
import * as uploads from "../actions/uploads.js";
import { query, sentence } from "../api.js";
import { h } from "../dom.js";
import { adjust, noticePlace, pagePlace } from "../place.js";
import { use } from "../resources.js";
import { state } from "../state.js";
import { counted, fieldName, STATUS_LABELS, tally } from "../wording.js";
import { button, filePicker, link, loaded, note, pager, passwordForm, tabs } from "./parts.js";

const FILTERS = { waiting: "Needs a person", pages: "Pages", fields: "Fields", rescans: "New scans", done: "Done", all: "All" };

export function queueView() {
  const { search = "", start = 0 } = state.place;
  const show = Object.hasOwn(FILTERS, state.place.show) ? state.place.show : search ? "all" : "waiting";
  const queue = use(`queue?${query({ show, search, start })}`);
  const filters = Object.entries(FILTERS).map(([name, label]) => (
    { name: label, count: queue.value?.counts[name], place: { view: "queue", show: name, search }, isCurrent: name === show }
  ));
  // A new search looks in all documents, and a filter that is then chosen narrows it.
  const oninput = ({ target }) => adjust({ search: target.value, start: 0, show: search && state.place.show });
  return h("div.home", {},
    h("section.listing", {},
      h("div.bar", {},
        h("input", { id: "search", type: "search", placeholder: "Search names and text", "aria-label": "Search", maxlength: 200, value: search, oninput, focus: state.turn }),
        tabs("Show", filters),
      ),
      h("div.scrolls", { key: `${show} ${start}` }, loaded(queue, (value) => documents(value, show, search, start))),
    ),
    sidebar(),
  );
}

function documents({ documents: rows, counts, at_once: atOnce }, show, search, start) {
  if (rows.length) return [h("ul", { id: "documents" }, rows.map(documentRow)), pager(start, atOnce, counts[show])];
  const all = link(`Show ${search ? `the ${counted(counts.all, "other document")} found` : "all documents"}`, { view: "queue", show: "all", search });
  if (search) return note(h("h2", {}, "Nothing here matches"), counts.all > 0 && all);
  if (counts.all) return note(h("h2", {}, show === "waiting" ? "Nothing needs you" : "Nothing here"), all);
  return note(
    h("h2", {}, "Every page, accounted for"),
    h("p", {}, "Drop documents or scans anywhere in this window. Pages that cannot be trusted wait here for you, with each doubtful spot marked."),
    h("p", {}, "Nothing leaves this computer."),
  );
}

function documentRow(row) {
  const document = row.id;
  const chips = ({ count, first }, label, chip) =>
    count > 0 && h("span.chips", {}, h("span.soft", {}, label), first.map(chip), count > first.length && `and ${count - first.length} more`);
  const pageChip = (tone) => (page) => link(page, pagePlace(document, page), { class: `chip ${tone}`, "aria-label": `Page ${page}` });
  const fieldChip = (field) => link(fieldName(field), noticePlace(document, field), { class: "chip review" });
  const onlyFields = row.fields.count && !row.pages.count;
  const share = (status) => h("i", { class: status, style: `flex-grow: ${row.statuses[status] ?? 0}` });
  return h("li", { key: document },
    h("div.what", {},
      link(row.name, onlyFields ? noticePlace(document, row.fields.first[0]) : pagePlace(document, row.pages.first[0] ?? row.rescans.first[0]), { class: "name", title: row.name }),
      h("span.soft", {}, h("span.shares", {}, Object.keys(STATUS_LABELS).map(share)), tally(row.statuses), row.locked && ", locked"),
    ),
    h("div.needs", {},
      chips(row.pages, "Pages", pageChip("review")),
      chips(row.fields, "Fields", fieldChip),
      chips(row.rescans, "Waiting for a new scan", pageChip("unread")),
      chips({ count: row.matches.length, first: row.matches }, "Found on page", pageChip("found")),
    ),
    button("Remove", () => remove(row), { class: "quiet", "aria-label": `Remove ${row.name}` }),
  );
}

function sidebar() {
  const unfinished = state.jobs.filter((job) => job.state !== "done");
  const finished = state.jobs.filter((job) => job.state === "done" && state.ownJobs.has(job.id));
  return h("aside", {},
    filePicker("Add documents", uploads.addFiles, { id: "files", multiple: true, primary: true }),
    filePicker("Add a notice’s files as one package", uploads.addPackage, { id: "package", multiple: true }),
    link("Check doubtful figures", { view: "figures" }, { class: "button" }),
    h("ul.scrolls", { id: "jobs" }, state.transfers.map(transferRow), unfinished.map(jobRow), finished.toReversed().map(jobRow)),
    finished.length > 1 && button("Clear the finished ones", () => uploads.hideJobs(finished), { class: "quiet" }),
    link("Removed documents", { view: "removals" }, { class: "soft" }),
  );
}

function incoming(key, name, tone, action, ...content) {
  return h("li", { key, class: tone }, h("div.bar", {}, h("b", { title: name }, name), action), ...content);
}

function transferRow(transfer) {
  const { name, error } = transfer;
  const stop = button(error ? "Dismiss" : "Cancel", () => uploads.endTransfer(transfer), { class: "quiet" });
  if (!error) return incoming(name, name, "", stop, h("progress"), "Sending");
  return incoming(name, name, "bad", stop, h("p", {}, `Not added. ${error}`));
}

function jobRow(job) {
  const { id, name } = job;
  const action = (label, act = () => uploads.removeJob(job)) => button(label, act, { class: "quiet" });
  if (uploads.isRunning(job)) {
    const progress = job.pages ? `${job.read} of ${counted(job.pages, "page")}` : "Waiting";
    const bar = h("progress", { max: job.pages || null, value: job.pages ? job.read : null });
    return incoming(id, name, "", action("Cancel"), bar, progress, job.duplicate && ". This file is already here.");
  }
  if (job.state === "failed") {
    const form = job.needs_password && passwordForm(`Password for ${name}`, (password) => uploads.givePassword(job, password));
    return incoming(id, name, "bad", action("Dismiss"), h("p", {}, sentence(job.error.replace(`${name}: `, ""))), form);
  }
  const said = job.duplicate ? "This file was already here. " : "Read. ";
  return incoming(id, name, "good", action("Dismiss", () => uploads.hideJobs([job])), said, link("Open", pagePlace(job.document)));
}
