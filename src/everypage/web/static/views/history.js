// The record: a document's decisions, each of which can be taken back, and what was removed.
import { editOf, isPending, submit } from "../actions/edits.js";
import { documentPath, query } from "../api.js";
import { h } from "../dom.js";
import { pageName, pagePlace, placeInFile } from "../place.js";
import { use } from "../resources.js";
import { state } from "../state.js";
import { button, link, loaded, note } from "./parts.js";

const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function table(headings, rows, ...after) {
  const head = h("tr", {}, headings.map((heading) => h("th", {}, heading)));
  return h("div.scrolls.record", {}, h("table", {}, h("thead", {}, head), h("tbody", {}, rows)), ...after);
}

const row = (cells, properties) => h("tr", properties, cells.map((cell) => h("td", {}, cell)));

export function historyView({ id: document }) {
  const line = ({ id: event, time, reviewer, page, what, is_undone: isUndone, is_superseded: isSuperseded }) => {
    const undoing = { kind: "undo", document, event };
    const fate = isUndone ? "Taken back" : isSuperseded && "Superseded by a better scan";
    const action = fate || button("Take back", () => submit(undoing), { disabled: isPending(editOf(undoing)) });
    const where = page && link(placeInFile({ document, page }) ? pageName({ document, page }) : page, pagePlace(document, page));
    return row([when(time), reviewer, where, h("span.said", {}, what), action], { key: event, class: fate && "undone" });
  };
  return loaded(use(`${documentPath(document)}/history?${query({ start: state.place.start })}`), ({ decisions, next }) => {
    if (!decisions.length) return note(h("h2", {}, "Nobody has changed this document"));
    const older = next && h("div.pager", {}, link("Older", { ...state.place, start: next }, { class: "button" }));
    return table(["When", "Who", "Page", "What", ""], decisions.map(line), older);
  });
}

export function removalsView() {
  const line = ({ time, reviewer, name }) => row([when(time), reviewer, name]);
  return loaded(use("removals"), (lines) =>
    lines.length ? table(["Removed", "By", "Name"], lines.toReversed().map(line)) : note(h("h2", {}, "No document has been removed")));
}
