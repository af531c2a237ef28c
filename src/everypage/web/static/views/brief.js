// A notice's fields. Each value can be confirmed, retyped or removed, and missed ones added.
import { editOf, isPending, submit, textOf } from "../actions/edits.js";
import { h } from "../dom.js";
import { adjust } from "../place.js";
import { state } from "../state.js";
import { capitalised } from "../wording.js";
import { button, editBox } from "./parts.js";

const RIVALS = "The notice gives more than one. Confirm the right one.";

// Fields that were not found and that nothing requires go last.
export function briefView(notice, item) {
  const isKnown = ({ field, said }) => said.length || notice.problems.some((problem) => problem.field === field);
  const rows = (entries) => entries.map((entry) => fieldView(notice, entry, item));
  return [
    rows(notice.brief.filter(isKnown)),
    h("h3", {}, "Not found. Add any that the notice gives."),
    rows(notice.brief.filter((entry) => !isKnown(entry))),
  ];
}

function fieldView(notice, { field, label, said, revision, takes_several: takesSeveral }, item) {
  const values = notice.fields[field] ?? [];
  const base = { kind: "field", document: state.place.document, field, label, revision };
  const own = notice.problems.filter((each) => each.field === field);
  const problems = [...new Set(own.map(({ code, message }) => (code === "conflict" ? RIVALS : message)))];
  const isHeld = problems.length > 0 || values.some(needsCheck);
  const adding = { ...base, how: "add" };
  const isAsked = state.place.item === `${field} new`;
  const isAdding = values.every((value) => value.value === null && value.reviewer) || editOf(adding) || isAsked;
  const none = { ...base, how: "set" };
  const reveal = !values.length && state.place.item === `${field} 0`; // there is no value to bring it into view
  return h("div.field", { key: field, class: isHeld && "held", "data-field": field, reveal },
    h("b", {}, capitalised(label)),
    h("div", {},
      problems.map((message) => h("p.problem", {}, message)),
      values.map((value, index) => item(`${field} ${index}`, value, valueView({ ...base, how: "set", index }, value, said[index], own))),
      isAdding && h("div.bar", {},
        editBox("input", adding, { "aria-label": `Add the ${label}`, onenter: () => textOf(adding).trim() && submit(adding), focus: isAsked }),
        button("Add", () => submit(adding), { disabled: !textOf(adding).trim() || isPending(editOf(adding)) }),
        !values.length && problems.length > 0 && button("There is none", () => submit(none)),
      ),
      !isAdding && takesSeveral && button("Add another", () => adjust({ item: `${field} new` }), { class: "quiet" }),
    ),
  );
}

// A guessed title or agency is marked, as in the downloaded brief, though it is no task.
const needsCheck = (value, index) => value.status !== "trusted" && (value.in_force || !index);

function valueView(base, value, said, told) {
  if (value.value === null && value.reviewer) return h("p.soft", {}, `None, says ${value.reviewer}.`);
  const target = { ...base, before: value.value === null ? "" : said };
  const edit = editOf(target);
  const isSettled = Boolean(value.reviewer) && !edit;
  const save = () => isSettled || submit(target);
  const label = !value.text?.includes(value.label) && value.label;
  const facts = [edit && `Saved: ${said}`, label, !value.in_force && "Not in force", value.reviewer && `Checked by ${value.reviewer}`];
  const isDoubted = needsCheck(value, base.index);
  const untold = value.problems.filter((message) => isDoubted && !told.some((each) => each.message === message));
  return [
    untold.map((message) => h("p.problem", { key: message }, message)),
    h("div.bar", { key: "value" },
      editBox("textarea", target, { "aria-label": capitalised(target.label), rows: 1, onenter: save }),
      isDoubted && h("span.badge.review", {}, "Check"),
      button(edit ? "Save" : "Confirm", save, { disabled: isSettled || isPending(edit) }),
      button("Remove", () => submit({ ...target, how: "remove" }), { class: "quiet" }),
    ),
    h("p.soft", {}, facts.filter(Boolean).join(". ")),
    value.text && value.text !== said && h("q", {}, value.text),
  ];
}
