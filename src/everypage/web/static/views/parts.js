// Pieces that several screens share.
import { unlock } from "../actions/documents.js";
import { discard, editOf, isDoublePress, keyOf, textOf, type } from "../actions/edits.js";
import { LOCKED } from "../api.js";
import { h } from "../dom.js";
import { linkTo } from "../place.js";
import { reloadFailed } from "../resources.js";
import { state } from "../state.js";

const NOT_FOUND = 404;
export const boxesShown = new Set(); // the keys of the edits that this drawing has a box for

export const button = (label, onclick, more) => h("button", { type: "button", onclick, ...more }, label);
export const link = (label, place, more) => h("a", { href: linkTo(place), ...more }, label);
export const key = (name) => h("kbd", {}, name);
export const note = (...content) => h("div.empty", {}, ...content);

export function tabs(label, entries) {
  const tab = ({ name, count, place, isCurrent }) =>
    link([name, " ", count !== undefined && h("span.count", {}, count.toLocaleString("en"))], place, { "aria-current": isCurrent && "page" });
  return h("nav.tabs", { "aria-label": label }, entries.map(tab));
}

export function pager(start, atOnce, total) {
  const step = (label, to) => to >= 0 && to < total && link(label, { ...state.place, start: to, item: null }, { class: "button" });
  const range = `${start + 1} to ${Math.min(total, start + atOnce)} of ${total.toLocaleString("en")}`;
  return total > atOnce && h("div.pager", {}, step("Previous", start - atOnce), range, step("Next", start + atOnce));
}

// Shows a resource, or else why it is not there and what to do about that.
export function loaded({ value, error }, view, waiting = "Loading…") {
  if (error?.status === LOCKED) {
    const form = passwordForm("Password", (password) => unlock(state.place.document, password), "locked");
    return note(h("h2", {}, "This document is locked"), form);
  }
  if (error?.status === NOT_FOUND) return note(h("p", {}, error.message), link("Go to the queue", { view: "queue" }));
  if (error) return note(h("p", {}, error.message), button("Try again", reloadFailed));
  return value ? view(value) : note(waiting);
}

export function passwordForm(label, onpassword, focus) {
  const onsubmit = (event) => {
    event.preventDefault();
    onpassword(event.target.elements[0].value);
    event.target.reset();
  };
  const input = h("input", { type: "password", "aria-label": label, placeholder: "Password", required: true, autocomplete: "off", focus });
  return h("form.inline", { onsubmit }, input, h("button", {}, "Open"));
}

export function filePicker(label, onfiles, { id, multiple, primary }) {
  const onchange = ({ target }) => {
    const files = [...target.files];
    target.value = "";
    if (files.length) onfiles(files);
  };
  return h("label.button", { class: primary && "primary" }, label, h("input.unseen", { id, type: "file", multiple, onchange }));
}

// A box for one edit. Enter calls `onenter`, and Escape brings back what was there.
export function editBox(tag, target, { onenter, ...more }) {
  const edit = editOf(target);
  boxesShown.add(keyOf(target));
  const onkeydown = (event) => {
    if (event.key === "Escape" && edit) discard(edit);
    if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing) return;
    event.preventDefault();
    if (!isDoublePress(event, target)) onenter(event);
  };
  const oninput = (event) => type(target, event.target.value);
  return h(`${tag}.edit`, { class: edit?.stage, value: textOf(target), oninput, onkeydown, spellcheck: "false", autocomplete: "off", ...more });
}
